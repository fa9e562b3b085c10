// The table: to sort, search, filter and save.

const FIRST_ROWS = 25;
const MORE_ROWS = 100;

const ranking = one(".ranking");
const search = one("[type=search]");
const onlyChanged = one("[type=checkbox]");
const alphabetical = new Intl.Collator("en").compare;
const FIELDS = [
  { key: "rank", heading: "Rank", show: whole },
  { key: "word", heading: "Word", show: link, kind: "text", order: alphabetical },
  { key: "gloss", heading: areGroups ? "One group against another" : "Earlier → later", kind: "gloss" },
  { key: "kind", heading: "Kind", show: String, kind: "text wide", order: alphabetical },
  { key: "moved", heading: "Size of\nchange", show: decimal, falling: true },
  { key: "score", heading: "Score", show: decimal, falling: true, kind: "number statistic" },
  { key: "chance_q", heading: "Chance\nq", show: chance, kind: "number wide statistic" },
  { key: "similarity", heading: "Similarity", show: decimal, kind: "number wide statistic" },
  { key: "count_1", heading: `Uses\n${periods[0]}`, show: whole, falling: true, kind: "number wide" },
  { key: `count_${periods.length}`, heading: `Uses\n${periods.at(-1)}`, show: whole, falling: true, kind: "number wide" },
  { key: "stands_apart", heading: "Stands apart", show: String, kind: "text date", order: alphabetical },
  { key: "change_period", heading: "Since", show: String, kind: "text date", order: (a, b) => periods.indexOf(a) - periods.indexOf(b) },
  { key: "review", heading: "Review", show: String, kind: "text review", order: alphabetical },
].filter(({ key }) => key === "gloss" || key === "rank" || (isLive && key === "review") || has(key));

/** All that the table shows follows from this, so that it can be kept in the browser's history. */
const view = { key: "rank", falling: false, query: "", onlyChanged: false, limit: FIRST_ROWS };

function sortedRows() {
  const values = columns[view.key];
  const order = FIELDS.find(({ key }) => key === view.key)?.order ?? ((a, b) => a - b);
  const missing = (row) => (values?.[row] ?? "") === "";
  const sign = view.falling ? -1 : 1;
  return [...words.keys()].sort((a, b) => missing(a) - missing(b) || (missing(a) ? 0 : sign * order(values[a], values[b])) || a - b);
}

const passesFilter = (row) => !view.onlyChanged || columns.changed[row];

/** The rows that match the search: the word itself, then those that start with it, then the rest. */
function matchingRows() {
  const query = folded(view.query.trim());
  const distance = (row) => (foldedOf.get(words[row]) === query ? 0 : foldedOf.get(words[row]).startsWith(query) ? 1 : 2);
  return sortedRows().filter((row) => foldedOf.get(words[row]).includes(query)).sort((a, b) => distance(a) - distance(b));
}

function cell(field, row) {
  const made = element(field.key === "word" ? "th" : "td", { className: field.kind ?? "number" });
  const value = columns[field.key]?.[row];
  if (field.key === "gloss") {
    const [before, after] = columns.later_sense?.[row] || columns.earlier_sense?.[row] ? [columns.earlier_sense[row], columns.later_sense[row]] : (glossOf.get(words[row]) ?? []);
    const between = areGroups ? " against " : " → ";
    if (before || after) made.append(element("bdi", { className: "early" }, before || "…"), between, element("bdi", { className: "late" }, after || "…"));
  } else if (value !== null) made.append(field.show(value, row));
  if (made.classList.contains("date")) made.dataset.label = areGroups ? "apart:" : "since";
  if (field.key === "review") made.title = columns.note[row];
  if (field.key === "word") {
    made.scope = "row";
    const mark = (sign, className, title) => made.append(element("span", { className, role: "img", ariaLabel: title, title }, sign));
    if (columns.changed[row]) mark("●", "dot", `called ${CHANGED}`);
    if (columns.warning?.[row]) mark("⚠\ufe0e", "flag", columns.warning[row]);
  }
  return made;
}

function list(selector, heading, found) {
  one(selector).hidden = !found.length;
  one(selector).replaceChildren(heading, ...links(found));
}

function draw(changes) {
  Object.assign(view, changes);
  if (search.value !== view.query) search.value = view.query;
  onlyChanged.checked = view.onlyChanged;

  const query = folded(view.query.trim());
  const matching = matchingRows();
  const passing = matching.filter(passesFilter);
  const shown = passing.slice(0, view.limit);
  one("tbody", ranking).replaceChildren(...shown.map((row) => element("tr", {}, ...FIELDS.map((field) => cell(field, row)))));
  FIELDS.forEach(({ key }, index) => {
    one("thead tr", ranking).children[index].ariaSort = key !== view.key ? null : view.falling ? "descending" : "ascending";
  });
  const none = matching.length ? `No word called ${CHANGED}${query && " matches"}.` : "No ranked word matches.";
  one("[role=status]", ranking).textContent = passing.length ? `${whole(shown.length)} of ${whole(passing.length)}` : none;
  one(".more").hidden = shown.length === passing.length;
  one(".save", ranking).textContent = passing.length === words.length ? "Save the table" : `Save ${counted(passing.length, "row")}`;

  list(".filtered", `Ranked, but not called ${CHANGED}:`, query ? matching.filter((row) => !passesFilter(row)).map((row) => words[row]) : []);
  const unranked = query ? [...foldedOf.keys()].filter((word) => !rowOf.has(word) && foldedOf.get(word).startsWith(query)) : [];
  list(".unranked", "Outside the ranking:", unranked.sort((a, b) => a.length - b.length));
}

function change(changes) {
  draw({ limit: FIRST_ROWS, ...changes });
  remember();
}

/** The rows that the table lists, with their rank and the columns of `lexshift detect`, but for the periods' names. Text never becomes a formula. */
function tableAsCsv() {
  const cell = (value) => {
    if (typeof value !== "string") return value ?? "";
    return `"${(/^(\s*[=+\-@]|[\t\r])/.test(value) ? `'${value}` : value).replaceAll('"', '""')}"`;
  };
  const keys = [...new Set(["rank", ...Object.keys(data.columns), ...["review", "note"].filter(has)])];
  const headings = keys.map((key) => key.replace(/^count_(\d+)$/, (_, number) => `uses in ${periods[number - 1]}`));
  const rows = matchingRows().filter(passesFilter).map((row) => keys.map((key) => columns[key][row]));
  return `\ufeff${[headings, ...rows].map((cells) => `${cells.map(cell).join(",")}\n`).join("")}`;
}

for (const { key, heading, show, kind, falling } of FIELDS) {
  const onclick = () => change({ key, falling: key === view.key ? !view.falling : Boolean(falling) });
  const label = show ? element("button", { type: "button", onclick }, heading) : heading;
  one("thead tr", ranking).append(element("th", { scope: "col", className: kind ?? "number" }, label));
}
one(".statistics")?.addEventListener("change", (event) => ranking.classList.toggle("in-words", !event.target.checked));
search.oninput = () => change({ query: search.value });
onlyChanged.onchange = () => change({ onlyChanged: onlyChanged.checked });
search.onkeydown = (event) => {
  if (event.key !== "Enter" || event.isComposing || !search.value.trim()) return;
  const typed = meant(search.value.trim());
  const completions = words.filter((word, row) => passesFilter(row) && foldedOf.get(word).startsWith(folded(typed)));
  remember();
  location.hash = address(!isKnown(typed) && completions.length === 1 ? completions[0] : typed);
};
one(".more").onclick = () => {
  const next = view.limit;
  change({ limit: next + Math.max(MORE_ROWS, next) });
  one("a", one("tbody", ranking).children[next]).focus({ preventScroll: true });
};
one(".save", ranking).onclick = () => save("ranking.csv", "text/csv", tableAsCsv());

// The ranking, and one view for each word. Corpus text only ever enters the page as text nodes.
"use strict";

const FIRST_ROWS = 25;
const MORE_ROWS = 100;

const one = (selector, within = document) => within.querySelector(selector);
const { periods, columns, others, glosses } = JSON.parse(one("script[type='application/json']").textContent);
const words = columns.word ?? [];
const rowOf = new Map(words.map((word, row) => [word, row]));
const countsOf = new Map(others);
const glossOf = new Map(glosses.map(([word, ...gloss]) => [word, gloss]));
const entryOf = new Map([...document.querySelectorAll("[data-word]")].map((e) => [JSON.parse(e.dataset.word), e]));

const folded = (text) => text.normalize("NFD").replace(/[\u0300-\u036f]/g, "").toLowerCase();
const foldedWords = words.map(folded);
const whole = (number) => number.toLocaleString("en");
const decimal = (number) => (Math.abs(number) < 0.005 && number ? number.toPrecision(2) : number.toFixed(2)).replace(/^-/, "−");
const chance = (p) => (p < 0.001 ? "< 0.001" : p.toFixed(3));
const shellQuoted = (text) => (/^[\p{L}\p{M}\p{N}_.-]+$/u.test(text) ? text : `'${text.replaceAll("'", "'\\''")}'`);
const address = (word) => `#${encodeURIComponent(word)}`;

function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

function link(word) {
  return element("a", { href: address(word), className: entryOf.has(word) ? "word" : "word bare", dir: "auto" }, word);
}

// The ranking

columns.rank = words.map((_, row) => (columns.score?.[row] == null ? null : row + 1));
const significance = one(".ranking").dataset.significance;
const FIELDS = [
  { key: "rank", heading: "Rank", show: whole },
  { key: "word", heading: "Word", show: link, kind: "text", order: new Intl.Collator("en").compare },
  { key: "gloss", heading: "Earlier → later", kind: "gloss" },
  { key: "score", heading: "Score", show: decimal, falling: true },
  { key: significance, heading: significance, show: chance, kind: "number wide" },
  { key: "similarity", heading: "Similarity", show: decimal, kind: "number wide" },
  { key: "count_1", heading: `Uses\n${periods[0]}`, show: whole, falling: true, kind: "number wide" },
  { key: `count_${periods.length}`, heading: `Uses\n${periods.at(-1)}`, show: whole, falling: true, kind: "number wide" },
  { key: "change_period", heading: "Since", show: String, kind: "text", order: (a, b) => periods.indexOf(a) - periods.indexOf(b) },
].filter(({ key }) => key === "gloss" || key in columns);

const ranking = one(".ranking");
const search = one("[type=search]");
const onlyChanged = one("[type=checkbox]");
const view = { field: FIELDS[0], falling: false, rows: words.map((_, row) => row), limit: FIRST_ROWS };

function sortBy(field) {
  view.falling = field === view.field ? !view.falling : Boolean(field.falling);
  view.field = field;
  const values = columns[field.key];
  const order = field.order ?? ((a, b) => a - b);
  const missing = (row) => values[row] === null || values[row] === "";
  const sign = view.falling ? -1 : 1;
  view.rows.sort((a, b) => missing(a) - missing(b) || (missing(a) ? 0 : sign * order(values[a], values[b])) || a - b);
  draw(FIRST_ROWS);
}

function cell(field, row) {
  const made = element(field.key === "word" ? "th" : "td", { className: field.kind ?? "number" });
  const value = columns[field.key]?.[row];
  if (field.key === "gloss") {
    const [before, after] = glossOf.get(words[row]) ?? [];
    if (before && after) made.append(element("bdi", { className: "early" }, before), " → ", element("bdi", { className: "late" }, after));
  } else if (value !== null) made.append(field.show(value));
  if (field.key === "word") {
    made.scope = "row";
    if (columns.changed[row]) made.append(element("span", { className: "dot", role: "img", ariaLabel: "called changed" }, "●"));
  }
  return made;
}

function draw(limit) {
  view.limit = limit;
  const query = folded(search.value.trim());
  const matching = view.rows.filter((row) => foldedWords[row].includes(query) && (!onlyChanged.checked || columns.changed[row]));
  const exact = (row) => foldedWords[row] === query;
  const shown = [...matching.filter(exact), ...matching.filter((row) => !exact(row))].slice(0, limit);
  one("tbody", ranking).replaceChildren(...shown.map((row) => element("tr", {}, ...FIELDS.map((field) => cell(field, row)))));
  one("[role=status]").textContent = matching.length ? `${whole(shown.length)} of ${whole(matching.length)}` : "No ranked word matches.";
  one(".more").hidden = shown.length === matching.length;
  FIELDS.forEach((field, index) => {
    one("thead tr", ranking).children[index].ariaSort = field !== view.field ? null : view.falling ? "descending" : "ascending";
  });

  const unranked = query ? [...new Set([...entryOf.keys(), ...countsOf.keys()])] : [];
  const elsewhere = unranked.filter((word) => !rowOf.has(word) && folded(word).startsWith(query)).sort((a, b) => a.length - b.length);
  one(".elsewhere").hidden = !elsewhere.length;
  one(".elsewhere").replaceChildren("Outside the ranking:", ...elsewhere.slice(0, 12).flatMap((word) => [" ", link(word)]), elsewhere.length > 12 ? " …" : "");
}

for (const field of FIELDS) {
  const heading = field.show ? element("button", { type: "button", onclick: () => sortBy(field) }, field.heading) : field.heading;
  one("thead tr", ranking).append(element("th", { scope: "col", className: field.kind ?? "number" }, heading));
}
search.oninput = onlyChanged.onchange = () => draw(FIRST_ROWS);
search.onkeydown = (event) => {
  if (event.key !== "Enter" || !search.value.trim()) return;
  const found = [...ranking.querySelectorAll("tbody a"), ...ranking.querySelectorAll(".elsewhere a")];
  const wanted = found.find((a) => folded(a.textContent) === folded(search.value.trim())) ?? found[0];
  location.hash = wanted?.hash ?? address(search.value.trim());
};
one(".more").onclick = () => {
  const next = view.limit;
  draw(next + Math.max(MORE_ROWS, next));
  one("a", one("tbody", ranking).children[next]).focus({ preventScroll: true });
};

// One word

const FACTS = [
  ["score", "Score", decimal],
  ["score_std", "Its spread over the runs", decimal],
  ["changed_share", "Runs that call it changed", (share) => `${Math.round(100 * share)}%`],
  ["p", "p", chance],
  ["q", "q", chance],
  ["similarity", "Similarity", decimal],
  ["change_period", "Changed since", String],
  ["change_p", "The change point’s p", chance],
  ["tag", "Part of speech", String],
];

function brief(word) {
  const entry = one(".brief");
  const row = rowOf.get(word);
  const rank = columns.rank[row];
  const counts = row === undefined ? (countsOf.get(word) ?? []) : periods.map((_, period) => columns[`count_${period + 1}`][row]);
  const facts = [
    ...FACTS.filter(([key]) => (columns[key]?.[row] ?? "") !== "").map(([key, name, show]) => [name, show(columns[key][row])]),
    ...counts.map((count, period) => [`Uses in ${periods[period]}`, whole(count)]),
  ];
  one("h2", entry).textContent = word;
  one(".lead", entry).textContent = rank
    ? `Rank ${whole(rank)}, ${columns.changed[row] ? "called changed" : "short of the cut for being called changed"}.`
    : row === undefined ? "It is not in the ranking." : "It has no score.";
  one("dl", entry).replaceChildren(...facts.flatMap(([name, value]) => [element("dt", {}, name), element("dd", {}, value)]));
  one(".command", entry).textContent = word.startsWith("-")
    ? `lexshift explain --from RESULT -- ${shellQuoted(word)}`
    : `lexshift explain ${shellQuoted(word)} --from RESULT`;
  return entry;
}

function wordInAddress() {
  if (!location.hash || location.hash.startsWith("#/")) return null;
  try {
    return decodeURIComponent(location.hash.slice(1));
  } catch {
    return location.hash.slice(1);
  }
}

let open = null;
let left = null; // where the reader was in the overview

function route() {
  const asked = wordInAddress();
  const isKnown = (word) => entryOf.has(word) || rowOf.has(word) || countsOf.has(word);
  const word = asked === null ? null : ([asked, asked.normalize().toLowerCase()].find(isKnown) ?? asked);
  const wasOpen = open;
  if (open) open.hidden = true;
  else if (word !== null) left = { y: scrollY, focus: document.activeElement };
  open = word === null ? null : (entryOf.get(word) ?? brief(word));
  one(".overview").hidden = Boolean(open);
  one(".turn").hidden = !open;
  document.title = open ? `${word} · ${title}` : title;
  if (open) {
    for (const [rel, step] of [["prev", -1], ["next", 1]]) {
      const other = words[rowOf.get(word) + step];
      const turn = Object.assign(one(`[rel=${rel}]`), { hidden: other === undefined, href: address(other ?? "") });
      turn.replaceChildren(step < 0 ? "Previous: " : "Next: ", element("bdi", {}, other ?? ""));
    }
    open.hidden = false;
    one("h2", open).focus({ preventScroll: true });
    scrollTo(0, 0);
  } else if (wasOpen) {
    left.focus?.focus({ preventScroll: true });
    scrollTo(0, left.y);
  }
}

const title = document.title;
history.scrollRestoration = "manual";
for (const entry of entryOf.values()) entry.hidden = true;
ranking.hidden = false;
addEventListener("hashchange", route);
draw(FIRST_ROWS);
route();

// What the server adds to a word's view: its full evidence, its history, names for its senses, and downloads.

const tools = one("#tools");
const story = one("#history");
const live = element("article", { className: "entry live", hidden: true });
const byColumn = () => (one("[name=by]")?.value ? { by: one("[name=by]").value } : {});
let wanted = null; // the filters of a count that was chosen in the ranking
let withHistory = false;
let refreshes = 0; // so that a slow answer does not replace a later one
const parsed = (html) => new DOMParser().parseFromString(html, "text/html").body;

/** Fetch the word's evidence, which the server has escaped, and show it in place of the brief. */
async function refresh() {
  const [word, turn] = [current, ++refreshes];
  const found = await ask("word", { word, ...(withHistory && { history: true, ...byColumn() }) });
  if (word !== current || turn !== refreshes) return found;
  if (found.cells && rowOf.has(word)) {
    for (const [name, cell] of Object.entries(found.cells)) if (columns[name]) columns[name][rowOf.get(word)] = cell;
    all("[data-called]").find((own) => own.dataset.called === word)?.replaceChildren(...parsed(found.called).childNodes);
    draw();
  }
  one("[name=unlearn]").hidden = one("[name=check]").hidden = !found.isLearnt;
  if (found.html) {
    const hadFocus = document.activeElement?.matches(".entry h2");
    live.replaceChildren(...one("article", parsed(found.html)).childNodes);
    open.hidden = true;
    (open = live).hidden = false;
    offerSaves(live);
    all(".period header .aside", live).forEach((count) => count.replaceChildren(button(count.textContent, () => showUses({ period: count.previousSibling.textContent }))));
    all(".timeline circle", live).forEach((point) => Object.assign(point, { tabIndex: 0, role: "button" }));
    if (hadFocus) one("h2", live).focus({ preventScroll: true });
    fitLabels();
  }
  story.hidden = one("[name=learn]").hidden = one("[name=doubtful]").hidden = !found.html;
  round.senses = [...new Set([...round.senses, ...found.labels, ...(found.isLearnt ? [...found.senses.map(([key]) => key), "none of these"] : [])])];
  for (const [name, choices] of [["sense", found.senses], ["label", found.labels.map((label) => [label, label])]]) {
    const chosen = filters.elements[name].value;
    filters.elements[name].replaceChildren(option("any", ""), ...choices.map(([value, text]) => option(text, value)));
    filters.elements[name].value = choices.some(([value]) => value === chosen) ? chosen : "";
  }
  const field = ([number, label, name]) => element("label", {}, `${number}: ${label}`, element("input", { name: number, value: name, dir: "auto" }));
  const naming = [element("summary", {}, "Name or merge the model’s senses"), paragraph("aside", "Senses that you give one name become one."), element("div", { className: "fields" }, ...found.names.map(field))];
  if (one(".names").dataset.shown !== JSON.stringify([word, found.names])) { // or else what is being typed would go
    one(".names").replaceChildren(found.names.length ? element("details", {}, ...naming, element("button", {}, "Store the names")) : "");
    one(".names").dataset.shown = JSON.stringify([word, found.names]);
  }
  return found;
}

/** Show the word's senses as they are now, everywhere on the page. */
const follow = () => refresh().then(() => listUses());

/** Read more of the word's uses, step by step, for as long as it stays open. */
async function readMore(word, unread) {
  const status = one("#reading");
  for (let done = 0; done < unread; ) {
    if (word !== current) return;
    status.textContent = `Reading more of its uses: ${whole(done)} of ${whole(unread)}…`;
    const before = done;
    done = (await send("read", {}, { word, start: done })).done;
    if (done <= before) break; // they have been read meanwhile
  }
  if (unread && word === current) await follow();
}

function tell(waiting, work) {
  return awaiting(one(".status", story), waiting, work);
}

function firstUse(use) {
  const status = element("span", { className: "status", role: "status" });
  const answer = (text, label, said) => button(text, () => awaiting(status, "Storing…", () => send("label", { word: use.word, use: use.id, label, by: "check" }).then(follow).then(() => said)));
  const heading = { doubtful: "Perhaps an earlier use", sure: "An early use", last: "The last use" }[use.status];
  const answers = [answer("It has this sense", use.confirming, "Confirmed."), answer("It has not", use.rejecting, "Rejected.")];
  const quote = element("blockquote", {}, element("p", { dir: "auto" }, ...marked(use)), element("cite", { dir: "auto" }, sourceOf(use)));
  return element("div", {}, element("h4", {}, `${heading} of `, element("bdi", {}, use.name)), quote, element("div", { className: "controls" }, ...answers, status));
}

function download(status, file, query, name = `${current} ${file}`) {
  awaiting(status, "Making the file…", async () => {
    if ((file.startsWith("leaders") || query.show === "leaders") && !query.by) throw new Error("First choose a column under “who led, by”, further up.");
    save(name, "", await (await request(`download/${file}`, query)).blob());
    if (current !== null) await follow(); // a table or a figure reads all of the word's uses
  });
}

/** words.js calls this whenever a word opens, or null for the overview. */
function onWord(word) {
  tools.hidden = word === null;
  if ((current = word) === null) return;
  card.hidden = true;
  Object.assign(round, { uses: [], senses: [], given: [] });
  all(".status, .first, .names", tools).forEach((part) => part.replaceChildren());
  one(".names").dataset.shown = "";
  withHistory = false;
  filters.reset();
  const chosen = wanted;
  wanted = null;
  if (!chosen) listUses();
  story.hidden = false;
  tools.classList.remove("unknown");
  tell("Gathering its evidence…", async () => {
    const { unread } = await refresh().catch((error) => {
      tools.classList.toggle("unknown", word === current); // only the message stays
      throw error;
    });
    if (chosen) showUses(chosen);
    awaiting(one("#reading"), "", () => readMore(word, unread));
  });
}

const READING_ALL = "Giving every use a sense, which can take minutes the first time…";
async function showHistory() {
  withHistory = true;
  await follow();
  one(".senses", live)?.scrollIntoView();
}
one("[name=history]").onclick = () => tell(READING_ALL, showHistory);
one("[name=first]").onclick = () =>
  tell(READING_ALL, async () => {
    one(".first").replaceChildren(...(await ask("first", { word: current })).map(firstUse));
    await follow();
    return one(".first").children.length ? "" : "No sense has a sure first use. Label some uses below.";
  });
one(".names").onsubmit = (event) => {
  event.preventDefault();
  tell("Storing…", async () => {
    await send("names", { word: current, names: Object.fromEntries(new FormData(event.target)) });
    await follow();
    return "The names are stored.";
  });
};
one("[name=learn]").onclick = () =>
  inTurn(READING_ALL, async () => {
    const { said } = await send("learn", {}, { word: current });
    await showHistory();
    return said;
  });
one("[name=unlearn]").onclick = () =>
  inTurn("Undoing…", async () => {
    const { said } = await send("unlearn", {}, { word: current });
    withHistory = false;
    await follow();
    return said;
  });
one("#downloads").onclick = ({ target: { dataset } }) => {
  const [status, table, show] = [one("#downloads .status"), one("[name=table]").value, one("[name=show]").value];
  if (dataset.table) download(status, `${table}.${dataset.table}`, { ...filtered(), ...byColumn() });
  if (dataset.figure) download(status, `figure.${dataset.figure}`, { word: current, ...byColumn(), ...(show && { show }) });
};
one("#offline").onclick = () => download(one("#offline + .status"), "report.html", {}, "report.html");

onPart = (block) => {
  const part = all(".part", block.closest(".senses"))[block.dataset.part];
  showUses({ period: periods[block.dataset.period], [block.closest(".labels") ? "label" : "sense"]: part.dataset.name });
};
for (const type of ["click", "keydown"]) {
  live.addEventListener(type, ({ target, key }) => {
    if (target.matches("circle") && (type === "click" || key === "Enter")) showUses({ period: periods[target.dataset.period] });
  });
}
for (const field of FIELDS.filter(({ key }) => key.startsWith("count_"))) {
  const onclick = () => (wanted = { period: periods[field.key.slice("count_".length) - 1] });
  field.show = (count, row) => element("a", { href: address(words[row]), onclick }, whole(count));
}
tools.before(live);

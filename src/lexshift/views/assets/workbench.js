// A word in the workbench: its views, each with an address, and the evidence that the server gathers for them.

const live = one(".live");
const tools = one("#tools");
const VIEWS = all("[data-to]", tools).map((own) => own.dataset.to);
const REST_MILLISECONDS = 1500;
const FEW_USES = 1500; // the history of a word with more is told only on request, since it reads them all
let shown = null; // the view that is open
let gathering = Promise.resolve();
let refreshes = 0; // so that a slow answer does not replace a later one
let resting;

const parsed = (html) => new DOMParser().parseFromString(html, "text/html").body;

function viewAddress(word, view, query = {}) {
  const given = String(new URLSearchParams(Object.entries(query).filter(([, value]) => value)));
  return address(word) + (view === "answer" ? "" : `/${view}`) + (given && `?${given}`);
}

/** The heading stands above the views' own parts, and the rest of the evidence below them. */
function surround(head, body = []) {
  const hadFocus = document.activeElement?.matches(".live h2");
  for (const part of [...live.children]) if (!part.matches("#tools, #reading")) part.remove();
  tools.before(...head);
  live.append(...body);
  one("h2", live).style.setProperty("--letters", current.length);
  if (hadFocus) one("h2", live).focus({ preventScroll: true });
  drawView();
}

function drawView() {
  for (const part of all("[data-view]", live)) part.hidden = !part.dataset.view.split(" ").includes(shown);
  for (const link of all("[data-to]", tools)) {
    Object.assign(link, { href: viewAddress(current, link.dataset.to), hidden: known.isPhrase && ["history", "statistics", "review"].includes(link.dataset.to) });
    link.setAttribute("aria-current", link.dataset.to === shown && "page");
  }
  for (const part of all(".of-word", tools)) part.hidden = Boolean(known.isPhrase);
  fitLabels();
}

/** Fetch the word's evidence, which the server has escaped, and show it everywhere on the page. */
async function refresh() {
  clearTimeout(resting);
  const [word, turn] = [current, ++refreshes];
  const found = await ask("word", { word, ...(withHistory && { history: true, ...byColumn() }) });
  if (word !== current || turn !== refreshes) return;
  known = found;
  if (found.cells && rowOf.has(word)) {
    for (const [name, cell] of Object.entries(found.cells)) if (columns[name]) columns[name][rowOf.get(word)] = cell;
    all("[data-called]").find((own) => own.dataset.called === word)?.replaceChildren(...parsed(found.called).childNodes);
    draw();
  }
  const [head, ...body] = one("article", parsed(found.html)).children;
  const figures = element("div", {}, ...(rowOf.has(word) ? ranked(rowOf.get(word)).foot : []));
  figures.dataset.view = "statistics";
  surround([head], [figures, ...body]);
  offerSaves(live);
  for (const count of all("[data-uses]", live)) count.replaceChildren(element("a", { href: viewAddress(word, "sentences", { period: count.dataset.uses }) }, count.textContent));
  all(".timeline circle", live).forEach((point) => Object.assign(point, { tabIndex: 0, role: "button" }));
  one("[name=history]").hidden = withHistory;
  drawOwnSenses();
}

/** Once the keys rest, the charts and the history take in the new labels. */
function followSoon(word = current) {
  clearTimeout(resting);
  resting = setTimeout(() => word === current && awaiting(one("#word-status"), "", refresh), REST_MILLISECONDS);
}

/** Read more of a word's uses, step by step, for as long as `goesOn` says so. It tells whether all were read. */
async function readInSteps(word, unread, goesOn) {
  for (let done = 0, before = -1; before < done && done < unread; ) {
    if (!goesOn(`${whole(done)} of ${whole(unread)}`)) return false;
    [before, { done }] = [done, await send("read", {}, { word, start: done })];
  }
  return true;
}

/** For as long as the word stays open and is not being reviewed. */
function readMore(word, unread) {
  return awaiting(one("#reading"), "", async (isLatest) => {
    const goesOn = (progress) => isLatest() && word === current && shown !== "review" && (one("#reading").textContent = `Reading more of its uses, so these figures may still move: ${progress}…`);
    if (!unread || !(await readInSteps(word, unread, goesOn)) || word !== current) return;
    await refresh();
    if (shown === "sentences") listUses();
  });
}

/** So that a table for an article does not depend on which of its words happen to have been opened. */
async function readAccepted(status) {
  const accepted = words.filter((_, row) => columns.review[row] === "real");
  for (const [index, word] of accepted.entries()) {
    const { unread = 0 } = await ask("word", { word });
    await readInSteps(word, unread, (progress) => (status.textContent = `Reading more uses of word ${index + 1} of ${accepted.length}, “${word}”: ${progress}…`));
  }
}

/** words.js calls this whenever the address changes, with null for the overview. It returns what to show. */
function liveView(word, view, query) {
  one("dialog").close();
  const isNew = word !== current;
  [current, shown] = [word, view];
  if (isNew) {
    [known, chosen, withHistory] = [{ senses: [], own: [] }, {}, false];
    endRound();
    awaitEvidence();
    all(".first, .lines, #reading, :is(#history, #own, #downloads) .status", live).forEach((part) => part.replaceChildren());
  }
  if (word === null) return null;
  if (view === "sentences") chosen = Object.fromEntries(new URLSearchParams(query));
  if (isNew) {
    surround([element("h2", { tabIndex: -1 }, element("bdi", {}, word))]);
    tools.classList.add("unknown");
    gathering = awaiting(one("#word-status"), "Gathering its evidence…", async () => {
      await Promise.all([refresh(), myColumn || !who.value.trim() || myName().catch(() => {})]);
      if (word !== current) return;
      tools.classList.remove("unknown");
      beginReview();
    });
  } else drawView();
  gathering.then(async () => {
    if (word !== current || view !== shown || !known.html) return;
    if (view === "sentences") listUses();
    await readMore(word, known.unread ?? 0);
    if (word === current && shown === "history" && !withHistory && known.total <= FEW_USES) showHistory();
  });
  return live;
}

function download(status, file, query, name = `${current} ${file}`) {
  awaiting(status, "Making the file…", async () => {
    if ((file.startsWith("leaders") || query.show === "leaders") && !query.by) throw new Error("First choose a column under “History”, at “who led, by”.");
    if (file.startsWith("accepted")) await readAccepted(status);
    save(name, "", await (await request(`download/${file}`, query)).blob());
    if (current !== null) await refresh(); // a table or a figure reads all of the word's uses
    return `Saved as “${name}”, among your browser’s downloads.`;
  });
}

one("#downloads").onclick = ({ target: { dataset } }) => {
  const [status, table, show] = [one("#downloads .status"), one("[name=table]").value, one("[name=show]").value];
  if (dataset.table) download(status, `${table}.${dataset.table}`, { ...filtered(), ...byColumn() });
  if (dataset.figure) download(status, `figure.${dataset.figure}`, { word: current, ...byColumn(), ...(show && { show }) });
};
for (const own of all("[data-download]")) own.onclick = () => download(one(".status", own.parentElement), own.dataset.download, {}, `${one("h1").textContent} ${own.dataset.download}`);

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
  const period = periods[field.key.slice("count_".length) - 1];
  field.show = (count, row) => element("a", { href: viewAddress(words[row], "sentences", { period }) }, whole(count));
}

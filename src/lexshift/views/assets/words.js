// One view for each word, and the way between the views.

const briefOf = new Map(data.briefs);
const OF_RUNS = [
  ["score_std", "Its spread over the runs", decimal],
  ["changed_share", `Runs that call it ${CHANGED}`, (share) => `${Math.round(100 * share)}%`],
];
const FACTS = [
  ["kind", "Kind", String],
  ["earlier_sense", areGroups ? "The others’ sense" : "The sense that fell", String],
  ["later_sense", areGroups ? "Its own sense" : "The sense that rose", String],
  ["moved", "Size of the change, from 0 to 1", decimal],
  ["score", "Score", decimal],
  ...(data.runs > 1 ? OF_RUNS : []),
  ["chance_p", "Chance p", chance],
  ["chance_q", "Chance q", chance],
  ["similarity", "Similarity", decimal],
  ["change_period", "Changed since", String],
  ["change_earliest", "At the earliest (90% interval)", String],
  ["change_latest", "At the latest", String],
  ["change_until", "The earlier use is back in", String],
  ["stands_apart", "The group that stands apart", String],
  ["tag", "Part of speech", String],
  ["review", "A reader’s review", String],
  ["note", "Their note", String],
];

function end([period, count, neighbours, quotes], index) {
  const quote = ([before, word, after, source]) =>
    element("blockquote", {}, element("p", { dir: "auto" }, before, element("mark", {}, word), after), element("cite", { dir: "auto" }, data.sources[source]));
  const heading = element("dt", {}, count < data.fewUses ? "Neighbours, from few uses" : "Neighbours");
  return element(
    "section",
    { className: `period ${index || period === periods.length - 1 ? "late" : "early"}` },
    element("header", {}, element("h3", { dir: "auto" }, periods[period]), paragraph("aside", counted(count, "use"))),
    element("dl", {}, ...(neighbours ? [heading, element("dd", { dir: "auto" }, neighbours)] : [])),
    element("div", {}, element("h4", {}, "Drawn at random, preferring a readable length"), ...quotes.map(quote)),
  );
}

function ranked(row) {
  const rank = columns.rank[row];
  const uncalled = columns.kind?.[row] === "unknown" ? "but too few of its uses were read for a verdict" : `not called ${CHANGED}`;
  const call = columns.changed[row] ? `called ${CHANGED}` : uncalled;
  const facts = [
    ...FACTS.filter(([key]) => (columns[key]?.[row] ?? "") !== "").map(([key, name, show]) => [name, show(columns[key][row])]),
    ...periods.map((period, index) => [`Uses in ${period}`, whole(columns[`count_${index + 1}`][row])]),
  ];
  return {
    head: [
      paragraph("lead", rank ? `Rank ${whole(rank)}, ${call}.` : "It could not be judged, and has no rank."),
      columns.warning?.[row] ? paragraph("warning", columns.warning[row].replace(/^./, (first) => first.toUpperCase()), ".") : "",
    ],
    foot: [element("h3", {}, "In figures"), element("dl", { className: "facts" }, ...facts.flatMap(([name, value]) => [element("dt", {}, name), element("dd", {}, value)]))],
  };
}

function unranked([reason, first, last, total]) {
  const inAll = periods.length > 2 ? `, of ${whole(total)} in all` : "";
  const counts = `It has ${counted(first, "use")} in ${periods[0]} and ${whole(last)} in ${periods.at(-1)}${inAll}.`;
  return { head: [paragraph("lead", "It is in the texts, but not in the ranking."), paragraph("", data.reasons[reason], " ", counts)] };
}

function absent(word) {
  const start = folded(word).slice(0, Math.max(3, word.length - 2));
  const alike = [...foldedOf.keys()].filter((other) => foldedOf.get(other).startsWith(start)).sort((a, b) => a.length - b.length);
  const verdict = data.fewest > 1 ? `The texts do not have this word, or have it fewer than ${data.fewest} times.` : "The texts do not have this word.";
  const isPhrase = /\s/.test(word);
  return { head: [paragraph("lead", isPhrase ? "This page has single words, not phrases." : verdict), alike.length ? paragraph("", "Spelt like it:", ...links(alike)) : ""] };
}

function brief(word) {
  const { head, foot = [] } = rowOf.has(word) ? ranked(rowOf.get(word)) : unrankedOf.has(word) ? unranked(unrankedOf.get(word)) : absent(word);
  const ends = element("div", { className: "pair" }, ...(briefOf.get(word) ?? []).map(end));
  if (unrankedOf.has(word) && !briefOf.has(word)) head.push(paragraph("aside", "This page does not quote it. The command ", element("code", {}, "lexshift uses"), " lists all of its sentences."));
  one(".brief").replaceChildren(element("h2", { tabIndex: -1 }, element("bdi", {}, word)), ...head, ends, ...foot);
  return one(".brief");
}

/** Previous and Next follow the table's order, and its filter unless that leaves this word out. */
function offerTurns(word) {
  const row = rowOf.get(word);
  const rows = row === undefined ? [] : sortedRows().filter((other) => !passesFilter(row) || passesFilter(other));
  for (const [rel, step] of [["prev", -1], ["next", 1]]) {
    const other = words[rows[rows.indexOf(row) + step]];
    const turn = Object.assign(one(`[rel=${rel}]`), { hidden: other === undefined, href: address(other ?? "") });
    turn.replaceChildren(step < 0 ? "Previous: " : "Next: ", element("bdi", {}, other ?? ""));
  }
}

function decoded(text) {
  try {
    return decodeURIComponent(text);
  } catch {
    return text;
  }
}

/** The word or section in the address. The workbench adds one of the word's views, and the filters of that. */
function inAddress() {
  const [, word, view, query] = location.hash.match(/^#(.+)\/(\w+)(?:\?(.*))?$/) ?? [];
  return isLive && VIEWS.includes(view) ? [decoded(word), view, query ?? ""] : [decoded(location.hash.slice(1)), "answer", ""];
}

let open = null;
let left = null; // where the reader was in the overview
let pause;

/** Each entry of the history keeps the table's state and the place on the page. */
function remember() {
  clearTimeout(pause);
  try {
    history.replaceState({ view, y: scrollY }, "");
  } catch {} // Safari allows only so many calls a minute
}

function route() {
  const [typed, ...within] = inAddress();
  const section = location.hash.startsWith("#/") ? document.getElementById(typed) : null;
  const word = !location.hash || location.hash.startsWith("#/") ? null : meant(typed);
  const [wasOpen, isSameWord] = [open, isLive && word === current];
  if (!open && word !== null) left = { y: scrollY, focus: document.activeElement };
  open = isLive ? liveView(word, ...within) : word === null ? null : (entryOf.get(word) ?? brief(word));
  if (wasOpen && wasOpen !== open) wasOpen.hidden = true;
  one(".overview").hidden = Boolean(open);
  one(".turn").hidden = !open;
  document.title = open ? `${word} · ${title}` : title;
  if (open) {
    offerTurns(word);
    open.hidden = false;
    one("h2", open).style.setProperty("--letters", word.length);
    if (!isSameWord) one("h2", open).focus({ preventScroll: true });
  } else if (wasOpen) left.focus?.focus({ preventScroll: true });
  fitLabels();

  const y = history.state?.y ?? (open ? 0 : wasOpen && left.y ? left.y : null);
  if (y !== null) scrollTo(0, y);
  else section?.scrollIntoView();
  remember();
}

const title = document.title;
history.scrollRestoration = "manual";
ranking.hidden = false;
addEventListener("hashchange", route);
addEventListener("click", (event) => event.target.closest?.("a") && remember());
addEventListener("scroll", () => {
  clearTimeout(pause);
  pause = setTimeout(remember, 200);
});
draw(history.state?.view);
route();

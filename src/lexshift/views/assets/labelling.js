// Labelling by keyboard. A label is stored before the next use is shown, so none can be lost.

const labelling = one("#labelling");
const card = one(".card", labelling);
const control = (name) => one(`[name=${name}]`, labelling);
const round = { uses: [], at: 0, senses: [], given: [] };
const REST_MS = 2000;
let resting;
let steps = Promise.resolve();

/** Keys may come faster than the server answers, so each waits for the one before. */
const inTurn = (text, work) => (steps = steps.then(() => awaiting(one(".status", labelling), text, work)));

/** Once the keys rest, the charts and the history take in the new labels. */
function followSoon(word = current) {
  clearTimeout(resting);
  resting = setTimeout(() => word === current && tell("", async () => void (await follow())), REST_MS);
}

function drawCard() {
  const use = round.uses[round.at];
  const source = use?.period && !control("blind").checked ? [element("cite", { dir: "auto" }, sourceOf(use))] : [];
  one("blockquote", card).replaceChildren(element("p", { dir: "auto" }, ...(use ? marked(use) : ["That was the last of these. Learn from your labels, or take more uses."])), ...source);
  const choice = (sense, index) => Object.assign(button(` ${sense}`, () => give(sense)), { dir: "auto", disabled: !use });
  one(".choices", card).replaceChildren(...round.senses.map(choice));
  all(".choices button", card).slice(0, 9).forEach((own, index) => own.prepend(element("kbd", {}, index + 1)));
  card.hidden = false;
  card.focus();
  return `${counted(round.given.length, "label")} stored in this round.${round.senses.length ? "" : " Name the sense of this use to begin."}`;
}

function give(label) {
  inTurn("Storing…", async () => {
    const use = round.uses[round.at];
    if (!use) return drawCard();
    if (label) round.given.push({ at: round.at, ...(await send("label", { word: use.word, use: use.id, label })) });
    round.at++;
    followSoon();
    return drawCard();
  });
}

function undo() {
  inTurn("Undoing…", async () => {
    const last = round.given.at(-1);
    if (!last) return "There is nothing to undo in this round.";
    const use = round.uses[last.at];
    await send("label", { word: use.word, use: use.id, label: last.before });
    round.at = round.given.pop().at;
    followSoon();
    return drawCard();
  });
}

function takeUses(which) {
  inTurn("Choosing uses…", async () => {
    const { rows } = await ask("uses", { word: current, ...which });
    Object.assign(round, { uses: rows, at: 0, given: [] });
    return drawCard();
  });
}

control("random").onclick = () => takeUses({ shuffled: true, seed: Math.floor(Math.random() * 2 ** 31) });
control("doubtful").onclick = () => takeUses({ doubtful: 30 });
control("check").onclick = () => takeUses({ check: 30 });
control("blind").onchange = () => card.hidden || drawCard();
control("unsure").onclick = () => give("?");
control("skip").onclick = () => give("");
control("undo").onclick = undo;
one("form", card).onsubmit = (event) => {
  event.preventDefault();
  const sense = control("sense").value.trim().toLowerCase();
  if (sense && !round.senses.includes(sense)) round.senses.push(sense);
  control("sense").value = "";
  card.focus();
  if (sense) give(sense);
};
card.onkeydown = (event) => {
  if (event.target.matches("input") || event.ctrlKey || event.metaKey || event.altKey) return;
  const sense = round.senses[event.key - 1];
  const act = sense ? () => give(sense) : { n: () => control("sense").focus(), "?": () => give("?"), s: () => give(""), u: undo }[event.key];
  if (act) event.preventDefault();
  act?.();
};

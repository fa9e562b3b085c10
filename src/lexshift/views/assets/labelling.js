// Labelling by keyboard. A key labels only the sentence in view, and is stored before the next is shown.

const labelling = one("#labelling");
const card = one(".card", labelling);
const control = (name) => one(`[name=${name}]`, labelling);
const who = one("#who");
const GLANCE_MILLISECONDS = 250; // nobody reads a sentence sooner, so a key in this time was meant for the last
let round = null;
let myColumn = null;

/** Do the work, unless `part` is still busy with the last. Keys and clicks that come meanwhile are dropped. */
async function exclusively(part, status, text, work) {
  if (part.getAttribute("aria-busy") === "true") return;
  part.setAttribute("aria-busy", true);
  await awaiting(status, text, work);
  setTimeout(() => part.setAttribute("aria-busy", false), GLANCE_MILLISECONDS);
}

/** What a key press should do, of `acts`. One that is held down, or typed into a field, does nothing. */
function onKeys(part, acts) {
  addEventListener("keydown", (event) => {
    if (part.offsetParent && (event.key === "Escape" || (event.key === "Enter" && event.target === who))) event.target.blur();
    if (!part.offsetParent || event.target.matches("input, select") || event.ctrlKey || event.metaKey || event.altKey) return;
    const act = acts(event.key);
    if (act) event.preventDefault();
    if (!event.repeat) act?.();
  });
}

const onceOnly = (act) => (event) => event.detail > 1 || act(); // the second half of a double click

async function myName() {
  const by = who.value.trim();
  const { column } = await ask("annotator", { by }).catch((error) => {
    who.focus();
    throw error;
  });
  myColumn = column;
  return by;
}

const step = (text, work) => exclusively(card, one(".status", labelling), text, work);

/** What a card says beside its sentence. A random use has nothing, so that it is labelled blind. */
function hints(use) {
  if (round.kind === "doubtful") return `The guess is: ${senseName(use.predicted || use.sense)}`;
  return round.kind === "disputed" ? labelsOf(use).map(([column, label]) => `${annotatorOf(column) || "unnamed"}: ${label}`).join(" · ") : "";
}

function drawCard() {
  if (!round) return "";
  const use = round.uses[round.at];
  const sentence = element("p", { dir: "auto" }, ...(use ? marked(use) : ["That was the last of these. Learn from the labels, or take more uses."]));
  one("blockquote", card).replaceChildren(sentence, element("cite", { dir: "auto" }, use ? hints(use) : ""));
  round.senses = known.own; // a key stands for what the card shows, whatever comes from the server later
  const choice = (sense, key) => {
    const made = Object.assign(button(` ${sense}`, onceOnly(() => give(sense))), { dir: "auto", disabled: !use });
    if (key < 10) made.prepend(element("kbd", {}, key));
    return sense && made;
  };
  one(".choices", card).replaceChildren(...round.senses.map((sense, index) => choice(sense, index + 1)), choice(NONE, 0));
  card.hidden = false;
  card.focus();
  return `${counted(round.given.length, "label")} stored in this round.${known.own.some(Boolean) ? "" : " Name the sense of this use to begin."}`;
}

/** Store a label for a use of the round. It returns the former label, or null if the round has ended meanwhile. */
async function store(at, label) {
  const [own, { word, id }] = [round, round.uses[at]];
  const answer = await send("label", { word, use: id, label, by: round.by });
  if (own !== round) return null;
  known.own = answer.own;
  followSoon();
  return answer.before;
}

function give(label) {
  return step("Storing…", async () => {
    if (!round.uses[round.at]) return drawCard();
    const before = label && (await store(round.at, label));
    if (before === null) return "";
    if (label) round.given.push({ at: round.at, before });
    round.at++;
    control("sense").value = "";
    return drawCard();
  });
}

function undo() {
  step("Undoing…", async () => {
    const last = round.given.at(-1);
    if (!last) return "There is nothing to undo in this round.";
    if ((await store(last.at, last.before)) !== null) round.at = round.given.pop().at;
    return drawCard();
  });
}

function endRound() {
  [round, card.hidden] = [null, true];
  one(".status", labelling).replaceChildren();
}

for (const kind of ["random", "doubtful", "disputed"]) {
  control(kind).onclick = () =>
    step("Choosing uses…", async () => {
      const [word, by] = [current, await myName()];
      const [uses] = await Promise.all([ask(`round/${kind}`, { word, by }), refresh()]);
      one(".status", ownSenses).replaceChildren();
      if (word === current) round = { kind, uses, at: 0, given: [], by: kind === "disputed" ? "settled" : by };
      return drawCard();
    });
}
control("unsure").onclick = onceOnly(() => give("?"));
control("skip").onclick = onceOnly(() => give(""));
control("undo").onclick = onceOnly(undo);
one("form", card).onsubmit = (event) => {
  event.preventDefault();
  if (control("sense").value.trim()) give(control("sense").value);
};
onKeys(card, (key) => {
  const sense = [NONE, ...round.senses][/^\d$/.test(key) ? key : -1];
  return sense ? () => give(sense) : { n: () => control("sense").focus(), "?": () => give("?"), s: () => give(""), u: undo }[key];
});
// Each window has its own name, and a new one starts with the last that was typed.
who.value = sessionStorage.who ?? localStorage.who ?? "";
who.onchange = async () => {
  sessionStorage.who = localStorage.who = who.value;
  myColumn = null;
  endRound();
  if (who.value.trim()) await myName().catch(() => {});
  if (concordance.offsetParent) listUses();
};

// The senses themselves: learning them, and renaming, merging or removing them.

const ownSenses = one("#own");
const READING_ALL = "Giving every use a sense, which can take minutes the first time…";

/** Ask the server for a change, and then show the word as it is. */
function changeSenses(path, body, waiting = "Storing…", done = "Stored.") {
  return awaiting(one(".status", ownSenses), waiting, async () => {
    const { said = done } = await send(path, { word: current, ...body }, { word: current });
    await refresh();
    if (round) drawCard();
    return said;
  });
}

function drawOwnSenses() {
  const { own, names, isLearnt, disputes } = known;
  one("[name=unlearn]").hidden = !isLearnt;
  Object.assign(control("disputed"), { hidden: !disputes, textContent: `Settle the ${counted(disputes, "use")} on which you differ` });
  const shape = JSON.stringify([current, own, names]);
  if (shape === ownSenses.shape) return; // or else what is being typed would go
  ownSenses.shape = shape;
  const sense = (old) => {
    const input = element("input", { value: old, ariaLabel: `The name of ${old}`, required: true, dir: "auto" });
    const onsubmit = (event) => (event.preventDefault(), input.value.trim() && changeSenses("rename", { old, new: input.value }));
    const remove = withQuestion("Remove", "Take this label from all of its uses?", () => changeSenses("rename", { old, new: "" }));
    return element("form", { className: "controls", onsubmit }, input, element("button", {}, "Rename"), remove);
  };
  one(".senses-given div").replaceChildren(...own.filter(Boolean).map(sense));
  one(".senses-given").hidden = !own.some(Boolean);
  const field = ([number, label, name]) => element("label", {}, `${number}: ${label}`, element("input", { name: number, value: name, dir: "auto" }));
  one(".names form").replaceChildren(element("div", { className: "fields" }, ...names.map(field)), element("button", {}, "Store the names"));
  one(".names").hidden = !names.length;
}

one(".names form").onsubmit = (event) => {
  event.preventDefault();
  changeSenses("names", { names: Object.fromEntries(new FormData(event.target)) }, "Storing…", "The names are stored.");
};
one("[name=learn]").onclick = () => changeSenses("learn", {}, READING_ALL);
one("[name=unlearn]").onclick = () => changeSenses("unlearn", {}, "Undoing…");

// A word's history, and its first uses to confirm or reject.

const story = one("#history");
const byColumn = () => (one("[name=by]")?.value ? { by: one("[name=by]").value } : {});
const [RIGHT, WRONG] = ["right sense", "wrong sense"];
let withHistory = false;

const tell = (work) => awaiting(one(".status", story), READING_ALL, work);

function showHistory() {
  withHistory = true;
  return tell(async () => void (await refresh()));
}

function showFirstUses() {
  withHistory = true;
  return tell(async (isLatest) => {
    const word = current;
    const { uses, checked } = await ask("first", { word });
    if (!isLatest() || word !== current) return;
    const mark = (use, text, label) => button(text, () => tell(() => send("label", { word, use: use.id, label, by: "check" }).then(showFirstUses)));
    const block = (use, heading, ...controls) => {
      const quote = element("blockquote", {}, element("p", { dir: "auto" }, ...marked(use)), element("cite", { dir: "auto" }, sourceOf(use)));
      return element("div", {}, element("h4", { dir: "auto" }, heading), quote, element("div", { className: "controls" }, ...controls));
    };
    const asked = (use) => {
      const which = { doubtful: "Perhaps an earlier use", sure: "An early use", last: "The last use" }[use.status];
      return block(use, `${which} of ${use.name}`, mark(use, "It has this sense", RIGHT), mark(use, "It has not", WRONG));
    };
    const answered = (use) => block(use, use.label_check === RIGHT ? "Confirmed" : "Rejected", mark(use, "Take that back", ""));
    one(".first").replaceChildren(...uses.filter(({ id }) => !checked.some((own) => own.id === id)).map(asked), ...checked.map(answered));
    await refresh();
    return one(".first").children.length ? "" : "No sense has a sure first use. Label some uses.";
  });
}

one("[name=history]").onclick = showHistory;
one("[name=by]")?.addEventListener("change", showHistory);
one("[name=first]").onclick = showFirstUses;

// A word's whole concordance, which the server filters and sorts, and each of its sentences in its document.

const concordance = one("#concordance");
const filters = one("form", concordance);
const NONE = "none of these";
let current = null; // the word that is open
let known = { senses: [], own: [] }; // what the server last said of it
let chosen = {}; // the filters, as the address has them

const marked = ({ left, match, right }) => [left, element("mark", {}, match), right];
const sourceOf = (use) => [use.date || use.period, use.document].filter(Boolean).join(", ");
const labelsOf = (use) => Object.entries(use).filter(([column, label]) => column.startsWith("label") && label);
const annotatorOf = (column) => column.replace(/^label_?/, "");
const senseName = (key) => known.senses.find(([own]) => own === key)?.[1] ?? key;

/** A sense lists exactly the uses that its shares count. */
function filtered({ column, value, ...others } = chosen) {
  return { word: current, ...others, ...(value && { where: `${column}=${value}` }), ...(others.sense && { counted: true }) };
}

function openPassage(use) {
  awaiting(one(".status", concordance), "Opening the document…", async (isLatest) => {
    const { before, after } = await ask("passage", { word: use.word, use: use.id });
    if (!isLatest() || !concordance.offsetParent) return concordance.dataset.count;
    one("dialog h3").textContent = sourceOf(use);
    one("dialog p").replaceChildren(`${before} `, element("b", {}, ...marked(use)), ` ${after}`);
    one("dialog").showModal();
    one("dialog mark").scrollIntoView({ block: "center" });
    return concordance.dataset.count;
  });
}

/** The list by which a use's label in one column is corrected. With no column, it is the reader's own. */
function correction(use, column) {
  const list = element("select", {});
  const status = element("span", { className: "status", role: "status" });
  let stored = use[column ?? myColumn] ?? "";
  list.onchange = () =>
    awaiting(status, "Storing…", async () => {
      try {
        await send("label", { word: use.word, use: use.id, label: list.value, by: column ? annotatorOf(column) : await myName() });
        stored = list.value;
      } finally {
        list.value = stored;
      }
      followSoon();
      return "Stored.";
    });
  offer(list, [["", "none"], ...known.own.filter(Boolean), NONE, ["?", "cannot tell"]], stored);
  return element("label", {}, `${column ? annotatorOf(column) || "unnamed" : "your"} label `, list, status);
}

function line(use) {
  const parts = [["left", use.left.slice(-120)], ["match", use.match], ["right", use.right.slice(0, 120)]];
  const open = element("button", { type: "button", onclick: () => openPassage(use) });
  open.append(...parts.map(([className, text]) => element("span", { className }, element("bdi", {}, text.replace(/\s+/g, " ")))));
  const others = labelsOf(use).filter(([column]) => column !== myColumn);
  const label = ([column, text]) => (["label", "label_settled"].includes(column) ? correction(use, column) : element("bdi", {}, `${annotatorOf(column)}: ${text}`));
  const tags = [sourceOf(use), use.aside && "set aside", use.sense && `sense ${senseName(use.sense)}`].filter(Boolean).map((text) => element("bdi", {}, text));
  return element("li", {}, open, element("div", { className: "aside" }, ...tags, ...others.map(label), known.own.some(Boolean) ? correction(use) : ""));
}

function listUses(start = 0) {
  const lines = one(".lines", concordance);
  if (!start) lines.replaceChildren();
  one("[name=more]", concordance).hidden = true;
  return awaiting(one(".status", concordance), "Reading…", async (isLatest) => {
    const [{ total, rows }] = await Promise.all([ask("uses", { ...filtered(), start }), start || drawFilters()]);
    if (!isLatest()) return;
    lines.append(...rows.map(line));
    lines.children[start || -1]?.firstChild.focus();
    one("[name=more]", concordance).hidden = lines.children.length >= total;
    return (concordance.dataset.count = total ? `${whole(lines.children.length)} of ${counted(total, "use")}. Choose one to read it in its document.` : "No use matches. Loosen a filter.");
  });
}

async function drawFilters() {
  const values = chosen.column ? await ask("values", { column: chosen.column }) : [];
  const choices = { period: periods, sense: known.senses, label: [...known.own.filter(Boolean), NONE], value: values };
  for (const list of filters.elements) {
    if (choices[list.name]) offer(list, [["", "any"], ...choices[list.name]], chosen[list.name] ?? "");
    else list.value = chosen[list.name] ?? "";
  }
  filters.elements.value.parentElement.hidden = !chosen.column;
}

/** Go to the uses behind a share, a point or a count. */
const showUses = (own) => (location.hash = viewAddress(current, "sentences", own));

filters.onchange = ({ target }) => showUses({ ...Object.fromEntries(new FormData(filters)), ...(target.name === "column" && { value: "" }) });
one("[name=more]", concordance).onclick = () => listUses(one(".lines", concordance).children.length);

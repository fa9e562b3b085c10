// A word's whole concordance, which the server filters and sorts, and each of its sentences in its document.

const concordance = one("#concordance");
const filters = one("form", concordance);
let current = null; // the word that is open
let listings = 0; // so that a slow answer does not replace a later one

// A sense lists exactly the uses that its shares count.
const filtered = () => ({ word: current, ...Object.fromEntries(new FormData(filters)), ...(filters.sense.value && { counted: true }) });
const marked = ({ left, match, right }) => [left, element("mark", {}, match), right];
const sourceOf = (use) => [...new Set([use.document, use.date, use.period])].filter(Boolean).join(", ");

function openPassage(use) {
  awaiting(one(".status", concordance), "Opening the document…", async () => {
    const { before, after } = await ask("passage", { word: use.word, use: use.id });
    one("dialog h3").textContent = sourceOf(use);
    one("dialog p").replaceChildren(`${before} `, element("b", {}, ...marked(use)), ` ${after}`);
    one("dialog").showModal();
    one("dialog mark").scrollIntoView({ block: "center" });
    return concordance.dataset.count;
  });
}

function line(use) {
  const labels = Object.keys(use).filter((name) => name.startsWith("label") && use[name]);
  const tags = [use.period, use.aside && "set aside", use.sense && `sense: ${use.sense}`, ...labels.map((name) => `labelled: ${use[name]}`)];
  const parts = [["left", use.left.slice(-120)], ["match", use.match], ["right", use.right.slice(0, 120)], ["aside", tags.filter(Boolean).join(" · ")]];
  const open = element("button", { type: "button", title: sourceOf(use), onclick: () => openPassage(use) });
  open.append(...parts.map(([className, text]) => element("span", { className }, element("bdi", {}, text.replace(/\s+/g, " ")))));
  return element("li", {}, open);
}

function listUses(start = 0) {
  const [turn, lines, status] = [++listings, one(".lines", concordance), one(".status", concordance)];
  if (!start) lines.replaceChildren();
  one("[name=more]", concordance).hidden = true;
  return awaiting(status, "Reading…", async () => {
    const { total, rows } = await ask("uses", { ...filtered(), start });
    if (turn !== listings) return status.textContent;
    lines.append(...rows.map(line));
    lines.children[start || -1]?.firstChild.focus();
    one("[name=more]", concordance).hidden = lines.children.length >= total;
    return (concordance.dataset.count = total ? `${whole(lines.children.length)} of ${counted(total, "use")}. Choose one to read it in its document.` : "No use matches. Loosen a filter.");
  });
}

/** Go to the uses behind a share, a point or a count. */
function showUses(chosen) {
  filters.reset();
  for (const [name, value] of Object.entries(chosen)) filters.elements[name].value = value;
  concordance.scrollIntoView();
  concordance.focus({ preventScroll: true });
  listUses();
}

filters.onchange = () => listUses();
filters.onsubmit = (event) => event.preventDefault();
one("[name=more]", concordance).onclick = () => listUses(one(".lines", concordance).children.length);

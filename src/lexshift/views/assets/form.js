// The study in the form: its fields, where their choices come from, and the remedies that a fault offers.

const form = one("#study");
const COLUMN_FIELDS = ["date_column", "text_column", "group_by", "within", "unit"];
const languageName = (code) => new Intl.DisplayNames("en", { type: "language" }).of(code);
/** `proposed` lists the fields that the user did not fill, which go when the texts change. `from` is the study that this one varies. */
let { study = { sources: [] }, proposed = [], from = null } = JSON.parse(sessionStorage.draft ?? "{}");
let census = {}; // what the texts hold
let passages = {}; // the columns and values within TEI works
let here = []; // the files and folders that the workbench has
const listOf = (value) => [value ?? []].flat().filter(Boolean);

/** Change some fields, as the user asks. */
function set(fields) {
  proposed = proposed.filter((name) => !(name in fields));
  Object.assign(study, fields);
  return update(Object.keys(fields));
}

function setSources(sources, fields = {}) {
  for (const name of proposed) delete study[name];
  if (!sources.length) [study, from] = [{}, null];
  Object.assign(study, fields, { sources: [...new Set(sources)] });
  proposed = Object.keys(fields);
  return update(["sources"]);
}

function drawForm() {
  const columns = (census.columns ?? []).map(({ name }) => name);
  const tables = here.filter((name) => /\.(csv|tsv|xlsx|jsonl?|parquet)$/i.test(name));
  const choices = { metadata: [...new Set([...(census.sheets ?? []), ...tables])], every: ["1", "2", "5", "10", "20", "25", "50", "100"] };
  for (const name of COLUMN_FIELDS) choices[name] = columns;
  for (const field of all("[name]:not([name=compare])", form)) {
    const value = String(study[field.name] ?? "");
    if (choices[field.name]) offer(field, [["", field.options[0].text], ...choices[field.name]], value);
    else if (field.type === "checkbox") field.checked = Boolean(value);
    else if (field.value !== value) field.value = value === "auto" ? "" : value;
  }
  const source = (name) => {
    const drop = button("×", () => setSources(study.sources.filter((other) => other !== name)));
    return element("li", {}, element("bdi", {}, name.replace(/^uploads\//, "")), " ", Object.assign(drop, { ariaLabel: `Leave out ${name}` }));
  };
  one("#chosen").replaceChildren(...study.sources.map(source));
  offer(one("#here"), [["", "…"], ...here], "");
  form.classList.toggle("empty", !study.sources.length);
  one("#inherit").hidden = !from?.hasResult || from.name === study.name;
  one("#inherit span").textContent = `Begin with the labels and reviews of “${from?.name}”`;
  drawComparison();
  drawFilters();
}

/** Each filter is a column, whether it has or lacks a value, and that value. */
function drawFilters() {
  const values = new Map([
    ...Object.entries(passages).map(([name, counts]) => [name, Object.entries(counts).slice(0, 500)]),
    ...(census.columns ?? []).filter(({ size }) => size).map(({ name, values }) => [name, values]),
  ]);
  const filters = listOf(study.where);
  const row = (text, index) => {
    const [, column, relation, value] = text.match(/^(.*?)(!=|[<>]=?|=)(.*)$/s) ?? [text, text, "=", ""];
    const store = (...parts) => set({ where: filters.with(index, parts.join("")).filter(Boolean) });
    const list = (ariaLabel, choices, chosen, then) => offer(element("select", { ariaLabel, onchange: ({ target }) => then(target.value) }), choices, chosen);
    const known = (values.get(column) ?? []).map(([own, count]) => [own, `${own.slice(0, 60)} (${whole(count)})`]).sort();
    return element(
      "div",
      { className: "controls" },
      "Only where",
      list("Column", [...values.keys()], column, (name) => store(name, relation, values.get(name)[0][0])),
      list("Relation", [["=", "is"], ["!=", "is not"]], relation, (own) => store(column, own, value)),
      list("Value", known, value, (own) => store(column, relation, own)),
      button("Remove the filter", () => store()),
    );
  };
  const [first] = [...values].filter(([, own]) => own.length > 1).sort((a, b) => a[1].length - b[1].length);
  const add = first ? element("p", {}, button("Add a filter", () => set({ where: [...filters, `${first[0]}=${first[1][0][0]}`] }))) : "";
  redraw(one("#where"), ...filters.map(row), add);
}

/** Replace what a part holds, and leave the keyboard where it was. */
function redraw(part, ...children) {
  const controls = () => all("select, input, button", part);
  const at = controls().indexOf(document.activeElement);
  part.replaceChildren(...children);
  controls()[at]?.focus();
}

function goTo(name) {
  const field = form.elements[name] ?? one(`#${name}`);
  const part = field.closest("[data-compare]");
  if (part?.hidden) compareBy(part.dataset.compare);
  field.closest("details")?.setAttribute("open", "");
  field.focus();
  field.scrollIntoView({ block: "center" });
}

/** A message, with a button for each remedy. `before` runs first when one is taken. */
function remark({ text, remedies, file, stops }, before = () => {}) {
  const take = ({ field, label, value }) =>
    button(value ? label : `${label}…`, () => {
      before();
      if (value) set({ [field]: value });
      if (!value) goTo(field);
    });
  const buttons = remedies.map(take);
  if (study.sources.includes(file)) buttons.push(button("Leave this file out", () => setSources(study.sources.filter((own) => own !== file))));
  else if (stops && file?.startsWith("uploads/")) buttons.push(button("Leave this file out", () => leaveOut(file)));
  const said = text.replaceAll("uploads/", "");
  return element("div", { className: stops ? "warning" : "aside" }, paragraph("", said), buttons.length ? paragraph("controls", ...buttons) : "");
}

// The workbench's first page: whenever the form changes, show what follows from it.

const TYPING_MILLISECONDS = 400;
let place = ""; // where the form's study would be kept
let typing;

const isReplacing = () => studies.some((own) => own.place === place && own.hasResult);

function drawRunButton() {
  one("#replacing").hidden = !isReplacing();
  one(".main").textContent = isReplacing() ? "Run, and replace" : "Run";
}

/** `changed` names the fields that have new values. */
function update(changed) {
  sessionStorage.draft = JSON.stringify({ study, proposed, from });
  if (changed.includes("sources")) {
    [census, passages] = [{}, {}];
    one("#found").replaceChildren();
  }
  drawForm();
  one("#status").replaceChildren();
  if (!study.sources.length) {
    for (const part of ["#texts", "#preview", "#words"]) awaiting(one(`${part}-status`), "", () => "");
    return;
  }
  awaiting(one("#status"), "", async (isLatest) => {
    const found = await send("command", study);
    if (isLatest()) [one("#command").textContent, place] = [found.command, found.place];
    drawRunButton();
  });
  if (changed.some((name) => !["name", "targets"].includes(name))) takeCensus();
}

function takeCensus() {
  for (const part of ["#preview", "#words"]) one(part).replaceChildren();
  awaiting(one("#preview-status"), "Waiting for the texts…", () => new Promise(() => {}));
  return awaiting(one("#texts-status"), "Looking through the texts…", async (isLatest) => {
    const found = await send("census", study);
    if (!isLatest()) return;
    census = found;
    // Each proposal may change what is found, so they are taken one at a time. A field that the user emptied stays so.
    const isOpen = (name) => !(name in study) && !(name === "periods" && comparison());
    const name = ["metadata", "date_column", "periods"].find((own) => found.proposal?.[own] && isOpen(own));
    if (name) {
      study[name] = found.proposal[name];
      proposed.push(name);
      return update([name]);
    }
    drawForm();
    drawCensus();
    if (found.faults.some(({ stops }) => stops)) awaiting(one("#preview-status"), "", () => "First mend what is named under “The texts”.");
    else preview().then(checkWords);
  });
}

function drawCensus() {
  const { years = [], undated = 0, formats = [], dating, language, columns = [], faults, unread } = census;
  const [dated, span] = [documentsIn([-Infinity, Infinity]), years.length && spanName([years[0][0], years.at(-1)[0]])];
  const sentences = [
    `Found ${counted(dated + undated, "document")}${language ? `, seemingly in ${languageName(language)}` : ""}.`,
    !dated ? "None has a date." : undated ? `${whole(dated)} are from ${span}, and ${whole(undated)} ${undated > 1 ? "have" : "has"} no date.` : `They are from ${span}.`,
    dating,
    `Read as ${formats.map(([format, files]) => `${format} (${counted(files, "file")})`).join(", ")}.`,
    `Their columns are ${columns.filter(({ size }) => size).map(({ name }) => name).join(", ")}.`,
  ];
  const [stopping, passed] = [true, false].map((stops) => faults.filter((own) => own.stops === stops).map((own) => remark(own)));
  const summary = element("summary", {}, `Passed over, as they hold no text: ${counted(unread - stopping.length, "file")}`);
  one("#found").replaceChildren(dated + undated ? paragraph("", sentences.join(" ")) : "", ...stopping, passed.length ? element("details", { open: passed.length < 4 }, summary, ...passed) : "");
}

function preview() {
  return awaiting(one("#preview-status"), "Reading a sample of the texts…", async (isLatest) => {
    const { fault, remarks = [], periods = [], share, ...found } = await send("preview", study);
    if (!isLatest()) return;
    passages = { ...passages, ...found.passages };
    drawFilters();
    const sizes = periods.slice(0, 12).map(({ name, tokens }) => `${name} (${counted(tokens, "word")})`);
    const examples = [...new Set([periods[0], periods.at(-1)])].flatMap((own) => own?.examples.slice(-1) ?? []);
    one("#preview").replaceChildren(
      fault ? remark({ ...fault, stops: true }) : paragraph("", `${share < 1 ? "A sample has" : "To be compared"}: ${sizes.join(", ")}${periods.length > 12 ? " and more" : ""}.`),
      ...examples.map(([source, text]) => element("blockquote", {}, element("p", { dir: "auto" }, text.slice(0, 300)), element("cite", { dir: "auto" }, source))),
      remarks.length ? element("details", { open: remarks.length < 4 }, element("summary", {}, `Left out, or in doubt: ${counted(remarks.length, "note")}`), ...remarks.map((own) => remark(own))) : "",
    );
  });
}

function checkWords() {
  return awaiting(one("#words-status"), study.targets?.trim() ? "Looking for these words…" : "", async (isLatest) => {
    const found = study.targets?.trim() ? await send("words", study) : [];
    const line = ({ word, uses, isRare, fault }) => {
      const isLacking = fault || isRare || uses.filter(([, count]) => count).length < 2;
      return element("li", { className: isLacking ? "warning" : "" }, fault ?? `${word}: ${uses.map(([period, count]) => `${whole(count)} in ${period}`).join(", ")}${isRare ? "; too few for a verdict" : ""}`);
    };
    if (isLatest()) one("#words").replaceChildren(...found.map(line));
  });
}

form.onchange = ({ target: { name, type, checked, value } }) => {
  if (name === "compare") compareBy(value);
  else if (name && !["name", "targets"].includes(name)) set({ [name]: type !== "checkbox" || checked ? value : "" });
};
form.oninput = ({ target: { name, value } }) => {
  if (["name", "targets"].includes(name)) set({ [name]: value });
  if (name !== "targets") return;
  clearTimeout(typing);
  typing = setTimeout(checkWords, TYPING_MILLISECONDS);
};
form.onkeydown = (event) => {
  if (event.key !== "Enter" || !event.target.matches("input:not([name=name], [type=file])")) return;
  event.preventDefault(); // it ends the typing, and does not start the study
  event.target.blur();
};
form.onsubmit = (event) => {
  event.preventDefault();
  awaiting(one("#status"), "Starting…", async () => {
    const labels = !one("#inherit").hidden && one("#inherit input").checked ? from.place : "";
    drawAfterAct(await send("start", study, { labels, ...(isReplacing() && { replace: true }) }));
    scrollTo(0, 0);
    return "The study has started, and is at the top of this page.";
  });
};
for (const own of all(".language")) Object.assign(own, { value: own.value, text: languageName(own.value) });
ask("files").then((names) => ((here = names), drawForm()));
update(["sources"]);
poll();

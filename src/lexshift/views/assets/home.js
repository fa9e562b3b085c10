// The workbench's first page: choose texts, see how they will be read, and run a study.

const form = one("#study");
const status = one("#status");
const POLL_MILLISECONDS = 1000;
let sources = [];
let previews = 0; // so that a slow answer does not replace a later one

const study = () => ({ ...Object.fromEntries(new FormData(form)), sources });
const inUrl = (path) => path.split("/").map(encodeURIComponent).join("/");
const commandLine = (command) => element("details", {}, element("summary", {}, "The command that does the same"), element("pre", {}, command));

function fill({ sources: chosen = sources, ...fields }) {
  sources = chosen;
  for (const [name, value] of Object.entries(fields)) form.elements[name].value = value;
  const drop = (name) => Object.assign(button("×", () => fill({ sources: sources.filter((other) => other !== name) })), { ariaLabel: `Leave out ${name}` });
  one("#chosen").replaceChildren(...(sources.length ? sources.flatMap((name) => [element("bdi", {}, name), " ", drop(name), " "]) : ["nothing yet."]));
  sessionStorage.study = JSON.stringify(study());
  return preview();
}

function overTime(periods) {
  const most = Math.max(...periods.map(({ documents }) => documents));
  const bars = periods.map(({ name, documents, tokens }) => {
    const bar = element("div", { title: `${name}: ${counted(documents, "document")}, ${counted(tokens, "word")}` }, element("i", {}));
    bar.firstChild.style.height = `${(100 * documents) / most}%`;
    return bar;
  });
  const names = (periods.length <= 8 ? periods : [periods[0], periods.at(-1)]).map(({ name, documents }) => element("bdi", {}, `${name} (${whole(documents)})`));
  return element("figure", {}, element("figcaption", {}, "Documents"), element("div", { className: "bars" }, ...bars), element("div", { className: `aside ends ${periods.length <= 8 ? "all" : ""}` }, ...names));
}

function preview() {
  const turn = ++previews;
  one("#preview").replaceChildren();
  return awaiting(status, "Reading a sample of the texts…", async () => {
    if (!sources.length) return "Choose texts above, and you will see here how they are read.";
    const found = await send("preview", study());
    if (turn !== previews) return status.textContent;
    const formats = Object.entries(found.findings.Format ?? {}).map(([format, files]) => `${format} (${counted(files, "file")})`);
    const examples = found.periods.flatMap(({ examples }) => examples.slice(0, 1)).slice(0, 2);
    one("#preview").replaceChildren(
      paragraph("", `Read as ${formats.join(", ") || "nothing"}.`, found.share < 1 ? " The counts are of a sample." : ""),
      found.periods.length ? overTime(found.periods) : "",
      ...examples.map(([source, text]) => element("blockquote", {}, element("p", { dir: "auto" }, text.slice(0, 300)), element("cite", { dir: "auto" }, source))),
      element("ul", { className: "aside" }, ...found.remarks.map((remark) => element("li", {}, remark))),
      commandLine(found.command),
    );
    if (found.problem) throw new Error(found.problem);
  });
}

/** Each upload gets a new folder, so that nothing is replaced. The files' names there are given to `then`. */
async function upload(input, then) {
  const files = [...input.files];
  let chosen;
  await awaiting(status, "Uploading…", async () => {
    const large = files.find(({ size }) => size > form.dataset.mostBytes);
    if (large) throw new Error(`${large.name} is too large to upload. Copy it into the folder that is named below, and choose it here.`);
    const { folder } = await send("uploads");
    const names = files.map((file) => `${folder}/${file.webkitRelativePath || file.name}`);
    for (const [index, body] of files.entries()) {
      status.textContent = `Uploading file ${index + 1} of ${files.length}…`;
      await request(inUrl(names[index]), {}, { method: "PUT", body });
    }
    chosen = then(names, folder);
  });
  input.value = "";
  if (chosen) await fill(chosen);
}

function drawStudies({ results, unfinished }) {
  const running = ({ name, isRunning, said, study, command }) =>
    element(
      "section",
      {},
      element("h3", {}, element("bdi", {}, name), isRunning ? " is running " : " ended without a result "),
      element("pre", { className: "said" }, said.join("\n") || "Starting…"),
      paragraph("aside", isRunning ? "You may close this tab: the study goes on." : "What it had read is kept. Mend what it names, if anything, and run it again."),
      isRunning ? button("Stop", () => send("stop", {}, { name }).then(drawStudies)) : button("Put it in the form", () => fill(study)),
      commandLine(command),
    );
  const isDone = (name) => !unfinished.some((own) => `results/${own.name}` === name);
  const links = results.filter(isDone).map((name) => element("li", {}, element("a", { href: `result/${inUrl(name)}/-/`, dir: "auto" }, name.replace(/^results\//, ""))));
  const shape = JSON.stringify([results, unfinished.map(({ name, isRunning }) => [name, isRunning])]);
  if (shape === one("#studies").dataset.shape) {
    // Only the progress is new, so the buttons keep their focus.
    all(".said").forEach((log, index) => (log.textContent = unfinished[index].said.join("\n") || "Starting…"));
    return;
  }
  one("#studies").dataset.shape = shape;
  const sections = unfinished.map(running);
  if (links.length) sections.push(element("section", {}, element("h3", {}, "Ready to read"), element("ul", {}, ...links)));
  one("#studies").replaceChildren(...(sections.length ? sections : [paragraph("", "There are none yet. Start one below.")]));
}

async function poll() {
  await awaiting(one("#studies-status"), "", async () => {
    drawStudies(await ask("state"));
    setTimeout(poll, POLL_MILLISECONDS);
  });
}

// A few files are each a period, or have dates. Many can only be texts with dates, and are given as their folder.
one("#files").onchange = ({ target }) => upload(target, (names, folder) => ({ sources: [...sources, ...(names.length > 12 ? [folder] : names)] }));
one("#folder").onchange = ({ target }) => upload(target, (names) => ({ sources: [...sources, names[0].split("/").slice(0, 3).join("/")] }));
one("#sheet").onchange = ({ target }) => upload(target, ([metadata]) => ({ metadata }));
one("#here").onchange = ({ target }) => {
  if (target.value) fill({ sources: [...new Set([...sources, target.value])] });
  target.value = "";
};
one("#example").onclick = async () => {
  let example;
  await awaiting(status, "Copying the example…", async () => void (example = await send("example")));
  form.reset();
  if (example) fill(example);
};
form.onchange = ({ target }) => {
  sessionStorage.study = JSON.stringify(study());
  if (target.name && target.name !== "name") preview();
};
form.onsubmit = (event) => {
  event.preventDefault();
  previews++;
  awaiting(status, "Starting…", async () => {
    if (!sources.length) throw new Error("Choose some texts first, or use the example.");
    drawStudies(await send("start", study()));
    scrollTo(0, 0);
    return "The study has started, and is at the top of this page.";
  });
};
ask("files").then((names) => {
  one("#here").append(...names.map((name) => option(name)));
  one("#names").append(...names.filter((name) => !name.endsWith("/")).map((name) => option(name)));
});
fill(JSON.parse(sessionStorage.study ?? "{}"));
poll();

// The list of studies. It is asked for again every second, whatever became of the last request.

const POLL_MILLISECONDS = 1000;
const STATES = {
  running: ["is running", "You may close this tab: the study goes on."],
  stopped: ["was stopped", "What it had read is kept, and it goes on from there when you run it again."],
  "cut off": ["was cut off", "Its process was ended from outside, or the machine was shut down. What it had read is kept."],
  failed: ["could not finish", ""],
  ready: ["", ""],
};
let studies = [];
let acts = 0; // so that a list from before an act does not replace the one after it

function openInForm(own) {
  [study, proposed, from] = [structuredClone(own.study), [], own];
  form.scrollIntoView();
  update(["sources"]);
}

function studyRow(own) {
  const { place, name, state, fault } = own;
  const status = element("p", { className: "status", role: "status" });
  const act = (path, query, body) => awaiting(status, "One moment…", () => send(path, body, { place, ...query }).then(drawAfterAct));
  const title = element(own.hasResult ? "a" : "bdi", { dir: "auto", ...(own.hasResult && { href: `result/${inUrl(place)}/-/` }) }, name);
  const heading = element("h3", {}, title, ` ${STATES[state][0]}`);
  const rename = () => {
    const input = element("input", { value: name, ariaLabel: "The new name", dir: "auto" });
    const onsubmit = (event) => (event.preventDefault(), act("rename", { name: input.value }));
    heading.replaceChildren(element("form", { className: "controls", onsubmit }, input, element("button", {}, "Store the name")));
    input.select();
  };
  const buttons = [
    state === "running" && button("Stop", () => act("stop")),
    ["stopped", "cut off"].includes(state) && button("Run it again", () => act("start", { replace: true }, own.study)),
    own.study && button("Open in the form", () => openInForm(own)),
    state !== "running" && button("Rename", rename),
    withQuestion("Remove", "Move it, with its labels, to the hidden folder .removed?", () => act("remove")),
  ];
  return element(
    "section",
    { place },
    heading,
    fault ? remark({ ...fault, stops: true }, () => openInForm(own)) : "",
    own.said && !fault ? element("pre", { className: "said" }) : "",
    STATES[state][1] && paragraph("aside", STATES[state][1]),
    paragraph("controls", ...buttons.filter(Boolean)),
    own.command ? element("details", {}, element("summary", {}, "The command that does the same"), element("pre", {}, own.command)) : "",
    status,
  );
}

/** A row stays as it is, with whatever is being typed in it, for as long as only its progress changes. */
function drawStudies(listed) {
  const list = one("#studies");
  const rows = (studies = listed).map((own) => {
    const shape = JSON.stringify({ ...own, said: null });
    const row = [...list.children].find((other) => other.shape === shape) ?? Object.assign(studyRow(own), { shape });
    for (const log of all(".said", row)) log.textContent = own.said.join("\n") || "Starting…";
    return row;
  });
  for (const row of [...list.children]) if (!rows.includes(row)) row.remove();
  rows.forEach((row, index) => list.children[index] === row || list.insertBefore(row, list.children[index] ?? null));
  drawRunButton();
}

function drawAfterAct(listed) {
  acts++;
  drawStudies(listed);
}

async function poll() {
  const [status, before] = [one("#studies-status"), acts];
  try {
    const listed = await ask("studies");
    if (before === acts) drawStudies(listed);
    Object.assign(status, { className: "status", textContent: studies.length ? "" : "There are none yet. Start one below." });
  } catch (error) {
    Object.assign(status, { className: "status warning", textContent: `This list may be out of date. ${error.message}` });
  }
  setTimeout(poll, POLL_MILLISECONDS);
}

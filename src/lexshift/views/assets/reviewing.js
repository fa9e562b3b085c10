// Going through the calls by keyboard. A mark is stored before the next call is shown.

const reviewing = one("#reviewing");
const note = one("[name=note]", reviewing);
const marks = all(".marks button", reviewing);
const calls = words.filter((_, row) => columns.changed[row]);
const isReviewed = (word) => columns.review[rowOf.get(word)];
const review = (word) => word !== undefined && (location.hash = viewAddress(word, "review"));
let reviewed = null; // the word whose evidence has been in view long enough to be marked
let storing = Promise.resolve();
const isMine = ({ by }) => !by || plain(by) === plain(who.value.trim());
const myReview = () => known.reviews?.find(isMine);

function drawReview() {
  const at = calls.indexOf(current);
  const done = `${whole(calls.filter(isReviewed).length)} reviewed.`;
  const by = (known.reviews ?? []).filter((own) => own.review && !isMine(own)).map((own) => ` ${own.by} marked it as ${own.review}.`).join("");
  one(".progress", reviewing).textContent = (at < 0 ? `This word was not called. Of the calls, ${done}` : `Call ${whole(at + 1)} of ${whole(calls.length)}; ${done}`) + by;
  for (const mark of marks) mark.setAttribute("aria-pressed", Boolean(mark.value) && mark.value === myReview()?.review);
}

function allowMarks(word) {
  setTimeout(() => {
    if (word !== current) return;
    reviewed = word;
    reviewing.setAttribute("aria-busy", false);
  }, GLANCE_MILLISECONDS);
}

function beginReview() {
  note.value = myReview()?.note ?? "";
  drawReview();
  allowMarks(current);
}

function awaitEvidence() {
  reviewed = null;
  note.value = "";
  reviewing.setAttribute("aria-busy", true);
}

/** One after the other, so that a note which is still on its way does not undo the mark that follows it. */
function storeReview(word, mark) {
  const own = { review: mark, note: note.value, by: who.value.trim() };
  return (storing = storing.catch(() => {}).then(async () => {
    const { html, cells, reviews } = await send("review", { word, ...own });
    one("#reviewed")?.replaceChildren(...parsed(html).childNodes);
    if (rowOf.has(word)) [columns.review[rowOf.get(word)], columns.note[rowOf.get(word)]] = cells;
    if (word === current) known.reviews = reviews;
    draw();
    drawReview();
  }));
}

function giveMark(mark) {
  const word = reviewed;
  if (word === null) return;
  reviewed = null;
  reviewing.setAttribute("aria-busy", true);
  awaiting(one(".status", reviewing), "Storing…", async () => {
    let next;
    try {
      await storeReview(word, mark);
      const at = calls.indexOf(word);
      next = mark && at >= 0 ? [...calls.slice(at + 1), ...calls.slice(0, at)].find((other) => !isReviewed(other)) ?? calls[at + 1] : undefined;
    } finally {
      if (word === current) next === undefined ? allowMarks(word) : review(next);
    }
    return !mark ? `The mark of “${word}” is taken away.` : `“${word}” is marked as ${mark}.${calls.every(isReviewed) ? " Every call has a mark: the ranking’s page has the accepted ones." : ""}`;
  });
}

who.addEventListener("change", () => reviewed === null || beginReview());
const turn = (by) => () => review(calls[calls.indexOf(current) + by]);
for (const mark of marks) mark.onclick = onceOnly(() => giveMark(mark.value));
one("[name=previous]", reviewing).onclick = turn(-1);
one("[name=next]", reviewing).onclick = turn(1);
note.oninput = () => reviewed === null || awaiting(one(".status", reviewing), "", () => storeReview(reviewed, myReview()?.review ?? "").then(() => "The note is stored."));
one("form", reviewing).onsubmit = (event) => {
  event.preventDefault();
  reviewing.focus();
};
onKeys(reviewing, (key) => {
  const mark = marks.find((own) => one("kbd", own).textContent === key);
  return mark ? () => giveMark(mark.value) : { n: () => note.focus(), ArrowLeft: turn(-1), ArrowRight: turn(1) }[key];
});
one("#go-through")?.addEventListener("click", () => review(calls.find((word) => !isReviewed(word)) ?? calls[0]));

// Choosing what to compare, on a chart of the documents over time.

const chart = one("#years");
const MOST_BARS = 150;
const yearName = (year) => (year < 0 ? `${-year}BC` : String(year));
const spanName = ([first, last]) => (first === last ? yearName(first) : `${yearName(first)}-${yearName(last)}`);
const comparison = () => ["group_by", "every", "periods"].find((name) => study[name]) ?? "";
const documentsIn = ([first, last]) => (census.years ?? []).reduce((sum, [year, count]) => sum + (first <= year && year <= last ? count : 0), 0);
let dragged = null; // the first and the latest bar under the pointer

function spans() {
  const years = (part) => [...part.matchAll(/(\d+)(s|BC)?/gi)].flatMap(([, year, end]) => (end === "s" ? [+year, +year + 9] : end ? -year : +year));
  return (study.periods ?? "").split(/[,;]/).map(years).filter((own) => own.length).map((own) => [own[0], own.at(-1)]);
}

const setSpans = (own) => set({ periods: own.map(spanName).join(",") });
const byYear = (a, b) => a[0] - b[0];

function compareBy(kind) {
  const length = census.years?.length ? census.years.at(-1)[0] - census.years[0][0] : 0;
  const [fewest] = (census.columns ?? []).filter(({ size }) => size > 1).sort((a, b) => a.size - b.size);
  const first = { periods: census.proposal?.periods, every: String([100, 50, 25, 20, 10, 5, 2].find((own) => length >= 3 * own) ?? 1), group_by: fewest?.name };
  set({ periods: "", every: "", group_by: "", ...(kind && { [kind]: first[kind] ?? "" }) });
}

function drawComparison() {
  const [kind, years] = [comparison(), census.years ?? []];
  const isPossible = { periods: years.length > 1, every: years.length > 1, group_by: census.columns?.some(({ size }) => size > 1), "": true };
  for (const radio of form.elements.compare) Object.assign(radio, { checked: radio.value === kind, disabled: radio.value !== kind && !isPossible[radio.value] });
  for (const part of all("[data-compare]")) part.hidden = part.dataset.compare !== kind;
  const chosen = spans();
  const row = (_, index) => {
    const end = (side, text) => {
      const onchange = ({ target }) => target.value && setSpans(spans().with(index, spans()[index].with(side, Math.round(target.value))));
      return element("label", {}, text, element("input", { type: "number", ariaLabel: `Period ${index + 1} ${text}`, onchange }));
    };
    const remove = Object.assign(button("×", () => setSpans(spans().toSpliced(index, 1))), { ariaLabel: `Remove period ${index + 1}`, hidden: chosen.length < 3 });
    return element("div", { className: "controls" }, element("b", {}, `Period ${index + 1}`), end(0, "from"), end(1, "to"), element("span", {}), remove);
  };
  // The rows stay in place and in their order, or else a year that is being typed would be lost.
  const part = one("#periods");
  if (part.children.length !== chosen.length + 1) redraw(part, ...chosen.map(row), element("p", {}, button("Add a period", addPeriod)));
  chosen.forEach((span, index) => {
    const own = part.children[index];
    one("span", own).textContent = counted(documentsIn(span), "document");
    all("input", own).forEach((input, side) => input.drawn === span[side] || (input.value = input.drawn = span[side]));
  });
  drawYears();
}

/** Of the first years that no period has, or else of the later half of the longest. */
function addPeriod() {
  const chosen = spans().sort(byYear);
  const [longest] = chosen.toSorted((a, b) => b[1] - b[0] - (a[1] - a[0]));
  const free = census.years.map(([year]) => year).filter((year) => !chosen.some(([first, last]) => first <= year && year <= last));
  const stop = chosen.find(([first]) => first > free[0])?.[0] ?? Infinity;
  mark(free.length ? [free[0], free.findLast((year) => year < stop)] : [Math.ceil((longest[0] + longest[1]) / 2), longest[1]]);
}

/** Make these years a period, and cut back or remove those that it overlaps. */
function mark([first, last]) {
  const others = spans().flatMap(([from, to]) => (to < first || from > last ? [[from, to]] : from < first ? [[from, first - 1]] : to > last ? [[last + 1, to]] : []));
  setSpans([...others, [first, last]].sort(byYear));
}

function drawYears() {
  const years = census.years ?? [];
  if ((chart.hidden = years.length < 2)) return;
  const [first, last] = [years[0][0], years.at(-1)[0]];
  const step = [1, 2, 5, 10, 20, 50, 100].find((own) => (last - first) / own < MOST_BARS) ?? 1000;
  const starts = Array.from({ length: Math.floor(last / step) - Math.floor(first / step) + 1 }, (_, index) => (Math.floor(first / step) + index) * step);
  const bins = starts.map((start) => [Math.max(start, first), Math.min(start + step - 1, last)]);
  const [most, kind, chosen] = [Math.max(...bins.map(documentsIn)), comparison(), spans()];
  const periodOf = ([from, to]) => (kind === "every" ? Math.floor(from / study.every) - Math.floor(first / study.every) : kind === "periods" ? chosen.findIndex((own) => own[0] <= to && from <= own[1]) : -1);
  const bar = (bin) => {
    const tone = periodOf(bin) < 0 ? "" : periodOf(bin) % 2 ? "late" : "early";
    const made = element("div", { bin, className: tone, title: `${spanName(bin)}: ${counted(documentsIn(bin), "document")}` }, element("i", {}));
    made.firstChild.style.height = `${documentsIn(bin) && 3 + (97 * documentsIn(bin)) / most}%`;
    return made;
  };
  one(".bars", chart).replaceChildren(...bins.map(bar));
  one(".ends", chart).replaceChildren(...[first, Math.round((first + last) / 2), last].map((year) => element("span", {}, yearName(year))));
  one("figcaption", chart).textContent = `Documents over time; the highest bar has ${whole(most)}.${kind === "periods" ? " Drag across some years to make them a period." : ""}`;
  chart.classList.toggle("marking", kind === "periods");
}

function drag({ clientX, type }) {
  const bars = all(".bars div", chart);
  const at = Math.max(0, bars.findLastIndex((bar) => bar.getBoundingClientRect().left <= clientX));
  dragged = [type === "pointerdown" ? at : dragged[0], at];
  const [from, to] = dragged.toSorted((a, b) => a - b);
  bars.forEach((bar, index) => bar.classList.toggle("dragged", from <= index && index <= to));
  return from < to && [bars[from].bin[0], bars[to].bin[1]];
}

Object.assign(one(".bars", chart), {
  onpointerdown(event) {
    if (comparison() !== "periods") return;
    this.setPointerCapture(event.pointerId);
    drag(event);
  },
  onpointermove: (event) => void (dragged && drag(event)),
  onpointerup(event) {
    const span = dragged && drag(event);
    dragged = null;
    span ? mark(span) : drawYears();
  },
  onpointercancel: () => (dragged = null),
});

// The charts: fit their labels, open a sense's sentences, and save them.

const LOOKS = ["fill", "fill-opacity", "stroke", "stroke-width", "stroke-dasharray", "font-family", "font-size", "text-anchor", "visibility"];

/** Hide all but every second label, or third, and so on, until those that stay have room. */
function fitLabels() {
  for (const group of all(":is(.overview, .entry):not([hidden]) .ticks")) {
    const boxes = [...group.children].map((label) => label.getBoundingClientRect());
    const inside = [...boxes.keys()].filter((index) => boxes[index].left >= 0 && boxes[index].right <= document.documentElement.clientWidth);
    const every = (step) => inside.filter((_, place) => place % step === 0);
    let step = 1;
    while (every(step).some((index, place, kept) => place && boxes[index].left < boxes[kept[place - 1]].right + 5)) step++;
    const kept = new Set(every(step));
    [...group.children].forEach((label, index) => label.classList.toggle("crowded", !kept.has(index)));
  }
  for (const block of all(".entry:not([hidden]) [data-part]")) {
    const label = one("text", block);
    label?.classList.toggle("crowded", label.getBBox().width > one("rect", block).getBBox().width);
  }
}

function openPart(block) {
  const part = all(".part", block.closest(".senses"))[block.dataset.part];
  part.open = true;
  const sentences = one(`[data-period="${block.dataset.period}"]`, part);
  sentences.focus({ preventScroll: true });
  sentences.scrollIntoView({ block: "nearest" });
}

/** The chart as a file of its own: with a heading, a margin, and the looks that the page's style gave it. */
function chartAsSvg(chart, heading) {
  const copy = chart.cloneNode(true);
  const copies = all("*", copy);
  all("*", chart).forEach((part, index) => {
    const style = getComputedStyle(part);
    for (const look of LOOKS) copies[index].setAttribute(look, style.getPropertyValue(look));
  });
  const make = (tag, attributes, made = document.createElementNS(chart.namespaceURI, tag)) => {
    for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, value);
    return made;
  };
  const { width, height } = chart.getBoundingClientRect();
  const sheet = make("svg", { width: width + 48, height: height + 60 });
  const label = make("text", { x: 24, y: 26, "font-family": "sans-serif", "font-size": 16 });
  label.textContent = heading;
  sheet.append(make("rect", { width: "100%", height: "100%", fill: "white" }), label, make("svg", { x: 24, y: 44, width, overflow: "visible" }, copy));
  return new XMLSerializer().serializeToString(sheet);
}

for (const figure of all("figure")) {
  const heading = one("h1, h2", figure.closest(".entry, .overview")).textContent;
  const onclick = () => save(`${heading} ${figure.dataset.name}.svg`, "image/svg+xml", chartAsSvg(one("svg", figure), heading));
  one("figcaption", figure).append(" ", element("button", { type: "button", className: "save", onclick }, "Save the chart"));
}
for (const type of ["click", "keydown"]) {
  addEventListener(type, (event) => {
    const block = event.target.closest?.("[data-part]");
    if (!block || (type === "keydown" && event.key !== "Enter" && event.key !== " ")) return;
    event.preventDefault();
    openPart(block);
  });
}
addEventListener("resize", fitLabels);
matchMedia("print").addEventListener("change", fitLabels);

// The charts: fit their labels, open a sense's sentences, and save them.

const LOOKS = ["fill", "fill-opacity", "stroke", "stroke-width", "stroke-dasharray", "font-family", "font-size", "text-anchor", "visibility"];

/** Hide all but every second label, or third, and so on, until those that stay have room. */
function fitLabels() {
  for (const group of all(":is(.overview, .entry):not([hidden]) .ticks")) {
    if (!group.getClientRects().length) continue; // its view is not open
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

let onPart = (block) => {
  const part = all(".part", block.closest(".senses"))[block.dataset.part];
  part.open = true;
  const sentences = one(`[data-period="${block.dataset.period}"]`, part);
  sentences.focus({ preventScroll: true });
  sentences.scrollIntoView({ block: "nearest" });
};

/** The chart as a file of its own: with a heading, its key, a margin, and the looks that the page's style gave it. */
function chartAsSvg(chart, heading, key) {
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
  const lines = key.match(new RegExp(`\\S.{0,${Math.floor(width / 6.5)}}(?=\\s|$)`, "g")) ?? [];
  const sheet = make("svg", { width: width + 48, height: height + 60 + 17 * lines.length });
  const { color, backgroundColor } = getComputedStyle(document.documentElement);
  sheet.setAttribute("fill", color);
  const label = make("text", { x: 24, y: 26, "font-family": "sans-serif", "font-size": 16 });
  label.textContent = heading;
  sheet.append(make("rect", { width: "100%", height: "100%", fill: backgroundColor }), label, make("svg", { x: 24, y: 44, width, overflow: "visible" }, copy));
  lines.forEach((line, index) => {
    sheet.appendChild(make("text", { x: 24, y: height + 62 + 17 * index, "font-family": "sans-serif", "font-size": 12 })).textContent = line;
  });
  return new XMLSerializer().serializeToString(sheet);
}

function offerSaves(within) {
  for (const figure of all("figure", within)) {
    const heading = one("h1, h2", figure.closest(".entry, .overview")).textContent;
    const said = [...one("figcaption", figure).childNodes].filter((node) => !node.matches?.(".on-screen"));
    const key = said.map((node) => node.textContent).join("").replace(/\s+/g, " ");
    const onclick = () => save(`${heading} ${figure.dataset.name}.svg`, "image/svg+xml", chartAsSvg(one("svg", figure), heading, key));
    one("figcaption", figure).append(" ", element("button", { type: "button", className: "save", onclick }, "Save the chart"));
  }
}

offerSaves(document);
for (const type of ["click", "keydown"]) {
  addEventListener(type, (event) => {
    const block = event.target.closest?.("[data-part]");
    if (!block || (type === "keydown" && event.key !== "Enter" && event.key !== " ")) return;
    event.preventDefault();
    onPart(block);
  });
}
addEventListener("resize", fitLabels);
matchMedia("print").addEventListener("change", fitLabels);

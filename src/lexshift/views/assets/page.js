// What a result's views share: its table, and finding the word that a reader means.

const data = JSON.parse(one("script[type='application/json']").textContent);
const { periods, areGroups } = data;
const CHANGED = areGroups ? "different" : "changed";

const columns = { ...data.columns };
const words = columns.word;
columns.rank = words.map((_, row) => (columns.score[row] === null || columns.warning?.[row]?.startsWith("cannot tell") ? null : row + 1));
const isLive = Boolean(one(".live"));
for (const key of isLive ? ["review", "note"] : []) columns[key] ??= words.map(() => "");
const has = (key) => columns[key]?.some((value) => value !== null && value !== "");

const rowOf = new Map(words.map((word, row) => [word, row]));
const unrankedOf = new Map(data.unranked[0].map((word, index) => [word, data.unranked.slice(1).map((values) => values[index])]));
const glossOf = new Map(data.glosses.map(([word, ...gloss]) => [word, gloss]));
const entryOf = new Map(all("[data-word]").map((entry) => [JSON.parse(entry.dataset.word), entry]));
const isKnown = (word) => entryOf.has(word) || rowOf.has(word) || unrankedOf.has(word);

const plain = (text) => text.normalize().replace(/[’‘ʼ′`´]/g, "'").replace(/[‐‑]/g, "-").replaceAll("\u00ad", "").toLowerCase();
const folded = (text) => plain(text).normalize("NFD").replace(/[\u0300-\u036f]/g, "");
const foldedOf = new Map([...words, ...entryOf.keys(), ...unrankedOf.keys()].map((word) => [word, folded(word)]));

/** The word that the reader means: as typed, or else but for case and apostrophes, or else but for accents. */
function meant(typed) {
  if (isKnown(typed)) return typed;
  const key = folded(typed);
  const alike = [...foldedOf.keys()].filter((word) => foldedOf.get(word) === key);
  return alike.find((word) => plain(word) === plain(typed)) ?? alike[0] ?? typed;
}

const decimal = (number) => (Math.abs(number) < 0.005 && number ? number.toPrecision(2) : number.toFixed(2)).replace(/^-/, "−");
const chance = (p) => (p < 0.001 ? "< 0.001" : p.toFixed(3));
const address = (word) => `#${encodeURIComponent(word)}`;

const link = (word) => element("a", { href: address(word), className: "word", dir: "auto" }, word);
const links = (found) => [...found.slice(0, 12).flatMap((word, index) => [index ? ", " : " ", link(word)]), found.length > 12 ? " …" : ""];

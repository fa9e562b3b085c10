"""The evidence for one word, and how it reads as text."""

import textwrap
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from math import isfinite
from typing import Any, NamedTuple

from lexshift.errors import counted, printable
from lexshift.explain.quotation import Example, quoted
from lexshift.explain.senses import heading, shares, summary
from lexshift.explain.timeline import Timeline
from lexshift.uses.senses import Senses

FEW_USES = 20
"""What rests on fewer uses in a period is shown as weak, and makes no headline."""
DATE_LEVEL = 0.1
"""A timeline's change point is stated as a date only if its p is at most this."""

_LABEL_WIDTH = 14
_TYPICAL_USES = 2


class Neighbour(NamedTuple):
    word: str
    similarity: float


class Analogy(NamedTuple):
    """`words` stand in the period `target` where the word stood in the period `source`."""

    source: str
    target: str
    words: list[Neighbour]


@dataclass(frozen=True)
class Usage:
    """A word in one period. `neighbours` are used like it; `contexts` are used next to it, in this period."""

    period: str
    count: int
    per_million: float
    documents: int
    neighbours: list[Neighbour]
    contexts: list[str]
    examples: list[Example]

    @property
    def rate(self) -> str:
        return f"{self.per_million:,.0f}" if self.per_million >= 10 else f"{self.per_million:.2g}"

    @property
    def frequency(self) -> str:
        if not self.count:
            return "not used"
        uses, documents = counted(self.count, "use"), counted(self.documents, "document")
        return f"{uses} in {documents}, {self.rate} per million words"


def _probability(value: float) -> str:
    """Smaller ones come from a fitted curve, so their digits mean nothing."""
    return "< 0.001" if value < 0.001 else f"= {value:.3f}"


_FIGURES: dict[str, Callable[[float], str]] = {
    "score": "{:.3g}".format,
    "similarity": "{:.2f}".format,
    **dict.fromkeys(("p", "q", "chance_q"), _probability),
}


@dataclass(frozen=True, repr=False)
class Explanation:
    """Print it to read it.

    Attributes
    ----------
    row : the word's row of the ranking; empty if it has none.
    rank, ranked : its place, from 1, and the number of words that have one.
    periods : its use in each period, oldest first.
    compared : the first and the last period in which it has 20 uses or, failing two such, five, or any.
    gained, lost : neighbours in the later of those that were not near it in the earlier, and the reverse.
    analogies : from the earlier to the later, and back.
    timeline : only with three periods or more.
    in_groups : whether the periods are groups, which have no order in time.
    senses : only if they have been found; see `Result.senses`.
    """

    word: str
    row: dict[str, Any]
    rank: int | None
    ranked: int
    periods: list[Usage]
    compared: tuple[str, str]
    gained: list[str]
    lost: list[str]
    analogies: list[Analogy]
    timeline: Timeline | None
    notes: list[str]
    senses: Senses | None = None
    in_groups: bool = False

    @property
    def verdict(self) -> str:
        row, changed = self.row, "different" if self.in_groups else "changed"
        if self.rank is None:
            return "It has no score." if row else "It is not in the ranking."
        if "anywhere_score" in row:  # with many periods, the change wherever it lies
            row = {name: row[f"anywhere_{name}"] for name in ("score", "chance_q", "changed")}
        figures = [
            f"{name} {written(row[name])}"
            for name, written in _FIGURES.items()
            if name in row and isfinite(row[name])
        ]
        share = row.get("changed_share", 0)
        doubt = f" The runs disagree: {share:.0%} call it {changed}." if 0 < share < 1 else ""
        call = f"called {changed}" if row["changed"] else f"not called {changed}"
        return f"Rank {self.rank:,} of {self.ranked:,}, {call} ({', '.join(figures)}).{doubt}"

    @property
    def warning(self) -> str:
        """The table's warning as a sentence, or ''."""
        warning = self.row.get("warning")
        return f"{warning[0].upper()}{warning[1:]}." if isinstance(warning, str) and warning else ""

    @property
    def change(self) -> int:
        """The index of the first period after the change; -1 unless the evidence supports a date."""
        if self.in_groups:
            return -1
        if "anywhere_period" in self.row:
            names = [usage.period for usage in self.periods]
            return names.index(since) if (since := self.row["anywhere_period"]) in names else -1
        return self.timeline.change if self.timeline and self.timeline.p <= DATE_LEVEL else -1

    @property
    def when(self) -> str:
        """The date of the change as a sentence; empty for groups, and for two periods."""
        if self.in_groups or not (self.timeline or "anywhere_period" in self.row):
            return ""
        if (change := self.change) < 0:
            return "The evidence supports no date for a change."
        if "anywhere_period" in self.row:
            earliest, latest = self.row["anywhere_earliest"], self.row["anywhere_latest"]
            interval = f" (90% interval: {earliest} to {latest})" if earliest != latest else ""
            return f"Its use has been different since {self.periods[change].period}{interval}."
        timeline = self.timeline
        assert timeline is not None
        earlier = [t for t in range(change) if isfinite(timeline.from_start[t])]
        before, after = self.periods[max(earlier, default=timeline.start)], self.periods[change]
        return (
            f"Its use divides most sharply between {before.period} and {after.period} (p={timeline.p:.2g})."
        )

    def as_text(self, width: int = 100, stress: Callable[[str], str] = "*{}*".format) -> str:
        """Wrapped to `width`, with `stress` applied to the word in each example."""
        return "\n".join(self._lines(width, stress))

    def __repr__(self) -> str:
        return self.as_text()

    def _lines(self, width: int, stress: Callable[[str], str]) -> Iterator[str]:
        def wrap(text: str, first: str = "", indent: int = 0) -> list[str]:
            return textwrap.wrap(
                text,
                width,
                initial_indent=first.ljust(indent),
                subsequent_indent=" " * indent,
                break_long_words=False,
                break_on_hyphens=False,
            )

        def listing(label: str, words: Iterable[str]) -> list[str]:
            return wrap(printable(", ".join(words)), label, _LABEL_WIDTH)

        def quotation(example: Example) -> list[str]:
            text = printable(example.before) + stress(printable(example.word)) + printable(example.after)
            return wrap(f"{text} ({printable(example.source)})", "  -", 4)

        yield stress(printable(self.word))
        for sentence in (self.verdict, self.warning, self.when, *self.notes):
            yield from wrap(printable(sentence))
        if self.senses:
            yield ""
            yield from wrap(printable(summary(self.senses)))
            for sense in self.senses.senses:
                yield from wrap(printable(heading(sense, is_dated=not self.in_groups)))
                yield from listing("  Shares", shares(self.senses, sense))
                for use in sense.typical[:_TYPICAL_USES]:
                    yield from quotation(quoted(use))
        for usage in self.periods:
            yield ""
            yield from wrap(printable(f"{usage.period}: {usage.frequency}"))
            yield from listing("  Neighbours", (word for word, _ in usage.neighbours))
            yield from listing("  Contexts", usage.contexts)
            for example in usage.examples:
                yield from quotation(example)
        if self.lost or self.gained or self.analogies:
            yield ""
        if (self.lost or self.gained) and len(self.periods) > 2:
            first, last = map(printable, self.compared)
            yield from wrap(f"{first} against {last}" if self.in_groups else f"From {first} to {last}")
        yield from listing("Only first" if self.in_groups else "Lost", self.lost)
        yield from listing("Only second" if self.in_groups else "Gained", self.gained)
        for source, target, words in self.analogies:
            stand_ins = ", ".join(word for word, _ in words)
            sentence = f"Its place in {source} is held in {target} by: {stand_ins}"
            yield from wrap(printable(sentence), "Analogy", _LABEL_WIDTH)
        if self.timeline and not self.in_groups:
            yield ""
            yield from self._timeline_lines(self.timeline)

    def _timeline_lines(self, timeline: Timeline) -> Iterator[str]:
        names = [printable(usage.period) for usage in self.periods]
        width = max(map(len, [*names, "Similarity"]))
        series = {
            "to start": timeline.from_start,
            "typical": timeline.typical,
            "pointwise": timeline.pointwise,
            "cumulative": timeline.cumulative,
        }
        yield "Similarity".ljust(width) + "".join(f"{heading:>12}" for heading in series)
        for period, name in enumerate(names):
            cells = (
                f"{values[period]:.2f}" if isfinite(values[period]) else "-" for values in series.values()
            )
            remark = {timeline.start: "  start", self.change: "  change"}.get(period, "")
            yield name.ljust(width) + "".join(f"{cell:>12}" for cell in cells) + remark

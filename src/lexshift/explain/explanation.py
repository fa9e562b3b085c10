"""The evidence for one word, apart from its senses."""

from dataclasses import dataclass
from math import isfinite, nan
from typing import Any, NamedTuple

from lexshift.change.chance import CANNOT_TELL
from lexshift.change.run import Floats
from lexshift.corpus.splits import Split
from lexshift.errors import counted
from lexshift.explain.quotation import Example
from lexshift.explain.timeline import Similarity, Timeline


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


@dataclass(frozen=True, repr=False)
class Explanation:
    """A word's place in the ranking, and its use in each period.

    Attributes
    ----------
    row : the word's row of the ranking; empty if it has none.
    rank, ranked : its place, from 1, and the number of words that have one.
    periods : its use in each period, oldest first.
    compared : the two periods whose neighbours are set side by side; see `evidence.compared_periods`.
    gained, lost : neighbours in the second of those that were not near it in the first, and the reverse.
    analogies : from the first to the second, and back.
    split : with three periods or more, the periods on the second side of its change, if it changed.
    timeline, similarity : with three periods or more, the measure that dates it, and the model's cosines.
    in_groups : whether the periods are groups, which have no order in time.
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
    split: Split | None
    timeline: Timeline | None
    similarity: Similarity | None
    notes: list[str]
    in_groups: bool = False

    @property
    def verdict(self) -> str:
        row, changed = self.row, "different" if self.in_groups else "changed"
        if self.rank is None:
            return "It could not be judged, and has no rank." if row else "It is not in the ranking."
        if row.get("kind") == "unknown" and not self.warning.startswith(CANNOT_TELL.capitalize()):
            return "The search only glanced at it, and gave no verdict. It has now been read by itself."
        figures = f"score {row['score']:.3g}"
        if isfinite(q := row.get("chance_q", nan)):  # smaller ones come from a fitted curve, and are rough
            figures += ", chance q under 0.001" if q < 0.001 else f", chance q {q:.3f}"
        share = row.get("changed_share", 0)
        doubt = f" The runs disagree: {share:.0%} call it {changed}." if 0 < share < 1 else ""
        call = f"called {changed}" if row["changed"] else f"not called {changed}"
        return f"Rank {self.rank:,} of {self.ranked:,}, {call} ({figures}).{doubt}"

    @property
    def warning(self) -> str:
        """The table's warning as a sentence, or ''."""
        warning = self.row.get("warning")
        return f"{warning[0].upper()}{warning[1:]}." if isinstance(warning, str) and warning else ""

    @property
    def when(self) -> str:
        """The row's date, or the group that stands apart, as a sentence; '' if it has neither."""
        if self.split is None:
            return ""
        names = [*(usage.period for usage in self.periods), ""]
        start, until = names[self.split.start], names[self.split.stop]
        if self.in_groups:
            return f"Its use in {start} stands apart from that in the other groups."
        earliest, latest = self.row.get("change_earliest"), self.row.get("change_latest")
        interval = f" (90% interval: {earliest} to {latest})" if earliest != latest else ""
        if until:
            return f"Its use was different from {start}{interval}, and in {until} the earlier use was back."
        return f"Its use has been different since {start}{interval}."

    @property
    def series(self) -> dict[str, Floats]:
        """The figures by period, under their headings."""
        series = {"lean": self.timeline.lean.values} if self.timeline else {}
        if own := self.similarity:
            series |= {"similarity": own.from_start.values, "typical": own.typical}
            series |= {"pointwise": own.pointwise, "cumulative": own.cumulative}
        return series

    @property
    def series_key(self) -> str:
        """What the `series` are, as sentences."""
        sentences = [f"A lean above 0 is towards its use in {self.timeline.side}."] if self.timeline else []
        if self.similarity:
            sentences.append(
                f"Similarity is the cosine to its use in {self.periods[self.similarity.start].period}, and "
                "typical is that of words with the same counts. Pointwise is the cosine to the period "
                "before, and cumulative that of a running sum."
            )
        return " ".join(sentences)

"""A word's senses: what each is about, its share of each period, and which were gained or lost."""

from dataclasses import dataclass
from functools import cached_property
from typing import Literal, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from lexshift.corpus.splits import Split
from lexshift.corpus.uses import Uses
from lexshift.corpus.wording import Use
from lexshift.uses.clustering import NO_SENSE, Clustered
from lexshift.uses.contexts import Contexts
from lexshift.uses.examples import choose_examples

Kind = Literal["gained", "lost", "both", "shifted", "same"]
Counts = NDArray[np.int64]

_Z = 1.96  # of a 95% interval
_STRAY_SHARE = 0.05  # clustering errs, so a sense with no more of the uses than this counts as absent
_FEWEST_TO_ATTEST = 3
_COMING_LEVEL, _SHIFT_LEVEL = 0.025, 0.005  # one-sided
_LEAST_SHIFT = 0.2
_LABEL_WORDS = 4
_COMMON_RATE, _COMMON_WEIGHT = 0.002, 0.15  # function words tell a reader little
_TYPICAL_USES, _TYPICALITY_WEIGHT = 4, 7.5


@dataclass(frozen=True)
class Sense:
    """One cluster of a word's uses.

    Attributes
    ----------
    number : from 1, the commonest sense first.
    contexts : the words that tell its uses from the others, the most distinctive first.
    counts, shares : its sampled uses in each period, and their share; NaN for a period without any.
    low, high : the ends of each share's 95% interval.
    gained, lost : the first period that has it, and the first that no longer does, by the word's date. Each
        is '' if that did not happen.
    typical : the uses nearest to its centre, from different documents where there are several.
    """

    number: int
    contexts: list[str]
    counts: list[int]
    shares: list[float]
    low: list[float]
    high: list[float]
    gained: str
    lost: str
    typical: list[Use]

    @property
    def label(self) -> str:
        return ", ".join(self.contexts) or f"sense {self.number}"


@dataclass(frozen=True, eq=False, repr=False)
class Senses:
    """The senses in a sample of a word's uses.

    Attributes
    ----------
    kind : `gained` or `lost` a sense, `both`, `shifted` (the same senses in other shares) or `same`.
    periods, sampled : the periods' names, and the number of uses that were sampled from each.
    senses : the commonest first. Uses that fit none are in no sense, so shares may add up to less than 1.
    uses, numbers : the sampled uses, and the number of each one's sense; 0 for none.
    """

    word: str
    kind: Kind
    periods: tuple[str, ...]
    sampled: list[int]
    senses: list[Sense]
    uses: Uses
    numbers: Counts

    @classmethod
    def of(cls, found: Clustered, split: Split) -> Self:
        """Describe the clusters of one word, and what became of each across the word's split."""
        uses, periods, sampled = found.uses, found.corpus.periods, found.counts.sum(axis=0)
        came, went, has_shifted = sense_changes(found.counts_across(split), len(periods))
        start = periods[split.start]
        until = "" if found.corpus.group_by else (*periods, "")[split.stop]  # where the earlier use is back
        senses = []
        for number, (has_come, has_gone) in enumerate(zip(came, went, strict=True), 1):
            is_member = found.senses == number
            shares, low, high = shares_with_intervals(found.counts[number], sampled).tolist()
            senses.append(
                Sense(
                    number=number,
                    contexts=_distinctive_contexts(uses.select(is_member), uses.select(~is_member)),
                    counts=found.counts[number].tolist(),
                    shares=shares,
                    low=low,
                    high=high,
                    gained=start if has_come else until if has_gone else "",
                    lost=start if has_gone else until if has_come else "",
                    typical=_typical(uses.select(is_member), found.rows["typicality"][is_member]),
                )
            )
        kind = _kind(any(s.gained for s in senses), any(s.lost for s in senses), has_shifted)
        return cls(
            found.corpus.words[uses.words[0]], kind, periods, sampled.tolist(), senses, uses, found.senses
        )

    @cached_property
    def by_id(self) -> dict[str, int]:
        """The number of each sampled use's sense, by the use's id."""
        return {use.id: int(number) for use, number in zip(self.uses, self.numbers, strict=True)}

    def numbers_of(self, uses: Uses) -> Counts:
        """The number of the sense of each of these uses; 0 for one that was not sampled, or fits none."""
        known = dict(zip(_places(self.uses), self.numbers.tolist(), strict=True))
        return np.array([known.get(place, NO_SENSE) for place in _places(uses)], np.int64)

    def has_sampled(self, uses: Uses) -> NDArray[np.bool_]:
        """Whether each of these uses is in the sample."""
        known = set(_places(self.uses))
        return np.array([place in known for place in _places(uses)], bool)

    def __repr__(self) -> str:
        shown = (f"{s.label} ({s.counts[0]} > {s.counts[-1]})" for s in self.senses)
        return f"<Senses of {self.word}, {self.kind}: {'; '.join(shown)}>"


class SenseChanges(NamedTuple):
    """Which senses only the second side of a split has, which only the first, and whether any share moved."""

    came: NDArray[np.bool_]
    went: NDArray[np.bool_]
    has_shifted: bool


def sense_changes(counts: Counts, periods: int) -> SenseChanges:
    """Judge `Clustered.counts_across` with Fisher's exact test. `periods` is the corpus's number of them."""
    from scipy.stats import hypergeom

    sizes, counts = counts.sum(axis=1, keepdims=True), counts[:, 1:]
    totals = sizes.sum(axis=2, keepdims=True), counts.sum(axis=2, keepdims=True)
    # The split was the best of many. Neighbouring ones test nearly the same thing, so n count as log2(n).
    p = (1 + np.log2(periods - 1)) * hypergeom.cdf(counts, *totals, sizes)
    is_absent = (p <= _COMING_LEVEL) & (counts <= np.maximum(1, _STRAY_SHARE * sizes))
    came, went = np.any(is_absent & (counts >= _FEWEST_TO_ATTEST)[..., ::-1], axis=0).T
    moves = np.ptp(counts[0] / np.maximum(sizes[0], 1), axis=1)
    has_shifted = len(moves) > 1 and ((p[0].min(axis=1) <= _SHIFT_LEVEL) & (moves >= _LEAST_SHIFT)).any()
    return SenseChanges(came, went, bool(has_shifted))


def shares_with_intervals(counts: Counts, totals: Counts) -> NDArray[np.float64]:
    """Three rows: the shares, and the low and high ends of Wilson's 95% intervals. NaN for a total of 0."""
    n = np.where(totals > 0, totals, np.nan)
    centre = (counts + _Z**2 / 2) / (n + _Z**2)
    reach = _Z * np.sqrt(counts * (n - counts) / n + _Z**2 / 4) / (n + _Z**2)
    shares = counts / n
    return np.array([shares, np.clip(centre - reach, 0, shares), np.clip(centre + reach, shares, 1)])


def _kind(has_gained: bool, has_lost: bool, has_shifted: bool) -> Kind:
    if has_gained and has_lost:
        return "both"
    return "gained" if has_gained else "lost" if has_lost else "shifted" if has_shifted else "same"


def _distinctive_contexts(members: Uses, others: Uses) -> list[str]:
    contexts = Contexts(members)
    weights = np.where(contexts.rates > _COMMON_RATE, _COMMON_WEIGHT, 1)
    return contexts.leading(weights * contexts.distinctive(Contexts(others)), _LABEL_WORDS)


def _typical(uses: Uses, typicality: NDArray[np.float32]) -> list[Use]:
    return choose_examples(uses, _TYPICAL_USES, lambda chosen: _TYPICALITY_WEIGHT * typicality)


def _places(uses: Uses) -> list[tuple[int, int]]:
    return list(zip(uses.periods.tolist(), uses.positions.tolist(), strict=True))

"""A word's senses: what each is about, its share of each period, and which were gained or lost."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Literal, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from lexshift.corpus.corpus import Corpus
from lexshift.corpus.uses import Use, Uses
from lexshift.encoders.base import Vectors
from lexshift.uses.clustering import NO_SENSE, Clusters, by_word, cluster

Kind = Literal["gained", "lost", "both", "shifted", "same"]
Counts = NDArray[np.int64]

_Z = 1.96  # of a 95% interval
_STRAY_SHARE = 0.05  # clustering errs, so a sense with no more of the uses than this counts as absent
_FEWEST_TO_ATTEST = 3
_COMING_LEVEL, _SHIFT_LEVEL = 0.025, 0.005  # one-sided
_LEAST_SHIFT = 0.2
_LABEL_WORDS = 4
_STEPS = np.array([-5, -4, -3, -2, -1, 1, 2, 3, 4, 5])
_LEAST_ATTRACTION = 3  # times as common near a sense's uses as elsewhere
_COMMON_RATE, _COMMON_WEIGHT = 0.002, 0.15  # function words tell a reader little
_TYPICAL_USES = 4
_READABLE_TOKENS = 8, 40


@dataclass(frozen=True)
class Sense:
    """One cluster of a word's uses.

    Attributes
    ----------
    number : from 1, the commonest sense first.
    contexts : the words that tell its uses from the others, the most telling first.
    counts, shares : its sampled uses in each period, and their share; NaN for a period without any.
    low, high : the ends of each share's 95% interval.
    gained, lost : the first period that has it, and the first that no longer does; '' if it was not.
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
    when : the first period after the sharpest turn in the share of a sense that changed; '' for `same`.
    periods, sampled : the periods' names, and the number of uses that were sampled from each.
    senses : the commonest first. Uses that fit none are in no sense, so shares may add up to less than 1.
    uses, numbers : the sampled uses, and the number of each one's sense; 0 for none.
    """

    word: str
    kind: Kind
    when: str
    periods: tuple[str, ...]
    sampled: list[int]
    senses: list[Sense]
    uses: Uses
    numbers: Counts

    @classmethod
    def of(cls, corpus: Corpus, clusters: Clusters) -> Self:
        """Describe the clusters of one word."""
        uses = Uses(corpus, clusters["period"].copy(), clusters["position"].copy())
        numbers, periods = clusters["sense"].astype(np.int64), corpus.periods
        counts = sense_counts(clusters, len(periods))
        sampled, around = counts.sum(axis=0), _Surroundings(uses)
        senses, changes = [], [_change(row, sampled) for row in counts[1:]]
        for number, change in enumerate(changes, 1):
            shares, low, high = shares_with_intervals(counts[number], sampled)
            members = numbers == number
            senses.append(
                Sense(
                    number=number,
                    contexts=around.telling(members),
                    counts=counts[number].tolist(),
                    shares=shares.tolist(),
                    low=low.tolist(),
                    high=high.tolist(),
                    gained=periods[change.gained] if change.gained else "",
                    lost=periods[change.lost] if change.lost else "",
                    typical=_typical(uses.select(members), clusters["typicality"][members]),
                )
            )
        comings = [change for change in changes if change.gained or change.lost]
        shifts = [change for change in changes if change.has_shifted and len(changes) > 1]
        kind = _kind(any(s.gained for s in senses), any(s.lost for s in senses), bool(shifts))
        when = periods[min(comings or shifts, key=lambda change: change.p).turn] if comings or shifts else ""
        word = corpus.words[clusters["word"][0]]
        return cls(word, kind, when, periods, sampled.tolist(), senses, uses, numbers)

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


def find_senses(uses: Uses, vectors: Vectors, cut: float) -> Senses:
    """The senses of one word, from a vector for each of some of its uses. See `cluster`."""
    return Senses.of(uses.corpus, cluster(uses, vectors, cut))


def gained_or_lost(
    clusters: Clusters, ids: Counts, periods: int, limits: tuple[int, int] | None = None
) -> NDArray[np.bool_]:
    """SemEval's rule: has each word a sense with at most k uses at one end, and at least n at the other?

    `limits` are k and n. By default they follow the sample's size, from 1 and 3 up to SemEval's 2 and 5.
    """

    def has_changed(counts: Counts) -> bool:
        sizes = counts.sum(axis=0)
        k, n = limits or (np.clip(sizes // 50, 1, 2), np.clip(sizes // 10, 3, 5))
        return bool(((counts[1:] <= k) & (counts[1:] >= n)[:, ::-1]).any())

    return _judge_ends(has_changed, clusters, ids, periods)


def came_or_went(clusters: Clusters, ids: Counts, periods: int) -> NDArray[np.bool_]:
    """Whether each word gained or lost a sense between the first and the last period, as `kind` has it."""

    def has_changed(counts: Counts) -> bool:
        changes = (_change(row, counts.sum(axis=0)) for row in counts[1:])
        return any(change.gained or change.lost for change in changes)

    return _judge_ends(has_changed, clusters, ids, periods)


def _judge_ends(
    rule: Callable[[Counts], bool], clusters: Clusters, ids: Counts, periods: int
) -> NDArray[np.bool_]:
    """`rule` on each word's `sense_counts` in the first and the last period; False for a word without any."""
    ends = {word: sense_counts(own, periods)[:, [0, -1]] for word, own in by_word(clusters).items()}
    return np.array([word in ends and rule(ends[word]) for word in ids.tolist()], bool)


def sense_counts(clusters: Clusters, periods: int) -> Counts:
    """One word's sampled uses, of shape (1 + senses, periods). Row 0 counts those of no sense."""
    counts = np.zeros((clusters["sense"].max(initial=0) + 1, periods), np.int64)
    np.add.at(counts, (clusters["sense"], clusters["period"]), 1)
    return counts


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


class _Change(NamedTuple):
    """What became of one sense. A period is the first after the event; 0 for none.

    `turn` is where its share divides most sharply, with the p-value `p`. A sense that dwindles is `lost`
    only later, when it is all but gone.
    """

    gained: int = 0
    lost: int = 0
    has_shifted: bool = False
    turn: int = 0
    p: float = 1.0


def _change(counts: Counts, sampled: Counts) -> _Change:
    """Try each boundary between periods, with Fisher's exact test of all before it against all after it."""
    from scipy.stats import hypergeom

    if not len(starts := np.flatnonzero(sampled)[1:]):
        return _Change()
    before, n_before = np.cumsum(counts)[starts - 1], np.cumsum(sampled)[starts - 1]
    after, n_after = counts.sum() - before, sampled.sum() - n_before
    # Neighbouring boundaries test nearly the same thing, so trying n of them is worth far fewer than n tries.
    tries = 1 + np.log2(len(starts))
    rise = tries * hypergeom.cdf(before, sampled.sum(), counts.sum(), n_before)
    fall = tries * hypergeom.cdf(after, sampled.sum(), counts.sum(), n_after)

    def clearest(p: NDArray[np.float64], holds: NDArray[np.bool_]) -> int:
        return int(starts[holds][p[holds].argmin()]) if holds.any() else 0

    def only_in(here: Counts, there: Counts, n_there: Counts) -> NDArray[np.bool_]:
        return np.asarray((here >= _FEWEST_TO_ATTEST) & (there <= np.maximum(1, _STRAY_SHARE * n_there)))

    either = np.minimum(rise, fall)
    moves = abs(after / n_after - before / n_before)
    return _Change(
        gained=clearest(rise, (rise <= _COMING_LEVEL) & only_in(after, before, n_before)),
        lost=clearest(fall, (fall <= _COMING_LEVEL) & only_in(before, after, n_after)),
        has_shifted=bool(((either <= _SHIFT_LEVEL) & (moves >= _LEAST_SHIFT)).any()),
        turn=int(starts[either.argmin()]),
        p=float(either.min()),
    )


class _Surroundings:
    """The words around each of a word's sampled uses."""

    def __init__(self, uses: Uses) -> None:
        self.corpus = corpus = uses.corpus
        windows = uses.around(_STEPS)
        windows[windows == uses.around(np.zeros(1, np.int64))] = -1
        self.words, columns = np.unique(windows, return_inverse=True)
        self.nearness = np.zeros((len(uses), len(self.words)))
        rows = np.arange(len(uses))[:, None]
        np.maximum.at(self.nearness, (rows, columns.reshape(windows.shape)), np.abs(_STEPS) ** -0.5)
        rates = corpus.counts[:, self.words] / np.maximum(1, corpus.counts.sum(axis=1, keepdims=True))
        self.is_common = rates.mean(axis=0) > _COMMON_RATE
        self.chances = rates[uses.periods] * (windows >= 0).sum(axis=1, keepdims=True)

    def telling(self, members: NDArray[np.bool_]) -> list[str]:
        """Words that these uses attract more than chance, and than the other uses, would have it."""
        seen, elsewhere = (self.nearness[members] > 0).sum(axis=0), (self.nearness[~members] > 0).sum(axis=0)
        expected = np.maximum(
            self.chances[members].sum(axis=0), elsewhere * members.sum() / max(1, (~members).sum())
        )
        attraction = seen / np.maximum(expected, 1e-9)
        weights = self.nearness[members].sum(axis=0) * np.log(np.maximum(attraction, 1))
        weights[self.is_common] *= _COMMON_WEIGHT
        weights[(self.words < 0) | (seen < 2) | (attraction < _LEAST_ATTRACTION)] = 0
        ranked = self.words[np.argsort(-weights, kind="stable")[: np.count_nonzero(weights)]]
        spelled = (self.corpus.words[word] for word in ranked)
        return [word for word in spelled if any(map(str.isalpha, word))][:_LABEL_WORDS]


def _typical(uses: Uses, typicality: NDArray[np.float32]) -> list[Use]:
    """The uses nearest to the centre, with a leaning to sentences of a readable length."""
    sentences = zip(uses.periods.tolist(), uses.sentences.tolist(), strict=True)
    lengths = np.array([np.ptp(uses.corpus.offsets(period)[at : at + 2]) for period, at in sentences])
    merit = typicality - 0.2 * np.abs(np.log(lengths / np.clip(lengths, *_READABLE_TOKENS)))
    chosen: dict[str, Use] = {}
    while len(chosen) < _TYPICAL_USES and np.isfinite(merit).any():
        use = uses[best := int(merit.argmax())]
        chosen.setdefault(use.sentence.casefold(), use)
        merit[(uses.periods == uses.periods[best]) & (uses.documents == uses.documents[best])] -= 2
        merit[best] = -np.inf
    return list(chosen.values())


def _places(uses: Uses) -> list[tuple[int, int]]:
    return list(zip(uses.periods.tolist(), uses.positions.tolist(), strict=True))

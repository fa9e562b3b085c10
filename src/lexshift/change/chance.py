"""The chance test: does a word's company differ between the periods more than between any documents?

Sentences of one document resemble each other, so the test shuffles whole documents (or other units) between
the periods. Each unit that uses the word has one vote: the direction in which its uses depart from the word's
usual company. The statistic is how far the votes before a split in time agree, at the best split. Between
real periods most words pass, as nearly every word's company drifts: the test guards a threshold, and is none.
"""

from dataclasses import dataclass, replace
from math import exp, lgamma
from typing import NamedTuple
from weakref import WeakKeyDictionary

import numpy as np
from numpy.typing import NDArray
from threadpoolctl import threadpool_limits

from lexshift.change.calibration import q_values
from lexshift.change.contexts import Company, Embedding, Matrix, companies, embed
from lexshift.change.run import DICTIONARY_MIN_COUNT, Floats, Ids
from lexshift.corpus.corpus import Corpus
from lexshift.corpus.units import Units
from lexshift.errors import counted
from lexshift.kernels.padding import padded_zeros
from lexshift.progress import progress
from lexshift.uses.clustering import Clusters, by_word

FEWEST_UNITS = 3
SHUFFLES = 400
_FIRST_SHUFFLES = 60  # enough for a word that is nowhere near the tail
_COUNTABLE = 10  # with fewer shuffles this extreme, the tail is taken from a fitted curve
_SKEW_MARGIN = 0.35  # without it, the curve's tail is up to five times too light against 80,000 shuffles
_MOST_UNITS = 300
_MOST_SPLITS = 50
_BOOTSTRAPS = 100
_HEAVY_SHARE = 1 / 3
_REPEAT_GAP = 0.2

_embeddings: WeakKeyDictionary[Corpus, Embedding] = WeakKeyDictionary()
_tests: WeakKeyDictionary[Corpus, dict[object, "Chance"]] = WeakKeyDictionary()


@dataclass(frozen=True)
class Chance:
    """The test's outcome, with one item for each word asked for.

    Attributes
    ----------
    p, q : the share of shuffles with as large a difference, and that corrected for the number of words. NaN
        where there is too little to go on.
    dates : of shape (words, 3), the first period after the best split, and the ends of a 90% interval for it.
    rests_on_repeats : whether repeated passages may be what a model took for change.
    warnings : what a reader should know about the word; mostly ''.
    """

    p: Floats
    q: Floats
    dates: Ids
    rests_on_repeats: NDArray[np.bool_]
    warnings: list[str]
    units: Units

    def of_first(self, words: int) -> "Chance":
        """The outcome for the first so many words, with the q that they have among all."""
        columns = {name: values[:words] for name, values in vars(self).items() if name != "units"}
        return replace(self, **columns)


class Votes(NamedTuple):
    """A word's units in time order, and where they can be split: after `splits` units, before `periods`."""

    vectors: Matrix
    strata: Ids
    splits: Ids
    periods: Ids
    scales: NDArray[np.float32]


def chance_test(corpus: Corpus, ids: Ids, *, anywhere: int = 0) -> Chance:
    """Test the words `ids`, in which -1 is allowed, between the first and the last period.

    With `anywhere`, test at every split of all the periods that leaves that many uses on each side. The
    outcome is kept as long as the corpus, since it is the same for every model.
    """
    known = _tests.setdefault(corpus, {})
    if (key := (ids.tobytes(), anywhere)) not in known:
        with threadpool_limits(1):
            known[key] = _test(corpus, ids, anywhere)
    return known[key]


def _test(corpus: Corpus, ids: Ids, anywhere: int) -> Chance:
    last = len(corpus.periods) - 1
    units, places = Units(corpus, range(last + 1) if anywhere else (0, last)), np.flatnonzero(ids >= 0)
    p, dates = np.full(len(ids), np.nan), np.full((len(ids), 3), -1)
    on_repeats, warnings = np.zeros(len(ids), bool), ["cannot tell: not in the text"] * len(ids)
    with progress("Testing against chance", len(places)) as advance:
        if corpus not in _embeddings:
            _embeddings[corpus] = embed(corpus)
        for place, company in zip(
            places, companies(corpus, _embeddings[corpus], units, ids[places]), strict=True
        ):
            word, counts = int(ids[place]), corpus.counts[list(units.periods), ids[place]]
            votes = votes_of(company.units, company.vectors, units, counts, anywhere or DICTIONARY_MIN_COUNT)
            sides = [slice(1), slice(1, 2)]
            if votes:
                p[place] = p_value(votes, word)
                dates[place] = _dates(votes, word, _BOOTSTRAPS if p[place] <= 0.05 else 0)
                split = units.periods.index(dates[place, 0])
                sides = [slice(split), slice(split, None)]
            repeats = _repeats(corpus, units, company, counts, sides) if votes or not anywhere else ""
            found = [repeats, _heavy_unit(corpus, units, company, counts, sides) if votes else ""]
            found.append("" if votes or repeats else _too_little(corpus, units, company, counts))
            on_repeats[place], warnings[place] = bool(repeats), "; ".join(filter(None, found))
            advance(1)
    return Chance(p, _corrected(p), dates, on_repeats, warnings, units)


def with_senses(chance: Chance, corpus: Corpus, ids: Ids, clusters: Clusters) -> Chance:
    """Test each word of several senses again, with the senses of a unit's uses as its vote.

    An encoder sees what a small text's counts cannot. The smaller p stands, doubled for the two tries.
    """
    p, units, tables = chance.p.copy(), chance.units, by_word(clusters)
    for place, word in enumerate(ids.tolist()):
        if word not in tables or tables[word]["sense"].max() < 2:
            continue
        ends = [tables[word][tables[word]["period"] == period] for period in units.periods]
        unit_of = np.concatenate([units.at(index, uses["position"]) for index, uses in enumerate(ends)])
        voters, rows = np.unique(unit_of, return_inverse=True)
        shares = padded_zeros(len(voters), tables[word]["sense"].max() + 1)
        np.add.at(shares, (rows, np.concatenate(ends)["sense"]), 1 / np.bincount(rows)[rows])
        if votes := votes_of(voters, shares, units, np.array(list(map(len, ends))), DICTIONARY_MIN_COUNT):
            p[place] = np.minimum(1, 2 * np.minimum(p[place], p_value(votes, word)))  # NaN stays
    return replace(chance, p=p, q=_corrected(p))


def votes_of(voters: Ids, vectors: Matrix, units: Units, counts: Ids, fewest_uses: int) -> Votes | None:
    """The votes of the units `voters`, from a vector for each, whose length is a multiple of four.

    `counts` are the uses in each of the periods. None if no split has enough uses and units on both sides.
    """
    from lexshift.kernels.contexts import cast_votes

    kept = _thinned(units.period_of[voters])
    periods, strata = units.period_of[voters[kept]], units.stratum_of[voters[kept]]
    splits, sizes = np.flatnonzero(periods[1:] != periods[:-1]) + 1, np.bincount(strata)
    uses = (counts.cumsum() - counts)[np.searchsorted(units.periods, periods[splits])]
    before = (strata[:, None] == np.arange(len(sizes))).cumsum(axis=0)[splits - 1]
    after = sizes - before
    # A unit can be compared only if its stratum has units on the other side.
    comparable = np.minimum((before * (after > 0)).sum(axis=1), (after * (before > 0)).sum(axis=1))
    usable = np.flatnonzero(
        (comparable >= FEWEST_UNITS) & (np.minimum(uses, counts.sum() - uses) >= fewest_uses)
    )
    if not len(usable):
        return None
    usable, vectors = usable[:: 1 + len(usable) // _MOST_SPLITS], vectors[kept]
    # Equal lengths keep a unit with one use, or an odd one, from outvoting the others.
    cast_votes(vectors, strata, sizes, np.empty((len(sizes), vectors.shape[1]), np.float32))
    variances = (before * after / np.maximum(sizes, 1)).sum(axis=1)[usable]
    return Votes(vectors, strata, splits[usable], periods[splits[usable]], (1 / variances).astype(np.float32))


def p_value(votes: Votes, seed: int) -> float:
    """The share of shuffles with as large a statistic; far out in the tail, that of a fitted curve."""
    from scipy.special import gammaincc

    for shuffles in (_FIRST_SHUFFLES, SHUFFLES):
        gaps = statistics(votes, shuffles, seed)
        seen, gaps = gaps[0] * (1 - 1e-4) - 1e-6, gaps[1:]  # ties differ by rounding
        if (as_large := int((gaps >= seen).sum())) >= _COUNTABLE:
            return (1 + as_large) / (1 + shuffles)
    # A shifted gamma with the shuffles' mean, spread and skew; never with less skew than an unshifted one.
    mean, spread = gaps.mean() + 1e-12, gaps.std() + 1e-12
    shape = 4 / (max(((gaps - mean) ** 3).mean() / spread**3, 2 * spread / mean) + _SKEW_MARGIN) ** 2
    fitted = gammaincc(shape, max(0, shape + (seen - mean) / spread * shape**0.5))
    size, split = len(votes.strata), int(votes.splits[len(votes.splits) // 2])
    one_order = exp(lgamma(split + 1) + lgamma(size - split + 1) - lgamma(size + 1))
    return float(max(fitted, one_order, as_large / shuffles / 2))


def statistics(votes: Votes, shuffles: int, seed: int) -> Floats:
    """The statistic for the real order, and then for each of so many shuffles."""
    from lexshift.kernels.contexts import shuffled_gaps

    slots = np.argsort(votes.strata, kind="stable")
    ends, gaps = (
        np.searchsorted(votes.strata[slots], votes.strata[slots], "right"),
        np.empty(1 + shuffles, np.float32),
    )
    scratch = np.arange(len(slots)), np.empty(votes.vectors.shape[1], np.float32)
    shuffled_gaps(votes.vectors, slots, ends, votes.splits, votes.scales, seed, *scratch, gaps)
    return gaps.astype(float)


def _corrected(p: Floats) -> Floats:
    q = np.full(len(p), np.nan)
    q[np.isfinite(p)] = q_values(p[np.isfinite(p)])
    return q


def _thinned(periods: Ids) -> Ids:
    """About `_MOST_UNITS` of the units, evenly from each period, so that a small period keeps all its own."""
    if len(periods) <= _MOST_UNITS:
        return np.arange(len(periods))
    _, starts, sizes = np.unique(periods, return_index=True, return_counts=True)
    room, size = max(_MOST_UNITS // len(sizes), 1), np.repeat(sizes, sizes)
    return np.flatnonzero((np.arange(len(periods)) - np.repeat(starts, sizes)) * room % size < room)


def _dates(votes: Votes, seed: int, resamples: int) -> tuple[int, int, int]:
    """The best split's period, and its interval when the units between each two splits are resampled."""
    if len(votes.splits) == 1:
        return votes.periods[0], votes.periods[0], votes.periods[0]
    random, sums = np.random.default_rng(seed), []
    for part in np.split(votes.vectors, votes.splits):
        # Weights from a Poisson distribution resample as well as draws do. The first row is the real data.
        weights = np.vstack([np.ones(len(part)), random.poisson(1, (resamples, len(part)))])
        sums.append(weights.astype(np.float32) @ (part - part.mean(axis=0)) + part.sum(axis=0))
    running = np.cumsum(sums, axis=0)
    centred = (
        running[:-1] - running[-1] * (votes.splits / len(votes.strata)).astype(np.float32)[:, None, None]
    )
    found = votes.periods[(np.einsum("srd,srd->sr", centred, centred) * votes.scales[:, None]).argmax(axis=0)]
    low, high = np.quantile(found, [0.05, 0.95], method="inverted_cdf")
    return found[0], min(low, found[0]), max(high, found[0])


def _span(corpus: Corpus, periods: tuple[int, ...]) -> str:
    return " to ".join(dict.fromkeys(corpus.periods[period] for period in (periods[0], periods[-1])))


def _repeats(corpus: Corpus, units: Units, company: Company, counts: Ids, sides: list[slice]) -> str:
    shares = [company.repeated[side] @ counts[side] / max(counts[side].sum(), 1) for side in sides]
    if np.ptp(shares) < _REPEAT_GAP or min(counts[side].sum() for side in sides) < DICTIONARY_MIN_COUNT:
        return ""
    where = _span(corpus, units.periods[sides[int(np.argmax(shares))]])
    return f"cannot tell: {max(shares):.0%} of its uses in {where} repeat a passage"


def _heavy_unit(corpus: Corpus, units: Units, company: Company, counts: Ids, sides: list[slice]) -> str:
    found = []
    for side in sides:
        top = company.busiest_uses[side].argmax()
        name, uses, total = (
            units.names[company.busiest[side][top]],
            company.busiest_uses[side][top],
            counts[side].sum(),
        )
        if name and uses >= max(_HEAVY_SHARE * total, DICTIONARY_MIN_COUNT):
            found.append(
                f"{uses:,} of its {total:,} uses in {_span(corpus, units.periods[side])} are from {name}"
            )
    return "; ".join(found)


def _too_little(corpus: Corpus, units: Units, company: Company, counts: Ids) -> str:
    if len(counts) > 2:
        return f"cannot tell: {counted(counts.sum(), 'use')}, too few on one side of any date"
    names = [corpus.periods[period] for period in units.periods]
    if counts.min() < DICTIONARY_MIN_COUNT:
        return f"cannot tell: {counted(counts.min(), 'use')} in {names[counts.argmin()]}"
    users = [int((company.periods == period).sum()) for period in units.periods]
    if min(users) >= FEWEST_UNITS:
        return f"cannot tell: the {corpus.period_noun}s use it under different values of {corpus.within}"
    side = int(np.argmin(users))
    noun = "block" if units.periods[side] in units.in_blocks else corpus.unit or "document"
    return f"cannot tell: its uses in {names[side]} come from {counted(users[side], noun)}"

"""Where a word's use changes. Each document that uses the word casts a vote, and the best split divides them.

A vote is the direction in which the document's uses of the word depart from the word's usual contexts. The
best split is the one at which the votes on each side agree most. The vectors come from the encoder `corpus`,
so a word has the same split, and the same date, under every model.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from threadpoolctl import threadpool_limits

from lexshift.corpus.corpus import Corpus
from lexshift.corpus.derived import Arrays
from lexshift.corpus.order import in_document_order
from lexshift.corpus.splits import DICTIONARY_MIN_COUNT, Ids, Split, Splits, smaller_counts
from lexshift.corpus.units import Units
from lexshift.encoders.base import Vectors
from lexshift.encoders.corpus import CorpusEncoder
from lexshift.progress import progress
from lexshift.uses.sampling import in_batches
from lexshift.uses.table import UseTable

REVISION = 2
"""Raise it whenever a vote, a split or the chance test would change: stored ones are reused until then."""
FEWEST_UNITS = 3

_SAMPLED_USES = 1_000
_MOST_UNITS = 300
_STRETCH_WEIGHT = 0.8  # so that a use is said to have come and gone only if that fits clearly better
_BOOTSTRAPS = 100
_UNLIKELY = 0.01
_PASSAGE_STEPS = np.arange(-5, 6)  # a use with the same words at these steps repeats another
_SHORTEST_REPEAT = 7  # tokens; a shorter sentence, such as a reply in a play, is said anew each time
_HASH_FACTORS = (
    np.random.default_rng(0).integers(2**63, size=len(_PASSAGE_STEPS) + 1, dtype=np.uint64) * 2 + 1
)


class Voters(NamedTuple):
    """One word's uses by unit. A use that repeats an earlier passage of its period has no part in a vector.

    `units` are those with a sampled use, and `vectors` the mean of each one's. `users` and `uses` count all
    the uses of every unit. `repeated` is the share of each period's sampled uses that were repeats.
    With `weights`, a vote is as long as its departure times its weight. Without, all are equally long.
    """

    units: Ids
    vectors: Vectors
    users: Ids
    uses: Ids
    repeated: NDArray[np.float64]
    weights: NDArray[np.float64] | None = None


@dataclass(frozen=True)
class Votes:
    """A word's votes in the order of the periods, and the splits with enough of them on both sides.

    Attributes
    ----------
    vectors, units, strata, periods : each vote, its unit, its stratum (see `Units`) and its period.
    edges : where each period's votes begin, and where the last one's end.
    first, last : for each split, the two edges between which its second side lies.
    scales : what makes the agreement at splits of different sizes comparable.
    """

    vectors: Vectors
    units: Ids
    strata: Ids
    periods: Ids
    edges: Ids
    first: Ids
    last: Ids
    scales: NDArray[np.float32]

    @property
    def best(self) -> int:
        """The index of the split at which the votes agree most."""
        return int(self.agreements.argmax())

    @cached_property
    def agreements(self) -> NDArray[np.float32]:
        sums = np.add.reduceat(self.vectors, self.edges[:-1]).cumsum(axis=0)
        products = np.pad(sums @ sums.T, (1, 0))
        lengths = products.diagonal()
        gaps = lengths[self.first] + lengths[self.last] - 2 * products[self.first, self.last]
        return np.asarray(gaps * self.scales)

    def split(self, corpus: Corpus) -> Split:
        best = self.best
        periods = np.append(self.periods, len(corpus.periods))[self.edges]
        start = int(periods[self.first[best]])
        return Split(start, start + 1 if corpus.group_by else int(periods[self.last[best]]))

    def interval(self, seed: int) -> tuple[int, int]:
        """The periods between which the best split starts in 90% of the resamplings of the units."""
        best, random, sums = self.best, np.random.default_rng(seed), []
        for part in np.split(self.vectors, self.edges[1:-1]):
            # Weights from a Poisson distribution resample as well as draws do.
            weights = random.poisson(1, (_BOOTSTRAPS, len(part))).astype(np.float32)
            sums.append(weights @ (part - part.mean(axis=0)) + part.sum(axis=0))
        running = np.cumsum([np.zeros_like(sums[0]), *sums], axis=0)
        running -= running[-1] * (self.edges / self.edges[-1]).astype(np.float32)[:, None, None]
        rivals = np.flatnonzero(self.last == self.last[best])
        gaps = ((running[self.last[best]] - running[self.first[rivals]]) ** 2).sum(axis=2)
        starts = self.first[rivals[(gaps * self.scales[rivals, None]).argmax(axis=0)]]
        low, high = np.quantile(starts, [0.05, 0.95], method="inverted_cdf")
        earliest, latest = self.periods[self.edges[[min(low, self.first[best]), max(high, self.first[best])]]]
        return int(earliest), int(latest)


class Ballots(NamedTuple):
    """The ways in which one word's votes are counted.

    Attributes
    ----------
    alike : each vote against those of its own stratum.
    pooled : all the votes together. Without strata, these are `alike`.
    new : for each side of the pooled votes' split that uses the word in strata in which the other does not:
        those votes against all of the other side, and the chance that the other lacks them by accident.
    """

    alike: Votes | None
    pooled: Votes | None
    new: list[tuple[Votes, float]]

    @property
    def telling(self) -> Votes | None:
        """The votes that give the word's split: the pooled ones, if its difference lies in new strata."""
        within = self.alike.agreements.max() if self.alike else -1
        return self.pooled if any(votes.agreements[0] > within for votes, _ in self.new) else self.alike


def best_splits(corpus: Corpus) -> Splits:
    """Each word's best split. A word with too few votes keeps the split that divides its uses most evenly."""

    def find() -> Arrays:
        splits, units = Splits.evenest(corpus), Units(corpus)
        ids = np.flatnonzero(smaller_counts(corpus) >= DICTIONARY_MIN_COUNT)
        with progress("Finding where each word's use divides", len(ids)) as advance, threadpool_limits(1):
            for word, voters in zip(ids, voters_of(units, ids), strict=True):
                if votes := ballots_of(units, voters, corpus.counts[:, word]).telling:
                    splits.starts[word], splits.stops[word] = votes.split(corpus)
                advance(1)
        return vars(splits)

    if len(corpus.periods) == 2:
        return Splits.evenest(corpus)
    # Stored runs and senses were measured across the splits that are stored with them, so those stay.
    revision = next((own for own in range(1, REVISION) if corpus.derived.has("splits", own)), REVISION)
    return Splits(**corpus.derived.get("splits", revision, find))


def voters_of(units: Units, ids: Ids) -> Iterator[Voters]:
    """The voters of each of these distinct words."""
    corpus, n_units, n_periods = units.corpus, len(units.names), len(units.corpus.periods)
    table = UseTable(corpus, CorpusEncoder())
    for batch, uses in in_batches(corpus, ids):
        # A word and a unit are joined in one number, so that sorting brings each word's units together.
        pairs, counts = np.unique(uses.words * n_units + units.of(uses), return_counts=True)
        sample = in_document_order(uses).sample(max(_SAMPLED_USES // n_periods, 10))
        passages = np.column_stack([sample.around(_PASSAGE_STEPS), sample.periods])
        is_kept = sample.lengths < _SHORTEST_REPEAT
        is_kept[np.unique(passages.astype(np.uint64) @ _HASH_FACTORS, return_index=True)[1]] = True
        kept = sample.select(is_kept)
        voting, vectors = table.means(kept, kept.words * n_units + units.of(kept))
        sampled, unrepeated = (
            np.bincount(some.words * n_periods + some.periods, minlength=len(corpus.words) * n_periods)
            for some in (sample, kept)
        )
        repeated = ((sampled - unrepeated) / np.maximum(sampled, 1)).reshape(-1, n_periods)
        for word in batch.tolist():
            bounds = word * n_units, (word + 1) * n_units
            own, every = slice(*voting.searchsorted(bounds)), slice(*pairs.searchsorted(bounds))
            yield Voters(
                voting[own] % n_units, vectors[own], pairs[every] % n_units, counts[every], repeated[word]
            )


def ballots_of(units: Units, voters: Voters, counts: Ids) -> Ballots:
    """`counts` are the word's uses in each period."""
    corpus, periods, strata = units.corpus, units.period_of[voters.units], units.stratum_of[voters.units]
    are_groups, no_strata, everyone = bool(corpus.group_by), np.zeros_like(strata), np.arange(len(strata))
    alike = _votes(voters, everyone, periods, strata, counts, are_groups)
    if not units.control.strata:
        return Ballots(alike, alike, [])
    if not (pooled := _votes(voters, everyone, periods, no_strata, counts, are_groups)):
        return Ballots(alike, None, [])
    split, new = pooled.split(corpus), []
    sides, user_sides = split.sides(periods), split.sides(units.period_of[voters.users])
    for side in (0, 1):
        is_new, by_accident = _in_new_strata(units, voters.users, split, side)
        is_kept = (sides != side) | np.isin(voters.units, voters.users[is_new])
        kept = np.flatnonzero(is_kept)[np.argsort(sides[is_kept], kind="stable")]
        uses = np.bincount(user_sides, voters.uses * (is_new | (user_sides != side))).astype(np.int64)
        if is_new.any() and (votes := _votes(voters, kept, sides[kept], no_strata[kept], uses, False)):
            new.append((votes, by_accident))
    return Ballots(alike, pooled, new)


def _in_new_strata(units: Units, users: Ids, split: Split, side: int) -> tuple[NDArray[np.bool_], float]:
    """Which of a word's users on one side are in strata that the other lacks, or does not use the word in.

    The number is the chance of the latter, were the strata's users spread over both sides at random.
    """
    from scipy.special import gammaln

    size, is_here = units.stratum_of.max() + 1, split.sides(units.period_of) == side
    total, here, using, using_here = (
        np.bincount(units.stratum_of[which], minlength=size)
        for which in (slice(None), is_here, users, users[is_here[users]])
    )
    chances = np.exp(
        gammaln(here + 1)
        - gammaln(here - using_here + 1)
        - gammaln(total + 1)
        + gammaln(total - using_here + 1)
    )
    is_absent = (using == using_here) & (chances <= _UNLIKELY)
    is_new = units.is_new(split)[users]
    unmatched = is_here[users] & is_absent[units.stratum_of[users]] & ~is_new
    return is_here[users] & is_new | unmatched, float(
        chances[units.stratum_of[users[unmatched]]].min(initial=1) * unmatched.any()
    )


def _votes(
    voters: Voters, which: Ids, periods: Ids, strata: Ids, counts: Ids, are_groups: bool
) -> Votes | None:
    """The votes of the voters at the places `which`, whose vectors' length is a multiple of four.

    None if no split has enough uses and units on both sides.
    """
    from lexshift.kernels.votes import cast_votes

    kept = _thinned(periods, FEWEST_UNITS if are_groups else 1)
    periods, strata = periods[kept], strata[kept]
    edges, sizes = np.flatnonzero(np.diff(periods, prepend=-1, append=-1)), np.bincount(strata)
    first, last = _possible_splits(len(edges) - 1, are_groups)

    uses_before = np.append((counts.cumsum() - counts)[periods[edges[:-1]]], counts.sum())
    units_before = np.zeros((len(strata) + 1, len(sizes)), np.int64)
    np.cumsum(strata[:, None] == np.arange(len(sizes)), axis=0, out=units_before[1:])
    uses, inside = (
        uses_before[last] - uses_before[first],
        units_before[edges[last]] - units_before[edges[first]],
    )
    outside = sizes - inside
    # A unit can be compared only if its stratum has units on the other side.
    comparable = np.minimum((inside * (outside > 0)).sum(axis=1), (outside * (inside > 0)).sum(axis=1))
    usable = (comparable >= FEWEST_UNITS) & (np.minimum(uses, counts.sum() - uses) >= DICTIONARY_MIN_COUNT)
    if not usable.any():
        return None
    first, last, vectors = first[usable], last[usable], voters.vectors[which[kept]]
    if voters.weights is None:  # equal lengths keep a unit with one use, or an odd one, from outvoting others
        cast_votes(vectors, strata, sizes, np.empty((len(sizes), vectors.shape[1]), np.float32))
    else:
        vectors = _centred(_centred(vectors, strata) * voters.weights[which[kept], None], strata)
    weights = np.where(are_groups | (last == len(edges) - 1), 1, _STRETCH_WEIGHT)
    scales = weights / (inside * outside / np.maximum(sizes, 1)).sum(axis=1)[usable]
    return Votes(
        vectors, voters.units[which[kept]], strata, periods, edges, first, last, scales.astype(np.float32)
    )


def _centred(vectors: NDArray[np.floating], strata: Ids) -> Vectors:
    is_peer = strata[:, None] == strata
    return np.asarray(vectors - is_peer @ vectors / is_peer.sum(axis=1, keepdims=True), np.float32)


def _possible_splits(periods: int, are_groups: bool) -> tuple[Ids, Ids]:
    """The edges of every second side: each group, or each stretch of periods that leaves out the first."""
    if are_groups and periods > 2:
        return np.arange(periods), np.arange(periods) + 1
    first, last = np.nonzero(np.arange(periods)[:, None] < np.arange(periods))
    return first + 1, last + 1


def _thinned(periods: Ids, fewest: int) -> Ids:
    """About `_MOST_UNITS` of the units, evenly from each period, so that a small period keeps all its own."""
    if len(periods) <= _MOST_UNITS:
        return np.arange(len(periods))
    _, starts, sizes = np.unique(periods, return_index=True, return_counts=True)
    room, size = max(_MOST_UNITS // len(sizes), fewest), np.repeat(sizes, sizes)
    return np.flatnonzero((np.arange(len(periods)) - np.repeat(starts, sizes)) * room % size < room)

"""How often shuffling whole documents between the periods makes a word's votes agree as much as they do."""

from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from lexshift.corpus.order import word_hashes
from lexshift.corpus.units import Units
from lexshift.corpus.uses import Uses
from lexshift.encoders.base import Vectors
from lexshift.uses.votes import Ballots, Voters, Votes, ballots_of

SHUFFLES = 400
_FIRST_SHUFFLES = 60  # enough for a word that is nowhere near the tail
_COUNTABLE = 10  # with fewer shuffles this extreme, the tail is taken from a fitted curve
_SKEW_MARGIN = 0.35  # without it, the curve's tail is up to five times too light against 80,000 shuffles
_MOST_DATES, _MOST_STRETCH_EDGES = 50, 12


def p_of_uses(units: Units, uses: Uses, vectors: Vectors) -> float:
    """The p of these uses of one word, with a vote for each unit. NaN if there are too few."""
    corpus, word = units.corpus, uses.words[0]
    voting, owners, sizes = np.unique(units.of(uses), return_inverse=True, return_counts=True)
    means = np.zeros(
        (len(voting), -(-vectors.shape[1] // 4) * 4), np.float32
    )  # the kernel takes four at once
    np.add.at(means[:, : vectors.shape[1]], owners, vectors / sizes[owners, None])
    users, counts = np.unique(units.of(corpus.uses(word)), return_counts=True)
    # The mean of four uses strays half as far by luck as one use does, so it counts twice.
    voters = Voters(voting, means, users, counts, np.zeros(len(corpus.periods)), np.sqrt(sizes))
    ballots = ballots_of(units, voters, corpus.counts[:, word])
    return p_of_any(ballots, int(word_hashes(corpus)[word])) if ballots.telling else np.nan


def p_of_any(ballots: Ballots, seed: int) -> float:
    """Of a difference within the strata or in new ones, with Bonferroni's correction for asking both."""
    found = [p_value(ballots.alike, seed)] if ballots.alike else []
    if ballots.new and ballots.pooled:
        # The pooled votes chose the split, and only their own test allows for that choice.
        of_split = p_value(ballots.pooled, seed) if len(ballots.pooled.first) > 1 else 0
        found += [max(p_value(votes, seed), by_accident, of_split) for votes, by_accident in ballots.new]
    return min(1, len(found) * min(found))


def p_value(votes: Votes, seed: int) -> float:
    """The share of shuffles with as large a statistic. Far out in the tail, a fitted curve gives it."""
    from scipy.special import gammaincc

    votes = _with_fewer_splits(votes)
    for shuffles in (_FIRST_SHUFFLES, SHUFFLES):
        gaps = statistics(votes, shuffles, seed)
        seen, gaps = gaps[0] * (1 - 1e-4) - 1e-6, gaps[1:]  # ties differ by rounding
        if (as_large := int((gaps >= seen).sum())) >= _COUNTABLE:
            return (1 + as_large) / (1 + shuffles)
    # A shifted gamma with the shuffles' mean, spread and skew, but never less skew than an unshifted one.
    mean, spread = gaps.mean() + 1e-12, gaps.std() + 1e-12
    shape = 4 / (max(((gaps - mean) ** 3).mean() / spread**3, 2 * spread / mean) + _SKEW_MARGIN) ** 2
    fitted = gammaincc(shape, max(0, shape + (seen - mean) / spread * shape**0.5))
    return float(max(fitted, least_p(votes), as_large / shuffles / 2))


def least_p(votes: Votes) -> float:
    """The share of all orders that divide the votes just as the best split does. No p can be lower."""
    from scipy.special import comb

    before = np.pad((votes.strata[:, None] == np.unique(votes.strata)).cumsum(axis=0), ((1, 0), (0, 0)))
    inside = before[votes.edges[votes.last]] - before[votes.edges[votes.first]]
    sizes, best = before[-1], inside[votes.best]
    is_mixed = (best > 0) & (best < sizes)  # the other strata's votes add up to nothing on either side
    # Any split with as many votes of each stratum, on either of its sides, gives that division as well.
    ways = sum((inside == side)[:, is_mixed].all(axis=1).sum() for side in (best, sizes - best))
    return float(min(1, ways * np.prod(1 / comb(sizes, best))))


def statistics(votes: Votes, shuffles: int, seed: int) -> NDArray[np.float64]:
    """The statistic for the real order, and then for each of so many shuffles."""
    from lexshift.kernels.votes import shuffled_gaps

    slots = np.argsort(votes.strata, kind="stable")
    ends = np.searchsorted(votes.strata[slots], votes.strata[slots], "right")
    # All the votes add up to nothing, so the sum up to the last edge is the sum up to the first.
    places = votes.edges[np.array([votes.first, votes.last])] % len(slots)
    edges, pairs = np.unique(np.append(places, 0), return_inverse=True)
    sums, gaps = (
        np.zeros((len(edges), votes.vectors.shape[1]), np.float32),
        np.empty(1 + shuffles, np.float32),
    )
    splits = pairs[:-1].reshape(2, -1)
    shuffled_gaps(
        votes.vectors, slots, ends, edges, splits, votes.scales, seed, np.arange(len(slots)), sums, gaps
    )
    return gaps.astype(float)


def _with_fewer_splits(votes: Votes) -> Votes:
    """Neighbouring splits of many periods test nearly the same thing, and each slows every shuffle."""
    periods = len(votes.edges) - 1
    if periods <= _MOST_STRETCH_EDGES or (votes.last - votes.first == 1).all():  # the latter are groups
        return votes
    dates, step = np.flatnonzero(votes.last == periods), 1 + periods // _MOST_STRETCH_EDGES
    stretches = np.flatnonzero((votes.first % step == 0) & (votes.last % step == 0))
    kept = np.union1d(dates[:: 1 + len(dates) // _MOST_DATES], np.append(stretches, 0))
    return replace(votes, first=votes.first[kept], last=votes.last[kept], scales=votes.scales[kept])

"""When a word changed: its series over the periods, and the mean shift that dates the change.

A lasting change is one dip in the pointwise series, and a step only in a series against a fixed period, whose
own noise then colours every value. So the mean shift is taken over *all pairs* of periods: the change point
is the split at which the pairs that straddle it stand furthest above the pairs on either side.
"""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from lexshift.change.run import DICTIONARY_MIN_COUNT, Floats, Ids
from lexshift.corpus.corpus import Corpus
from lexshift.explain.drift import BLOCK_WORDS, Array, Drift, evenly
from lexshift.models.space import Space, blocks, normalise

PERMUTATIONS = 499
LEAST_Z = 1.0
"""The mean z-score that the pairs across a split need, for it to be a change point."""


@dataclass(frozen=True)
class Timeline:
    """One cosine a period. NaN where the word has under five uses, and in the first period that has it.

    Attributes
    ----------
    pointwise : with the latest earlier period that has the word.
    cumulative : between the running sum of its vectors before and after this period; old periods fade.
    from_start : with the first period that has the word.
    typical : what `from_start` is for the average word with the same counts in those two periods.
    start : the index of the first period that has the word, or -1.
    change, p : as `shifts` gives them.
    """

    pointwise: list[float]
    cumulative: list[float]
    from_start: list[float]
    typical: list[float]
    start: int
    change: int
    p: float


class Shifts(NamedTuple):
    """Each word's change point, its p-value, and the z-score's rise across it; -1 and NaN for none."""

    periods: Ids
    p: Floats
    sizes: Floats


def timelines(drift: Drift, ids: Ids) -> list[Timeline]:
    """One timeline for each of these word ids."""
    changes, p, _ = shifts(drift, ids)
    made, periods = [], np.arange(len(drift.spaces))
    for index, word in enumerate(ids[:, None]):
        vectors = drift.vectors(word, periods[None])[0]
        series = np.full((4, len(periods)), np.nan)
        start, *later = np.flatnonzero(vectors.any(axis=1)).tolist() or [-1]
        typical = 1 - drift.usual(word, np.array([max(start, 0)]), periods)[0]
        previous = total = vectors[start]
        for period in later:
            vector = vectors[period]
            new_total = normalise((total + vector)[None])[0]
            cosines = vector @ previous, new_total @ total, vector @ vectors[start], typical[period]
            series[:, period] = np.clip(cosines, -1, 1)
            previous, total = vector, new_total
        pointwise, cumulative, from_start, usual = series.tolist()
        made.append(
            Timeline(pointwise, cumulative, from_start, usual, start, int(changes[index]), float(p[index]))
        )
    return made


def shifts(drift: Drift, ids: Ids, seed: int = 0) -> Shifts:
    """For each word id, the index of the first period after its change, a p-value, and the change's size.

    p is the share of shuffled orders of the word's periods that have as large a shift anywhere. A word needs
    five uses in each of three periods. The id -1 is allowed.
    """
    changes, p, sizes = np.full(len(ids), -1), np.full(len(ids), np.nan), np.full(len(ids), np.nan)
    present = np.stack(
        [_has(drift.corpus, space, period, ids) for period, space in enumerate(drift.spaces)], 1
    )
    owned = [np.flatnonzero(row) for row in present]
    compared = [own[evenly(len(own))] for own in owned]
    lengths = np.array(list(map(len, compared)), np.int64)
    for length in np.unique(lengths[lengths >= 3]).tolist():
        # Seeded by the length, so that a word's p does not depend on which other words were asked for.
        in_order = np.tile(np.arange(length), (PERMUTATIONS, 1))
        shuffled = np.random.default_rng([seed, length]).permuted(in_order, axis=1)
        alike = np.flatnonzero(lengths == length)
        for block in blocks(len(alike), BLOCK_WORDS):
            words = alike[block]
            periods = np.array([compared[word] for word in words])
            # Large periods give huge z-scores, beside which a small period would seem not to have changed.
            z = 2 * np.arcsinh(drift.z_scores(ids[words], periods) / 2)
            splits, p[words], sizes[words] = mean_shift(z, shuffled)
            for word, split in zip(words[splits > 0], splits[splits > 0], strict=True):
                changes[word] = _first_after(drift, ids[word], owned[word], compared[word], split)
    return Shifts(changes, p, sizes)


def _first_after(drift: Drift, word: int, own: Ids, compared: Ids, split: int) -> int:
    """Of the word's periods that were not compared, those at the split go to the side that they resemble."""
    between = own[(own > compared[split - 1]) & (own <= compared[split])]
    if len(between) == 1:
        return int(between[0])
    vectors, unsure = (
        drift.vectors(np.array([word]), periods[None])[0] for periods in (compared, between[:-1])
    )
    before, after = normalise(np.array([vectors[:split].sum(axis=0), vectors[split:].sum(axis=0)]))
    return int(between[np.append(0, (unsure @ (before - after)).cumsum()).argmax()])


def mean_shift(z: Array, shuffled: Ids) -> Shifts:
    """The best split of each symmetric matrix in `z`, tested against the `shuffled` orders."""
    length = z.shape[1]
    pairs = ~np.eye(length, dtype=bool)
    level = z[:, pairs].mean(axis=1)
    centred = np.where(pairs, z - level[:, None, None], 0)
    n_across = np.arange(1, length) * np.arange(length - 1, 0, -1)
    # Dividing by its standard error keeps a split near either end from winning by noise alone.
    scale = np.sqrt(n_across * (1 - n_across / (pairs.sum() / 2))).astype(np.float32)[:, None]

    across = _sums_across(centred, np.arange(length)[None])[:, 0]
    best = (across / scale).argmax(axis=0)
    excess = across[best, np.arange(len(z))]
    found = (excess > 0) & (excess / n_across[best] + level >= LEAST_Z)  # false for NaN
    p = np.full(len(z), np.nan)
    if found.any():
        by_chance = (_sums_across(centred[found], shuffled) / scale[:, None]).max(axis=0)
        as_large = by_chance >= (excess / scale[best, 0])[found] * (1 - 1e-4)  # ties differ by rounding
        p[found] = (1 + as_large.sum(axis=0)) / (1 + len(shuffled))
    sizes = excess / scale[best, 0] ** 2  # the mean across the split, less the mean of the other pairs
    return Shifts(np.where(found, best + 1, -1), p, np.where(found, sizes, np.nan))


def _sums_across(z: Array, orders: Ids) -> Array:
    """The sum over the pairs that straddle each split, of shape (splits, orders, words)."""
    places = orders.argsort(axis=1).T
    # As the split passes a period, its pairs with later periods come in, and those with earlier ones go.
    signs = np.sign(places.T[None] - places[:, :, None]).astype(np.float32)
    steps = signs @ np.ascontiguousarray(z.transpose(1, 2, 0))
    sums = steps[orders.T[:-1], np.arange(len(orders))]
    for split in range(1, len(sums)):  # several times quicker than cumsum along this axis
        sums[split] += sums[split - 1]
    return np.asarray(sums)


def _has(corpus: Corpus, space: Space, period: int, ids: Ids) -> NDArray[np.bool_]:
    return np.asarray((corpus.counts[period, ids] >= DICTIONARY_MIN_COUNT) & (space.rows(ids) >= 0))

"""How far words move between any two periods, and how far words of their frequency usually do."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations
from typing import Self

import numpy as np
from numpy.typing import NDArray

from lexshift.change.run import DICTIONARY_MIN_COUNT, Ids
from lexshift.corpus.corpus import Corpus
from lexshift.models.space import Space, blocks

Array = NDArray[np.float32]

BLOCK_WORDS = 128
MOST_PERIODS = 40
"""No more periods are compared pair by pair, so that the cost grows in step with their number."""
_REFERENCE_WORDS = 3000
_FEWEST_FOR_CURVE = 60  # ten words for each coefficient
_LEAST_SPREAD = 1e-4


@dataclass(frozen=True)
class Drift:
    """For each pair of periods, the usual distance and its spread, as quadratics in a word's two log counts.

    Cosines follow frequency and periods differ in size, so a word is only compared with words like it. With
    over `MOST_PERIODS`, the curves are fitted for that many, and each other period borrows the nearest one's.
    Methods take words' `ids` and, for each, the `periods` to look at, of shape (words, some periods). They
    give arrays of shape (words, some periods, some periods), with NaN where a period has too few uses.
    """

    corpus: Corpus
    spaces: Sequence[Space]
    curves: Array
    """For each pair of fitted periods: what `_fit` gives."""

    @classmethod
    def fit(cls, corpus: Corpus, spaces: Sequence[Space]) -> Self:
        anchors = evenly(len(spaces))
        drift = cls(corpus, spaces, np.full((len(anchors), len(anchors), 17), np.nan, np.float32))
        ids = drift._reference(anchors)
        periods = np.tile(anchors, (len(ids), 1))
        distances = np.empty((len(anchors), len(anchors), len(ids)), np.float32)
        for block in blocks(len(ids), BLOCK_WORDS):
            distances[:, :, block] = drift.distances(ids[block], periods[block]).transpose(1, 2, 0)
        logs = drift._log_counts(ids, periods).T.astype(float)
        for s, t in combinations(range(len(anchors)), 2):
            if (known := np.isfinite(distances[s, t])).sum() >= 3:
                early, late = logs[s, known], logs[t, known]
                drift.curves[s, t] = _fit(early + late, late - early, distances[s, t, known])
        return drift

    def vectors(self, ids: Ids, periods: Ids) -> Array:
        """Unit vectors of shape (words, some periods, dimensions); zeros where a period has too few uses."""
        vectors = np.zeros((*periods.shape, self.spaces[0].vectors.shape[1]), np.float32)
        for period in np.unique(periods):
            rows, columns = np.nonzero(periods == period)
            vectors[rows, columns] = self.spaces[period].unit(ids[rows])
        vectors[self.corpus.counts[periods, ids[:, None]] < DICTIONARY_MIN_COUNT] = 0
        return vectors

    def distances(self, ids: Ids, periods: Ids) -> Array:
        """1 minus the cosine."""
        vectors = self.vectors(ids, periods)
        cosines = vectors @ vectors.transpose(0, 2, 1)
        present = cosines.diagonal(axis1=1, axis2=2) > 0
        return np.where(present[:, :, None] & present[:, None, :], 1 - cosines, np.nan)

    def usual(self, ids: Ids, earlier: Ids, later: Ids) -> tuple[Array, Array]:
        """The distance and its spread for words with these words' counts. The arguments are broadcast."""
        size = len(self.curves)
        s, t = (np.rint(p * (size - 1) / (len(self.spaces) - 1)).astype(int) for p in (earlier, later))
        s = np.minimum(s, size - 2)  # two periods that borrow from the same one take it with its neighbour
        curves = np.moveaxis(self.curves[s, np.maximum(t, s + 1)], -1, 0)
        early, late = (
            np.log(np.maximum(self.corpus.counts[p, ids], 1), dtype=np.float32) for p in (earlier, later)
        )
        x, y = np.clip(late + early, *curves[12:14]), np.clip(late - early, *curves[14:16])
        mean, spread = (
            c[0] + x * (c[1] + c[2] * x + c[5] * y) + y * (c[3] + c[4] * y)
            for c in (curves[:6], curves[6:12])
        )
        return np.maximum(mean, 0), np.maximum(spread, curves[16])

    def z_scores(self, ids: Ids, periods: Ids) -> Array:
        rows, columns = np.triu_indices(periods.shape[1], 1)
        mean, spread = self.usual(ids[:, None], periods[:, rows], periods[:, columns])
        z = np.full((*periods.shape, periods.shape[1]), np.nan, np.float32)
        z[:, rows, columns] = z[:, columns, rows] = (
            self.distances(ids, periods)[:, rows, columns] - mean
        ) / spread
        return z

    def _reference(self, anchors: Ids) -> Ids:
        """Words of all frequencies whose vectors differ between periods: under `tr`, only the targets."""
        counts = self.corpus.counts[anchors]
        ids = np.flatnonzero((counts >= DICTIONARY_MIN_COUNT).sum(axis=0) >= 2)
        heads = [  # a few coordinates tell whether two vectors are the same one
            np.where((rows := space.rows(ids))[:, None] >= 0, space.vectors[rows, :4], np.nan)
            for space in map(self.spaces.__getitem__, anchors)
        ]
        ids = ids[(np.fmax.reduce(heads) > np.fmin.reduce(heads)).any(axis=1)]
        ids = ids[np.argsort(counts[:, ids].sum(axis=0), kind="stable")]
        return np.asarray(ids[np.linspace(0, len(ids) - 1, min(len(ids), _REFERENCE_WORDS)).astype(int)])

    def _log_counts(self, ids: Ids, periods: Ids) -> Array:
        return np.asarray(np.log(np.maximum(self.corpus.counts[periods, ids[:, None]], 1)), np.float32)


def evenly(size: int) -> Ids:
    """All of so many places, or `MOST_PERIODS` that are evenly spread."""
    return np.rint(np.linspace(0, size - 1, min(size, MOST_PERIODS))).astype(np.int64)


def _fit(x: NDArray[np.float64], y: NDArray[np.float64], distance: Array) -> list[float]:
    """One pair's coefficients, the bounds of `x` and of `y`, and the least spread.

    `x` is the sum of the log counts, and `y` their difference.
    """
    # Quadratics run wild beyond the data, and the few words that soar or plunge have mostly changed too.
    y_bounds = np.sort(y)[[len(y) // 100, -1 - len(y) // 100]]
    y = np.clip(y, *y_bounds)
    terms = np.stack([np.ones(len(x)), x, x * x, y, y * y, x * y])
    terms[1:] *= len(x) >= _FEWEST_FOR_CURVE
    solve = np.linalg.pinv(terms @ terms.T, rcond=1e-10, hermitian=True) @ terms
    # The words that did change would pull the curve towards themselves, so they are reined in.
    fitted = solve @ distance @ terms
    reach = 4 * np.median(np.abs(distance - fitted))
    mean = solve @ (fitted + np.clip(distance - fitted, -reach, reach))
    deviation = np.minimum(np.abs(distance - mean @ terms), reach) * np.sqrt(np.pi / 2)
    return [*mean, *solve @ deviation, x.min(), x.max(), *y_bounds, max(deviation.mean() / 2, _LEAST_SPREAD)]

"""How far words move between any two periods, and how far words of their frequency usually do."""

from collections.abc import Sequence
from itertools import combinations

import numpy as np
from numpy.typing import NDArray

from lexshift.corpus.corpus import Corpus
from lexshift.models.space import Space, blocks
from lexshift.scoring.run import DICTIONARY_MIN_COUNT, Ids

Array = NDArray[np.float32]

BLOCK_WORDS = 128
_REFERENCE_WORDS = 3000
_FEWEST_FOR_CURVE = 60  # ten words for each coefficient
_LEAST_SPREAD = 1e-4


class Drift:
    """For each pair of periods, the usual distance and its spread, as quadratics in a word's two log counts.

    Cosines follow frequency and periods differ in size, so a word is only compared with words like it.
    Arrays have the shape (words, periods, periods), with NaN where a period has too few uses of the word.
    """

    def __init__(self, corpus: Corpus, spaces: Sequence[Space]) -> None:
        self._corpus, self._spaces = corpus, spaces
        size, ids = len(spaces), self._reference()
        distances = np.empty((size, size, len(ids)), np.float32)
        for block in blocks(len(ids), BLOCK_WORDS):
            distances[:, :, block] = self.distances(ids[block]).transpose(1, 2, 0)

        logs = self._log_counts(ids).T.astype(float)
        self._mean, self._spread = np.full((2, 6, size, size), np.nan, np.float32)
        self._least_spread = np.ones((size, size), np.float32)
        self._bounds = np.zeros((2, 2, size, size), np.float32)
        for s, t in combinations(range(size), 2):
            if (known := np.isfinite(distances[s, t])).sum() >= 3:
                self._fit(
                    s,
                    t,
                    logs[s, known] + logs[t, known],
                    logs[t, known] - logs[s, known],
                    distances[s, t, known],
                )

    def vectors(self, ids: Ids) -> Array:
        """Unit vectors of shape (words, periods, dimensions); zeros where a period has too few uses."""
        vectors = np.stack([space.unit(ids) for space in self._spaces], axis=1)
        vectors[self._corpus.counts[:, ids].T < DICTIONARY_MIN_COUNT] = 0
        return vectors

    def distances(self, ids: Ids) -> Array:
        """1 minus the cosine."""
        vectors = self.vectors(ids)
        cosines = vectors @ vectors.transpose(0, 2, 1)
        present = cosines.diagonal(axis1=1, axis2=2) > 0
        return np.where(present[:, :, None] & present[:, None, :], 1 - cosines, np.nan)

    def usual(self, ids: Ids) -> tuple[Array, Array]:
        """The distance and its spread for words with these words' counts."""
        logs = self._log_counts(ids)
        x = np.clip(logs[:, None, :] + logs[:, :, None], *self._bounds[0])
        y = np.clip(logs[:, None, :] - logs[:, :, None], *self._bounds[1])
        mean, spread = (
            c[0] + x * (c[1] + c[2] * x + c[5] * y) + y * (c[3] + c[4] * y)
            for c in (self._mean, self._spread)
        )
        return _mirrored(np.maximum(mean, 0)), _mirrored(np.maximum(spread, self._least_spread))

    def z_scores(self, ids: Ids) -> Array:
        mean, spread = self.usual(ids)
        return (self.distances(ids) - mean) / spread

    def _fit(self, s: int, t: int, x: NDArray[np.float64], y: NDArray[np.float64], distance: Array) -> None:
        """`x` is the sum of the log counts, and `y` their difference."""
        # Quadratics run wild beyond the data, and the few words that soar or plunge have mostly changed too.
        self._bounds[:, :, s, t] = (x.min(), x.max()), np.sort(y)[[len(y) // 100, -1 - len(y) // 100]]
        y = np.clip(y, *self._bounds[1, :, s, t])
        terms = np.stack([np.ones(len(x)), x, x * x, y, y * y, x * y])
        terms[1:] *= len(x) >= _FEWEST_FOR_CURVE
        solve = np.linalg.pinv(terms @ terms.T, rcond=1e-10, hermitian=True) @ terms
        # The words that did change would pull the curve towards themselves, so they are reined in.
        fitted = solve @ distance @ terms
        reach = 4 * np.median(np.abs(distance - fitted))
        self._mean[:, s, t] = mean = solve @ (fitted + np.clip(distance - fitted, -reach, reach))
        deviation = np.minimum(np.abs(distance - mean @ terms), reach) * np.sqrt(np.pi / 2)
        self._spread[:, s, t] = solve @ deviation
        self._least_spread[s, t] = max(deviation.mean() / 2, _LEAST_SPREAD)

    def _reference(self) -> Ids:
        """Words of all frequencies whose vectors differ between periods: under `tr`, only the targets."""
        counts = self._corpus.counts
        ids = np.flatnonzero((counts >= DICTIONARY_MIN_COUNT).sum(axis=0) >= 2)
        heads = [  # a few coordinates tell whether two vectors are the same one
            np.where((rows := space.rows(ids))[:, None] >= 0, space.vectors[rows, :4], np.nan)
            for space in self._spaces
        ]
        ids = ids[(np.fmax.reduce(heads) > np.fmin.reduce(heads)).any(axis=1)]
        ids = ids[np.argsort(counts[:, ids].sum(axis=0), kind="stable")]
        return np.asarray(ids[np.linspace(0, len(ids) - 1, min(len(ids), _REFERENCE_WORDS)).astype(int)])

    def _log_counts(self, ids: Ids) -> Array:
        return np.asarray(np.log(np.maximum(self._corpus.counts[:, ids].T, 1)), np.float32)


def _mirrored(upper: Array) -> Array:
    return np.where(np.tri(upper.shape[1], dtype=bool), upper.transpose(0, 2, 1), upper)

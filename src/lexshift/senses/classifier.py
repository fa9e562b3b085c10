"""Give any use of a word one of some senses, or none of them, from a few uses whose sense is known.

A first guess comes from how like each sense a use is. The known uses then correct it around themselves, as
in a Gaussian process. So a label of "none of these" teaches like any other, and a sense may have any shape.
"""

from collections.abc import Mapping
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from lexshift.corpus.splits import Ids
from lexshift.corpus.uses import Uses
from lexshift.encoders.base import Vectors, unit
from lexshift.progress import Advance, unseen
from lexshift.uses.clustering import NO_SENSE
from lexshift.uses.naming import is_telling
from lexshift.uses.table import UseTable

Floats = NDArray[np.float64]

# These were chosen on development words; `benchmarks/senses.py` measures them.
_FELLOWS, _FELLOWS_SHARE, _FELLOWS_WEIGHT = 10, 0.1, 0.6
_LEAST_COHESION = 0.05
_REACH, _LEAST_CUT = 0.7, 0.2  # a sense reaches so many times the cut
_SOFTNESS = 0.05
_BANDWIDTH, _NOISE, _OF_NEIGHBOUR = 3, 0.3, 0.3
_USES_A_DEFINITION = 5
_FOLDS = 10


class Views(NamedTuple):
    """For each use: its unit vector, and the ids of the content words just before and after it, or -1."""

    vectors: Vectors
    neighbours: Ids

    def select(self, rows: Ids | NDArray[np.bool_]) -> "Views":
        return Views(self.vectors[rows], self.neighbours[rows])


class Guesses(NamedTuple):
    """For each use: its sense from 1 or `NO_SENSE`, how likely that is right, and how typical of it it is."""

    senses: Ids
    confidence: Floats
    typicality: Floats


def views_of(table: UseTable, uses: Uses, advance: Advance = unseen) -> Views:
    ids, rows = np.unique(around := uses.around(np.array([-1, 1])), return_inverse=True)
    is_content = is_telling(table.corpus, ids)[rows.reshape(around.shape)]
    return Views(table.of(uses, advance), np.where(is_content, around, -1))


class Classifier:
    """`known` has the senses `labels`, from 1, or `NO_SENSE`. `others` is a random sample of the word's uses.

    `cut` is the distance between senses. `definitions` has vectors from `definition_vector`, by their senses.
    """

    def __init__(
        self,
        known: Views,
        labels: Ids,
        others: Views,
        cut: float,
        definitions: Mapping[int, Vectors] | None = None,
    ) -> None:
        is_same = np.isclose(known.vectors @ others.vectors.T, 1)
        self._pool = np.vstack([others.vectors, known.vectors[~is_same.any(axis=1)]])
        smoothed, cohesion = self._among_fellows(others.vectors)
        self._usual = float(np.clip(np.median(cohesion), _LEAST_COHESION, 1 - _LEAST_COHESION))
        self._floor = 1 - _REACH * max(cut, _LEAST_CUT)
        self._n_senses, self._n_known = max(labels.max(initial=0), *(definitions or ()), 1), len(labels)
        # The uses that fit a definition best stand for it, unless the user has said otherwise of them.
        seeds = _best_fitting(smoothed, definitions or {})
        rows = np.flatnonzero((seeds != NO_SENSE) & ~is_same.any(axis=0))
        self._known = Views(
            np.vstack([known.vectors, others.vectors[rows]]),
            np.vstack([known.neighbours, others.neighbours[rows]]),
        )
        self._labels = np.append(labels, seeds[rows]).astype(np.int64)

    def guess(self, views: Views) -> Guesses:
        return self._guessed(views, np.ones(len(self._labels), bool))

    @cached_property
    def held_out(self) -> Ids:
        """The sense that each known use gets when its own label, with a tenth of the others, is left out."""
        rows, senses = np.arange(len(self._labels)), np.empty(self._n_known, np.int64)
        for fold in range(min(_FOLDS, self._n_known)):
            is_out = (rows % _FOLDS == fold) & (rows < self._n_known)
            senses[rows[is_out]] = self._guessed(self._known.select(is_out), ~is_out).senses
        return senses

    def _guessed(self, views: Views, is_taught: NDArray[np.bool_]) -> Guesses:
        from scipy.special import softmax

        known, truth = self._known.select(is_taught), np.eye(self._n_senses + 1)[self._labels[is_taught]]
        own, theirs = self._among_fellows(views.vectors), self._among_fellows(known.vectors)
        weights = truth[:, 1:] / np.maximum(truth[:, 1:].sum(axis=0), 1)
        centres, cohesions = weights.T @ theirs[0], weights.T @ theirs[1]

        def first_guess(smoothed: Vectors, cohesion: Vectors) -> Floats:
            # The looser of the two sets the scale, so a phrase finds the rest of its sense. A stray use
            # or a rare sense is far from everything, and would fit anything if it could be looser than usual.
            likeness = smoothed @ centres.T / np.minimum.outer(cohesion, cohesions).clip(self._usual)
            likeness[:, ~weights.any(axis=0)] = -np.inf
            return np.asarray(softmax(np.insert(likeness, NO_SENSE, self._floor, 1) / _SOFTNESS, axis=1))

        kernel = self._kernel(known, known) + _NOISE * np.eye(len(truth))
        corrections = self._kernel(views, known) @ np.linalg.solve(kernel, truth - first_guess(*theirs))
        chances = np.maximum(first_guess(*own) + corrections, 1e-9)
        chances /= chances.sum(axis=1, keepdims=True)
        # A use that wavers between two senses has one of them.
        senses = np.where(chances[:, NO_SENSE] >= 0.5, NO_SENSE, 1 + chances[:, 1:].argmax(axis=1))
        typicality = (views.vectors @ unit(centres).T)[np.arange(len(senses)), np.maximum(senses - 1, 0)]
        return Guesses(senses, chances[np.arange(len(senses)), senses], typicality.astype(np.float64))

    def _among_fellows(self, vectors: Vectors) -> tuple[Vectors, Vectors]:
        """Each vector drawn towards its nearest fellows, and its mean cosine to the nearest tenth."""
        cosines, many = vectors @ self._pool.T, max(3, int(_FELLOWS_SHARE * len(self._pool)))
        nearest = np.argsort(-cosines, axis=1)[:, int(len(self._pool) > 1) :][:, :many]  # the first is itself
        fellows = self._pool[nearest[:, :_FELLOWS]].mean(axis=1)
        cohesion = np.take_along_axis(cosines, nearest, axis=1).mean(axis=1)
        return vectors + _FELLOWS_WEIGHT * (fellows - vectors), cohesion

    def _kernel(self, views: Views, known: Views) -> Floats:
        """A shared neighbour counts too, for senses that are phrases, as `food security` is."""
        kernel = np.exp(
            (views.vectors @ known.vectors.T - 1).astype(np.float64) / _BANDWIDTH / (1 - self._usual)
        )
        for own, theirs in zip(views.neighbours.T, known.neighbours.T, strict=True):
            kernel += _OF_NEIGHBOUR * ((own[:, None] == theirs) & (theirs >= 0))
        return np.asarray(kernel)


def _best_fitting(vectors: Vectors, definitions: Mapping[int, Vectors]) -> Ids:
    """For each use, the sense whose definition it is among the best to fit, or `NO_SENSE`."""
    senses, best = np.full(len(vectors), NO_SENSE), np.full(len(vectors), -np.inf)
    for sense, definition in definitions.items():
        fits = unit(vectors) @ definition
        rows = np.argsort(-fits, kind="stable")[: np.clip(len(fits) // 10, 1, _USES_A_DEFINITION)]
        rows = rows[fits[rows] > best[rows]]
        senses[rows], best[rows] = sense, fits[rows]
    return senses

"""Give any use of a word one of some senses, or none of them, from a few uses whose sense is known.

A use has three views: its own vector, and those of the words to its left and right. The neighbours tell apart
senses that are phrases, such as `food security`. Each view weighs as much as it sets the known senses apart.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from lexshift.corpus.splits import Ids
from lexshift.corpus.uses import Uses
from lexshift.encoders.base import Vectors, unit
from lexshift.encoders.corpus import neighbour_vectors
from lexshift.progress import Advance, unseen
from lexshift.uses.clustering import NO_SENSE
from lexshift.uses.table import UseTable

Floats = NDArray[np.float64]
Views = list[Vectors]

_SHARPNESS, _OWN_DIM = 20, 128
_LEAST_OWN_WEIGHT = 0.3  # of a use's own vector
_LEAST_GAP, _DEVIATIONS = 0.25, 2.5  # how far below a sense's known uses one of none lies


class Guesses(NamedTuple):
    """For each use: its sense from 1 or `NO_SENSE`, how likely that is right, and how typical of it it is."""

    senses: Ids
    confidence: Floats
    typicality: Floats


def views_of(table: UseTable, uses: Uses, advance: Advance = unseen) -> Views:
    """Half of a neighbour's vector is random and its own, so that a like word is not taken for the same."""
    ids, rows = np.unique(uses.around(np.array([-1, 1])), return_inverse=True)
    own = np.array(
        [np.random.default_rng(word + 1).normal(size=_OWN_DIM) for word in ids.tolist()], np.float32
    )
    sides = zip(neighbour_vectors(table.corpus, uses), unit(own)[rows.T], strict=True)
    return [table.of(uses, advance), *(unit(np.hstack(side)) for side in sides)]


class Classifier:
    """`known` has the senses `labels`, from 1. `others` is a random sample of the word's uses.

    Attributes
    ----------
    held_out : the sense that each known use gets when its own label is left out; -1 for a sense's only one.
    """

    def __init__(self, known: Views, labels: Ids, others: Views) -> None:
        self._members = (labels == np.arange(1, labels.max() + 1)[:, None]).astype(np.float32)
        self._known, self._others = known, others
        self._fit()
        has_fellows = self._members.sum(axis=1)[labels - 1] > 1
        self.held_out: Ids = np.where(has_fellows, self._decided(self._left_out).senses, -1)

    def guess(self, views: Views) -> Guesses:
        return self._decided(self._cosines(views))

    def _fit(self) -> None:
        """Arrays of cosines have the shape (views, senses, uses)."""
        members, sizes = self._members, self._members.sum(axis=1, keepdims=True)
        self._centres = [unit(members @ view) for view in self._known]
        self._left_out, own = self._cosines(self._known), members.argmax(axis=0)
        for cosines, view in zip(self._left_out, self._known, strict=True):
            cosines[own, np.arange(len(own))] = np.einsum(
                "ij,ij->i", view, unit((members @ view)[own] - view)
            )
        shares, usual = members / sizes, self._cosines(self._others).mean(axis=2)
        margins = np.maximum((self._left_out * shares).sum(axis=2) - usual, 0) ** 2 + 1e-6
        self._weights = (1 - _LEAST_OWN_WEIGHT) * margins / margins.sum(axis=0)
        self._weights[0] += _LEAST_OWN_WEIGHT
        likeness = np.einsum("vs,vsu->su", self._weights, self._left_out)
        mean = (likeness * shares).sum(axis=1)
        spread = np.sqrt(((likeness - mean[:, None]) ** 2 * shares).sum(axis=1))
        halfway = (mean - (self._weights * usual).sum(axis=0)) / 2
        self._floors = mean - np.maximum(np.maximum(halfway, _DEVIATIONS * spread), _LEAST_GAP)

    def _cosines(self, views: Views) -> Floats:
        return np.array([own @ view.T for own, view in zip(self._centres, views, strict=True)], np.float64)

    def _decided(self, cosines: Floats) -> Guesses:
        """The senses that a use is like enough compete for it, with the same weights for all."""
        from scipy.special import log_expit, softmax

        likeness = np.einsum("vs,vsu->su", self._weights, cosines)
        fits = log_expit(_SHARPNESS * (likeness - self._floors[:, None]))
        chances = softmax(
            _SHARPNESS * np.einsum("v,vsu->su", self._weights.mean(axis=1), cosines) + 2 * fits, axis=0
        )
        chances = np.vstack([1 - (fitting := np.exp(fits.max(axis=0))), fitting * chances])
        senses = np.where(fitting < 0.5, NO_SENSE, 1 + chances[1:].argmax(axis=0))
        uses = np.arange(len(senses))
        return Guesses(senses, chances[senses, uses], likeness[np.maximum(senses - 1, 0), uses])

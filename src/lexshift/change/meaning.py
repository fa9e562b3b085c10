"""Whether a word's meaning changed: the shares of its senses moved by enough, and beyond chance."""

import hashlib
from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from threadpoolctl import threadpool_limits

from lexshift.change.calibration import q_values
from lexshift.change.chance import beyond_chance, p_value
from lexshift.change.run import Floats, Ids
from lexshift.corpus.corpus import Corpus
from lexshift.corpus.derived import Arrays
from lexshift.corpus.units import Units
from lexshift.kernels.padding import padded_zeros
from lexshift.uses import votes
from lexshift.uses.clustering import Clustered
from lexshift.uses.senses import CHANGED_KINDS, kind_of
from lexshift.uses.shifts import shift_of

REVISION = 2
"""Raise it whenever the same senses would be judged otherwise: stored judgements are reused until then."""


@dataclass(frozen=True)
class Meanings:
    """The judgement of each of the words `ids`.

    Attributes
    ----------
    moved : the share of its uses that moved to another sense of the same class of words.
    p : the share of shuffles of the documents in which its senses differ as much; NaN for too few uses.
    q : `p`, corrected for the number of words that have several senses.
    kinds : see `Senses.kind`.
    """

    ids: Ids
    moved: Floats
    p: Floats
    q: Floats
    kinds: NDArray[np.str_]

    @property
    def has_changed(self) -> NDArray[np.bool_]:
        return np.isin(self.kinds, CHANGED_KINDS)

    def of(self, ids: Ids) -> "Meanings":
        """The judgements of any words, in their order. One that was not judged has NaN, and no kind."""
        rows = {word: row for row, word in enumerate(self.ids.tolist())}
        at = [rows.get(word, -1) for word in ids.tolist()]
        return Meanings(
            ids,
            np.append(self.moved, np.nan)[at],
            np.append(self.p, np.nan)[at],
            np.append(self.q, np.nan)[at],
            np.append(self.kinds, "")[at],
        )


def judged(corpus: Corpus, found: Mapping[int, Clustered]) -> Meanings:
    """Judge these words together, which means that chance is corrected for their number."""
    recipe = hashlib.sha256(repr((REVISION, votes.REVISION)).encode())
    for own in found.values():
        recipe.update(own.rows.tobytes() + (b"" if own.profiles is None else own.profiles.tobytes()))
    return Meanings(**corpus.derived.get("meanings", recipe.hexdigest(), lambda: _judged(corpus, found)))


def _judged(corpus: Corpus, found: Mapping[int, Clustered]) -> Arrays:
    units, splits = Units(corpus), votes.best_splits(corpus)
    with threadpool_limits(1):
        p = np.array([_p_value(own, units, word) for word, own in found.items()], float)
    # The clustering sees no dates, so the words with one sense can be left out of the correction.
    has_several = np.array([own.senses.max() > 1 for own in found.values()], bool)
    q = np.where(has_several, q_values(np.where(has_several, p, np.nan)), p)
    shifts = [shift_of(own, splits[word]) for word, own in found.items()]
    kinds = [
        kind_of(own, splits[word], shift) if passes else "same"
        for (word, own), shift, passes in zip(found.items(), shifts, beyond_chance(q), strict=True)
    ]
    moved = np.array([shift.in_meaning for shift in shifts], float)
    return vars(Meanings(np.array(list(found), np.int64), moved, p, q, np.array(kinds, str)))


def _p_value(found: Clustered, units: Units, seed: int) -> float:
    """The chance test, with the shares of the senses in each unit as its vote."""
    voters, rows = np.unique(units.of(found.uses), return_inverse=True)
    shares = padded_zeros(len(voters), found.senses.max() + 1)
    np.add.at(shares, (rows, found.senses), 1 / np.bincount(rows)[rows])
    if not (cast := votes.votes_of(units, voters, shares, found.counts.sum(axis=0))):
        return np.nan
    return p_value(cast, seed) if found.senses.max() > 1 else 1.0

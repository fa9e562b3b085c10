"""Whether a word's meaning changed: its senses moved by enough, and its uses differ beyond chance."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from lexshift.change.chance import beyond_chance, chance_test
from lexshift.change.run import Floats, Ids
from lexshift.corpus.corpus import Corpus
from lexshift.uses.clustering import Clustered
from lexshift.uses.senses import CHANGED_KINDS, kind_of
from lexshift.uses.shifts import shift_of
from lexshift.uses.votes import best_splits


@dataclass(frozen=True)
class Meanings:
    """The judgement of each of the words `ids`.

    Attributes
    ----------
    moved : the share of its uses that moved to another meaning; see `Shift.in_meaning`.
    kinds : see `Senses.kind`.
    """

    ids: Ids
    moved: Floats
    kinds: NDArray[np.str_]

    @property
    def has_changed(self) -> NDArray[np.bool_]:
        return np.isin(self.kinds, CHANGED_KINDS)

    def of(self, ids: Ids) -> "Meanings":
        """The judgements of any words, in their order. One that was not judged has NaN, and no kind."""
        rows = {word: row for row, word in enumerate(self.ids.tolist())}
        at = [rows.get(word, -1) for word in ids.tolist()]
        return Meanings(ids, np.append(self.moved, np.nan)[at], np.append(self.kinds, "")[at])


def judged(corpus: Corpus, found: Mapping[int, Clustered]) -> Meanings:
    """Judge these words together, which means that chance is corrected for their number."""
    ids, splits = np.array(list(found), np.int64), best_splits(corpus)
    shifts = [shift_of(own, splits[word]) for word, own in found.items()]
    passing = beyond_chance(chance_test(corpus, ids).q)
    kinds = [
        kind_of(own, splits[word], shift) if passes else "same"
        for (word, own), shift, passes in zip(found.items(), shifts, passing, strict=True)
    ]
    return Meanings(ids, np.array([shift.in_meaning for shift in shifts], float), np.array(kinds, str))

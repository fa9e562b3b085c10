"""Whether a word's meaning changed: its senses moved by enough, and its uses differ beyond chance."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from lexshift.change.chance import beyond_chance, chance_test
from lexshift.change.run import Floats, Ids
from lexshift.corpus.corpus import Corpus
from lexshift.uses.clustering import Clustered
from lexshift.uses.senses import CHANGED_KINDS, kind_of
from lexshift.uses.shifts import shift_of
from lexshift.uses.votes import best_splits


class Meanings(NamedTuple):
    """For each word, `Shift.in_meaning` and `Senses.kind`. One without senses has NaN and ''."""

    moved: Floats
    kinds: NDArray[np.str_]

    @property
    def has_changed(self) -> NDArray[np.bool_]:
        return np.isin(self.kinds, CHANGED_KINDS)


def judged(corpus: Corpus, found: Mapping[int, Clustered], ids: Ids) -> Meanings:
    """Judge the words `ids` together, which means that chance is corrected for their number."""
    splits, moved, kinds = best_splits(corpus), np.full(len(ids), np.nan), np.full(len(ids), "", object)
    for at, passes in enumerate(beyond_chance(chance_test(corpus, ids).q)):
        if own := found.get(word := int(ids[at])):
            moved[at] = (shift := shift_of(own, splits[word])).in_meaning
            kinds[at] = kind_of(own, splits[word], shift) if passes else "same"
    return Meanings(moved, kinds.astype(str))

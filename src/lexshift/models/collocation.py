"""The collocation baseline of DIACR-Ita (Basile, Semeraro and Caputo 2019)."""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from lexshift.models.base import Positive, Window
from lexshift.models.count import Count
from lexshift.models.vocabulary import Vocabulary


@dataclass(kw_only=True, eq=False)
class Collocation(Count):
    """The cosine between a word's strongest `collocates` in each period, weighted by Dice's coefficient."""

    min_count: Positive = 5
    window: Window = 5
    collocates: Positive = 100

    revision = 1

    def _weigh(
        self, counts: csr_array, rows: NDArray[np.int32], vocabulary: Vocabulary, period: int
    ) -> csr_array:
        uses = vocabulary.counts[period]
        counts.sort_indices()  # so that ties go to the commoner word
        counts.data *= 2 / (np.repeat(uses[rows], np.diff(counts.indptr)) + uses[counts.indices])
        for start, end in pairwise(counts.indptr):
            dice = counts.data[start:end]
            dice[np.argsort(-dice, kind="stable")[self.collocates :]] = 0
        return counts

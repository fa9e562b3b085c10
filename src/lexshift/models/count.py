"""The count baseline of SemEval-2020 Task 1."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from lexshift.corpus.corpus import Corpus
from lexshift.models.base import Model, Positive, Window
from lexshift.models.cooccurrence import cooccurrences
from lexshift.models.space import blocks
from lexshift.models.vocabulary import Vocabulary
from lexshift.progress import Advance


@dataclass(kw_only=True, eq=False)
class Count(Model):
    """The cosine between a word's raw context counts, over the contexts that both periods have."""

    min_count: Positive = 1
    window: Window = 1

    revision = 1
    is_random = False

    def _fit(self, corpus: Corpus, vocabulary: Vocabulary, advance: Advance) -> None:
        periods = 0, len(corpus.periods) - 1
        matrices = [cooccurrences(corpus, vocabulary, period, self.window).to_scipy() for period in periods]
        similarity = np.empty(len(self.ids_))
        for block in blocks(len(self.ids_)):
            rows = vocabulary.rows[self.ids_[block]]
            first, last = (
                self._weigh(matrix[rows].astype(np.float64), rows, vocabulary, period)
                for matrix, period in zip(matrices, periods, strict=True)
            )
            lengths = np.sqrt((first * first).sum(axis=1) * (last * last).sum(axis=1))
            similarity[block] = (first * last).sum(axis=1) / np.where(lengths > 0, lengths, np.nan)
            advance(len(rows) / len(self.ids_))
        self._set_similarity(similarity.clip(-1, 1))

    def _weigh(
        self, counts: csr_array, rows: NDArray[np.int32], vocabulary: Vocabulary, period: int
    ) -> csr_array:
        """Turn some rows' context counts in one period into the vectors to compare."""
        counts.data *= vocabulary.counts[[0, -1]].min(axis=0)[counts.indices] > 0
        return counts

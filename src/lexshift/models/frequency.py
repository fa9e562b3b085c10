"""The frequency baseline of SemEval-2020 Task 1 and DIACR-Ita."""

from dataclasses import dataclass

import numpy as np

from lexshift.corpus.corpus import Corpus
from lexshift.models.base import Model
from lexshift.models.vocabulary import Vocabulary
from lexshift.progress import Advance


@dataclass(kw_only=True, eq=False)
class Frequency(Model):
    """The absolute difference between a word's shares of the two periods' tokens."""

    revision = 1
    is_random = False

    def _fit(self, corpus: Corpus, vocabulary: Vocabulary, advance: Advance) -> None:
        first, last = (corpus.counts[period, self.ids_] / corpus.counts[period].sum() for period in (0, -1))
        self.scores_ = np.abs(first - last)
        advance(1)

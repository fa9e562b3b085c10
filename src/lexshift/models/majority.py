"""The majority baseline of SemEval-2020 Task 1."""

from dataclasses import dataclass

import numpy as np

from lexshift.corpus.corpus import Corpus
from lexshift.models.base import Model
from lexshift.models.vocabulary import Vocabulary
from lexshift.progress import Advance


@dataclass(kw_only=True, eq=False)
class Majority(Model):
    """Calls every word stable. Like the official baseline, it does so even where most words changed."""

    revision = 1
    is_random = False

    def _fit(self, corpus: Corpus, vocabulary: Vocabulary, advance: Advance) -> None:
        self.scores_ = np.zeros(len(self.ids_))
        advance(1)

"""Temporal Referencing (Dubossarsky, Hengchen, Tahmasebi and Schlechtweg 2019)."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from lexshift.corpus.corpus import Corpus
from lexshift.kernels.padding import padded_zeros
from lexshift.models.space import Space
from lexshift.models.vocabulary import Vocabulary
from lexshift.models.word2vec import Word2VecModel, per_token
from lexshift.progress import Advance


@dataclass(kw_only=True, eq=False)
class TRAll(Word2VecModel):
    """One word2vec over all periods, in which a tagged word has an input row for each period.

    As a context a word is never tagged: the shared output rows are what aligns the periods. This model tags
    the targets and every word that has `min_count` uses in each of two periods.
    """

    revision = 1
    description = "Temporal Referencing (Dubossarsky, Hengchen, Tahmasebi and Schlechtweg 2019)"

    def _tagged(self, vocabulary: Vocabulary) -> NDArray[np.int64]:
        in_dictionary = (vocabulary.counts >= self.min_count).sum(axis=0) >= 2
        return np.union1d(vocabulary.ids[in_dictionary], vocabulary.targets)

    def _spaces(self, corpus: Corpus, vocabulary: Vocabulary, advance: Advance) -> list[Space]:
        tagged = self._tagged(vocabulary)
        self.ids_ = np.intersect1d(self.ids_, tagged)
        input_rows = {period: vocabulary.rows.copy() for period in range(len(corpus.periods))}
        for period, rows in list(input_rows.items())[1:]:  # the first period keeps the untagged rows
            rows[tagged] = len(vocabulary) + (period - 1) * len(tagged) + np.arange(len(tagged))

        random = np.random.default_rng(self.random_state)
        inputs = self._random_inputs(len(vocabulary) + (len(input_rows) - 1) * len(tagged), random)
        self._train(
            corpus,
            vocabulary,
            input_rows,
            inputs,
            padded_zeros(len(vocabulary), self.dim),
            epochs=self.epochs,
            random=random,
            advance=per_token(advance, corpus, self.epochs),
        )
        used = [vocabulary.used_in(period).ids for period in input_rows]
        return [Space(ids, inputs[input_rows[period][ids], : self.dim]) for period, ids in enumerate(used)]


@dataclass(kw_only=True, eq=False)
class TR(TRAll):
    """Temporal Referencing as published: it tags and scores the targets alone; without any, all words."""

    revision = 1
    dictionary_variant = "tr-all"
    scores_dictionary = False

    def _tagged(self, vocabulary: Vocabulary) -> NDArray[np.int64]:
        return np.unique(vocabulary.targets) if len(vocabulary.targets) else super()._tagged(vocabulary)

"""Temporal Word Embeddings with a Compass (Di Carlo, Bianchi and Palmonari 2019)."""

from dataclasses import dataclass

import numpy as np

from lexshift.corpus.corpus import Corpus
from lexshift.kernels.padding import padded_zeros
from lexshift.models.base import Share
from lexshift.models.space import Space
from lexshift.models.vocabulary import Vocabulary
from lexshift.models.word2vec import Word2VecModel, per_token
from lexshift.progress import Advance


@dataclass(kw_only=True, eq=False)
class TWEC(Word2VecModel):
    """Trains word2vec on all the text, then each period against that output matrix, which stays frozen.

    Parameters
    ----------
    compass_share : the share of `epochs` spent on the compass: three of five. Each phase gets at least one.

    Attributes
    ----------
    compass_ : the output matrix that all periods share.
    """

    compass_share: Share = 0.6

    revision = 1
    description = "Temporal Word Embeddings with a Compass (Di Carlo, Bianchi and Palmonari 2019)"

    def _spaces(self, corpus: Corpus, vocabulary: Vocabulary, advance: Advance) -> list[Space]:
        compass_epochs = max(1, round(self.epochs * self.compass_share))
        slice_epochs = max(1, self.epochs - compass_epochs)
        advance = per_token(advance, corpus, compass_epochs + slice_epochs)
        random = np.random.default_rng(self.random_state)
        rows = dict.fromkeys(range(len(corpus.periods)), vocabulary.rows)

        inputs = self._random_inputs(len(vocabulary), random)
        compass = padded_zeros(len(vocabulary), self.dim)
        self._train(
            corpus, vocabulary, rows, inputs, compass, epochs=compass_epochs, random=random, advance=advance
        )
        self.compass_ = compass[:, : self.dim]

        # A word starts every period from the same random vector, not from the compass's.
        inputs = self._random_inputs(len(vocabulary), random)
        spaces = []
        for period in rows:
            used = vocabulary.used_in(period)
            vectors = padded_zeros(len(used), self.dim)
            np.take(inputs, vocabulary.rows[used.ids], axis=0, out=vectors, mode="clip")  # without a copy
            self._train(
                corpus,
                vocabulary,
                {period: used.rows},
                vectors,
                compass,
                epochs=slice_epochs,
                random=random,
                advance=advance,
                frozen=True,
            )
            spaces.append(Space(used.ids, vectors[:, : self.dim]))
        return spaces

"""Vectors trained period by period and aligned afterwards (Hamilton, Leskovec and Jurafsky 2016)."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise
from typing import Literal

import numpy as np
from threadpoolctl import threadpool_limits

from lexshift.corpus.corpus import Corpus
from lexshift.errors import InputError
from lexshift.kernels.padding import padded_zeros
from lexshift.models.alignment import Alignment, align
from lexshift.models.cooccurrence import ppmi
from lexshift.models.space import Space
from lexshift.models.vocabulary import Vocabulary
from lexshift.models.word2vec import FINAL_RATE_SHARE, Matrix, Word2VecModel, per_token
from lexshift.progress import Advance

_GENSIM_SENTENCE_TOKENS = 10_000  # gensim drops what comes after these


@dataclass(kw_only=True, eq=False)
class OP(Word2VecModel):
    """Each period has vectors of its own, which are then mapped onto those of the period before.

    Parameters
    ----------
    base : how the vectors are made: word2vec, or the truncated SVD of a PPMI matrix.
    alignment : orthogonal Procrustes, or canonical correlation analysis.
    backend : whose word2vec trains them.
    """

    base: Literal["sgns", "ppmi-svd"] = "sgns"
    alignment: Alignment = "procrustes"
    backend: Literal["lexshift", "gensim"] = "lexshift"

    revision = 1
    description = "vectors trained for each period, then aligned (Hamilton, Leskovec and Jurafsky 2016)"

    def check(self) -> None:
        if self.base != "sgns" and self.backend == "gensim":
            raise InputError("op: backend gensim trains only the base sgns. Leave out one of the two.")

    def _spaces(self, corpus: Corpus, vocabulary: Vocabulary, advance: Advance) -> list[Space]:
        random = np.random.default_rng(self.random_state)
        train = (
            self._svd if self.base == "ppmi-svd" else self._gensim if self.backend == "gensim" else self._sgns
        )
        spaces = []
        for period in range(len(corpus.periods)):
            used = vocabulary.used_in(period)
            spaces.append(
                Space(used.ids, train(corpus, used, period, random, per_token(advance, corpus, self.epochs)))
            )
        align(spaces, self.alignment, vocabulary.targets)
        return spaces

    def _sgns(
        self, corpus: Corpus, used: Vocabulary, period: int, random: np.random.Generator, advance: Advance
    ) -> Matrix:
        inputs, outputs = self._random_inputs(len(used), random), padded_zeros(len(used), self.dim)
        self._train(
            corpus,
            used,
            {period: used.rows},
            inputs,
            outputs,
            epochs=self.epochs,
            random=random,
            advance=advance,
        )
        return inputs[:, : self.dim]

    def _gensim(
        self, corpus: Corpus, used: Vocabulary, period: int, random: np.random.Generator, advance: Advance
    ) -> Matrix:
        from gensim.models import Word2Vec

        model = Word2Vec(
            vector_size=self.dim,
            window=self.window,
            negative=self.negatives,
            sample=self.sampling,
            alpha=self.rate,
            min_alpha=self.rate * FINAL_RATE_SHARE,
            sg=int(self.architecture == "skip-gram"),
            min_count=1,
            workers=self.threads,
            seed=int(random.integers(2**31)),
        )
        counts = used.counts[period]
        model.build_vocab_from_freq({str(row): int(count) for row, count in enumerate(counts)})
        model.train(
            _Sentences(corpus, used, period, advance), total_words=int(counts.sum()), epochs=self.epochs
        )
        return np.asarray(model.wv[list(map(str, range(len(used))))])

    def _svd(
        self, corpus: Corpus, used: Vocabulary, period: int, random: np.random.Generator, advance: Advance
    ) -> Matrix:
        from sklearn.utils.extmath import randomized_svd

        matrix = ppmi(corpus, used, period, self.window, smoothed=True).to_scipy()
        with threadpool_limits(1):  # again, for the BLAS that the import has just loaded
            left, values, _ = randomized_svd(matrix, self.dim, random_state=int(random.integers(2**31)))
        advance(corpus.counts[period].sum() * self.epochs)
        return np.pad(left * np.sqrt(values), ((0, 0), (0, self.dim - len(values)))).astype(np.float32)


@dataclass(frozen=True)
class _Sentences:
    """A period as gensim reads it, once an epoch: lists of rows, written as strings."""

    corpus: Corpus
    vocabulary: Vocabulary
    period: int
    advance: Advance

    def __iter__(self) -> Iterator[list[str]]:
        tokens = self.corpus.tokens(self.period)
        for start, end in pairwise(self.corpus.offsets(self.period)):
            rows = [str(row) for row in self.vocabulary.rows[tokens[start:end]].tolist() if row >= 0]
            for piece in range(0, len(rows), _GENSIM_SENTENCE_TOKENS):
                yield rows[piece : piece + _GENSIM_SENTENCE_TOKENS]
            self.advance(end - start)

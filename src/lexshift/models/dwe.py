"""Dynamic Word Embeddings (Yao, Sun, Ding, Rao and Xiong 2018)."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Annotated

import numpy as np
from numpy.typing import NDArray
from pydantic import Field

from lexshift.corpus.corpus import Corpus
from lexshift.kernels.padding import padded
from lexshift.models.base import Dim, Positive, Real, VectorModel, Weight
from lexshift.models.cooccurrence import Sparse, ppmi
from lexshift.models.space import Space, blocks
from lexshift.models.vocabulary import Vocabulary
from lexshift.progress import Advance

Factors = list[NDArray[np.float32]]


@dataclass(kw_only=True, eq=False)
class DWE(VectorModel):
    """Factorises every period's PPMI matrix as `Y = U W'` at once, keeping adjacent periods close.

    It minimises half of
    `sum |Y - U W'|^2 + lambda (|U|^2 + |W|^2) + gamma |U - W|^2 + tau (|U - U_before|^2 + |W - W_before|^2)`.

    Parameters
    ----------
    epochs : sweeps over the periods.
    lambda_ : how much the vectors are shrunk.
    gamma : how closely a period's two factors are tied.
    tau : how closely adjacent periods are tied.
    """

    dim: Dim = 100
    epochs: Positive = 5
    lambda_: Annotated[Real, Field(gt=0, le=10**12)] = 10.0
    gamma: Weight = 100.0
    tau: Weight = 50.0

    revision = 1
    description = "Dynamic Word Embeddings (Yao, Sun, Ding, Rao and Xiong 2018)"

    def _spaces(self, corpus: Corpus, vocabulary: Vocabulary, advance: Advance) -> list[Space]:
        matrices = [ppmi(corpus, vocabulary, period, self.window) for period in range(len(corpus.periods))]
        for words, _ in self._descend(matrices):  # noqa: B007  # the last step's factors are the result
            advance(1 / (2 * self.epochs * len(matrices)))
        # A word that a period lacks still gets a vector from the adjacent periods; it is left out.
        return [
            Space(vocabulary.ids[counts > 0], vectors[counts > 0, : self.dim])
            for counts, vectors in zip(vocabulary.counts, words, strict=True)
        ]

    def _descend(self, matrices: Sequence[Sparse]) -> Iterator[tuple[Factors, Factors]]:
        """Yield all U and all W after each step. A step solves exactly for one of them, given the rest."""
        random = np.random.default_rng(self.random_state)
        shape = len(matrices[0].indptr) - 1, self.dim
        words, contexts = (
            [padded(start) for _ in matrices]
            for start in (random.standard_normal(shape, np.float32) / self.dim**0.5 for _ in range(2))
        )
        for _ in range(self.epochs):
            for period, matrix in enumerate(matrices):
                for unknown, known in ((contexts, words), (words, contexts)):
                    adjacent = [
                        unknown[other] for other in (period - 1, period + 1) if 0 <= other < len(matrices)
                    ]
                    self._solve(matrix, known[period], adjacent, out=unknown[period])
                    yield words, contexts

    def _solve(
        self, matrix: Sparse, known: NDArray[np.float32], adjacent: Factors, out: NDArray[np.float32]
    ) -> None:
        from lexshift.kernels.sparse import add_product

        ridge = self.lambda_ + self.gamma + self.tau * len(adjacent)
        # The Gram matrix's largest eigenvalue dwarfs the ridge, so it is inverted in double precision.
        gram = sum((known[block].T @ known[block]).astype(np.float64) for block in blocks(len(known)))
        inverse = np.linalg.inv(gram + ridge * np.eye(known.shape[1])).astype(np.float32)
        for block in blocks(len(known)):
            right = self.gamma * known[block] + self.tau * sum(factor[block] for factor in adjacent)
            add_product(matrix.indptr[block.start : block.stop + 1], *matrix[1:], known, right)
            np.matmul(right, inverse, out=out[block])

"""What TWEC, OP and TR share: word2vec's parameters, and its passes over the text."""

from collections.abc import Callable, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from itertools import pairwise
from typing import TYPE_CHECKING, Annotated, Literal

import numpy as np
from numpy.typing import NDArray
from pydantic import Field

from lexshift.corpus.corpus import Corpus
from lexshift.kernels.padding import padded_zeros
from lexshift.models.base import Positive, Real, Share, VectorModel, Whole
from lexshift.models.space import blocks
from lexshift.models.vocabulary import Vocabulary
from lexshift.progress import Advance

if TYPE_CHECKING:
    from lexshift.kernels.sampling import Lexicon

Matrix = NDArray[np.float32]

FINAL_RATE_SHARE = 0.004  # 0.025 falls to 0.0001
_NEGATIVE_POWER = 0.75
_BATCH_TOKENS = 40_000
_FEWEST_BATCHES = 200  # so that the periods of a small corpus are still well mixed


@dataclass(kw_only=True, eq=False)
class Word2VecModel(VectorModel):
    """A model built on word2vec with negative sampling (Mikolov et al. 2013).

    Parameters
    ----------
    epochs : passes over the text.
    negatives : words drawn as counter-examples at each position.
    sampling : words commoner than this share of the text are skipped at random; 0 skips none.
    rate : the learning rate at the start.
    threads : threads within one run. With more than one, a seed no longer gives the same bytes.
    """

    epochs: Positive = 5
    negatives: Annotated[Whole, Field(ge=1, le=1_000)] = 5
    sampling: Share = 0.001
    rate: Annotated[Real, Field(gt=0, le=0.5)] = 0.025
    architecture: Literal["skip-gram", "cbow"] = "skip-gram"
    threads: Annotated[Whole, Field(ge=1, le=1_024)] = 1

    def _random_inputs(self, rows: int, random: np.random.Generator) -> Matrix:
        inputs = padded_zeros(rows, self.dim)
        for block in blocks(rows):
            inputs[block, : self.dim] = (
                random.random((len(inputs[block]), self.dim), np.float32) - 0.5
            ) / self.dim
        return inputs

    def _train(
        self,
        corpus: Corpus,
        vocabulary: Vocabulary,
        input_rows: Mapping[int, NDArray[np.int32]],
        inputs: Matrix,
        outputs: Matrix,
        *,
        epochs: int,
        random: np.random.Generator,
        advance: Advance,
        frozen: bool = False,
    ) -> None:
        """Train on the periods in `input_rows`, which gives for each the input row of every corpus id.

        Output rows are always the vocabulary's. `advance` is called with the number of tokens read.
        """
        from lexshift.kernels.sampling import draw_batch
        from lexshift.kernels.word2vec import train_batch

        lexicons = self._lexicons(vocabulary, input_rows)
        texts = {period: (corpus.tokens(period), corpus.offsets(period)) for period in input_rows}
        batches = [(period, *span) for period, (_, offsets) in texts.items() for span in _split(offsets)]
        sizes = np.array([texts[period][1][end] - texts[period][1][start] for period, start, end in batches])

        def train(index: int, rates: tuple[float, float], seed: int) -> None:
            period, start, end = batches[index]
            tokens, offsets = texts[period]
            batch = draw_batch(
                tokens, offsets[start : end + 1], lexicons[period], self.window, self.negatives, seed
            )
            train_batch(inputs, outputs, batch, rates, cbow=self.architecture == "cbow", frozen=frozen)

        with ThreadPoolExecutor(self.threads) as pool:
            run: Callable[..., Sequence[None]] = pool.map if self.threads > 1 else map  # type: ignore[assignment]
            for epoch in range(epochs):
                # In a fixed order, the last period would always get the lowest learning rate.
                order = random.permutation(len(batches))
                done = (epoch + np.concatenate([[0], np.cumsum(sizes[order])]) / sizes.sum()) / epochs
                rates = (self.rate * (1 - (1 - FINAL_RATE_SHARE) * done)).tolist()
                seeds = random.integers(2**63, size=len(order))
                for size, _ in zip(sizes[order], run(train, order, pairwise(rates), seeds), strict=True):
                    advance(size)

    def _lexicons(
        self, vocabulary: Vocabulary, input_rows: Mapping[int, NDArray[np.int32]]
    ) -> dict[int, "Lexicon"]:
        from lexshift.kernels.sampling import Lexicon, alias_table, as_bits

        counts = vocabulary.counts[list(input_rows)].sum(axis=0)
        ratio = self.sampling * counts.sum() / np.maximum(counts, 1)
        keep = np.zeros(vocabulary.corpus_words)
        keep[vocabulary.ids] = np.sqrt(ratio) + ratio if self.sampling else 1
        chances, negatives = as_bits(keep), alias_table(counts**_NEGATIVE_POWER)
        return {
            period: Lexicon(chances, rows, vocabulary.rows, negatives) for period, rows in input_rows.items()
        }


def per_token(advance: Advance, corpus: Corpus, epochs: int) -> Advance:
    """Turn tokens read into shares of `epochs` passes over the whole corpus."""
    total = int(corpus.counts.sum()) * epochs
    return lambda tokens: advance(tokens / total)


def _split(offsets: NDArray[np.int64]) -> list[tuple[int, int]]:
    """Ranges of whole sentences with about equally many tokens."""
    size = max(1, min(_BATCH_TOKENS, int(offsets[-1]) // _FEWEST_BATCHES))
    cuts = np.unique(np.searchsorted(offsets, [*range(0, int(offsets[-1]), size), offsets[-1]]))
    return list(pairwise(cuts.tolist()))

"""Co-occurrence counts and PPMI. They depend on no seed, so they are made once, on disk, and shared."""

from collections.abc import Callable, Iterator
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from lexshift.corpus.corpus import Corpus
from lexshift.corpus.storage import mapped
from lexshift.files import Draft, Format, digest
from lexshift.fingerprint import fingerprint
from lexshift.models.vocabulary import Vocabulary

_FORMAT = Format("lexshift sparse matrix", 1)
_BLOCK_SIZE = 1 << 22  # windows, or entries, that are in memory at once
_CONTEXT_SMOOTHING = 0.75


class Sparse(NamedTuple):
    """A square matrix over a vocabulary's rows, in CSR form with unsorted columns."""

    indptr: NDArray[np.int64]
    columns: NDArray[np.int32]
    values: NDArray[np.float32]

    def row_sums(self) -> NDArray[np.float64]:
        sums = np.zeros(len(self.indptr) - 1)
        for first, last in _row_blocks(np.diff(self.indptr)):
            starts = self.indptr[first : last + 1]
            running = np.cumsum(self.values[starts[0] : starts[-1]], dtype=np.float64)
            sums[first:last] = np.diff(np.concatenate([[0], running])[starts - starts[0]])
        return sums

    def to_scipy(self) -> csr_array:
        size = len(self.indptr) - 1
        # Given a 64-bit `indptr`, SciPy would copy the columns to 64 bits too.
        indptr = self.indptr.astype(np.int32) if self.indptr[-1] < 2**31 else self.indptr
        return csr_array((self.values, self.columns, indptr), shape=(size, size))


def cooccurrences(corpus: Corpus, vocabulary: Vocabulary, period: int, window: int) -> Sparse:
    """How often each pair of words occurs within `window` tokens of each other in a sentence.

    Words outside the vocabulary are not counted, but keep their positions.
    """
    return _shared(
        "counts", corpus, vocabulary, period, window, lambda: _count(corpus, vocabulary, period, window)
    )


def ppmi(
    corpus: Corpus, vocabulary: Vocabulary, period: int, window: int, *, smoothed: bool = False
) -> Sparse:
    """`max(0, ln(C[w,c] N / (n(w) n(c))))`.

    By default n counts a word's tokens and N the period's, as in Yao et al. 2018. With `smoothed`, n and N
    are sums of C, and the contexts' are raised to the power 0.75 (Levy, Goldberg and Dagan 2015).
    """

    def weigh() -> Iterator[Sparse]:
        from lexshift.kernels.sparse import positive_pmi

        counts = cooccurrences(corpus, vocabulary, period, window)
        uses = counts.row_sums() if smoothed else vocabulary.counts[period].astype(float)
        context_uses = uses**_CONTEXT_SMOOTHING if smoothed else uses
        total = context_uses.sum() if smoothed else corpus.counts[period].sum()
        row_factors = (total / np.maximum(uses, 1)).astype(np.float32)
        column_factors = (1 / np.maximum(context_uses, 1)).astype(np.float32)
        for first, last in _row_blocks(np.diff(counts.indptr)):
            indptr = counts.indptr[first : last + 1]
            block = _empty(last - first, int(indptr[-1] - indptr[0]))
            positive_pmi(
                indptr, *counts[1:], row_factors[first:last], column_factors, block.indptr[1:], *block[1:]
            )
            ratios = block.values[: block.indptr[-1]]
            np.log(ratios, out=ratios)
            yield block

    return _shared("smoothed-ppmi" if smoothed else "ppmi", corpus, vocabulary, period, window, weigh)


def _count(corpus: Corpus, vocabulary: Vocabulary, period: int, window: int) -> Iterator[Sparse]:
    """Count one block of rows in each pass over the text, so that memory does not grow with the text."""
    from lexshift.kernels.sparse import count_windows, gather_windows

    tokens, offsets, uses = corpus.tokens(period), corpus.offsets(period), vocabulary.counts[period]
    tally = np.zeros(len(vocabulary) + 1, np.int64)
    for first, last in _row_blocks(uses):
        bounds = np.concatenate([[0], np.cumsum(uses[first:last])])
        spans = np.empty((bounds[-1], 2), np.int64)
        gather_windows(tokens, offsets, vocabulary.rows, window, first, bounds[:-1].copy(), spans)
        most_entries = np.minimum(uses[first:last] * (2 * window + 1), len(vocabulary)).sum()
        block = _empty(last - first, int(most_entries))
        count_windows(tokens, vocabulary.rows, first, bounds, spans, tally, block.indptr[1:], *block[1:])
        yield block


def _empty(rows: int, entries: int) -> Sparse:
    # The kernels write an entry before they know whether to keep it, hence one spare.
    return Sparse(
        np.zeros(rows + 1, np.int64), np.empty(entries + 1, np.int32), np.empty(entries + 1, np.float32)
    )


def _row_blocks(sizes: NDArray[np.int64]) -> Iterator[tuple[int, int]]:
    """Ranges of rows whose sizes add up to about `_BLOCK_SIZE`."""
    starts = (np.cumsum(sizes) - sizes) // _BLOCK_SIZE
    return pairwise([0, *map(int, np.flatnonzero(np.diff(starts)) + 1), len(sizes)])


def _shared(
    kind: str,
    corpus: Corpus,
    vocabulary: Vocabulary,
    period: int,
    window: int,
    make: Callable[[], Iterator[Sparse]],
) -> Sparse:
    """Memory-map the stored matrix. The first process that finds it missing or damaged makes it."""
    code = fingerprint("models", "kernels")
    folder = corpus.scratch / f"{kind}-{digest(corpus.digest, vocabulary.ids.tolist(), period, window, code)}"

    def write(draft: Draft) -> None:
        with (
            (draft.path / "columns.i32").open("wb") as columns,
            (draft.path / "values.f32").open("wb") as values,
        ):
            indptr = [np.zeros(1, np.int64)]
            for block in make():
                columns.write(block.columns[: block.indptr[-1]].data)
                values.write(block.values[: block.indptr[-1]].data)
                indptr.append(indptr[-1][-1] + block.indptr[1:])
        np.save(draft.path / "indptr.npy", np.concatenate(indptr))

    _FORMAT.write_once(folder, write)
    columns, values = mapped(folder / "columns.i32", "i4"), mapped(folder / "values.f32", "f4")
    return Sparse(np.load(folder / "indptr.npy"), columns, values)

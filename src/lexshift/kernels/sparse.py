"""Sparse word-by-context matrices, as CSR arrays: counting them, weighting them and multiplying by them."""

import numpy as np
from numpy.typing import NDArray

from lexshift.kernels.jit import kernel
from lexshift.kernels.simd import LANES, fma, load, store

Ints = NDArray[np.int32]
Longs = NDArray[np.int64]
Floats = NDArray[np.float32]


@kernel
def gather_windows(
    tokens: Ints, offsets: Longs, rows: Ints, window: int, first: int, cursor: Longs, spans: Longs
) -> None:
    """Sort the windows of the rows from `first` on into `spans`; `cursor[i]` is where row `first + i` begins."""
    for sentence in range(len(offsets) - 1):
        start, end = offsets[sentence], offsets[sentence + 1]
        for position in range(start, end):
            row = rows[tokens[position]] - first
            if 0 <= row < len(cursor):
                spans[cursor[row], 0] = max(start, position - window)
                spans[cursor[row], 1] = min(end, position + window + 1)
                cursor[row] += 1


@kernel
def count_windows(
    tokens: Ints,
    rows: Ints,
    first: int,
    bounds: Longs,
    spans: Longs,
    tally: Longs,
    ends: Longs,
    columns: Ints,
    values: Floats,
) -> None:
    """Count the words in `spans[bounds[i]:bounds[i + 1]]` as the contexts of row `first + i`.

    `tally` is zeroed scratch with one entry more than the vocabulary: words outside it, row -1, go there.
    """
    size = 0
    for row in range(len(bounds) - 1):
        start = size
        tally[-1] = 1  # never seen "for the first time", so never listed
        for span in range(bounds[row], bounds[row + 1]):
            for position in range(spans[span, 0], spans[span, 1]):
                column = rows[tokens[position]]
                columns[size] = column
                size += tally[column] == 0
                tally[column] += 1
        tally[first + row] -= bounds[row + 1] - bounds[row]  # each window holds its own centre
        seen, size = size, start
        for index in range(start, seen):
            column = columns[index]
            columns[size], values[size] = column, tally[column]
            size += tally[column] > 0
            tally[column] = 0
        ends[row] = size


@kernel
def positive_pmi(
    indptr: Longs,
    columns: Ints,
    counts: Floats,
    row_factors: Floats,
    column_factors: Floats,
    ends: Longs,
    kept_columns: Ints,
    kept_ratios: Floats,
) -> None:
    """Keep the entries whose ratio `count * row factor * column factor` exceeds 1; its logarithm is the PMI."""
    size = 0
    for row in range(len(indptr) - 1):
        for index in range(indptr[row], indptr[row + 1]):
            ratio = counts[index] * row_factors[row] * column_factors[columns[index]]
            kept_columns[size], kept_ratios[size] = columns[index], ratio
            size += ratio > 1
        ends[row] = size


@kernel
def add_product(indptr: Longs, columns: Ints, values: Floats, dense: Floats, out: Floats) -> None:
    """`out += sparse @ dense`, for padded matrices. Four entries at a time save stores."""
    for row in range(len(indptr) - 1):
        start, end = indptr[row], indptr[row + 1]
        rest = end - (end - start) % 4
        for i in range(start, rest, 4):
            a, b, c, d = columns[i], columns[i + 1], columns[i + 2], columns[i + 3]
            wa, wb, wc, wd = values[i], values[i + 1], values[i + 2], values[i + 3]
            for column in range(0, out.shape[1], LANES):
                total = fma((wb, load(dense, b, column), wa * load(dense, a, column)))
                total = fma((wd, load(dense, d, column), fma((wc, load(dense, c, column), total))))
                store(out, row, column, load(out, row, column) + total)
        for i in range(rest, end):
            for column in range(0, out.shape[1], LANES):
                store(
                    out,
                    row,
                    column,
                    fma((values[i], load(dense, columns[i], column), load(out, row, column))),
                )


@kernel
def add_index_vectors(
    indptr: Longs, columns: Ints, values: Floats, weights: Floats, places: Ints, out: Floats
) -> None:
    """`out += sparse @ diag(weights) @ R`; row c of R is +1 at the first half of `places[c]`, -1 at the rest."""
    half = places.shape[1] // 2
    for row in range(len(indptr) - 1):
        for index in range(indptr[row], indptr[row + 1]):
            context = np.uint32(columns[index])  # unsigned, so numba adds no test for a negative index
            weight = values[index] * weights[context]
            for seed in range(half):
                out[row, np.uint32(places[context, seed])] += weight
            for seed in range(half, places.shape[1]):
                out[row, np.uint32(places[context, seed])] -= weight

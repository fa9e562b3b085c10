"""Sparse word-by-context matrices, as CSR arrays: counting them, weighting them and multiplying by them."""

import numpy as np
from numpy.typing import NDArray

from lexshift.kernels.jit import kernel, step
from lexshift.kernels.simd import LANES, fma, load, prefetch, store

Ints = NDArray[np.int32]
Longs = NDArray[np.int64]
Floats = NDArray[np.float32]

_index = np.uint64  # for an unsigned index, numba adds no test of whether it counts from the end
_PREFETCH_DISTANCE = 16
_SCAN_RATIO = 30  # for a word this common, reading the whole tally beats visiting its windows again


@kernel
def gather_windows(
    tokens: Ints, offsets: Longs, rows: Ints, window: int, first: int, cursor: Longs, spans: Longs
) -> None:
    """Sort the windows of the rows from `first` on into `spans`; row `first + i` begins at `cursor[i]`."""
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
        for span in range(bounds[row], bounds[row + 1]):
            start, end = spans[min(span + _PREFETCH_DISTANCE, len(spans) - 1)]
            prefetch(tokens, (start,))
            prefetch(tokens, (end - 1,))
            for position in range(spans[span, 0], spans[span, 1]):
                tally[rows[_index(tokens[_index(position)])]] += 1
        uses = bounds[row + 1] - bounds[row]
        tally[first + row] -= uses  # each window holds its own centre
        tally[-1] = 0
        if uses * _SCAN_RATIO > len(tally):
            for column in range(len(tally) - 1):
                size = _move_count(tally, column, columns, values, size)
        else:
            for span in range(bounds[row], bounds[row + 1]):
                for position in range(spans[span, 0], spans[span, 1]):
                    size = _move_count(tally, rows[_index(tokens[_index(position)])], columns, values, size)
        ends[row] = size


@step
def _move_count(tally: Longs, column: int, columns: Ints, values: Floats, size: int) -> int:
    """Append a count and clear it. A zero is overwritten by the next one, which needs no branch."""
    count: int = tally[column]
    tally[column] = 0
    columns[_index(size)], values[_index(size)] = column, count
    return size + (count > 0)


@kernel
def count_neighbours(
    tokens: Ints, offsets: Longs, rows: Ints, first: int, window: int, counts: Floats
) -> None:
    """Add to the dense `counts[i, j]` how often the row `first + i` has the row `j` within `window`."""
    for sentence in range(len(offsets) - 1):
        start, end = offsets[sentence], offsets[sentence + 1]
        for position in range(start, end):
            row = rows[tokens[position]] - first
            if not 0 <= row < counts.shape[0]:
                continue
            for other in range(max(start, position - window), min(end, position + window + 1)):
                column = rows[_index(tokens[_index(other)])]
                if other != position and column < counts.shape[1]:
                    counts[_index(row), _index(column)] += 1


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
    """Keep the entries whose ratio `count * row factor * column factor` exceeds 1; PMI is its logarithm."""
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
            ahead = min(i + _PREFETCH_DISTANCE, len(columns) - 4)
            for column in range(0, out.shape[1], LANES):
                for later in range(4):
                    prefetch(dense, (columns[_index(ahead + later)], column))
                total = fma((wb, load(dense, b, column), wa * load(dense, a, column)))
                total = fma((wd, load(dense, d, column), fma((wc, load(dense, c, column), total))))
                store(out, row, column, load(out, row, column) + total)
        for i in range(rest, end):
            for column in range(0, out.shape[1], LANES):
                total = fma((values[i], load(dense, columns[i], column), load(out, row, column)))
                store(out, row, column, total)


@kernel
def add_index_vectors(
    indptr: Longs, columns: Ints, values: Floats, weights: Floats, places: Ints, out: Floats
) -> None:
    """`out += sparse @ diag(weights) @ R`; R[c] is +1 at the first half of `places[c]`, -1 at the rest."""
    half = places.shape[1] // 2
    for row in range(len(indptr) - 1):
        for index in range(indptr[row], indptr[row + 1]):
            context = _index(columns[index])
            weight = values[index] * weights[context]
            for seed in range(half):
                out[row, _index(places[context, seed])] += weight
            for seed in range(half, places.shape[1]):
                out[row, _index(places[context, seed])] -= weight

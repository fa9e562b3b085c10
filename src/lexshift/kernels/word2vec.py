"""The word2vec update with negative sampling, for skip-gram and CBOW.

All neighbours of a position share one set of negatives, which turns the position into two small matrix
products: `_gradients` scores the neighbours against a group of six output rows, and `_update` moves both
sides. Each row is then fetched once for a dozen multiply-adds, where word2vec fetches it for every pair.
`tests/kernel/plain.py` says the same in NumPy.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from lexshift.kernels.jit import kernel, step
from lexshift.kernels.padding import padded_zeros
from lexshift.kernels.sampling import GROUP, Batch
from lexshift.kernels.simd import (
    LANES,
    SHORT,
    fma,
    load,
    load_short,
    prefetch,
    store,
    sums,
    where_less,
    zero,
)

Matrix = NDArray[np.float32]
Rows = NDArray[np.int32]
Six = tuple[Any, Any, Any, Any, Any, Any]

_SATURATED = 6.0  # word2vec leaves a pair alone once its score is this far from zero
_PREFETCH_DISTANCE = 2  # positions; one is too little time for a row to come from main memory
_LABELS = np.array([[1] + [0] * (SHORT - 1), [0] * SHORT], np.float32)  # the first group, and the others


def train_batch(
    inputs: Matrix, outputs: Matrix, batch: Batch, rates: tuple[float, float], *, cbow: bool, frozen: bool
) -> None:
    """Train two padded matrices in place, at a rate that falls linearly between `rates`.

    With `frozen`, `outputs` is only read.
    """
    if not len(batch.inputs):
        return
    widest = int((batch.windows[:, 1] - batch.windows[:, 0]).max())
    neighbours, gradients = np.zeros(widest, np.int32), np.zeros((widest + 1, SHORT), np.float32)
    mean, mean_row = padded_zeros(2, inputs.shape[1]), np.zeros(1, np.int32)
    _train(inputs, outputs, *batch, *rates, cbow, frozen, _LABELS, neighbours, gradients, mean, mean_row)


@step
def _collect_neighbours(words: Rows, windows: Rows, position: int, neighbours: Rows) -> int:
    start = windows[position, 0]
    count: int = windows[position, 1] - start - 1
    for index in range(count):
        neighbours[index] = words[start + index + (start + index >= position)]
    return count


@step
def _group(targets: Rows, position: int, slot: int) -> Six:
    row = targets[position]
    return row[slot], row[slot + 1], row[slot + 2], row[slot + 3], row[slot + 4], row[slot + 5]


@step
def _load_six(matrix: Matrix, rows: Six, column: int) -> Six:
    return (
        load(matrix, rows[0], column),
        load(matrix, rows[1], column),
        load(matrix, rows[2], column),
        load(matrix, rows[3], column),
        load(matrix, rows[4], column),
        load(matrix, rows[5], column),
    )


@step
def _add_scaled(totals: Six, factors: Six, vector: Any) -> Six:
    """`totals[k] + factors[k] * vector`."""
    return (
        fma((factors[0], vector, totals[0])),
        fma((factors[1], vector, totals[1])),
        fma((factors[2], vector, totals[2])),
        fma((factors[3], vector, totals[3])),
        fma((factors[4], vector, totals[4])),
        fma((factors[5], vector, totals[5])),
    )


@step
def _add_combination(total: Any, factors: Six, vectors: Six) -> Any:
    """`total + sum(factors[k] * vectors[k])`."""
    total = fma((factors[2], vectors[2], fma((factors[1], vectors[1], fma((factors[0], vectors[0], total))))))
    return fma((factors[5], vectors[5], fma((factors[4], vectors[4], fma((factors[3], vectors[3], total))))))


@step
def _zeros() -> Six:
    return zero(), zero(), zero(), zero(), zero(), zero()


@step
def _gradient(scores: Any, labels: Any, rate: float) -> Any:
    """`(labels - sigmoid(scores)) * rate`, by a Pade approximant that is within 1e-6 where it is used."""
    square = scores * scores
    above = fma((fma((square + 1512.0, square, 277200.0)), square, 8648640.0))
    below = fma((fma((fma((square, 112.0, 50400.0)), square, 3991680.0)), square, 34594560.0))
    sigmoid = fma((scores, above / below, 0.5))
    return where_less((square, _SATURATED**2, (labels - sigmoid) * rate))


@step
def _gradients(
    inputs: Matrix,
    neighbours: Rows,
    count: int,
    outputs: Matrix,
    rows: Six,
    labels: Any,
    rate: float,
    out: Matrix,
) -> None:
    """Pass one: `out[j, k]` for neighbour j and output row k, two neighbours at a time."""
    for index in range(0, count, 2):
        first, second = neighbours[index], neighbours[min(index + 1, count - 1)]
        first_scores, second_scores = _zeros(), _zeros()
        for column in range(0, inputs.shape[1], LANES):
            block = _load_six(outputs, rows, column)
            first_scores = _add_scaled(first_scores, block, load(inputs, first, column))
            second_scores = _add_scaled(second_scores, block, load(inputs, second, column))
        store(out, index, 0, _gradient(sums(first_scores), labels, rate))
        store(out, index + 1, 0, _gradient(sums(second_scores), labels, rate))


@step
def _skip_own_row(targets: Rows, position: int, slot: int, count: int, gradients: Matrix) -> None:
    """Skip each negative that is the word itself. That covers the padding, which repeats the word's row."""
    for k in range(GROUP):
        if targets[position, slot + k] == targets[position, 0] and slot + k > 0:
            for index in range(count):
                gradients[index, k] = 0


@step
def _update(
    inputs: Matrix,
    neighbours: Rows,
    count: int,
    outputs: Matrix,
    rows: Six,
    gradients: Matrix,
    frozen: bool,
    next_rows: Six,
    words: Matrix,
    next_word: int,
) -> None:
    """Pass two: move both sides along the gradients. Memory is idle here, so fetch the rows needed next."""
    for column in range(0, inputs.shape[1], LANES):
        prefetch(words, (next_word, column))
        for row in next_rows:
            prefetch(outputs, (row, column))
        block, changes = _load_six(outputs, rows, column), _zeros()
        for index in range(count):
            g = gradients[index]
            factors = g[0], g[1], g[2], g[3], g[4], g[5]
            vector = load(inputs, neighbours[index], column)
            store(inputs, neighbours[index], column, _add_combination(vector, factors, block))
            if not frozen:
                changes = _add_scaled(changes, factors, vector)
        if not frozen:
            for k in range(GROUP):  # loaded again, so that a negative drawn twice gets both updates
                store(outputs, rows[k], column, load(outputs, rows[k], column) + changes[k])


@step
def _average(inputs: Matrix, neighbours: Rows, count: int, mean: Matrix) -> None:
    """Put the neighbours' mean in both rows of `mean`. The first is trained, and the second is not."""
    for column in range(0, inputs.shape[1], LANES):
        total = zero()
        for index in range(count):
            total = total + load(inputs, neighbours[index], column)
        store(mean, 0, column, total * (1 / count))
        store(mean, 1, column, total * (1 / count))


@step
def _add_change(inputs: Matrix, neighbours: Rows, count: int, mean: Matrix) -> None:
    """Add to each neighbour the whole change that training made to their mean."""
    for column in range(0, inputs.shape[1], LANES):
        change = load(mean, 0, column) - load(mean, 1, column)
        for index in range(count):
            store(inputs, neighbours[index], column, load(inputs, neighbours[index], column) + change)


@kernel
def _train(
    inputs: Matrix,
    outputs: Matrix,
    words: Rows,
    windows: Rows,
    targets: Rows,
    first_rate: float,
    last_rate: float,
    cbow: bool,
    frozen: bool,
    labels: Matrix,
    neighbours: Rows,
    gradients: Matrix,
    mean: Matrix,
    mean_row: Rows,
) -> None:
    """Skip-gram trains the row of each neighbour. CBOW trains one row, which is the neighbours' mean."""
    slope = (last_rate - first_rate) / len(words)
    matrix, trained = (mean, mean_row) if cbow else (inputs, neighbours)
    for position in range(len(words)):
        count = _collect_neighbours(words, windows, position, neighbours)
        next_word = words[min(position + len(neighbours) // 2 + _PREFETCH_DISTANCE, len(words) - 1)]
        rate, size = first_rate + slope * position, 1 if cbow else count
        if cbow:
            _average(inputs, neighbours, count, mean)
        for slot in range(0, targets.shape[1], GROUP):
            rows = _group(targets, position, slot)
            next_rows = _group(targets, min(position + _PREFETCH_DISTANCE, len(targets) - 1), slot)
            _gradients(
                matrix, trained, size, outputs, rows, load_short(labels, min(slot, 1), 0), rate, gradients
            )
            _skip_own_row(targets, position, slot, size, gradients)
            _update(matrix, trained, size, outputs, rows, gradients, frozen, next_rows, inputs, next_word)
        if cbow:
            _add_change(inputs, neighbours, count, mean)

"""The chance test's inner loops: casting the votes, and shuffling them."""

import numpy as np
from numpy.typing import NDArray

from lexshift.kernels.jit import kernel, step

Longs = NDArray[np.int64]
Floats = NDArray[np.float32]

_index = np.uint64  # for an unsigned index, numba adds no test of whether it counts from the end


@step
def _mixed(state: np.uint64) -> np.uint64:
    """SplitMix64's finaliser: a hash, and applied to a counter, a random number."""
    state = (state ^ (state >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    state = (state ^ (state >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return state ^ (state >> np.uint64(31))


@step
def _add(total: Floats, vector: Floats, weight: np.float32) -> None:
    for column in range(len(vector)):
        total[_index(column)] += weight * vector[_index(column)]


@step
def _squared_distance(x: Floats, y: Floats) -> float:
    a = b = c = d = np.float32(0)  # four sums at once, for a length that is a multiple of four
    for at in range(0, len(x), 4):
        a, b = a + (x[at] - y[at]) ** 2, b + (x[at + 1] - y[at + 1]) ** 2
        c, d = c + (x[at + 2] - y[at + 2]) ** 2, d + (x[at + 3] - y[at + 3]) ** 2
    return float(a + b + c + d)


@kernel
def cast_votes(vectors: Floats, strata: Longs, sizes: Longs, means: Floats) -> None:
    """Centre the rows on their stratum's mean, scale them to unit length, and centre them again."""
    for is_first in (True, False):
        means[:] = 0
        for row in range(len(vectors)):
            _add(means[strata[row]], vectors[row], np.float32(1 / sizes[strata[row]]))
        for row in range(len(vectors)):
            square = _squared_distance(vectors[row], means[strata[row]])
            _add(vectors[row], means[strata[row]], np.float32(-1))
            if is_first:  # a row at its mean has no direction, only rounding errors
                factor = np.float32(1 / np.sqrt(square) if square > 1e-10 else 0)
                for column in range(vectors.shape[1]):
                    vectors[row, column] *= factor


@kernel
def shuffled_gaps(
    vectors: Floats, slots: Longs, ends: Longs, edges: Longs, splits: Longs, scales: Floats, seed: int,
    order: Longs, sums: Floats, gaps: Floats,
) -> None:  # fmt: skip
    """The largest `scale * |sum of the rows between two edges|^2`, as the rows stand and after each shuffle.

    `edges` rise from 0, and each column of `splits` has the indices of two of them.
    Rows change places only within a stratum: `slots` lists the places stratum by stratum, and `ends[i]` is
    where the stratum of `slots[i]` ends in it. `order` starts as 0, 1, 2..., and `sums` as zeros.
    """
    state = _mixed(np.uint64(seed))
    for shuffle in range(len(gaps)):
        for index in range(len(slots) if shuffle else 0):  # Fisher and Yates
            if slots[index] >= edges[-1]:  # the order past the last edge does not matter
                continue
            state += np.uint64(0x9E3779B97F4A7C15)
            choices = np.uint64(ends[index] - index)
            drawn = _index(index) + ((_mixed(state) >> np.uint64(32)) * choices >> np.uint64(32))
            here, there = _index(slots[index]), _index(slots[drawn])
            order[here], order[there] = order[there], order[here]
        for edge in range(1, len(edges)):
            for column in range(sums.shape[1]):
                sums[edge, column] = sums[edge - 1, column]
            for place in range(edges[edge - 1], edges[edge]):
                _add(sums[edge], vectors[_index(order[place])], np.float32(1))
        gaps[shuffle] = 0
        for split in range(len(scales)):
            gap = _squared_distance(sums[splits[0, split]], sums[splits[1, split]]) * scales[split]
            gaps[shuffle] = max(gaps[shuffle], gap)

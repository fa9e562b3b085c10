"""The chance test's inner loops: context counts, the vectors of uses, and shuffles."""

import numpy as np
from numpy.typing import NDArray

from lexshift.kernels.jit import kernel, step

Ints = NDArray[np.int32]
Longs = NDArray[np.int64]
Floats = NDArray[np.float32]
Hashes = NDArray[np.uint64]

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
def _square(vector: Floats) -> float:
    a = b = c = d = np.float32(0)  # four sums at once, for a length that is a multiple of four
    for column in range(0, len(vector), 4):
        a, b = a + vector[column] ** 2, b + vector[column + 1] ** 2
        c, d = c + vector[column + 2] ** 2, d + vector[column + 3] ** 2
    return float(a + b + c + d)


@kernel
def hash_spans(tokens: Ints, starts: Longs, ends: Longs, hashes: Hashes) -> None:
    """A hash of each `tokens[start:end]`."""
    for span in range(len(starts)):
        state = np.uint64(0)
        for position in range(starts[span], ends[span]):
            state = _mixed(state + np.uint64(tokens[position] + 1))
        hashes[span] = state


@kernel
def count_neighbours(
    tokens: Ints, starts: Longs, ends: Longs, rows: Ints, window: int, counts: Floats
) -> None:
    """Count these sentences' pairs of words within `window`, as far as `counts` has their rows."""
    for sentence in range(len(starts)):
        start, end = starts[sentence], ends[sentence]
        for position in range(start, end):
            row = rows[tokens[position]]
            if row >= counts.shape[0]:
                continue
            for other in range(max(start, position - window), min(end, position + window + 1)):
                column = rows[_index(tokens[_index(other)])]
                if other != position and column < counts.shape[1]:
                    counts[_index(row), _index(column)] += 1


@kernel
def mean_uses(windows: Ints, bounds: Longs, topical: Floats, local: Floats, means: Floats) -> None:
    """Add to `means[i]` the mean vector of the uses `bounds[i]` to `bounds[i + 1]`.

    A row of `windows` has the words around a use, as rows of the two tables. Its vector is the sum of their
    `topical` vectors, followed by the `local` vector of each of the words in the middle of the window.
    """
    wide, narrow = topical.shape[1], local.shape[1]
    places = (means.shape[1] - wide) // narrow
    for group in range(len(means)):
        share = np.float32(1 / (bounds[group + 1] - bounds[group]))
        for use in range(bounds[group], bounds[group + 1]):
            for word in windows[use]:
                _add(means[group, :wide], topical[word], share)
            for place in range(places):
                word = windows[use, (windows.shape[1] - places) // 2 + place]
                _add(means[group, wide + place * narrow :], local[word], share)


@kernel
def cast_votes(vectors: Floats, strata: Longs, sizes: Longs, means: Floats) -> None:
    """Centre the rows on their stratum's mean, scale them to unit length, and centre them again."""
    for is_first in (True, False):
        means[:] = 0
        for row in range(len(vectors)):
            _add(means[strata[row]], vectors[row], np.float32(1 / sizes[strata[row]]))
        for row in range(len(vectors)):
            _add(vectors[row], means[strata[row]], np.float32(-1))
            if is_first:
                square = _square(vectors[row])  # a row at its mean has no direction, only rounding errors
                factor = np.float32(1 / np.sqrt(square) if square > 1e-10 else 0)
                for column in range(vectors.shape[1]):
                    vectors[row, column] *= factor


@kernel
def shuffled_gaps(
    vectors: Floats, slots: Longs, ends: Longs, splits: Longs, scales: Floats, seed: int,
    order: Longs, total: Floats, gaps: Floats,
) -> None:  # fmt: skip
    """The largest `scale * |sum of the rows before a split|^2`: as they stand, and after each shuffle.

    Rows change places only within a stratum: `slots` lists the places stratum by stratum, and `ends[i]` is
    where the stratum of `slots[i]` ends in it. `order` starts as 0, 1, 2..., and `total` is scratch.
    """
    state = _mixed(np.uint64(seed))
    for shuffle in range(len(gaps)):
        for index in range(len(slots) if shuffle else 0):  # Fisher and Yates
            if slots[index] >= splits[-1]:  # the order past the last split does not matter
                continue
            state += np.uint64(0x9E3779B97F4A7C15)
            choices = np.uint64(ends[index] - index)
            drawn = _index(index) + ((_mixed(state) >> np.uint64(32)) * choices >> np.uint64(32))
            here, there = _index(slots[index]), _index(slots[drawn])
            order[here], order[there] = order[there], order[here]
        total[:] = 0
        largest, done = 0.0, 0
        for split in range(len(splits)):
            for place in range(done, splits[split]):
                _add(total, vectors[_index(order[place])], np.float32(1))
            largest, done = max(largest, _square(total) * scales[split]), splits[split]
        gaps[shuffle] = largest

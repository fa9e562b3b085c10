"""Everything random in word2vec: which tokens stay, how far each window reaches, and the negatives.

Drawing a whole batch ahead leaves the training step deterministic, and tells it which rows to prefetch.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from lexshift.kernels.jit import kernel, step
from lexshift.kernels.simd import prefetch

GROUP = 6
"""Output rows trained together: as many as fit in the registers beside their updates."""

_TABLE_ROWS_PER_LINE = 5
_ONE = 2**32  # probabilities are compared with 32 random bits


class Lexicon(NamedTuple):
    """What the sampler knows of the words. The first three are indexed by token id."""

    keep: NDArray[np.uint32]
    """The chance that a token stays, from `as_bits`; zero for words outside the vocabulary."""
    input_rows: NDArray[np.int32]
    output_rows: NDArray[np.int32]
    negatives: NDArray[np.uint32]
    """From `alias_table`."""


class Batch(NamedTuple):
    """The positions to train, one entry each."""

    inputs: NDArray[np.int32]
    """The input row of the word at this position."""
    windows: NDArray[np.int32]
    """The first position of its window, and the one past the last."""
    outputs: NDArray[np.int32]
    """Its own output row, then its negatives, then its own row again up to a multiple of `GROUP`."""


def as_bits(probabilities: NDArray[np.floating]) -> NDArray[np.uint32]:
    return np.minimum(probabilities * _ONE, _ONE - 1).astype(np.uint32)


def alias_table(weights: NDArray[np.floating]) -> NDArray[np.uint32]:
    """Walker's table, to draw rows in proportion to `weights` with one look-up each.

    Row `i` holds the chance of keeping `i`, `i` itself, and the row to take otherwise. It stays in the
    cache, which word2vec's table of 10^8 entries does not.
    """
    shares = weights * (len(weights) / weights.sum())
    aliases = np.arange(len(weights))
    _pair_up(shares, aliases, np.flatnonzero(shares < 1), np.flatnonzero(shares >= 1))
    return np.column_stack([as_bits(shares), np.arange(len(weights)), aliases]).astype(np.uint32)


def draw_batch(
    tokens: NDArray[np.int32],
    offsets: NDArray[np.int64],
    lexicon: Lexicon,
    window: int,
    negatives: int,
    seed: int,
) -> Batch:
    """Sample the sentences `tokens[offsets[i]:offsets[i + 1]]`."""
    size = int(offsets[-1] - offsets[0])
    columns = -(-(1 + negatives) // GROUP) * GROUP
    batch = Batch(
        np.empty(size, np.int32), np.empty((size, 2), np.int32), np.empty((size, columns), np.int32)
    )
    kept = _draw(tokens, offsets, *lexicon, window, negatives, np.uint64(seed), *batch)
    batch.outputs[:kept, 1 + negatives :] = batch.outputs[:kept, :1]
    return Batch(*(array[:kept] for array in batch))


@kernel
def _pair_up(
    shares: NDArray[np.float64],
    aliases: NDArray[np.int64],
    light: NDArray[np.int64],
    heavy: NDArray[np.int64],
) -> None:
    """Top up each light row from a heavy one; a heavy row that turns light is topped up from the next."""
    giver = 0
    for taker in light:
        while giver < len(heavy):
            aliases[taker] = heavy[giver]
            shares[heavy[giver]] -= 1 - shares[taker]
            if shares[heavy[giver]] >= 1:
                break
            taker = heavy[giver]
            giver += 1


@step
def _random(state: np.uint64) -> tuple[np.uint64, np.uint64, np.uint64]:
    """SplitMix64: the next state, and two numbers of 32 random bits."""
    state += np.uint64(0x9E3779B97F4A7C15)
    bits = (state ^ (state >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    bits = (bits ^ (bits >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    bits ^= bits >> np.uint64(31)
    return state, bits >> np.uint64(32), bits & np.uint64(_ONE - 1)


@step
def _below(limit: int, bits: np.uint64) -> int:
    return np.int64((bits * np.uint64(limit)) >> np.uint64(32))  # type: ignore[return-value]


@kernel
def _draw(
    tokens: NDArray[np.int32],
    offsets: NDArray[np.int64],
    keep: NDArray[np.uint32],
    input_rows: NDArray[np.int32],
    output_rows: NDArray[np.int32],
    table: NDArray[np.uint32],
    window: int,
    negatives: int,
    state: np.uint64,
    inputs: NDArray[np.int32],
    windows: NDArray[np.int32],
    outputs: NDArray[np.int32],
) -> int:
    # Training has pushed the table out of the CPU's cache. Fetching it in order is faster than at random.
    for row in range(0, min(len(table), len(inputs) * negatives), _TABLE_ROWS_PER_LINE):
        prefetch(table, (row, 0))
    kept = 0
    for sentence in range(len(offsets) - 1):
        first = kept
        for index in range(offsets[sentence], offsets[sentence + 1]):
            token = tokens[index]
            state, chance, _ = _random(state)
            inputs[kept], outputs[kept, 0] = input_rows[token], output_rows[token]
            kept += chance < keep[token]  # a dropped token is overwritten: no branch to mispredict
        if kept - first < 2:  # a lone word has no neighbour to learn from
            kept = first
        for position in range(first, kept):
            state, bits, _ = _random(state)
            radius = 1 + _below(window, bits)
            windows[position, 0] = max(first, position - radius)
            windows[position, 1] = min(kept, position + radius + 1)
            for slot in range(1, negatives + 1):
                state, bits, chance = _random(state)
                row = _below(len(table), bits)
                outputs[position, slot] = table[row, 1 + (chance >= table[row, 0])]  # again no branch
    return kept

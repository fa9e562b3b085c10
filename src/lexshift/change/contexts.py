"""A word's company in each document, as a vector. It needs no model, and never sees the periods.

The words of the pooled text get small vectors (PPMI, reduced by SVD). A use is the sum of the vectors around
it, which tells its topic, joined with its four nearest neighbours' in their places, which tell its grammar.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from lexshift.change.run import Floats, Ids
from lexshift.corpus.corpus import Corpus
from lexshift.corpus.units import Units
from lexshift.models.space import normalise

WINDOW = 5
_STEPS = np.array([step for step in range(-WINDOW, WINDOW + 1) if step])
_WORDS, _CONTEXTS = 10_000, 800  # the commonest words get a vector, from their counts beside the commonest
_COUNTING_WINDOW = 4
_COUNTED_TOKENS = 10_000_000
_TOPICAL_DIM, _LOCAL_DIM, _LOCAL_PLACES = 64, 24, 4
_COMMON_SHARE = 0.001  # a word this common counts half in the sum
_SAMPLED_USES = 1_000
_BATCH_USES = 3_000_000

Matrix = NDArray[np.float32]


class Embedding(NamedTuple):
    """`rows` gives each corpus id its row in the tables. The last row is zeros, for no word or a rare one."""

    rows: NDArray[np.int32]
    topical: Matrix
    local: Matrix


@dataclass(frozen=True)
class Company:
    """One word's uses, summed up by unit. Uses in a passage that the period has had already are left out.

    Attributes
    ----------
    units, periods, vectors : each unit that uses the word, in order; its period; its uses' mean vector.
    repeated : for each period asked for, the share of the word's uses that were left out as repeats.
    busiest, busiest_uses : for each period asked for, the unit with the most uses, and their number.
    """

    units: Ids
    periods: Ids
    vectors: Matrix
    repeated: Floats
    busiest: Ids
    busiest_uses: Ids


def embed(corpus: Corpus) -> Embedding:
    from lexshift.kernels.contexts import count_neighbours

    totals = corpus.counts.sum(axis=0)
    common = np.argsort(-totals, kind="stable")[:_WORDS]
    rows = np.full(len(totals) + 1, len(common), np.int32)  # one more, for the id -1
    rows[common] = np.arange(len(common))
    counts = np.zeros((len(common), min(len(common), _CONTEXTS)), np.float32)
    stride = 1 + int(totals.sum()) // _COUNTED_TOKENS
    for period in range(len(corpus.periods)):
        offsets = corpus.offsets(period)
        starts, ends = (np.array(bounds[::stride]) for bounds in (offsets[:-1], offsets[1:]))
        count_neighbours(corpus.tokens(period), starts, ends, rows, _COUNTING_WINDOW, counts)

    by_word, by_context = counts.sum(axis=1, keepdims=True), counts.sum(axis=0) ** 0.75
    counts *= by_context.sum() / np.maximum(by_context, 1)
    counts /= np.maximum(by_word, 1)
    ppmi = normalise(np.log(np.maximum(counts, 1, out=counts), out=counts))
    ppmi -= ppmi.mean(axis=0)
    values, axes = np.linalg.eigh(ppmi.T @ ppmi)
    leading = np.argsort(-values)[:_TOPICAL_DIM]
    vectors = np.zeros((len(common) + 1, _TOPICAL_DIM), np.float32)
    vectors[:-1, : len(leading)] = ppmi @ (axes[:, leading] / np.maximum(values[leading], 1e-6) ** 0.25)
    weights = np.append(_COMMON_SHARE / (_COMMON_SHARE + totals[common] / totals.sum()), 0).astype(np.float32)
    local = normalise(vectors[:, :_LOCAL_DIM].copy())
    return Embedding(rows, normalise(vectors) * weights[:, None], local)


def companies(corpus: Corpus, embedding: Embedding, units: Units, ids: Ids) -> Iterator[Company]:
    """The company of each of these distinct words, in the periods of `units`."""
    loads = corpus.counts[list(units.periods)][:, ids].sum(axis=0).cumsum() // _BATCH_USES
    for batch in np.split(ids, np.flatnonzero(np.diff(loads)) + 1):
        yield from _of_batch(corpus, embedding, units, batch)


def count_repeats(corpus: Corpus, periods: Sequence[int]) -> int:
    """How many sentences, long enough not to recur by chance, repeat an earlier one of their period."""
    repeats = 0
    for period in periods:
        offsets = corpus.offsets(period)
        long = np.flatnonzero(np.diff(offsets) > WINDOW)
        hashes = np.sort(_hashes(corpus.tokens(period), offsets[long], offsets[long + 1]))
        repeats += int((hashes[1:] == hashes[:-1]).sum())
    return repeats


def _of_batch(corpus: Corpus, embedding: Embedding, units: Units, ids: Ids) -> Iterator[Company]:
    from lexshift.kernels.contexts import mean_uses

    parts = [_uses(corpus, embedding, units, index, ids) for index in range(len(units.periods))]
    words, unit_of, windows, repeated, busiest, busiest_uses = (
        np.concatenate(p) for p in zip(*parts, strict=True)
    )
    pairs = words * len(units.names) + unit_of
    order = np.argsort(pairs, kind="stable")
    starts = np.flatnonzero(np.diff(pairs[order], prepend=-1, append=-1))  # of each word's uses in each unit
    users, used = np.divmod(pairs[order[starts[:-1]]], len(units.names))
    bounds, windows = np.searchsorted(users, np.arange(len(ids) + 1)).tolist(), windows[order]
    for word, (first, last) in enumerate(pairwise(bounds)):
        means = np.zeros((last - first, _TOPICAL_DIM + _LOCAL_PLACES * _LOCAL_DIM), np.float32)
        mean_uses(windows, starts[first : last + 1], embedding.topical, embedding.local, means)
        by_period = (values[word :: len(ids)] for values in (repeated, busiest, busiest_uses))
        yield Company(used[first:last], units.period_of[used[first:last]], means, *by_period)


def _uses(
    corpus: Corpus, embedding: Embedding, units: Units, index: int, ids: Ids
) -> tuple[NDArray[Any], ...]:
    """One period's sampled uses (word's place in `ids`, unit, window), and each word's three tallies."""
    period = units.periods[index]
    tokens, offsets = corpus.tokens(period), corpus.offsets(period)
    place_of = np.zeros(len(corpus.words), np.int64)
    place_of[ids] = np.arange(len(ids))
    positions = corpus.positions(period, ids)
    words, unit_of = place_of[tokens[positions]], units.at(index, positions)

    pairs, uses = np.unique(words * len(units.names) + unit_of, return_counts=True)
    busiest, busiest_uses, rising = *np.zeros((2, len(ids)), np.int64), np.argsort(uses, kind="stable")
    users, used = np.divmod(pairs[rising], len(units.names))
    busiest[users], busiest_uses[users] = used, uses[rising]  # the last one written is the largest

    # Multiples of the golden ratio sample evenly, and do not depend on which other words were asked for.
    room = max(_SAMPLED_USES // len(units.periods), 10)
    kept = positions * 0.6180339887498949 % 1 * corpus.counts[period, ids][words] < room
    positions, words, unit_of = positions[kept], words[kept], unit_of[kept]
    sentences = offsets.searchsorted(positions, "right")
    starts = np.maximum(offsets[sentences - 1], positions - WINDOW)
    ends = np.minimum(offsets[sentences], positions + WINDOW + 1)
    passages = _hashes(tokens, starts, ends) + (positions - starts).astype(np.uint64)
    kept = np.sort(np.unique(passages, return_index=True)[1])
    sampled = np.bincount(words, minlength=len(ids))
    repeated = (sampled - np.bincount(words[kept], minlength=len(ids))) / np.maximum(sampled, 1)

    windows = np.empty((len(kept), len(_STEPS)), np.int32)
    positions, starts, ends = positions[kept], starts[kept], ends[kept]
    for column, step in enumerate(_STEPS):
        inside = (positions + step >= starts) & (positions + step < ends)
        windows[:, column] = embedding.rows[np.where(inside, tokens.take(positions + step, mode="clip"), -1)]
    return words[kept], unit_of[kept], windows, repeated, busiest, busiest_uses


def _hashes(tokens: NDArray[np.int32], starts: Ids, ends: Ids) -> NDArray[np.uint64]:
    from lexshift.kernels.contexts import hash_spans

    hashes = np.empty(len(starts), np.uint64)
    hash_spans(tokens, starts, ends, hashes)
    return hashes

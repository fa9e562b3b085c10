"""A word's nearest words in each period, and the words that stand in its place in another."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from lexshift.corpus.corpus import Corpus
from lexshift.corpus.derived import once_a_corpus
from lexshift.corpus.splits import DICTIONARY_MIN_COUNT, Ids
from lexshift.models.space import Space, blocks
from lexshift.uses.contexts import is_presentable

_TOKENS_PER_USE = 100_000
_HIGHEST_FLOOR = 50
_FEWEST_CANDIDATES = 200


@once_a_corpus
def presentable(corpus: Corpus) -> NDArray[np.bool_]:
    return np.array(list(map(is_presentable, corpus.words)), bool)


def candidates(corpus: Corpus, space: Space, period: int, allowed: NDArray[np.bool_]) -> Ids:
    """The words that may be neighbours in this period. Rare words lie near everything, and explain nothing.

    The floor is on the period's own counts: under `tr`, a vector is shared by periods that hardly use it.
    """
    counts = corpus.counts[period, space.ids]
    floor = np.clip(corpus.sizes[period] // _TOKENS_PER_USE, DICTIONARY_MIN_COUNT, _HIGHEST_FLOOR)
    documents = min(3, 1 + len(corpus.document_starts(period)) // 20)
    usual = allowed[space.ids] & (counts >= DICTIONARY_MIN_COUNT)
    strict = usual & (counts >= floor) & (corpus.document_counts[period, space.ids] >= documents)
    kept = strict if strict.sum() >= _FEWEST_CANDIDATES else usual if usual.any() else counts > 0
    return np.asarray(space.ids[kept])


def nearest(queries: NDArray[np.float32], space: Space, pool: Ids, k: int) -> Sequence[dict[int, float]]:
    """Each unit vector's `k` nearest words of `pool`, in order, with their cosines; none for zeros."""
    vectors, found = space.unit(pool), []
    for block in blocks(len(queries), 256):
        for query, cosines in zip(queries[block], queries[block] @ vectors.T, strict=True):
            top = np.argpartition(-cosines, k)[:k] if k < len(pool) else np.arange(len(pool))
            top = top[np.lexsort((top, -cosines[top]))] if query.any() else top[:0]
            found.append(dict(zip(pool[top].tolist(), cosines[top].tolist(), strict=True)))
    return found

"""The encoder `corpus`: built from the text itself, so it needs no download and serves any language."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray
from threadpoolctl import threadpool_limits

from lexshift.corpus.derived import Arrays
from lexshift.corpus.order import word_hashes
from lexshift.corpus.text import Text
from lexshift.corpus.uses import Uses
from lexshift.encoders.base import Encoder, Vectors, unit
from lexshift.files import digest
from lexshift.progress import Advance, unseen

if TYPE_CHECKING:
    from scipy.sparse import csr_array

NAME = "corpus"

_REVISION = 2
_WORDS, _CONTEXTS, _DIM, _MIN_COUNT = 30_000, 5_000, 100, 3
_COUNTING_WINDOW = 5
_BLOCK_WORDS = 2_000  # whose counts are in memory at once
_COMMON_SHARE = 0.001  # a word this common counts half
_WINDOW = 10
_PLACE_DIM, _PLACE_WEIGHT = 32, 0.4
_CUT = 0.7


@dataclass(frozen=True)
class CorpusEncoder(Encoder):
    """A use is the sum of the vectors of `window` words to each side. Near and rare words weigh more.

    Those of its two neighbours are joined to that in their places, for its grammar. The words' vectors come
    from all periods together. Summing them is quicker than reading a cache would be, so uses are not stored.
    """

    window: int | None = None

    @property
    def identity(self) -> str:
        return digest(NAME, self.window or _WINDOW)

    @property
    def cut(self) -> float:
        return _CUT

    @property
    def follows_topics(self) -> bool:
        return True

    @property
    def is_projected(self) -> bool:
        return True

    def encode(self, uses: Uses, advance: Advance = unseen) -> Vectors:
        from scipy.sparse import csr_array

        corpus, window = uses.corpus, self.window or _WINDOW
        embedding = _stored_embedding(corpus)
        steps = np.array([*range(-window, 0), *range(1, window + 1)])
        rows, vectors = embedding["rows"][uses.neighbours(steps)], embedding["vectors"]
        weights = np.abs(steps).astype(np.float32) ** -0.5 * embedding["weights"][rows]
        starts = np.arange(0, rows.size + 1, len(steps), dtype=np.int32)
        topic = unit(csr_array((weights.ravel(), rows.ravel(), starts), (len(rows), len(vectors))) @ vectors)
        places = [_PLACE_WEIGHT * unit(vectors[rows[:, at], :_PLACE_DIM]) for at in (window - 1, window)]
        advance(len(uses))
        return np.hstack([topic, *places])


def _stored_embedding(corpus: Text) -> Arrays:
    return corpus.derived.get("word-vectors", _REVISION, lambda: _embedding(corpus))


def _embedding(corpus: Text) -> Arrays:
    """`rows` gives each word id its row of `vectors` and `weights`. Rare words and -1 share one of zeros."""
    totals = corpus.counts.sum(axis=0)
    totals[list(corpus.doubts)] = 0  # a form that hides two words in one period is no fair context for others
    common = np.lexsort((word_hashes(corpus), -totals))[: min(_WORDS, max(2, (totals >= _MIN_COUNT).sum()))]
    rows = np.full(len(totals) + 1, len(common), np.int32)
    rows[common] = np.arange(len(common))
    weights = np.append(_COMMON_SHARE / (_COMMON_SHARE + totals[common] / totals.sum()), 0)
    with threadpool_limits(1):
        vectors = _reduced_ppmi(_counts(corpus, rows, len(common)))
    return {"rows": rows, "vectors": vectors, "weights": weights.astype(np.float32)}


def _counts(corpus: Text, rows: NDArray[np.int32], words: int) -> "csr_array":
    """How often each word has each of the commonest near it in a sentence."""
    from scipy.sparse import csr_array, vstack

    from lexshift.kernels.sparse import count_neighbours

    blocks = []
    for first in range(0, words, _BLOCK_WORDS):
        counts = np.zeros((min(_BLOCK_WORDS, words - first), min(words, _CONTEXTS)), np.float32)
        for period in range(len(corpus.periods)):
            count_neighbours(
                corpus.tokens(period), corpus.offsets(period), rows, first, _COUNTING_WINDOW, counts
            )
        cells = np.flatnonzero(counts > 0)  # several times as quick as SciPy's own search for them
        blocks.append(csr_array((counts.ravel()[cells], np.divmod(cells, counts.shape[1])), counts.shape))
    return vstack(blocks, "csr")


def _reduced_ppmi(counts: "csr_array") -> Vectors:
    """Unit vectors, and a last row of zeros."""
    from sklearn.utils.extmath import randomized_svd

    by_word, by_context = counts.sum(axis=1), counts.sum(axis=0) ** 0.75
    expected = np.repeat(by_word, np.diff(counts.indptr)) * by_context[counts.indices]
    counts.data = np.log(np.maximum(counts.data * by_context.sum() / expected, 1))
    counts.eliminate_zeros()
    axes, sizes, _ = randomized_svd(counts, min(_DIM, *counts.shape), n_iter=3, random_state=0)
    reduced = unit(axes * np.sqrt(sizes))
    vectors = np.zeros((len(reduced) + 1, _DIM), np.float32)
    vectors[:-1, : len(sizes)] = unit(reduced - reduced.mean(axis=0))
    return vectors

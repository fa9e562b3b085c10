"""The encoder `corpus`: built from the text itself, so it needs no download and serves any language."""

from dataclasses import dataclass
from typing import TYPE_CHECKING
from weakref import WeakKeyDictionary

import numpy as np
from filelock import FileLock
from numpy.typing import NDArray
from threadpoolctl import threadpool_limits

from lexshift.corpus.corpus import Corpus
from lexshift.corpus.storage import chunks
from lexshift.corpus.uses import Uses
from lexshift.encoders.base import Encoder, Vectors, unit
from lexshift.files import Format, digest

if TYPE_CHECKING:
    from scipy.sparse import csr_array

NAME = "corpus"

_WORD_VECTORS = Format("lexshift word vectors", 1)
_WORDS, _CONTEXTS, _DIM, _MIN_COUNT = 30_000, 5_000, 100, 3
_COUNTING_WINDOW = 5
_COMMON_SHARE = 0.001  # a word this common counts half
_WINDOW = 10
_PLACE_DIM, _PLACE_WEIGHT = 32, 0.4
_CUT = 0.9

_in_memory = WeakKeyDictionary[Corpus, Vectors]()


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
    def is_projected(self) -> bool:
        return True

    def encode(self, uses: Uses) -> Vectors:
        corpus, window = uses.corpus, self.window or _WINDOW
        steps, totals = np.array([*range(-window, 0), *range(1, window + 1)]), corpus.counts.sum(axis=0)
        words = uses.around(steps)
        words[words == uses.around(np.zeros(1, np.int64))] = -1
        around = _word_vectors(corpus)[_rows(corpus)[words]]
        weights = np.abs(steps) ** -0.5 * _COMMON_SHARE / (_COMMON_SHARE + totals[words] / totals.sum())
        topic = unit(np.einsum("us,usd->ud", weights.astype(np.float32), around))
        places = [_PLACE_WEIGHT * unit(around[:, at, :_PLACE_DIM]) for at in (window - 1, window)]
        return np.hstack([topic, *places])


def _rows(corpus: Corpus) -> NDArray[np.int64]:
    """Each word id's row, the commonest first. A rare word and the id -1 get -1, a row of zeros."""
    totals = corpus.counts.sum(axis=0)
    common = np.argsort(-totals, kind="stable")[: min(_WORDS, max(2, (totals >= _MIN_COUNT).sum()))]
    rows = np.full(len(totals) + 1, -1)
    rows[common] = np.arange(len(common))
    return rows


def _word_vectors(corpus: Corpus) -> Vectors:
    """They depend on no seed, so the first process that needs them makes them for all."""
    if corpus not in _in_memory:
        folder = corpus.scratch / f"word-vectors-{corpus.digest}"
        with FileLock(folder.with_suffix(".lock")):
            if not _WORD_VECTORS.is_whole(folder):
                with _WORD_VECTORS.write(folder) as draft, threadpool_limits(1):
                    np.save(draft.path / "vectors.npy", _reduced_ppmi(_counts(corpus)))
            _in_memory[corpus] = np.load(folder / "vectors.npy")
    return _in_memory[corpus]


def _counts(corpus: Corpus) -> "csr_array":
    """How often each word has each of the commonest near it in a sentence."""
    from scipy.sparse import csr_array

    rows = _rows(corpus).astype(np.int32)
    shape = rows.max() + 1, min(rows.max() + 1, _CONTEXTS)
    counts = csr_array(shape, dtype=np.float32)
    for period in range(len(corpus.periods)):
        for start, tokens in chunks(corpus.tokens(period)):
            own, sentences = (
                rows[tokens],
                corpus.offsets(period).searchsorted(start + np.arange(len(tokens)), "right"),
            )
            for step in range(1, _COUNTING_WINDOW + 1):
                is_pair = (sentences[step:] == sentences[:-step]) & (own[step:] >= 0) & (own[:-step] >= 0)
                left, right = own[:-step][is_pair], own[step:][is_pair]
                words, contexts = np.concatenate([left, right]), np.concatenate([right, left])
                kept = contexts < shape[1]
                counts += csr_array((np.ones(kept.sum(), np.float32), (words[kept], contexts[kept])), shape)
    return counts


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

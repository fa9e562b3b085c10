"""Which uses are encoded, and which words stand for the corpus at large."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from lexshift.corpus.corpus import Corpus
from lexshift.corpus.uses import Uses

Ids = NDArray[np.int64]

_POOL = 2  # samples
_INNER_SAMPLES = 4  # for all the periods between the first and the last
_FUNCTION_WORDS = 100
_AMPLE_USES, _FEWEST_USES = 20, 5


def sample_uses(corpus: Corpus, word: int, size: int, seed: int) -> Uses:
    """Up to `size` uses of the first and of the last period, and fewer of each if there are many between.

    Every seed draws from one pool of twice as many, so ten runs encode at most twice as much as one.
    """
    uses, inner = candidate_uses(corpus, word), len(corpus.periods) - 2
    is_end = _is_end(uses)
    inner_size = min(size, max(1, _INNER_SAMPLES * size // max(1, inner)))
    parts = (uses.select(is_end), size), (uses.select(~is_end), inner_size)
    sample = joined([part.sample(_POOL * n).sample(n, seed) for part, n in parts])
    return sample.select(np.lexsort(np.array([sample.positions, sample.periods])))


def sample_of_ends(corpus: Corpus, word: int, size: int) -> Uses:
    """Up to `size` uses of the first and of the last period, always the same."""
    uses = candidate_uses(corpus, word)
    return uses.select(_is_end(uses)).sample(size)


def candidate_uses(corpus: Corpus, word: int) -> Uses:
    """All of a word's uses or, where the input marked some, as a benchmark does, only those."""
    uses = corpus.uses(word)
    return uses.select(uses.is_marked) if uses.is_marked.any() else uses


def ordinary_words(corpus: Corpus, count: int) -> Ids:
    """Random words of the dictionary, always the same, and if possible neither rare nor function words."""
    smaller = corpus.counts[[0, -1]].min(axis=0)
    ids = np.random.default_rng(0).permutation(np.flatnonzero(smaller > 0))
    is_frequent = np.isin(ids, np.argsort(-corpus.counts.sum(axis=0), kind="stable")[:_FUNCTION_WORDS])
    is_odd = np.array(
        [len(corpus.words[word]) < 2 or not corpus.words[word][0].isalpha() for word in ids], bool
    )
    # Each key decides only where those after it are equal.
    keys = [-np.minimum(smaller[ids], _AMPLE_USES), is_frequent | is_odd, smaller[ids] < _FEWEST_USES]
    return np.asarray(ids[np.lexsort(keys)[:count]])


def joined(parts: Sequence[Uses]) -> Uses:
    periods, positions = [part.periods for part in parts], [part.positions for part in parts]
    return Uses(parts[0].corpus, np.concatenate(periods), np.concatenate(positions))


def _is_end(uses: Uses) -> NDArray[np.bool_]:
    return np.isin(uses.periods, [0, len(uses.corpus.periods) - 1])

"""Which uses are looked at, and which words stand for the corpus at large."""

from collections.abc import Iterator

import numpy as np

from lexshift.corpus.corpus import Corpus
from lexshift.corpus.splits import DICTIONARY_MIN_COUNT, Ids, smaller_counts
from lexshift.corpus.uses import Uses

_INNER_SAMPLES = 4  # for all the periods between the first and the last
_FUNCTION_WORDS = 100
_AMPLE_USES = 20
_BATCH_USES = 3_000_000


def sample_uses(corpus: Corpus, word: int, size: int) -> Uses:
    """Up to `size` of a word's uses in each period, but fewer if many lie between the first and the last.

    Where the input marked some, only those are sampled.
    """
    uses, sizes = corpus.uses(word), np.full(len(corpus.periods), size)
    sizes[1:-1] = np.clip(_INNER_SAMPLES * size // max(1, len(sizes) - 2), 1, size)
    return (uses.select(uses.is_marked) if uses.is_marked.any() else uses).sample(sizes)


def in_batches(corpus: Corpus, ids: Ids) -> Iterator[tuple[Ids, Uses]]:
    """Some of these distinct words at a time with all their uses, so that memory does not grow with them."""
    loads = corpus.counts[:, ids].sum(axis=0).cumsum() // _BATCH_USES
    for batch in np.split(ids, np.flatnonzero(np.diff(loads)) + 1) if len(ids) else ():
        yield batch, corpus.uses_of_any(batch)


def ordinary_words(corpus: Corpus, count: int) -> Ids:
    """Random words of the dictionary, always the same, and if possible neither rare nor function words."""
    smaller = smaller_counts(corpus)
    ids = np.random.default_rng(0).permutation(np.flatnonzero(smaller > 0))
    is_frequent = np.isin(ids, _by_frequency(corpus)[:_FUNCTION_WORDS])
    is_odd = np.array(
        [len(corpus.words[word]) < 2 or not corpus.words[word][0].isalpha() for word in ids], bool
    )
    # Each key decides only where those after it are equal.
    keys = [-np.minimum(smaller[ids], _AMPLE_USES), is_frequent | is_odd, smaller[ids] < DICTIONARY_MIN_COUNT]
    return np.asarray(ids[np.lexsort(keys)[:count]])


def common_words(corpus: Corpus, count: int) -> Ids:
    """The commonest words, without the function words if there are enough others."""
    ids = _by_frequency(corpus)
    ids = ids[corpus.counts[:, ids].max(axis=0) >= DICTIONARY_MIN_COUNT]
    return np.asarray(ids[: count + _FUNCTION_WORDS][-count:])


def _by_frequency(corpus: Corpus) -> Ids:
    return np.argsort(-corpus.counts.sum(axis=0), kind="stable")

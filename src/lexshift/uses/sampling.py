"""Which uses are looked at, and which words stand for the corpus at large."""

from collections.abc import Iterator
from itertools import islice

import numpy as np

from lexshift.corpus.corpus import Corpus
from lexshift.corpus.derived import once_a_corpus
from lexshift.corpus.order import in_document_order, word_hashes
from lexshift.corpus.splits import DICTIONARY_MIN_COUNT, Ids, smaller_counts
from lexshift.corpus.uses import Uses

_INNER_SAMPLES = 4  # for all the periods between the first and the last
_FUNCTION_WORDS = 100
_AMPLE_USES = 20
_BATCH_USES = 3_000_000
_TELLING_WORDS = 8  # of a sentence; they and its length tell it from nearly all others


def sample_uses(corpus: Corpus, word: int, size: int) -> Uses:
    """Up to `size` of a word's uses in each period, but fewer if many lie between the first and the last.

    Where the input marked some, only those are sampled.
    """
    uses, sizes = in_document_order(corpus.uses(word)), np.full(len(corpus.periods), size)
    sizes[1:-1] = np.clip(_INNER_SAMPLES * size // max(1, len(sizes) - 2), 1, size)
    return (uses.select(uses.is_marked) if uses.is_marked.any() else uses).sample(sizes)


def sentence_turns(corpus: Corpus, seed: int) -> Ids:
    """Each sentence's place in a random order, with the periods one after another.

    A sentence's lot is drawn from its own words. So it comes as early under other periods, or with more text
    around it, and a search then finds most of its vectors in the cache.
    """
    import pandas as pd

    words, hashes = word_hashes(corpus), []
    for period in range(len(corpus.periods)):
        offsets, tokens = corpus.offsets(period), corpus.tokens(period)
        lengths = np.diff(offsets)
        own = lengths.astype(np.uint64)
        for step in range(_TELLING_WORDS if len(tokens) else 0):
            places = np.minimum(offsets[:-1] + lengths * step // _TELLING_WORDS, len(tokens) - 1)
            own = pd.util.hash_array(own ^ words[tokens[places]])
        hashes.append(own)
    joined = pd.Series(np.concatenate(hashes))
    repeats = joined.groupby(joined).cumcount().to_numpy(np.uint64)  # copies draw lots of their own
    salt = np.random.default_rng(seed).integers(2**63, dtype=np.uint64)
    return np.argsort(np.argsort(pd.util.hash_array((joined.to_numpy() + repeats) ^ salt)))


def in_batches(corpus: Corpus, ids: Ids) -> Iterator[tuple[Ids, Uses]]:
    """Some of these distinct words at a time with all their uses, so that memory does not grow with them."""
    loads = corpus.counts[:, ids].sum(axis=0).cumsum() // _BATCH_USES
    for batch in np.split(ids, np.flatnonzero(np.diff(loads)) + 1) if len(ids) else ():
        yield batch, corpus.uses_of_any(batch)


@once_a_corpus
def ordinary_words(corpus: Corpus, count: int, /) -> Ids:
    """Random words of the dictionary, always the same, and if possible neither rare nor function words."""
    smaller = smaller_counts(corpus)
    ids = np.flatnonzero(smaller > 0)
    ids = ids[np.argsort(word_hashes(corpus)[ids])]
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


def evenly_common_words(corpus: Corpus, count: int) -> Ids:
    """The words that are commonest on both sides of a split, without function words and marked targets."""
    smaller = smaller_counts(corpus)[:-1]
    ids = np.lexsort((word_hashes(corpus), -smaller))[_FUNCTION_WORDS:]
    ids = ids[smaller[ids] >= DICTIONARY_MIN_COUNT].tolist()
    unmarked = (word for word in ids if not (corpus.marks and corpus.uses(word).is_marked.any()))
    return np.fromiter(islice(unmarked, count), np.int64)


def _by_frequency(corpus: Corpus) -> Ids:
    return np.lexsort((word_hashes(corpus), -corpus.counts.sum(axis=0)))

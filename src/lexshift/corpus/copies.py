"""Finding the passages that repeat earlier ones, word for word or with the errors of another scan.

MinHash proposes pairs of similar sentences in time that grows in step with the text, and their edit
distance decides. A run of such sentences is a copy if it is too long to recur by chance or by convention.
"""

from collections.abc import Callable, Iterator
from functools import lru_cache
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from lexshift.corpus.corpus import Corpus
from lexshift.corpus.order import sentence_order, word_hashes
from lexshift.progress import progress

Ids = NDArray[np.int64]
Mask = NDArray[np.bool_]

_SHORTEST_SENTENCE = 6  # tokens; shorter ones neither start a copy nor end it
_BANDS, _AGREEING_BANDS = 24, 2  # of two hashes each; nine in ten pairs with 3% of the letters misread agree
_BLOCK_SENTENCES = 20_000
_MOST_WORDS = 60  # percent
_NEARLY_EQUAL = 85  # percent of the letters
_LETTERS = np.uint64(0xD800)  # the characters below the surrogates, each of which can stand for a word
_LONGEST_GAP = 3  # sentences
_FEWEST_TOKENS, _FEWEST_VERBATIM = 45, 15
_FEWEST_IN_ONE_DOCUMENT = 200  # a refrain is the author's own wording, and no reprint
_MOST_REPRINTED = 0.5


def copied_sentences(corpus: Corpus) -> list[Mask]:
    """For each period, which of its sentences are copies. The earliest of equal passages is not one.

    A passage of an earlier period counts there, unless a period is mostly a reprint, as a new edition is.
    Groups have no order, so each keeps its own earliest copy.
    """
    # Here the sentences are numbered by their dates, through all periods, whatever the order of the files.
    orders = [sentence_order(corpus, period) for period in range(len(corpus.periods))]
    lengths = np.concatenate([np.diff(corpus.offsets(p))[order] for p, order in enumerate(orders)])
    period_of, stored_at = np.repeat(range(len(orders)), list(map(len, orders))), np.concatenate(orders)
    documents = np.concatenate([corpus.document_of(period, order) for period, order in enumerate(orders)])
    document_of = np.cumsum(np.diff(period_of << 32 | documents, prepend=0) != 0)

    @lru_cache(1024)  # a sentence is compared with several
    def wording(sentence: int) -> str:
        return corpus.sentence(period_of[sentence], stored_at[sentence]).text.casefold()

    long = np.flatnonzero(lengths >= _SHORTEST_SENTENCE)
    with progress("Looking for copies", len(long)) as advance:
        bands, done = np.empty((_BANDS, len(long)), np.uint32), 0
        for block in _bands(corpus, orders):
            bands[:, done : done + len(block)], done = block.T, done + len(block)
            advance(len(block))
        pairs, is_same = _similar_pairs(bands, lengths[long].astype(np.int32))
        later, earlier = long[pairs]
        wanted = np.flatnonzero(_share_most_words(corpus, later, earlier, period_of, stored_at))
        wanted = wanted[_may_be_copies(later[wanted], is_same[wanted], lengths, long, document_of)]
        source, is_verbatim = _sources(later[wanted], earlier[wanted], wording, len(lengths))

    is_reprint = (source >= 0) & (period_of[source] != period_of)
    reprinted = np.bincount(period_of, lengths * is_reprint) / corpus.sizes
    source[is_reprint & ((reprinted > _MOST_REPRINTED)[period_of] | bool(corpus.group_by))] = -1

    is_copy, original = np.zeros(len(lengths), bool), _originals(source)
    matched = np.flatnonzero(source >= 0)
    for passage in np.split(matched, np.flatnonzero(_begins_passage(matched, long, document_of)))[1:]:
        distinct = passage[np.unique(original[passage], return_index=True)[1]]
        foreign = distinct[document_of[original[distinct]] != document_of[distinct]]
        is_copy[passage[0] : passage[-1] + 1] = (
            lengths[distinct].sum() >= _FEWEST_IN_ONE_DOCUMENT
            or lengths[foreign].sum() >= _FEWEST_TOKENS
            or lengths[foreign] @ is_verbatim[foreign] >= _FEWEST_VERBATIM
        )
    # What is left of a document that is otherwise a copy is its heading, or short sentences at its ends.
    left = np.bincount(document_of, lengths * ~is_copy)
    is_copy |= ((left < _FEWEST_TOKENS) & (np.bincount(document_of, lengths) > 4 * left))[document_of]
    return [is_copy[period_of == period][np.argsort(order)] for period, order in enumerate(orders)]


def _bands(corpus: Corpus, orders: list[Ids]) -> Iterator[NDArray[np.uint32]]:
    """The MinHash of each long sentence's pairs of words, in bands, for some sentences at a time."""
    from rensa import RMinHash

    for period, order in enumerate(orders):
        offsets = corpus.offsets(period)
        long = order[np.diff(offsets)[order] >= _SHORTEST_SENTENCE]
        for first in range(0, len(long), _BLOCK_SENTENCES):
            places, bounds = _places(offsets, long[first : first + _BLOCK_SENTENCES], 1)
            left, right = (word_hashes(corpus)[corpus.tokens(period)[places + step]] for step in (0, 1))
            matrix = RMinHash.digest_matrix_from_flat_token_hashes(
                left << np.uint64(32) | right, bounds.astype(np.uint64), 2 * _BANDS, 0
            )
            hashes = np.array(matrix.to_rows(), np.uint32)
            yield hashes[:, ::2] * np.uint32(0x9E3779B1) + hashes[:, 1::2]


def _similar_pairs(bands: NDArray[np.uint32], lengths: NDArray[np.int32]) -> tuple[Ids, Mask]:
    """Two rows of sentences: a later one, and the last before it with an equal band, if others agree too.

    With them comes whether all bands agree, as they do for the same words.
    """
    size, found = len(lengths), []
    # Most equal bands are of common words. They are weeded out on small rows, which stay in the cache.
    marks, numbers = np.ascontiguousarray(bands.T, np.uint8), np.arange(size, dtype=np.uint64)
    for band in bands:
        # Band above, sentence below: sorting such numbers is several times as fast as `argsort`.
        keys = np.sort(band.astype(np.uint64) << np.uint64(32) | numbers)
        order, values = keys.astype(np.int32), (keys >> np.uint64(32)).astype(np.uint32)
        own = lengths[order]
        places = np.flatnonzero((values[1:] == values[:-1]) & (np.abs(np.diff(own)) <= 2 + own[1:] // 5))
        later, earlier = order[places + 1], order[places]
        is_equal = (marks.take(later, 0) == marks.take(earlier, 0)).view(np.uint64)
        agrees = sum(np.bitwise_count(part) for part in is_equal.T) >= _AGREEING_BANDS
        found.append(later[agrees].astype(np.int64) * size + earlier[agrees])
    joined = np.sort(np.concatenate(found))
    pairs = np.array(np.divmod(joined[np.diff(joined, prepend=-1) > 0], max(size, 1)))
    agreeing = np.sum([band[pairs[0]] == band[pairs[1]] for band in bands], axis=0)
    return pairs[:, agreeing >= _AGREEING_BANDS], agreeing[agreeing >= _AGREEING_BANDS] == _BANDS


def _share_most_words(corpus: Corpus, later: Ids, earlier: Ids, period_of: Ids, stored_at: Ids) -> Mask:
    """Whether each pair has most words in common. That is far quicker to tell than its wording."""
    from rapidfuzz.fuzz import ratio
    from rapidfuzz.process import cpdist

    def as_letters(sentences: Ids) -> list[str]:
        found = np.empty(len(sentences), object)
        for period in np.unique(period_of[sentences]).tolist():
            is_here = period_of[sentences] == period
            places, bounds = _places(corpus.offsets(period), stored_at[sentences[is_here]], 0)
            letters = (word_hashes(corpus)[corpus.tokens(period)[places]] % _LETTERS).astype("<u2")
            text = letters.tobytes().decode("utf-16-le")
            found[is_here] = [text[start:end] for start, end in pairwise(bounds.tolist())]
        return list(found)

    is_alike = np.zeros(len(later), bool)
    for first in range(0, len(later), _BLOCK_SENTENCES):
        some = slice(first, first + _BLOCK_SENTENCES)
        is_alike[some] = (
            cpdist(as_letters(later[some]), as_letters(earlier[some]), scorer=ratio) >= _MOST_WORDS
        )
    return is_alike


def _places(offsets: Ids, sentences: Ids, left_out: int) -> tuple[Ids, Ids]:
    """The positions of these sentences' tokens but the last `left_out`, and their bounds among those."""
    sizes = offsets[sentences + 1] - offsets[sentences] - left_out
    bounds = np.append(0, sizes).cumsum()
    return np.arange(bounds[-1]) + np.repeat(offsets[sentences] - bounds[:-1], sizes), bounds


def _may_be_copies(later: Ids, is_same: Mask, lengths: Ids, long: Ids, document_of: Ids) -> Mask:
    """Which pairs would be part of a copy if every pair matched. Only their wording need be compared.

    The others are mostly formulas, and a larger text has ever more of those to each sentence.
    """
    matched, sentence_of = np.unique(later, return_inverse=True)
    passage_of = _begins_passage(matched, long, document_of).cumsum()
    verbatim = lengths[matched] * np.isin(matched, later[is_same])
    may_be = (np.bincount(passage_of, lengths[matched]) >= _FEWEST_TOKENS) | (
        np.bincount(passage_of, verbatim) >= _FEWEST_VERBATIM
    )
    return np.asarray(may_be[passage_of[sentence_of]])


def _sources(later: Ids, earlier: Ids, wording: Callable[[int], str], size: int) -> tuple[Ids, Mask]:
    """For each sentence, the nearest earlier one that it copies or -1, and whether it does so verbatim."""
    from rapidfuzz.fuzz import ratio

    source, is_verbatim = np.full(size, -1), np.zeros(size, bool)
    for one, other in zip(later[::-1].tolist(), earlier[::-1].tolist(), strict=True):
        if source[one] < 0 and (likeness := ratio(wording(one), wording(other), score_cutoff=_NEARLY_EQUAL)):
            source[one], is_verbatim[one] = other, likeness == 100
    return source, is_verbatim


def _originals(source: Ids) -> Ids:
    """The first sentence of each chain of copies."""
    original = np.where(source >= 0, source, np.arange(len(source)))
    while (original != original[original]).any():
        original = original[original]
    return original


def _begins_passage(matched: Ids, long: Ids, document_of: Ids) -> Mask:
    """A passage is a run of these sentences within one document, which few other long ones interrupt."""
    gaps = np.diff(long.searchsorted(matched), prepend=0)
    return np.asarray((gaps > 1 + _LONGEST_GAP) | (np.diff(document_of[matched], prepend=-1) != 0))

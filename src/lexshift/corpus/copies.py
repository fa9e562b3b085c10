"""Finding the passages that repeat earlier ones, word for word or with the errors of another scan.

MinHash proposes pairs of similar sentences in time that grows in step with the text, and their edit
distance decides. A run of such sentences is a copy if it is too long to recur by chance or by convention.
"""

from collections.abc import Callable, Iterator
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from lexshift.corpus.corpus import Corpus
from lexshift.progress import progress

Ids = NDArray[np.int64]
Mask = NDArray[np.bool_]

_SHORTEST_SENTENCE = 6  # tokens; shorter ones neither start a copy nor end it
_BANDS, _AGREEING_BANDS = 24, 2  # of two hashes each; nine in ten pairs with 3% of the letters misread agree
_BLOCK_SENTENCES = 20_000
_NEARLY_EQUAL = 85  # percent of the letters
_LONGEST_GAP = 3  # sentences
_FEWEST_TOKENS, _FEWEST_VERBATIM = 45, 15
_FEWEST_IN_ONE_DOCUMENT = 200  # a refrain is the author's own wording, and no reprint
_MOST_REPRINTED = 0.5


def copied_sentences(corpus: Corpus) -> list[Mask]:
    """For each period, which of its sentences are copies. The first of equal passages is not one.

    A passage of an earlier period counts there, unless a period is mostly a reprint, as a new edition is.
    Groups have no order, so each keeps its own first copy.
    """
    periods = range(len(corpus.periods))
    sizes = [len(corpus.offsets(period)) - 1 for period in periods]
    lengths = np.concatenate([np.diff(corpus.offsets(period)) for period in periods])
    period_of, firsts = np.repeat(periods, sizes), np.cumsum([0, *sizes])
    starts = np.concatenate([firsts[period] + corpus.document_starts(period) for period in periods])
    document_of = starts.searchsorted(np.arange(len(lengths)), "right")

    @lru_cache(1024)  # a sentence is compared with several
    def wording(sentence: int) -> str:
        return corpus.sentence(period_of[sentence], sentence - firsts[period_of[sentence]]).text.casefold()

    long = np.flatnonzero(lengths >= _SHORTEST_SENTENCE)
    with progress("Looking for copies", len(long)) as advance:
        bands = []
        for block in _bands(corpus):
            bands.append(block)
            advance(len(block))
        later, earlier = long[_similar_pairs(np.concatenate(bands), lengths[long])]
        source, is_verbatim = _sources(later, earlier, wording, len(lengths))

    is_reprint = (source >= 0) & (period_of[source] != period_of)
    reprinted = np.bincount(period_of, lengths * is_reprint) / corpus.sizes
    source[is_reprint & ((reprinted > _MOST_REPRINTED)[period_of] | bool(corpus.group_by))] = -1

    is_copy, original = np.zeros(len(lengths), bool), _originals(source)
    for passage in _passages(np.flatnonzero(source >= 0), long, document_of):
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
    return np.split(is_copy, firsts[1:-1])


def _bands(corpus: Corpus) -> Iterator[NDArray[np.uint32]]:
    """The MinHash of each long sentence's pairs of words, in bands, for some sentences at a time."""
    from rensa import RMinHash

    yield np.empty((0, _BANDS), np.uint32)
    for period in range(len(corpus.periods)):
        for first in range(0, len(corpus.offsets(period)) - 1, _BLOCK_SENTENCES):
            offsets = corpus.offsets(period)[first : first + _BLOCK_SENTENCES + 1]
            tokens, lengths = (
                corpus.tokens(period)[offsets[0] : offsets[-1]].astype(np.uint64),
                np.diff(offsets),
            )
            if not (is_long := lengths >= _SHORTEST_SENTENCE).any():
                continue
            begins_pair = is_long.repeat(lengths)
            begins_pair[offsets[1:][is_long] - offsets[0] - 1] = False
            pairs = (tokens[:-1] << np.uint64(32) | tokens[1:])[begins_pair[:-1]]
            bounds = np.append(0, lengths[is_long] - 1).cumsum().astype(np.uint64)
            matrix = RMinHash.digest_matrix_from_flat_token_hashes(pairs, bounds, 2 * _BANDS, 0)
            hashes = np.array(matrix.to_rows(), np.uint32)
            yield hashes[:, ::2] * np.uint32(0x9E3779B1) + hashes[:, 1::2]


def _similar_pairs(bands: NDArray[np.uint32], lengths: Ids) -> Ids:
    """Two rows of sentences: a later one, and the last before it with an equal band, if others agree too."""
    found = []
    for band in bands.T:
        order = np.argsort(band, kind="stable")
        places = np.flatnonzero(band[order[1:]] == band[order[:-1]])
        later, earlier = order[places + 1], order[places]
        agrees = (bands[later] == bands[earlier]).sum(axis=1) >= _AGREEING_BANDS
        is_as_long = np.abs(lengths[later] - lengths[earlier]) <= 2 + lengths[later] // 5
        found.append((later * len(bands) + earlier)[agrees & is_as_long])
    return np.array(np.divmod(np.unique(np.concatenate(found)), max(len(bands), 1)))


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


def _passages(matched: Ids, long: Ids, document_of: Ids) -> list[Ids]:
    """The sentences that have a source, in runs within one document that few other long ones interrupt."""
    is_break = (np.diff(long.searchsorted(matched)) > 1 + _LONGEST_GAP) | (np.diff(document_of[matched]) != 0)
    return np.split(matched, np.flatnonzero(is_break) + 1) if len(matched) else []

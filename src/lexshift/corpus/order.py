"""An order of the documents, and lots for the words, that do not depend on the order of the files.

Words and documents are numbered as they are read, so nothing that is drawn or tie-broken may follow those.
"""

import re
import zlib

import numpy as np
from numpy.typing import NDArray

from lexshift.corpus.derived import once_a_corpus
from lexshift.corpus.storage import chunks
from lexshift.corpus.text import Text
from lexshift.corpus.uses import Uses
from lexshift.readers.dates import year_of

Ids = NDArray[np.int64]
Hashes = NDArray[np.uint64]

_DAY_FIRST = re.compile(r"\s*(?:\d\d?\.|(?:1[3-9]|[23]\d)[-/ ])")
_YEAR_FIRST = re.compile(r"\s*\d{4}")


@once_a_corpus
def word_hashes(corpus: Text) -> Hashes:
    """A number of 32 bits for each word, from its spelling."""
    return np.array([zlib.crc32(word.encode(errors="replace")) for word in corpus.words], np.uint64)


def document_sums(corpus: Text, period: int, values: Hashes) -> Hashes:
    """For each document, the sum over its tokens of `values`, which has a number for each word."""
    starts = corpus.offsets(period)[corpus.document_starts(period)]
    sums = np.zeros(len(starts), np.uint64)
    for start, chunk in chunks(corpus.tokens(period)):
        first, stop = starts.searchsorted([start, start + len(chunk) - 1], "right")
        sums[first - 1 : stop] += np.add.reduceat(values[chunk], np.append(0, starts[first:stop] - start))
    return sums


@once_a_corpus
def document_order(corpus: Text, period: int) -> Ids:
    """The indices of a period's documents, earliest first, and those without a date last.

    Among those of one date, that with the fewest words of its own comes first, since a misread word is one.
    """
    lots = document_sums(corpus, period, word_hashes(corpus))
    own_words = document_sums(corpus, period, (corpus.counts.sum(axis=0) == 1).astype(np.uint64))
    _, text_of, alike = np.unique(lots, return_inverse=True, return_counts=True)
    for twin in np.flatnonzero(alike[text_of] > 1).tolist():
        lots[twin] += np.uint64(
            zlib.crc32(ascii(sorted(corpus.document_metadata(period, twin).items())).encode())
        )
    return np.lexsort((lots, own_words, _times(corpus.document_dates(period))))


def sentence_order(corpus: Text, period: int) -> Ids:
    """The indices of a period's sentences, with its documents in `document_order`."""
    lengths = np.diff(corpus.document_starts(period), append=len(corpus.offsets(period)) - 1)
    return np.argsort(np.argsort(document_order(corpus, period)).repeat(lengths), kind="stable")


def in_document_order(uses: Uses) -> Uses:
    """These uses, period by period, with the documents in `document_order`. Draw any sample from this."""
    corpus = uses.corpus

    def place(period: int, positions: Ids) -> Ids:
        order, sizes = document_order(corpus, period), corpus.document_sizes(period)
        starts, moved = sizes.cumsum() - sizes, np.empty(len(sizes), np.int64)
        moved[order] = sizes[order].cumsum() - sizes[order]
        return np.asarray(positions + (moved - starts)[starts.searchsorted(positions, "right") - 1])

    places = uses.periods.astype(np.int64) << 40 | uses.looked_up(uses.positions, place)
    return uses.select(np.argsort(places, kind="stable"))


def _times(dates: list[str]) -> NDArray[np.float64]:
    """Each date's year, with the day as a fraction. A bare year stands in its middle."""
    distinct = sorted(set(dates))
    years = np.array([year_of(date) or np.inf for date in distinct], float)
    days = np.full(len(distinct), np.nan)
    if len(set(years)) < len(years):
        import pandas as pd

        written = pd.Series(distinct).str.replace(r"^\s*-?\d{1,4}\s*$", "", regex=True)
        is_day_first = ~written.str.match(_YEAR_FIRST) & written.str.match(_DAY_FIRST).any()
        for day_first, own in written.groupby(is_day_first):
            parsed = pd.to_datetime(own, errors="coerce", format="mixed", dayfirst=bool(day_first), utc=True)
            days[own.index] = parsed.dt.day_of_year
    time_of = dict(zip(distinct, years + np.nan_to_num(days / 367, nan=0.5), strict=True))
    return np.array([time_of[date] for date in dates])

"""The metadata columns that sort documents into kinds, such as genres or authors."""

from array import array
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from lexshift.corpus.derived import once_a_corpus
from lexshift.corpus.text import Text
from lexshift.corpus.where import value_key
from lexshift.readers.dates import year_of
from lexshift.readers.document import DATE_NAMES, SCANNED_BOOK, column_key

Ids = NDArray[np.int64]

FEWEST_OF_A_KIND = 3
"""With fewer documents, a value says no more than that they are those documents."""
MANY_VALUES = 10


class Column(NamedTuple):
    """`codes` has an index into `values` for each document, period after period. `values[0]` is ''."""

    values: list[str]
    codes: Ids


@once_a_corpus
def kinds_of(corpus: Text) -> dict[str, Column]:
    """By name, the columns that `--within` and `--unit` name, and all others that say more than the date."""
    asked = [corpus.column(name) for name in (corpus.within, corpus.unit) if name]
    passed_over = (*DATE_NAMES, "file", column_key(corpus.group_by or ""))
    names = sorted({*asked, *(name for name in corpus.columns if column_key(name) not in passed_over)})
    found = [({"": 0}, array("q")) for _ in names]
    for period in range(len(corpus.periods) if names else 0):
        for document in range(len(corpus.document_starts(period))):
            cells = corpus.document_metadata(period, document)
            for name, (numbers, codes) in zip(names, found, strict=True):
                codes.append(numbers.setdefault(cells.get(name, ""), len(numbers)))
    columns = {
        name: _in_order(list(own[0]), np.array(own[1])) for name, own in zip(names, found, strict=True)
    }
    kept = (*asked, SCANNED_BOOK)  # a book's path may look like a date
    return {name: own for name, own in columns.items() if name in kept or _sorts_documents(corpus, own)}


def _in_order(written: list[str], codes: Ids) -> Column:
    """With the values in alphabetical order, and one for those that differ only in case."""
    spelt = {value_key(value): value.strip() for value in sorted(written, reverse=True)}
    numbers = {key: number for number, key in enumerate(sorted(spelt))}
    return Column([spelt[key] for key in numbers], np.array([numbers[value_key(v)] for v in written])[codes])


def _sorts_documents(corpus: Text, column: Column) -> bool:
    sizes = np.bincount(column.codes)
    if np.count_nonzero(sizes) < 2 or sizes[1:].max() < FEWEST_OF_A_KIND:
        return False
    if any(year_of(value) is None for value in column.values[1:]):
        return True
    # A few numbers may be codes for genres. Many are dates, as are those that only move on with the years.
    years = [year_of(date) for period in range(len(corpus.periods)) for date in corpus.document_dates(period)]
    return len(sizes) <= MANY_VALUES and len({*zip(years, column.codes, strict=True)}) > len({*years})

"""The shares of a word's senses, from all of its uses, by period or year and by any column."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

import numpy as np

from lexshift.corpus.splits import Ids
from lexshift.corpus.uses import Uses
from lexshift.corpus.where import value_key
from lexshift.errors import InputError
from lexshift.labels.shares import Part, Shares
from lexshift.readers.dates import span
from lexshift.senses.classifier import Floats
from lexshift.senses.sensed import NONE, Sensed
from lexshift.uses.examples import choose_examples
from lexshift.uses.senses import shares_with_intervals

if TYPE_CHECKING:
    import pandas as pd

_FEWEST_DOCUMENTS = 5  # to tell how much they differ
_EXAMPLES, _TYPICALITY_WEIGHT = 4, 7.5


def table_of_shares(sensed: Sensed, every: int | None, by: str | None) -> "pd.DataFrame":
    """A row for each sense, period and value. `every` makes periods of so many years from the dates."""
    import pandas as pd

    uses, is_counted = sensed.uses, sensed.is_counted
    cells = {"period": np.array(sensed.corpus.periods)[uses.periods]}
    order = uses.periods.astype(float)
    if every:
        if np.isnan(order := sensed.years // every * every).all():
            raise InputError("--every needs the documents' dates, and this text has none. Leave it out.")
        cells["period"] = np.array(
            [span(int(y), int(y) + every - 1) if y == y else "" for y in order.tolist()]
        )
        is_counted = is_counted & ~np.isnan(order)
    if by:
        cells[heading(sensed, by)] = np.array(values_of(uses, by))
    groups = pd.DataFrame({"order": order, **cells})[is_counted].groupby(["order", *cells]).groups
    has_none = (sensed.senses[is_counted] == 0).any()
    figures = {key: _figures(sensed, np.array(rows)) for key, rows in groups.items()}
    rows = [
        (
            sensed.word,
            sensed.shown_number(sense),
            [NONE, *sensed.names][sense],
            *key[1:],
            int(own[0, sense]),
            *own[1:, sense],
        )
        for sense in [*range(1, len(sensed.names) + 1), *[0] * bool(has_none)]
        for key, own in figures.items()
    ]
    return pd.DataFrame(rows, columns=["word", "sense", "name", *cells, "uses", "share", "low", "high"])


def shares_by_period(sensed: Sensed) -> Shares:
    """The same figures for a chart, with each sense's typical uses of each period."""
    periods = [
        np.flatnonzero(sensed.is_counted & (sensed.uses.periods == p))
        for p in range(len(sensed.corpus.periods))
    ]
    figures, parts = np.stack([_figures(sensed, rows) for rows in periods], axis=2), []
    for sense, name in enumerate(sensed.names, 1):
        examples = []
        for rows in periods:
            own = rows[sensed.senses[rows] == sense]
            appeal = _TYPICALITY_WEIGHT * sensed.guesses.typicality[own]
            examples += choose_examples(sensed.uses.select(own), _EXAMPLES, lambda _, appeal=appeal: appeal)  # type: ignore[misc]
        counts, shares, low, high = figures[:, sense].tolist()
        parts.append(
            Part(
                name,
                examples,
                list(map(int, counts)),
                shares,
                low,
                high,
                () if sensed.is_learnt else (sensed.shown_number(sense),),
            )
        )
    return Shares(sensed.corpus.periods, list(map(len, periods)), parts)


def heading(sensed: Sensed, column: str) -> str:
    """A metadata column's heading. One that would pass for a column of ours gets a prefix."""
    name = sensed.corpus.column(column)
    ours = "word", "sense", "name", "period", "order", "uses", "share", "low", "high", "first"
    return f"document_{name}" if name in ours else name


def document_values(uses: Uses, column: str) -> list[Sequence[str]]:
    """Each period's documents' values. Those that differ only in case or spacing get one spelling."""
    spellings: dict[str, str] = {}
    periods = (uses.corpus.metadata(period, column) for period in range(len(uses.corpus.periods)))
    return [[spellings.setdefault(value_key(value), value) for value in own] for own in periods]


def values_of(uses: Uses, column: str) -> list[str]:
    values = document_values(uses, column)
    return [values[p][d] for p, d in zip(uses.periods.tolist(), uses.documents.tolist(), strict=True)]


def _figures(sensed: Sensed, rows: Ids) -> Floats:
    """Four rows, with a column for each sense from 0: its uses, its share, and that share's 95% interval.

    A document's uses tend to share a sense. So Wilson's interval is that of as many independent uses as
    would vary as much as the documents do.
    """
    senses, size = sensed.senses[rows], len(sensed.names) + 1
    counts = np.bincount(senses, minlength=size)
    if not len(rows):
        return np.vstack([counts, np.full((3, size), np.nan)])
    keys = sensed.uses.periods[rows].astype(np.int64) << 32 | sensed.uses.documents[rows]
    documents = np.unique(keys, return_inverse=True)[1]
    by_document = np.zeros((documents.max() + 1, size))
    np.add.at(by_document, (documents, senses), 1)
    shares, worth = counts / len(rows), np.full(size, float(len(rows)))
    if (n := len(by_document)) >= _FEWEST_DOCUMENTS:
        departures = by_document - np.outer(by_document.sum(axis=1), shares)
        variance = n / (n - 1) * (departures**2).sum(axis=0) / len(rows) ** 2
        worth = np.where(variance > 1e-15, np.minimum(worth, shares * (1 - shares) / (variance + 1e-15)), n)
    if sensed.is_learnt:  # the guesses are taken back through the mistakes that were made on held-out labels
        from scipy.optimize import nnls

        guessed = np.bincount(senses[sensed.by_person[rows] < 0], minlength=size)
        shares = counts - guessed + nnls(sensed.confusion.T, guessed)[0]
        shares /= shares.sum()
    return np.vstack([counts, shares_with_intervals(shares * worth, worth)])

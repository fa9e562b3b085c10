"""The shares of a word's senses. Every chart, table and sentence has its figures from `shares_of`."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from lexshift.corpus.splits import Ids
from lexshift.corpus.uses import Uses

_Z = 1.96  # of a 95% interval
_FEWEST_DOCUMENTS = 5  # to tell how much they differ


class Shares(NamedTuple):
    """Arrays with a row for each sense from 0, and a column for each cell; NaN for a cell without uses.

    A document's uses tend to share a sense. So `low` and `high` are Wilson's 95% interval for as many
    independent uses as would vary as much as the documents do, which is their `worth`.
    """

    counts: Ids
    values: NDArray[np.float64]
    low: NDArray[np.float64]
    high: NDArray[np.float64]
    worth: NDArray[np.float64]

    @property
    def totals(self) -> Ids:
        return np.asarray(self.counts.sum(axis=0))


def shares_of(uses: Uses, senses: Ids, cells: NDArray[np.integer], shape: tuple[int, int]) -> Shares:
    """Each use has a sense and a cell, such as its period. Those in the cell -1 do not count."""
    kept = cells >= 0
    documents, rows = np.unique(np.array([cells, documents_of(uses)])[:, kept], axis=1, return_inverse=True)
    by_document = np.zeros((documents.shape[1], shape[0]), np.int64)
    np.add.at(by_document, (rows, senses[kept]), 1)
    counts, squares = np.zeros(shape, np.int64), np.zeros(shape)
    np.add.at(counts.T, documents[0], by_document)
    totals, n = np.maximum(counts.sum(axis=0), 1), np.bincount(documents[0], minlength=shape[1])
    shares = counts / totals
    departures = by_document - by_document.sum(axis=1, keepdims=True) * shares.T[documents[0]]
    np.add.at(squares.T, documents[0], departures**2)
    variance = n / np.maximum(n - 1, 1) * squares / totals**2
    worth = np.minimum(totals, shares * (1 - shares) / np.maximum(variance, 1e-15))
    worth = np.where(n < _FEWEST_DOCUMENTS, counts.sum(axis=0), np.where(worth > 0, worth, n))
    return Shares(counts, *with_intervals(shares, worth), worth)


def with_intervals(
    shares: NDArray[Any], totals: NDArray[Any]
) -> tuple[NDArray[np.float64], NDArray[np.float64], NDArray[np.float64]]:
    """The shares, and the low and high ends of Wilson's 95% intervals. NaN for a total of 0."""
    n, shares = np.where(totals > 0, totals, np.nan), np.where(totals > 0, shares, np.nan)
    centre = (n * shares + _Z**2 / 2) / (n + _Z**2)
    reach = _Z * np.sqrt(n * shares * (1 - shares) + _Z**2 / 4) / (n + _Z**2)
    return shares, np.clip(centre - reach, 0, shares), np.clip(centre + reach, shares, 1)


def is_counted(uses: Uses) -> NDArray[np.bool_]:
    """Whether each use is in text that is not set aside."""
    return np.asarray(uses.positions < uses.corpus.sizes[uses.periods])


def documents_of(uses: Uses) -> Ids:
    """For each use, a number that only the uses of its document have."""
    return np.asarray(uses.periods.astype(np.int64) << 32 | uses.documents)

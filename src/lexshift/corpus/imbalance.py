"""The control that is applied unasked, where the periods differ in their genres, their authors or the like.

It sets no text aside. It only decides which documents are compared with each other, and which share a vote.
"""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from lexshift.corpus.columns import FEWEST_OF_A_KIND, MANY_VALUES, Column, Ids, kinds_of
from lexshift.corpus.corpus import Corpus
from lexshift.corpus.derived import once_a_corpus
from lexshift.corpus.splits import Split
from lexshift.readers.document import SCANNED_BOOK
from lexshift.readers.remarks import quoted

Floats = NDArray[np.float64]

_SHARP_GAP = 0.2
_LEAST_INFORMATION = 0.2
_NAMESAKES = 1.3  # ids to a surname


@dataclass(frozen=True)
class Control:
    """How a corpus's documents are compared, as asked and unasked.

    Attributes
    ----------
    strata : documents are compared with those that have the same values in these columns.
    unit : all of a period's documents with one value in this column have one vote.
    imbalances : sentences on how the periods differ, each with one on what is done about it, or ''.
    """

    strata: tuple[str, ...]
    unit: str | None
    imbalances: tuple[tuple[str, str], ...]


@once_a_corpus
def control_of(corpus: Corpus) -> Control:
    """A column is controlled if enough is left to compare. Otherwise it follows time, and gets a note."""
    columns, is_wanted = kinds_of(corpus), corpus.wants("control")
    if not columns:
        return Control((), None, ())
    strata = [corpus.column(corpus.within)] if corpus.within else []
    unit = corpus.column(corpus.unit) if corpus.unit else None
    notes, known = [], [*strata, *filter(None, [unit])]
    sizes = [corpus.document_sizes(period) for period in range(len(corpus.periods))]
    period_of = np.repeat(np.arange(len(sizes)), list(map(len, sizes)))
    for found in _imbalances(corpus, np.concatenate(sizes), period_of):
        codes, sides = columns[found.column].codes, found.split.sides(period_of)
        if any(_are_one(codes, columns[name].codes) for name in known):
            continue
        known.append(found.column)
        values = [len(np.unique(codes[sides == side])) for side in (0, 1)]
        cells = crossed([codes, *(columns[name].codes for name in strata)])
        if is_wanted and _information(cells, sides) >= _LEAST_INFORMATION:
            strata.append(found.column)
            said = f"So documents are compared with those of the same {found.column}, where there are any."
        elif is_wanted and not unit and min(values) >= MANY_VALUES:
            unit = found.column
            said = f"So all that one {unit} has in a {corpus.period_noun} has one vote in the test."
        elif unit and _gap_by_votes(codes, sides, columns[unit].codes, period_of) < _SHARP_GAP:
            continue
        elif sum(values) == len(np.unique(codes)) < MANY_VALUES:
            continue  # a few values that the sides do not share are just names for them
        else:
            said = ""
        notes.append((found.description, said))
    if is_wanted and not unit and (books := columns.get(SCANNED_BOOK)) and len(books.values) > MANY_VALUES:
        unit = SCANNED_BOOK
        notes.append(("Scanned pages lie in folders, as in books.", "So a folder has one vote in the test."))
    return Control(tuple(strata), unit, tuple(notes))


def control_notes(corpus: Corpus, *, is_tested: bool) -> list[str]:
    """A control works through the test against chance, so under a threshold without one it mends nothing."""
    doubt = f"That may pass for {'a difference of meaning' if corpus.group_by else 'change'}."
    return [f"{how} {cure if cure and is_tested else doubt}" for how, cure in control_of(corpus).imbalances]


def crossed(columns: list[Ids]) -> Ids:
    """A number for each combination of these columns' codes."""
    return np.unique(np.column_stack(columns), axis=0, return_inverse=True)[1].ravel()


class _Imbalance(NamedTuple):
    """A column in which one value's shares of the two sides of `split` are `gap` apart."""

    gap: float
    column: str
    split: Split
    description: str


def _imbalances(corpus: Corpus, tokens: Ids, period_of: Ids) -> list[_Imbalance]:
    """Sharpest first."""
    found = (_sharpest(corpus, name, column, tokens, period_of) for name, column in kinds_of(corpus).items())
    return sorted(filter(None, found), key=lambda own: (-round(own.gap, 9), own.column))


def _sharpest(corpus: Corpus, name: str, column: Column, tokens: Ids, period_of: Ids) -> _Imbalance | None:
    """Across each date, and between each period and the others."""
    size, found = len(corpus.periods), []
    dates = [Split(start, size) for start in range(1, size)] * (size == 2 or not corpus.group_by)
    splits = dates + [Split(period, period + 1) for period in range(size) if size > 2]
    totals = np.bincount(column.codes)
    values = np.flatnonzero(totals >= FEWEST_OF_A_KIND)
    values = values[values > 0]
    for split in splits if len(values) else ():
        sides = split.sides(period_of)
        shares = _shares(_by_side(column.codes, sides, tokens))[:, values]
        documents, overall = _by_side(column.codes, sides), totals[values] / len(sides)
        error = np.sqrt(overall * (1 - overall) * (1 / documents.sum(axis=1)).sum())
        # The more splits are tried, the larger the gap that one of them has by chance.
        is_sure = np.ptp(_shares(documents)[:, values], axis=0) >= error * np.sqrt(2 * np.log(len(splits)))
        gaps = np.ptp(shares, axis=0) * is_sure
        if gaps.max() >= _SHARP_GAP:
            # A small period differs from the rest more often than half of the text does, and matters less.
            weight = gaps.max() / np.sqrt((1 / documents.sum(axis=1)).sum())
            at = gaps.round(9).argmax()
            found.append((weight, split, values[at], shares[:, at]))
    if not found:
        return None
    weight, split, value, (early, late) = max(found, key=lambda own: own[0])
    names = split.names(corpus)
    description = (
        f"The {corpus.period_noun}s differ in {name}: {quoted(column.values[value])} is about "
        f"{early:.0%} of {names[0]} and {late:.0%} of {names[1]}."
    )
    return _Imbalance(abs(late - early), name, split, description)


def _by_side(codes: Ids, sides: Ids, weights: Ids | Floats | None = None) -> Floats:
    """The documents, or their weights, with each code on each side."""
    size = codes.max() + 1
    return np.bincount(sides * size + codes, weights, 2 * size).reshape(2, size).astype(float)


def _shares(table: Floats) -> Floats:
    return np.asarray(table / table.sum(axis=1, keepdims=True))


def _information(strata: Ids, sides: Ids) -> float:
    """What a comparison within these strata can tell, as a share of what one of all the documents can."""
    table = _by_side(strata, sides)
    shared = table[:, table.min(axis=0) >= FEWEST_OF_A_KIND]
    return float((shared.prod(axis=0) / shared.sum(axis=0)).sum() * (1 / table.sum(axis=1)).sum())


def _gap_by_votes(codes: Ids, sides: Ids, authors: Ids, period_of: Ids) -> float:
    """The gap that is left once each author has one vote."""
    voters = crossed([authors, period_of])
    weights = np.where(authors > 0, 1 / np.bincount(voters)[voters], 1)
    return float(np.ptp(_shares(_by_side(codes, sides, weights)), axis=0).max())


def _are_one(codes: Ids, others: Ids) -> bool:
    """Whether two columns sort the documents nearly alike, as a surname and an id do."""
    fewest = min(len(np.unique(codes)), len(np.unique(others)))
    return bool(crossed([codes, others]).max() + 1 <= _NAMESAKES * fewest)

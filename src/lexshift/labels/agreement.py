"""What several people's labels come to: the majority, their agreement, and whether the periods differ."""

import warnings
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import combinations
from typing import NamedTuple

import numpy as np

from lexshift.corpus.wording import Use
from lexshift.labels.stored import Columns

UNDECIDED, NONE = "?", "none of these"
RIGHT, WRONG = "right sense", "wrong sense"
"""These two check the sense that a use was given. They name no sense, so they teach none."""
SETTLED, CHECK = "label_settled", "label_check"
"""The columns of the labels that a team has agreed on, which outrank their own, and of the checks."""
SHUFFLES = 9999
_FEWEST_DOCUMENTS = 5  # in each period, for documents to be shuffled whole


class Agreement(NamedTuple):
    """Two columns on the `uses` that both label: the share with the `same` label, and Cohen's kappa."""

    first: str
    second: str
    uses: int
    same: float
    kappa: float


def difference(labelled: Sequence[tuple[Use, str]]) -> tuple[float, bool]:
    """The p-value of chi-squared under shuffled periods, and whether documents were shuffled whole.

    A document's uses tend to share a sense, so they are not independent evidence.
    """
    documents = {(use.period, use.document, use.date) for use, _ in labelled}
    per_period = Counter(period for period, _, _ in documents)
    if len(per_period) < 2:
        return np.nan, False
    by_document = min(per_period.values()) >= _FEWEST_DOCUMENTS
    keys = [(use.period, *((use.document, use.date) if by_document else (use.id,))) for use, _ in labelled]
    units = {key: index for index, key in enumerate(dict.fromkeys(keys))}
    senses = np.unique([label for _, label in labelled], return_inverse=True)[1]
    counts = np.zeros((len(units), senses.max() + 1))
    np.add.at(counts, (np.array([units[key] for key in keys]), senses), 1)
    periods = np.unique([key[0] for key in units], return_inverse=True)[1]

    orders = np.tile(periods.astype(np.int16), (1 + SHUFFLES, 1))
    orders[1:] = np.random.default_rng(0).permuted(orders[1:], axis=1)
    chi_squared = np.zeros(len(orders))
    for period in range(len(per_period)):
        seen = (orders == period) @ counts
        expected = seen.sum(axis=1, keepdims=True) * counts.sum(axis=0) / counts.sum()
        chi_squared += ((seen - expected) ** 2 / expected).sum(axis=1)
    return float(np.mean(chi_squared >= chi_squared[0] - 1e-9)), by_document


def of_senses(columns: Columns) -> Columns:
    """The labels without the checks."""
    return {
        name: {use: label for use, label in own.items() if label not in (RIGHT, WRONG)}
        for name, own in columns.items()
    }


def majority(use: str, columns: Columns) -> str:
    """The label that was settled on, or else that most columns give; '' for a tie."""
    if settled := columns.get(SETTLED, {}).get(use):
        return "" if settled == UNDECIDED else settled
    labels = (column.get(use, UNDECIDED) for column in columns.values())
    votes = Counter(label for label in labels if label not in (UNDECIDED, RIGHT, WRONG))
    (label, most), (_, second) = [*votes.most_common(2), ("", 0), ("", 0)][:2]
    return label if most > second else ""


def disputed(columns: Columns) -> set[str]:
    """The uses to which people gave different senses, and which they have not yet settled."""
    people = [own for name, own in of_senses(columns).items() if name != SETTLED]
    uses = {use for own in people for use in own} - columns.get(SETTLED, {}).keys()
    return {use for use in uses if len({own.get(use, UNDECIDED) for own in people} - {UNDECIDED}) > 1}


def agreements(columns: Columns, ids: Sequence[str]) -> Iterator[Agreement]:
    from sklearn.metrics import cohen_kappa_score

    for first, second in combinations(sorted((columns := of_senses(columns)).keys() - {SETTLED}), 2):
        pairs = [(columns[first].get(use, UNDECIDED), columns[second].get(use, UNDECIDED)) for use in ids]
        if pairs := [pair for pair in pairs if UNDECIDED not in pair]:
            with warnings.catch_warnings(action="ignore"):  # with one label throughout, kappa is NaN
                kappa = float(cohen_kappa_score(*zip(*pairs, strict=True)))
            yield Agreement(first, second, len(pairs), float(np.mean([a == b for a, b in pairs])), kappa)

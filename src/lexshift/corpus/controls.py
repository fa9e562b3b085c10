"""Compare like with like: give the periods one mix of genres, and keep an author from ruling a period."""

from collections import Counter
from collections.abc import Mapping, Sequence

import numpy as np
from numpy.typing import NDArray

from lexshift.corpus.corpus import Corpus
from lexshift.corpus.where import value_key
from lexshift.errors import InputError, listed
from lexshift.readers.dates import year_of
from lexshift.readers.document import DATE_NAMES, column_key
from lexshift.readers.remarks import quoted

_LARGEST_UNIT_SHARE = 0.1
_SHARP_GAP = 0.2
_PROBES = 1000
_FEWEST_DOCUMENTS = 3
_MANY_VALUES = 10

Tokens = NDArray[np.float64]
"""A number of tokens for each document of a period."""


def capped(tokens: Tokens, units: Sequence[str]) -> Tokens:
    """The tokens to keep so that no unit has over a tenth of the period, or twice its even share if more."""
    numbers: dict[object, int] = {}
    unit_of = [numbers.setdefault(value_key(unit) or index, len(numbers)) for index, unit in enumerate(units)]
    sizes = np.bincount(unit_of, tokens)
    share, rising = max(_LARGEST_UNIT_SHARE, 2 / len(sizes)), np.sort(sizes)
    cap = rising[-1]
    for cut in range(1, len(sizes)):  # the `cut` largest units are brought down to `cap`
        if rising[-cut] <= share * np.minimum(sizes, cap).sum():
            break
        cap = share * rising[:-cut].sum() / (1 - share * cut)
    return np.asarray(tokens * np.minimum(1, cap / sizes)[unit_of])


def same_mix(
    tokens: Mapping[str, Tokens], values: Mapping[str, Sequence[str]], column: str
) -> tuple[dict[str, Tokens], list[str]]:
    """The tokens to keep so that each value has the same share of every period, and the values left out."""
    names = {value_key(value): value for own in values.values() for value in own}
    numbers = {key: number for number, key in enumerate(names)}
    value_of = {period: [numbers[value_key(value)] for value in own] for period, own in values.items()}
    sizes = np.array([np.bincount(value_of[period], tokens[period], len(names)) for period in tokens])
    mix = (sizes / sizes.sum(axis=1, keepdims=True)).min(axis=0)
    if not mix.any():
        raise InputError(
            f"--within {column}: no value is in every period, so nothing is alike. Its values are "
            f"{listed(list(map(quoted, names.values())))}. Choose another column, or longer periods."
        )
    wanted = (sizes[:, mix > 0] / mix[mix > 0]).min(axis=1, keepdims=True) * mix
    kept = wanted / np.maximum(sizes, 1e-9)
    left_out = [name for name, share in zip(names.values(), mix, strict=True) if not share]
    return {
        period: tokens[period] * row[value_of[period]] for period, row in zip(tokens, kept, strict=True)
    }, left_out


def sentences_to_keep(lengths: NDArray[np.int64], starts: Sequence[int], wanted: Tokens) -> NDArray[np.bool_]:
    """Sentences spread evenly over each document, with about the tokens `wanted` of it."""
    shares = wanted / np.add.reduceat(lengths, starts)
    steps = np.repeat(shares, np.diff([*starts, len(lengths)]))
    return np.asarray(np.diff(np.floor(steps.cumsum() + 0.5), prepend=0) > 0)


def imbalances(corpus: Corpus) -> list[str]:
    """A note for each metadata column in which the earlier and the later text differ sharply."""
    columns = [name for name in corpus.columns if column_key(name) not in (*DATE_NAMES, "file")]
    compared = np.array([0, len(corpus.periods) - 1]) if corpus.group_by else np.arange(len(corpus.periods))
    halves = np.array_split(compared, 2)
    mistake = "a difference of meaning" if corpus.group_by else "change"
    probes = [_probes(corpus, half) for half in halves] if columns else []
    names = [" to ".join(dict.fromkeys(corpus.periods[p] for p in half[[0, -1]])) for half in halves]
    notes = []
    for column in columns:
        cells = [[(metadata.get(column, ""), document) for metadata, document in half] for half in probes]
        early, late = (Counter(value for value, _ in half) for half in cells)
        documents = Counter(value for value, _ in {*cells[0], *cells[1]})
        gaps = {
            v: abs(early[v] - late[v]) / _PROBES
            for v, n in documents.items()
            if v and n >= _FEWEST_DOCUMENTS and year_of(v) is None
        }
        has_many = len(documents) >= _MANY_VALUES and len(early) > 1 < len(late)
        # A few values that no two periods share are just names for the periods.
        if max(gaps.values(), default=0) >= _SHARP_GAP and (has_many or early.keys() & late.keys()):
            value, flag = max(sorted(gaps), key=gaps.__getitem__), "--unit" if has_many else "--within"
            notes.append(
                f"The {corpus.period_noun}s differ in {column}: {quoted(value)} is about "
                f"{early[value] / _PROBES:.0%} of {names[0]} and {late[value] / _PROBES:.0%} of {names[1]}. "
                f"That may pass for {mistake}; {flag} {column} controls for it."
            )
    return notes


def _probes(corpus: Corpus, periods: NDArray[np.int64]) -> list[tuple[dict[str, str], tuple[int, int]]]:
    """The metadata and the document at evenly spaced tokens of these periods."""
    sizes = corpus.counts[periods].sum(axis=1)
    positions = ((np.arange(_PROBES) + 0.5) * sizes.sum() / _PROBES).astype(np.int64)
    indices = sizes.cumsum().searchsorted(positions, "right")
    found = []
    for period, position in zip(
        periods[indices].tolist(), positions - (sizes.cumsum() - sizes)[indices], strict=True
    ):
        document = int(corpus.document_of(period, corpus.offsets(period).searchsorted(position, "right") - 1))
        found.append((corpus.document_metadata(period, document), (period, document)))
    return found

"""Compare like with like: give the periods one mix of genres, and keep an author from dominating a period."""

from collections import Counter
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from lexshift.corpus.aside import set_aside
from lexshift.corpus.corpus import Corpus
from lexshift.corpus.splits import Split
from lexshift.corpus.where import value_key
from lexshift.errors import InputError, listed
from lexshift.progress import note
from lexshift.readers.dates import year_of
from lexshift.readers.document import DATE_NAMES, column_key
from lexshift.readers.remarks import quoted

_LARGEST_UNIT_SHARE = 0.1
_SHARP_GAP = 0.2
_PROBES = 1000
_FEWEST_DOCUMENTS = 3
_MANY_VALUES = 10
_LEAST_SHARED, _LEAST_KEPT = 0.8, 0.2

Probe = tuple[dict[str, str], tuple[int, int]]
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


def controlled(
    corpus: Corpus, folder: Path, within: str | None = None, unit: str | None = None, reason: str = ""
) -> Corpus:
    """Set aside what `--within` and `--unit` ask for, spread evenly over each document, and say so."""
    wanted, left_out = _wanted_tokens(corpus, within, unit)
    kept = []
    for period, tokens in enumerate(wanted):
        lengths, starts = np.diff(corpus.offsets(period)), corpus.document_starts(period)
        steps = np.repeat(tokens / corpus.document_sizes(period), np.diff([*starts, len(lengths)]))
        kept.append(np.diff(np.floor(steps.cumsum() + 0.5), prepend=0) > 0)
    aims = [f"every {corpus.period_noun} has the same mix of {within}"] if within else []
    aims += [f"no {unit} dominates a {corpus.period_noun}"] if unit else []
    total = sum(int(np.diff(corpus.offsets(period)) @ own) for period, own in enumerate(kept))
    said = f"{reason}Only {total:,} of {corpus.sizes.sum():,} tokens count, so that {' and '.join(aims)}."
    if left_out:
        said += (
            f" These values are set aside, as some period lacks them: {listed(list(map(quoted, left_out)))}."
        )
    note(said)
    facts = {"within": within or corpus.within, "unit": unit or corpus.unit, "notes": [*corpus.notes, said]}
    return set_aside(corpus, kept, folder, facts)


def balanced(corpus: Corpus, folder: Path) -> Corpus:
    """Let only random sentences of each period count, up to the size of the smallest."""
    size, kept = corpus.sizes.min(), []
    for period in range(len(corpus.periods)):
        lengths = np.diff(corpus.offsets(period))
        order = np.random.default_rng(0).permutation(len(lengths))
        kept.append(np.isin(np.arange(len(lengths)), order[: lengths[order].cumsum().searchsorted(size) + 1]))
    note(said := f"Sampled every {corpus.period_noun} down to about {size:,} tokens.")
    return set_aside(corpus, kept, folder, {"notes": [*corpus.notes, said]})


def needed_control(corpus: Corpus) -> dict[str, str]:
    """The keywords of `controlled` for the sharpest imbalance that a control can mend, if there is one."""
    found = _imbalances(corpus)
    for imbalance in found:
        if imbalance.can_be_mended(corpus):
            # A sample of a rare genre may be mostly one author's, which is worse than the mix that it mends.
            left = _imbalances(corpus, imbalance.wanted_tokens(corpus))
            if {own.column for own in left if own.control == "unit"} <= {own.column for own in found}:
                return {imbalance.control: imbalance.column, "reason": f"{imbalance.description} "}
    return {}


def imbalance_notes(corpus: Corpus) -> list[str]:
    """A note for each imbalance that is left, because no control could mend it or none was wanted."""
    mistake = "a difference of meaning" if corpus.group_by else "change"
    distinct = {own.gap: own for own in _imbalances(corpus)}  # two columns may say the same
    return [f"{own.description} That may pass for {mistake}." for own in distinct.values()]


class _Imbalance(NamedTuple):
    """A metadata column in which two parts of the text differ by `gap`. `control` is `within` or `unit`."""

    gap: float
    column: str
    control: str
    description: str

    def wanted_tokens(self, corpus: Corpus) -> list[Tokens]:
        return _wanted_tokens(corpus, **{self.control: self.column})[0]

    def can_be_mended(self, corpus: Corpus) -> bool:
        if self.control == "unit" or corpus.within:
            return not getattr(corpus, self.control)
        periods = range(len(corpus.periods))
        values = [list(map(value_key, corpus.metadata(period, self.column))) for period in periods]
        shared = list(set.intersection(*map(set, values)))
        # Where much of a period has values that another lacks, the column follows time, and is no mix.
        shares = [corpus.document_sizes(p) @ np.isin(values[p], shared) / corpus.sizes[p] for p in periods]
        if min(shares) < _LEAST_SHARED:
            return False
        kept = sum(tokens.sum() for tokens in self.wanted_tokens(corpus))
        return bool(kept >= _LEAST_KEPT * corpus.sizes.sum())


def _imbalances(corpus: Corpus, tokens: Sequence[Tokens] = ()) -> list[_Imbalance]:
    """Those between the earlier and the later text, or between any group and the others, sharpest first.

    `tokens` are those of each period's documents that count, if not all do.
    """
    columns = [name for name in corpus.columns if column_key(name) not in (*DATE_NAMES, "file")]
    periods, found = np.arange(len(corpus.periods)), dict[str, _Imbalance]()
    splits = [Split(group, group + 1) for group in periods[len(periods) == 2 :]]
    if not corpus.group_by:
        splits = [Split((len(periods) + 1) // 2, len(periods))]
    for split in splits if columns else ():
        tokens = tokens or [corpus.document_sizes(period).astype(float) for period in periods.tolist()]
        probes = [_probes(corpus, periods[split.sides(periods) == side], tokens) for side in (0, 1)]
        for column in columns:
            if imbalance := _imbalance(corpus, column, probes, split.names(corpus)):
                found[column] = max(imbalance, found.get(column, imbalance))
    return sorted(found.values(), reverse=True)


def _imbalance(
    corpus: Corpus, column: str, probes: list[list[Probe]], names: tuple[str, str]
) -> _Imbalance | None:
    cells = [[(metadata.get(column, ""), document) for metadata, document in side] for side in probes]
    early, late = (Counter(value for value, _ in side) for side in cells)
    documents = Counter(value for value, _ in {*cells[0], *cells[1]})
    gaps = {
        value: abs(early[value] - late[value]) / _PROBES
        for value, n in documents.items()
        if value and n >= _FEWEST_DOCUMENTS and year_of(value) is None
    }
    has_many = len(documents) >= _MANY_VALUES and len(early) > 1 < len(late)
    # A few values that no two periods share are just names for the periods.
    is_name = column_key(column) == column_key(corpus.group_by or "") or not (
        has_many or early.keys() & late.keys()
    )
    if max(gaps.values(), default=0) < _SHARP_GAP or is_name:
        return None
    value = max(sorted(gaps), key=gaps.__getitem__)
    description = (
        f"The {corpus.period_noun}s differ in {column}: {quoted(value)} is about "
        f"{early[value] / _PROBES:.0%} of {names[0]} and {late[value] / _PROBES:.0%} of {names[1]}."
    )
    return _Imbalance(gaps[value], column, "unit" if has_many else "within", description)


def _wanted_tokens(
    corpus: Corpus, within: str | None = None, unit: str | None = None
) -> tuple[list[Tokens], list[str]]:
    """The tokens of each period's documents that should count, and the values of `within` left out."""
    names = list(enumerate(corpus.periods))
    wanted, left_out = (
        {name: corpus.document_sizes(period).astype(float) for period, name in names},
        list[str](),
    )
    if unit:
        wanted = {name: capped(wanted[name], corpus.metadata(period, unit)) for period, name in names}
    if within:
        wanted, left_out = same_mix(wanted, {name: corpus.metadata(p, within) for p, name in names}, within)
    return list(wanted.values()), left_out


def _probes(corpus: Corpus, periods: NDArray[np.int64], tokens: Sequence[Tokens]) -> list[Probe]:
    """The metadata and the document at evenly spaced tokens of these periods."""
    documents = [(period, at) for period in periods.tolist() for at in range(len(tokens[period]))]
    ends = np.concatenate([tokens[period] for period in periods]).cumsum()
    places = ends.searchsorted((np.arange(_PROBES) + 0.5) * ends[-1] // _PROBES, "right")
    return [(corpus.document_metadata(*documents[at]), documents[at]) for at in places]

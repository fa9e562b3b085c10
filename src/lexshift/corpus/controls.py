"""The controls that sample the text, when asked: one mix of genres, no dominant author, or equal sizes."""

from collections.abc import Mapping, Sequence
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from lexshift.corpus.aside import set_aside
from lexshift.corpus.corpus import Corpus
from lexshift.corpus.order import sentence_order
from lexshift.corpus.where import value_key
from lexshift.errors import InputError, listed
from lexshift.progress import note
from lexshift.readers.remarks import quoted

_LARGEST_UNIT_SHARE = 0.1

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


def controlled(corpus: Corpus, folder: Path, within: str | None = None, unit: str | None = None) -> Corpus:
    """Set aside what `--within` and `--unit` ask for, spread evenly over each document, and say so."""
    wanted, left_out = _wanted_tokens(corpus, within, unit)
    kept = []
    for period, tokens in enumerate(wanted):
        order = sentence_order(corpus, period)
        steps = (tokens / corpus.document_sizes(period))[corpus.document_of(period, order)]
        kept.append((np.diff(np.floor(steps.cumsum() + 0.5), prepend=0) > 0)[np.argsort(order)])
    aims = [f"every {corpus.period_noun} has the same mix of {within}"] if within else []
    aims += [f"no {unit} dominates a {corpus.period_noun}"] if unit else []
    total = sum(int(np.diff(corpus.offsets(period)) @ own) for period, own in enumerate(kept))
    if set_apart := corpus.sizes.sum() - total:
        said = f"{set_apart:,} of {corpus.sizes.sum():,} tokens are set aside, so that {' and '.join(aims)}."
    else:
        said = f"No text had to be set aside for --{'within' if within else 'unit'} {within or unit}."
    if left_out:
        said += (
            f" These values are set aside, as some period lacks them: {listed(list(map(quoted, left_out)))}."
        )
    note(said)
    return set_aside(corpus, kept, folder, {"within": within, "unit": unit, "notes": [*corpus.notes, said]})


def balanced(corpus: Corpus, folder: Path) -> Corpus:
    """Let only random sentences of each period count, up to the size of the smallest."""
    size, kept = corpus.sizes.min(), []
    for period in range(len(corpus.periods)):
        lengths = np.diff(corpus.offsets(period))
        order = np.random.default_rng(0).permutation(sentence_order(corpus, period))
        kept.append(np.isin(np.arange(len(lengths)), order[: lengths[order].cumsum().searchsorted(size) + 1]))
    note(said := f"Sampled every {corpus.period_noun} down to about {size:,} tokens.")
    return set_aside(corpus, kept, folder, {"notes": [*corpus.notes, said]})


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

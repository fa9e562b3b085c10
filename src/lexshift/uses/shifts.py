"""How far the shares of a word's senses moved across its split, and how much of that is in meaning."""

from typing import NamedTuple

import numpy as np

from lexshift.corpus.splits import Split
from lexshift.corpus.uses import Uses
from lexshift.encoders.base import TAGS, Encoder, Vectors
from lexshift.uses.clustering import Clustered

ENOUGH = 0.2
"""The share of a word's uses that must have moved to other senses. docs/senses.md says how it was chosen."""

_NAME, _OTHER = TAGS.index("NAME"), TAGS.index("OTHER")


class Shift(NamedTuple):
    """Shares of a word's uses: all that changed sense, and those that became or stopped being a name.

    `in_meaning` is what is left of `moved` without the uses that changed their class of word.
    """

    moved: float
    in_meaning: float
    in_names: float


def shift_of(found: Clustered, split: Split) -> Shift:
    counts = found.counts_across(split)[0, 1:]
    sizes = np.maximum(counts.sum(axis=0), 1)
    gaps, pooled = np.diff(counts / sizes)[:, 0], counts.sum(axis=1) / sizes.sum()
    # Sampling alone makes shares differ, so each gap is shrunk by its variance.
    shrunk = np.sqrt(np.maximum(gaps**2 - pooled * (1 - pooled) * (1 / sizes).sum(), 0))
    moved = float(shrunk.sum() / 2)
    if found.profiles is None or not (gaps.min(initial=0) < 0 < gaps.max(initial=0)):
        return Shift(moved, moved, 0)
    # The classes of the uses that left their senses, against those of the uses that came.
    classes, weights = found.profiles["classes"].astype(float), shrunk + 1e-6 * np.abs(gaps)
    left, came = (np.average(classes, 0, weights * side) for side in (gaps < 0, gaps > 0))
    by_class = moved * np.abs(came - left)
    is_function_word = pooled @ classes[:, _OTHER] > 0.5
    return Shift(moved, 0 if is_function_word else moved - float(by_class.sum() / 2), float(by_class[_NAME]))


def classes_of(found: Clustered, encoder: Encoder) -> Vectors:
    """For each sense, its uses' shares of `TAGS`. Most encoders see no capitals, so those count too."""
    tags = encoder.tags(found.uses)
    if tags is None:
        tags = np.zeros((len(found.uses), len(TAGS)), np.float32)
        tags[:, 0] = 1
    tags[_has_capital(found.uses)] = np.arange(len(TAGS)) == _NAME
    members = found.senses == np.arange(1, found.senses.max() + 1)[:, None]
    return np.asarray(members @ tags / members.sum(axis=1, keepdims=True), np.float32)


def _has_capital(uses: Uses) -> list[bool]:
    """Whether each use has a capital inside its sentence."""
    return [use.match[:1].isupper() and any(map(str.islower, use.left)) for use in uses]

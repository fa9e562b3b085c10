"""How far the shares of a word's senses moved across its split, and how much of that is in meaning."""

from typing import NamedTuple

import numpy as np

from lexshift.corpus.splits import Split
from lexshift.corpus.uses import Uses
from lexshift.encoders.base import TAGS, Encoder, Vectors
from lexshift.uses.clustering import Clustered

ENOUGH = 0.12
"""The share of a word's uses that must have moved to other senses. docs/senses.md says how it was chosen."""

_FAR = 0.3  # the cosine distance from which two senses are wholly different
# The encoders' training data counts these as verbs.
_AUXILIARIES = {
    "be",
    "am",
    "is",
    "are",
    "was",
    "were",
    "been",
    "being",
    "have",
    "has",
    "had",
    "having",
    "do",
    "does",
    "did",
}
_NAME, _OTHER = TAGS.index("NAME"), TAGS.index("OTHER")


class Shift(NamedTuple):
    """Shares of a word's uses: all that changed sense, and those that became or stopped being a name.

    A move between senses that lie near each other counts only in part.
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
    weights = shrunk + 1e-6 * np.abs(gaps)
    left, came = (weights * side / (weights @ side) for side in (gaps < 0, gaps > 0))
    centres, classes = (found.profiles[name].astype(float) for name in ("centre", "classes"))
    moved *= float(left @ np.minimum((1 - centres @ centres.T) / _FAR, 1) @ came)
    by_class = moved * np.abs((came - left) @ classes)
    is_function_word = pooled @ classes[:, _OTHER] > 0.5
    return Shift(moved, 0 if is_function_word else moved - float(by_class.sum() / 2), float(by_class[_NAME]))


def classes_of(found: Clustered, encoder: Encoder) -> Vectors:
    """For each sense, its uses' shares of `TAGS`. Most encoders see no capitals, so those count too."""
    tags = encoder.tags(found.uses)
    if tags is None:
        tags = np.zeros((len(found.uses), len(TAGS)), np.float32)
        tags[:, 0] = 1
    if found.corpus.words[found.uses.words[0]] in _AUXILIARIES:
        tags[:] = np.arange(len(TAGS)) == _OTHER
    tags[_has_capital(found.uses)] = np.arange(len(TAGS)) == _NAME
    members = found.senses == np.arange(1, found.senses.max() + 1)[:, None]
    return np.asarray(members @ tags / members.sum(axis=1, keepdims=True), np.float32)


def _has_capital(uses: Uses) -> list[bool]:
    """Whether each use has a capital inside its sentence."""
    return [use.match[:1].isupper() and any(map(str.islower, use.left)) for use in uses]

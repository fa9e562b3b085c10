"""How far the shares of a word's senses moved across its split, and how much of that is in meaning."""

import re
from typing import NamedTuple

import numpy as np

from lexshift.corpus.splits import Split
from lexshift.corpus.uses import Uses
from lexshift.encoders.base import TAGS, Encoder, Vectors
from lexshift.uses.clustering import Clustered

ENOUGH = 0.1
"""The share of a word's uses that must have moved to other senses. docs/senses.md says how it was chosen."""

_DOUBT = 2  # times its sampling variance is taken from the square of each gap
_FAR = 0.3  # the cosine distance from which two senses are wholly different
_TELLING_Z = 2
_UNRELATED = 0.22, 0.38  # between these distances, a sense of another class comes to count as another meaning
_FUNCTION_RATE = 0.01  # of all tokens; without classes, a commoner word is taken for a function word
_FEWEST_TAGGED = 200  # words
# The encoders' training data counts the English auxiliaries as verbs.
_AUXILIARY = re.compile("be|am|is|are|was|were|been|being|have|has|had|having|do|does|did")
_NAME, _OTHER = TAGS.index("NAME"), TAGS.index("OTHER")


class Shift(NamedTuple):
    """Shares of a word's uses: all that changed sense, and those that changed their class or became a name.

    A move between senses that lie near each other counts only in part.
    `in_meaning` is what is left of `moved` without the uses that changed only their class of word.
    """

    moved: float
    in_meaning: float
    in_names: float
    in_class: float


def keenness(witness: float) -> float:
    """How many times the distances between a word's senses count, given its z-score under a static model.

    A network leans on the word itself, and so draws its senses together. The more surely a static model saw
    the word change, the less of a distance is asked for.
    """
    return max(1, witness / _TELLING_Z)


def shift_of(found: Clustered, split: Split) -> Shift:
    counts = found.counts_across(split)[0, 1:]
    sizes = np.maximum(counts.sum(axis=0), 1)
    gaps, pooled = np.diff(counts / sizes)[:, 0], counts.sum(axis=1) / sizes.sum()
    # Sampling alone makes shares differ, so each gap is shrunk.
    shrunk = np.sqrt(np.maximum(gaps**2 - _DOUBT * pooled * (1 - pooled) * (1 / sizes).sum(), 0))
    moved = float(shrunk.sum() / 2)
    if found.profiles is None or not (gaps.min(initial=0) < 0 < gaps.max(initial=0)):
        return Shift(moved, moved, 0, 0)
    weights = shrunk + 1e-6 * np.abs(gaps)
    left, came = (weights * side / (weights @ side) for side in (gaps < 0, gaps > 0))
    flows = moved * np.outer(left, came)
    centres, meanings, classes = (found.profiles[n].astype(float) for n in ("centre", "meaning", "classes"))
    apart = np.minimum((1 - centres @ centres.T) * keenness(float(found.profiles["witness"][0])) / _FAR, 1)
    # `the increase` and `to increase` lie far apart for their class alone, and `a wage` and `to wage` do not.
    unrelated = np.interp(((meanings[:, None] - meanings) ** 2).sum(axis=2) / 2, _UNRELATED, (0, 1))
    is_content = 1 - classes[:, _NAME] - classes[:, _OTHER]
    other_class = np.abs(classes[:, None] - classes).sum(axis=2) / 2
    is_grammar = other_class * (1 - unrelated * np.outer(is_content, is_content))
    is_function_word = pooled @ classes[:, _OTHER] > 0.5
    return Shift(
        moved=float((flows * apart).sum()),
        in_meaning=0 if is_function_word else float((flows * apart * (1 - is_grammar)).sum()),
        in_names=float((flows * apart * np.abs(classes[:, None, _NAME] - classes[:, _NAME])).sum()),
        in_class=float((flows * apart * other_class).sum()),
    )


def without_classes(some: Uses, vectors: Vectors, encoder: Encoder) -> Vectors:
    """The matrix that takes out the directions in which these nouns, verbs, adjectives and adverbs differ.

    Too few words cannot show those. It then takes out everything, so that no other class counts as a meaning.
    """
    size = vectors.shape[1]
    if len(np.unique(some.words)) < _FEWEST_TAGGED or (tags := encoder.tags(some)) is None:
        return np.zeros((size, size), np.float32)
    means = np.delete(np.linalg.lstsq(tags, vectors)[0], [_NAME, _OTHER], axis=0)
    directions = np.linalg.qr((means[1:] - means[0]).T)[0]
    return np.asarray(np.eye(size) - directions @ directions.T, np.float32)


def classes_of(found: Clustered, encoder: Encoder) -> Vectors:
    """For each sense, its uses' shares of `TAGS`. Most encoders see no capitals, so those count too."""
    corpus, word, tags = found.corpus, found.uses.words[0], encoder.tags(found.uses)
    if tags is None:
        rate = corpus.counts[:, word].sum() / corpus.sizes.sum()
        tags = np.zeros((len(found.uses), len(TAGS)), np.float32)
        tags[:, _OTHER if rate > max(_FUNCTION_RATE, 4 / len(corpus.words)) else 0] = 1
    if _AUXILIARY.fullmatch(corpus.words[word]):
        tags[:] = np.arange(len(TAGS)) == _OTHER
    tags[_has_capital(found.uses)] = np.arange(len(TAGS)) == _NAME
    members = found.senses == np.arange(1, found.senses.max() + 1)[:, None]
    return np.asarray(members @ tags / members.sum(axis=1, keepdims=True), np.float32)


def _has_capital(uses: Uses) -> list[bool]:
    """Whether each use has a capital inside its sentence."""
    return [word[:1].isupper() and any(map(str.islower, left)) for left, word, _ in uses.written()]

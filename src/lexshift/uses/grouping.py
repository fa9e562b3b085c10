"""Group a word's uses into senses, by their vectors."""

import numpy as np
from numpy.typing import NDArray

from lexshift.corpus.corpus import Corpus
from lexshift.corpus.splits import Ids
from lexshift.corpus.uses import Uses
from lexshift.encoders.base import TAGS, Vectors, unit
from lexshift.uses.clustering import NO_SENSE, ROW, Clustered, Clusters, Numbers, centres, profile_type
from lexshift.uses.judge import Judgement
from lexshift.uses.moves import Moves

_FEWEST_USES, _LEAST_SHARE = 3, 0.05
_MOST_GROUPS, _USES_A_GROUP = 8, 5
_LUCKY_USES = 2
_EVEN_SHARES = 0.6  # two groups that halve a word, and move together, are senses at this part of the cut
_LEAST_COHESION = 0.05
_DOCUMENTS_TO_JUDGE = 5  # with fewer, a period's documents are its files, and say nothing of who is speaking
_MOST_OF_ONE_DOCUMENT = 0.8


def find_senses(corpus: Corpus, judgement: Judgement, moves: Moves, cut: float) -> Clustered:
    """Senses decide nothing, so they may be chosen to show the move that the judge has found."""
    moved = judgement.moved if judgement.finding == "meaning" else 0
    rows = cluster(moves.uses, moves.vectors, cut, moves.sides, moved)
    members = rows["sense"] == np.arange(1, rows["sense"].max() + 1)[:, None]
    profiles = np.zeros(len(members), profile_type(moves.vectors.shape[1]))
    profiles["word"], profiles["centre"] = judgement.word, centres(moves.vectors, rows["sense"])
    profiles["classes"] = members @ np.eye(len(TAGS))[moves.classes] / members.sum(axis=1)[:, None]
    return Clustered(corpus, rows, profiles)


def cluster(uses: Uses, vectors: Vectors, cut: float, sides: Ids | None = None, moved: float = 0) -> Clusters:
    """One word's uses with their senses; see `groups_of`."""
    vectors = unit(vectors)
    groups = groups_of(vectors, cut, sides, moved)
    of_one_document = [
        group for group in np.unique(groups) if _is_one_documents(uses.select(groups == group))
    ]
    is_left_out = np.isin(groups, of_one_document)
    senses = _by_size(groups if is_left_out.all() else np.where(is_left_out, NO_SENSE, groups))
    table = np.zeros(len(uses), ROW)
    table["word"] = uses.words
    table["period"], table["position"], table["sense"] = uses.periods, uses.positions, senses
    for sense, centre in enumerate(centres(vectors, senses), 1):
        table["typicality"][senses == sense] = vectors[senses == sense] @ centre
    return table


def groups_of(vectors: Vectors, cut: float, sides: Ids | None = None, moved: float = 0) -> Numbers:
    """For each unit vector, the number of its group, from 1. Groups that are within `cut` are merged.

    `sides` has each use's side of the word's split, and `moved` is the share that changed its meaning across
    it. No merger may hide over half of that move.
    """
    sides = np.zeros(len(vectors), np.int64) if sides is None else sides
    groups = small_groups(vectors)
    least = min(moved, _shown_move(groups, sides)) / 2
    while groups.max() > 1:
        if np.bincount(groups)[1:].min() < _FEWEST_USES:
            groups = _regrouped(vectors, groups)
            continue
        apart = _apartness(vectors, groups, sides)
        pairs = sorted(map(tuple, np.argwhere(np.triu(apart <= cut))), key=lambda pair: apart[pair])
        mergers = (_regrouped(vectors, np.where(groups == b + 1, a + 1, groups)) for a, b in pairs)
        if (merged := next((own for own in mergers if _shown_move(own, sides) >= least), None)) is None:
            break
        groups = merged
    return groups


def small_groups(vectors: Vectors) -> Numbers:
    """More groups than there are senses, by Ward's method."""
    from scipy.cluster.hierarchy import fcluster, linkage

    if len(vectors) < 2 * _FEWEST_USES:
        return np.ones(len(vectors), np.int64)
    count = np.clip(len(vectors) // _USES_A_GROUP, 2, _MOST_GROUPS)
    groups = fcluster(linkage(vectors, "ward"), count, "maxclust").astype(np.int64)
    return _regrouped(vectors, _regrouped(vectors, _regrouped(vectors, groups)))


def group_distances(vectors: Vectors, groups: Numbers) -> NDArray[np.float64]:
    """For each two groups, 1 minus the mean cosine between them as a share of that within the looser one.

    So noise, as from OCR or a language that the encoder knows poorly, makes no senses, and neither does a
    fixed phrase, whose uses are a tight knot inside their sense. A group's distance from itself is infinite.
    """
    members = groups == np.arange(1, groups.max() + 1)[:, None]
    sizes = members.sum(axis=1)
    means = members @ vectors / sizes[:, None]
    cosines = means @ means.T
    within = np.maximum((sizes * cosines.diagonal() - 1) / np.maximum(sizes - 1, 1), _LEAST_COHESION)
    return np.asarray(1 - cosines / np.minimum.outer(within, within) + np.diag(np.full(len(sizes), np.inf)))


def _apartness(vectors: Vectors, groups: Numbers, sides: Ids) -> NDArray[np.float64]:
    """The distances, weighed: a small group must lie further off, and so must two that move together."""
    sizes = np.bincount(groups)[1:]
    # This is the weight that Ward's method gives to two groups; it is 1 for the two halves of a word.
    evenness = 4 * np.outer(sizes, sizes) / np.add.outer(sizes, sizes) / len(groups)
    luck = 1 + _LUCKY_USES / np.minimum.outer(sizes, sizes)
    uses = _shares(groups, sides) * len(groups) / 2
    lateness = (uses[:, 1] + 1) / (uses.sum(axis=1) + 2) * sides.any()
    parting = 1 + np.abs(np.subtract.outer(lateness, lateness))
    distances, weights = group_distances(vectors, groups), np.sqrt(evenness) * parting / luck / _EVEN_SHARES
    # As a power, the weight leaves groups that have nothing in common apart, however small they are.
    return np.where(distances < 1, 1 - np.maximum(1 - distances, 0) ** weights, distances)


def _shares(groups: Numbers, sides: Ids) -> NDArray[np.float64]:
    """A row for each group, with its share of each side."""
    counts = np.bincount(2 * groups + sides, minlength=2 * groups.max() + 2).reshape(-1, 2)[1:]
    return np.asarray(counts / np.maximum(counts.sum(axis=0), 1))


def _shown_move(groups: Numbers, sides: Ids) -> float:
    return float(np.abs(np.diff(_shares(groups, sides))).sum() / 2)


def _regrouped(vectors: Vectors, groups: Numbers) -> Numbers:
    """Each use goes to the nearest centre of a group that is large enough. They are numbered anew from 1."""
    is_large = np.bincount(groups)[1:] >= max(_FEWEST_USES, round(_LEAST_SHARE * len(groups)))
    if is_large.sum() < 2:
        return np.ones(len(groups), np.int64)
    nearest = (vectors @ centres(vectors, groups)[is_large].T).argmax(axis=1)
    return np.unique(nearest, return_inverse=True)[1] + 1


def _is_one_documents(uses: Uses) -> bool:
    """Whether nearly all of these uses are from one document, and so may be only its idiosyncrasy."""
    documents, counts = np.unique(np.column_stack([uses.periods, uses.documents]), axis=0, return_counts=True)
    is_judged = len(uses.corpus.document_starts(documents[counts.argmax(), 0])) >= _DOCUMENTS_TO_JUDGE
    return bool(is_judged and counts.max() > _MOST_OF_ONE_DOCUMENT * len(uses))


def _by_size(groups: Numbers) -> Numbers:
    """Number the groups from 1, the largest first. `NO_SENSE` stays."""
    sizes = np.bincount(groups)
    sizes[NO_SENSE] = len(groups) + 1
    return np.argsort(np.argsort(-sizes, kind="stable"))[groups]

"""Group a word's uses into senses, by their vectors."""

import numpy as np
from numpy.typing import NDArray

from lexshift.corpus.splits import Split
from lexshift.corpus.uses import Uses
from lexshift.encoders.base import TAGS, Vectors, unit
from lexshift.uses.clustering import NO_SENSE, ROW, Clustered, Clusters, Numbers, centres, profile_type
from lexshift.uses.judge import Judgement
from lexshift.uses.moves import Moves

_FEWEST_USES, _LEAST_SHARE = 3, 0.05
_MOST_GROUPS, _USES_A_GROUP = 8, 5
_LUCKY_USES = 2
_LEAST_COHESION = 0.05
_DOCUMENTS_TO_JUDGE = 5  # with fewer, a period's documents are its files, and say nothing of who is speaking
_MOST_OF_ONE_DOCUMENT = 0.8
_FINER_CUTS = 1, 0.7, 0.5, 0.35, 0.25, 0


def find_senses(judgement: Judgement, moves: Moves, split: Split, cut: float) -> Clustered:
    """Senses decide nothing, so those of a word that changed may be made finer until they show its move."""
    uses, vectors = moves.uses, moves.vectors
    for fineness in _FINER_CUTS:
        found = Clustered(moves.table.corpus, cluster(uses, vectors, cut * fineness))
        if judgement.finding != "meaning" or 2 * found.moved_across(split) >= judgement.moved:
            break
    members = found.senses == np.arange(1, found.senses.max() + 1)[:, None]
    profiles = np.zeros(len(members), profile_type(vectors.shape[1]))
    profiles["word"], profiles["centre"] = judgement.word, centres(vectors, found.senses)
    profiles["classes"] = members @ np.eye(len(TAGS))[moves.classes] / members.sum(axis=1)[:, None]
    return Clustered(moves.table.corpus, found.rows, profiles)


def cluster(uses: Uses, vectors: Vectors, cut: float) -> Clusters:
    """Cluster one word's uses, whatever their periods, into senses that lie more than `cut` apart."""
    vectors = unit(vectors)
    groups = groups_of(vectors, cut)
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


def groups_of(vectors: Vectors, cut: float) -> Numbers:
    """For each unit vector, the number of its group, from 1. The groups lie more than `cut` apart."""
    return _merged(vectors, _small_groups(vectors), cut)


def _small_groups(vectors: Vectors) -> Numbers:
    """More groups than there are senses, by Ward's method."""
    from scipy.cluster.hierarchy import fcluster, linkage

    if len(vectors) < 2 * _FEWEST_USES:
        return np.ones(len(vectors), np.int64)
    count = np.clip(len(vectors) // _USES_A_GROUP, 2, _MOST_GROUPS)
    groups = fcluster(linkage(vectors, "ward"), count, "maxclust").astype(np.int64)
    return _regrouped(vectors, _regrouped(vectors, _regrouped(vectors, groups)))


def group_distances(vectors: Vectors, groups: Numbers) -> NDArray[np.float64]:
    """For each two groups, 1 minus the mean cosine between them as a share of that within them.

    So two tight groups lie apart where two loose ones do not, and noise, as from OCR or a language that the
    encoder knows poorly, makes no senses. A group's distance from itself is infinite.
    """
    members = groups == np.arange(1, groups.max() + 1)[:, None]
    sizes = members.sum(axis=1)
    means = members @ vectors / sizes[:, None]
    cosines = means @ means.T
    within = np.maximum((sizes * cosines.diagonal() - 1) / np.maximum(sizes - 1, 1), _LEAST_COHESION)
    return np.asarray(1 - cosines / np.sqrt(np.outer(within, within)) + np.diag(np.full(len(sizes), np.inf)))


def _merged(vectors: Vectors, groups: Numbers, cut: float) -> Numbers:
    """Merge the two nearest groups, until all are more than `cut` apart."""
    while groups.max() > 1:
        sizes = np.bincount(groups)[1:]
        # A few uses can stand apart by luck.
        distances = group_distances(vectors, groups) / (1 + _LUCKY_USES / np.minimum.outer(sizes, sizes))
        kept, gone = np.unravel_index(distances.argmin(), distances.shape)
        if distances[kept, gone] > cut and sizes.min() >= _FEWEST_USES:
            break
        if distances[kept, gone] <= cut:
            groups = np.where(groups == gone + 1, kept + 1, groups)
        groups = _regrouped(vectors, groups)
    return groups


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

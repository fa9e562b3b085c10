"""Group a word's uses into senses, by their vectors."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from lexshift.corpus.corpus import Corpus
from lexshift.corpus.splits import Split
from lexshift.corpus.uses import Uses
from lexshift.encoders.base import TAGS, Vectors, unit

Numbers = NDArray[np.int64]

Clusters = NDArray[np.void]
"""A table of the type `ROW`, with a row for each sampled use of one word or of many."""

ROW = np.dtype(
    [("word", "<i8"), ("period", "<i4"), ("position", "<i8"), ("sense", "<i4"), ("typicality", "<f4")]
)
"""Senses count from 1, the commonest first. `typicality` is the cosine to the centre of the use's sense."""

Profiles = NDArray[np.void]
"""A table of the type that `profile_type` gives, with a row for each sense of one word or of many."""

NO_SENSE, NAME_WORDS = 0, 3
_FEWEST_USES, _LEAST_SHARE = 3, 0.05
_MOST_GROUPS, _USES_A_GROUP = 8, 5
_LUCKY_USES = 2
_LEAST_COHESION = 0.05
_DOCUMENTS_TO_JUDGE = 5  # with fewer, a period's documents are its files, and say nothing of who is speaking
_MOST_OF_ONE_DOCUMENT = 0.8


def profile_type(dimensions: int) -> np.dtype[np.void]:
    """`nearest` has the ids of the words that name the sense, and then -1s.

    `classes` has its uses' shares of `TAGS`.
    """
    fields = [("nearest", "<i8", NAME_WORDS), ("classes", "<f2", len(TAGS)), ("centre", "<f2", dimensions)]
    return np.dtype([("word", "<i8"), *fields])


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


@dataclass(frozen=True)
class Clustered:
    """One word's rows of `Clusters`, and those of `Profiles`, which lexshift 0.1 did not make."""

    corpus: Corpus
    rows: Clusters
    profiles: Profiles | None = None

    @cached_property
    def uses(self) -> Uses:
        return Uses(self.corpus, self.rows["period"].copy(), self.rows["position"].copy())

    @cached_property
    def senses(self) -> Numbers:
        return self.rows["sense"].astype(np.int64)

    @cached_property
    def counts(self) -> Numbers:
        """The uses of each sense in each period. Row 0 counts those of no sense."""
        counts = np.zeros((self.senses.max(initial=0) + 1, len(self.corpus.periods)), np.int64)
        np.add.at(counts, (self.senses, self.uses.periods), 1)
        return counts

    def counts_across(self, split: Split) -> Numbers:
        """Tables like `counts`, but with one column for each side of the split. The first has all the uses.

        A sense may take a while to come or to go. So for a date, further tables leave out the periods
        next to it on one side, one more each time.
        """
        periods = np.arange(len(self.corpus.periods))
        sides = np.eye(2, dtype=np.int64)[split.sides(periods)]
        gaps = [Split(0, 0)]
        if split.stop == len(periods) and not self.corpus.group_by:
            gaps += [Split(start, split.start) for start in range(1, split.start)]
            gaps += [Split(split.start, stop) for stop in range(split.start + 1, split.stop)]
        return np.array([self.counts * (1 - gap.sides(periods)) @ sides for gap in gaps])

    def moved_across(self, split: Split) -> float:
        """The share of the uses that would have to take another sense for the two sides to be alike."""
        counts = self.counts_across(split)[0]
        return float(np.abs(np.diff(counts / np.maximum(counts.sum(axis=0), 1)))[1:].sum() / 2)


def by_word(corpus: Corpus, clusters: Clusters, profiles: Profiles | None = None) -> dict[int, Clustered]:
    """Tables of many words, each of whose rows are together, as tables for each word id."""

    def parts(table: NDArray[np.void]) -> dict[int, NDArray[np.void]]:
        found = np.split(table, np.flatnonzero(np.diff(table["word"])) + 1)
        return {int(part["word"][0]): part for part in found if len(part)}

    own = {} if profiles is None else parts(profiles)
    return {word: Clustered(corpus, rows, own.get(word)) for word, rows in parts(clusters).items()}


def centres(vectors: Vectors, senses: NDArray[np.integer]) -> Vectors:
    """The direction of each sense, from the unit vectors of its uses."""
    members = senses == np.arange(1, senses.max(initial=0) + 1)[:, None]
    return unit(members.astype(np.float32) @ vectors)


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

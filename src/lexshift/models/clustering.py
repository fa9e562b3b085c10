"""Group a word's uses into senses, by their vectors."""

import numpy as np
from numpy.typing import NDArray

from lexshift.corpus.uses import Uses
from lexshift.encoders.base import Vectors
from lexshift.models.space import normalise

Numbers = NDArray[np.int64]

Clusters = NDArray[np.void]
"""A table of the type `ROW`, with a row for each sampled use of one word or of many."""

ROW = np.dtype(
    [("word", "<i8"), ("period", "<i4"), ("position", "<i8"), ("sense", "<i4"), ("typicality", "<f4")]
)
"""Senses count from 1, the commonest first. `typicality` is the cosine to the centre of the use's sense."""

NO_SENSE = 0
_FEWEST_USES = 3
_DOCUMENTS_TO_JUDGE = 5  # with fewer, a period's documents are its files, and no sign of who is speaking
_MOST_OF_ONE_DOCUMENT = 0.8


def cluster(uses: Uses, vectors: Vectors, cut: float) -> Clusters:
    """Cluster one word's uses, whatever their periods. Senses lie a mean cosine distance of `cut` apart."""
    from scipy.cluster.hierarchy import fcluster, linkage

    vectors, senses = normalise(vectors.copy()), np.ones(len(uses), np.int64)
    if len(uses) >= 2 * _FEWEST_USES:
        distances = (1 - vectors @ vectors.T).clip(0)[np.triu_indices(len(uses), 1)]
        groups = fcluster(linkage(distances, "average"), cut, "distance")
        kept = [group for group in np.unique(groups) if _is_sense(uses.select(groups == group))]
        if kept:
            senses = _by_size(np.where(np.isin(groups, kept), groups, NO_SENSE))
    table = np.zeros(len(uses), ROW)
    table["word"] = uses.around(np.zeros(1, np.int64))[:, 0]
    table["period"], table["position"], table["sense"] = uses.periods, uses.positions, senses
    for sense, centre in enumerate(centres(vectors, senses), 1):
        table["typicality"][senses == sense] = vectors[senses == sense] @ centre
    return table


def by_word(clusters: Clusters) -> dict[int, Clusters]:
    """A table of many words, each of whose rows are together, as one table for each word id."""
    parts = np.split(clusters, np.flatnonzero(np.diff(clusters["word"])) + 1)
    return {int(part["word"][0]): part for part in parts if len(part)}


def centres(vectors: Vectors, senses: NDArray[np.integer]) -> Vectors:
    """The direction of each sense, from the unit vectors of its uses."""
    members = senses == np.arange(1, senses.max(initial=0) + 1)[:, None]
    return normalise(members.astype(np.float32) @ vectors)


def _is_sense(uses: Uses) -> bool:
    """A few uses make no sense, and neither does one document's habit."""
    if len(uses) < _FEWEST_USES:
        return False
    documents, counts = np.unique(np.column_stack([uses.periods, uses.documents]), axis=0, return_counts=True)
    is_judged = len(uses.corpus.document_starts(documents[counts.argmax(), 0])) >= _DOCUMENTS_TO_JUDGE
    return not (is_judged and counts.max() > _MOST_OF_ONE_DOCUMENT * len(uses))


def _by_size(groups: Numbers) -> Numbers:
    """Number the groups from 1, the largest first. `NO_SENSE` stays."""
    sizes = np.bincount(groups)
    sizes[NO_SENSE] = len(groups) + 1
    return np.argsort(np.argsort(-sizes, kind="stable"))[groups]

"""Semantic fields: groups of words that meant much the same on the first side of a split."""

import numpy as np
from numpy.typing import NDArray

from lexshift.models.space import Space, blocks, normalise

_FIELD_WORDS = 25
_MOST_FIELDS = 1_000
_DIVISIONS = 6  # one division has arbitrary borders; the mean over several has not


def semantic_fields(
    space: Space, ids: NDArray[np.int64], common: NDArray[np.int64]
) -> NDArray[np.int16] | None:
    """Each word's field in several divisions of the space, as (divisions, words); None for too few words.

    A division is one step of k-means on the `common` words, from a random start. That is far cheaper than
    finding every word's nearest neighbours, and serves calibration as well.
    """
    size = min(len(common) // _FIELD_WORDS, _MOST_FIELDS)
    if size < 10:
        return None
    random = np.random.default_rng(0)
    sample = space.unit(random.permutation(common)[: _FIELD_WORDS * _MOST_FIELDS])
    origin = sample.mean(axis=0)  # all vectors share a direction, which tells no field from another
    sample = normalise(sample - origin)
    centres = []
    for _ in range(_DIVISIONS):
        nearest = (sample @ sample[random.choice(len(sample), size, replace=False)].T).argmax(axis=1)
        centres.append(normalise(_sums(sample, nearest, size)))
    fields = np.empty((_DIVISIONS, len(ids)), np.int16)
    for block in blocks(len(ids)):
        vectors = space.unit(ids[block]) - origin
        fields[:, block] = [(vectors @ division.T).argmax(axis=1) for division in centres]
    return fields


def centre_cosines(
    first: Space, last: Space, ids: NDArray[np.int64], fields: NDArray[np.int16], common: NDArray[np.int64]
) -> NDArray[np.float64]:
    """The cosines of each word's first vector with two centres in the last period, as (2, words).

    These are the centres of the other `common` words: those of the word's fields, and
    all of them. Neither depends on what became of the word itself.
    """
    counted, size = np.isin(ids, common), int(fields.max()) + 1
    sums = np.zeros((len(fields), size, last.vectors.shape[1]), np.float32)
    for block in blocks(len(ids)):
        vectors = last.unit(ids[block]) * counted[block, None]
        sums += [_sums(vectors, division[block], size) for division in fields]
    others = np.array([np.bincount(division, counted)[division] - counted for division in fields], np.float32)
    weights = (others > 0) / np.maximum(others, 1)

    result = np.empty((2, len(ids)))
    for block in blocks(len(ids)):
        own, before = last.unit(ids[block]) * counted[block, None], first.unit(ids[block])
        totals = sums[np.arange(len(fields))[:, None], fields[:, block]]
        near = np.einsum("fw,fwd->wd", weights[:, block], totals - own)
        for row, centres in enumerate((near, sums[0].sum(axis=0) - own)):
            result[row, block] = np.einsum("wd,wd->w", before, normalise(centres))
    return result


def _sums(vectors: NDArray[np.float32], field: NDArray[np.integer], size: int) -> NDArray[np.float32]:
    """The sum of the vectors in each of `size` fields."""
    from scipy.sparse import csr_array

    words = np.arange(len(vectors))
    return np.asarray(
        csr_array((np.ones(len(words), np.float32), (field, words)), (size, len(words))) @ vectors
    )

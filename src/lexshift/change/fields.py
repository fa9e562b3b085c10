"""Semantic fields: groups of words that meant much the same in the first period."""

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
    from scipy.sparse import csr_array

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
        members = csr_array(
            (np.ones(len(sample), np.float32), (nearest, np.arange(len(sample)))), (size, len(sample))
        )
        centres.append(normalise(members @ sample))
    fields = np.empty((_DIVISIONS, len(ids)), np.int16)
    for block in blocks(len(ids)):
        vectors = space.unit(ids[block]) - origin
        fields[:, block] = [(vectors @ division.T).argmax(axis=1) for division in centres]
    return fields

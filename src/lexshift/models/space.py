"""One period's word vectors."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

if TYPE_CHECKING:
    from gensim.models import KeyedVectors

_BLOCK_ROWS = 4096


@dataclass(frozen=True)
class Space:
    """`vectors[i]` belongs to the corpus's word `ids[i]`."""

    ids: NDArray[np.int64]
    vectors: NDArray[np.float32]

    def rows(self, ids: NDArray[np.integer]) -> NDArray[np.int64]:
        """The row of each of these words, or -1."""
        return np.asarray(self._rows[np.minimum(ids, len(self._rows) - 1)])

    def unit(self, ids: NDArray[np.integer]) -> NDArray[np.float32]:
        """These words' vectors at unit length; zeros for a word that has none."""
        rows = self.rows(ids)
        if not len(self.ids):
            return np.zeros((len(rows), self.vectors.shape[1]), np.float32)
        vectors = self.vectors[rows]
        vectors[rows < 0] = 0
        return normalise(vectors)

    @cached_property
    def _rows(self) -> NDArray[np.int64]:
        rows = np.full(int(self.ids.max(initial=0)) + 2, -1)
        rows[self.ids] = np.arange(len(self.ids))
        return rows


def blocks(size: int, rows: int = _BLOCK_ROWS) -> Iterator[slice]:
    """Slices of rows, so that no temporary array is as large as a whole matrix."""
    return (slice(start, min(start + rows, size)) for start in range(0, size, rows))


def normalise(vectors: NDArray[np.float32]) -> NDArray[np.float32]:
    """Scale the rows to unit length in place. Zero rows stay zero."""
    lengths = np.sqrt(np.einsum("ij,ij->i", vectors, vectors))
    vectors /= np.where(lengths > 0, lengths, 1)[:, None]
    return vectors


def cosines(first: Space, second: Space, ids: NDArray[np.integer]) -> NDArray[np.float64]:
    """Each word's cosine between two spaces; NaN where it lacks a vector in either."""
    result = np.empty(len(ids))
    for block in blocks(len(ids)):
        a, b = first.unit(ids[block]), second.unit(ids[block])
        result[block] = np.where(a.any(axis=1) & b.any(axis=1), np.einsum("ij,ij->i", a, b), np.nan)
    return result.clip(-1, 1)


def keyed_vectors(
    words: Sequence[str], vectors: NDArray[np.float32], counts: NDArray[np.int64] | None
) -> "KeyedVectors":
    """These vectors as gensim's."""
    from gensim.models import KeyedVectors

    result = KeyedVectors(vectors.shape[1])
    result.add_vectors(list(words), vectors)
    if counts is not None:
        result.expandos["count"] = counts.copy()
    return result

"""Look at many words' uses for the cost of few sentences: a few uses of each, and more on request."""

import numpy as np

from lexshift.corpus.splits import Ids, Splits
from lexshift.corpus.uses import Uses
from lexshift.encoders.base import Vectors
from lexshift.progress import Advance
from lexshift.uses.draw import Draw
from lexshift.uses.table import UseTable

_MOST_TOGETHER = 100_000  # uses
_FREE_USES = 40  # a side; later ones are too seldom needed


class Scan:
    """The uses of the words `ids` that have been read so far: up to `most` on each side of their splits."""

    def __init__(self, table: UseTable, ids: Ids, splits: Splits, most: int, seed: int) -> None:
        draw = Draw(table.corpus, splits, seed)
        self.table, self.most, self.units, self.splits = table, most, draw.units, splits
        self._uses, self._places = draw.first(ids, most, marked=True)
        self._turns, self._rows = draw.turns(self._uses), np.full(len(self._uses), -1)
        self._vectors, self._classes = np.empty((0, 0), np.float16), np.zeros(len(self._uses), np.int64)

    def look(self, ids: Ids, size: int, advance: Advance) -> None:
        """Encode up to `size` uses a side of these words. `advance` is given shares of that work.

        The other words' early uses in the same sentences are read too, if those then cost next to nothing.
        """
        is_wanted = np.isin(self._uses.words, ids) & (self._places < size) & (self._rows < 0)
        if self.table.encoder.shares_passes:
            is_free = np.isin(self._turns, self._turns[is_wanted]) & (self._places < _FREE_USES)
            is_wanted |= is_free & (self._rows < 0)
        if not len(rows := np.flatnonzero(is_wanted)):
            return advance(1)
        rows = rows[np.argsort(self._turns[rows], kind="stable")]
        parts = [self._vectors] if len(self._vectors) else []
        for start in range(0, len(rows), _MOST_TOGETHER):
            own = rows[start : start + _MOST_TOGETHER]
            vectors, self._classes[own] = self.table.with_classes(
                self._uses.select(own), lambda uses: advance(uses / len(rows))
            )
            parts.append(vectors.astype(np.float16))
        self._rows[rows] = len(self._vectors) + np.arange(len(rows))
        self._vectors = np.concatenate(parts)
        return None

    def of(self, word: int, size: int | None = None) -> tuple[Uses, Vectors, Ids]:
        """The word's uses that were looked at, or its first `size` a side, with their vectors and classes."""
        start, end = self._uses.words.searchsorted([word, word + 1])
        is_among = self._places[start:end] < (size or np.inf)
        own = start + np.flatnonzero((self._rows[start:end] >= 0) & is_among)
        return self._uses.select(own), self._vectors[self._rows[own]].astype(np.float32), self._classes[own]

    @property
    def seen(self) -> tuple[Uses, Vectors]:
        """All the uses that have been looked at, and their vectors."""
        is_seen = self._rows >= 0
        return self._uses.select(is_seen), self._vectors[self._rows[is_seen]]

"""How one word's sampled uses moved across its split: in meaning, and in all."""

from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np
from numpy.typing import NDArray

from lexshift.corpus.splits import Ids
from lexshift.corpus.uses import Uses
from lexshift.encoders.base import TAGS, Vectors
from lexshift.uses.classes import NAME, OTHER
from lexshift.uses.scan import Scan
from lexshift.uses.sizes import Size, size_of


@dataclass(frozen=True)
class Moves:
    """Each array has an item for each use. `units` are those of `corpus.units`, and `strata` theirs."""

    uses: Uses
    vectors: Vectors
    classes: Ids
    sides: Ids
    units: Ids
    strata: Ids

    @classmethod
    def of(cls, scan: Scan, word: int, size: int | None = None) -> Self:
        """Of the uses that have been read, or of the first `size` on each side."""
        uses, vectors, classes = scan.of(word, size)
        sides, units = scan.splits[word].sides(uses.periods), scan.units.of(uses)
        return cls(uses, vectors, classes, sides, units, scan.units.stratum_of[units])

    @cached_property
    def spread(self) -> float:
        """The uses' mean squared distance from their centre."""
        return float(self.vectors.var(axis=0).sum()) if len(self.vectors) else 0

    @cached_property
    def in_all(self) -> Size:
        return size_of(self.vectors, self.sides, self.strata)

    @cached_property
    def in_meaning(self) -> Size:
        """The size within each class of word, among the uses that are neither names nor function words."""
        is_content = (self.classes != NAME) & (self.classes != OTHER)
        arrays = self.vectors, self.sides, self.strata, self.classes
        share = 1 - self._class_shares[:, [NAME, OTHER]].sum(axis=1).max()
        return size_of(*(own[is_content] for own in arrays)).of_share(share)

    @property
    def is_of_names(self) -> bool:
        """Whether the word is mostly a name, or most of its change of class is to or from one."""
        gaps = np.abs(self._class_shares[1] - self._class_shares[0])
        return bool(self._class_shares[:, NAME].min() > 0.5 or gaps[NAME] > gaps.sum() / 4)

    @cached_property
    def _class_shares(self) -> NDArray[np.float64]:
        counts = np.bincount(self.sides * len(TAGS) + self.classes, minlength=2 * len(TAGS)).reshape(2, -1)
        return np.asarray(counts / np.maximum(counts.sum(axis=1, keepdims=True), 1))

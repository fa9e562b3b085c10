"""The control of a benchmark: the same text, with each sentence dealt to a period by lot."""

from collections.abc import Mapping, Sequence
from itertools import compress
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from lexshift.corpus.builder import Builder
from lexshift.corpus.spool import Origin
from lexshift.readers.options import Reading


class Dealer(Builder):
    """`sizes` are the tokens of each real period, and the shuffled ones get about as many."""

    def __init__(self, folder: Path, reading: Reading, sizes: Mapping[str, int]) -> None:
        super().__init__(folder, reading)
        self._names, self._odds = list(sizes), np.array(list(sizes.values())) / max(1, sum(sizes.values()))
        self._random = np.random.default_rng(0)

    def _add(
        self,
        period: str,
        origin: Origin,
        ids: NDArray[np.int32],
        lengths: list[int],
        wording: Sequence[bytes],
        spans: Sequence[bytes] = (),
    ) -> None:
        lots = self._random.choice(len(self._names), len(lengths), p=self._odds)
        for lot in np.unique(lots):
            own = lots == lot
            rows = list(compress(lengths, own)), list(compress(wording, own)), list(compress(spans, own))
            super()._add(self._names[lot], origin, ids[np.repeat(own, lengths)], *rows)

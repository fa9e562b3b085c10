"""The units that the chance test shuffles: documents, groups of them such as authors, or long blocks."""

from math import ceil

import numpy as np
from numpy.typing import NDArray

from lexshift.corpus.corpus import Corpus
from lexshift.corpus.uses import Uses
from lexshift.corpus.where import value_key

_FEWEST_DOCUMENTS = 20  # in all; each period should have its share of them
_BLOCKS_FOR_A_DOCUMENT = 4


class Units:
    """A corpus's units, numbered in the periods' order. None belongs to two periods.

    Attributes
    ----------
    names : what a reader knows each unit by; '' for a block.
    period_of : each unit's period.
    stratum_of : a number for each unit's value in the column `corpus.within`; 0 without one.
    in_blocks : the periods that have too few documents, and were cut into blocks.
    """

    def __init__(self, corpus: Corpus) -> None:
        self.corpus, self.in_blocks = corpus, list[int]()
        self.names: list[str] = []
        self._starts: list[NDArray[np.int64]] = []
        self._units: list[NDArray[np.int64]] = []
        numbers: dict[tuple[int, object], int] = {}
        strata: dict[str, int] = {}
        stratum_of, fewest = [], ceil(_FEWEST_DOCUMENTS / len(corpus.periods))
        for period in range(len(corpus.periods)):
            sentences, names = corpus.document_starts(period), corpus.document_names(period)
            groups, kinds = (
                corpus.metadata(period, column) if column else [""] * len(names)
                for column in (corpus.unit, corpus.within)
            )
            if len(names) < fewest and not corpus.unit:
                offsets, size = corpus.offsets(period), _BLOCKS_FOR_A_DOCUMENT * fewest
                cuts = offsets[:-1].searchsorted(np.arange(size) * offsets[-1] / size, "right") - 1
                sentences = np.union1d(sentences, cuts)
                kinds = [kinds[document] for document in corpus.document_of(period, sentences)]
                names = groups = [""] * len(sentences)
                self.in_blocks.append(period)
            units = []
            for part, (name, group, kind) in enumerate(zip(names, groups, kinds, strict=True)):
                units.append(numbers.setdefault((period, value_key(group) or part), len(numbers)))
                if units[-1] == len(self.names):  # an author of several genres counts under the first
                    self.names.append(group or name)
                    stratum_of.append(strata.setdefault(value_key(kind), len(strata)))
            self._starts.append(corpus.offsets(period)[sentences])
            self._units.append(np.array(units, np.int64))
        self.period_of = np.array([period for period, _ in numbers], np.int64)
        self.stratum_of = np.array(stratum_of, np.int64)

    def of(self, uses: Uses) -> NDArray[np.int64]:
        """The unit of each of these uses."""
        return uses.looked_up(
            uses.positions,
            lambda period, at: self._units[period][self._starts[period].searchsorted(at, "right") - 1],
        )

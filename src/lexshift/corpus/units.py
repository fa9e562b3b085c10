"""The units that the chance test shuffles: documents, groups of them such as authors, or long blocks."""

from math import ceil

import numpy as np
from numpy.typing import NDArray

from lexshift.corpus.columns import FEWEST_OF_A_KIND, Column, kinds_of
from lexshift.corpus.corpus import Corpus
from lexshift.corpus.imbalance import control_of, crossed
from lexshift.corpus.order import document_order
from lexshift.corpus.splits import Ids, Split
from lexshift.corpus.uses import Uses

_FEWEST_DOCUMENTS = 20  # in all; each period should have its share of them
_BLOCKS_FOR_A_DOCUMENT = 4
_ALL_BUT_LACKING = 0.1  # of a value's share of this side; so little text has too few of most words


class Units:
    """A corpus's units, numbered in the periods' order and then in `document_order`. None is in two periods.

    Attributes
    ----------
    control : the columns that make the units and the strata, whether or not they were asked for.
    names : what a reader knows each unit by; '' for a block.
    period_of, sizes : each unit's period, and its tokens.
    kinds : the columns of `kinds_of`, with a code for each unit: the value of most of its text.
    stratum_of : a number for each unit's values in the columns `control.strata`; 0 without any.
    in_blocks : the periods that have too few documents, and were cut into blocks.
    """

    def __init__(self, corpus: Corpus) -> None:
        self.corpus, self.control, self.in_blocks = corpus, control_of(corpus), list[int]()
        self.names: list[str] = []
        self._starts: list[Ids] = []
        self._units: list[Ids] = []
        self._new: dict[Split, NDArray[np.bool_]] = {}
        columns, fewest = kinds_of(corpus), ceil(_FEWEST_DOCUMENTS / len(corpus.periods))
        authors = columns[self.control.unit] if self.control.unit else None
        period_of, documents, sizes, before = list[int](), [], [], 0
        for period in range(len(corpus.periods)):
            sentences, names = corpus.document_starts(period), corpus.document_names(period)
            if len(names) < fewest and not authors:
                sentences, names = _blocks(corpus, period, _BLOCKS_FOR_A_DOCUMENT * fewest), [""] * len(names)
                self.in_blocks.append(period)
            owners, numbers = corpus.document_of(period, sentences), dict[int, int]()
            units = np.empty(len(sentences), np.int64)
            for part in np.argsort(
                np.argsort(document_order(corpus, period))[owners], kind="stable"
            ).tolist():
                author = authors.codes[before + owners[part]] if authors else 0
                units[part] = numbers.setdefault(-author or part, len(self.names))
                if units[part] == len(self.names):
                    self.names.append(authors.values[author] if authors and author else names[owners[part]])
            self._starts.append(corpus.offsets(period)[sentences])
            self._units.append(units)
            period_of += [period] * len(numbers)
            documents.append(before + owners)
            sizes.append(np.diff(self._starts[-1], append=corpus.offsets(period)[-1]))
            before += len(names)
        self.period_of = np.array(period_of, np.int64)
        unit_of, document_of, size_of = map(np.concatenate, (self._units, documents, sizes))
        self.sizes = np.bincount(unit_of, size_of)
        self._tokens = np.bincount(unit_of, size_of)
        self.kinds = {
            name: Column(values, _commonest(unit_of, codes[document_of], size_of))
            for name, (values, codes) in columns.items()
        }
        strata = [self.kinds[name].codes for name in self.control.strata]
        self.stratum_of = crossed(strata) if strata else np.zeros_like(self.period_of)

    def of(self, uses: Uses) -> Ids:
        """The unit of each of these uses."""
        return uses.looked_up(
            uses.positions,
            lambda period, at: self._units[period][self._starts[period].searchsorted(at, "right") - 1],
        )

    def is_new(self, split: Split) -> NDArray[np.bool_]:
        """For each unit, whether it is of a genre or the like that the other side of the split all but lacks.

        Such a unit has nothing like it to be compared with, so it is compared with all of the other side.
        """
        if split not in self._new:
            sides, self._new[split] = split.sides(self.period_of), np.zeros(len(self.names), bool)
            for values, codes in (self.kinds[name] for name in self.control.strata):
                cells, size = sides * len(values) + codes, 2 * len(values)
                units, tokens = (np.bincount(cells, own, size).reshape(2, -1) for own in (None, self._tokens))
                shares = tokens / np.maximum(tokens.sum(axis=1, keepdims=True), 1)
                is_lacking = (units[::-1] < FEWEST_OF_A_KIND) | (shares[::-1] < _ALL_BUT_LACKING * shares)
                self._new[split] |= ((units >= FEWEST_OF_A_KIND) & is_lacking)[sides, codes]
        return self._new[split]


def _blocks(corpus: Corpus, period: int, count: int) -> Ids:
    """The first sentences of about so many blocks. Each document is cut into equal ones."""
    offsets, sizes = corpus.offsets(period), corpus.document_sizes(period)
    parts = np.maximum(np.rint(sizes * count / sizes.sum()).astype(int), 1)
    cuts = [
        start + np.arange(own) * size // own
        for start, size, own in zip(sizes.cumsum() - sizes, sizes, parts, strict=True)
    ]
    return np.union1d(
        corpus.document_starts(period), offsets[:-1].searchsorted(np.concatenate(cuts), "right") - 1
    )


def _commonest(units: Ids, codes: Ids, sizes: Ids) -> Ids:
    """For each unit, the code that most of its tokens have. The arguments have an item for each part."""
    pairs, pair_of = np.unique(units << 32 | codes, return_inverse=True)
    pairs = pairs[np.lexsort((-np.bincount(pair_of, sizes), pairs >> 32))]
    return np.asarray(pairs[np.diff(pairs >> 32, prepend=-1) > 0] & 0xFFFFFFFF)

"""The tables in which a word's uses and their senses are kept."""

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


def profile_type(dimensions: int) -> np.dtype[np.void]:
    """`nearest` has the ids of the words that name the sense, and then -1s.

    `classes` has its uses' shares of `TAGS`.
    """
    fields = [("nearest", "<i8", NAME_WORDS), ("classes", "<f2", len(TAGS)), ("centre", "<f2", dimensions)]
    return np.dtype([("word", "<i8"), *fields])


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

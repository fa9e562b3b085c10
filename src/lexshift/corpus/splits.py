"""A split divides the periods into two sides, between which a word is compared.

Two periods have one split. With more, the second side is all periods from some date on, or a stretch of
periods for a use that came and went. With groups, it is one group, and the first side is all the others.
"""

from dataclasses import dataclass
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from lexshift.corpus.corpus import Corpus
from lexshift.corpus.derived import once_a_corpus

Ids = NDArray[np.int64]

NO_WORDS: Ids = np.empty(0, np.int64)
DICTIONARY_MIN_COUNT = 5
"""The dictionary is the words with this many uses on both sides of a split."""


class Split(NamedTuple):
    """The periods from `start` up to, but without, `stop` are side 1. All others are side 0."""

    start: int
    stop: int

    def sides(self, periods: NDArray[np.integer]) -> Ids:
        return np.asarray((self.start <= periods) & (periods < self.stop), np.int64)

    def names(self, corpus: Corpus) -> tuple[str, str]:
        """What a message calls the two sides."""

        def span(periods: tuple[str, ...]) -> str:
            return " to ".join(dict.fromkeys((periods[0], periods[-1])))

        periods = corpus.periods
        is_stretch = self.stop == len(periods) and (self.start == 1 or not corpus.group_by)
        others = span(periods[: self.start]) if is_stretch else f"the other {corpus.period_noun}s"
        return others, span(periods[self.start : self.stop])


@dataclass(frozen=True)
class Splits:
    """A split for each word of a corpus, by its id."""

    starts: Ids
    stops: Ids

    @classmethod
    def evenest(cls, corpus: Corpus) -> Self:
        """The date, or the group, that divides each word's uses most evenly."""
        counts, size = corpus.counts, len(corpus.periods)
        if corpus.group_by and size > 2:
            starts = np.minimum(counts, counts.sum(axis=0) - counts).argmax(axis=0)
            return cls(starts, starts + 1)
        running = counts.cumsum(axis=0)
        starts = 1 + np.minimum(running[:-1], running[-1] - running[:-1]).argmax(axis=0)
        return cls(starts, np.full(len(starts), size))

    def __getitem__(self, word: int) -> Split:
        return Split(int(self.starts[word]), int(self.stops[word]))

    def totals(self, values: NDArray[Any]) -> NDArray[Any]:
        """Values of shape (periods, words), added up on each side, so of shape (2, words)."""
        periods = np.arange(len(values))[:, None]
        is_second = (self.starts <= periods) & (periods < self.stops)
        return np.array([values.sum(axis=0, where=side) for side in (~is_second, is_second)])


@once_a_corpus
def smaller_counts(corpus: Corpus) -> Ids:
    """Each word's uses on the smaller side of its evenest split. A last 0 stands for the id -1."""
    return np.append(Splits.evenest(corpus).totals(corpus.counts).min(axis=0), 0)

"""Searching the whole dictionary: which words are worth ranking, and which only came or went."""

from dataclasses import dataclass

import numpy as np

from lexshift.change.run import Ids, smaller_count
from lexshift.corpus.corpus import Corpus

SEARCH_MIN_COUNT = 20


@dataclass(frozen=True)
class Search:
    min_count: int | None = None
    stop_words: tuple[str, ...] = ()
    tags: tuple[str, ...] = ()
    keep_names: bool = False

    def candidates(self, corpus: Corpus) -> tuple[Ids, list[str]]:
        ids = np.arange(len(corpus.words))
        return ids[smaller_count(corpus, ids) >= (self.min_count or SEARCH_MIN_COUNT)], []

    def appeared_and_vanished(self, corpus: Corpus) -> tuple[Ids, Ids]:
        c = corpus.counts
        return np.flatnonzero((c[0] == 0) & (c[-1] >= 20)), np.flatnonzero((c[-1] == 0) & (c[0] >= 20))

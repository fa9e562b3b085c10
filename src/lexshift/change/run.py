"""What one seeded training leaves behind."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from lexshift.corpus.corpus import Corpus
from lexshift.corpus.splits import DICTIONARY_MIN_COUNT
from lexshift.uses.clustering import Clusters, Profiles
from lexshift.uses.found import Found
from lexshift.uses.judge import Judgements

Floats = NDArray[np.float64]
Ids = NDArray[np.int64]


@dataclass(frozen=True)
class Run:
    """A score for each of the corpus's words `ids`, which is sorted. Higher means more change.

    A score compares the two sides of the word's best split, and `counts` has its uses on each. A run without
    `counts` compares the first period with the last, which for two periods is the same.
    With `from_similarity`, a score is 1 minus a similarity: the cosine, or the measure asked for.
    Calibration uses `fields` and `centre_cosines`, which `change.fields` gives if there are enough vectors.
    A model that scores single uses has its `judgements`, and their senses in `clusters` and `profiles`.
    """

    ids: Ids
    scores: Floats
    cosines: Floats | None = None
    from_similarity: bool = False
    fields: NDArray[np.int16] | None = None
    centre_cosines: Floats | None = None
    clusters: Clusters | None = None
    profiles: Profiles | None = None
    counts: Ids | None = None
    judgements: Judgements | None = None

    def found(self, corpus: Corpus) -> Found:
        if self.clusters is None:
            return Found()
        return Found.of_tables(corpus, self.clusters, self.profiles, self.judgements)

    def scores_of(self, ids: Ids) -> Floats:
        return self.pick(self.scores, ids)

    def cosines_of(self, ids: Ids) -> Floats:
        return np.full(len(ids), np.nan) if self.cosines is None else self.pick(self.cosines, ids)

    def pick(self, values: Floats, ids: Ids) -> Floats:
        """From one value for each of this run's words, those of `ids`; NaN for a word without a score."""
        places = np.searchsorted(self.ids, ids)
        known = np.append(self.ids, -2)[places] == ids
        return np.where(known, np.append(values, np.nan)[places], np.nan)


def side_counts(corpus: Corpus, run: Run) -> Ids:
    """The uses on the two sides that each of the run's scores compares, of shape (2, words)."""
    return corpus.counts[[0, -1]][:, run.ids] if run.counts is None else run.counts


def dictionary(corpus: Corpus, run: Run) -> Ids:
    """The run's words that have enough uses on both sides for others to be compared with them."""
    return np.asarray(run.ids[side_counts(corpus, run).min(axis=0) >= DICTIONARY_MIN_COUNT])

"""What one seeded training leaves behind."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from lexshift.corpus.corpus import Corpus
from lexshift.uses.clustering import Clusters

Floats = NDArray[np.float64]
Ids = NDArray[np.int64]

DICTIONARY_MIN_COUNT = 5


@dataclass(frozen=True)
class Run:
    """A score for each of the corpus's words `ids`, which is sorted. Higher means more change.

    With `from_similarity`, a score is 1 minus a similarity: the cosine, or the measure asked for.
    Calibration uses `fields` and `centre_cosines`, which `change.fields` gives if there are enough vectors.
    A model that scores single uses has `peers`, the random words among `ids` that stand for the dictionary,
    and `clusters`, the senses of the other words.
    """

    ids: Ids
    scores: Floats
    cosines: Floats | None = None
    from_similarity: bool = False
    fields: NDArray[np.int16] | None = None
    centre_cosines: Floats | None = None
    peers: Ids | None = None
    clusters: Clusters | None = None

    def scores_of(self, ids: Ids) -> Floats:
        return self.pick(self.scores, ids)

    def cosines_of(self, ids: Ids) -> Floats:
        return np.full(len(ids), np.nan) if self.cosines is None else self.pick(self.cosines, ids)

    def pick(self, values: Floats, ids: Ids) -> Floats:
        """From one value for each of this run's words, those of `ids`; NaN for a word without a score."""
        places = np.searchsorted(self.ids, ids)
        known = np.append(self.ids, -2)[places] == ids
        return np.where(known, np.append(values, np.nan)[places], np.nan)


def smaller_count(corpus: Corpus, ids: Ids) -> Ids:
    """Each word's uses in the first or the last period, whichever has fewer; 0 for the id -1."""
    return np.where(ids >= 0, np.minimum(corpus.counts[0, ids], corpus.counts[-1, ids]), 0)


def dictionary(corpus: Corpus, run: Run, min_count: int = DICTIONARY_MIN_COUNT) -> Ids:
    """The words with a score and at least `min_count` uses in both the first and the last period."""
    ids = run.ids if run.peers is None else np.intersect1d(run.ids, run.peers)
    return ids[smaller_count(corpus, ids) >= min_count]

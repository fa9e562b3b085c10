"""Temporal Random Indexing (Basile, Caputo and Semeraro 2016)."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from lexshift.corpus.corpus import Corpus
from lexshift.errors import InputError
from lexshift.models.base import Positive, Share, VectorModel
from lexshift.models.cooccurrence import cooccurrences
from lexshift.models.space import Space, normalise
from lexshift.models.vocabulary import Vocabulary
from lexshift.progress import Advance


@dataclass(kw_only=True, eq=False)
class TRI(VectorModel):
    """A word is the sum of its contexts' random vectors. These are shared, so periods need no alignment.

    Parameters
    ----------
    seeds : the non-zero entries of each random vector (not a random seed).
    sampling : contexts with more than this share of all co-occurrences weigh less; 0 weighs all alike.
    """

    seeds: Positive = 10
    sampling: Share = 0.001

    revision = 1
    description = "Temporal Random Indexing (Basile, Caputo and Semeraro 2016)"

    def check(self) -> None:
        if self.seeds > self.dim:
            raise InputError(
                f"tri: seeds is {self.seeds}, more than dim, {self.dim}. Lower it: --set tri.seeds=2."
            )

    def _spaces(self, corpus: Corpus, vocabulary: Vocabulary, advance: Advance) -> list[Space]:
        from lexshift.kernels.sparse import add_index_vectors

        periods = range(len(corpus.periods))
        mass = np.zeros(len(vocabulary))
        for period in periods:
            mass += cooccurrences(corpus, vocabulary, period, self.window).row_sums()
            advance(0.7 / len(periods))
        ratio = self.sampling * mass.sum() / np.maximum(mass, 1) if self.sampling else np.ones_like(mass)
        weights = np.minimum(1, np.sqrt(ratio)).astype(np.float32)
        places = self._places(len(vocabulary))

        spaces = []
        for period in periods:
            counts = cooccurrences(corpus, vocabulary, period, self.window)
            # A word without a context has an empty row, which is dropped by removing its start from `indptr`.
            used = np.diff(counts.indptr) > 0
            vectors = np.zeros((used.sum(), self.dim), np.float32)
            add_index_vectors(counts.indptr[np.append(used, True)], *counts[1:], weights, places, vectors)
            spaces.append(Space(vocabulary.ids[used], normalise(vectors)))
            advance(0.3 / len(periods))
        return spaces

    def _places(self, words: int) -> NDArray[np.int32]:
        """`seeds` distinct dimensions for each word, in random order, by Floyd's algorithm."""
        random = np.random.default_rng(self.random_state)
        places = np.empty((words, self.seeds), np.int32)
        for seed, highest in enumerate(range(self.dim - self.seeds, self.dim)):
            drawn = random.integers(highest + 1, size=words)
            places[:, seed] = np.where((places[:, :seed] == drawn[:, None]).any(axis=1), highest, drawn)
        return random.permuted(places, axis=1)

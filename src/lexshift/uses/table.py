"""An encoder's vectors, made comparable by the cosine within one corpus."""

from collections.abc import Iterable, Iterator
from functools import cached_property

import numpy as np

from lexshift.corpus.corpus import Corpus
from lexshift.corpus.uses import Uses
from lexshift.encoders.base import Encoder, Vectors, unit
from lexshift.errors import InputError
from lexshift.uses.sampling import joined, ordinary_words, sample_of_ends

_BACKGROUND_WORDS, _BACKGROUND_USES = 40, 3
_TOGETHER = 400  # uses; enough to sort into batches of one length


class UseTable:
    """Unit vectors for uses of one corpus.

    Raw vectors share a large part that tells of the language and the genre, and a few dimensions outweigh
    the rest. So they are standardised by a background: a few uses of each of some ordinary words. It is the
    same whatever is asked for, so one word's vectors do not depend on the other targets.
    """

    def __init__(self, corpus: Corpus, encoder: Encoder) -> None:
        self.corpus, self.encoder = corpus, encoder

    def of(self, uses: Uses) -> Vectors:
        return self._standardised(self.encoder.encode(uses))

    def of_each(self, samples: Iterable[Uses]) -> Iterator[tuple[Uses, Vectors]]:
        """Each sample with its vectors. Only a few hundred uses are in memory at a time."""
        waiting: list[Uses] = []
        for sample in samples:
            waiting.append(sample)
            if sum(map(len, waiting)) >= _TOGETHER:
                yield from self._of_all(waiting)
                waiting = []
        yield from self._of_all(waiting) if waiting else ()

    def _of_all(self, samples: list[Uses]) -> Iterator[tuple[Uses, Vectors]]:
        ends = np.cumsum([len(sample) for sample in samples])
        return zip(samples, np.split(self.of(joined(samples)), ends[:-1]), strict=True)

    def _standardised(self, vectors: Vectors) -> Vectors:
        if not self.encoder.is_centred:
            vectors = vectors - self._background.mean(axis=0)
            if not self.encoder.is_projected:
                spread = self._background.std(axis=0)
                vectors /= np.maximum(spread, 0.1 * spread.mean() or 1)
        return unit(vectors)

    @cached_property
    def _background(self) -> Vectors:
        if not len(words := ordinary_words(self.corpus, _BACKGROUND_WORDS)):
            raise InputError("The first and the last period share no word, so their uses cannot be compared.")
        return self.encoder.encode(joined([sample_of_ends(self.corpus, w, _BACKGROUND_USES) for w in words]))

"""The table of uses: a vector for any use of a corpus. Scores, senses and the chance test all read it."""

from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from lexshift.corpus.corpus import Corpus
from lexshift.corpus.splits import Ids
from lexshift.corpus.uses import Uses
from lexshift.encoders.base import Encoder, Vectors, unit
from lexshift.errors import InputError
from lexshift.progress import Advance, unseen
from lexshift.uses.classes import classes_of
from lexshift.uses.sampling import ordinary_words, sample_uses

_BACKGROUND_WORDS, _BACKGROUND_USES = 40, 3
_MOST_TOGETHER = 20_000  # uses


class UseTable:
    """The unit vectors that one encoder gives the uses of one corpus.

    A costly encoder stores what it encodes, so that nothing is encoded twice.

    Raw vectors share a large part that reflects the language and the genre, and a few dimensions outweigh
    the rest. So they are standardised by a background of a few uses of some ordinary words. The background
    is always the same, so one word's vectors do not depend on which other words were asked for.
    """

    def __init__(self, corpus: Corpus, encoder: Encoder) -> None:
        self.corpus, self.encoder = corpus, encoder

    def of(self, uses: Uses, advance: Advance = unseen) -> Vectors:
        # The background goes first: what an encoder learns from the corpus must come from the counted text.
        _ = self.encoder.is_centred or self._background
        return self.standardised(self.encoder.encode(uses, advance))

    def with_classes(self, uses: Uses, advance: Advance = unseen) -> tuple[Vectors, Ids]:
        """What `of` gives for one use or more, and the class of word that each has."""
        _ = self.encoder.is_centred or self._background
        vectors, tags = self.encoder.tagged(uses, advance)
        return self.standardised(vectors), classes_of(self.corpus, uses, tags, self.encoder)

    def standardised(self, vectors: Vectors) -> Vectors:
        """The encoder's own vectors, as the table has them."""
        if self.encoder.is_centred:
            return unit(vectors)
        vectors = vectors - self._background.mean(axis=0)
        if not self.encoder.is_projected:
            spread = self._background.std(axis=0)
            vectors /= np.maximum(spread, 0.1 * spread.mean() or 1)
        return unit(vectors)

    def means(self, uses: Uses, groups: NDArray[np.int64]) -> tuple[NDArray[np.int64], Vectors]:
        """The distinct numbers in `groups`, which has one for each use, and the mean vector of each."""
        from scipy.sparse import csr_array

        order = np.argsort(groups, kind="stable")
        distinct, rows, sizes = np.unique(groups[order], return_inverse=True, return_counts=True)
        means = np.zeros((len(distinct), self._background.shape[1]), np.float32)
        for start in range(0, len(order), _MOST_TOGETHER):
            own = rows[start : start + _MOST_TOGETHER]
            shares = csr_array((1 / sizes[own].astype(np.float32), (own - own[0], np.arange(len(own)))))
            means[own[0] : own[-1] + 1] += shares @ self.of(uses.select(order[start : start + len(own)]))
        return distinct, means

    @cached_property
    def background(self) -> Uses:
        """A few uses of each of some ordinary words, word by word."""
        if not len(words := ordinary_words(self.corpus, _BACKGROUND_WORDS)):
            raise InputError(f"The {self.corpus.period_noun}s share no word, so no uses can be compared.")
        return Uses.joined([sample_uses(self.corpus, word, _BACKGROUND_USES) for word in words])

    @cached_property
    def _background(self) -> Vectors:
        return self.encoder.encode(self.background)

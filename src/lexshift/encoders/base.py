"""What every encoder offers."""

from abc import ABC, abstractmethod

import numpy as np
from numpy.typing import NDArray

from lexshift.corpus.uses import Uses
from lexshift.progress import Advance, unseen

Vectors = NDArray[np.float32]

TAGS = ("NOUN", "VERB", "ADJ", "ADV", "NAME", "OTHER")
"""The classes of words that `Encoder.tagged` tells apart."""


class Encoder(ABC):
    """Making one is cheap: nothing is fetched or loaded until it is needed."""

    @property
    @abstractmethod
    def identity(self) -> str:
        """Changes whenever the vectors of the same text would. It needs no network."""

    @property
    @abstractmethod
    def cut(self) -> float:
        """How far apart two senses lie at the least; see `uses.grouping`."""

    @property
    def store_name(self) -> str:
        """Changes whenever the vectors of the same passage would, if only in their last digits."""
        return self.identity

    @property
    def memory(self) -> int:
        """A generous estimate of the bytes that encoding needs."""
        return 0

    @property
    def is_costly(self) -> bool:
        """True if it runs a network, on all cores."""
        return False

    @property
    def shares_passes(self) -> bool:
        """True if a sentence costs about the same, however many of its words are wanted."""
        return False

    @property
    def follows_topics(self) -> bool:
        """True if a new topic moves a use as far as a new sense does."""
        return False

    @property
    def weighs_capitals(self) -> bool:
        """True if its tags tell a name from an ordinary noun that has a capital."""
        return False

    @property
    def is_centred(self) -> bool:
        """True if the cosine of two of its vectors is to be taken as it is."""
        return False

    @property
    def is_projected(self) -> bool:
        """True if its dimensions have been weighed already, and must not be standardised."""
        return False

    def is_foreign_to(self, language: str) -> bool:
        """True if it surely cannot read a text in this language, which is '' if it is not known."""
        return False

    def prepare(self) -> None:  # noqa: B027 (most encoders need nothing)
        """Fetch what the encoder needs, or say what is missing."""

    @abstractmethod
    def encode(self, uses: Uses, advance: Advance = unseen) -> Vectors:
        """One row for each use. `advance` is told how many have been done."""

    def encode_as(self, uses: Uses, others: Uses) -> Vectors:
        """The vectors that these uses would have if the word of each of `others` stood in their places.

        They are the uses' own, unless the encoder looks at the word itself.
        """
        return self.encode(uses)

    def tagged(self, uses: Uses, advance: Advance = unseen) -> tuple[Vectors, Vectors | None]:
        """What `encode` gives, and each use's probability of each of `TAGS` if this encoder can tell."""
        return self.encode(uses, advance), None


def unit(vectors: Vectors) -> Vectors:
    """The rows at unit length. Rows of zeros stay."""
    return np.asarray(vectors / np.maximum(np.sqrt(np.einsum("ij,ij->i", vectors, vectors))[:, None], 1e-12))

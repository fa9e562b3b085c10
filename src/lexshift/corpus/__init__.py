"""From users' files to an encoded `Corpus`."""

from lexshift.corpus.corpus import Corpus

__all__ = ["Corpus"]

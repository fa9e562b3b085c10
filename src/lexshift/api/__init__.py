"""The Python interface, which `lexshift` exports."""

from lexshift.api.detection import detect
from lexshift.api.reading import read_corpus
from lexshift.api.result import Result, load
from lexshift.api.vectors import align_vectors, score_vectors

__all__ = ["Result", "align_vectors", "detect", "load", "read_corpus", "score_vectors"]

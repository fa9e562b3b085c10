"""The field's usual distances between a word's uses on the two sides of its split, for benchmarks."""

from typing import Literal

import numpy as np

from lexshift.corpus.splits import Ids
from lexshift.encoders.base import Vectors

Distance = Literal["moved", "apd+prt", "apd", "prt", "net"]


def distance(vectors: Vectors, sides: Ids, units: Ids, kind: Distance) -> float:
    """Any of `Contextual.distance` but `moved`, which is the judge's. NaN if a side has no use."""
    if not 0 < sides.sum() < len(sides):
        return np.nan
    a, b = (vectors[sides == side].mean(axis=0, dtype=np.float64) for side in (0, 1))
    if kind == "net":
        return float(np.mean([_within(vectors[sides == s], units[sides == s]) for s in (0, 1)]) - a @ b)
    # The mean cosine of all pairs is the product of the means.
    cosines = {"apd": a @ b, "prt": cosine(vectors, sides)}
    return float(1 - np.mean([cosines[name] for name in kind.split("+")]))


def cosine(vectors: Vectors, sides: Ids) -> float:
    """The cosine between the two sides' mean vectors. NaN if a side has no use."""
    if not 0 < sides.sum() < len(sides):
        return np.nan
    a, b = (vectors[sides == side].mean(axis=0, dtype=np.float64) for side in (0, 1))
    return float(a @ b / max(np.linalg.norm(a) * np.linalg.norm(b), 1e-12))


def _within(vectors: Vectors, units: Ids) -> float:
    """The mean cosine of two uses from different units, which resemble each other for their word alone."""
    is_pair = units[:, None] != units
    if not is_pair.any():
        is_pair = ~np.eye(len(units), dtype=bool)
    return float((vectors @ vectors.T)[is_pair].mean()) if is_pair.any() else 1.0

"""How far apart a word's uses lie on the two sides of its split, from their unit vectors."""

from typing import Literal

import numpy as np

from lexshift.corpus.splits import Ids
from lexshift.encoders.base import Vectors

Distance = Literal["apd+prt", "apd", "prt", "net"]


def distance(vectors: Vectors, sides: Ids, units: Ids, kind: Distance) -> float:
    """See `Contextual.distance`. NaN if a side has no use."""
    if not 0 < sides.sum() < len(sides):
        return np.nan
    a, b = (vectors[sides == side].mean(axis=0, dtype=np.float64) for side in (0, 1))
    if kind == "net":
        return float(np.mean([_within(vectors[sides == s], units[sides == s]) for s in (0, 1)]) - a @ b)
    # The mean cosine of all pairs is the product of the means.
    cosines = {"apd": a @ b, "prt": a @ b / max(np.linalg.norm(a) * np.linalg.norm(b), 1e-12)}
    return float(1 - np.mean([cosines[name] for name in kind.split("+")]))


def _within(vectors: Vectors, units: Ids) -> float:
    """The mean cosine of two uses from different units, which resemble each other for their word alone."""
    is_pair = units[:, None] != units
    if not is_pair.any():
        is_pair = ~np.eye(len(units), dtype=bool)
    return float((vectors @ vectors.T)[is_pair].mean()) if is_pair.any() else 1.0

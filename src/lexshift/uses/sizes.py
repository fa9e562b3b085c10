"""The size of a word's change: the squared distance between the mean vectors of its uses on two sides.

Two samples' means differ even where nothing changed, and the more so the more senses a word has. That
sampling variance is taken off, so the distance is 0 on average for a word that kept its senses.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from lexshift.corpus.splits import Ids
from lexshift.encoders.base import Vectors

Floats = NDArray[np.float64]
_ROUNDING = 1e-9
_FEWEST_USES = 3  # of a stratum on each side; fewer are nothing to compare with


class Size(NamedTuple):
    """A squared distance, and its standard error."""

    distance: float
    error: float

    def of_share(self, share: float) -> "Size":
        """What a move among this share of a word's uses comes to for the whole word."""
        return Size(self.distance * share**2, self.error * share**2)


def size_of(vectors: Vectors, sides: Ids, strata: Ids, classes: Ids | None = None) -> Size:
    """Compare like with like: each use with those of its stratum, and of its class if `classes` are given.

    A stratum that only one side has is compared with all of the other side, so that a new genre can bring a
    new sense. A class that only one side has is compared with nothing, and counts as uses that did not move.
    """
    if not 0 < sides.sum() < len(sides):
        return Size(0, 0)
    design = _strata_design(strata, sides)
    # Each use's weight in the difference of the means is what the design leaves of its side.
    weights = _unexplained(sides, design)
    scale = float(weights @ sides)
    if classes is not None:
        design = np.hstack([design, indicators(classes)])
        weights = _unexplained(sides, design)
    weights = weights / max(scale, _ROUNDING)
    fit = _projection(np.column_stack([design, sides]))
    residuals = (vectors - fit @ vectors) / np.sqrt(np.maximum(1 - fit.diagonal(), _ROUNDING))[:, None]
    difference, noise = weights @ vectors, weights[:, None] * residuals
    return Size(
        float(difference @ difference - (noise**2).sum()), float(2 * np.linalg.norm(noise @ difference))
    )


def indicators(codes: Ids) -> Floats:
    return np.asarray(codes[:, None] == np.unique(codes), float)


def _strata_design(strata: Ids, sides: Ids) -> Floats:
    """A column for each stratum that both sides have. Any other use stands for the other side's mix."""
    design = indicators(strata)
    design = design[:, (indicators(sides).T @ design).min(axis=0) >= _FEWEST_USES]
    if not design.size:
        return np.ones((len(sides), 1))
    is_shared = design.any(axis=1)
    for side in (0, 1):
        design[~is_shared & (sides == side)] = design[is_shared & (sides != side)].mean(axis=0)
    return design


def _unexplained(values: NDArray[np.number], design: Floats) -> Floats:
    return np.asarray(values - _projection(design) @ values)


def _projection(design: Floats) -> Floats:
    return np.asarray(design @ np.linalg.pinv(design, _ROUNDING))

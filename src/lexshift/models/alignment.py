"""Align vector spaces that were trained separately."""

from collections.abc import Sequence
from itertools import pairwise
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from lexshift.errors import InputError
from lexshift.models.space import Space, blocks, normalise

Alignment = Literal["procrustes", "cca"]

_MOST_CCA_ANCHORS = 100_000


def align(spaces: Sequence[Space], method: Alignment, targets: NDArray[np.int64]) -> None:
    """Map each space, in place, onto the one before it, which has been mapped already.

    Procrustes first scales the vectors to unit length and centres them, and anchors on all shared words.
    CCA takes the vectors as they are, and anchors on the commonest shared words other than the targets.
    """
    if method == "procrustes":
        for space in spaces:
            vectors = normalise(space.vectors)
            vectors -= vectors.mean(axis=0, dtype=np.float64).astype(np.float32)
    for earlier, later in pairwise(spaces):
        anchors = later.ids[earlier.rows(later.ids) >= 0]
        if method == "cca":
            anchors = anchors[~np.isin(anchors, targets)][:_MOST_CCA_ANCHORS]
        if not len(anchors):
            raise InputError("Two adjacent periods share no word to align them by. Use longer periods.")
        if method == "cca" and len(anchors) <= (dim := later.vectors.shape[1]):
            # CCA could then fit every anchor word exactly, so that none would seem to have changed.
            raise InputError(
                f"Two adjacent periods share {len(anchors)} words besides the targets, and cca needs more "
                f"than the {dim} dimensions. Give more text, lower --dim, or align by procrustes."
            )
        solve = _procrustes if method == "procrustes" else _cca
        mapping = solve(later, earlier, anchors).astype(np.float32)
        for block in blocks(len(later.ids)):
            later.vectors[block] = later.vectors[block] @ mapping


def _procrustes(source: Space, goal: Space, anchors: NDArray[np.int64]) -> NDArray[np.float64]:
    """The orthogonal R that brings `source @ R` closest to `goal`."""
    left, _, right = np.linalg.svd(_cross(source, goal, anchors))
    return np.asarray(left @ right)


def _cca(source: Space, goal: Space, anchors: NDArray[np.int64]) -> NDArray[np.float64]:
    """Into the canonical space, and from there back into the goal's (Pražák et al. 2020).

    That is: whiten both sides, rotate one onto the other, and undo the goal's whitening.
    """
    whiten_source, whiten_goal = (_inverse_root(_cross(space, space, anchors)) for space in (source, goal))
    left, _, right = np.linalg.svd(whiten_source @ _cross(source, goal, anchors) @ whiten_goal)
    return np.asarray(whiten_source @ left @ right @ np.linalg.pinv(whiten_goal, hermitian=True))


def _cross(first: Space, second: Space, anchors: NDArray[np.int64]) -> NDArray[np.float64]:
    total = np.zeros((first.vectors.shape[1], second.vectors.shape[1]))
    for block in blocks(len(anchors)):
        a, b = (space.vectors[space.rows(anchors[block])].astype(np.float64) for space in (first, second))
        total += a.T @ b
    return total


def _inverse_root(gram: NDArray[np.float64]) -> NDArray[np.float64]:
    values, vectors = np.linalg.eigh(gram)
    spanned = values > values[-1] * 1e-12
    return np.asarray(vectors[:, spanned] / np.sqrt(values[spanned]) @ vectors[:, spanned].T)

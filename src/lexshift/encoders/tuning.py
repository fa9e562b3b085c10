"""The files that hold our changes to a base's weights. `scripts/tuning/tune.py` writes them."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np

from lexshift.encoders.base import Vectors

DOWN, UP = ".down", ".up"
"""The endings of the names of two thin matrices, whose product is the change of a large one."""

_STEP = ".step"
_STEPS = 31  # to each side of zero


def write_tuning(file: Path, changes: Mapping[str, Vectors], head: Mapping[str, Vectors]) -> None:
    """Store the head as it is, and the changes with each row of a matrix rounded to a few steps."""
    arrays: dict[str, Any] = {**changes, **head}
    for name, change in changes.items():
        if change.ndim == 2:
            step = np.maximum(np.abs(change).max(axis=1, keepdims=True), 1e-12) / _STEPS
            arrays |= {name: np.round(change / step).astype(np.int8), name + _STEP: step}
    np.savez_compressed(file, **arrays)


def read_tuning(file: Path) -> dict[str, Vectors]:
    with np.load(file) as stored:
        names = (name for name in stored if not name.endswith(_STEP))
        return {name: stored[name].astype(np.float32) * stored.get(name + _STEP, 1) for name in names}


def tuned_weights(file: Path, base: Mapping[str, Vectors]) -> dict[str, Vectors]:
    """The base's weights with the file's changes, and those of the head."""
    changes = read_tuning(file)
    for name in [name.removesuffix(UP) for name in changes if name.endswith(UP)]:
        changes[name] = changes.pop(name + UP).T @ changes.pop(name + DOWN)
    return {**base} | {name: base.get(name, 0) + change for name, change in changes.items()}

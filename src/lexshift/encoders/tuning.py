"""The files that hold our changes to a base's weights. The scripts in `scripts/` write them."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np

from lexshift.encoders.base import Vectors

OWN = "word."
"""The prefix of weights that apply to the wanted pieces alone, in place of those of the same name."""

_LOW_RANK, _ROUNDED = 1, 2  # the versions of the file
_STEPS = 31  # to each side of zero
_LOW_RANK_PLACES = {
    "query": "attention.self.query",
    "merge": "attention.output.dense",
    "widen": "intermediate.dense",
    "narrow": "output.dense",
}


def write_tuning(file: Path, base: Mapping[str, Vectors], tuned: Mapping[str, Vectors]) -> None:
    """Store how `tuned` differs from `base`. Each row of a changed matrix is rounded to a few steps."""
    arrays: dict[str, Any] = {"version": _ROUNDED}
    for name, values in tuned.items():
        change = values - base.get(name, 0)
        if name in base and change.ndim == 2:
            step = np.maximum(np.abs(change).max(axis=1, keepdims=True), 1e-12) / _STEPS
            arrays |= {name: np.round(change / step).astype(np.int8), f"{name}.step": step}
        else:
            arrays[name] = change
    np.savez_compressed(file, **arrays)


def tuned_weights(file: Path, base: Mapping[str, Vectors]) -> dict[str, Vectors]:
    """The base's weights with the file's changes, and those of the head."""
    with np.load(file) as stored:
        arrays = dict(stored)
    changes = {_LOW_RANK: _low_rank_changes, _ROUNDED: _rounded_changes}[int(arrays.pop("version"))](arrays)
    return {**base} | {name: base.get(name.removeprefix(OWN), 0) + own for name, own in changes.items()}


def _rounded_changes(arrays: Mapping[str, Any]) -> dict[str, Vectors]:
    names = [name for name in arrays if not name.endswith(".step")]
    return {name: arrays[name].astype(np.float32) * arrays.get(f"{name}.step", 1) for name in names}


def _low_rank_changes(arrays: Mapping[str, Any]) -> dict[str, Vectors]:
    """What `scripts/careful/tuned_layers.py` learnt for the top four layers, and its way of reading them.

    That is the mean of the top three, less half of the word's embedding, through a projection.
    """
    projection = arrays["projection"].astype(np.float32).T
    changes = {
        "head.weight": np.hstack([-projection / 2, *[projection / 3] * 3]),
        "head.bias": np.zeros(len(projection), np.float32),
    }
    for number, layer in enumerate(range(int(arrays["depth"]) - 4, int(arrays["depth"]))):
        for role, place in _LOW_RANK_PLACES.items():
            down, up = (
                arrays[f"layers.{number}.{role}.{part}"].astype(np.float32) for part in ("down", "up")
            )
            changes[f"{OWN}encoder.layer.{layer}.{place}.weight"] = (down @ up).T
    return changes

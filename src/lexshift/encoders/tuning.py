"""The small files that turn a recommended encoder to senses. `scripts/tune_encoder.py` fits them."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np

from lexshift.encoders.base import Vectors
from lexshift.files import file_digest

FOLDER = Path(__file__).with_name("tunings")
_VERSION = 1


@dataclass(frozen=True)
class Tuning:
    """`weights` are those of `TunedLayers`, for an encoder that is cut off after `depth` layers."""

    depth: int
    digest: str
    weights: Mapping[str, Vectors] = field(compare=False)


def shipped_tuning(encoder: str) -> Tuning | None:
    """The tuning that was fitted for this model of the hub, if there is one."""
    if not (file := _file(encoder)).is_file() or Path(encoder).is_dir():
        return None
    with np.load(file) as stored:
        if encoder not in (str(stored["encoder"]), file.stem):  # someone else's model of the same name
            return None
        names = stored.keys() - {"version", "encoder", "depth"}
        weights = {name: stored[name].astype(np.float32) for name in names}
        return Tuning(int(stored["depth"]), file_digest(file), weights)


def save_tuning(encoder: str, depth: int, weights: Mapping[str, Vectors]) -> Path:
    halved = {name: values.astype(np.float16) for name, values in weights.items()}
    np.savez_compressed(
        _file(encoder), allow_pickle=False, version=_VERSION, encoder=encoder, depth=depth, **halved
    )
    return _file(encoder)


def _file(encoder: str) -> Path:
    """The hub knows its oldest models with and without their owner, so only the last part is the name."""
    return FOLDER / f"{encoder.rpartition('/')[2]}.npz"

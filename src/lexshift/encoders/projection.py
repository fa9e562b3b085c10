"""A matrix that keeps the directions in which a word's senses differ, and drops the rest."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np

from lexshift.encoders.base import Vectors
from lexshift.files import file_digest

FOLDER = Path(__file__).with_name("projections")


@dataclass(frozen=True, eq=False)
class Projection:
    """`matrix` applies to the mean of the encoder's `layers`. `scripts/fit_projection.py` fits one."""

    layers: tuple[int, ...]
    matrix: Vectors
    digest: str


def projection_file(encoder: str) -> Path:
    """The hub knows its oldest models with and without their owner, so only the last part is the name."""
    return FOLDER / f"{encoder.rpartition('/')[2]}.npz"


def shipped_projection(encoder: str) -> Projection | None:
    """The projection that was fitted for this model of the hub, if there is one."""
    if not (file := projection_file(encoder)).is_file() or Path(encoder).is_dir():
        return None
    with np.load(file) as stored:
        if encoder not in (str(stored["encoder"]), file.stem):  # someone else's model of the same name
            return None
        layers, matrix = tuple(stored["layers"].tolist()), stored["matrix"].astype(np.float32)
        return Projection(layers, matrix, file_digest(file))

"""How runs and vectors lie on disk. The names here are the stored formats: never change one."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from lexshift.change.run import Run
from lexshift.files import Format
from lexshift.models.space import Space

RUN = Format("lexshift run", 3)
VECTORS = Format("lexshift vectors", 1)

_MOST_MAPPED = 100
_RUN_FILES = {  # each array of a `Run`, and its file
    "ids": "ids.npy",
    "scores": "scores.npy",
    "cosines": "cosines.npy",
    "fields": "fields.npy",
    "centre_cosines": "stand_ins.npy",
    "clusters": "clusters.npy",
    "profiles": "profiles.npy",
    "counts": "counts.npy",
    "judgements": "judgements.npy",
}


def write_run(run: Run, folder: Path, facts: Mapping[str, Any]) -> None:
    with RUN.write(folder) as draft:
        draft.facts.update(facts, from_similarity=run.from_similarity)
        for field, file in _RUN_FILES.items():
            if (values := getattr(run, field)) is not None:
                np.save(draft.path / file, values)


def read_run(folder: Path) -> Run:
    """Like the other readers here, this leaves the checksums to its caller."""
    arrays = {field: np.load(folder / file) for field, file in _RUN_FILES.items() if (folder / file).exists()}
    return Run(**arrays, from_similarity=RUN.read(folder, verify=False)["from_similarity"])


def write_spaces(spaces: Sequence[Space], folder: Path) -> None:
    with VECTORS.write(folder) as draft:
        draft.facts["periods"] = len(spaces)
        for period, space in enumerate(spaces):
            np.save(draft.path / f"ids-{period}.npy", space.ids)
            np.save(draft.path / f"vectors-{period}.npy", space.vectors)


def read_spaces(folder: Path, *, mapped: bool = True) -> list[Space]:
    """While the vectors are `mapped`, Windows lets nobody replace their folder."""
    periods = VECTORS.read(folder, verify=False)["periods"]
    mode: Any = "r" if mapped and periods <= _MOST_MAPPED else None  # each map keeps a file open
    return [
        Space(
            np.load(folder / f"ids-{period}.npy"),
            np.asarray(np.load(folder / f"vectors-{period}.npy", mmap_mode=mode)),
        )
        for period in range(periods)
    ]

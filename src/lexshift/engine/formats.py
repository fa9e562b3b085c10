"""How runs, vectors and rankings lie on disk. The names here are the stored formats: never change one."""

import json
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from lexshift.change.run import Run
from lexshift.corpus.corpus import Corpus
from lexshift.engine.ranking import Ranking
from lexshift.explain.drift import Drift
from lexshift.files import Draft, Format
from lexshift.models.space import Space

if TYPE_CHECKING:
    import pandas as pd

RUN = Format("lexshift run", 1)
VECTORS = Format("lexshift vectors", 1)
DRIFT = Format("lexshift drift", 1)
RESULT = Format("lexshift result", 2)
"""Version 1 has no runs, targets or search."""

_MOST_MAPPED = 100
_RUN_FILES = {  # each array of a `Run`, and its file
    "ids": "ids.npy",
    "scores": "scores.npy",
    "cosines": "cosines.npy",
    "fields": "fields.npy",
    "centre_cosines": "stand_ins.npy",
    "peers": "peers.npy",
    "clusters": "clusters.npy",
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


def read_spaces(folder: Path) -> list[Space]:
    """The vectors are mapped, and stay readable after their files have been replaced or removed."""
    periods = VECTORS.read(folder, verify=False)["periods"]
    mode: Any = "r" if periods <= _MOST_MAPPED else None  # each map keeps a file open
    return [
        Space(
            np.load(folder / f"ids-{period}.npy"),
            np.asarray(np.load(folder / f"vectors-{period}.npy", mmap_mode=mode)),
        )
        for period in range(periods)
    ]


def write_drift(drift: Drift, folder: Path) -> None:
    with DRIFT.write(folder) as draft:
        np.save(draft.path / "curves.npy", drift.curves)


def read_drift(folder: Path, corpus: Corpus, spaces: Sequence[Space]) -> Drift:
    return Drift(corpus, spaces, np.load(folder / "curves.npy"))


def write_ranking(ranking: Ranking, draft: Draft) -> None:
    _write_table(ranking.table, draft.path / "table.json")
    _write_table(ranking.appeared, draft.path / "appeared.json")
    _write_table(ranking.vanished, draft.path / "vanished.json")
    np.save(draft.path / "background.npy", ranking.background)
    np.save(draft.path / "in_between.npy", ranking.in_between)
    draft.facts.update(cuts=ranking.cuts, notes=ranking.notes)


def read_ranking(folder: Path, facts: Mapping[str, Any]) -> Ranking:
    return Ranking(
        table=_read_table(folder / "table.json"),
        appeared=_read_table(folder / "appeared.json"),
        vanished=_read_table(folder / "vanished.json"),
        background=np.load(folder / "background.npy"),
        in_between=np.load(folder / "in_between.npy"),
        cuts=facts["cuts"],
        notes=facts["notes"],
    )


def _write_table(table: "pd.DataFrame", path: Path) -> None:
    """Python's own JSON keeps every digit of a float, and the word `null` a word."""
    columns = {
        name: {
            "type": {"f": "float64", "i": "int64"}.get(values.dtype.kind, "str"),
            "values": values.to_numpy(object, na_value=None).tolist(),
        }
        for name, values in table.items()
    }
    path.write_bytes(json.dumps(columns, ensure_ascii=False).encode())


def _read_table(path: Path) -> "pd.DataFrame":
    import pandas as pd

    columns = json.loads(path.read_bytes())
    return pd.DataFrame({name: pd.Series(c["values"], dtype=c["type"]) for name, c in columns.items()})

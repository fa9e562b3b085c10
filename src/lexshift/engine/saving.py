"""A saved result's folder: its corpus, vectors, runs, ranking and senses."""

import json
import shutil
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from lexshift.annotation.store import beside
from lexshift.change.search import Search
from lexshift.corpus.corpus import Corpus
from lexshift.engine import formats
from lexshift.engine.analysis import Analysis
from lexshift.engine.findings import Findings
from lexshift.engine.inventory import Inventory
from lexshift.engine.ranking import Ranking
from lexshift.errors import InputError
from lexshift.files import MANIFEST, Format, Verify, atomic
from lexshift.migrations.results import upgraded

if TYPE_CHECKING:
    import pandas as pd

RESULT = Format("lexshift result", 3)
_TABLES = ("table", "appeared", "vanished")
_RANKING_FACTS = ("rule", "is_calibrated", "across_splits", "cuts", "notes")


def check_free(folder: Path) -> None:
    """Refuse to save over anything but an earlier result."""
    if folder.exists() and (folder.is_file() or any(folder.iterdir())):
        manifest = folder / MANIFEST
        if not (manifest.is_file() and RESULT.name.encode() in manifest.read_bytes()[:100]):
            raise InputError(f"{folder} exists and is not a saved result. Save to a new or an empty folder.")


def write_result(found: Findings, folder: Path, sheet: str) -> None:
    """Replace an earlier result, and keep the user's own files beside it. `sheet` is the table as TSV."""
    check_free(folder)
    analysis, ranking = found.analysis, found.ranking
    with atomic(folder) as staging:
        with RESULT.write(staging) as draft:
            found.corpus.copy_to(draft.path / "corpus")
            found.corpus.derived.save(draft.path / "derived")
            formats.write_spaces(analysis.spaces, draft.path / "vectors")
            analysis.inventory.save(draft.path / "senses")
            for number, run in enumerate(analysis.runs):
                formats.write_run(run, draft.path / "runs" / str(number), {})
            for name in _TABLES:
                _write_table(getattr(ranking, name), draft.path / f"{name}.json")
            np.save(draft.path / "background.npy", ranking.background)
            draft.facts.update(title=found.title, credit=found.credit, settings=found.settings)
            draft.facts.update({name: getattr(ranking, name) for name in _RANKING_FACTS})
            draft.facts.update(
                runs=len(analysis.runs), targets=analysis.targets, search=asdict(analysis.search)
            )
            draft.facts.update(method=analysis.method, scores_dictionary=analysis.scores_dictionary)
        # For people, and outside the seal, so that saving it from a spreadsheet harms nothing.
        (staging / "ranking.tsv").write_bytes(sheet.encode())
        sealed = {name.partition("/")[0] for name in _sealed_files(folder)}
        for entry in folder.iterdir() if folder.exists() else ():
            if entry.name not in sealed and not (staging / entry.name).exists():
                (shutil.copytree if entry.is_dir() else shutil.copy2)(entry, staging / entry.name)


def read_result(folder: Path, *, verify: Verify) -> Findings:
    manifest = RESULT.open(folder, verify=verify)
    corpus = Corpus(folder / "corpus", verify=False).hold()
    corpus.derived.load(folder / "derived")
    table, appeared, vanished = (json.loads((folder / f"{name}.json").read_bytes()) for name in _TABLES)
    facts, table = upgraded(manifest.version, manifest.facts, table, len(corpus.periods))
    analysis = Analysis(
        corpus=corpus,
        settings=facts["settings"],
        runs=[formats.read_run(folder / "runs" / str(number)) for number in range(facts["runs"])],
        inventory=Inventory.load(corpus, folder / "senses"),
        spaces=formats.read_spaces(folder / "vectors"),
        targets=facts["targets"],
        search=Search(**facts["search"]),
        scores_dictionary=facts["scores_dictionary"],
        method=facts["method"],
    )
    ranking = Ranking(
        table=_as_table(table),
        appeared=_as_table(appeared),
        vanished=_as_table(vanished),
        background=np.load(folder / "background.npy"),
        **{name: facts[name] for name in _RANKING_FACTS},
    )
    return Findings(
        analysis, facts["settings"]["threshold"], facts["title"], facts["credit"], beside(folder), ranking
    )


def _sealed_files(folder: Path) -> list[str]:
    """The files of the result that is about to be replaced; none if its manifest cannot be read."""
    try:
        return list(RESULT.open(folder, verify=False).files)
    except InputError:
        return []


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


def _as_table(columns: dict[str, Any]) -> "pd.DataFrame":
    import pandas as pd

    return pd.DataFrame({name: pd.Series(c["values"], dtype=c["type"]) for name, c in columns.items()})

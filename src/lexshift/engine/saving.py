"""A saved result's folder: its corpus, vectors, runs, ranking and senses."""

import json
import shutil
from collections.abc import Callable
from contextlib import ExitStack, suppress
from dataclasses import asdict, replace
from hashlib import sha256
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from lexshift.change.search import Search
from lexshift.corpus.corpus import Corpus
from lexshift.engine import formats
from lexshift.engine.analysis import Analysis
from lexshift.engine.findings import READ, Findings
from lexshift.engine.ranking import Ranking
from lexshift.errors import DamagedError, InputError
from lexshift.files import MANIFEST, Format, Verify, atomic, file_digest, restore, write_text
from lexshift.labels.store import Annotations
from lexshift.labels.stored import IN_RESULT, Stored, copies_of, lock
from lexshift.migrations.results import upgraded
from lexshift.senses.inventory import Inventory
from lexshift.senses.relocating import relocated

if TYPE_CHECKING:
    import pandas as pd

    AsSheet = Callable[[pd.DataFrame], str]

RESULT = Format("lexshift result", 3)
_SHEET, _SHEET_DIGEST = "ranking.tsv", ".ranking.checksum"
_TABLES = ("table", "appeared", "vanished")
_RANKING_FACTS = ("rule", "is_calibrated", "across_splits", "cuts", "notes")


def is_result(folder: Path) -> bool:
    restore(folder)
    manifest = folder / MANIFEST
    return manifest.is_file() and RESULT.name.encode() in manifest.read_bytes()[:100]


def check_free(folder: Path, as_sheet: "AsSheet", overwrite: bool) -> None:
    """Refuse to save over anything but an earlier result, or over edits to its table without `overwrite`."""
    restore(folder)
    if folder.exists() and (folder.is_file() or any(folder.iterdir())) and not is_result(folder):
        raise InputError(f"{folder} exists and is not a saved result. Save to a new or an empty folder.")
    Stored.read(labels_file(folder))  # a damaged file should be found before any training
    if (sheet := folder / _SHEET).is_file() and not overwrite and _is_edited(sheet, as_sheet):
        raise InputError(f"{sheet} has been edited. Rename it to keep it, or add --overwrite to replace it.")


def labels_file(folder: Path) -> Path:
    return folder.resolve() / IN_RESULT


def write_result(found: Findings, folder: Path, as_sheet: "AsSheet", overwrite: bool) -> None:
    """Replace an earlier result. The user's files and labels there stay, and `found`'s labels are added."""
    check_free(folder, as_sheet, overwrite)
    path = labels_file(folder)
    with suppress(DamagedError):  # old ids can only be resolved by the text that is about to be replaced
        Annotations(path, Corpus(folder / "corpus", verify=False)).anchor_former_ids()
    own = Annotations(None if found.annotations == path else found.annotations, found.corpus)
    if not overwrite:
        labels = {word: own.labels_of(word) for word in own.labelled_words}
        remedy = f"Save to another folder, or add --overwrite to replace those of {folder}."
        Annotations(path, found.corpus).refuse_contradictions(labels, found.annotations, remedy)
    _write_folder(found, folder, as_sheet(found.ranking.table))
    if not own.is_empty or any(file.exists() for file in copies_of(path)):
        (annotations := Annotations(path, found.corpus)).take_in(own)
        annotations.report_lost()
    # Only now is it known which of the names, labels and readings that were in the folder still hold.
    renew_sheet(replace(found, annotations=path, stored_ranking=found.ranking), as_sheet)


def renew_sheet(found: Findings, as_sheet: "AsSheet") -> None:
    """Give a saved result's sheet the present senses and reviews, unless the user has edited it."""
    if not found.annotations or not (sheet := found.annotations.with_name(_SHEET)).is_file():
        return
    if (table := found.table).equals(found.sheet_table):
        return
    with suppress(OSError):  # a spreadsheet has it open, or the folder is only for reading
        if (present := as_sheet(table)).encode() != sheet.read_bytes():
            # Under another threshold, a result has the folder's labels but not its ranking.
            is_own = as_sheet(found.ranking.table) == as_sheet(_saved_table(sheet.parent))
            with lock(found.annotations):
                if is_own and not _is_edited(sheet, as_sheet):
                    write_text(sheet, present)
                    write_text(sheet.with_name(_SHEET_DIGEST), sha256(present.encode()).hexdigest())
        found.sheet_table = table


def _is_edited(sheet: Path, as_sheet: "AsSheet") -> bool:
    with suppress(OSError):
        if file_digest(sheet) == sheet.with_name(_SHEET_DIGEST).read_text():
            return False
    with suppress(OSError, ValueError, KeyError, TypeError):
        return sheet.read_bytes() != as_sheet(_saved_table(sheet.parent)).encode()
    return True


def _saved_table(folder: Path) -> "pd.DataFrame":
    return _as_table(json.loads((folder / "table.json").read_bytes()))


def _write_folder(found: Findings, folder: Path, sheet: str) -> None:
    analysis, ranking = found.analysis, found.ranking
    with ExitStack() as locks, atomic(folder) as staging:
        with RESULT.write(staging) as draft:
            if folder.exists():
                shutil.copymode(folder, draft.path)  # before any text is in it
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
            draft.facts.update(sources=found.sources, warnings=found.warnings)
            draft.facts.update(method=analysis.method, scores_dictionary=analysis.scores_dictionary)
        # For people, and outside the seal, so that saving it from a spreadsheet harms nothing.
        (staging / _SHEET).write_bytes(sheet.encode())
        found.accounts.readings.copy_to(staging / READ)
        locks.enter_context(lock(labels_file(folder)))  # until the new folder is in place
        if folder.exists():
            _copy_users_files(folder, staging)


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
        inventory=relocated(Inventory.load(corpus, folder / "senses", _as_table(table))),
        spaces=formats.read_spaces(folder / "vectors", mapped=False),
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
        analysis,
        facts["settings"]["threshold"],
        facts["title"],
        facts["credit"],
        labels_file(folder),
        ranking,
        facts.get("sources", []),
        facts.get("warnings", []),
    )


def _copy_users_files(old: Path, new: Path) -> None:
    """Copy all that the old result's manifest does not list, in whatever subfolder the user has put it."""
    try:
        sealed = set(RESULT.open(old, verify=False).files)
    except InputError:  # then only the new result's names are known to be lexshift's
        sealed = {
            file.relative_to(old).as_posix() for own in new.iterdir() for file in (old / own.name).rglob("*")
        }
    for file in old.rglob("*"):
        name = file.relative_to(old).as_posix()
        if (file.is_symlink() or file.is_file()) and name not in sealed and not (new / name).exists():
            (new / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy2(file, new / name, follow_symlinks=False)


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

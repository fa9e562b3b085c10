"""A saved result's folder: its corpus, vectors, runs, ranking and senses."""

import shutil
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Any

from lexshift.change.search import Search
from lexshift.corpus.corpus import Corpus
from lexshift.engine import formats
from lexshift.engine.inventory import Inventory
from lexshift.errors import InputError
from lexshift.files import MANIFEST, Verify, atomic

if TYPE_CHECKING:
    from lexshift.engine.result import Result


def check_free(folder: Path) -> None:
    """Refuse to save over anything but an earlier result."""
    if folder.exists() and (folder.is_file() or any(folder.iterdir())):
        manifest = folder / MANIFEST
        if not (manifest.is_file() and formats.RESULT.name.encode() in manifest.read_bytes()[:100]):
            raise InputError(f"{folder} exists and is not a saved result. Save to a new or an empty folder.")


def write_result(result: "Result", folder: Path, sheet: str) -> None:
    """Replace an earlier result, and keep the user's own files beside it. `sheet` is the table as TSV."""
    check_free(folder)
    with atomic(folder) as staging:
        with formats.RESULT.write(staging) as draft:
            result.corpus.copy_to(draft.path / "corpus")
            formats.write_spaces(result.spaces, draft.path / "vectors")
            formats.write_ranking(result.ranking, draft)
            if result.drift:
                formats.write_drift(result.drift, draft.path / "drift")
            result.inventory.save(draft.path / "senses")
            for number, run in enumerate(result.runs):
                formats.write_run(run, draft.path / "runs" / str(number), {})
            draft.facts.update(title=result.title, settings=result.settings, runs=len(result.runs))
            draft.facts.update(targets=result.targets, search=asdict(result.search), method=result.method)
            draft.facts.update(scores_dictionary=result.scores_dictionary)
        # For people, and outside the seal, so that saving it from a spreadsheet harms nothing.
        (staging / "ranking.tsv").write_bytes(sheet.encode())
        for entry in folder.iterdir() if folder.exists() else ():
            if not (staging / entry.name).exists():
                (shutil.copytree if entry.is_dir() else shutil.copy2)(entry, staging / entry.name)


def read_result(folder: Path, *, verify: Verify) -> tuple[dict[str, Any], dict[str, Any]]:
    """The fields of the `Result`, and those of its properties that need not be worked out again."""
    facts = formats.RESULT.read(folder, verify=verify)
    corpus, spaces = Corpus(folder / "corpus", verify=False).hold(), formats.read_spaces(folder / "vectors")
    fields = {
        "title": facts["title"],
        "settings": facts["settings"],
        "corpus": corpus,
        "inventory_": Inventory.load(corpus, folder / "senses"),
        "spaces": spaces,
        "runs": [formats.read_run(folder / "runs" / str(number)) for number in range(facts.get("runs", 0))],
        "targets": facts.get("targets", []),
        "search": Search(**facts.get("search", {})),
        "scores_dictionary": facts.get("scores_dictionary", True),
        "method": facts.get("method", ""),
    }
    worked_out: dict[str, Any] = {"ranking": formats.read_ranking(folder, facts)}
    if len(spaces) > 2 and (folder / "drift").exists():
        worked_out["drift"] = formats.read_drift(folder / "drift", corpus, spaces)
    return fields, worked_out

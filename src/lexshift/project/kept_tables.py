"""The pipeline's last tables. DVC removes them before each `dvc repro`, though the runs are seldom new."""

import shutil
from collections.abc import Callable
from pathlib import Path

from filelock import FileLock
from rich.console import Console

from lexshift.files import Format, digest
from lexshift.fingerprint import fingerprint
from lexshift.project.folders import Project

_FORMAT = Format("lexshift tables", 1)


def kept_tables(project: Project, runs: object, out: Path, make: Callable[[Path], str]) -> str:
    """Fill `out` as `make` does, and return its text. For the same `runs`, `make` is not called again."""
    console, kept = Console(), project.local / "tables"
    version = digest(runs, console.width, console.color_system, fingerprint("compare", "render", "project"))
    with FileLock(kept.with_suffix(".lock")):
        if not (_FORMAT.is_whole(kept) and _FORMAT.read(kept, verify=False)["version"] == version):
            with _FORMAT.write(kept) as draft:
                draft.facts.update(version=version, text=make(draft.path / "files"))
        shutil.copytree(kept / "files", out, dirs_exist_ok=True)
        return str(_FORMAT.read(kept, verify=False)["text"])

"""Log every record that a project has, in its folders or in DVC's history, to a store that lacks them."""

import subprocess
import tempfile
from collections.abc import Iterator
from pathlib import Path

from lexshift.errors import InputError, counted, listed, warn
from lexshift.files import MANIFEST, temporary_prefix
from lexshift.progress import progress
from lexshift.project.folders import Project
from lexshift.project.records import FORMAT
from lexshift.project.tracking.log import Logged, RecordOrigin, log_records

_RECORDS = "artifacts/records"


def refill(project: Project) -> Logged:
    """Records are logged oldest first, because the tables prefer the latest of those that differ in code."""
    with tempfile.TemporaryDirectory(prefix=temporary_prefix()) as scratch:
        found = [
            (f.stat().st_mtime, f.parent, RecordOrigin())
            for f in project.local.glob(f"records/[!.]*/{MANIFEST}")
        ]
        found += _of_history(project, Path(scratch))
        origins = {folder: origin for _, folder, origin in sorted(found, key=lambda record: record[0])}
        origins |= dict.fromkeys(project.record_folders(), RecordOrigin.here(project))
        if damaged := [folder for folder in origins if not FORMAT.is_whole(folder)]:
            warn(f"Passed over {counted(len(damaged), 'damaged record')}: {listed(damaged, 3)}.")
        if not (whole := [folder for folder in origins if folder not in damaged]):
            raise InputError(f"{project.root} has no records. Run `dvc pull`, `dvc repro` or `lexshift run`.")
        return log_records(project, whole, origins=origins)


def _of_history(project: Project, scratch: Path) -> Iterator[tuple[float, Path, RecordOrigin]]:
    """The records of each DVC experiment, and of each commit that changed the results."""
    if not project.has_pipeline:
        return
    from dvc.api import DVCFileSystem
    from dvc.exceptions import DvcException

    revisions, lost = _revisions(project), []
    with progress("Reading DVC's history", len(revisions)) as advance:
        for number, (seconds, revision, origin) in enumerate(revisions):
            copy = scratch / str(number)
            try:
                files = DVCFileSystem(str(project.root), rev=revision)
                if files.exists(_RECORDS):
                    files.get(_RECORDS, str(copy), recursive=True)
            except (DvcException, OSError):
                lost.append(origin.dvc_experiment or revision[:7])
            yield from (
                (seconds, manifest.parent, origin) for manifest in sorted(copy.glob(f"*/*/{MANIFEST}"))
            )
            advance(1)
    if lost:
        warn(f"DVC's cache lacks the records of {listed(lost)}. `dvc fetch --all-commits` may bring them.")


def _revisions(project: Project) -> list[tuple[float, str, RecordOrigin]]:
    def git(*arguments: str) -> list[list[str]]:
        done = subprocess.run(["git", *arguments], cwd=project.root, capture_output=True, text=True)
        return [line.split() for line in done.stdout.splitlines()]

    commits = git("log", "--branches", "--tags", "HEAD", "--format=%ct %H", "--", "dvc.lock")
    # An experiment is refs/exps/AB/CDEF.../NAME, where ABCDEF... is the commit that it started from.
    refs = git("for-each-ref", "--format=%(committerdate:unix) %(objectname) %(refname)", "refs/exps/??/*/*")
    revisions = [(float(seconds), commit, RecordOrigin(commit)) for seconds, commit in commits]
    for seconds, commit, ref in refs:
        *_, head, tail, name = ref.split("/")
        revisions.append((float(seconds), commit, RecordOrigin(head + tail, name)))
    return revisions

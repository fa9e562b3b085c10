"""Finished runs, kept under their jobs' keys so that nothing is trained twice."""

import json
import os
import shutil
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from filelock import FileLock

from lexshift.change.run import Run
from lexshift.engine.formats import RUN, VECTORS, read_run, read_spaces, write_run, write_spaces
from lexshift.engine.jobs import Job, RunIndex
from lexshift.errors import DamagedError, warn
from lexshift.files import Format, atomic, temporary_prefix, write_json
from lexshift.migrations.runs import never_had_vectors
from lexshift.models.space import Space

INDEX = "index.json"


@dataclass(frozen=True)
class RunCache:
    """New runs go to `folder`. Those in `others`, such as a pipeline's outputs, are used but not touched."""

    folder: Path
    others: tuple[Path, ...] = ()

    def has(self, job: Job) -> bool:
        if not (run := self._find(job.key, RUN)):
            return False
        # A default is not in the key, so a run that was trained under another default must be told apart.
        manifest = RUN.open(run, verify=False)
        stored, wanted = manifest.facts["parameters"], job.facts["parameters"]
        is_same = all(stored[key] == wanted[key] for key in stored.keys() & wanted.keys())
        return is_same and (
            not job.keeps_vectors or never_had_vectors(manifest) or self._has_vectors(job.key)
        )

    def finish(self, job: Job) -> None:
        """Train the job and keep its run, unless another process has done so. Any witness has finished."""
        self.folder.mkdir(parents=True, exist_ok=True)
        with FileLock(self.folder / f"{job.key}.lock"):
            if self.has(job):
                return
            start, witness = time.perf_counter(), job.search and job.search.witness
            run, spaces = job.execute(self.run(witness.key) if witness else None)
            write_json(self._timing(job.key), {"version": 1, "seconds": time.perf_counter() - start})
            if job.keeps_vectors or (self.folder / f"{job.key}-vectors").exists():
                write_spaces(spaces, self.folder / f"{job.key}-vectors")
            write_run(run, self.folder / job.key, job.facts)

    def stored(self, index: RunIndex) -> RunIndex:
        """The index of finished runs, with only the vectors that they have."""
        return index.model_copy(update={"vectors": list(filter(self._has_vectors, index.vectors))})

    def run(self, key: str) -> Run:
        return read_run(self._require(key, RUN))

    def facts(self, key: str) -> dict[str, Any]:
        """See `Job.facts`."""
        return RUN.read(self._require(key, RUN), verify=False)

    def spaces(self, key: str) -> list[Space]:
        return read_spaces(self._require(f"{key}-vectors", VECTORS))

    def seconds(self, key: str) -> float | None:
        """How long the run took to train; None if it was not trained in this folder."""
        try:
            return float(json.loads(self._timing(key).read_bytes())["seconds"])
        except (OSError, ValueError, KeyError, TypeError):
            return None

    def export(self, index: RunIndex, folder: Path) -> None:
        """Copy these runs, and their index, to a cache of their own."""
        parts = {key: RUN for keys in index.keys for key in keys}
        with atomic(folder) as draft:
            for name, kind in (parts | {f"{key}-vectors": VECTORS for key in index.vectors}).items():
                (draft / name).mkdir(parents=True)
                for file in self._require(name, kind).iterdir():
                    shutil.copyfile(file, draft / name / file.name)
            write_json(draft / INDEX, index.model_dump())

    def warn_of_damage(self, job: Job) -> None:
        for folder, kind in ((self.folder / job.key, RUN), (self.folder / f"{job.key}-vectors", VECTORS)):
            if folder.exists() and not kind.is_whole(folder):
                warn(f"The stored run {folder} is damaged; it is trained again.")

    def _has_vectors(self, key: str) -> bool:
        return bool(self._find(f"{key}-vectors", VECTORS))

    def _timing(self, key: str) -> Path:
        """Beside the run and never exported, so that DVC's outputs are the same bytes every time."""
        return self.folder / f"{key}.time.json"

    def _find(self, name: str, kind: Format) -> Path | None:
        return next((root / name for root in (self.folder, *self.others) if kind.is_whole(root / name)), None)

    def _require(self, name: str, kind: Format) -> Path:
        if (folder := self._find(name, kind)) is None:
            raise DamagedError(
                f"The run {name} is missing or damaged. Train it again with `dvc repro` or `lexshift run`."
            )
        return folder


@contextmanager
def resumable_cache(name: str) -> Iterator[RunCache]:
    """A cache for work without a project. It outlives a fault in the block, and goes if there is none.

    The next call with the same `name` finds the runs that had finished.
    """
    folder = Path(tempfile.gettempdir(), f"lexshift-unfinished-{name}")
    if (lock := _claim(folder)) is None:
        folder = Path(tempfile.mkdtemp(prefix=temporary_prefix()))
    is_kept = False
    try:
        yield RunCache(folder)
    except BaseException as error:
        # A closed pipe, as after `| head`, means that the reader has what it wanted.
        is_kept = bool(lock and list(folder.glob("[!.]*/"))) and not isinstance(error, BrokenPipeError)
        raise
    finally:
        if not is_kept:
            shutil.rmtree(folder, ignore_errors=True)
        if lock:
            lock.release()


def _claim(folder: Path) -> FileLock | None:
    """The folder's lock; None if a running command has it, or the name is not this user's own folder."""
    try:
        folder.mkdir(mode=0o700, exist_ok=True)
        # Anyone can make a name in the temporary folder, and put other scores there.
        if folder.is_symlink() or (hasattr(os, "getuid") and folder.stat().st_uid != os.getuid()):
            return None
        lock = FileLock(folder / "in-use.lock")
        lock.acquire(blocking=False)
    except OSError:  # which filelock's Timeout is too
        return None
    return lock

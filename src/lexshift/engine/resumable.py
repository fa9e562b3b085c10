"""A store for work that has no project: it outlives a fault, and goes once the work is done."""

import os
import shutil
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from filelock import FileLock

from lexshift.engine.cache import RunStore
from lexshift.engine.jobs import Job
from lexshift.files import digest


@contextmanager
def resumable_store(jobs: Sequence[Job]) -> Iterator[RunStore]:
    """A temporary store that is named after the jobs, so that the same command finds its finished runs."""
    folder = Path(tempfile.gettempdir(), f"lexshift-unfinished-{digest([job.key for job in jobs])}")
    if (lock := _claim(folder)) is None:
        folder = Path(tempfile.mkdtemp(prefix="lexshift-"))
    store = RunStore(folder)
    try:
        yield store
    except BaseException:
        if lock is None or not any(map(store.has, jobs)):
            shutil.rmtree(folder, ignore_errors=True)
        raise
    else:
        shutil.rmtree(folder, ignore_errors=True)
    finally:
        if lock is not None:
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

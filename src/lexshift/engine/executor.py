"""Train the jobs that a cache lacks: here, over this machine's cores, or on a Dask cluster."""

import os
import threading
import time
from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures import BrokenExecutor
from contextlib import suppress
from pathlib import Path

import psutil

from lexshift.engine.cache import RunCache
from lexshift.engine.jobs import Job
from lexshift.errors import InputError, LexshiftError, counted
from lexshift.progress import Advance, note, progress, redirected, unseen

_WORKER_BYTES = 300 * 2**20  # Python, NumPy and numba
_POLL_SECONDS = 0.2
_OWN_CGROUPS, _CGROUPS = Path("/proc/self/cgroup"), Path("/sys/fs/cgroup")


def train(
    jobs: Iterable[Job], cache: RunCache, *, workers: int | None = None, scheduler: str | None = None
) -> int:
    """Finish every job and return how many needed training. Each is stored as soon as it ends.

    `workers` is by default what fits this machine. `scheduler` is a Dask scheduler's address.
    """
    if workers is not None and workers < 1:
        raise InputError(f"jobs is {workers}, but it should be at least 1. Leave it out to fit the machine.")
    distinct: dict[str, Job] = {}
    for job in jobs:
        if job.keeps_vectors or job.key not in distinct:
            distinct[job.key] = job
    # Workers have working folders of their own.
    cache = RunCache(cache.folder.resolve(), tuple(map(Path.resolve, cache.others)))
    waiting = [job for job in distinct.values() if not cache.has(job)]
    names = ", ".join(dict.fromkeys(job.name for job in waiting or distinct.values()))
    if reused := len(distinct) - len(waiting):
        note(f"Reusing {counted(reused, 'finished run')}" + ("" if waiting else f" of {names}"))
    if not waiting:
        return 0
    for job in waiting:
        cache.warn_of_damage(job)
    if witnesses := [job.search.witness for job in waiting if job.search and job.search.witness]:
        train(witnesses, cache, workers=workers, scheduler=scheduler)
    workers = min(workers or workers_that_fit(waiting), len(waiting))
    is_reading = all(job.model.needs_uses for job in waiting)
    work = "Reading the words' uses" if is_reading else f"Training {counted(len(waiting), 'run')} of {names}"
    with progress(work, len(waiting)) as advance:
        if scheduler:
            from lexshift.engine.cluster import train_on_cluster

            train_on_cluster(waiting, cache, scheduler, advance)
        elif workers > 1:
            _train_in_processes(waiting, cache, workers, advance)
        else:
            with redirected(advance):
                for job in waiting:
                    cache.finish(job)
    return len(waiting)


def workers_that_fit(jobs: Sequence[Job]) -> int:
    """How many workers can run at once, given the cores and the memory that the largest job needs."""
    from joblib import cpu_count

    available = min([psutil.virtual_memory().available, *_memory_limits()])
    needed = _WORKER_BYTES + max(job.model.memory(job.corpus) for job in jobs)
    threads = max(getattr(job.model, "threads", 1) for job in jobs)
    return max(1, min(cpu_count() // threads, int(0.8 * available / needed)))


def _memory_limits() -> Iterator[int]:
    """The memory limits of this process's cgroups and their parents, which containers and batch jobs set."""
    for line in _OWN_CGROUPS.read_text().splitlines() if _OWN_CGROUPS.exists() else ():
        _, controllers, path = line.split(":", 2)
        if controllers and "memory" not in controllers.split(","):
            continue
        name = "memory.limit_in_bytes" if controllers else "memory.max"  # version 1, or else 2
        group = Path(path.lstrip("/"))
        for folder in (group, *group.parents):
            with suppress(OSError, ValueError):  # a container hides some groups, and "max" means no limit
                yield int((_CGROUPS / controllers / folder / name).read_text())


def _train_in_processes(jobs: Sequence[Job], cache: RunCache, workers: int, advance: Advance) -> None:
    from joblib import Parallel, delayed, parallel_config

    with parallel_config("loky", inner_max_num_threads=1):
        pool = Parallel(workers, batch_size=1, max_nbytes=None, return_as="generator_unordered")
        try:
            for _ in pool(delayed(_work)(job, cache, os.getpid()) for job in jobs):
                advance(1)
        except BrokenExecutor:
            raise LexshiftError(
                "A worker was killed, most likely for lack of memory. The runs that had finished are kept: "
                "run the same command again, with a lower --jobs (LEXSHIFT_JOBS under `dvc repro`)."
            ) from None


def _work(job: Job, cache: RunCache, parent: int) -> None:
    if not any(thread.name == "orphan-watch" for thread in threading.enumerate()):
        threading.Thread(target=_exit_when_orphaned, args=(parent,), name="orphan-watch", daemon=True).start()
    with redirected(unseen):  # Only the parent process draws a progress bar.
        cache.finish(job)


def _exit_when_orphaned(parent: int) -> None:
    """After a SIGKILL of the command, its workers would otherwise hold their cores and locks for minutes."""
    with suppress(psutil.NoSuchProcess):
        command = psutil.Process(parent)
        while command.status() != psutil.STATUS_ZOMBIE:
            time.sleep(_POLL_SECONDS)
    os._exit(1)

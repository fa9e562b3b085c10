"""Jobs on a Dask cluster. Workers read the corpus and write the cache through a shared file system."""

from collections.abc import Sequence
from concurrent.futures import CancelledError
from dataclasses import fields
from pathlib import Path
from typing import Any

from lexshift import plugins
from lexshift.corpus.corpus import reopen
from lexshift.engine.cache import RunCache
from lexshift.engine.jobs import Job
from lexshift.engine.registry import model_class
from lexshift.engine.revisions import revision
from lexshift.errors import InputError, LexshiftError
from lexshift.progress import Advance, note, redirected

_CONNECT_SECONDS = 15


def train_on_cluster(jobs: Sequence[Job], cache: RunCache, scheduler: str, advance: Advance) -> None:
    """Dask gives a lost worker's job to another, and a job is repeatable, so the scores are the same."""
    try:
        from distributed import Client, KilledWorker, as_completed
        from distributed.client import ClosedClientError
        from distributed.comm import CommClosedError
    except ImportError:
        raise InputError("--scheduler needs Dask. Install lexshift with its extra `dask`.") from None
    try:
        client = Client(scheduler, timeout=_CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        raise InputError(f"No Dask scheduler answers at {scheduler}: {error}. Check the address.") from None
    with client:
        try:
            if not client.nthreads():
                note(f"Waiting for workers to join {scheduler}")
            futures = [
                client.submit(_work, _parts(job), cache, plugins.folders(), pure=False) for job in jobs
            ]
            for future in as_completed(futures, loop=client.loop):
                future.result()
                advance(1)
        except (CancelledError, CommClosedError, ClosedClientError):
            raise LexshiftError(
                f"The Dask scheduler at {scheduler} was lost. The runs that had finished are kept: "
                "start it again, and run the same command."
            ) from None
        except KilledWorker:
            raise LexshiftError(
                "One run killed several Dask workers in a row, most likely for lack of memory. "
                "The runs that had finished are kept: give the workers more, and run the same command again."
            ) from None


def _parts(job: Job) -> dict[str, Any]:
    """The job as plain values. Unpickling a corpus or a model would open or import it at the scheduler."""
    corpus = job.corpus.path, job.corpus.scratch.resolve(), job.corpus.checksum
    parts = {field.name: getattr(job, field.name) for field in fields(job)}
    return parts | {"corpus": corpus, "model": job.model.get_params()}


def _work(parts: dict[str, Any], cache: RunCache, plugin_folders: list[Path]) -> None:
    name, corpus = parts["name"], parts["corpus"]
    for folder in plugin_folders:
        plugins.look_in(folder)
    if revision(name) != parts["revision"]:
        raise InputError(f"A Dask worker has another version of {name}. Start it in the same environment.")
    if not corpus[0].is_dir():
        raise InputError(f"A Dask worker cannot see {corpus[0]}. Workers need the project at the same path.")
    opened: dict[str, Any] = {"corpus": reopen(*corpus), "model": model_class(name)(**parts["model"])}
    with redirected(lambda share: None):
        cache.finish(Job(**parts | opened))

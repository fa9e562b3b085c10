"""Jobs on a Dask cluster. Workers read the corpus and write the store through a shared file system."""

from collections.abc import Sequence
from dataclasses import fields
from pathlib import Path
from typing import Any

from lexshift.corpus.corpus import reopen
from lexshift.engine.cache import RunStore
from lexshift.engine.jobs import Job, model_code
from lexshift.errors import InputError, LexshiftError
from lexshift.progress import Advance, note, redirected

_CONNECT_SECONDS = 15


def train_on_cluster(jobs: Sequence[Job], store: RunStore, scheduler: str, advance: Advance) -> None:
    """Dask gives a lost worker's job to another, and a job is repeatable, so the scores are the same."""
    try:
        from distributed import Client, KilledWorker, as_completed
    except ImportError:
        raise InputError("--scheduler needs Dask. Install lexshift with its extra `dask`.") from None
    try:
        client = Client(scheduler, timeout=_CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        raise InputError(f"No Dask scheduler answers at {scheduler}: {error}. Check the address.") from None
    with client:
        if not client.nthreads():
            note(f"Waiting for workers to join {scheduler}")
        futures = [
            client.submit(_work, *_parts(job), store, model_code(job.name), pure=False) for job in jobs
        ]
        try:
            for future in as_completed(futures, loop=client.loop):
                future.result()
                advance(1)
        except KilledWorker:
            raise LexshiftError(
                "One run killed several Dask workers in a row, most likely for lack of memory. "
                "The runs that had finished are kept: give the workers more, and the same command again."
            ) from None


def _parts(job: Job) -> tuple[Path, Path, str, dict[str, Any]]:
    """A `Corpus` opens its files on arrival, even on the scheduler, so only its paths are sent."""
    rest = {field.name: getattr(job, field.name) for field in fields(job) if field.name != "corpus"}
    return job.corpus.path, job.corpus.scratch.resolve(), job.corpus.checksum, rest


def _work(
    corpus: Path, scratch: Path, checksum: str, rest: dict[str, Any], store: RunStore, code: str
) -> None:
    if model_code(rest["name"]) != code:
        raise InputError("A Dask worker has another version of lexshift. Start it in the same environment.")
    if not corpus.is_dir():
        raise InputError(f"A Dask worker cannot see {corpus}. Workers need the project at the same path.")
    with redirected(lambda share: None):
        store.finish(Job(reopen(corpus, scratch, checksum), **rest))

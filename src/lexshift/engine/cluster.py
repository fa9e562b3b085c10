"""Jobs on a Dask cluster. Workers read the corpus and write the cache through a shared file system."""

import re
from collections.abc import Sequence
from concurrent.futures import CancelledError
from dataclasses import fields
from functools import partial
from pathlib import Path
from typing import Any

from lexshift import plugins
from lexshift.corpus.corpus import reopen
from lexshift.encoders.base import Vectors
from lexshift.encoders.passages import Passage
from lexshift.encoders.stored import Batches, Helpers, StoredEncoder, spread_over
from lexshift.engine.cache import RunCache
from lexshift.engine.jobs import Job
from lexshift.engine.registry import model_class
from lexshift.engine.revisions import revision_with_inputs
from lexshift.errors import InputError, LexshiftError
from lexshift.models.contextual import Contextual
from lexshift.progress import Advance, note, redirected, unseen

_CONNECT_SECONDS = 15
_PASSAGES_A_TASK = 1024
_PRIVATE_ADDRESS = re.compile(r"(tls|wss|inproc)://|(\w+://)?(localhost|127(\.\d+){3}|\[::1\]):\d+$")


def train_on_cluster(jobs: Sequence[Job], cache: RunCache, scheduler: str, advance: Advance) -> None:
    """Dask gives a lost worker's job to another, and a job is repeatable, so the scores are the same."""
    try:
        from distributed import Client, KilledWorker, as_completed
        from distributed.client import ClosedClientError
        from distributed.comm import CommClosedError
    except ImportError:
        raise InputError("--scheduler needs Dask. Install lexshift with its extra `dask`.") from None
    if not _PRIVATE_ADDRESS.match(scheduler):
        raise InputError(
            f"The Dask scheduler at {scheduler} is on another machine and has no TLS, so anyone who reaches "
            "it could run code on your workers and read your text. Start it with a key, as "
            "docs/experiments.md shows, and give its tls:// address."
        )
    try:
        client = Client(scheduler, timeout=_CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        raise InputError(f"No Dask scheduler answers at {scheduler}: {error}. Check the address.") from None
    with client:
        try:
            if not client.nthreads():
                note(f"Waiting for workers to join {scheduler}")
            # A network's one run would keep one worker busy. So it runs here, and all workers encode for it.
            here = [job for job in jobs if isinstance(job.model, Contextual) and job.model.is_costly]
            futures = [
                client.submit(_work, _parts(job), cache, plugins.folders(), pure=False)
                for job in jobs
                if job not in here
            ]
            helpers = Helpers(max(1, sum(client.nthreads().values())), partial(_encoded, client))
            with spread_over(helpers), redirected(advance):
                for job in here:
                    cache.finish(job)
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


def _encoded(client: Any, encoder: StoredEncoder, passages: Sequence[Passage]) -> Batches:
    """`StoredEncoder.run` on the workers. The passages of one sentence are together, and mostly stay so."""
    from distributed import as_completed

    starts = {
        client.submit(_run_encoder, encoder, passages[start : start + _PASSAGES_A_TASK], pure=False): start
        for start in range(0, len(passages), _PASSAGES_A_TASK)
    }
    for future in as_completed(starts, loop=client.loop):
        yield from (([starts[future] + index for index in batch], own) for batch, own in future.result())


def _run_encoder(encoder: StoredEncoder, passages: Sequence[Passage]) -> list[tuple[list[int], Vectors]]:
    return list(encoder.run(passages))


def _parts(job: Job) -> dict[str, Any]:
    """The job as plain values. Unpickling a corpus or a model would open or import it at the scheduler."""
    corpus = job.corpus.path, job.corpus.scratch.resolve(), job.corpus.checksum
    parts = {field.name: getattr(job, field.name) for field in fields(job)}
    return parts | {"corpus": corpus, "model": job.model.get_params()}


def _work(parts: dict[str, Any], cache: RunCache, plugin_folders: list[Path]) -> None:
    name, corpus = parts["name"], parts["corpus"]
    for folder in plugin_folders:
        plugins.look_in(folder)
    model = model_class(name)(**parts["model"])
    if revision_with_inputs(name, model) != parts["revision"]:
        raise InputError(f"A Dask worker has another version of {name}. Start it in the same environment.")
    if not corpus[0].is_dir():
        raise InputError(f"A Dask worker cannot see {corpus[0]}. Workers need the project at the same path.")
    opened: dict[str, Any] = {"corpus": reopen(*corpus), "model": model}
    with redirected(unseen):
        cache.finish(Job(**parts | opened))

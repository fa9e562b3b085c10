"""A real Dask scheduler and two worker processes, all on loopback."""

import os
import re
import shutil
import socket
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from pathlib import Path

import psutil
import pytest
from engine.grids import FIVE_MODELS, jobs_of, small_plan, stored_files
from english import READING, letters
from tracking.servers import free_port

import lexshift
from corpora import corpus_of, topical
from lexshift.encoders.runtime import Runtime
from lexshift.engine import cluster
from lexshift.engine.cache import RunCache
from lexshift.engine.executor import train
from lexshift.engine.jobs import plan
from lexshift.engine.settings import Settings
from lexshift.errors import InputError, LexshiftError
from lexshift.models import TRI

distributed = pytest.importorskip("distributed")

_WORKER_FLAGS = "--host 127.0.0.1 --nthreads 1 --no-nanny --no-dashboard --dashboard-address 127.0.0.1:0"


@pytest.fixture(scope="module")
def corpus(tmp_path_factory):
    return corpus_of(topical(), tmp_path_factory.mktemp("corpus"))


@pytest.fixture(scope="module")
def dask(tmp_path_factory):
    """The scheduler's address and its workers, whose working folder is not ours."""
    folder = tmp_path_factory.mktemp("workers")
    no_dashboard = {"dashboard": False, "dashboard_address": "127.0.0.1:0"}
    with ExitStack() as stack:
        scheduler = stack.enter_context(
            distributed.LocalCluster(n_workers=0, host="127.0.0.1", scheduler_kwargs=no_dashboard)
        )
        address, workers = scheduler.scheduler_address, []
        command = [sys.executable, "-m", "distributed.cli.dask_worker", address, *_WORKER_FLAGS.split()]
        for _ in range(2):
            worker = stack.enter_context(
                subprocess.Popen([*command, "--local-directory", folder], cwd=folder)
            )
            stack.callback(worker.kill)
            workers.append(psutil.Process(worker.pid))
        with distributed.Client(address, set_as_default=False) as client:
            client.wait_for_workers(2, timeout=120)
        yield address, workers


def trained_here(jobs, folder):
    train(jobs, RunCache(folder), workers=1)
    return stored_files(RunCache(folder))


def test_a_cluster_stores_the_bytes_of_a_local_run(dask, corpus, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    jobs, cache = jobs_of(*(small_plan(corpus, name) for name in FIVE_MODELS)), RunCache(Path("cluster"))
    expected = trained_here(jobs, tmp_path / "local")
    assert train(jobs, cache, scheduler=dask[0]) == 10
    assert stored_files(cache) == expected


@pytest.mark.filterwarnings("ignore::lexshift.LexshiftWarning")
@pytest.mark.slow
def test_a_scan_is_spread_over_the_workers_and_finds_the_same_senses(dask, tmp_path, monkeypatch):
    text = lexshift.read_corpus(letters(), **READING)
    [jobs] = plan(text, (), Settings(), "contextual")
    monkeypatch.setenv("LEXSHIFT_CACHE", str(tmp_path / "vectors here"))
    train(jobs, here := RunCache(tmp_path / "here"))
    monkeypatch.setenv("LEXSHIFT_CACHE", str(tmp_path / "vectors from there"))
    monkeypatch.setattr(cluster, "_PASSAGES_A_TASK", 200)
    monkeypatch.setattr(Runtime, "run", None)  # in this process alone
    before = [worker.cpu_times().user for worker in dask[1]]
    train(jobs, there := RunCache(tmp_path / "there"), scheduler=dask[0])
    assert all(worker.cpu_times().user > used + 0.2 for worker, used in zip(dask[1], before, strict=True))
    assert there.run(jobs[0].key).scores == pytest.approx(here.run(jobs[0].key).scores, abs=1e-3)


def test_a_worker_with_other_code_is_refused(dask, corpus, tmp_path, monkeypatch):
    monkeypatch.setattr(TRI, "revision", 2)
    with pytest.raises(InputError, match="another version of tri"):
        train(jobs_of(small_plan(corpus, "tri")), RunCache(tmp_path), scheduler=dask[0])


def test_a_worker_that_cannot_see_the_corpus_says_so(dask, tmp_path):
    corpus = corpus_of(topical(sentences=20), tmp_path / "corpus")
    jobs = jobs_of(small_plan(corpus, "tri"))
    assert all(job.key for job in jobs)  # worked out while the files are there
    shutil.rmtree(corpus.path)
    with pytest.raises(InputError, match="cannot see"):
        train(jobs, RunCache(tmp_path / "cache"), workers=1, scheduler=dask[0])


def test_an_address_without_a_scheduler_is_refused(corpus, tmp_path, monkeypatch):
    monkeypatch.setattr(cluster, "_CONNECT_SECONDS", 0.2)
    with socket.socket() as reserved:  # ours, and not listening
        reserved.bind(("127.0.0.1", 0))
        address = f"tcp://127.0.0.1:{reserved.getsockname()[1]}"
        with pytest.raises(InputError, match="No Dask scheduler answers"):
            train(jobs_of(small_plan(corpus, "tri")), RunCache(tmp_path), scheduler=address)


@pytest.mark.parametrize("address", ["tcp://node.invalid:8786", "localhost.invalid:8786"])
def test_a_scheduler_on_another_machine_needs_tls(corpus, tmp_path, monkeypatch, address):
    monkeypatch.setattr(distributed, "Client", lambda *_, **__: pytest.fail("it was contacted"))
    with pytest.raises(InputError, match="has no TLS"):
        train(jobs_of(small_plan(corpus, "tri")), RunCache(tmp_path), scheduler=address)


def test_a_lost_scheduler_is_one_message(corpus, tmp_path, monkeypatch):
    monkeypatch.setattr(cluster, "_CONNECT_SECONDS", 3)
    no_dashboard = {"dashboard": False, "dashboard_address": "127.0.0.1:0"}
    lonely = distributed.LocalCluster(n_workers=0, host="127.0.0.1", scheduler_kwargs=no_dashboard)
    with lonely, ThreadPoolExecutor(1) as pool:
        jobs = jobs_of(small_plan(corpus, "tri"))
        training = pool.submit(train, jobs, RunCache(tmp_path), scheduler=lonely.scheduler_address)
        while not (lonely.scheduler.tasks or training.done()):
            time.sleep(0.01)
        lonely.close()
        with pytest.raises(LexshiftError, match=r"scheduler at tcp://.* was lost"):
            training.result(timeout=120)


def kill_within_a_run(worker, cache):
    """Kill the worker if it holds the lock of a run that is not stored yet."""
    worker.suspend()
    locks = [Path(file.path) for file in worker.open_files() if Path(file.path).parent == cache.folder]
    is_training = any(not lock.with_suffix("").exists() for lock in locks)
    worker.kill() if is_training else worker.resume()
    return is_training


def test_a_worker_killed_midway_changes_nothing(dask, corpus, tmp_path):  # last, as it leaves one worker
    address, (worker, _) = dask
    jobs, cache = (
        jobs_of(small_plan(corpus, "op", {"runs": 6, "op.epochs": 20})),
        RunCache(tmp_path / "cluster"),
    )
    with ThreadPoolExecutor(1) as pool:
        training = pool.submit(train, jobs, cache, scheduler=address)
        while not kill_within_a_run(worker, cache):
            assert not training.done(), "the worker was never caught in a run"
            time.sleep(0.01)
        assert training.result() == 6
    assert stored_files(cache) == trained_here(jobs, tmp_path / "local")


VISITOR = """
import os, ssl
from distributed import Client, Security
from distributed.comm.core import FatalCommClosedError
address = os.environ["LEXSHIFT_SCHEDULER"]
with Client(address, timeout=120) as client:  # as lexshift connects
    print("answer", client.submit(abs, -42).result())
class Keyless(Security):
    def get_connection_args(self, role):
        context = ssl.create_default_context(cafile=self.tls_ca_file)
        context.check_hostname = False
        return {"ssl_context": context}
for other in (address, address.replace("tls", "tcp")):
    try:
        Client(other, timeout=1, security=Keyless())
    except (OSError, FatalCommClosedError):
        print("refused")
"""


@pytest.mark.skipif(not shutil.which("openssl"), reason="no openssl")
def test_the_manuals_recipe_admits_only_those_who_have_its_key(tmp_path):
    manual = (Path(__file__).parents[2] / "docs/experiments.md").read_text("utf-8")
    recipe = re.search(r"#!/bin/bash.*?(?=```)", manual, re.DOTALL)[0].replace("8786", str(free_port()))
    (tmp_path / ".venv/bin").mkdir(parents=True)
    (tmp_path / ".venv/bin/activate").write_text(
        f'PATH="{Path(sys.executable).parent}:$PATH"\n'
        'hostname() { echo 127.0.0.1; }; srun() { exec "$@"; }; dvc() { python -c "$VISITOR"; }'
    )
    environment = os.environ | {"VISITOR": VISITOR}
    done = subprocess.run(
        ["bash", "-c", recipe], cwd=tmp_path, env=environment, capture_output=True, text=True, timeout=280
    )
    assert done.stdout.split() == ["answer", "42", "refused", "refused"], done.stderr
    assert not list(tmp_path.glob(".draft-*"))

import os
import signal
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from types import SimpleNamespace

import pytest
from engine.grids import FIVE_MODELS, jobs_of, small_plan, stored_files
from standins import write_files
from threadpoolctl import threadpool_info, threadpool_limits

from corpora import corpus_of, topical
from lexshift.engine import executor as grid
from lexshift.engine.cache import RunCache
from lexshift.engine.executor import train, workers_that_fit
from lexshift.engine.jobs import Job
from lexshift.errors import InputError, LexshiftError
from lexshift.models import DWE

GB = 2**30


@pytest.fixture(scope="module")
def corpus(tmp_path_factory):
    return corpus_of(topical(sentences=200), tmp_path_factory.mktemp("corpus"))


def test_one_worker_and_two_store_the_same_bytes(corpus, tmp_path):
    plans = [small_plan(corpus, name) for name in (*FIVE_MODELS, "collocation")]
    jobs = jobs_of(*plans, small_plan(corpus, "op", {"op.base": "ppmi-svd", "measure": "move", "runs": 1}))
    caches = {workers: RunCache(tmp_path / str(workers)) for workers in (2, 1)}
    for workers, cache in caches.items():
        assert train(jobs, cache, workers=workers) == 12
    assert stored_files(caches[1]) == stored_files(caches[2]) != {}


def test_a_killed_worker_ends_in_a_message_and_the_same_command_goes_on(corpus, tmp_path):
    test_process = os.getpid()

    @dataclass(frozen=True)
    class Fatal(Job):
        def execute(self, words):
            assert os.getpid() != test_process
            os.kill(os.getpid(), signal.SIGKILL)

    jobs, cache = jobs_of(small_plan(corpus, "tri", {"runs": 4})), RunCache(tmp_path)
    fatal = Fatal(**{name: getattr(jobs[-1], name) for name in Job.__dataclass_fields__})
    with pytest.raises(LexshiftError, match="worker was killed"):
        train([*jobs[:-1], fatal], cache, workers=2)
    finished = sum(map(cache.has, jobs))
    assert finished >= 2  # the last job cannot start before two have ended
    assert train(jobs, cache, workers=1) == 4 - finished


def test_a_workers_refusal_reaches_the_user_as_it_is(corpus, tmp_path):
    jobs = jobs_of(small_plan(corpus, "tri", {"tri.min_count": 10**6}, targets=()))
    with pytest.raises(InputError, match="share no word"):
        train(jobs, RunCache(tmp_path), workers=2)


def test_two_commands_at_once_train_each_run_once(corpus, tmp_path, monkeypatch):
    jobs, executed, execute = jobs_of(small_plan(corpus, "tri", {"runs": 4})), [], Job.execute
    monkeypatch.setattr(Job, "execute", lambda job, words: executed.append(job.key) or execute(job, words))
    with threadpool_limits(1), ThreadPoolExecutor(2) as pool:
        list(pool.map(lambda _: train(jobs, RunCache(tmp_path), workers=1), range(2)))
    assert sorted(executed) == sorted(job.key for job in jobs)


def test_blas_has_one_thread_within_a_run_and_its_own_number_after(corpus):
    def threads():
        return {pool["num_threads"] for pool in threadpool_info() if pool["user_api"] == "blas"}

    seen = []

    class Watched(DWE):
        def _spaces(self, *arguments):
            seen.append(threads())
            return super()._spaces(*arguments)

    with threadpool_limits(2):
        before = threads()
        replace(small_plan(corpus, "dwe")[0][0], model=Watched(dim=8)).execute()
        assert (seen, threads()) == ([{1}], before)


@pytest.mark.parametrize(
    ("free", "limits", "threads", "expected"),
    [
        (1000, {"job/step/memory.max": "max"}, 1, 16),
        (1000, {}, 5, 3),
        (20, {"memory.max": "max"}, 1, 3),
        (1000, {"memory.max": 12 * GB}, 1, 2),  # a container's
        (1000, {"job/memory.max": 12 * GB, "job/step/memory.max": "max", "other/memory.max": 1}, 1, 2),
        (
            1000,
            {"memory/memory.limit_in_bytes": 2**63, "memory/slurm/7/memory.limit_in_bytes": 12 * GB},
            1,
            2,
        ),
        (1, {}, 32, 1),
    ],
)
def test_workers_fit_the_cores_and_the_memory(tmp_path, monkeypatch, free, limits, threads, expected):
    monkeypatch.setattr("joblib.cpu_count", lambda: 16)
    monkeypatch.setattr("psutil.virtual_memory", lambda: SimpleNamespace(available=free * GB))
    monkeypatch.setattr(grid, "_CGROUPS", tmp_path)
    monkeypatch.setattr(grid, "_OWN_CGROUPS", tmp_path / "own")
    files = {"own": "5:cpu,cpuacct:/other\n4:memory:/slurm/7\n0::/job/step", **limits}
    write_files(tmp_path, {name: f"{text}\n".encode() for name, text in files.items()})
    small, large = (
        SimpleNamespace(memory=lambda _: 1, threads=threads),
        SimpleNamespace(memory=lambda _: 4 * GB),
    )
    assert (
        workers_that_fit([SimpleNamespace(model=model, corpus=None) for model in (small, large)]) == expected
    )


def test_no_workers_are_refused(tmp_path):
    with pytest.raises(InputError, match="at least 1"):
        train([], RunCache(tmp_path), workers=0)

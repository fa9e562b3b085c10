"""After each fault, the same command goes on from the finished runs and ends as an undisturbed one does."""

import os
import resource
import signal

import numpy as np
import psutil
import pytest
from pipeline.projects import Folder, wait_until
from standins import write_semeval_folder

from lexshift.files import Format

pytestmark = [
    pytest.mark.slow,
    pytest.mark.filterwarnings("ignore::lexshift.errors.LexshiftWarning"),  # the texts are tiny
]
RUNS = 5


@pytest.fixture(scope="module")
def command(tmp_path_factory):
    texts = write_semeval_folder("semeval-latin", tmp_path_factory.mktemp("faults") / "texts")
    return "run", texts, "--model", "op", "--threshold", "mu", "--runs", RUNS, "--dim", 16, "--epochs", 30


@pytest.fixture(scope="module")
def undisturbed(tmp_path_factory, command):
    folder = Folder(tmp_path_factory.mktemp("undisturbed"))
    folder.lexshift(*command)
    return folder.results()


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "work").mkdir()
    return Folder(tmp_path / "work")


@pytest.fixture
def resume(folder, command, undisturbed):
    def resume(output):
        assert "Traceback" not in output
        finished = folder.stored_runs()
        folder.lexshift(*command)
        assert finished.items() <= folder.stored_runs().items()
        assert folder.results() == undisturbed
        assert not list(folder.path.glob(".lexshift/runs/.draft-*"))

    return resume


def test_ctrl_c_and_then_sigkill(folder, command, resume):
    process = folder.start(
        "lexshift", *command, preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL)
    )
    wait_until(folder.stored_runs, process)
    os.killpg(process.pid, signal.SIGINT)
    output, finished = folder.finish(process, 130), len(folder.stored_runs())

    process = folder.start("lexshift", *command)
    wait_until(lambda: len(folder.stored_runs()) > finished, process)
    process.kill()
    resume(output + folder.finish(process, -signal.SIGKILL))


def test_a_killed_worker(folder, command, resume):
    process = folder.start("lexshift", *command, "--jobs", 2)
    wait_until(folder.stored_runs, process)
    children = psutil.Process(process.pid).children()
    next(child for child in children if "popen_loky" in " ".join(child.cmdline())).kill()
    output = folder.finish(process, 1)
    assert "A worker was killed" in output
    resume(output)


def test_a_full_disk(folder, command, resume):
    def limit(size):
        return lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (size, size))

    # No room for the corpus; then, with that in place, none for the vectors, and then none for the database.
    output = folder.shell("lexshift", *command, preexec_fn=limit(10_000), code=1)
    folder.lexshift("data", "fetch", command[1])
    output += folder.shell("lexshift", *command, preexec_fn=limit(10_000), code=1)
    output += folder.shell("lexshift", *command, preexec_fn=limit(200_000), code=1)
    assert output.lower().count("make room") == 3
    assert len(folder.stored_runs()) == RUNS
    assert not (folder.path / "mlflow.db").exists()
    resume(output)


def test_an_array_that_lost_its_last_bytes_is_not_sealed(tmp_path):
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    with pytest.raises(OSError, match="stored"), Format("test", 1).write(tmp_path / "stored") as draft:
        resource.setrlimit(resource.RLIMIT_FSIZE, (10_240, limits[1]))
        try:
            np.save(draft.path / "values.npy", np.zeros(1300))
        finally:
            resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    assert not list(tmp_path.iterdir())


def test_a_kill_while_the_database_is_made(folder, command, resume):
    process = folder.start("lexshift", *command)
    wait_until(lambda: list(folder.path.glob(".draft-*.db")), process)
    process.kill()
    resume(folder.finish(process, -signal.SIGKILL))
    assert not list(folder.path.glob(".draft-*"))


def test_two_commands_at_once_on_a_first_start(folder, command, undisturbed):
    for process in [folder.start("lexshift", *command) for _ in range(2)]:
        folder.finish(process)
    assert folder.results() == undisturbed

import errno
import os
import signal
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import pytest

import lexshift
from corpora import topical
from lexshift.cli import app
from lexshift.engine.cache import resumable_cache
from lexshift.engine.jobs import plan
from lexshift.engine.settings import Settings

pytestmark = pytest.mark.slow


@pytest.fixture
def temporary(tmp_path, monkeypatch):
    (folder := tmp_path / "tmp").mkdir()
    monkeypatch.setattr(tempfile, "tempdir", str(folder))
    return folder


@pytest.fixture(scope="module")
def jobs():
    corpus = lexshift.read_corpus(*topical(sentences=300))
    return [job for (job,) in plan(corpus, [], Settings(runs=2), "tri")]


@pytest.mark.parametrize("fault", [signal.SIGINT, signal.SIGKILL])
def test_detect_goes_on_from_its_finished_runs(tmp_path, temporary, fault):
    files = [tmp_path / "early.txt", tmp_path / "late.txt"]
    for file, sentences in zip(files, topical(sentences=3000), strict=True):
        file.write_text("\n".join(map(" ".join, sentences)))
    command = [sys.executable, "-m", "lexshift", "detect", *files, "--model=twec", "--jobs=1"]
    command += ["--dim=24", "--epochs=30"]
    options = {"env": {**os.environ, "TMPDIR": str(temporary)}, "text": True}
    with subprocess.Popen(
        command,
        stderr=subprocess.DEVNULL,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),  # a background job ignores it
        **options,
    ) as process:
        while not list(temporary.glob("lexshift-unfinished-*/twec-*[!s]/manifest.json")):
            assert process.poll() is None
            time.sleep(0.01)
        process.send_signal(fault)
    resumed, undisturbed = (subprocess.run(command, capture_output=True, check=True, **options) for _ in "12")
    assert "Reusing" in resumed.stderr
    assert "Reusing" not in undisturbed.stderr
    assert resumed.stdout == undisturbed.stdout
    assert not list(temporary.glob("lexshift-unfinished-*"))


def test_a_fault_before_any_run_has_finished_leaves_nothing(temporary):
    with pytest.raises(KeyboardInterrupt), resumable_cache("work"):
        raise KeyboardInterrupt
    assert not list(temporary.iterdir())


def test_the_same_work_twice_at_once_does_not_share_a_folder(jobs, temporary):
    with resumable_cache("work") as first:
        first.finish(jobs[0])
        with resumable_cache("work") as second:
            assert not second.has(jobs[0])
        assert first.has(jobs[0])
    assert not list(temporary.iterdir())


def test_a_link_in_the_folders_place_is_left_alone(jobs, tmp_path, temporary):
    with resumable_cache("work") as cache:
        name = cache.folder
    (mine := tmp_path / "mine").mkdir()
    name.symlink_to(mine)
    with resumable_cache("work") as cache:
        cache.finish(jobs[0])
    assert not list(mine.iterdir())


@pytest.mark.parametrize("flag", ["--out", "--save", "--report"])
def test_detect_keeps_its_runs_until_its_outputs_are_written(tmp_path, temporary, monkeypatch, capsys, flag):
    def fill_disk(path, data):
        if path.is_relative_to(tmp_path / "full"):
            raise OSError(errno.ENOSPC, "No space left on device")
        return write_bytes(path, data)

    files, write_bytes = [tmp_path / "early.txt", tmp_path / "late.txt"], Path.write_bytes
    for file, sentences in zip(files, topical(), strict=True):
        file.write_text("\n".join(map(" ".join, sentences)))
    command = ["detect", *map(str, files), "--model=tri", "--jobs=1", flag, str(tmp_path / "full" / "output")]
    with monkeypatch.context() as patch, pytest.raises(OSError, match="No space"):
        patch.setattr(Path, "write_bytes", fill_disk)
        app(command, standalone_mode=False)
    app(command, standalone_mode=False)
    assert "Reusing 3 finished runs" in capsys.readouterr().err
    assert (tmp_path / "full" / "output").exists()
    assert not list(temporary.glob("lexshift-unfinished-*"))

"""A real MLflow server on loopback: as the tracking store, and as the `mlflow ui` of a project's own."""

import os
import signal
import socket
import subprocess
from contextlib import contextmanager

import pytest
import requests
from pipeline.projects import Folder, wait_until
from standins import write_semeval_folder
from tracking import records

from lexshift.errors import LexshiftError
from lexshift.project.tracking.log import log_records
from lexshift.project.tracking.query import finished_runs


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


@contextmanager
def serving(folder, port):
    def answers():
        try:
            return requests.get(f"http://127.0.0.1:{port}/health", timeout=5).ok
        except requests.RequestException:
            return False

    light = {"MLFLOW_SERVER_ENABLE_JOB_EXECUTION": "false"}
    command = "mlflow", "server", "--port", port, "--workers", 1
    process = folder.start(*command, env=light, stdout=subprocess.DEVNULL)
    try:
        wait_until(answers, process)
        yield
    finally:
        os.killpg(process.pid, signal.SIGKILL)
        process.wait()


@pytest.fixture(autouse=True)
def _no_proxy(monkeypatch):
    monkeypatch.setenv("no_proxy", "*")


def test_a_server_that_is_down_and_then_up(tmp_path, monkeypatch):
    work, server, port = Folder(tmp_path / "work"), Folder(tmp_path / "server"), free_port()
    server.path.mkdir()
    write_semeval_folder("semeval-latin", work.path / "texts")
    uri = f"http://127.0.0.1:{port}"
    command = "lexshift", "run", "texts", "--model", "count", "--threshold", "mu"

    output = work.shell(*command, env={"MLFLOW_TRACKING_URI": uri}, code=1)
    assert output.splitlines()[-1].startswith(f"Error: Cannot use the tracking store {uri}: ")
    assert "Traceback" not in output
    assert "Retry" not in output

    with serving(server, port):
        assert "Reusing 1 finished run" in work.shell(*command, env={"MLFLOW_TRACKING_URI": uri})
        with monkeypatch.context() as patch:
            patch.setenv("MLFLOW_TRACKING_URI", uri)
            _, child = finished_runs(work.project)
            assert len(child.series("accuracy_by_word")) == 10
            scores = child.artifact_text("scores.tsv")
        assert "mus" in scores
        assert not (work.path / "mlflow.db").exists()

        # A command in the server's own folder writes to the database that the server made.
        run_id = log_records(server.project, [records.write(tmp_path / "record")])["k-mu"]
        for run, text in ((run_id, "word\nFluß mu\n"), (child.run_id, scores)):
            shown = requests.get(f"{uri}/get-artifact", {"run_uuid": run, "path": "scores.tsv"}, timeout=60)
            assert shown.content.decode() == text


def test_a_password_in_the_address_is_not_shown(tmp_path, monkeypatch):
    monkeypatch.setenv("MLFLOW_TRACKING_URI", f"http://me:secret@127.0.0.1:{free_port()}")
    with pytest.raises(LexshiftError, match="Connection refused") as raised:
        finished_runs(Folder(tmp_path).project)
    assert "secret" not in str(raised.value)

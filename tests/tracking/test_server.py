"""Tracking stores that are servers: MLflow's own, with the artifacts that it proxies, and PostgreSQL."""

import shutil
from pathlib import Path

import pytest
import requests
from pipeline.projects import Folder
from standins import stand_in, write_semeval_folder
from tracking import records
from tracking.servers import free_port, postgresql, serving

from lexshift.errors import LexshiftError
from lexshift.project.refill import refill
from lexshift.project.tracking.log import log_records
from lexshift.project.tracking.query import finished_runs
from lexshift.project.tracking.store import connect


@pytest.fixture(autouse=True)
def _no_proxy(monkeypatch):
    monkeypatch.setenv("no_proxy", "*")


def test_a_server_that_is_down_and_then_up(tmp_path, monkeypatch):
    work, server, port = Folder(tmp_path / "work"), Folder(tmp_path / "server"), free_port()
    server.path.mkdir()
    write_semeval_folder("semeval-latin", work.path / "texts")
    uri = f"http://127.0.0.1:{port}"
    command = "lexshift", "run", "texts", "--model", "count", "--threshold", "mu"

    sentences = [words for period in stand_in("semeval-latin").periods for words in period]
    phrases = {tuple(words[at : at + 4]) for words in sentences for at in range(len(words) - 3)}

    def quoted_on_server():
        """The server's files, its database among them, that hold four words in a row of any sentence."""
        texts = {f.name: f.read_text("latin-1").split(" ") for f in server.path.rglob("*") if f.is_file()}
        assert {"mlflow.db", "scores.tsv"} <= texts.keys()
        return {
            name
            for name, t in texts.items()
            if phrases.intersection(zip(t, t[1:], t[2:], t[3:], strict=False))
        }

    output = work.shell(*command, env={"MLFLOW_TRACKING_URI": uri}, code=1)
    assert output.splitlines()[-1].startswith(f"Error: Cannot use the tracking store {uri}: ")
    assert "Traceback" not in output
    assert "Retry" not in output

    with serving(server, port):
        output = work.shell(*command, env={"MLFLOW_TRACKING_URI": uri})
        assert "Reusing 1 finished run" in output
        assert f"The leaderboard is at {uri}/#/experiments/1/runs?" in output
        with monkeypatch.context() as patch:
            patch.setenv("MLFLOW_TRACKING_URI", uri)
            shutil.rmtree(server.path / "mlartifacts")
            refill(work.project)
            _, child = finished_runs(work.project)
            assert len(child.series("accuracy_by_word")) == 10
            scores = child.artifact_text("scores.tsv")
        assert "mus" in scores
        assert not (work.path / "mlflow.db").exists()

        assert quoted_on_server() == set()
        work.shell(*command, "--set", "share_text=true", env={"MLFLOW_TRACKING_URI": uri})
        assert quoted_on_server() == {"report.html"}

        # A command in the server's own folder writes to the database that the server made.
        run_id = log_records(server.project, [records.write(tmp_path / "record")]).run_ids["k-mu"]
        for run, text in ((run_id, "word\nFluß mu\n"), (child.run_id, scores)):
            shown = requests.get(f"{uri}/get-artifact", {"run_uuid": run, "path": "scores.tsv"}, timeout=60)
            assert shown.content.decode() == text

    assert finished_runs(server.project, [child.key])[0].artifact_text("scores.tsv") == scores


def test_postgresql_that_is_down_and_then_up(tmp_path, monkeypatch):
    project, port, record = Folder(tmp_path).project, free_port(), records.write(tmp_path / "record")
    monkeypatch.setenv(
        "MLFLOW_TRACKING_URI", uri := f"postgresql+psycopg2://lexshift:secret@127.0.0.1:{port}/postgres"
    )
    with monkeypatch.context() as patch, pytest.raises(LexshiftError, match="Connection refused") as raised:
        patch.setattr("time.sleep", None)  # as MLflow does between its tries
        log_records(project, [record])
    assert "secret" not in str(raised.value)

    with postgresql(port):
        connect(uri).create_experiment("made by MLflow", str(tmp_path / "mlruns/7"))  # a bare path
        for experiment in ("lexshift", "made by MLflow"):
            monkeypatch.setenv("MLFLOW_EXPERIMENT_NAME", experiment)
            run_ids = log_records(project, [record]).run_ids
            shutil.rmtree(tmp_path / "mlruns")
            assert log_records(project, [record]).run_ids == run_ids
            (run,) = finished_runs(project, ["k-mu"])
            assert (
                Path(run.client.download_artifacts(run.run_id, "scores.tsv")).read_text() == "word\nFluß mu\n"
            )
            assert run.series("accuracy_by_word") == [1, 0.5, 1]


def test_a_missing_driver_is_one_message(tmp_path, monkeypatch):
    monkeypatch.setenv("MLFLOW_TRACKING_URI", f"postgresql+pg8000://me@127.0.0.1:{free_port()}/runs")
    with pytest.raises(LexshiftError, match=r"No module named 'pg8000'\. Install that driver"):
        finished_runs(Folder(tmp_path).project)


def test_a_password_in_the_address_is_not_shown(tmp_path, monkeypatch):
    monkeypatch.setenv("MLFLOW_TRACKING_URI", f"http://me:secret@127.0.0.1:{free_port()}")
    with pytest.raises(LexshiftError, match="Connection refused") as raised:
        finished_runs(Folder(tmp_path).project)
    assert "secret" not in str(raised.value)

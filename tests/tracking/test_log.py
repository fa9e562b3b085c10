"""Logging to a real SQLite store, and reading back."""

import shutil

import pytest
from pipeline.projects import Folder
from tracking import records

from lexshift.errors import DamagedError, LexshiftError
from lexshift.project.folders import Project
from lexshift.project.records import Record
from lexshift.project.tracking import store
from lexshift.project.tracking.log import log_records
from lexshift.project.tracking.query import finished_runs


@pytest.fixture(scope="module")
def empty_store(tmp_path_factory):
    with store.open_store(project := Project(tmp_path_factory.mktemp("empty"))):
        return project.root


@pytest.fixture
def project(tmp_path, empty_store):
    return Project(shutil.copytree(empty_store, tmp_path / "my 100% café"))


@pytest.fixture
def record(tmp_path):
    return records.write(tmp_path / "record")


def client_of(project):
    with store.open_store(project) as opened:
        return opened.client


def test_a_record_comes_back_as_it_was_logged(project, record, monkeypatch):
    monkeypatch.setattr(store, "_PAGE", 2)
    run_ids, written = log_records(project, [record]), Record.read(record)
    runs = {run.key: run for run in finished_runs(project)}
    assert {key: run.run_id for key, run in runs.items()} == run_ids
    for entry in (written.model, *written.thresholds):
        run = runs[entry.key]
        assert (run.name, run.params) == (entry.name, entry.params)
        assert entry.tags.items() <= run.tags.items()
        assert entry.metrics.items() <= run.metrics.items()
        assert {name: run.series(name) for name in entry.series} == entry.series
    assert [runs[key].parent_key for key in run_ids] == [None, "k", "k"]
    assert runs["k-mu"].tags["mlflow.parentRunId"] == run_ids["k"]
    assert runs["k-mu"].artifact_text("scores.tsv") == "word\nFluß mu\n"
    assert runs["k"].series("absent") == []
    assert [run.key for run in finished_runs(project, ["k-mu", "absent"])] == ["k-mu"]


def test_a_new_threshold_joins_the_parent_and_nothing_is_logged_twice(project, record):
    first = log_records(project, [record, record])
    second = log_records(project, [records.write(record, ["mu", "optimal", "gmm"])])
    assert first.items() < second.items()
    assert len(Folder(project.root).all_runs()) == 4
    assert finished_runs(project, ["k-gmm"])[0].tags["mlflow.parentRunId"] == first["k"]


def test_an_interrupted_run_is_hidden_and_then_completed(project, record, monkeypatch):
    def interrupt(*arguments):
        raise KeyboardInterrupt

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr("mlflow.MlflowClient.log_artifacts", interrupt)
        log_records(project, [record])
    assert [run.key for run in finished_runs(project)] == ["k"]
    run_ids = log_records(project, [record])
    assert [run.info.status for run in Folder(project.root).all_runs()] == ["FINISHED"] * 3
    assert len(client_of(project).get_metric_history(run_ids["k-mu"], "accuracy_by_word")) == 3


def test_deleted_and_foreign_runs_are_passed_over(project, record):
    first = log_records(project, [record])
    with store.open_store(project) as opened:
        opened.client.set_terminated(opened.client.create_run(opened.experiment_id).info.run_id)
        opened.client.delete_run(first["k"])
    assert {run.key for run in finished_runs(project)} == {"k-mu", "k-optimal"}
    second = log_records(project, [record])
    assert finished_runs(project, ["k-mu"])[0].tags["mlflow.parentRunId"] == second["k"] != first["k"]


def test_lost_artifacts_are_named_and_then_restored(project, record):
    log_records(project, [record])
    shutil.rmtree(project.root / "mlruns")
    (run,) = finished_runs(project, ["k-mu"])
    with pytest.raises(DamagedError, match=r"has no scores\.tsv"):
        run.artifact_text("scores.tsv")
    log_records(project, [record])
    assert "mu" in run.artifact_text("scores.tsv")


def test_a_moved_project_keeps_its_runs_and_artifacts(project, record, tmp_path):
    log_records(project, [record])
    moved = Project(project.root.rename(tmp_path / "moved"))
    assert "mu" in finished_runs(moved, ["k-mu"])[0].artifact_text("scores.tsv")
    log_records(moved, [records.write(record, ["gmm"])])
    assert len(list(moved.root.rglob("scores.tsv"))) == 3
    assert not project.root.exists()


def test_a_question_makes_no_store(tmp_path):
    assert finished_runs(Project(tmp_path)) == []
    assert not list(tmp_path.iterdir())


def test_a_damaged_database_is_one_message_and_is_left_alone(project, record):
    (project.root / "mlflow.db").write_bytes(b"not a database" * 100)
    with pytest.raises(LexshiftError, match=r"mlflow\.db.*move it away"):
        log_records(project, [record])
    assert (project.root / "mlflow.db").read_bytes().startswith(b"not a database")


def test_a_deleted_experiment_is_one_message(project, record):
    with store.open_store(project) as opened:
        opened.client.delete_experiment(opened.experiment_id)
    with pytest.raises(LexshiftError, match="mlflow experiments restore"):
        log_records(project, [record])

"""Logging to a real SQLite store, and reading back."""

import json
import re
import shutil
import tarfile
from pathlib import Path

import pytest
from pipeline.projects import Folder
from tracking import records

from lexshift.errors import DamagedError, LexshiftError
from lexshift.project.folders import Project
from lexshift.project.records import Record
from lexshift.project.tracking import sqlite, store
from lexshift.project.tracking.launch import describe_launch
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
    run_ids, written = log_records(project, [record]).run_ids, Record.read(record)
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
    first = log_records(project, [record, record]).run_ids
    second = log_records(project, [records.write(record, ["mu", "optimal", "gmm"])]).run_ids
    assert first.items() < second.items()
    assert len(Folder(project.root).all_runs()) == 4
    assert finished_runs(project, ["k-gmm"])[0].tags["mlflow.parentRunId"] == first["k"]


def test_an_interrupted_run_is_hidden_and_then_completed(project, record, monkeypatch):
    def interrupt(*arguments):
        raise KeyboardInterrupt

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr("shutil.copyfile", interrupt)
        log_records(project, [record])
    assert [run.key for run in finished_runs(project)] == ["k"]
    run_ids = log_records(project, [record]).run_ids
    assert [run.info.status for run in Folder(project.root).all_runs()] == ["FINISHED"] * 3
    assert len(client_of(project).get_metric_history(run_ids["k-mu"], "accuracy_by_word")) == 3


def test_deleted_and_foreign_runs_are_passed_over(project, record):
    first = log_records(project, [record]).run_ids
    with store.open_store(project) as opened:
        opened.client.set_terminated(opened.client.create_run(opened.experiment_id).info.run_id)
        opened.client.delete_run(first["k"])
    assert {run.key for run in finished_runs(project)} == {"k-mu", "k-optimal"}
    second = log_records(project, [record]).run_ids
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


def test_a_deleted_experiment_is_one_message_whose_commands_work_as_typed(project, record):
    log_records(project, [record])
    for command in ("experiments restore", "gc"):
        with store.open_store(project) as opened:
            opened.client.delete_experiment(opened.experiment_id)
        with pytest.raises(LexshiftError, match="has been deleted") as raised:
            log_records(project, [record])
        (typed,) = re.findall(rf"`([^`]*mlflow {command} [^`]*)`", str(raised.value))
        Folder(project.root).shell("sh", "-c", typed, env={"MLFLOW_DISABLE_TELEMETRY": "true"})
        log_records(project, [record])
        assert len(finished_runs(project)) == 3


def test_names_tell_a_sweep_apart_and_a_users_edits_stay(project, record, tmp_path):
    first, client = log_records(project, [record]).run_ids, client_of(project)
    ends = {run.key: run.end_time for run in finished_runs(project)}
    client.update_run(first["k-optimal"], name="mine")
    client.set_tag(first["k-mu"], "mlflow.note.content", "my notes")
    log_records(project, [records.write(tmp_path / "other", ["mu"], "j", dim=16)])
    log_records(project, [records.write(tmp_path / "newer code", [], "i", dim=16)])
    runs = {run.key: run for run in finished_runs(project)}
    assert {key: run.name for key, run in runs.items()} == {
        "k": "texts / tri dim=8",
        "k-mu": "texts / tri dim=8 / mu",
        "k-optimal": "mine",
        "j": "texts / tri dim=16 #j",
        "j-mu": "texts / tri dim=16 / mu",
        "i": "texts / tri dim=16 #i",
    }
    assert runs["k-mu"].tags["mlflow.note.content"] == "my notes"
    assert {key: runs[key].end_time for key in ends} == ends
    assert (runs["k"].tags["headline_threshold"], runs["k"].metrics["headline_accuracy"]) == ("mu", 0.75)
    assert "| mu | 0.750 |\n| optimal (oracle) | 0.900 |" in runs["k"].tags["mlflow.note.content"]
    (given,) = client.get_run(first["k-mu"]).inputs.dataset_inputs
    assert (given.dataset.name, given.dataset.digest) == ("texts", "0123456789")


def test_mlflow_is_not_opened_for_what_it_has(project, record, monkeypatch):
    other = records.write(record.with_name("other"), key="j", dim=16)
    logged = log_records(project, [record, other])
    monkeypatch.setattr("lexshift.project.tracking.log.open_store", None)
    assert log_records(project, [record, other]) == logged
    assert log_records(project, [other]).run_ids.items() < logged.run_ids.items()


def test_the_experiment_is_chosen_by_mlflows_variable_and_then_by_params_yaml(project, record, monkeypatch):
    (project.root / "dvc.yaml").write_text("stages: {check: {cmd: lexshift stage check}}")
    project.params.write_text("experiment: 2020\nuser: {plot: {colour: red}}")
    log_records(project, [record])
    monkeypatch.setenv("MLFLOW_EXPERIMENT_NAME", "other")
    assert finished_runs(project) == []
    assert client_of(project).get_experiment_by_name("2020")
    logged = log_records(project, [records.write(record, ["gmm"])], "overridden")
    assert client_of(project).get_experiment(logged.experiment_id).name == "other"
    assert {run.key for run in finished_runs(project)} == {"k", "k-gmm"}
    monkeypatch.delenv("MLFLOW_EXPERIMENT_NAME")
    assert {run.key for run in finished_runs(project)} == {"k", "k-mu", "k-optimal"}


@pytest.mark.parametrize(("name", "kept"), [("calm-owl-42", False), ("my own", True)])
def test_a_launch_is_written_directly_just_as_mlflow_writes_it(project, record, monkeypatch, name, kept):
    logged, client, written = log_records(project, [record]), client_of(project), []
    for _ in ("directly", "by MLflow"):
        run_id = client.create_run("0", run_name=name).info.run_id
        describe_launch(run_id, [Record.read(record)], logged, ["runs=2"])
        run, history = client.get_run(run_id), client.get_metric_history(run_id, "accuracy")
        written.append(
            (run.info.run_name, run.data.tags, run.data.metrics, [(p.step, p.value) for p in history])
        )
        monkeypatch.setattr(sqlite, "annotate", lambda *_: False)
    assert written[0] == written[1]
    assert written[0][::2] == (name if kept else "mlflow run: texts / tri runs=2", {"accuracy": 0.75})
    assert not sqlite.state(project.root / "absent.db", [run_id])


def test_a_released_projects_runs_get_what_is_new(tmp_path):
    with tarfile.open(Path(__file__).parents[1] / "released/98c6456/project.tar.xz") as archive:
        archive.extractall(tmp_path, filter="data")
    folder = Folder(tmp_path / "project")
    before = {run.info.run_id: run.data for run in folder.all_runs()}
    folder.lexshift("stage", "evaluate")
    logged = log_records(folder.project, folder.project.record_folders())
    after = {run.info.run_id: run for run in folder.all_runs()}
    assert after.keys() == before.keys() > set(logged.run_ids.values())
    for run_id, run in after.items():
        assert before[run_id].metrics.items() <= run.data.metrics.items()
        assert run.inputs.dataset_inputs[0].dataset.digest == run.data.params["data_hash"]
        assert ("headline_accuracy" in run.data.metrics) == (run.data.tags["role"] == "model")
    child = next(run for run in finished_runs(folder.project, logged.run_ids) if run.parent_key)
    assert json.loads(child.artifact_text("words.json"))["columns"][:3] == ["word", "changed", "gold"]
    note = child.client.get_experiment(logged.experiment_id).tags["mlflow.note.content"]
    assert ("Leaderboard" in note, "Show the runs" in note) == (True, False)

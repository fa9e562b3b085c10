"""Logging to a real SQLite store, and reading back."""

import re
import shutil

import pytest
from pipeline.projects import Folder
from tracking import records

from lexshift.errors import DamagedError, LexshiftError
from lexshift.project.folders import Project
from lexshift.project.records import Record
from lexshift.project.tracking import store
from lexshift.project.tracking.address import sqlite_uri
from lexshift.project.tracking.launch import describe_launch
from lexshift.project.tracking.log import log_records
from lexshift.project.tracking.query import finished_runs


@pytest.fixture(scope="module")
def empty_store(tmp_path_factory):
    """A database without lexshift's experiment."""
    folder = tmp_path_factory.mktemp("empty")
    store.connect(sqlite_uri(folder / "mlflow.db"))
    return folder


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
        assert entry.metrics == {k: v for k, v in run.metrics.items() if k != "headline_accuracy"}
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
    def interrupt(artifacts, files):
        if "scores.tsv" in files:
            raise KeyboardInterrupt

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr("lexshift.project.tracking.artifacts.Artifacts.restore", interrupt)
        log_records(project, [record])
    assert [run.key for run in finished_runs(project)] == ["k"]
    run_ids = log_records(project, [record]).run_ids
    assert [run.info.status for run in Folder(project.root).all_runs()] == ["FINISHED"] * 3
    assert len(client_of(project).get_metric_history(run_ids["k-mu"], "accuracy")) == 1
    assert finished_runs(project, ["k"])[0].series("factor")[7] == 1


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
    with pytest.raises(DamagedError, match=r"has no series\.json.*lexshift refill"):
        run.series("accuracy_by_word")
    log_records(project, [record])
    assert "mu" in run.artifact_text("scores.tsv")


def test_a_moved_project_keeps_its_runs_and_artifacts(project, record, tmp_path):
    log_records(project, [record])
    moved = Project(project.root.rename(tmp_path / "moved"))
    assert "mu" in finished_runs(moved, ["k-mu"])[0].artifact_text("scores.tsv")
    log_records(moved, [records.write(record, ["gmm"])])
    assert len(list(moved.root.rglob("scores.tsv"))) == 3
    assert not project.root.exists()


@pytest.mark.parametrize("name", ["lexshift", "7"])
def test_an_artifact_location_that_the_user_chose_is_used_and_kept(project, record, tmp_path, name):
    client, chosen = store.connect(sqlite_uri(project.root / "mlflow.db")), tmp_path / "bigdisk/mlruns" / name
    number = client.create_experiment("lexshift", chosen.as_uri())
    log_records(project, [record], "another")  # whose files lie beside the database
    for _ in range(2):
        run_id = log_records(project, [record]).run_ids["k-mu"]
        assert client.get_experiment(number).artifact_location == chosen.as_uri()
        assert [file.path for file in client.list_artifacts(run_id)] == ["scores.tsv", "series.json"]
        assert "mu" in (chosen / run_id / "artifacts/scores.tsv").read_text()


def test_runs_of_a_newer_format_are_refused(project, record):
    client_of(project).set_tag(log_records(project, [record]).run_ids["k"], "lexshift.format", "3")
    with pytest.raises(LexshiftError, match="Upgrade lexshift"):
        finished_runs(project)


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


def test_the_headline_is_the_recommended_threshold_whenever_it_was_added(project, record):
    listed = ["optimal"]
    for added, headline in [("mu", "mu"), ("gmm", "mu"), ("calibrated",) * 2, ("confirmed",) * 2]:
        log_records(project, [records.write(record, listed := [*listed, added])])
        parent, child = (finished_runs(project, [key])[0] for key in ("k", f"k-{headline}"))
        assert parent.tags["headline_threshold"] == headline
        assert parent.metrics["headline_accuracy"] == child.metrics["accuracy"]
    assert parent.metrics["headline_accuracy"] == 0.625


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


@pytest.mark.parametrize("name", [None, "my own", "first-try-2"])
def test_a_launch_gets_the_headline_and_keeps_a_name_that_the_user_chose(project, record, name):
    logged = log_records(project, [records.write(record, ["mu", "optimal", "confirmed"])])
    client = client_of(project)
    run_id = client.create_run("0", run_name=name).info.run_id
    describe_launch(run_id, [Record.read(record)], logged, ["runs=2"])
    run = client.get_run(run_id)
    assert run.info.run_name == (name or "mlflow run: texts / tri runs=2")
    assert run.data.metrics == {"accuracy": 0.625}
    assert "with the threshold confirmed" in run.data.tags["mlflow.note.content"]

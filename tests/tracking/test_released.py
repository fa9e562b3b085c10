"""The projects that each release stored: their MLflow runs, their records and their tables."""

import json
import tarfile
from pathlib import Path

import pytest
from pipeline.projects import Folder

from lexshift.compare import publish
from lexshift.migrations.mlflow_runs import series_names
from lexshift.project.records import Record
from lexshift.project.refill import refill
from lexshift.project.tracking.query import finished_runs

HEADLINES = {"98c6456": "calibrated", "f082d4a": "confirmed"}


@pytest.fixture(params=HEADLINES)
def release(request):
    return request.param


@pytest.fixture
def folder(release, tmp_path):
    with tarfile.open(Path(__file__).parents[1] / "released" / release / "project.tar.xz") as archive:
        archive.extractall(tmp_path, filter="data")
    return Folder(tmp_path / "project")


def assert_gives_its_tables(folder, out):
    """The tables from MLflow, for the runs of the pipeline, are those that the release wrote."""
    keys = [entry.key for path in folder.project.record_folders() for entry in Record.read(path).entries]
    old = folder.path / "reports/tables"
    publish(folder.project, out, keys)
    tables = list(old.rglob("*.csv"))
    assert len(tables) > 10
    for path in tables:
        assert (out / path.relative_to(old)).read_bytes() == path.read_bytes(), path
    return old


def test_old_runs_give_their_tables_and_figures(folder, tmp_path):
    old = assert_gives_its_tables(folder, new := tmp_path / "new")
    assert {p.relative_to(new) for p in new.rglob("*")} >= {p.relative_to(old) for p in old.rglob("*")}
    before, after = (json.loads((tables / "metrics.json").read_bytes()) for tables in (old, new))
    assert {key: value for key, value in before.items() if isinstance(value, dict)}.items() <= after.items()


def test_old_records_are_not_logged_twice_and_their_runs_get_what_is_new(folder, release):
    before = {run.info.run_id: run.data for run in folder.all_runs()}
    logged = refill(folder.project)
    after = {run.info.run_id: run for run in folder.all_runs()}
    assert after.keys() == before.keys() == set(logged.run_ids.values())
    for run_id, run in after.items():
        kept = {key: value for key, value in before[run_id].metrics.items() if "headline" not in key}
        assert kept.items() <= run.data.metrics.items()
        assert run.inputs.dataset_inputs[0].dataset.digest == run.data.params["data_hash"]
    runs = {run.name: run for run in finished_runs(folder.project)}
    parent, child = runs["letters / twec"], runs[f"letters / twec / {HEADLINES[release]}"]
    assert parent.tags["headline_threshold"] == HEADLINES[release]
    assert parent.metrics["headline_accuracy"] == child.metrics["accuracy"]
    note = child.client.get_experiment(logged.experiment_id).tags["mlflow.note.content"]
    assert ("Leaderboard" in note, "Show the runs" in note) == (True, False)


def test_old_records_fill_a_new_store_with_the_same_tables(folder, tmp_path, monkeypatch):
    monkeypatch.setenv("MLFLOW_EXPERIMENT_NAME", "new")
    monkeypatch.setattr("lexshift.compare.pictures.pictures", lambda *_: [])  # drawing takes most of the time
    refill(folder.project)
    assert not [name for run in finished_runs(folder.project) for name in series_names(run.metrics)]
    assert_gives_its_tables(folder, tmp_path / "new")

"""The real `dvc repro` and `mlflow run` in one clone. The tests build on each other, as a user's day does."""

import json
import os
import shutil
import signal

import pytest
from pipeline.projects import flip_a_byte, new_project, stages_run, wait_until
from standins import write_semeval_zip

from lexshift.project.stored import stored_result
from lexshift.project.tracking.query import finished_runs
from lexshift.project.tracking.store import open_store


@pytest.fixture(scope="module")
def first(tmp_path_factory):
    """A fresh clone whose first `dvc repro` was killed in training, and then given again."""
    origin = new_project(
        tmp_path_factory.mktemp("repro") / "origin",
        datasets=["semeval-latin"],
        models=["TWEC", "dwe", "ensemble"],
        thresholds=["mu-sigma", "optimal"],
        runs=3,
        twec={"dim": 16, "epochs": 40},
        dwe={"dim": 8},
        ensemble={"models": ["twec", "dwe"]},
    )
    origin.commit()
    clone = origin.clone("a clone")
    write_semeval_zip("semeval-latin", clone.path / "corpora")
    repro = clone.start("dvc", "repro")
    wait_until(clone.stored_runs, repro)
    os.killpg(repro.pid, signal.SIGKILL)
    clone.finish(repro, -signal.SIGKILL)
    before = clone.stored_runs()
    return clone, before, clone.shell("dvc", "repro")


@pytest.fixture
def clone(first):
    return first[0]


def test_a_killed_repro_goes_on_and_ends_with_the_tables(first):
    clone, before, output = first
    assert 1 <= len(before) < 6 == len(clone.stored_runs())
    assert before.items() <= clone.stored_runs().items()
    assert "Accuracy" in output.rpartition("Running stage 'compare'")[2]
    assert output.rpartition("Running stage")[2].startswith(" 'compare'")
    assert "<html" in (clone.path / "reports/semeval-latin.html").read_text()
    assert [status for _, status, _ in clone.results()] == ["FINISHED"] * 9
    commit = clone.shell("git", "rev-parse", "HEAD").strip()
    assert {run.tags["mlflow.source.git.commit"] for run in finished_runs(clone.project)} == {commit}
    assert clone.shell("git", "status", "--porcelain") == "?? dvc.lock\n"


def test_dvc_shows_the_metrics_and_plots(clone):
    assert "twec" in clone.shell("dvc", "metrics", "show")
    plots = json.loads(clone.shell("dvc", "plots", "show", "--json"))
    assert not plots.get("errors")
    models = [
        {row["model"] for row in plot["content"]["data"]["values"]} for (plot,) in plots["data"].values()
    ]
    assert models == [{"twec", "dwe", "ensemble"}] * 2


def test_result_come_from_the_artifacts(clone):
    assert stored_result(clone.project, "semeval-latin").settings["model"] == "twec"
    assert stored_result(clone.project, "semeval-latin", "dwe").spaces[0].vectors.shape[1] == 8


def test_a_lost_store_and_a_damaged_file_are_made_again_without_training(clone):
    tables, trained = clone.tables(), clone.stored_runs()
    (clone.path / "mlflow.db").unlink()
    shutil.rmtree(clone.path / "mlruns")
    scores = next(clone.path.glob("artifacts/runs/*/dwe/*/scores.npy"))
    whole = scores.read_bytes()
    flip_a_byte(scores)
    assert stages_run(clone.shell("dvc", "repro")) == {"check", "train@semeval-latin-dwe", "compare"}
    assert (scores.read_bytes(), clone.tables(), clone.stored_runs()) == (whole, tables, trained)
    assert len(clone.all_runs()) == 9


def test_an_experiment_trains_only_the_changed_model(clone):
    clone.commit()
    before = clone.stored_runs()
    # A threshold is added too, and would show as more training if it caused any.
    changes = "-S", "dwe.tau=40", "-S", "thresholds=[mu-sigma,optimal,mu]"
    output = clone.shell("dvc", "exp", "run", "--temp", *changes)
    assert {stage for stage in stages_run(output) if stage.startswith(("train", "encode"))} == {
        "train@semeval-latin-dwe",
        "train@semeval-latin-ensemble",
    }
    assert [name.partition("-")[0] for name, _ in clone.stored_runs().items() - before.items()] == ["dwe"] * 3
    runs = finished_runs(clone.project)  # in the real store, not the temporary copy's
    assert {run.params["tau"] for run in runs if run.params["model"] == "dwe"} == {"40.0", "50.0"}
    twec = [run for run in runs if run.params["model"] == "twec"]
    assert [run.params.get("threshold") for run in twec] == [None, "mu-sigma", "optimal", "mu"]


def test_mlflow_run_reuses_the_pipelines_runs(clone):
    shutil.rmtree(clone.path / ".lexshift")
    given = [
        "model=twec",
        "dataset=semeval-latin",
        "threshold=median",
        "runs=2",
        "set=dwe.tau=1 twec.window=5",
    ]
    output = clone.shell("mlflow", "run", ".", *(part for value in given for part in ("-P", value)))
    assert "Reusing 2 finished runs" in output
    assert not clone.stored_runs()
    parent, child = finished_runs(clone.project)[-2:]
    assert {"threshold": "median", "runs": "2", "dim": "16"}.items() <= child.params.items()
    with open_store(clone.project) as store:
        (launcher,) = store.client.search_runs(["0"])
    assert launcher.data.metrics["accuracy"] == child.metrics["accuracy"]
    assert launcher.data.tags["lexshift.runs"] == parent.run_id

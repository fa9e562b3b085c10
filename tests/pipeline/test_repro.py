"""The real `dvc repro` and `mlflow run` in one clone. The tests build on each other, as a user's day does."""

import csv
import json
import os
import re
import shutil
import signal
from pathlib import Path

import pytest
from pipeline.projects import Folder, flip_a_byte, new_project, stages_run, wait_until
from playwright.sync_api import expect, sync_playwright
from standins import write_semeval_zip
from tracking.servers import free_port, serving

from lexshift.project.stored import stored_result
from lexshift.project.tracking.query import finished_runs
from lexshift.project.tracking.store import open_store

pytestmark = pytest.mark.slow

MANUAL = Path(__file__).parents[2] / "docs/experiments.md"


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
    assert "viewStateShareKey=leaderboard" in output
    for run in finished_runs(clone.project):
        info = run.client.get_run(run.run_id).info
        assert info.end_time - info.start_time >= 1000 * run.metrics["training_seconds"] > 0
        assert run.parent_key or f"<i>{run.params['model']}</i>" in run.artifact_text("report.html")
    assert clone.shell("git", "status", "--porcelain") == "?? dvc.lock\n"


def test_dvc_shows_the_metrics_and_plots(clone):
    assert "twec" in clone.shell("dvc", "metrics", "show")
    plots = json.loads(clone.shell("dvc", "plots", "show", "--json"))
    assert not plots.get("errors")
    models = [
        {row["model"] for row in plot["content"]["data"]["values"]} for (plot,) in plots["data"].values()
    ]
    assert models == [{"twec", "dwe", "ensemble"}] * 2


def test_results_come_from_the_artifacts(clone):
    assert stored_result(clone.project, "semeval-latin").settings["model"] == "twec"
    assert stored_result(clone.project, "semeval-latin", "dwe").analysis.spaces[0].vectors.shape[1] == 8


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


@pytest.fixture(scope="module")
def sweep(first):
    """Two queued experiments, and what DVC then shows of each. Both keep TWEC as it is."""
    clone = first[0]
    clone.commit()
    before = clone.stored_runs()
    # A threshold is added too, and would show as more training if it caused any.
    changes = "-S", "dwe.dim=1,4", "-S", "thresholds=[mu-sigma,optimal,mu]", "-S", "models=[TWEC,dwe]"
    clone.shell("dvc", "exp", "run", "--queue", "--name", "dim", *changes)
    clone.shell("dvc", "exp", "run", "--run-all")
    assert [name.partition("-")[0] for name, _ in clone.stored_runs().items() - before.items()] == ["dwe"] * 6
    rows = csv.DictReader(clone.shell("dvc", "exp", "show", "--csv").splitlines())
    return {row["Experiment"]: row for row in rows if row["Experiment"].startswith("dim")}


def test_dvcs_figures_of_a_sweep_are_those_of_compare(clone, sweep, tmp_path, monkeypatch):
    monkeypatch.setattr("lexshift.compare.pictures.pictures", lambda *_: [])
    own = Folder(tmp_path)
    clone.lexshift("compare", "--out", own.path / "reports/tables")
    accuracy, f1 = (
        {row["model"]: row for row in own.table(name)} for name in ("accuracy_by_threshold", "f1")
    )
    assert {row["dwe.dim"] for row in sweep.values()} == {"1", "4"}
    for shown in sweep.values():
        honest = {}
        for model, label in {"twec": "twec", "dwe": f"dwe dim={shown['dwe.dim']}"}.items():
            expected = {f"spearman.semeval-latin.{model}": accuracy[label]["Spearman"]}
            for threshold in ("mu-sigma", "mu", "optimal (oracle)"):
                expected[f"accuracy.semeval-latin.{model}.{threshold}"] = accuracy[label][threshold]
                expected[f"f1.semeval-latin.{model}.{threshold}"] = f1[label][f"{threshold} / F1"]
            for key, text in expected.items():  # in one dimension all scores are equal, and have no Spearman
                assert float(shown[key] or "inf") == float(text or "inf"), key
            honest |= {(model, name): float(accuracy[label][name]) for name in ("mu-sigma", "mu")}
        best = honest[shown["Best.model"], shown["Best.threshold"]]
        assert best == float(shown["Best.accuracy"]) == max(honest.values())

    (typed,) = re.findall(r"^dvc exp show .*", MANUAL.read_text("utf-8"), re.MULTILINE)
    lines = clone.shell("sh", "-c", typed.replace("dwe.tau", "dwe.dim") + " --no-pager").splitlines()
    assert max(len(line.rstrip()) for line in lines) <= 100
    assert {"Best.model", "Best.accuracy", "dwe.dim", "[dim-1]"} <= set(" ".join(lines).split())


def test_a_sweeps_runs_name_their_experiments_and_come_back_after_a_loss(clone, sweep):
    def logged():
        runs = finished_runs(clone.project)  # in the real store, not the temporary copy's
        return {run.name: sorted(run.tags.get("dvc.experiment", "").split(", ")) for run in runs}

    before, by_dim = logged(), {row["dwe.dim"]: name for name, row in sweep.items()}
    assert before["semeval-latin / dwe dim=4 / mu"] == [by_dim["4"]]
    assert before["semeval-latin / twec"] == sorted(sweep)
    assert before["semeval-latin / dwe dim=8"] == [""]
    (clone.path / "mlflow.db").unlink()
    for folder in ("mlruns", ".lexshift/records"):  # so that the sweep is in DVC's cache alone
        shutil.rmtree(clone.path / folder)
    clone.lexshift("refill")
    assert logged() == before


def test_one_link_in_mlflow_ui_leads_to_the_best_run(clone, sweep, tmp_path):
    if not (chromium := shutil.which("chromium")):
        pytest.skip("no chromium on the PATH")
    cuts = [run for run in finished_runs(clone.project) if run.parent_key]
    honest = {run.name: run.metrics for run in cuts if run.tags["oracle"] == "false"}
    with serving(clone, port := free_port(), "ui"), sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=chromium).new_context()
        browser.set_default_timeout(120_000)
        browser.route(re.compile(r"^https?://(?!127\.0\.0\.1:)"), lambda route: route.abort())
        home = browser.new_page()
        home.goto(f"http://127.0.0.1:{port}/")
        home.get_by_role("link", name="lexshift", exact=True).click()
        with browser.expect_page() as opened:
            home.get_by_role("link", name="Leaderboard", exact=True).click()
        page = opened.value
        figure = '[row-index="0"] [col-id="metrics.`{}`"]'.format
        page.locator(figure("spearman")).wait_for()
        page.screenshot(path=tmp_path / "leaderboard.png")
        names = [
            page.locator(f'[row-index="{row}"] [col-id="attributes.`Run Name`"] a').inner_text().strip()
            for row in range(len(honest))
        ]
        assert sorted(names) == sorted(honest)
        accuracies = [honest[name]["accuracy"] for name in names]
        assert accuracies == sorted(accuracies, reverse=True)
        assert accuracies[0] > accuracies[-1]
        for metric in ("accuracy", "f1", "spearman"):
            expect(cell := page.locator(figure(metric))).to_be_in_viewport(ratio=1)
            assert float(cell.inner_text().rstrip(".…")) == pytest.approx(honest[names[0]][metric], abs=1e-3)


def test_mlflow_run_reuses_the_pipelines_runs_and_logs_to_the_store_that_it_is_given(clone, monkeypatch):
    shutil.rmtree(clone.path / ".lexshift")
    given = [
        "model=twec",
        "dataset=semeval-latin",
        "threshold=median",
        "runs=2",
        "set=dwe.tau=1 twec.window=5",
    ]
    flags = [part for value in given for part in ("-P", value)]
    (elsewhere := Folder(clone.path.with_name("elsewhere"))).path.mkdir()
    output = elsewhere.shell("mlflow", "run", "../a clone", "--experiment-name", "paper", *flags)
    monkeypatch.setenv("MLFLOW_EXPERIMENT_NAME", "paper")
    assert "Reusing 2 finished runs" in output
    assert not clone.stored_runs()
    parent, child = finished_runs(elsewhere.project)
    assert {"threshold": "median", "runs": "2", "dim": "16"}.items() <= child.params.items()
    assert "<html" in parent.artifact_text("report.html")
    with open_store(elsewhere.project) as store:
        runs = store.client.search_runs([store.experiment_id])
    (launcher,) = (run for run in runs if "role" not in run.data.tags)
    assert launcher.info.run_name.startswith(
        "mlflow run: semeval-latin / twec threshold=median runs=2 dwe.tau=1"
    )
    assert launcher.data.metrics["accuracy"] == child.metrics["accuracy"]
    assert launcher.data.tags["lexshift.runs"] == parent.run_id

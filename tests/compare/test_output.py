"""The terminal, the folder, the filters and the commands."""

import json
import re
import shutil
import subprocess
import zipfile
from dataclasses import replace
from statistics import fmean, median

import pytest
from rich.cells import cell_len
from typer.testing import CliRunner

from lexshift.cli import app
from lexshift.compare import publish
from lexshift.compare.answers import export_answers
from lexshift.compare.comparison import Comparison
from lexshift.compare.filters import select
from lexshift.errors import InputError, LexshiftWarning
from lexshift.project.folders import Project
from lexshift.project.tracking.query import finished_runs
from lexshift.views.latex import document, latex
from lexshift.views.tables import Cell, Table, number, short


@pytest.fixture(scope="module")
def runs(lab):
    return finished_runs(lab.project)


def wide_table(text):
    rows = {
        (f"{text} {row // 50}", f"{text} {row}"): {
            **{(f"{text} {n // 7}", f"c{n}"): number(row + n / 100) for n in range(30)},
            "words": Cell("語" * 3 + " word" * 40),
        }
        for row in range(60)
    }
    return Table("wide", text, rows, [text], dict.fromkeys(rows, text))


@pytest.mark.parametrize("width", [80, 120])
def test_the_terminal_cuts_no_cell(lab, monkeypatch, width):
    monkeypatch.setenv("COLUMNS", str(width))
    text = wide_table(lab.odd_text).for_terminal()
    assert max(map(cell_len, text.splitlines())) <= width
    assert {short(row + n / 100) for row in range(60) for n in range(30)} <= set(text.split())
    assert (text.count(" word"), "[bold]" in text, "\x1b" in text, "…" in text) == (
        60 * 40 + 2,
        True,
        False,
        False,
    )


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="no pdflatex")
def test_latex_compiles_and_fits_the_page(lab, paper_report, tmp_path):
    shutil.copytree(paper_report.folder, tmp_path, dirs_exist_ok=True)
    table = wide_table(lab.odd_text)
    table.notes.append(" ".join(map(chr, range(0x200))) + " – ’ “ ſ 語")
    (tmp_path / "latex/wide.tex").write_text(latex(table), encoding="utf-8")
    (tmp_path / "wide.tex").write_text(document(["latex/wide.tex"]), encoding="utf-8")
    for name in ("report.tex", "wide.tex"):
        command = ["pdflatex", "-interaction=nonstopmode", "-halt-on-error", "-draftmode", name]
        done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, errors="replace")
        assert done.returncode == 0, done.stdout[-2000:]
        assert not re.search("Overfull|too large", done.stdout), done.stdout[-2000:]


def test_the_same_bytes_and_only_its_own_files_are_replaced(lab, tmp_path):
    (tmp_path / "one/csv").mkdir(parents=True)
    theirs = {"csv/mine.csv": b"mine", "csv/published_accuracy.csv": b"mine too"}
    first = lab.publish("sweep", tmp_path / "one", drawn=True)
    assert first.files() == lab.publish("sweep", tmp_path / "two", drawn=True).files()
    assert {"figures/accuracy_by_factor.svg", "figures/spearman.pdf"} <= first.files().keys()

    theirs["csv/spearman.csv"] = b"edited"
    for name, content in theirs.items():
        (tmp_path / "one" / name).write_bytes(content)
    fresh = lab.publish("no gold", tmp_path / "three")
    assert lab.publish("no gold", tmp_path / "one").files() == fresh.files() | theirs
    (edited := tmp_path / "one/report.md").write_text("My report")
    before = first.files()
    with pytest.raises(InputError, match=r"report\.md was not written by lexshift, or has been edited"):
        lab.publish("no gold", tmp_path / "one")
    with pytest.raises(InputError, match=r"spearman\.csv was not written by lexshift, or has been edited"):
        lab.publish("sweep", tmp_path / "one")
    assert first.files() == before
    lab.publish("no gold", tmp_path / "one", overwrite=True)
    assert edited.read_text() == fresh.text("report.md")
    assert fresh.text("plots/accuracy.csv") == "dataset,model,threshold,accuracy\n"
    assert fresh.text("plots/accuracy_by_factor.csv") == "dataset,model,factor,accuracy\n"
    called = pytest.approx(float(fresh.row("called_changed")["mu"]))
    assert json.loads(fresh.text("metrics.json")) == {"share_changed": {"plain": {"tri": {"mu": called}}}}


def test_a_file_is_no_folder(lab, tmp_path):
    (tmp_path / "file").write_text("mine")
    with pytest.raises(InputError, match="Give --out a folder"):
        lab.publish("no gold", tmp_path / "file")


def test_an_empty_store(tmp_path):
    with pytest.raises(InputError, match=r"no finished runs.*lexshift run"):
        publish(Project(tmp_path), tmp_path / "out")
    assert not list(tmp_path.iterdir())


def test_an_unfinished_run_is_ignored(lab, runs, tmp_path):
    (run,) = (run for run in runs if run.name == "plain / tri / mu")
    run.client.set_terminated(run.run_id, "FAILED")
    try:
        files = lab.publish("no gold", tmp_path).files()
    finally:
        run.client.set_terminated(run.run_id, "FINISHED", run.end_time)
    assert ("csv/cosine_targets.csv" in files, "csv/called_changed.csv" in files) == (True, False)


@pytest.mark.parametrize(
    ("filters", "labels"),
    [
        ({"datasets": ["OWN_1"]}, ["tri dim=50", "tri dim=100", "dwe"]),
        ({"datasets": ["latin-rebuilt"], "models": ["OP,tr", "dwe"]}, ["dwe", "op", "tr"]),
        ({"datasets": ["own_1"], "params": ["dim=50.0"]}, ["tri"]),
        ({"datasets": ["own_1"], "params": ["tri.dim=50"]}, ["tri", "dwe"]),
        ({"datasets": ["own_1"], "params": ["dim=50", "dim=100", "seeds=10"]}, ["tri dim=50", "tri dim=100"]),
    ],
)
def test_filters(runs, filters, labels):
    assert list(Comparison(select(runs, **filters)).models.model) == labels


def test_a_threshold_and_a_version_can_be_chosen(lab, runs):
    assert list(Comparison(select(runs, thresholds=["μ-σ"])).thresholds.threshold) == ["mu-sigma"]
    version = lab.datasets["relabelled"].digest
    assert list(Comparison(select(runs, params=[f"data_hash={version[:8]}"])).datasets.version) == [version]


@pytest.mark.parametrize(
    ("filters", "message"),
    [
        ({"datasets": ["semeval-englsh"]}, "Did you mean 'semeval-english'"),
        ({"models": ["twek"]}, "Did you mean 'twec'"),
        ({"models": ["count"]}, "Unknown tracked model 'count'"),
        ({"thresholds": ["mu+sigma"]}, "Did you mean 'mu-sigma'"),
        ({"params": ["dwe.tao=50"]}, "Did you mean 'dwe.tau'"),
        ({"params": ["dim=7"]}, "No finished run has dim=7. Choose from: 100, 300, 50"),
        ({"params": ["dim"]}, "should be KEY=VALUE"),
        ({"datasets": ["plain"], "models": ["dwe"]}, "all of these filters"),
        ({"datasets": ["plain"], "thresholds": ["optimal"]}, "all of these filters"),
    ],
)
def test_bad_filters(runs, filters, message):
    with pytest.raises(InputError, match=message):
        select(runs, **filters)


def test_a_users_model_and_threshold_are_shown_and_never_imported(lab, runs, tmp_path, monkeypatch):
    (tmp_path / "my_lab.py").write_text("raise SystemExit('imported')")
    monkeypatch.syspath_prepend(tmp_path)
    model, threshold = "my_lab.models:Drift_2", "not_installed.cuts:Top_third"
    names = {"tri": model, "dwe": "entry-point", "mu": threshold}
    renamed = [
        replace(run, params={key: names.get(value, value) for key, value in run.params.items()})
        for run in runs
        if run.key in lab.keys["sweep"]
    ]
    monkeypatch.setattr("lexshift.compare.report.finished_runs", lambda *_: renamed)
    filters = {"models": [model, "Entry-Point"], "thresholds": [threshold], "params": [f"{model}.dim=50"]}
    report = lab.publish("sweep", tmp_path / "out", drawn=True, **filters)
    assert float(report.row("accuracy_by_threshold", model=model)[threshold]) == 1
    assert "entry-point" in report.text("plots/accuracy.csv")
    assert r"my\_lab.models:Drift\_2" in report.text("latex/accuracy_by_threshold.tex")
    assert model in report.text("figures/accuracy_by_factor.svg")
    for typo in ({"models": ["my_lab:Drift"]}, {"thresholds": ["my_lab:cut"]}):
        with pytest.raises(InputError, match="Unknown tracked"):
            select(renamed, **typo)


def test_the_command_prints_a_screenful_or_everything(lab, monkeypatch):
    monkeypatch.chdir(lab.project.root)
    arguments = ["compare", "--dataset", "plain,own_1", "--model", "tri", "--threshold", "mu"]
    main, everything = (CliRunner().invoke(app, arguments + more).stdout for more in ([], ["--all"]))
    assert ["Accuracy by threshold" in main, "moved most" in main, "Corpora" in main] == [True, True, False]
    assert len(main.splitlines()) < 50
    assert "Corpora" in everything


def test_answers(lab, monkeypatch, tmp_path):
    monkeypatch.chdir(lab.project.root)
    with pytest.warns(LexshiftWarning, match="semeval-latin is answered from a stand-in"):
        done = CliRunner().invoke(
            app, ["answers", "--model", "tri", "--threshold", "mu", "--out", str(tmp_path)]
        )
    assert done.stdout.split() == [str(tmp_path / "semeval.zip"), str(tmp_path / "diacr-ita.zip")]
    with zipfile.ZipFile(tmp_path / "semeval.zip") as archive:
        assert len(archive.namelist()) == 8
        labels, scores = (
            dict(
                line.split("\t") for line in archive.read(f"answer/task{n}/german.txt").decode().splitlines()
            )
            for n in (1, 2)
        )
    runs = lab.scores["semeval-german", "tri"]
    assert labels.keys() == scores.keys() == set(lab.datasets["semeval-german"].targets)
    means = {word: fmean(run[word] for run in runs) for word in runs[0]}
    assert {w: float(s) for w, s in scores.items()} == pytest.approx(
        means | {"fehlt": median(means.values())}, abs=1e-5
    )
    changed = {word for word in means if all(run[word] > fmean(run.values()) for run in runs)}
    assert {word for word, label in labels.items() if label == "1"} == changed


def test_answers_that_are_refused(lab, tmp_path):
    with pytest.raises(InputError, match="oracle"):
        export_answers(lab.project, tmp_path, "tri", "Optimal")
    with pytest.raises(InputError, match="None of these runs is on"):
        export_answers(lab.project, tmp_path, "tri", "mu", datasets=["plain"])
    lab.track("rival", lab.datasets["diacr-ita"], "frequency", "mu", **{"frequency.min_count": 2})
    try:
        with pytest.raises(InputError, match=r"diacr-ita / frequency min_count=2 / mu.*--param"):
            export_answers(lab.project, tmp_path, "frequency", "mu")
        assert not list(tmp_path.iterdir())
        chosen = export_answers(lab.project, tmp_path, "frequency", "mu", params=["min_count=2"])
        assert chosen == [tmp_path / "diacr-ita.zip"]
    finally:
        for run in finished_runs(lab.project, lab.keys["rival"]):
            run.client.delete_run(run.run_id)

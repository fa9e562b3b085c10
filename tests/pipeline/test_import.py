"""`lexshift import`: an outside system among our models."""

import json
import warnings

import pytest
from pipeline.projects import Folder, new_project
from standins import stand_in, write_semeval_zip

from lexshift.errors import InputError, LexshiftWarning
from lexshift.project.imports import Answers
from lexshift.project.tracking.query import finished_runs

pytestmark = pytest.mark.filterwarnings("ignore:The corpus is too small")
DATA = stand_in("semeval-latin")
NAME = "Müller & Li, 2020"


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    project = new_project(
        tmp_path_factory.mktemp("import") / "project",
        datasets=["semeval-latin"],
        models=["majority"],
        thresholds=["mu-sigma", "mu", "calibrated", "optimal"],
        runs=1,
    )
    write_semeval_zip("semeval-latin", project.path / "corpora")
    return project


@pytest.fixture(autouse=True)
def _no_figures(monkeypatch):
    monkeypatch.setattr("lexshift.compare.pictures.pictures", lambda *_: [])


def give(project, values, name, *flags):
    (project.path / "answers.txt").write_text("".join(f"{word}\t{value}\n" for word, value in values.items()))
    project.lexshift("import", "answers.txt", "--dataset", "semeval-latin", "--name", name, *flags)


def test_scores_and_labels_join_the_pipelines_tables(project):
    def stamp():
        project.lexshift("stage", "check")
        return (project.path / "artifacts/stamps/evaluation.json").read_text()

    before = stamp()
    give(project, DATA.graded, NAME, "--distance")
    give(project, {word: 1 - value for word, value in DATA.graded.items()}, "cosines")
    give(project, DATA.binary | {"mus": 0}, "labels")
    assert stamp() != before  # so DVC evaluates again, also under an older dvc.yaml
    logged = {run.run_id for run in finished_runs(project.project)}
    data = "semeval-latin"
    for stage in (["fetch", data], ["encode", data], ["train", data, "majority"], ["evaluate"], ["compare"]):
        project.lexshift("stage", *stage)
    assert {run.run_id for run in finished_runs(project.project) if "imported" in run.params} == logged

    rows = {row["model"]: row for row in project.table("accuracy_intervals")}
    figures = {name: [rows[name][column] for column in ("mu-sigma", "mu", "calibrated")] for name in rows}
    assert figures[NAME] == figures["cosines"] == ["0.5", "1", ""]  # only one word is a deviation above
    assert figures["labels"] == ["0.9"] * 3
    assert float(rows["labels"]["mu low"]) < 0.9
    assert [row["model"] for row in project.table("spearman")] == [NAME, "cosines"]
    pairs = {(row["higher"], row["lower"]) for row in project.table("pairs") if row["criterion"] == "mu"}
    assert {(NAME, "labels"), ("labels", "majority")} <= pairs
    metrics = json.loads((project.path / "reports/tables/metrics.json").read_bytes())
    assert metrics["spearman"][data][NAME] == 1
    assert r"Müller \& Li, 2020" in (project.path / "reports/tables/latex/accuracy.tex").read_text()
    project.lexshift("compare", "--model", NAME)


def test_a_system_that_scores_the_dictionary_is_calibrated(project):
    words = sorted({word for sentence in DATA.periods[0] for word in sentence})
    give(project, {word: n % 17 / 100 for n, word in enumerate(words)} | DATA.graded, "whole", "--distance")
    runs = {
        run.params.get("threshold"): run
        for run in finished_runs(project.project)
        if run.params["model"] == "whole"
    }
    assert runs["calibrated"].metrics["recall"] == 1


def test_a_table_from_detect_needs_no_flag(project):
    rows = "".join(f"{word}\t{1 - value}\t{value}\t0\n" for word, value in DATA.graded.items())
    (project.path / "table.tsv").write_text(f"word\tsimilarity\tscore\tchanged\n{rows}rare\t\t\t0\n")
    with warnings.catch_warnings(record=True, action="always") as caught:
        project.lexshift("import", "table.tsv", "--dataset", "semeval-latin", "--name", "ours")
    assert not [warning for warning in caught if "table.tsv" in str(warning.message)]
    (kept,) = project.path.glob("data/imported/*/ours.json")
    assert (Answers.read(kept).kind, Answers.read(kept).values) == ("distances", DATA.graded)


def test_what_is_left_out_or_upside_down_is_named(project):
    with pytest.warns(LexshiftWarning) as warned:
        give(project, {w: v for w, v in DATA.graded.items() if w != "luna"} | {"sol": 0.5}, "odd")
    said = " ".join(str(warning.message) for warning in warned)
    assert all(part in said for part in ("not used: sol", "count as stable: luna", "add --distance"))


@pytest.mark.parametrize(
    ("values", "name", "message"),
    [
        (DATA.graded, "TWEC", "already use the name"),
        (DATA.graded, "all changed", "already use the name"),
        (DATA.graded, " ", "cannot name a system"),
        ({"sun": 0.1, "moon": 0.2}, "x", "none of the words of semeval-latin"),
        ({"mus": "high"}, "x", "line 1"),
    ],
)
def test_what_is_refused_is_not_kept(project, values, name, message):
    before = set(project.path.glob("data/imported/*/*"))
    with pytest.raises(InputError, match=message):
        give(project, values, name)
    assert set(project.path.glob("data/imported/*/*")) == before


def test_no_name_leaves_the_folder_or_takes_anothers_file(tmp_path):
    names = ("../up", "a/b", "a_b", "A_b", ".")
    files = [
        Answers.of(name, {"w": 0.5}, distance=True).keep(Folder(tmp_path).project, "d") for name in names
    ]
    assert {file.parent for file in files} == {tmp_path / "data/imported/d"}
    assert len({file.name.lower() for file in files}) == len(names)
    assert [Answers.read(file).name for file in files] == list(names)


@pytest.mark.filterwarnings("ignore::lexshift.errors.LexshiftWarning")
def test_the_semeval_winner_has_its_official_accuracy(shared_data, project):
    """Pražák et al. 2020 call a word changed if its distance is above the mean. The text is no matter."""
    (texts := project.path / "latin").mkdir()
    (texts / "truth").symlink_to(shared_data / "latin-rebuilt/truth")
    sentence = " ".join((shared_data / "latin-rebuilt/targets.txt").read_text().split())
    for period in ("corpus1", "corpus2"):
        (texts / period / "lemma").mkdir(parents=True)
        (texts / period / "lemma/text.txt").write_text(sentence)
    for task, flags in {"task1": [], "task2": ["--distance"]}.items():
        answers = shared_data / "uwb-answers" / task / "latin.txt"
        project.lexshift("import", answers, "--dataset", texts, "--name", task, *flags)
    found = {run.name: run.metrics.get("accuracy") for run in finished_runs(project.project)}
    assert found["latin / task1 / as-given"] == found["latin / task2 / mu"] == pytest.approx(0.7)

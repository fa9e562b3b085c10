"""What each release stored still opens whole, and its models still give their golden scores.

Never make these fixtures again.
"""

import json
import tarfile
from pathlib import Path

import numpy as np
import pytest
from pipeline.projects import Folder
from released import common, make_98c6456, make_f082d4a

import lexshift
from lexshift.engine.registry import built_in
from lexshift.errors import InputError
from lexshift.migrations.runs import FIRST_REVISIONS
from lexshift.project.evaluate import EVALUATION_REVISION
from lexshift.project.stored import stored_result

pytestmark = [
    pytest.mark.slow,
    pytest.mark.filterwarnings("ignore::lexshift.errors.LexshiftWarning"),  # the text is tiny
]
FIRST, SECOND = "98c6456", "f082d4a"


def recorded(release, name):
    return json.loads((Path(__file__).parent / release / f"{name}.json").read_bytes())


def unpacked(release, name, folder):
    with tarfile.open(Path(__file__).parent / release / f"{name}.tar.xz") as archive:
        archive.extractall(folder, filter="data")
    return folder / name


def test_the_recorded_hashes_are_those_that_spell_the_first_revisions():
    hashes = recorded(FIRST, "hashes")
    assert (hashes["models"], hashes["evaluation"]) == (FIRST_REVISIONS, EVALUATION_REVISION)


@pytest.fixture(scope="module")
def text():
    return common.letters()


def assert_golden(table, golden, names, tolerance=1e-4):
    """Words whose golden scores lie within the tolerance of each other may change places, and no others."""
    score_of = dict(zip(golden["word"], golden["score"], strict=True))
    assert list(map(score_of.get, table.word)) == pytest.approx(golden["score"], abs=2 * tolerance)
    columns = common.columns(table.set_index("word", drop=False).loc[golden["word"]])
    for name in names:
        assert columns[name] == pytest.approx(golden[name], abs=tolerance), name


# The first release's text taught CBOW nothing, so the second release's scores stand in for those.
@pytest.mark.parametrize("name", [name for name in recorded(FIRST, "scores") if name != "twec cbow"])
def test_a_model_gives_the_first_releases_scores(text, name):
    """If a model's scores are meant to move, raise its `revision`, and record the new ones beside these."""
    golden, choice = recorded(FIRST, "scores")[name], make_98c6456.GOLDEN[name]
    assert getattr(built_in()[choice["model"]], "revision", 1) == 1
    table, names = common.golden_table(text, choice), golden.keys() - {"p", "q"}
    if name == "ensemble":  # Processors round differently, which calibration magnifies in so tiny a text.
        assert_golden(table, golden, names - {"similarity"}, 0.1)
        assert sorted(table.similarity) == pytest.approx(sorted(golden["similarity"]), abs=1e-4)
    else:
        assert_golden(table, golden, names)


@pytest.mark.parametrize("name", [name for name in recorded(SECOND, "scores") if name != "contextual"])
def test_a_model_gives_the_second_releases_ranking(text, name):
    golden = recorded(SECOND, "scores")[name]
    table = make_f082d4a.golden_table(text, make_f082d4a.GOLDEN[name])
    assert_golden(table, golden, golden.keys() - {"p", "q", "chance_p", "chance_q"}, 1e-3)


def test_contextual_gives_the_second_releases_verdicts(text):
    """Its score and its similarity are other measures now, as CHANGELOG.md says."""
    golden = recorded(SECOND, "scores")["contextual"]
    table = make_f082d4a.golden_table(text, make_f082d4a.GOLDEN["contextual"])
    assert list(table.changed) == golden["changed"]
    columns = common.columns(table.set_index("word", drop=False).loc[golden["word"]])
    for name in ("changed", "kind", "count_1", "count_2"):
        assert columns[name] == golden[name], name
    assert np.corrcoef(columns["similarity"], golden["similarity"])[0, 1] > 0.99


def under_todays_names(table):
    """CHANGELOG.md gives these names."""
    if "anywhere_score" not in table:
        return table
    of_ends = (
        "similarity",
        "score",
        "changed",
        "score_std",
        "changed_share",
        "chance_p",
        "chance_q",
        "change_period",
    )
    names = {name: f"ends_{name}" for name in of_ends}
    names |= {f"anywhere_{name}": name for name in ("score", "changed", "chance_q")}
    names |= {f"anywhere_{name}": f"change_{name}" for name in ("period", "earliest", "latest")}
    return {names.get(name, name): values for name, values in table.items()}


def assert_shows(result, shown):
    found = common.contents(result)
    # The ranking follows the user's senses. All else in it is as stored, and so are the model's names.
    stored, own = result.ranking.table, result.accounts.annotations
    is_users = stored.word.isin(own.named_words + own.learnt_words)
    described = stored.columns.intersection(["kind", "earlier_sense", "later_sense"])
    assert result.table[~is_users].equals(stored[~is_users])
    assert result.table.drop(columns=described).equals(stored.drop(columns=described))
    found["tables"]["table"] = common.columns(stored)
    assert found["tables"] == shown["tables"] | {"table": under_todays_names(shown["tables"]["table"])}
    for part in ("periods", "settings", "vectors"):
        assert found[part] == shown[part]
    for word, evidence in shown["evidence"].items():
        # The example sentences are a sample, and were never stored.
        assert [period[:3] for period in found["evidence"][word].pop("by")] == [p[:3] for p in evidence["by"]]
        assert found["evidence"][word].items() <= evidence.items()


def test_a_result_of_the_first_release_shows_what_it_showed_also_when_saved_again(tmp_path):
    result = lexshift.load(unpacked(FIRST, "result", tmp_path))
    result.save(tmp_path / "again")
    for opened in (result, lexshift.load(tmp_path / "again")):
        assert_shows(opened, recorded(FIRST, "result"))
    result.report(tmp_path / "page.html")
    assert "Compass" in (tmp_path / "page.html").read_text()
    with pytest.raises(InputError, match="kept no runs"):
        result.with_threshold("mu")


@pytest.fixture(scope="module")
def results(tmp_path_factory):
    return unpacked(SECOND, "results", tmp_path_factory.mktemp("old"))


@pytest.mark.parametrize(("name", "shown"), recorded(SECOND, "results").items())
def test_a_result_of_the_second_release_keeps_its_values_labels_and_names(results, name, shown):
    lexshift.load(results / name).report(results / f"{name}.html")
    for _ in ("as it was", "and saved again in its place"):
        result = lexshift.load(results / name)
        assert_shows(result, shown)
        found = make_f082d4a.annotated(result)
        for part in ("by_id", "concordance", "summary"):
            assert found[part] == shown[part]
        assert [(n, counts) for n, _, counts in found["senses"]] == [(n, c) for n, _, c in shown["senses"]]
        assert "first sense" in found["concordance"]["sense"]
        result.save(results / name)
    assert result.with_threshold("mu").table.word[0] in common.CHANGED


@pytest.mark.parametrize("sheet", ["two.csv", "two.xlsx"])
def test_a_sheet_of_the_second_release_is_taken_back(tmp_path, sheet):
    results = unpacked(SECOND, "results", tmp_path)
    (results / "two.annotations.json").unlink()
    summary = lexshift.load(results / "two").annotate(results / sheet)["cloud"]
    assert common.columns(summary.table) == recorded(SECOND, "results")["two"]["summary"]


def project_of(release, tmp_path):
    folder = Folder(unpacked(release, "project", tmp_path))
    folder.shell("git", "init", "--quiet")
    return folder


@pytest.mark.parametrize("revision", [1, 2])
def test_the_first_releases_project_explains_and_compares_even_after_a_model_has_changed(
    tmp_path, revision, capsys, monkeypatch
):
    project = project_of(FIRST, tmp_path)
    for model in (lexshift.models.TWEC, lexshift.models.DWE):
        monkeypatch.setattr(model, "revision", revision)
    project.lexshift("explain", "cloud", "--from", "letters")
    assert "of 8, called changed" in capsys.readouterr().out
    for model, dim in {"twec": 12, "tr": 12, "ensemble": 12, "dwe": 8}.items():
        assert stored_result(project.project, "letters", model).analysis.spaces[0].vectors.shape[1] == dim
    project.lexshift("compare")
    assert {"twec", "tr", "ensemble", "frequency", "dwe"} <= set(capsys.readouterr().out.lower().split())


def test_the_first_releases_project_trains_nothing_and_logs_nothing_twice(tmp_path):
    project = project_of(FIRST, tmp_path)
    trained, tables = project.stored_runs(), project.tables()
    logged = {run.info.run_id for run in project.all_runs()}
    project.lexshift("run", "letters", "--model", "dwe", "--dim", "8", "--threshold", "mu")
    project.lexshift("run", "letters")
    assert "Training" not in project.shell("dvc", "repro")
    assert project.stored_runs() == trained
    assert {run.info.run_id for run in project.all_runs()} == logged
    assert {name: project.tables()[name] for name in tables} == tables


def test_the_second_releases_project_keeps_its_labels_trains_nothing_and_logs_nothing_twice(tmp_path, capsys):
    project = project_of(SECOND, tmp_path)
    trained, logged = project.stored_runs(), {run.info.run_id for run in project.all_runs()}
    project.lexshift("uses", "cloud", "--from", "letters")
    assert {"first sense", "sky", "net"} <= set(capsys.readouterr().out.replace("\n", "\t").split("\t"))
    project.lexshift("explain", "cloud", "--from", "decades")
    assert "different since 2000-2009" in capsys.readouterr().out

    # `contextual` is another method than it was, so it alone runs again.
    said = project.shell("dvc", "repro")
    assert "Training" not in said and said.count("Reading the words' uses") == 2
    project.lexshift("run", "letters", "--model", "dwe", "--dim", "8", "--threshold", "mu")
    assert all(project.stored_runs()[name] == run for name, run in trained.items())
    # That release logged the first period against the last, so the verdict on all three is new to MLflow.
    new = [run for run in project.all_runs() if run.info.run_id not in logged]
    assert {run.data.params["dataset"] for run in new if run.data.params["model"] != "contextual"} == {
        "decades"
    }
    project.lexshift("report", "--from", "decades", "--model", "twec", "--out", "twec.html")
    assert "Only 1 of the 2 runs can be used" in (project.path / "twec.html").read_text()

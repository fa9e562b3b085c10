"""The two promises, against what the release 98c6456 wrote. Never make these fixtures again."""

import json
import tarfile
from pathlib import Path

import pytest
from pipeline.projects import Folder
from released import common
from released import make_98c6456 as make

import lexshift
from lexshift.engine.registry import built_in
from lexshift.engine.revisions import FIRST_RELEASE
from lexshift.errors import InputError
from lexshift.project.evaluate import EVALUATION_REVISION
from lexshift.project.stored import stored_result

RELEASE = Path(__file__).parent / "98c6456"
pytestmark = pytest.mark.filterwarnings("ignore::lexshift.errors.LexshiftWarning")  # the text is tiny


def recorded(name):
    return json.loads((RELEASE / f"{name}.json").read_bytes())


def unpacked(name, folder):
    with tarfile.open(RELEASE / f"{name}.tar.xz") as archive:
        archive.extractall(folder, filter="data")
    return folder / name


@pytest.mark.parametrize(("name", "old"), recorded("interface")["python"].items())
def test_a_public_name_takes_what_it_took(name, old, result):
    if name.startswith("lexshift:Result.") and not old:
        assert hasattr(result, name.rpartition(".")[2])
        return
    new = make.parameters(make.resolve(name))
    assert [parameter for parameter in old if parameter not in new] == []
    assert all(default != "required" for key, _, default in new if key not in [p[0] for p in old])
    positional = [parameter for parameter in old if parameter[1] == "POSITIONAL_OR_KEYWORD"]
    assert new[: len(positional)] == positional


def test_every_command_takes_the_flags_that_it_took():
    commands = make.interface()["commands"]
    for name, old in recorded("interface")["commands"].items():
        assert commands[name]["arguments"] == old["arguments"], name
        assert old["flags"].items() <= commands[name]["flags"].items(), name


def test_the_recorded_hashes_are_those_that_spell_the_first_revisions():
    assert (recorded("hashes")["models"], recorded("hashes")["evaluation"]) == (
        FIRST_RELEASE,
        EVALUATION_REVISION,
    )


@pytest.fixture(scope="module")
def text():
    return common.letters()


@pytest.mark.parametrize(("name", "golden"), recorded("scores").items())
def test_a_model_gives_its_golden_scores(text, name, golden):
    """If a model's scores are meant to move, raise its `revision`, and record the new ones beside these."""
    assert getattr(built_in()[make.GOLDEN[name]["model"]], "revision", 1) == 1
    table = common.golden_table(text, make.GOLDEN[name]).set_index("word", drop=False).loc[golden["word"]]
    # Processors round differently. Calibration magnifies that where a tiny text gives tiny distances, and
    # one of CBOW's words lies on the cut.
    loose = {"ensemble": {"score": 0.1, "score_std": 0.1}, "twec cbow": {"changed": 1, "changed_share": 0.5}}
    for column, values in golden.items():
        tolerance = loose.get(name, {}).get(column, 1e-4)
        assert common.columns(table)[column] == pytest.approx(values, abs=tolerance), column


@pytest.fixture(scope="module")
def result(tmp_path_factory):
    return lexshift.load(unpacked("result", tmp_path_factory.mktemp("old")))


def test_an_old_result_shows_what_it_showed_also_when_saved_again(result, tmp_path):
    result.save(tmp_path / "again")
    assert common.contents(result) == common.contents(lexshift.load(tmp_path / "again")) == recorded("result")
    result.report(tmp_path / "page.html")
    assert "Compass" in (tmp_path / "page.html").read_text()
    with pytest.raises(InputError, match="kept no runs"):
        result.with_threshold("mu")


@pytest.fixture
def project(tmp_path):
    folder = Folder(unpacked("project", tmp_path))
    folder.shell("git", "init", "--quiet")
    return folder


@pytest.mark.parametrize("revision", [1, 2])
def test_an_old_project_explains_and_compares_even_after_a_model_has_changed(
    project, revision, capsys, monkeypatch
):
    for model in (lexshift.models.TWEC, lexshift.models.DWE):
        monkeypatch.setattr(model, "revision", revision)
    project.lexshift("explain", "cloud", "--from", "letters")
    assert "of 8, called changed" in capsys.readouterr().out
    for model, dim in {"twec": 12, "tr": 12, "ensemble": 12, "dwe": 8}.items():
        assert stored_result(project.project, "letters", model).vectors["1900-1909"].vector_size == dim
    project.lexshift("compare")
    assert {"twec", "tr", "ensemble", "frequency", "dwe"} <= set(capsys.readouterr().out.lower().split())


def test_an_old_project_trains_nothing_and_logs_nothing_twice(project):
    trained, tables = project.stored_runs(), project.tables()
    logged = {run.info.run_id for run in project.all_runs()}
    project.lexshift("run", "letters", "--model", "dwe", "--dim", "8", "--threshold", "mu")
    project.lexshift("run", "letters")
    assert "Training" not in project.shell("dvc", "repro")
    assert project.stored_runs() == trained
    assert {run.info.run_id for run in project.all_runs()} == logged
    assert {name: project.tables()[name] for name in tables} == tables

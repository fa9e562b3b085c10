"""The pipeline's files, `lexshift init`, and the stage that checks the settings."""

import tomllib

import pytest
import yaml
from pipeline.projects import Folder, new_project, stages_run
from standins import write_diacr

from corpora import topical
from lexshift.datasets import template_folder
from lexshift.engine.settings import Settings
from lexshift.errors import InputError
from lexshift.models import MODELS
from lexshift.project.folders import Project
from lexshift.project.scaffold import TEMPLATE


@pytest.fixture
def project(tmp_path):
    return new_project(tmp_path / "project")


def test_params_yaml_shows_every_setting_at_its_default():
    path, defaults = template_folder() / "params.yaml", Settings()
    shown = yaml.safe_load(path.read_text())
    for name, model in MODELS.items():
        assert shown.pop(name) == model().parameters(), name
    assert tuple(shown.pop("ensemble")["models"]) == defaults.members("ensemble")
    assert shown.keys() == Settings.model_fields.keys() - {"sections"}
    own = {"datasets", "models", "runs", "sections"}
    assert Settings.load(path).model_dump(exclude=own) == defaults.model_dump(exclude=own)


def test_the_wheel_holds_what_init_copies_and_the_page_cites():
    build = tomllib.loads((template_folder() / "pyproject.toml").read_text())["tool"]["hatch"]["build"]
    assert build["targets"]["wheel"]["force-include"] == {
        n: f"lexshift/template/{n}" for n in (*TEMPLATE, "CITATION.cff")
    }


def test_data_dvc_has_the_hash_of_the_cards(project):
    """If this fails after a change to a card, `dvc repro data.dvc` mends it."""
    before = (project.path / "data.dvc").read_text()
    project.shell("dvc", "repro", "data.dvc")
    assert (project.path / "data.dvc").read_text() == before


def test_init_overwrites_nothing(tmp_path):
    (tmp_path / "params.yaml").write_text("mine")
    with pytest.raises(InputError, match=r"already has params\.yaml"):
        Folder(tmp_path).lexshift("init", ".")
    with pytest.raises(InputError, match="is a file"):
        Folder(tmp_path).lexshift("init", "params.yaml")
    assert [(file.name, file.read_text()) for file in tmp_path.iterdir()] == [("params.yaml", "mine")]


def test_a_project_is_found_from_below_and_another_tools_is_not(project, tmp_path):
    assert Project.find(project.path / "data").root == project.path
    (tmp_path / "dvc.yaml").write_text("stages: {}")
    (tmp_path / "params.yaml").write_text("learning_rate: 1")
    assert Project.find(tmp_path).settings() == Settings()


@pytest.mark.parametrize(
    ("values", "message"),
    [
        ({"thresholdz": ["mu"]}, "Did you mean 'thresholds'"),
        ({"dwe": {"tua": 1}}, "dwe.*Unknown key 'tua'"),
        ({"twec": {"negatives": 0}}, "negatives is 0"),
        ({"models": ["twex"]}, "Did you mean 'twec'"),
        ({"models": ["op", "OP"]}, "lists op twice"),
        ({"models": "twec"}, "models as a list"),
        ({"datasets": []}, "datasets as a list"),
        ({"datasets": ["semeval-latn"]}, "Did you mean 'semeval-latin'"),
        ({"datasets": ["../text"]}, "cannot name a dataset"),
        ({"thresholds": ["mu-sgima"]}, "Did you mean 'mu-sigma'"),
    ],
)
def test_bad_settings_stop_the_first_stage(project, values, message):
    project.set_params(**values)
    with pytest.raises(InputError, match=message):
        project.lexshift("stage", "check")
    assert not (project.path / "artifacts").exists()


def test_under_dvc_a_bad_setting_is_one_message_before_any_work(project):
    project.set_params(majority={"min_count": 0})
    output = project.shell("dvc", "repro", code=255)
    assert "min_count is 0" in output
    assert "exited with 2" in output
    assert "Traceback" not in output
    assert "fetch" not in output


@pytest.mark.parametrize(
    ("values", "changed"),
    [
        ({"thresholds": ["median"]}, {"evaluation", "report"}),
        ({"dwe": {"tau": 40}}, {"dwe"}),
        ({"op": {"dim": 40}}, {"op", "ensemble"}),
        ({"measure": "move"}, {"dwe", "op", "ensemble"}),
        ({"seed": 1}, {"dwe", "op", "ensemble", "frequency"}),
    ],
)
def test_a_stamp_changes_just_when_its_stage_must_run(project, values, changed):
    def stamps():
        project.lexshift("stage", "check")
        return {file.stem: file.read_text() for file in project.path.glob("artifacts/stamps/**/*.json")}

    project.set_params(models=["dwe", "op", "ensemble", "frequency"], ensemble={"models": ["twec", "op"]})
    before = stamps()
    project.set_params(**values)
    assert {name for name, _ in stamps().items() - before.items()} == changed


@pytest.mark.filterwarnings("ignore::lexshift.errors.LexshiftWarning")
def test_the_page_obeys_the_thresholds_and_the_search_of_params_yaml(project):
    (project.path / "data/own.yaml").write_text("source: {paths: [early.txt, late.txt]}")
    for name, sentences in zip(("early", "late"), topical(), strict=True):
        (project.path / f"{name}.txt").write_text("\n".join(" ".join(words) + "." for words in sentences))
    project.set_params(datasets=["own"], models=["tri"], runs=1, thresholds=["optimal", "median", "mu"])
    project.set_params(search_min_count=60)
    for stage in (["fetch", "own"], ["encode", "own"], ["train", "own", "tri"], ["report", "own"]):
        project.lexshift("stage", *stage)
    page = (project.path / "reports/own.html").read_text()
    assert "The threshold is <i>median</i>" in page
    assert "at least 60 uses" in page


def test_a_temporary_experiment_sees_licensed_files_that_nothing_tracks(project):
    project.set_params(datasets=["diacr-ita"], user={"note": "mine", "sizes": [1, 2]})
    write_diacr(project.path / "corpora/diacr-ita", sentences=50)
    project.commit()
    assert "fetch@diacr-ita" in stages_run(project.shell("dvc", "exp", "run", "--temp", "fetch@diacr-ita"))

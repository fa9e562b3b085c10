"""A user's own model and threshold: the two examples of CONTRIBUTING.md, in a package outside lexshift."""

import re
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from pipeline.projects import Folder, new_project
from standins import write_semeval_folder, write_semeval_zip

import lexshift
from corpora import CHANGED, TARGETS, topical
from lexshift.errors import InputError
from lexshift.models import TRI, check_model

pytestmark = [
    pytest.mark.slow,
    pytest.mark.filterwarnings("ignore::lexshift.errors.LexshiftWarning"),  # the texts are tiny
]
CONTRIBUTING = (Path(__file__).parents[2] / "CONTRIBUTING.md").read_text("utf-8")
MODEL, THRESHOLD = re.findall(r"```python\n(.*?)```", CONTRIBUTING, re.DOTALL)[:2]
(PYPROJECT,) = re.findall(r"```toml\n(.*?)```", CONTRIBUTING, re.DOTALL)


@pytest.fixture(scope="module")
def typed():
    """The examples as if typed at a prompt."""
    names = {"__name__": "__main__"}
    exec(MODEL + THRESHOLD, names)
    return names["Projection"], names["top_quarter"]


def test_an_installed_package_serves_the_pipeline_and_the_tables(tmp_path, monkeypatch):
    (package := tmp_path / "source" / "mymodels").mkdir(parents=True)
    (package / "__init__.py").write_text(MODEL + THRESHOLD)
    (package.parent / "pyproject.toml").write_text(PYPROJECT)
    install = "-m", "pip", "install", "--no-deps", "--no-build-isolation", "--no-index", "--target"
    subprocess.run([sys.executable, *install, tmp_path / "site", package.parent], check=True)
    monkeypatch.setenv("PYTHONPATH", str(tmp_path / "site"))
    project = new_project(
        tmp_path / "project",
        datasets=["semeval-latin"],
        models=["projection", "mymodels:Projection"],
        thresholds=["top-quarter", "mymodels:top_quarter:dictionary", "calibrated"],
        runs=2,
        projection={"dim": 20},
        **{"mymodels:Projection": {"dim": 30}},
    )
    write_semeval_zip("semeval-latin", project.path / "corpora")
    assert "Training 2 runs of mymodels:Projection" in project.shell(
        "dvc", "repro", env={"LEXSHIFT_JOBS": "2"}
    )
    assert "top-quarter" not in (page := (project.path / "reports/semeval-latin.html").read_text())
    assert "<i>projection</i>" in page
    dims = {run.data.params["model"]: run.data.params["dim"] for run in project.all_runs()}
    assert dims == {"projection": "20", "mymodels:Projection": "30"}

    monkeypatch.delenv("PYTHONPATH")  # a colleague can read the tables without the package
    (project.path / "params.yaml").write_text("")
    shown = project.shell("lexshift", "compare", "--all").split()
    assert {"projection", "mymodels:Projection", "top-quarter", "mymodels:top_quarter:dictionary"} <= {*shown}


def test_an_edit_retrains_a_model_unless_it_declares_a_revision(tmp_path):
    texts = write_semeval_folder("semeval-latin", tmp_path / "texts")
    (work := Folder(tmp_path / "work")).path.mkdir()

    def after(source):
        """How many runs are stored, and how many are in MLflow."""
        (work.path / "mine.py").write_text(source)
        flags = (
            "--model",
            "mine:Projection",
            "--threshold",
            "mu",
            "--runs",
            1,
            "--set",
            "mine:Projection.dim=9",
        )
        output = work.shell("lexshift", "run", texts, *flags)
        return "Training" in output, len(work.all_runs()) // 2

    declared = MODEL + "\n    revision = 1\n"
    assert after(MODEL) == (True, 1)
    assert after(declared) == (True, 2)
    assert after(declared + "    spare: int = 3  # a new parameter, and a comment\n") == (False, 2)
    assert after(declared + "    window: int = 2  # another default\n") == (True, 3)
    assert after(MODEL + "# a comment\n") == (True, 4)


@pytest.mark.parametrize("jobs", [1, 2])
def test_objects_serve_detect_and_its_workers(typed, jobs, tmp_path):
    model, threshold = typed
    result = lexshift.detect(
        *topical(sentences=2000), targets=TARGETS, model=model(dim=40), threshold=threshold, jobs=jobs
    )
    assert set(result.table.word[result.table.changed == 1]) == set(CHANGED)
    assert (result.settings["model"], result.settings["dim"]) == ("__main__:Projection", 40)
    result.save(tmp_path / "saved")
    assert "called changed" in Folder(tmp_path).shell("lexshift", "explain", "mouse", "--from", "saved")


def test_the_example_conforms(typed):
    assert check_model(typed[0](dim=12)) is None


@pytest.fixture(scope="module")
def result():
    return lexshift.detect(*topical(), targets=TARGETS, model=TRI(dim=40, random_state=4), runs=1, jobs=1)


def test_a_built_in_instance_gives_its_name_parameters_and_seed(result):
    assert {"model": "tri", "dim": 40, "seed": 4}.items() <= result.settings.items()


def test_a_threshold_may_return_labels_and_a_saved_result_is_cut_again(result, tmp_path):
    result.save(tmp_path / "saved")
    lowest = lexshift.load(tmp_path / "saved").with_threshold(lambda scores: scores == scores.min())
    assert lowest.table.changed.tolist() == [0] * 7 + [1]
    assert lowest.with_threshold(result.settings["threshold"]).table.equals(result.table)


@pytest.mark.parametrize("answer", [None, np.nan, "high", [True], [0.1] * 8])
def test_a_thresholds_wrong_answer_is_named(result, answer):
    with pytest.raises(InputError, match="should return a finite cut"):
        result.with_threshold(lambda scores: answer)


@pytest.mark.parametrize(
    ("choice", "message"),
    [
        ({"model": "nowhere.module:Model"}, "Cannot load nowhere.module:Model: No module named 'nowhere'"),
        ({"model": "json:Nothing"}, "has no attribute 'Nothing'"),
        ({"model": "json:JSONDecoder"}, "is not a model"),
        ({"model": "lexshift.models:VectorModel"}, "the method _spaces"),
        ({"threshold": "math:pi"}, "is not a threshold"),
    ],
)
def test_what_is_no_plugin_is_refused_before_reading(choice, message):
    with pytest.raises(InputError, match=message):
        lexshift.detect("no such file", **choice)

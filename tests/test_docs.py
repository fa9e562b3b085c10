import doctest
import inspect
import os
import re
import subprocess
import sys
from pathlib import Path

import pandas as pd
import pytest

import lexshift
from corpora import topical

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", ROOT / "CONTRIBUTING.md", *sorted((ROOT / "docs").glob("*.md"))]
RESULT_METHODS = [
    name for name, own in vars(lexshift.Result).items() if inspect.isfunction(own) and name[0] != "_"
]


def code_blocks(page, language):
    return re.findall(rf"```{language}\n(.*?)```", page.read_text("utf-8"), re.DOTALL)


def run_as_typed(page, folder):
    script = "set -e\n" + "".join(code_blocks(ROOT / "docs" / page, "sh"))
    environment = {name: value for name, value in os.environ.items() if not name.startswith("MLFLOW_")}
    environment["PATH"] = f"{Path(sys.executable).parent}{os.pathsep}{environment['PATH']}"
    done = subprocess.run(["bash", "-c", script], cwd=folder, env=environment, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return done


@pytest.mark.slow
def test_the_history_of_environment_runs_as_typed(tmp_path):
    run_as_typed("walkthrough-history.md", tmp_path)
    nature = pd.read_csv(tmp_path / "environment.csv").query("line == 'nature'").set_index("period").value
    assert nature["1960-1979"] > 0.5 > nature["1940-1959"]
    assert "nature" in (tmp_path / "environment.tex").read_text()


@pytest.mark.slow
def test_the_walkthrough_runs_as_typed(tmp_path):
    done = run_as_typed("walkthrough.md", tmp_path)
    assert "What came and what went" in (tmp_path / "changes.html").read_text("utf-8")
    words = pd.read_csv(tmp_path / "words.csv", index_col="word")
    assert words.score["energy"] > words.score["peace"] and "change_period" in words
    assert (tmp_path / "study" / "corpora" / "addresses.dvc").exists()
    assert "addresses" in done.stdout.rpartition("word\tsimilarity")[2]


@pytest.fixture(scope="module")
def example_files(tmp_path_factory):
    """The files that the docstrings' examples read: two periods, in which `mouse` changes."""
    folder = tmp_path_factory.mktemp("examples")
    for name, sentences in zip(("early", "late"), topical(sentences=2000), strict=True):
        lines = (" ".join(words) + "." for words in sentences if "plane_nn" not in words)
        (folder / f"{name}.txt").write_text("\n".join(lines))
    result = lexshift.detect(folder / "early.txt", folder / "late.txt", model="tri", dim=50, jobs=1)
    for name, vectors in result.vectors.items():
        vectors.save_word2vec_format(folder / f"{name}.vec")
    return folder, result


def public_functions():
    members = [(owner, name) for owner in (lexshift, lexshift.models) for name in owner.__all__]
    members += [(lexshift.Result, name) for name in RESULT_METHODS] + [(lexshift.models.Model, "fit")]
    return {name: found for owner, name in members if inspect.isroutine(found := getattr(owner, name))}


@pytest.mark.parametrize("name", public_functions())
def test_a_public_function_has_a_working_example_and_an_entry(name, example_files, monkeypatch):
    folder, result = example_files
    monkeypatch.chdir(folder)
    names = {"lexshift": lexshift, "result": result}
    example = doctest.DocTestParser().get_doctest(public_functions()[name].__doc__, names, name, None, 0)
    outcome = doctest.DocTestRunner().run(example)
    assert outcome.attempted and not outcome.failed
    assert f"`{name}(" in (ROOT / "docs" / "python.md").read_text("utf-8")


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for path, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
        target = page.parent / path if path else page
        assert target.exists(), path
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text("utf-8"), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", text.lower()).replace(" ", "-") for text in headings]


def test_the_manual_stays_short():
    assert (
        sum(len(page.read_text("utf-8").split()) for page in PAGES if page.name != "CONTRIBUTING.md")
        <= 20_000
    )

import os
import re
import subprocess
import sys
from pathlib import Path

import pandas as pd
import pytest

from corpora import CHANGED, corpus_of, topical

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", ROOT / "CONTRIBUTING.md", *sorted((ROOT / "docs").glob("*.md"))]


def code_blocks(page, language):
    return re.findall(rf"```{language}\n(.*?)```", page.read_text("utf-8"), re.DOTALL)


def test_the_walkthrough_runs_as_typed(tmp_path):
    script = "set -e\n" + "".join(code_blocks(ROOT / "docs" / "walkthrough.md", "sh"))
    environment = {name: value for name, value in os.environ.items() if not name.startswith("MLFLOW_")}
    environment["PATH"] = f"{Path(sys.executable).parent}{os.pathsep}{environment['PATH']}"
    done = subprocess.run(
        ["bash", "-c", script], cwd=tmp_path, env=environment, capture_output=True, text=True
    )
    assert done.returncode == 0, done.stderr
    assert "capital" in (tmp_path / "changes.html").read_text("utf-8")
    words = pd.read_csv(tmp_path / "words.csv", index_col="word")
    assert words.score["energy"] > words.score["peace"] and "change_period" in words
    assert (tmp_path / "study" / "corpora" / "addresses.dvc").exists()
    assert "addresses" in done.stdout.rpartition("word\tsimilarity")[2]


def test_the_contributing_pages_model_works(tmp_path):
    names = {"__name__": __name__}
    exec(code_blocks(ROOT / "CONTRIBUTING.md", "python")[0], names)
    corpus = corpus_of(topical(sentences=2000), tmp_path / "corpus")
    model = names["Projection"]().fit(corpus)
    assert {corpus.words[word] for word in model.ids_[model.scores_.argsort()[-2:]]} == set(CHANGED)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for path, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
        target = page.parent / path if path else page
        assert target.exists(), path
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text("utf-8"), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", text.lower()).replace(" ", "-") for text in headings]

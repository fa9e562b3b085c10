"""Windows renames and replaces nothing while a file of it is mapped. Linux does, so the maps are counted."""

import gc
import os
import re
from pathlib import Path

import numpy as np
import pandas as pd
import psutil
import pytest
from change.test_chance import QUICK, documents
from pipeline.projects import new_project, own_store  # noqa: F401

import lexshift

pytestmark = [
    pytest.mark.skipif(not psutil.LINUX, reason="maps are listed as Linux lists them"),
    pytest.mark.filterwarnings("ignore::lexshift.LexshiftWarning"),
]


@pytest.fixture
def renamed(monkeypatch):
    """The paths that were renamed. The test fails if a file of any, or of what it replaced, was mapped."""
    paths, mapped = [], []

    def watched(rename):
        def watching(source, target, **options):
            own = "|".join(re.escape(str(Path(path).resolve())) for path in (source, target))
            mapped.extend(re.findall(rf" ((?:{own})(?:/.*)?)\n", Path("/proc/self/maps").read_text()))
            paths.append(Path(source))
            return rename(source, target, **options)

        return watching

    for name in ("rename", "replace"):
        monkeypatch.setattr(os, name, watched(getattr(os, name)))
    gc.disable()  # no map may wait for a collection
    yield paths
    gc.enable()
    assert mapped == []


@pytest.fixture(scope="module")
def text():
    """It has an old spelling, a reprint, and a change in the mix of genres."""
    early, late = documents(40, 0, guests={"mouse": 0}), documents(40, 1, year=2000, guests={"mouse": 5})
    early = early.assign(text=early.text.str.replace(r"s(?=\w)", "f", regex=True))
    table = pd.concat([early, late, late[:2]], ignore_index=True)
    is_news = (table.index % 4 == 0) == (table.year < 2000)
    return table.assign(genre=np.where(is_news, "news", "tale"), author=[f"A{n % 11}" for n in table.index])


@pytest.mark.parametrize(
    "options",
    [{}, {"within": "genre", "unit": "author"}, {"balance": True, "targets": ["mouse", "the mouse"]}],
    ids=["unasked", "controls", "phrases"],
)
def test_no_cure_renames_a_folder_that_is_mapped(text, renamed, options):
    result = lexshift.detect(text, periods="1900-1999,2000-2099", **QUICK | options)
    assert result.corpus.respellings and result.corpus.sizes[1] < len(result.corpus.whole.tokens(1))
    assert result.corpus.path in renamed or len(renamed) > 20


def test_a_result_that_is_open_is_saved_over_and_stays_readable(text, renamed, tmp_path):
    def shown(result):
        result.report(tmp_path / "page.html")
        uses = pd.concat([result.uses(word) for word in ["mouse", *result.table.word[1:13]]])
        return (
            uses.id.tolist(),
            uses.left.tolist(),
            str(result.history("mouse")),
            str(result.explain("mouse")),
        )

    lexshift.detect(text, periods="1900-1999,2000-2099", **QUICK).save(folder := tmp_path / "result")
    result = lexshift.load(folder)
    result.label("mouse", result.uses("mouse").id[0], "animal")
    before = shown(result)
    result.save(folder)
    other = lexshift.load(folder)
    assert shown(result) == shown(other) == before

    lexshift.detect(text[20:60], periods="1900-1999,2000-2099", **QUICK).save(folder)
    assert renamed.count(folder) == 2 and len(lexshift.load(folder).uses("mouse")) < len(other.uses("mouse"))
    other.save(tmp_path / "rescued")
    assert shown(lexshift.load(tmp_path / "rescued"))[:2] == shown(other)[:2] == before[:2]


def test_a_project_renames_no_folder_that_is_mapped(text, renamed, tmp_path):
    text.to_csv(file := tmp_path / "letters.csv", index=False)
    project = new_project(tmp_path / "project")
    for more in ([], ["--within", "genre"]):
        project.lexshift("data", "add", "letters", file, "--periods", "1900-1999,2000-2099", *more)
        project.lexshift("run", "letters", "--model", "tri", "--runs", "1", "--dim", "20")
        project.lexshift("explain", "mouse", "--from", "letters")
    assert any(path.is_relative_to(project.path / ".lexshift/datasets") for path in renamed)

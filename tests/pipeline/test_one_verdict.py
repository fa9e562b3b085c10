"""A word has one score, one verdict and one date, wherever it is shown."""

import io
import json
import re
from contextlib import redirect_stdout

import pandas as pd
import pytest
from change.test_chance import documents
from pipeline.projects import Folder
from playwright.sync_api import expect
from render.conftest import visit  # noqa: F401 (a fixture)

import lexshift
from lexshift.change import chance
from lexshift.project.scaffold import create_project
from lexshift.project.tracking.query import finished_runs
from lexshift.views.ranking import print_ranking

DATES = ["change_period", "change_earliest", "change_latest", "change_until"]
OPTIONS = {"model": "tri", "dim": 100, "runs": 2, "jobs": 1}
pytestmark = pytest.mark.filterwarnings("ignore::lexshift.errors.LexshiftWarning")  # the text is small


@pytest.fixture(scope="module")
def text():
    """`mouse` has another sense in the third and the fourth of five years, so the ends are alike."""
    guests = [{"mouse": topic, "bread": 1} for topic in (0, 0, 5, 5, 0)]
    return pd.concat(documents(12, p, year=1900 + p, guests=own) for p, own in enumerate(guests))


def test_a_word_of_many_periods_is_the_same_everywhere(text, tmp_path, visit, capsys, monkeypatch):  # noqa: F811
    result = lexshift.detect(text, every=1, **OPTIONS)
    row = result.table.set_index("word").loc["mouse"]
    assert (row.changed, *row[DATES]) == (1, "1902", "1902", "1902", "1904")
    assert row.score_std > 0  # both runs count

    create_project(tmp_path / "project")
    project = Folder(tmp_path / "project")
    text.to_csv(project.path / "text.csv", index=False)
    flags = [f"--{name}={value}" for name, value in OPTIONS.items()]
    project.lexshift(
        "detect", "text.csv", "--every=1", *flags, "--out=out.tsv", "--report=page.html", "--save=saved"
    )
    assert f"{result.table.changed.sum()} of {len(result.table)} words changed" in capsys.readouterr().err
    project.lexshift("data", "add", "text", "text.csv", "--every=1")
    tests, real = [], chance._test
    monkeypatch.setattr(chance, "_test", lambda *arguments: tests.append(1) or real(*arguments))
    project.lexshift("run", "text", *flags, "--threshold=mu,confirmed")
    logged = next(run for run in finished_runs(project.project) if run.params.get("threshold") == "confirmed")
    words = json.loads(logged.artifact_text("words.json"))

    page = visit(project.path / "page.html")
    with page.expect_download() as saving:
        page.get_by_role("button", name="Save the table").click()
    as_text = dict.fromkeys(DATES, str)
    tables = [
        pd.read_csv(project.path / "out.tsv", sep="\t", dtype=as_text),
        pd.read_csv(project.path / "saved" / "ranking.tsv", sep="\t", dtype=as_text),
        pd.read_csv(saving.value.path(), dtype=as_text, index_col="rank")
        .reset_index(drop=True)
        .rename(columns={f"uses in {name}": f"count_{at}" for at, name in enumerate(result.periods, 1)}),
        pd.read_csv(io.StringIO(logged.artifact_text("scores.tsv")), sep="\t", dtype=as_text),
        pd.DataFrame(words["data"], columns=words["columns"]),
        lexshift.load(project.path / "saved").table,
    ]
    for table in tables:
        assert sorted(table) == sorted(result.table) and table.changed.sum() == result.table.changed.sum()
        same = table.set_index("word").loc["mouse"]
        assert (same.score, same.changed, *same[DATES]) == (pytest.approx(row.score, 1e-5), 1, *row[DATES])

    verdict = f"called changed (score {row.score:.3g},"
    date = "different from 1902, and in 1904 the earlier use was back"
    for source in ("saved", "text"):
        capsys.readouterr()
        project.lexshift("explain", "mouse", "--from", source)
        said = " ".join(capsys.readouterr().out.split())
        assert verdict in said and date in said
    assert len(tests) == 1  # the project's two thresholds, its page and `explain` share one chance test

    expect(page.locator(".ranking tbody tr").first).to_contain_text(
        re.compile(f"mouse●.*{row.score:.2f}.*1902$")
    )
    entry = visit(project.path / "page.html", "mouse").locator(".entry:visible")
    assert verdict in entry.text_content() and date in entry.text_content()
    heights = entry.locator(".timeline circle").evaluate_all("all => all.map(dot => dot.cy.baseVal.value)")
    assert max(heights[2:4]) + 30 < min(*heights[:2], heights[4])  # the chart shows what gave the date

    monkeypatch.setenv("COLUMNS", "200")
    with redirect_stdout(terminal := io.StringIO()):
        print_ranking(result, 1, with_words=True)
    assert re.search(rf"mouse +yes +{row.similarity:.2f} +{row.score:.3g} .* 1902 +1904", terminal.getvalue())


def test_many_periods_add_only_the_date_and_counts_to_the_table(text):
    two, many = (
        lexshift.detect(text, **OPTIONS, **how).table for how in ({"periods": "1900,1902"}, {"every": 1})
    )
    assert [name for name in many if name not in two] == ["count_3", "count_4", "count_5", *DATES]
    assert set(two) < set(many)


def test_every_group_is_compared_and_the_row_says_which_stands_apart():
    guests = {"Ash": {"mouse": 0}, "Birch": {"mouse": 5, "bark": 3}, "Cole": {"mouse": 0}}
    text = pd.concat(
        documents(14, len(town) + ord(town[0]), town=town, guests=own) for town, own in guests.items()
    )
    result = lexshift.detect(text.drop(columns="year"), group_by="town", **OPTIONS)
    row = result.table.iloc[0]
    assert (row.word, row.changed, row.stands_apart) == ("mouse", 1, "Birch")
    assert not set(DATES) & set(result.table)
    assert result.appeared[["word", "period"]].to_numpy().tolist() == [["bark", "Birch"]]
    mouse = result.explain("mouse")
    assert mouse.compared[1] == "Birch" and "Birch stands apart" in mouse.when


def test_all_the_members_of_an_ensemble_count(text):
    def scores(*members):
        params = {"ensemble.models": list(members), "tri.dim": 100, "dwe.dim": 20}
        result = lexshift.detect(text, every=1, model="ensemble", params=params, runs=1, jobs=1)
        return result.table.set_index("word").score

    both, tri, dwe = scores("tri", "dwe"), scores("tri"), scores("dwe")
    assert both.index[0] == "mouse"
    together, *alone = (both.corr(other, "spearman") for other in (tri + dwe, tri, dwe))
    assert together > 0.98 and max(alone) < 0.93

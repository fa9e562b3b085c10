import re
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from playwright.sync_api import expect
from render.topics import result_of, topic_corpus

from lexshift.corpus.builder import Passage
from lexshift.models import TR, TRI, Frequency, Majority
from lexshift.views.charts import histogram
from lexshift.views.page import write_page

ODD_WORDS = [
    "<script>alert(1)</script>",
    "</script><!--",
    '"it\'s"',
    "=1+1",
    "__proto__",
    "/ranking",
    "50%",
    "ספר",
]
PERIODS = ["<b>then</b>", "</script>\"'", "=1+1", "4", "5", "6", "7", "now & <i>"]
DOCUMENT = '<img src="missing.png" onerror="alert(1)">'
TITLE = "</title><script>alert(1)</script>"


@pytest.fixture(scope="module")
def result(tmp_path_factory):
    moves = [("farm", 40)] * 3 + [("bank", 40)] * 5
    planted = {
        **dict.fromkeys(["mouse", *ODD_WORDS], moves),
        "latecomer": [("sea", 0)] + [("sea", 60)] * 3 + [("art", 60)] * 4,
        "bygone": [("war", 60)] + [("war", 0)] * 7,
    }
    extra = [Passage(PERIODS[1], DOCUMENT, [["bygone", "<script>alert(2)</script>", "&amp;"]])]
    folder = tmp_path_factory.mktemp("page") / "corpus"
    corpus = topic_corpus(folder, [500] * 8, planted, names=PERIODS, extra=extra)
    result = result_of(corpus, TRI(dim=100), title=TITLE)
    return replace(result, credit="A <u>note</u>.")


@pytest.fixture(scope="module")
def report(result, tmp_path_factory):
    path = tmp_path_factory.mktemp("page") / "report.html"
    write_page(result, path)
    return path


def listed(page):
    return page.locator(".ranking tbody a").all_text_contents()


def test_a_reader_sorts_searches_and_opens_a_word_by_keyboard(result, report, visit):
    page, table = visit(report), result.table
    assert listed(page) == list(table.word[:25])
    page.get_by_role("button", name="Show more").press("Enter")
    assert listed(page) == list(table.word[:125])
    for ascending in (False, True):
        page.get_by_role("button", name=f"Uses {PERIODS[0]}").press("Enter")
        assert listed(page) == list(
            table.sort_values("count_1", ascending=ascending, kind="stable").word[:25]
        )
    page.get_by_role("button", name="Since").press("Enter")
    dated = page.locator(".ranking tbody td:last-child").all_text_contents()
    assert dated == [*sorted(table.change_period.dropna(), key=PERIODS.index), *[""] * 25][:25]
    page.get_by_role("checkbox").check()
    assert set(listed(page)) == set(table.word[table.changed == 1])

    page.get_by_role("searchbox").fill("MÓUS")
    assert listed(page) == ["mouse"]
    page.locator(".ranking tbody a").press("Enter")
    entry = page.locator(".entry:visible")
    expect(entry.locator("h2")).to_be_focused()
    expect(entry).to_contain_text(f"different since {PERIODS[3]}")
    expect(entry.locator("svg circle")).to_have_count(8)
    assert set(entry.locator("mark").all_text_contents()) == {"mouse"}
    page.go_back()
    expect(page.locator(".ranking tbody a")).to_be_focused()


def test_corpus_text_stays_text(report, visit):
    page = visit(report)
    assert page.title() == f"Changes of meaning: {TITLE}"
    assert page.locator("script").count() == 2
    assert page.locator("img, b, u").count() == 0
    expect(page.locator(".overview")).to_contain_text("A <u>note</u>.")
    for word in ODD_WORDS:
        page.get_by_role("searchbox").fill(word)
        page.get_by_role("searchbox").press("Enter")
        entry = page.locator(".entry:visible")
        expect(entry.locator("h2")).to_have_text(word)
        assert entry.locator("mark").first.text_content() == word
        assert entry.locator(".period h3").all_text_contents() == PERIODS
        page.go_back()
    entry = visit(report, "bygone").locator(".entry:visible")
    expect(entry).to_contain_text("bygone <script>alert(2)</script> &amp;" + DOCUMENT)


def test_a_word_that_changed_after_it_came_into_use_is_ranked_and_dated(report, visit):
    page = visit(report)
    page.get_by_role("searchbox").fill("latec")
    expect(page.locator(".ranking tbody td:last-child")).to_have_text([PERIODS[4]])
    page.locator(".ranking tbody a").click()
    expect(page.locator(".entry:visible .since")).to_be_visible()


@pytest.mark.parametrize(
    ("model", "threshold"), [(TR(dim=32), "mu"), (Frequency(), "median"), (Majority(), "mu")]
)
def test_targets_of_any_model_make_a_page_even_if_some_are_missing(tmp_path, visit, model, threshold):
    planted = {"mouse": [("farm", 40), ("bank", 40)], "new": [("sea", 0), ("sea", 9)]}
    corpus, targets = (
        topic_corpus(tmp_path / "c", (400, 400), planted),
        ["mouse", "law1", "sea2", "new", "absent"],
    )
    write_page(result_of(corpus, model, targets, threshold), tmp_path / "r.html")
    page = visit(tmp_path / "r.html")
    assert sorted(listed(page)) == sorted(targets)
    assert page.locator("[data-word]").count() == 4
    page.get_by_role("link", name="absent").click()
    expect(page.locator(".entry:visible")).to_contain_text("It could not be judged, and has no rank.")


def test_the_same_result_gives_the_same_bytes(result, report, tmp_path):
    write_page(result, tmp_path / "again.html")
    assert (tmp_path / "again.html").read_bytes() == report.read_bytes()


def test_the_histogram_counts_every_score_and_colours_just_the_words_that_were_called():
    random = np.random.default_rng(0)
    rows = pd.DataFrame({"word": "a", "score": random.normal(size=500)})
    rows["changed"] = (rows.score > 0.5) & (random.random(500) < 0.7)  # the chance test holds some back
    chart = histogram(rows, np.empty(0), {"applied": 0.5, "other": 9.0}, height=100)
    counts = np.array([[*re.findall(r"(?::|which) (\d+)", bar.label), 0][:2] for bar in chart.bars], int)
    assert counts.sum(axis=0).tolist() == [500, rows.changed.sum()]
    assert all(bar.x >= chart.cuts[0].at for bar in chart.bars if bar.called)
    assert all(0 <= cut.at <= 100 for cut in chart.cuts)
    marks = histogram(rows[:20], rows.score.to_numpy(), {}, height=100).marks
    assert [is_called for _, is_called in marks] == rows.changed[:20].tolist()

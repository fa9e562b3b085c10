"""The page as a reader who was sent it uses it, in a real browser."""

import itertools
import re
from dataclasses import replace
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import pandas as pd
import pytest
from playwright.sync_api import expect
from render.speeches import speeches, topic_of
from render.topics import result_of, topic_corpus

import lexshift
from lexshift.corpus.builder import Passage
from lexshift.explain.quotation import quoted
from lexshift.models import TRI
from lexshift.views import page as page_module

PERIODS = ["200BC-101BC", "100BC-1BC", "1000-1099", "1100-1199", "1200-1299"]
LONG = "internationalization"


@pytest.fixture(scope="module")
def result(tmp_path_factory):
    stays, moves = [("law", 30)] * 5, [("farm", 40)] * 2 + [("bank", 40)] * 3
    planted = {
        **dict.fromkeys(["peace", "people's", "=1+1"], stays),
        **dict.fromkeys(["peacetime", "looking", LONG], moves),
        "faint": [("sea", 9), *moves[:1], *moves[2:]],
        "democracy": [("art", 2), ("art", 1), ("art", 0), ("art", 0), ("art", 105)],
        "bygone": [("war", 60)] * 3 + [("war", 0)] * 2,
    }
    extra = [Passage(PERIODS[1], "Horace", [["democracy", "law1"]], "-18")]
    corpus = topic_corpus(
        tmp_path_factory.mktemp("page") / "c", [700] * 5, planted, names=PERIODS, extra=extra
    )
    return result_of(corpus, TRI(dim=100), threshold="confirmed")


@pytest.fixture(scope="module")
def report(result, tmp_path_factory):
    path = tmp_path_factory.mktemp("page") / "report.html"
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("lexshift.views.page._LEADING", 6)
        result.report(path, words="democracy", title="Annals")
    return path


def listed(page):
    return page.locator(".ranking tbody a").all_text_contents()


def look_up(page, word):
    page.get_by_role("searchbox").fill(word)
    page.get_by_role("searchbox").press("Enter")
    expect(page.locator(".overview")).to_be_hidden()
    return page.locator(".entry:visible")


def test_a_search_opens_the_word_that_was_typed_whatever_the_filter(report, visit):
    page = visit(report)
    page.get_by_role("checkbox").check()
    page.get_by_role("searchbox").fill("peace")
    assert listed(page) == ["peacetime"]
    expect(page.locator(".filtered")).to_have_text("Ranked, but not called changed: peace")
    entry = look_up(page, "peace")
    expect(entry.locator("h2")).to_have_text("peace")
    expect(entry.locator(".period h3")).to_have_text([PERIODS[0], PERIODS[-1]])
    expect(entry.locator("mark")).to_have_text(["peace"] * 4)
    expect(entry.locator(".period dd")).to_contain_text(["law", "law"])
    assert "since" not in entry.text_content()
    page.go_back()
    expect(look_up(page, "king")).to_have_text("kingThe texts do not have this word.")
    page.go_back()
    expect(look_up(page, "People’s").locator("h2")).to_have_text("people's")


def test_enter_opens_the_only_row_and_the_button_says_what_it_saves(report, visit):
    page = visit(report)
    page.get_by_role("searchbox").fill("peacet")
    with page.expect_download() as saving:
        page.get_by_role("button", name="Save 1 row").click()
    assert list(pd.read_csv(saving.value.path()).word) == ["peacetime"]
    expect(look_up(page, "peacet").locator("h2")).to_have_text("peacetime")


def test_every_word_that_appeared_or_vanished_opens_on_its_sentences(result, visit, tmp_path, monkeypatch):
    monkeypatch.setattr("lexshift.views.page._NEWCOMERS", 0)
    monkeypatch.setattr("lexshift.views.payload._UNRANKED_BRIEFS", 0)
    result.report(tmp_path / "page.html")
    words = [*result.appeared.word, *result.vanished.word]
    assert words
    for word in words[:3] + words[-3:]:
        expect(visit(tmp_path / "page.html", word).locator(".entry:visible mark").first).to_have_text(word)


def test_an_unranked_word_is_told_from_a_typo(result, report, mice, visit):
    assert "needs at least 20 uses both before and after" in str(result.explain("democracy")).replace(
        "\n", " "
    )
    entry = visit(report, "democracy").locator(".entry:visible")
    expect(entry).to_contain_text("The ranking needs at least 20 uses both before and after some date.")
    expect(entry).to_contain_text("105 uses in")
    expect(entry).to_contain_text("Horace, 18BC")
    expect(visit(report, "democrasy").locator(".entry:visible")).to_contain_text("Spelt like it: democracy")
    mice.report("mice.html")
    expect(visit(Path("mice.html").resolve(), "grey").locator(".entry:visible")).to_contain_text(
        "The ranking needs at least 5 uses in both 1900 and 2000. It has 3 uses in 1900 and 0 in 2000."
    )


def test_dates_and_headlines_rest_on_evidence(result, report, visit):
    page = visit(report)
    expect(look_up(page, "looking")).to_contain_text(f"has been different since {PERIODS[2]}")
    expect(page.locator("h3", has_text="Vanished after")).to_have_text(f"Vanished after {PERIODS[2]}")
    faint = result.explain("faint")
    assert faint.compared[0] == PERIODS[1] and faint.gloss[0].startswith("farm")
    assert replace(faint, compared=(PERIODS[0], PERIODS[-1])).gloss[0] == ""

    assert result.with_threshold("calibrated").explain("looking").when == result.explain("looking").when
    assert result.explain("peace").when == ""


def test_the_history_keeps_the_table_and_the_place(result, report, visit):
    page = visit(report)
    page.get_by_role("checkbox").check()
    page.get_by_role("button", name="Word", exact=True).click()
    called = listed(page)
    assert called == sorted(result.table.word[result.table.changed == 1]) and len(called) > 2
    page.goto("about:blank")
    page.go_back()
    expect(page.get_by_role("checkbox")).to_be_checked()
    assert listed(page) == called

    link = page.get_by_role("link", name="what the figures mean")
    link.scroll_into_view_if_needed()
    place = page.evaluate("scrollY")
    link.click()
    expect(page.get_by_role("heading", name="Texts and method")).to_be_in_viewport()
    page.go_back()
    expect(link).to_be_in_viewport()
    assert page.evaluate("scrollY") == place

    look_up(page, called[1])
    expect(page.locator(".turn a[rel]")).to_have_text([f"Previous: {called[0]}", f"Next: {called[2]}"])


@pytest.mark.parametrize("word", [None, LONG])
def test_on_a_small_phone_no_labels_overlap_and_no_word_breaks(report, visit, word):
    page = visit(report, word, width=320)
    assert page.evaluate("document.documentElement.scrollWidth") == 320
    boxes = page.locator("svg text:visible").evaluate_all("all => all.map(e => e.getBoundingClientRect())")
    assert len(boxes) > 4 and all(box["left"] >= 0 and box["right"] <= 320 for box in boxes)
    for a, b in itertools.combinations(boxes, 2):
        assert min(a["right"], b["right"]) <= max(a["left"], b["left"]) or abs(a["top"] - b["top"]) > 10
    lines = page.locator(":is(h2 bdi, .ranking tbody a):visible", has_text=LONG)
    assert lines.evaluate("e => e.getClientRects().length") == 1


def test_a_highlight_is_the_word_alone():
    text = ["War—peace—and peace/war, (peace)…peace.Then war--peace."]
    assert [quoted(use).word for use in lexshift.read_corpus(text, text).uses("peace", 0)] == ["peace"] * 5


def test_the_table_is_saved_and_the_method_can_be_cited(result, report, visit):
    page = visit(report)
    with page.expect_download() as saving:
        page.get_by_role("button", name="Save the table").click()
    saved = pd.read_csv(saving.value.path())
    counts = {f"count_{number}": f"uses in {name}" for number, name in enumerate(result.periods, 1)}
    assert list(saved) == ["rank", *result.table.rename(columns=counts)]
    assert list(saved.word) == [word.replace("=", "'=") for word in result.table.word]
    assert np.allclose(saved.score, result.table.score, rtol=1e-5, equal_nan=True)
    expect(page.locator("h1")).to_have_text("Annals")
    expect(page.locator(".methods")).to_contain_text(
        "at the level 0.1 among the words that are beyond chance"
    )
    expect(page.get_by_text("[software]")).to_contain_text(re.compile(r"authors \(20\d\d\)"))
    expect(page.locator(".references")).to_contain_text("Semeraro (2016). Temporal Random Indexing")


def test_a_chart_of_senses_opens_on_sentences_and_is_apart_from_the_labels(mice, command, visit):
    rows = mice.uses("mouse", sample=10, blind=True)
    rows.assign(label=[f"<i>{topic_of(use)}" for use in rows.itertuples()]).to_csv("sheet.csv")
    mice.annotate("sheet.csv")
    command("report", "grey", "--out", "page.html", "--title", "Mice")
    page = visit(Path("page.html").resolve(), "mouse")
    model, labels = (page.locator(f".entry:visible .senses.{kind}") for kind in ("model", "labels"))
    expect(model.locator("blockquote:visible")).to_have_count(0)
    model.locator("[data-part='1'][data-period='1']").click()
    expect(model.locator("blockquote:visible")).to_contain_text(["bank"] * 4)
    expect(model.locator("blockquote:visible").first).to_be_in_viewport()
    assert "<i>bank" in labels.text_content() and "<i>bank" not in model.text_content()
    expect(page.locator(".entry:visible .sample blockquote:visible")).to_have_count(8)
    with page.expect_download() as saving:
        labels.get_by_role("button", name="Save the chart").click()
    assert {"mouse", "<i>bank"} <= set(ElementTree.parse(saving.value.path()).getroot().itertext())
    assert page.locator("[data-word='\"grey\"']").count() == 1


def test_the_sense_that_came_is_named_on_the_screen_and_on_paper(mice, visit):
    gained = next(sense for sense in mice.senses("mouse").senses if sense.gained)
    mice.report("page.html")
    page = visit(Path("page.html").resolve(), "mouse")
    for medium in ("screen", "print"):
        page.emulate_media(media=medium)
        named = page.locator(".entry:visible .model summary:visible", has_text="(came)")
        expect(named).to_contain_text(gained.label)


def test_groups_are_not_spoken_of_as_time(tmp_path, visit):
    frame = speeches().assign(party=lambda rows: np.where(rows.year == 1900, "Whig", "Tory"))[
        ["party", "text"]
    ]
    frame.loc[:19, "party"] = "Radical"
    frame.to_csv(tmp_path / "speeches.csv", index=False)
    result = lexshift.detect(tmp_path / "speeches.csv", group_by="party", model="tri", dim=50, runs=1, jobs=1)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("lexshift.views.page._LEADING", 2)
        result.report(tmp_path / "groups.html")
    for word in (None, "mouse", result.table.word[50]):
        page = visit(tmp_path / "groups.html", word)
        text = page.locator("main").inner_text().lower().partition("\nreferences\n")[0]
        assert "different" in text
        assert not [time for time in ("change", "period", "earlier", "since", "vanish", "→ ") if time in text]
    text = str(result.explain("mouse")).lower()
    assert not [time for time in ("change", "period", "lost", "gained", "start") if time in text]


def test_sentences_are_made_fewer_and_shorter_to_fit(mice, monkeypatch, visit):
    monkeypatch.setattr("lexshift.views.page._LEADING", 1)
    mice.report("full.html")
    monkeypatch.setattr(page_module, "MOST_BYTES", most := Path("full.html").stat().st_size - 1000)
    mice.report("small.html")
    assert Path("small.html").stat().st_size <= most
    entry = visit(Path("small.html").resolve(), mice.table.word.iloc[-1]).locator(".entry:visible")
    expect(entry.locator("blockquote")).to_have_count(2)

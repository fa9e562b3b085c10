"""A word's views in the workbench, each at its own address."""

import re

import pytest
from playwright.sync_api import expect
from server.serving import RESULT

import lexshift

pytestmark = pytest.mark.filterwarnings("ignore::lexshift.LexshiftWarning")


def test_the_answer_comes_first_with_its_sentences_beside_the_chart(serve, tab):
    page = tab(serve().address + RESULT + "#mouse")
    expect(page.locator(".live .lead")).to_have_text("It gained a sense.")
    chart, sentences = (page.locator(f".live {own}").bounding_box() for own in (".shares", ".finding"))
    assert chart["x"] + chart["width"] < sentences["x"] and chart["y"] + chart["height"] < 720
    assert page.evaluate("document.documentElement.scrollHeight") < 1200


def test_filters_are_lists_and_back_and_forward_keep_them(serve, tab):
    page, count = tab(serve().address + RESULT), "#concordance .pager .status"
    page.locator(".ranking tbody tr", has_text="mouse").get_by_role("link", name="80", exact=True).click()
    expect(page.locator(count)).to_contain_text("50 of 80 uses")
    page.get_by_label("where").select_option("country")
    page.locator("[name=value]").select_option("NOR")
    expect(page.locator(count)).to_contain_text("40 of 40 uses")
    source = page.locator(".lines .aside").first
    expect(source).to_contain_text(re.compile(r"2000, speeches.csv.*NOR.*sense \d"))
    assert source.evaluate("own => own.scrollWidth <= own.clientWidth")
    page.locator(".lines button").first.click()
    expect(page.locator("dialog mark")).to_be_in_viewport()
    assert page.locator("dialog p").text_content().count(".") > 8
    page.go_back()
    expect(page.locator("dialog")).to_be_hidden()
    expect(page.locator(count)).to_contain_text("50 of 80 uses")
    page.go_forward()
    page.reload()
    expect(page.locator(count)).to_contain_text("40 of 40 uses")
    expect(page.locator("[name=value]")).to_have_value("NOR")


def test_a_phrase_has_counts_and_a_chart(serve, tab):
    page = tab(serve().address + RESULT + "#grey mouse")
    expect(page.locator(".rates tbody tr").first).to_contain_text("1900")
    expect(page.locator(".rates rect").first).to_have_attribute("width", "100.0%")
    page.locator(".rates").get_by_role("link", name="2", exact=True).click()
    expect(page.locator("#concordance .pager")).to_contain_text("2 of 2 uses")


def test_names_show_everywhere_and_a_rejected_first_use_can_be_restored(serve, tab):
    page = tab((server := serve()).address + RESULT + "#mouse/labels")
    page.get_by_text("Name or merge").click()
    page.locator(".names input").nth(1).fill("device")
    page.keyboard.press("Enter")
    expect(page.locator(".live .finding")).to_contain_text("came device")
    page.get_by_role("link", name="History").click()
    page.get_by_role("button", name="Check its first uses").click()
    page.locator(".first > div", has_text="device").first.get_by_role("button", name="It has not").click()
    expect(page.locator(".first")).to_contain_text("Rejected")
    assert server.labels("label_check").label_check.tolist() == ["wrong sense"]
    page.get_by_role("button", name="Take that back").click()
    expect(page.locator(".first")).not_to_contain_text("Rejected")
    assert server.labels("label_check").empty
    page.get_by_role("link", name="← Ranking").click()
    expect(page.locator(".ranking tbody tr", has_text="mouse").first).to_contain_text("→ device")
    expect(page.locator("[data-called=mouse]")).to_contain_text("came device")


def test_an_open_word_is_read_further_and_a_share_opens_on_exactly_its_uses(serve, tab):
    server = serve()
    few = {"periods": "1900,2000", "targets": ["mouse"], "params": {"contextual.uses": 30}}
    lexshift.detect(server.folder / "speeches.csv", **few).save(server.folder / "results/few")
    assert "60 of 165 uses" in server.ask("result/results/few/-/word?word=mouse").json()["html"]
    assert server.ask("result/results/few/-/uses?word=mouse&counted=true").json()["total"] == 60
    page = tab(server.address + "result/results/few/-/#mouse")
    expect(page.locator(".live .shares")).to_contain_text("Share of all 165 uses")
    block = page.locator('.live [data-part="0"][data-period="0"]')
    count = re.search(r"1900: (\d+) of 85", block.text_content())[1]
    block.click()
    expect(page.locator("#concordance .pager")).to_contain_text(f"50 of {count} uses")


def test_every_view_fits_a_narrow_window(serve, tab):
    page = tab(serve().address + RESULT + "#mouse")
    page.set_viewport_size({"width": 320, "height": 640})
    expect(page.locator(".live .lead")).to_be_visible()
    for link in page.locator("#tools nav a").all():
        link.click()
        expect(link).to_have_attribute("aria-current", "page")
        expect(page.locator(".waiting:visible")).to_have_count(0)
        assert page.evaluate("document.documentElement.scrollWidth") == 320, link.text_content()


def test_a_word_that_the_text_lacks_gets_a_suggestion_and_no_tools(serve, tab):
    page = tab(serve().address + RESULT + "#mose")
    expect(page.get_by_role("status").filter(visible=True)).to_contain_text("Did you mean 'mouse'")
    expect(page.get_by_role("button")).to_have_count(0)

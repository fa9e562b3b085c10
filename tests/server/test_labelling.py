"""Labelling and reviewing by keyboard: alone, as a team, and with a server that is slow or killed."""

import io

import pandas as pd
import pytest
from playwright.sync_api import expect
from render.speeches import topic_of
from server.serving import MARKUP, RESULT

import lexshift

pytestmark = pytest.mark.filterwarnings("ignore::lexshift.LexshiftWarning")


class Annotator:
    def __init__(self, page, name, kind="Label random uses"):
        self.page, self.card, self.status = page, page.locator(".card"), page.locator("#labelling .status")
        page.get_by_label("Your name").fill(name)
        self.begin(kind)

    def begin(self, kind):
        expect(self.card).to_have_attribute("aria-busy", "false")
        self.page.get_by_role("button", name=kind).click()
        expect(self.status).to_contain_text("0 labels stored")

    @property
    def sentence(self):
        expect(self.card).to_have_attribute("aria-busy", "false")
        return self.card.locator("blockquote p").text_content()

    def type(self, keys):
        """Returns the sentence that was in view."""
        seen = self.sentence
        self.page.keyboard.type(keys)
        expect(self.card.locator("blockquote p")).not_to_have_text(seen)
        return seen

    def label_truly(self, times, names=("animal", "money")):
        for _ in range(times):
            sense = names["bank" in self.sentence.lower()]
            button = self.card.get_by_role("button", name=sense)
            self.type(button.locator("kbd").text_content() if button.count() else f"n{sense}\n")


def stored(server, name):
    uses = server.labels(column := f"label_{name}")
    return dict(zip(uses.left + uses.match + uses.right, uses[column], strict=True))


def test_a_key_labels_only_the_sentence_in_view_however_slow_the_server(serve, tab):
    page = tab((server := serve()).address + RESULT + "#mouse/labels")
    page.get_by_role("button", name="Label random uses").click()
    expect(page.locator("#labelling .status")).to_contain_text("Type your name")
    anna, held = Annotator(page, "Anna"), []
    given = {anna.type("nzebra\n"): "zebra"}
    page.route("**/label?*", held.append)
    given[anna.sentence] = "zebra"
    page.keyboard.type("1101?")
    page.wait_for_timeout(400)
    [route] = held
    route.continue_()
    page.unroute("**/label?*")
    expect(anna.status).to_contain_text("2 labels")
    given[anna.sentence] = "none of these"
    for _ in range(4):  # a key that is held down
        page.keyboard.down("0")
        page.wait_for_timeout(300)
    page.keyboard.up("0")
    given[anna.sentence] = "zebra"
    anna.card.get_by_role("button", name="zebra").dblclick(delay=200)
    expect(anna.status).to_contain_text("4 labels")
    seen = anna.sentence
    server.kill()
    page.keyboard.type("1")
    expect(anna.status).to_contain_text("does not answer")
    assert anna.sentence == seen and stored(server, "anna") == given


def test_two_people_label_the_same_uses_blind_and_settle_where_they_differ(serve, tab):
    server = serve()
    anna, ben = (Annotator(tab(server.address + RESULT + "#mouse/labels"), name) for name in ("Anna", "Ben"))
    first, second = anna.type("nzebra\n"), anna.type("nape\n")
    assert [ben.type("nzebra\n"), ben.type("1"), third := ben.type("2")][:2] == [first, second]
    expect(ben.card.locator("cite")).to_be_empty()
    assert anna.type("2") == third
    ben.type("u")
    assert stored(server, "anna") == {first: "zebra", second: "ape", third: "ape"}
    assert stored(server, "ben") == {first: "zebra", second: "zebra"}

    anna.page.reload()
    expect(anna.page.locator(".live .labels")).to_contain_text("Anna and Ben agree on 50% of 2 uses")
    anna.begin("Settle the 1 use")
    expect(anna.card.locator(".choices button")).to_have_text(["1 zebra", "2 ape", "0 none of these"])
    expect(anna.card.locator("cite")).to_have_text("anna: ape · ben: zebra")
    assert anna.type("2") == second and stored(server, "ben")[second] == "zebra"
    expect(anna.page.get_by_role("button", name="Settle the")).to_be_hidden()
    ben.page.reload()
    ben.begin("Label random uses")
    assert ben.sentence == third
    assert len(lexshift.load(server.folder / "results/mice").uses("mouse", label="ape")) == 2


def test_a_label_is_corrected_in_the_concordance_and_a_sense_renamed_merged_and_removed(serve, tab):
    page = tab((server := serve()).address + RESULT + "#mouse/labels")
    anna = Annotator(page, "Anna")
    one, two, three, _ = (anna.type(f"n{name}\n") for name in ("one", "two", "three", "four"))
    expect(page.locator(".live .labels")).to_contain_text("four")  # the chart follows unasked
    page.get_by_text("Rename, merge or remove").click()
    for old, new in (("one", MARKUP), ("two", "three")):
        page.get_by_label(f"The name of {old}").fill(new)
        page.keyboard.press("Enter")
        expect(page.get_by_label(f"The name of {old}")).to_have_count(0)
    for name in ("Remove", "Yes"):
        page.get_by_role("button", name=name, exact=True).last.click()
    expect(anna.card.locator(".choices button")).to_have_text([f"1 {MARKUP}", "3 three", "0 none of these"])
    assert stored(server, "anna") == {one: MARKUP, two: "three", three: "three"}
    page.goto(server.address + RESULT + "#mouse/sentences?label=three")
    expect(page.locator(".lines li")).to_have_count(2)
    page.get_by_label("your label").first.select_option("none of these")
    expect(page.locator(".lines")).to_contain_text("Stored.")
    assert sorted(stored(server, "anna").values()) == [MARKUP, "none of these", "three"]


def test_senses_are_learnt_drawn_doubted_and_unlearnt(serve, tab):
    page = tab((server := serve()).address + RESULT + "#mouse/labels")
    (anna := Annotator(page, "Anna")).label_truly(10)
    page.get_by_role("button", name="Learn from the labels").click()
    expect(page.locator("#own .status")).to_contain_text("The senses were learnt from")
    expect(page.locator("#own .status")).to_contain_text(
        "10 of your labels, from all sheets, are on a random"
    )
    anna.begin("Label the doubtful uses")
    expect(anna.card).to_contain_text("The guess is: ")
    labelled = server.labels("label_anna")
    assert list(labelled.label_anna == "money") == [topic_of(use) == "bank" for use in labelled.itertuples()]
    page.get_by_role("link", name="History").click()
    expect(page.locator(".live .history")).to_contain_text("money")
    assert "[object" not in page.locator(".live").inner_text()
    page.get_by_role("link", name="Save").click()
    with page.expect_download() as saving:
        page.get_by_role("button", name="Figure as .svg").click()
    assert "learnt from your labels" in saving.value.path().read_text()
    page.get_by_role("link", name="Labels").click()
    page.get_by_role("button", name="Go back to the model’s senses").click()
    expect(page.locator(".live")).to_contain_text("Senses, as the model finds them")


def test_reviews_are_in_the_ranking_the_tables_and_the_offline_page_and_survive_a_new_run(serve, tab):
    server = serve()
    table = pd.read_csv(server.folder / "speeches.csv")
    table["text"] += " " + table.text.str.findall(r"[^.]* mouse [^.]*\.").str.join("").str.replace(
        "mouse", "rat"
    )
    lexshift.detect(table, periods="1900,2000", as_is=True).save(folder := server.folder / "results/two")
    page = tab(server.address + "result/results/two/-/")
    page.get_by_role("button", name="Go through the calls").click()
    bar, marked = page.locator("#reviewing"), []
    for number, keys in enumerate((f"n={MARKUP}\n11", "2"), 1):
        expect(bar).to_contain_text(f"Call {number} of 2")
        expect(bar).to_have_attribute("aria-busy", "false")
        expect(page.locator(".live .finding blockquote")).to_have_count(6)
        marked.append(page.locator(".live h2").text_content())
        page.keyboard.type(keys)
    expect(bar).to_contain_text("Every call has a mark")
    page.get_by_role("link", name="← Ranking").click()
    expect(page.locator("#reviewed")).to_contain_text("2 have been reviewed, and 1 of those (50%) is real")
    expect(page.locator("td.review:not(:empty)")).to_have_text(["real", "topic"])

    def saved(button):
        with page.expect_download() as saving:
            page.get_by_role("button", name=button).click()
        return saving.value.path().read_text()

    ranking, accepted = (pd.read_csv(io.StringIO(saved(own))) for own in ("Save the table", "words as .csv"))
    assert ranking[["rank", "word", "review"]][:2].to_numpy().tolist() == [
        [1, marked[0], "real"],
        [2, marked[1], "topic"],
    ]
    assert "uses in 1900" in ranking
    assert accepted[["word", "note"]].to_numpy().tolist() == [[marked[0], f"'={MARKUP}"]]
    assert "bank" in accepted.later_example[0].lower() and "bank" not in accepted.earlier_example[0].lower()
    assert accepted.counted_from[0].startswith("all ")
    assert "U+" not in (latex := saved("words as .tex")) and latex.count(r"$\rightarrow$") == 2
    offline = saved("Save as a page to send")
    assert "(50%) is real" in offline and "fetch(" not in offline and MARKUP not in offline
    assert accepted.compared[0] == "1900, 2000" and "share in 1900 and 2000" in latex

    lexshift.detect(table, periods="1890-1910,2000", as_is=True, seed=1).save(folder)
    again = lexshift.load(folder).table.set_index("word").loc[marked]
    assert again.review.tolist() == ["real", "topic"] and again.note.iloc[1] == "(reviewed for 1900, 2000)"


def test_no_review_replaces_another_persons(serve, tab):
    server = serve()
    result = lexshift.detect(server.folder / "speeches.csv", periods="1900,2000", as_is=True)
    result.save(folder := server.folder / "results/team")
    result.review("mouse", "topic", "only computers", by="First")
    page = tab(server.address + "result/results/team/-/")
    page.get_by_role("button", name="Go through the calls").click()
    page.get_by_label("Your name").fill("Second")
    page.keyboard.press("Enter")
    expect(bar := page.locator("#reviewing")).to_contain_text("First marked it as topic.")

    def marked(name, said):
        expect(bar).to_have_attribute("aria-busy", "false")
        bar.locator(f"button[value='{name}']").click()
        expect(bar).to_contain_text(said)
        found = lexshift.load(folder)
        return *found.table.set_index("word").loc["mouse", ["review", "note"]], len(found.accepted)

    assert marked("real", "is marked as real") == (
        "disputed",
        "First: topic, only computers; Second: real",
        0,
    )
    assert marked("", "is taken away") == ("topic", "only computers", 0)
    result.review("mouse", "real", by="first")
    assert marked("real", "is marked as real") == ("real", "", 1)

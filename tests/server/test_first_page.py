"""Starting and keeping studies from the page alone, with a user's mistakes."""

import io
import re
import shlex
import zipfile
from pathlib import Path

import psutil
import pytest
from playwright.sync_api import expect
from pypdf import PdfWriter
from render.speeches import speeches
from server.serving import MARKUP

import lexshift
from lexshift.progress import PROVISIONAL

pytestmark = pytest.mark.filterwarnings("ignore::lexshift.LexshiftWarning")


def upload(page, files, label="Upload files"):
    files = {name: own.encode() if isinstance(own, str) else own for name, own in files.items()}
    page.get_by_label(label).set_input_files(
        [{"name": n, "mimeType": "", "buffer": b} for n, b in files.items()]
    )


def press(within, name):
    within.get_by_role("button", name=name, exact=True).click()


def study(page, name):
    return page.locator("#studies section", has=page.get_by_role("heading", name=name))


def is_ready_to_run(page):
    expect(page.locator("#preview")).to_contain_text("To be compared")
    assert not re.search(r"\s--[a-z]", page.locator("main").inner_text())  # the command is folded away


def run(page, name):
    is_ready_to_run(page)
    page.get_by_label("The study’s name").fill(name)
    press(page, "Run")
    page.get_by_role("link", name=name, exact=True).wait_for(timeout=120_000)
    return study(page, name)


def scan():
    (writer := PdfWriter()).add_blank_page(100, 100)
    writer.write(stream := io.BytesIO())
    return stream.getvalue()


def test_an_untidy_upload_is_mended_in_the_form_and_its_warnings_stand_on_the_result(serve, tab):
    server, table = serve(), speeches()[:80]
    texts = {
        f"speech {chr(97 + at // 26)}{chr(97 + at % 26)}.txt": text for at, text in enumerate(table.text)
    }
    sheet = table.assign(Name=list(texts))[["Name", "year", "country"]][1:]
    sheet = sheet.rename(columns={"year": "Year of publication"}).to_csv(index=False)
    texts["speech ab.txt"] = ("Café crème. " * 50 + texts["speech ab.txt"]).encode() + b" caf\xe9."
    strays = {
        "empty.txt": "",
        "scan.pdf": scan(),
        "old.doc": b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1" + bytes(600),
    }
    page = tab(server.address)
    upload(page, texts | strays | {"catalogue.csv": sheet, "broken.docx": "not a zip"})
    found = page.locator("#found")
    expect(page.get_by_label("Column of dates")).to_have_value("Year of publication")
    expect(page.get_by_label("Sheet of dates", exact=False).first).to_have_value(re.compile("catalogue.csv"))
    for name in (*strays, "broken.docx", "speech ab.txt, line 1"):
        expect(found).to_contain_text(name)
    press(found, "Replace bad bytes")
    expect(found).not_to_contain_text("speech ab.txt")
    while (count := found.get_by_role("button", name="Leave this file out").count()) > 0:
        found.get_by_role("button", name="Leave this file out").first.click()
        expect(found.get_by_role("button", name="Leave this file out")).to_have_count(count - 1)
    expect(found).to_contain_text("79 are from 1900-2000, and 1 has no date")
    run(page, MARKUP).get_by_role("link").click()
    expect(page.locator('[id="/findings"]')).to_contain_text("mouse gained a sense")
    for said in ("Bad bytes were replaced", "empty.txt", "had no usable date"):
        expect(page.locator('[id="/notes"]')).to_contain_text(said)
    assert not re.search(r"\s--[a-z]|`lexshift", page.locator("main").inner_text())


def archive(**members):
    with zipfile.ZipFile(stream := io.BytesIO(), "w") as packed:
        for name, text in members.items():
            packed.writestr(name, text)
    return stream.getvalue()


def test_each_file_that_cannot_be_read_is_named_and_can_be_left_out(serve, tab):
    page = tab(serve().address)
    faulty = {
        "cut.zip": archive(a="text " * 99)[:90],
        "empty.txt": "",
        "scan.pdf": scan(),
        "cut.txt.gz": b"\x1f\x8b\x08",
        "open.xml": "<TEI><text><p>one",
        "lines.jsonl": '{"text": "a"}\n{"text"',
        "plain.rtf": "no such thing",
        "zero.txt": b"some text\0\0\0 more" * 9,
        "book.xlsx": "a,b",
        "short.conllu": "1\tword\n",
    }
    upload(page, faulty | {"good.csv": speeches().to_csv(index=False)})
    for name in faulty:
        press(page.locator("#found .warning", has_text=name), "Leave this file out")
    is_ready_to_run(page)
    expect(page.locator("#chosen li")).to_have_count(1)


def test_a_column_of_text_is_chosen_from_a_list_and_too_little_text_offers_a_field(serve, tab):
    page = tab(serve().address)
    upload(page, {"few.csv": speeches()[38:42].rename(columns={"text": "Rede"}).assign(more="a b").to_csv()})
    press(page.locator("#found"), "Column of text…")
    expect(page.get_by_label("Column of text")).to_be_focused()
    page.get_by_label("Column of text").select_option("Rede")
    is_ready_to_run(page)
    page.get_by_text("Choose the words").click()
    page.get_by_label("Fewest uses").select_option("100")
    press(page, "Run")
    press(study(page, "could not finish"), "Fewest uses of a word…")
    expect(page.get_by_label("Fewest uses")).to_be_focused()


def test_periods_are_proposed_and_drawn_on_the_chart_and_filters_and_words_come_from_the_texts(serve, tab):
    page, table = tab(serve().address), speeches()[:80].assign(year=range(1900, 1980))
    upload(page, {"dated.csv": table.to_csv(index=False)})
    command = page.locator("#command")
    expect(command).to_contain_text("--periods=1900-1926,1953-1979")
    expect(bars := page.locator("#years .bars div")).to_have_count(80)
    bars.nth(30).drag_to(bars.nth(59))
    expect(command).to_contain_text("--periods=1900-1926,1930-1959,1960-1979")
    press(page, "Remove period 1")
    page.get_by_label("Period 1 from").fill("1920")
    page.keyboard.press("Enter")
    press(page, "Add a filter")
    page.get_by_label("Value").select_option("NOR")
    expect(command).to_contain_text("--periods=1920-1959,1960-1979 --where=country=NOR")
    expect(page.locator("#periods")).to_contain_text("20 documents")
    page.get_by_text("Choose the words").click()
    page.get_by_label("Only these words").fill("mouse\nmose")
    expect(page.locator("#words li")).to_have_text(
        ["mouse: 40 in 1920-1959, 20 in 1960-1979", re.compile("Did you mean 'mouse'")]
    )
    page.get_by_label("groups, such as genres").check()
    expect(command).to_contain_text("--group-by=country")
    expect(command).not_to_contain_text("--periods")


def test_the_years_of_periods_are_typed_one_after_the_other(serve, tab):
    page = tab(serve().address)
    upload(page, {"dated.csv": speeches()[:80].assign(year=range(1900, 1980)).to_csv(index=False)})
    expect(page.locator("#found")).to_contain_text("dated by the column year (80)")
    page.get_by_label("Period 1 from").focus()
    page.keyboard.press("ControlOrMeta+a")
    for year in ("1955", "1960", "1961", "1970"):
        page.keyboard.type(year)
        page.keyboard.press("Tab")
    expect(page.locator("#command")).to_contain_text("--periods=1955-1960,1961-1970")
    is_ready_to_run(page)


def test_the_example_leaves_nothing_behind(serve, tab):
    page = tab(serve().address)
    press(page, "Use the example")
    expect(page.locator("#command")).to_contain_text("is_sotu")
    page.get_by_label("Or choose what is here").select_option("speeches.csv")
    press(page, "Leave out uploads/example/speeches")
    is_ready_to_run(page)
    expect(page.locator("#command")).to_have_text(
        re.compile(r"detect ./speeches.csv --periods=1900,2000 --title=study ")
    )


def test_a_study_takes_any_name_and_is_varied_renamed_and_removed_with_its_labels(serve, tab):
    page = tab((server := serve()).address)
    page.get_by_label("Or choose what is here").select_option("speeches.csv")
    first = run(page, "Goethe's plays: 1/2")
    assert shlex.split(page.locator("#command").text_content())[-1] == "--save=results/Goethe's plays_ 1_2"
    lexshift.load(server.folder / "results/Goethe's plays_ 1_2").review("mouse", "real", "kept")
    press(first, "Open in the form")
    expect(page.get_by_role("button", name="Run, and replace")).to_be_visible()
    press(page, "Add a filter")
    page.get_by_label("Column", exact=True).select_option("country")
    page.get_by_label("Value").select_option("FRA")
    press(run(page, "varied"), "Rename")
    page.keyboard.type("हिन्दी\n")
    command = study(page, "हिन्दी").locator("pre")
    expect(command).to_contain_text("--save=results/हिन्दी")  # the heading has the name while it is typed
    expect(command).to_contain_text("--where=country=FRA")
    renamed = lexshift.load(server.folder / "results/हिन्दी")
    assert (renamed.title, renamed.accepted.note.tolist()) == ("हिन्दी", ["kept"])
    press(first, "Remove")
    press(first, "Yes")
    expect(page.locator("#studies h3")).to_have_text(["mice", "हिन्दी"])
    assert "kept" in next(server.folder.glob(".removed/*/*.annotations.json")).read_text()


def test_the_list_is_true_after_a_stop_a_kill_a_lost_connection_and_a_cut_upload(serve, tab):
    page = tab((server := serve()).address)
    page.route("**/uploads/*/b.txt*", lambda route: route.abort())
    upload(page, {"a.txt": "One text.", "b.txt": "Another."})
    expect(page.locator("#texts-status")).to_contain_text("stopped at b.txt")
    assert server.ask("files").json() == ["speeches.csv"]
    page.get_by_label("Or choose what is here").select_option("speeches.csv")
    is_ready_to_run(page)
    press(page, "Run")
    press(page, "Stop")
    press(study(page, "study was stopped"), "Run it again")
    expect(study(page, "study is running")).to_be_visible()
    page.route("**/studies*", lambda route: route.abort())
    for process in psutil.Process(server.process.pid).children():
        process.kill()
    expect(page.locator("#studies-status")).to_contain_text("may be out of date")
    page.unroute("**/studies*")
    expect(study(page, "study was cut off")).to_be_visible()
    expect(page.locator("#studies-status")).to_be_empty()


def test_a_running_studys_latest_findings_stay_in_view_above_its_progress(serve, tab):
    page = tab((server := serve()).address)
    page.get_by_label("Or choose what is here").select_option("speeches.csv")
    is_ready_to_run(page)
    press(page, "Run")
    expect(running := study(page, "study is running")).to_be_visible()
    [process] = psutil.Process(server.process.pid).children()
    process.suspend()  # so few words are judged at once, so the lines of a long search are added here
    try:
        [log] = Path(process.cwd(), ".lexshift", "workbench").glob("*.log")
        with log.open("a") as stream:
            stream.write(f"\n{PROVISIONAL}mouse.\n{PROVISIONAL}web, mouse.\n" + "Reading: 50%\n" * 20)
        expect(running.locator(".said")).to_have_text(f"{PROVISIONAL}web, mouse." + " Reading: 50%" * 6)
    finally:
        process.kill()

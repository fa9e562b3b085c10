"""`lexshift serve` as a real process on loopback, with a real browser."""

import http.client
import io
import os
import re
import shutil
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from urllib.parse import urlsplit

import pandas as pd
import psutil
import pytest
import requests
from playwright.sync_api import expect
from render.speeches import speeches, topic_of

import lexshift
from lexshift.errors import as_typed

pytestmark = pytest.mark.filterwarnings("ignore::lexshift.LexshiftWarning")

MARKUP = "<img src=x onerror=alert(1)>"
RESULT = "result/results/mice/-/"


class Server:
    def __init__(self, folder):
        command = [sys.executable, "-m", "lexshift", "serve", folder, "--no-browser"]
        self.folder, self.process = folder, subprocess.Popen(command, stdout=subprocess.PIPE, text=True)
        self.address = self.process.stdout.readline().strip()

    def ask(self, path, method="GET", **options):
        with requests.Session() as session:
            session.trust_env = False  # no proxy
            return session.request(method, self.address + path, timeout=120, **options)

    def kill(self):
        self.process.kill()
        self.process.communicate()


@pytest.fixture(scope="module")
def prepared(tmp_path_factory):
    folder = tmp_path_factory.mktemp("workbench")
    speeches().to_csv(folder / "speeches.csv", index=False)
    lexshift.detect(folder / "speeches.csv", periods="1900,2000").save(folder / "results/mice")
    return folder


@pytest.fixture
def serve(prepared, tmp_path):
    """Starts a server, on one copy of the prepared folder."""
    folder, servers = shutil.copytree(prepared, tmp_path / "work"), []
    yield lambda: servers.append(Server(folder)) or servers[-1]
    for server in (server for server in servers if server.process.poll() is None):
        server.kill()


@pytest.fixture
def tab(browser):
    """Opens an address. Any console message, error, dialog or request to another server fails the test."""
    context, trouble = browser.new_context(), []
    context.add_init_script("Math.random = () => 0.5")  # it seeds the draw of the uses to label

    def tab(address):
        page, origin = context.new_page(), "http://" + urlsplit(address).netloc
        for event in ("console", "pageerror", "dialog"):
            page.on(event, trouble.append)
        page.on(
            "request", lambda own: own.url.removeprefix("blob:").startswith(origin) or trouble.append(own)
        )
        page.goto(address)
        return page

    yield tab
    context.close()
    assert trouble == []


def labels_in(folder):
    uses = lexshift.load(folder).uses("mouse")
    return dict(zip(uses.id[uses.label != ""], uses.label[uses.label != ""], strict=True))


def test_from_an_upload_to_a_finding_its_sentences_labels_learnt_senses_and_a_figure(serve, tab, tmp_path):
    server, table = serve(), speeches()
    table.loc[0, "text"] += f" Farma {MARKUP} mouse farmb."
    table.to_csv(file := tmp_path / "-<b>&é #1.csv", index=False)
    page = tab(server.address)
    page.get_by_label("Upload files").set_input_files(file)
    expect(page.locator("#chosen")).to_contain_text(file.name)
    page.get_by_label("These periods").fill("1900,2000")
    page.get_by_label("The study’s name").fill("my mice")
    expect(page.locator("#preview")).to_contain_text("2000 (40)")
    expect(page.locator("#preview pre")).to_contain_text("--periods=1900,2000")
    page.get_by_role("button", name="Run").click()
    expect(page.get_by_role("button", name="Stop")).to_be_visible()
    page.close()

    page = tab(server.address)
    page.get_by_role("link", name="my mice").click(timeout=120_000)
    page.locator('[id="/findings"]').get_by_role("link", name="mouse").click()
    expect(page.locator(".live")).to_contain_text("It gained a sense.")
    expect(page.locator("#concordance .lines")).to_contain_text(MARKUP)
    page.locator('.live [data-part="1"][data-period="1"]').click()
    expect(page.locator("#concordance .status")).to_contain_text("50 of 60 uses")
    page.locator("#concordance .lines button").first.click()
    expect(page.locator("dialog mark")).to_have_text("mouse")
    expect(page.locator("dialog mark")).to_be_in_viewport()
    assert page.locator("dialog p").text_content().count(".") > 8
    page.keyboard.press("Escape")

    page.get_by_role("button", name="Label random uses").click()
    status, senses = page.locator("#labelling .status"), []
    for done in range(10):
        expect(status).to_contain_text(f"{done} label")
        sense = MARKUP if "bank" in page.locator(".card blockquote").text_content().lower() else "animal"
        page.keyboard.type(str(senses.index(sense) + 1) if sense in senses else f"n{sense}\n")
        senses += [sense] * (sense not in senses)
    expect(page.locator(".card cite")).to_have_count(0)
    page.keyboard.type("1u")
    expect(status).to_have_text("10 labels stored in this round.")
    page.get_by_role("button", name="Learn from my labels").click()
    expect(status).to_contain_text("The senses were learnt from")
    expect(page.locator(".live")).to_contain_text("Senses, as learnt from a reader’s labels")
    with page.expect_download() as saving:
        page.get_by_role("button", name="Figure as .svg").click()
    assert "learnt from your labels" in saving.value.path().read_text()

    command = [sys.executable, "-m", "lexshift", "uses", "mouse", "--from", server.folder / "results/my mice"]
    uses = pd.read_csv(io.BytesIO(subprocess.check_output(command)), sep="\t", keep_default_na=False)
    labelled = uses[uses.label != ""]
    assert len(labelled) == 10
    assert [use.label == MARKUP for use in labelled.itertuples()] == [
        topic_of(use) == "bank" for use in labelled.itertuples()
    ]
    assert (uses.predicted == MARKUP).sum() == pytest.approx(60, abs=4)
    page.get_by_role("button", name="Go back to the model’s senses").click()
    expect(page.locator(".live")).to_contain_text("Senses, as the model finds them")


def test_a_phrase_a_count_names_a_first_use_and_the_offline_page(serve, tab):
    server = serve()
    page = tab(server.address + RESULT)
    with page.expect_download() as saving:
        page.get_by_role("button", name="Save as a page to send").click()
    assert "works offline" in (offline := saving.value.path().read_text()) and "fetch(" not in offline
    page.locator(".ranking tbody tr", has_text="mouse").get_by_role("link", name="80", exact=True).click()
    expect(page.locator("#concordance .status")).to_contain_text("50 of 80 uses")
    page.get_by_label("where").fill("country=NOR")
    page.keyboard.press("Enter")
    expect(page.locator("#concordance .status")).to_contain_text("40 of 40 uses")
    page.get_by_text("Name or merge").click()
    page.locator(".names input").nth(1).fill("device")
    page.keyboard.press("Enter")
    expect(page.locator(".live .finding")).to_contain_text("came device")
    page.get_by_role("button", name="Check its first uses").click()
    page.locator(".first > div", has_text="device").first.get_by_role("button", name="It has not").click()
    expect(page.locator(".first")).to_contain_text("Rejected.")
    assert set(lexshift.load(server.folder / "results/mice").uses("mouse").label_check) == {"", "wrong sense"}
    page.get_by_role("link", name="← Ranking").click()
    expect(page.locator(".ranking tbody tr", has_text="mouse").first).to_contain_text("→ device")
    expect(page.locator("[data-called=mouse]")).to_contain_text("came device")
    page.goto(server.address + RESULT + "#grey mouse")
    expect(page.locator("#concordance .status")).to_contain_text("2 of 2 uses")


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
    expect(page.locator("#concordance .status")).to_contain_text(f"50 of {count} uses")


def test_labelling_fits_a_narrow_window(serve, tab):
    page = tab(serve().address + RESULT + "#mouse")
    page.set_viewport_size({"width": 320, "height": 640})
    page.get_by_role("button", name="Label random uses").click()
    expect(page.get_by_label("A new sense")).to_be_visible()
    assert page.evaluate("document.documentElement.scrollWidth") == 320


def test_a_word_that_the_text_lacks_gets_a_suggestion_and_no_tools(serve, browser):
    with browser.new_page() as page:
        page.goto(serve().address + RESULT + "#mose")
        expect(page.get_by_role("status").filter(visible=True)).to_contain_text("Did you mean 'mouse'")
        expect(page.get_by_role("button")).to_have_count(0)


def test_no_label_is_lost_between_two_tabs_the_command_and_a_kill(serve, tmp_path):
    server, other = serve(), serve()
    uses, stored = lexshift.load(folder := server.folder / "results/mice").uses("mouse"), {}
    uses[-10:].assign(label="sheet").to_csv(tmp_path / "sheet.csv", index=False)
    command = subprocess.Popen(
        [sys.executable, "-m", "lexshift", "annotate", tmp_path / "sheet.csv", "--from", folder]
    )

    def label(own, ids, text):
        for use in ids:
            if own is server and command.poll() is not None and len(stored) > 40:
                server.process.kill()  # while the other tab's label may be on its way
            try:
                own.ask(
                    RESULT + "label", "POST", json={"word": "mouse", "use": use, "label": text}
                ).raise_for_status()
            except requests.ConnectionError:
                return
            stored[use] = text
            time.sleep(0.05)

    with ThreadPoolExecutor(3) as pool:
        tabs = [(server, uses.id[:60], "a"), (server, uses.id[60:120], "b"), (other, uses.id[120:150], "c")]
        list(pool.map(label, *zip(*tabs, strict=True)))
    server.kill()
    assert command.wait() == 0 and len(stored) > 40
    assert labels_in(folder).items() >= (stored | dict.fromkeys(uses.id[-10:], "sheet")).items()


def test_a_study_outlives_the_server_and_can_be_stopped(serve):
    server, study = serve(), {"sources": ["speeches.csv"], "periods": "1900,2000"}
    for name in ("kept", "stopped"):
        server.ask("start", "POST", json=study | {"name": name}).raise_for_status()
    server.ask("stop?name=stopped", "POST")
    assert "already" in server.ask("start", "POST", json=study | {"name": "kept"}).text
    studies = psutil.Process(server.process.pid).children()
    server.kill()
    server, deadline = serve(), time.monotonic() + 120
    while any(own["isRunning"] for own in server.ask("state").json()["unfinished"]):
        assert time.monotonic() < deadline, [own.kill() for own in studies]
        time.sleep(0.2)
    state = server.ask("state").json()
    assert state["results"] == ["results/kept", "results/mice"]
    assert [own["name"] for own in state["unfinished"]] == ["stopped"]


def test_a_study_replaces_no_list_of_words_that_was_edited(serve):
    server, study = serve(), {"name": "few", "sources": ["speeches.csv"], "periods": "1700,1800"}

    def start(targets):
        while any(own["isRunning"] for own in server.ask("state").json()["unfinished"]):
            server.ask("stop?name=few", "POST")
        return server.ask("start", "POST", json=study | {"targets": targets})

    file = server.folder / "results/few.words.txt"
    assert start("mouse").ok and start("bread").ok and file.read_text() == "bread\n"
    file.write_text("bread\nmine\n")
    assert "would replace results/few.words.txt" in start("mouse").text
    assert file.read_text() == "bread\nmine\n"


def test_a_browser_that_sees_only_the_home_folder_is_led_there_without_the_key_in_its_arguments(tmp_path):
    (home := tmp_path / "home").mkdir()
    (browser := tmp_path / "browser").write_text('#!/bin/sh\necho "$1"\n')
    browser.chmod(0o700)
    command, environment = (
        [sys.executable, "-m", "lexshift", "serve"],
        {"HOME": str(home), "BROWSER": str(browser)},
    )
    with subprocess.Popen(
        command, cwd=tmp_path, env=os.environ | environment, stdout=subprocess.PIPE, text=True
    ) as server:
        try:
            address, opened = server.stdout.readline().strip(), server.stdout.readline().strip()
            [page] = home.iterdir()
            assert opened == page.as_uri() and not page.name.startswith(".")
            assert address in page.read_text() and page.stat().st_mode & 0o777 == 0o600
            assert str(page) not in [file.path for file in psutil.Process(server.pid).open_files()]
        finally:
            server.terminate()
    assert not page.exists()


@pytest.mark.parametrize(
    ("word", "typed"),
    [
        ("--save=results/mice", "--save=results/mice"),
        ("--title=Goethe's plays", '"--title=Goethe\'s plays"'),
        ("--where=year>=1960", '"--where=year>=1960"'),
        ('a "b" & c', '"a ""b"" & c"'),
        ("my texts\\", '"my texts\\\\"'),
        ("%PATH%", '""^%"PATH"^%""'),
    ],
)
def test_on_windows_a_command_is_quoted_as_cmd_takes_it(monkeypatch, word, typed):
    with monkeypatch.context() as patch:
        patch.setattr(sys, "platform", "win32")
        found = as_typed("lexshift", word)
    assert found == f"lexshift {typed}"


def test_strangers_and_paths_outside_are_refused(serve, tmp_path):
    server = serve()
    url = urlsplit(server.address)
    assert [own.laddr.ip for own in psutil.Process(server.process.pid).net_connections()] == ["127.0.0.1"]

    def status(path, method="GET", **headers):
        with closing(http.client.HTTPConnection(url.hostname, url.port, timeout=10)) as connection:
            connection.request(
                method, path, headers={name.replace("_", "-"): own for name, own in headers.items()}
            )
            return connection.getresponse().status

    assert status(url.path + "state", Origin=f"http://{url.netloc}") == 200
    assert [status(path) for path in ("/", "/state", url.path[:-2] + "/state", "/%C3%A9/")] == [403] * 4
    assert [status(url.path + "state", Origin=own) for own in ("null", "http://127.0.0.1:1")] == [403] * 2
    assert status(url.path + "state", Host=f"other.invalid:{url.port}") == 403
    assert status(url.path + "uploads/a/large.txt", "PUT", Content_Length=str(2**32)) == 413
    assert status(url.path + "uploads/../outside.txt", "PUT") == 400
    assert status(url.path + "result/../work/results/mice/-/") == 404

    shutil.copy(server.folder / "speeches.csv", outside := tmp_path / "outside.csv")
    (server.folder / "texts").mkdir()
    (server.folder / "texts/link.csv").symlink_to(outside)
    sources = [{"sources": [name]} for name in ("../outside.csv", str(outside), "texts", "texts/link.csv")]
    for study in [*sources, {"sources": ["speeches.csv"], "metadata": "../outside.csv"}]:
        for route in ("preview", "start"):
            assert "leads out of the workbench's folder" in server.ask(route, "POST", json=study).text
    assert server.ask("start", "POST", json={"sources": ["speeches.csv"], "name": "../x"}).status_code == 400
    assert server.ask("state").json()["unfinished"] == []

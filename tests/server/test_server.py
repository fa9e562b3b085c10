"""The server by itself: its guards, its processes, and several writers at once."""

import ast
import http.client
import os
import re
import shutil
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path
from urllib.parse import urlsplit

import psutil
import pytest
import requests
from server.serving import RESULT

import lexshift
from lexshift.errors import as_typed
from lexshift.server.form import as_file_name
from lexshift.views.fields import in_form

pytestmark = pytest.mark.filterwarnings("ignore::lexshift.LexshiftWarning")


def test_no_message_of_a_study_names_a_flag_in_the_form():
    packages = "readers", "corpus", "change", "encoders", "engine", "models", "senses", "labels", "views"
    files = (file for own in packages for file in Path(lexshift.__file__).with_name(own).rglob("*.py"))
    nodes = (node for file in files for node in ast.walk(ast.parse(file.read_bytes())))
    texts = [node.value for node in nodes if isinstance(node, ast.Constant) and isinstance(node.value, str)]
    advice = [text for text in texts if re.search(r" `?--[a-z]", text)]
    assert len(advice) > 80
    assert [text for text in advice if re.search(r" `?--[a-z]", in_form(text)[0])] == []


@pytest.mark.parametrize(
    ("message", "text", "remedies"),
    [
        ("It is odd. Add --format text.", "It is odd. Add “File format: text”.", [("format", "text")]),
        ("Use --encoding or not.", "Use “Encoding” or not.", [("encoding", "")]),
        ("Give more text, or use --model twec.", "Give more text.", []),
        ("Some differ. To list them, run `lexshift spellings`.", "Some differ.", []),
        ("a--b.txt and x/--c.txt are empty.", "a--b.txt and x/--c.txt are empty.", []),
    ],
)
def test_a_flag_becomes_its_field(message, text, remedies):
    found, offered = in_form(message)
    assert (found, [(own.field, own.value) for own in offered]) == (text, remedies)


def test_any_name_makes_a_file_name():
    names = "Goethe's plays", "हिन्दी", "../a:b?", "con", ".hidden.", "é" * 200
    assert list(map(as_file_name, names)) == [*names[:2], "_._a_b_", "_con", "_hidden_", "é" * 75]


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
    found = server.labels("label")
    assert (
        dict(zip(found.id, found.label, strict=True)).items()
        >= (stored | dict.fromkeys(uses.id[-10:], "sheet")).items()
    )


def test_a_study_outlives_the_server_and_can_be_stopped(serve):
    server, study = serve(), {"sources": ["speeches.csv"], "periods": "1900,2000"}
    for name in ("kept", "stopped"):
        server.ask("start", "POST", json=study | {"name": name}).raise_for_status()
    server.ask("stop?place=results/stopped", "POST")
    assert "already" in server.ask("start", "POST", json=study | {"name": "kept"}).text
    server.kill()
    assert serve().states() == {"kept": "ready", "mice": "ready", "stopped": "stopped"}


def test_a_study_replaces_no_list_of_words_that_was_edited(serve):
    server, study = serve(), {"name": "few", "sources": ["speeches.csv"], "periods": "1700,1800"}

    def start(targets):
        server.ask("stop?place=results/few", "POST")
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

    assert status(url.path + "studies", Origin=f"http://{url.netloc}") == 200
    assert [status(path) for path in ("/", "/studies", url.path[:-2] + "/studies", "/%C3%A9/")] == [403] * 4
    assert [status(url.path + "studies", Origin=own) for own in ("null", "http://127.0.0.1:1")] == [403] * 2
    assert status(url.path + "studies", Host=f"other.invalid:{url.port}") == 403
    assert status(url.path + "uploads/1/large.txt", "PUT", Content_Length=str(2**32)) == 413
    assert status(url.path + "uploads/1/../outside.txt", "PUT") == 400
    assert status(url.path + "result/../work/results/mice/-/") == 404

    shutil.copy(server.folder / "speeches.csv", outside := tmp_path / "outside.csv")
    (server.folder / "texts").mkdir()
    (server.folder / "texts/link.csv").symlink_to(outside)
    sources = [{"sources": [name]} for name in ("../outside.csv", str(outside), "texts", "texts/link.csv")]
    for study in [*sources, {"sources": ["speeches.csv"], "metadata": "../outside.csv"}]:
        for route in ("census", "preview", "words", "start"):
            assert "leads out of the workbench's folder" in server.ask(route, "POST", json=study).text
    assert "Unknown field" in server.ask("start", "POST", json={"sources": ["speeches.csv"], "out": "x"}).text
    for act in ("remove?place=..", "remove?place=speeches.csv", "leave-out?file=uploads/../speeches.csv"):
        assert server.ask(act, "POST").status_code == 400
    assert server.states() == {"mice": "ready"}

import shutil
from urllib.parse import quote

import pytest
from render.speeches import detected
from typer.testing import CliRunner

import lexshift
from lexshift.cli import app


@pytest.fixture(scope="session")
def saved_speeches(tmp_path_factory):
    folder = tmp_path_factory.mktemp("speeches") / "result"
    detected(senses=1, encoder="corpus", params={"contextual.cut": 0.5, "contextual.uses": 50}).save(folder)
    return folder


@pytest.fixture
def mice(saved_speeches, tmp_path, monkeypatch):
    """A copy in `./result`, so that each test has annotations of its own."""
    monkeypatch.chdir(tmp_path)
    return lexshift.load(shutil.copytree(saved_speeches, "result"))


@pytest.fixture
def command(mice):
    """Runs a command on `mice`, and returns its standard output."""

    def command(name, *arguments):
        done = CliRunner().invoke(app, [name, "--from", "result", *arguments], catch_exceptions=False)
        assert done.exit_code == 0, done.output
        return done.stdout

    return command


@pytest.fixture
def visit(browser):
    """Opens a report. Any console message, error, dialog or request for anything else fails the test."""
    context, trouble = browser.new_context(offline=True), []

    def visit(path, word=None, width=1100):
        page = context.new_page()
        page.set_viewport_size({"width": width, "height": 700})
        for event in ("console", "pageerror", "dialog"):
            page.on(event, trouble.append)
        page.on(
            "request",
            lambda request: request.url.startswith((path.as_uri(), "blob:")) or trouble.append(request),
        )
        page.goto(path.as_uri() + (f"#{quote(word, safe='')}" if word else ""))
        return page

    yield visit
    context.close()
    assert trouble == []

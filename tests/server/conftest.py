import shutil
from urllib.parse import urlsplit

import pytest
from render.speeches import speeches
from server.serving import Server

import lexshift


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
    """Opens an address. An error in a script or the server, or a request to another one, fails the test."""
    context, trouble = browser.new_context(), []

    def tab(address):
        page, origin = context.new_page(), "http://" + urlsplit(address).netloc
        for event in ("pageerror", "dialog"):
            page.on(event, trouble.append)
        page.on("console", lambda own: "Failed to load resource" in own.text or trouble.append(own.text))
        page.on("response", lambda own: own.status < 500 or trouble.append(own))
        page.on(
            "request", lambda own: own.url.removeprefix("blob:").startswith(origin) or trouble.append(own)
        )
        page.goto(address)
        return page

    yield tab
    context.close()
    assert trouble == []

import os
import shutil
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent
NO_DATA = "no real data"


@pytest.fixture(scope="session", autouse=True)
def own_cache_of_vectors(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("LEXSHIFT_CACHE", str(tmp_path_factory.mktemp("cache")))
        yield


@pytest.fixture(scope="session")
def shared_data():
    """The folder of real corpora and gold labels, which the repository cannot hold."""
    folder = Path(os.environ.get("LEXSHIFT_TEST_DATA", ROOT.parent / "shared" / "data"))
    if not folder.is_dir():
        assert "LEXSHIFT_TEST_DATA" not in os.environ, f"LEXSHIFT_TEST_DATA is {folder}, which is no folder"
        pytest.skip(f"{NO_DATA}: set LEXSHIFT_TEST_DATA to its folder")
    return folder.resolve()


@pytest.fixture(scope="module")
def browser():
    from playwright.sync_api import expect, sync_playwright

    if not (chromium := shutil.which("chromium")):
        pytest.skip("no chromium on the PATH")
    expect.set_options(timeout=30_000)  # for a busy machine
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium)


def pytest_terminal_summary(terminalreporter):
    """A run that skipped the checks against official figures must not pass for one that made them."""
    skipped = [r.nodeid for r in terminalreporter.stats.get("skipped", []) if NO_DATA in r.longrepr[-1]]
    if skipped:
        terminalreporter.section("NOT CHECKED against official figures and real corpora", red=True, bold=True)
        for name in sorted(skipped):
            terminalreporter.line(name)
        terminalreporter.line(f"These {len(skipped)} tests need LEXSHIFT_TEST_DATA: see CONTRIBUTING.md.")


def pytest_collection_modifyitems(items):
    """Files that start many processes go first, so that the quick ones fill both workers at the end."""
    slow = ("test_repro.py", "test_builds.py", "test_docs.py", "pipeline", "released", "tracking")
    items.sort(
        key=lambda item: min((slow.index(part) for part in item.path.parts[-2:] if part in slow), default=9)
    )

import os
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent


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
        pytest.skip("no real corpora: set LEXSHIFT_TEST_DATA to their folder")
    return folder.resolve()

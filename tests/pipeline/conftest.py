import pytest


@pytest.fixture(autouse=True)
def _own_store(monkeypatch):
    """A developer's own tracking server must not get the tests' runs."""
    monkeypatch.delenv("MLFLOW_TRACKING_URI", raising=False)

import socket
from types import SimpleNamespace

import pytest

from lexshift.datasets.fetch import fetch
from lexshift.datasets.prepare import prepare


@pytest.fixture(autouse=True)
def loopback_only(monkeypatch):
    """No test here may reach an official address, even by mistake; and retries do not wait."""
    resolve = socket.getaddrinfo

    def resolve_loopback(host, *args, **kwargs):
        assert host == "127.0.0.1", f"a test tried to reach {host}"
        return resolve(host, *args, **kwargs)

    monkeypatch.setattr(socket, "getaddrinfo", resolve_loopback)
    monkeypatch.setenv("no_proxy", "*")
    monkeypatch.setattr("pooch.core.time", SimpleNamespace(sleep=lambda seconds: None))


@pytest.fixture
def build(tmp_path):
    """Fetch and prepare a card in a project at `root`."""

    def build(card, root=tmp_path):
        fetch(card, root, root / "out/fetched", root / "downloads")
        return prepare(card, root, root / "out/fetched", root / "out/dataset")

    return build

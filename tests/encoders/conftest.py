import numpy as np
import pytest

import lexshift
from lexshift.encoders import bases, runtime
from lexshift.encoders.graph import bert_graph
from lexshift.encoders.pieces import Framing


@pytest.fixture(autouse=True)
def empty_cache(tmp_path, monkeypatch):
    monkeypatch.setenv("LEXSHIFT_CACHE", str(tmp_path / "cache"))
    monkeypatch.setenv("OMP_NUM_THREADS", "1")


@pytest.fixture(scope="session")
def corpus():
    river = ["muddy", "steep", "grassy", "far", "sandy", "wet", "rocky", "green"]
    money = ["loan", "mortgage", "cheque", "salary", "credit", "deposit", "debt", "payment"]
    ending = "and the old dog slept near the warm stove all day"
    return lexshift.read_corpus(
        [f"We fished from the {word} bank of the river, {ending}." for word in river],
        [f"The bank refused my {word} at a high interest, {ending}." for word in money],
    )


@pytest.fixture
def exact_vectors(monkeypatch):
    """The function that runs an encoder's graph with its products in 32 bits, as a GPU gets it."""

    def run(manifest, passages):
        with monkeypatch.context() as patch:
            patch.setattr(runtime, "bert_graph", lambda *given: bert_graph(*given[:4], quantised=False))
            exact = runtime.Runtime(manifest, bases.fetched(manifest), "cpu")
        rows = {}
        for numbers, vectors in exact.run(passages, Framing.wide(16)):
            rows.update(zip(numbers, vectors, strict=True))
        return np.array([rows[number] for number in range(len(passages))])

    return run

import pytest

import lexshift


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

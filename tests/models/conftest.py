import pytest

from corpora import corpus_of, topical


@pytest.fixture(scope="session")
def texts():
    """For 2 and 4 periods, text with a word that comes, one that goes, and some that are rare."""
    texts = {periods: topical(periods) for periods in (2, 4)}
    for first, *_, last in texts.values():
        first += map(
            str.split, ["gone ban bbn the"] * 6 + ["rare ban once dan", "seldom dan dan seldom", "the"]
        )
        last += map(str.split, ["newcomer dan dbn of"] * 6 + ["rare ban bbn", "seldom dan dan"])
    return texts


@pytest.fixture(scope="session")
def corpora(texts, tmp_path_factory):
    return {periods: corpus_of(text, tmp_path_factory.mktemp("corpus")) for periods, text in texts.items()}


@pytest.fixture
def text(texts):
    return texts[2]


@pytest.fixture
def corpus(corpora):
    return corpora[2]

import itertools

import pytest

from lexshift.corpus.read import build_corpus
from lexshift.readers.options import Reading


@pytest.fixture
def read(tmp_path):
    """Read sources into a new folder; keywords are the fields of `Reading`."""
    numbers = itertools.count()
    return lambda *sources, **options: build_corpus(
        sources, tmp_path / ".encoded" / str(next(numbers)), Reading(**options)
    )


@pytest.fixture
def write(tmp_path):
    def write(name, content):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    return write


@pytest.fixture
def sentences():
    """A period's sentences, each as its words with spaces between."""
    return lambda corpus, period=0: [
        " ".join(corpus.sentence_words(period, index)) for index in range(len(corpus.offsets(period)) - 1)
    ]

import warnings
from contextlib import contextmanager

import pytest
from corpus.conftest import read, sentences, write  # noqa: F401


@pytest.fixture
def said():
    """A context whose list holds the warnings given in it."""

    @contextmanager
    def said():
        messages = []
        with warnings.catch_warnings(record=True, action="always") as caught:
            yield messages
        messages += [str(warning.message) for warning in caught]

    return said


@pytest.fixture
def counts():
    """A word's uses in each period."""
    return lambda corpus, word: [len(corpus.uses(word, period)) for period in range(len(corpus.periods))]

from corpus.conftest import read, sentences, write  # noqa: F401

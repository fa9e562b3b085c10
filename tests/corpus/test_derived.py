"""What is worked out from a corpus alone, and kept."""

import gc
import weakref

import pytest

import lexshift
from lexshift.corpus.derived import once_a_corpus


def test_an_array_is_made_once_for_each_corpus_and_goes_with_it():
    made = []

    @once_a_corpus
    def size(corpus, period):
        made.append(period)
        return corpus.sizes[[period]]

    one, other = lexshift.read_corpus(["cat"], ["cat dog"]), lexshift.read_corpus(["cat dog cow"], ["cat"])
    sizes = [size(corpus, period)[0] for corpus in (one, other, one) for period in (0, 1)]
    assert sizes == [1, 2, 3, 1, 1, 2]
    assert len(made) == 4
    with pytest.raises(ValueError, match="read-only"):
        size(one, 0)[0] = 5
    kept = weakref.ref(size(one, 0))
    del one
    gc.collect()
    assert kept() is None

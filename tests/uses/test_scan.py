"""The sample that a scan looks at."""

from collections import Counter

import numpy as np
import pytest
from scipy.stats import chisquare

from corpora import TARGETS, corpus_of, topical
from lexshift.corpus.splits import Splits
from lexshift.encoders.corpus import CorpusEncoder
from lexshift.progress import unseen
from lexshift.uses.scan import Scan
from lexshift.uses.table import UseTable


def looked_at(corpus, words, sizes, seed=0):
    """The first word's uses after each look."""
    ids = np.array([corpus.find(word) for word in words])
    scan = Scan(UseTable(corpus, CorpusEncoder()), ids, Splits.evenest(corpus), max(sizes), seed)
    return [scan.look(ids, size, unseen) or scan.of(ids[0])[0] for size in sizes]


@pytest.fixture(scope="module")
def corpus(tmp_path_factory):
    return corpus_of(topical(sentences=1000), tmp_path_factory.mktemp("text") / "corpus")


def test_a_closer_look_keeps_the_earlier_uses_and_no_other_word_matters(corpus):
    few, more = looked_at(corpus, TARGETS, (5, 20))
    assert [np.bincount(uses.periods).tolist() for uses in (few, more)] == [[5, 5], [20, 20]]
    assert {use.id for use in few} < {use.id for use in more}
    assert list(looked_at(corpus, TARGETS[:1], (20,))[0]) == list(more)


def test_every_use_is_as_likely_as_another(tmp_path):
    corpus = corpus_of([[f"a word {number}" for number in range(20)]] * 2, tmp_path / "corpus")
    drawn = Counter(use.id for seed in range(100) for use in looked_at(corpus, ["word"], (3,), seed)[0])
    assert len(drawn) == 40
    assert chisquare(list(drawn.values())).pvalue > 0.01


def test_other_periods_take_the_same_sentences(tmp_path):
    sentences = [f"a word {number}" for number in range(400)]
    halves, stripes = [sentences[:200], sentences[200:]], [sentences[::2], sentences[1::2]]
    few, more = (
        {use.sentence for use in looked_at(corpus_of(texts, tmp_path / str(size)), ["word"], (size,))[0]}
        for texts, size in ((halves, 12), (stripes, 24))
    )
    assert len(few & more) >= 18  # of 24; unrelated samples would share three


def test_a_document_gives_more_than_three_only_when_the_others_have_none_left(tmp_path):
    text = ["a word"] * 50 + (["a word"] * 4 + ["a thing"] * 46) * 11
    few, more = looked_at(corpus_of([text] * 2, tmp_path / "corpus"), ["word"], (36, 60))
    assert np.bincount(few.documents[few.periods == 0]).tolist() == [3] * 12
    assert np.bincount(more.documents[more.periods == 0]).tolist() == [16] + [4] * 11


def test_the_periods_of_a_side_take_turns(tmp_path):
    corpus = corpus_of([["a word"] * size for size in (200, 3, 20, 177)], tmp_path / "corpus")
    assert np.bincount(looked_at(corpus, ["word"], (31,))[0].periods).tolist() == [31, 3, 14, 14]

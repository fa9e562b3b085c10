"""The looks of a search and the part of its witness, with vectors that are made to order."""

import numpy as np
import pytest

from corpora import corpus_of
from lexshift.corpus.splits import NO_WORDS, Split
from lexshift.encoders.base import Encoder
from lexshift.progress import unseen
from lexshift.uses.clustering import by_word
from lexshift.uses.shifts import shift_of
from lexshift.uses.survey import FEW_WORDS, survey
from lexshift.uses.table import UseTable

WORDS = ["far", "near", "steady", *(f"w{number}" for number in range(FEW_WORDS))]
DISTANCES = {"far": 0.6, "near": 0.06}  # between a word's senses in the two periods


class Costly(Encoder):
    identity, cut, is_costly, is_centred = "made to order", 0.125, True, True

    def encode(self, uses, advance=unseen):
        angles = np.arccos([1 - DISTANCES.get(uses.corpus.words[word], 0) for word in uses.words])
        vectors = np.random.default_rng(len(uses)).normal(0, 0.02, (len(uses), 8))
        vectors[:, :2] += np.column_stack([np.cos(angles * uses.periods), np.sin(angles * uses.periods)])
        return vectors.astype(np.float32)


@pytest.fixture(scope="module")
def corpus(tmp_path_factory):
    return corpus_of([WORDS * 120] * 2, tmp_path_factory.mktemp("text") / "corpus")


def searched(corpus, **leads):
    ids, leads = np.arange(len(corpus.words)), {corpus.find(word): z for word, z in leads.items()}
    found = survey(UseTable(corpus, Costly()), NO_WORDS, ids, leads, 100, Costly.cut, "apd+prt", 0, unseen)
    senses = by_word(corpus, found.clusters, found.profiles)
    return {corpus.words[word]: own for word, own in senses.items()}


def test_most_words_get_one_look_and_the_leading_ones_the_closest(corpus):
    sizes = {word: len(own.rows) // 2 for word, own in searched(corpus).items()}
    assert sizes["far"] == 100
    assert sorted(sizes.values())[:150] == [8] * 150


def test_near_senses_count_only_if_the_witness_saw_the_word_change_too(corpus):
    alone, witnessed = searched(corpus), searched(corpus, near=6, steady=6)
    assert shift_of(alone["near"], Split(1, 2)).moved == shift_of(witnessed["steady"], Split(1, 2)).moved == 0
    # Three times as keen, a distance of 0.06 counts for 0.6 of that at which senses are wholly different.
    assert shift_of(witnessed["near"], Split(1, 2)).moved == pytest.approx(0.6, abs=0.05)

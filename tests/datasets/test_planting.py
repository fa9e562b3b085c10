import random
from collections import Counter

import numpy as np
import pytest
from pydantic import ValidationError

from corpora import corpus_of, sentences_of
from lexshift.corpus.builder import Passage, encode
from lexshift.corpus.corpus import Corpus
from lexshift.corpus.edit import REMOVE, edited, without_text
from lexshift.datasets.planting import Planting, plant
from lexshift.errors import InputError
from lexshift.models import MODELS, TRI

PLANTING = Planting(targets=12, changed=0.5, strength=(0.3, 0.8))


@pytest.fixture(scope="module")
def corpus(tmp_path_factory):
    """Three periods of one unchanging language of 20 topics, with a name, a number and function words."""
    rng = random.Random(0)
    topics = [[f"{topic}{letter}n" for letter in "abcdefgh"] for topic in "abcdefghijklmnopqrst"]

    def sentence():
        words = rng.choices(rng.choice(topics), range(8, 0, -1), k=8)
        return [*words, "the", *rng.choices(["Paris", "1914", "ox", "and"], [1, 1, 1, 20])]

    periods = [[sentence() for _ in range(size)] for size in (2000, 50, 2000)]
    return corpus_of(periods, tmp_path_factory.mktemp("corpus"))


@pytest.fixture(scope="module")
def planted(corpus, tmp_path_factory):
    return plant(corpus, tmp_path_factory.mktemp("planted"), PLANTING)


def test_gold_is_what_was_done_to_the_text(corpus, planted):
    assert planted.targets == sorted(planted.targets) == list(planted.binary) == list(planted.graded)
    assert {word for word, label in planted.binary.items() if label} == planted.donors.keys()
    assert sorted(planted.graded.values()) == pytest.approx([0] * 6 + [0.3, 0.4, 0.5, 0.6, 0.7, 0.8], abs=0.1)
    assert len({*planted.targets, *planted.donors.values()}) == 12 + 6
    gained = dict(zip(corpus.words, (planted.corpus.counts - corpus.counts).T.tolist(), strict=True))
    for target, donor in planted.donors.items():
        uses = gained[target][-1]
        assert (gained.pop(target), gained.pop(donor)) == ([0, 0, uses], [0, 0, -uses])
        share = uses / planted.corpus.counts[-1, corpus.find(target)]
        assert planted.graded[target] == pytest.approx(share, abs=1e-4)
    thinned = [word for word, change in gained.items() if any(change)]
    assert [planted.binary[word] for word in thinned] == [0, 0, 0]
    assert all(max(gained[word]) == 0 for word in thinned)
    assert planted.corpus.counts[[0, -1]][:, [*map(corpus.find, planted.targets)]].min() >= 20


def test_all_other_words_stay_where_they_were(corpus, planted):
    def masked(corpus, period):
        """Donors spelled as their targets, and without the stable targets, which may be thinned."""
        takers = {donor: target for target, donor in planted.donors.items()}
        sentences = sentences_of(corpus, period)
        return [[takers.get(w, w) for w in words if planted.binary.get(w, 1)] for words in sentences]

    for period in range(3):
        assert masked(planted.corpus, period) == masked(corpus, period)


def test_a_model_finds_the_planted_senses_and_frequency_is_misled(planted):
    ids, gold = [*map(planted.corpus.find, planted.targets)], np.array([*planted.graded.values()])
    meaning, frequency = (
        model.fit(planted.corpus).scores_[np.searchsorted(model.ids_, ids)]
        for model in (TRI(), MODELS["frequency"]())
    )
    assert np.corrcoef(meaning, gold)[0, 1] > 0.8
    assert frequency[gold == 0].max() > frequency[gold > 0].min()


def test_the_seed_decides_and_names_numbers_and_function_words_are_never_used(corpus, planted, tmp_path):
    assert plant(corpus, tmp_path / "again", PLANTING).corpus.digest == planted.corpus.digest
    others = [plant(corpus, tmp_path / str(seed), Planting(targets=60, seed=seed)) for seed in range(1, 6)]
    assert len({other.corpus.digest for other in others}) == 5
    used = {word for other in others for word in (*other.targets, *other.donors.values())}
    assert not used & {"Paris", "1914", "ox", "the", "and"}


@pytest.mark.parametrize(("targets", "changed", "expected"), [(1, 1, 1), (1, 0, 0), (5, 0, 0), (5, 1, 5)])
def test_none_one_or_all_may_change(corpus, tmp_path, targets, changed, expected):
    planted = plant(corpus, tmp_path / "planted", Planting(targets=targets, changed=changed))
    assert (len(planted.targets), sum(planted.binary.values())) == (targets, expected)


def test_too_many_targets_are_refused(corpus, tmp_path):
    with pytest.raises(InputError, match="Plant fewer targets"):
        plant(corpus, tmp_path / "planted", Planting(targets=100))
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize(
    "values", [{"targets": 0}, {"changed": 1.1}, {"strength": (0.5, 0.2)}, {"strength": (0, 1)}, {"seed": -1}]
)
def test_a_planting_out_of_range_is_refused(values):
    with pytest.raises(ValidationError, match=next(iter(values))):
        Planting(**values)


@pytest.mark.parametrize("seed", range(8))
def test_an_edited_corpus_equals_the_edited_text(tmp_path, monkeypatch, seed):
    monkeypatch.setattr("lexshift.corpus.storage.CHUNK_TOKENS", 7)
    rng = random.Random(seed)
    text = [rng.choices("abcdé", k=rng.randint(1, 4)) for _ in range(20)]
    wording = [f"«{' '.join(words)}!»" for words in text]
    passages = [
        Passage(period, str(start), text[start : start + 4], wording=wording[start : start + 4])
        for period in ("early", "late")
        for start in range(0, 20, 4)
    ]
    corpus = encode(passages, tmp_path / "corpus")
    size = len(corpus.tokens(1))
    edits = {at: rng.choice([REMOVE, REMOVE, 0, 3]) for at in rng.sample(range(size), size * seed // 7)}
    arrays = np.array(list(edits), np.int64), np.array(list(edits.values()), np.int64)
    copy = Corpus(edited(corpus, {1: arrays}, tmp_path / "copy").path, verify=True)

    expected, position = [], 0
    for index, words in enumerate(text):
        places = range(position, position := position + len(words))
        ids = [edits.get(at, corpus.find(word)) for at, word in zip(places, words, strict=True)]
        expected.append([corpus.words[word] for word in ids if word != REMOVE])
        shown = f"«{' '.join(expected[-1])}!»"
        assert copy.sentence(1, index)[:2] == (shown, str(index // 4 * 4))
    assert (sentences_of(copy, 0), sentences_of(copy, 1)) == (text, expected)
    documents = [Counter(w for words in expected[i : i + 4] for w in words) for i in range(0, 20, 4)]
    assert copy.counts[1].tolist() == [sum(counts[word] for counts in documents) for word in corpus.words]
    assert copy.document_counts[1].tolist() == [
        sum(w in counts for counts in documents) for w in corpus.words
    ]
    assert (copy.digest == corpus.digest) == (not edits)
    assert sentences_of(Corpus(corpus.path, verify=True), 1) == text


def test_a_corpus_without_text_knows_its_words_and_counts(tmp_path):
    corpus = Corpus(without_text(["a", "B"], np.array([[3, 0], [1, 2]]), tmp_path / "corpus").path)
    assert (len(corpus.periods), corpus.find("b")) == (2, None)
    assert corpus.counts[:, corpus.find("B")].tolist() == [0, 2]

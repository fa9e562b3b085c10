"""Co-occurrences, PPMI, and what is read straight from them: TRI and the baselines."""

import numpy as np
import pytest
from models import formulas
from models.formulas import scores_by_word, words_of

from corpora import TARGETS, corpus_of
from lexshift.models import MODELS, TRI, cooccurrence
from lexshift.models.cooccurrence import cooccurrences, ppmi
from lexshift.models.vocabulary import Vocabulary


def vocabulary_of(corpus, min_count=5, max_words=None):
    vocabulary = Vocabulary.select(corpus, (), min_count, max_words)
    return vocabulary, words_of(corpus, vocabulary.ids)


def test_counts_by_hand(tmp_path):
    corpus = corpus_of([["a x b a", "a a", "b"], ["a b"]], tmp_path / "corpus")
    vocabulary, words = vocabulary_of(corpus, min_count=2)
    assert words == ["a", "b"]
    for window, expected in ((1, [[2, 1], [1, 0]]), (2, [[2, 2], [2, 0]]), (3, [[4, 2], [2, 0]])):
        assert cooccurrences(corpus, vocabulary, 0, window).to_scipy().toarray().tolist() == expected


@pytest.mark.parametrize("block_size", [None, 300, 1])
@pytest.mark.parametrize(("window", "max_words"), [(1, None), (5, None), (40, 30)])
def test_counts_and_both_ppmis_equal_their_formulas(
    text, tmp_path, monkeypatch, block_size, window, max_words
):
    if block_size:
        monkeypatch.setattr(cooccurrence, "_BLOCK_SIZE", block_size)
    text = [sentences[-150:] for sentences in text]
    corpus = corpus_of(text, tmp_path / "corpus")
    vocabulary, words = vocabulary_of(corpus, max_words=max_words)
    for period, sentences in enumerate(text):
        counts = cooccurrences(corpus, vocabulary, period, window)
        expected = formulas.cooccurrences(sentences, words, window)
        assert np.array_equal(counts.to_scipy().toarray(), expected)
        assert np.array_equal(counts.row_sums(), expected.sum(axis=1))
        assert len(counts.values) == np.count_nonzero(expected)
        for smoothed in (False, True):
            found = ppmi(corpus, vocabulary, period, window, smoothed=smoothed)
            expected = formulas.ppmi(sentences, words, window, smoothed)
            np.testing.assert_allclose(found.to_scipy().toarray(), expected, atol=1e-5)
            assert (found.values > 0).all()


def test_counts_are_made_once_and_again_when_damaged(text, tmp_path):
    corpus = corpus_of(text, tmp_path / "corpus")
    vocabulary, _ = vocabulary_of(corpus)

    def count():
        return cooccurrences(corpus, vocabulary, 0, 2).to_scipy().toarray()

    expected = count()
    (values,) = corpus.scratch.glob("*/values*")
    made = values.stat().st_mtime_ns
    assert np.array_equal(count(), expected)
    assert values.stat().st_mtime_ns == made
    values.write_bytes(bytes(values.stat().st_size))
    assert np.array_equal(count(), expected)


@pytest.mark.parametrize(("periods", "seeds", "sampling"), [(2, 10, 0.001), (4, 3, 0.01), (2, 17, 0)])
def test_tri_sums_weighted_random_vectors(texts, corpora, periods, seeds, sampling):
    corpus = corpora[periods]
    model = TRI(dim=17, seeds=seeds, sampling=sampling, window=3).fit(corpus)
    vocabulary, words = vocabulary_of(corpus)
    random_vectors = np.zeros((len(words), 17))
    for vector, places in zip(random_vectors, model._places(len(words)), strict=True):
        vector[places] = [1] * (seeds // 2) + [-1] * (seeds - seeds // 2)
    assert (np.count_nonzero(random_vectors, axis=1) == seeds).all()

    counts = np.array([formulas.cooccurrences(sentences, words, 3) for sentences in texts[periods]])
    shares = counts.sum(axis=(0, 2)) / counts.sum()
    weights = np.minimum(1, np.sqrt(sampling / shares)) if sampling else 1
    for matrix, space in zip(counts, model.spaces_, strict=True):
        used = matrix.any(axis=1)
        assert np.array_equal(space.ids, vocabulary.ids[used])
        expected = formulas.unit((matrix[used] * weights) @ random_vectors)
        np.testing.assert_allclose(space.vectors, expected, atol=1e-5)


def test_tri_favours_no_dimension_for_either_sign():
    places = TRI(dim=7, seeds=4)._places(70_000)
    for column in places.T:
        assert np.abs(np.bincount(column) - 10_000).max() < 500


def test_frequency_is_the_difference_of_shares_of_all_tokens(texts, corpora):
    model = MODELS["frequency"]().fit(corpora[4])
    words = words_of(corpora[4], model.ids_)
    first, last = (formulas.uses(texts[4][t], words) / sum(map(len, texts[4][t])) for t in (0, -1))
    np.testing.assert_allclose(model.scores_, np.abs(first - last))
    assert model.similarity_ is None


def test_majority_scores_all_alike(corpus):
    scores = scores_by_word(MODELS["majority"]().fit(corpus, TARGETS), corpus)
    assert {scores[word] for word in TARGETS} == {0}


@pytest.mark.parametrize(("parameters", "window"), [({}, 1), ({"window": 3}, 3)])
def test_count_compares_raw_counts_of_shared_contexts(texts, corpora, parameters, window):
    first, *_, last = texts[4]
    shared = sorted(set().union(*first) & set().union(*last))
    counts = [formulas.cooccurrences(sentences, shared, window) for sentences in (first, last)]
    expected = dict(zip(shared, 1 - formulas.cosines(*counts), strict=True))
    model = MODELS["count"](**parameters).fit(corpora[4])
    assert scores_by_word(model, corpora[4]) == pytest.approx(expected)


@pytest.mark.parametrize("collocates", [3, 100])
def test_collocation_compares_the_strongest_dice_weights(text, corpus, collocates):
    _, words = vocabulary_of(corpus)

    def bag(word, counts, uses):
        dice = [2 * counts[word, other] / (uses[word] + uses[other]) for other in range(len(words))]
        strongest = sorted(range(len(words)), key=lambda other: -dice[other])[:collocates]
        return np.where(np.isin(range(len(words)), strongest), dice, 0)

    periods = [(formulas.cooccurrences(period, words, 5), formulas.uses(period, words)) for period in text]
    expected = {
        word: 1 - formulas.cosines(*(bag(row, *period) for period in periods))
        for row, word in enumerate(words)
        if word not in ("gone", "newcomer")
    }
    model = MODELS["collocation"](collocates=collocates).fit(corpus)
    assert scores_by_word(model, corpus) == pytest.approx(expected)

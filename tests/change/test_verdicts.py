import numpy as np
import pytest

from corpora import corpus_of
from lexshift.change.run import Run
from lexshift.change.threshold_names import parse_threshold
from lexshift.change.verdicts import apply_threshold
from lexshift.change.words import Words
from lexshift.errors import InputError

SCORED = ["a", "b", "c", "d", "x", "y", "rare"]
TARGETS = ["a", "nowhere", "b", "c", "gone", "d"]


@pytest.fixture(scope="module")
def corpus(tmp_path_factory):
    common = ["a b c d x y"] * 5
    return corpus_of([[*common, "rare gone"], [*common, "rare a"]], tmp_path_factory.mktemp("corpus"))


def labels(corpus, name, *runs, targets=TARGETS, **more):
    """Each run is given as the scores of `SCORED`."""
    ids = np.array([corpus.find(word) for word in SCORED])
    runs = [np.array(scores)[np.argsort(ids)] for scores in runs]
    runs = [Run(np.sort(ids), scores, 1 - scores, from_similarity=True) for scores in runs]
    return apply_threshold(corpus, runs, Words.of_targets(corpus, targets), parse_threshold(name), **more)


def changed(labels):
    return ["".join(np.array(TARGETS)[labels]) for labels in labels.changed]


def test_each_run_is_cut_by_itself_without_the_missing_words(corpus):
    found = labels(corpus, "mu", [0.1, 0.2, 0.3, 0.4, 1, 1, 1], [0.9, 0.5, 0.5, 0.5, 0, 0, 0])
    assert found.cuts == pytest.approx([0.25, 0.6])
    assert changed(found) == ["cd", "a"]
    assert np.isnan(found.scores[:, [1, 4]]).all()


def test_the_dictionary_is_the_words_with_five_uses_in_both_periods(corpus):
    found = labels(corpus, "mu:dictionary", [0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 100])
    assert found.cuts == pytest.approx([0.35])
    assert changed(found) == ["d"]


def test_a_pooled_cut_averages_the_datasets_run_by_run(corpus):
    scores = [0.1, 0.2, 0.3, 0.4, 0, 0, 0]
    pool = [np.array([scores[:4]] * 2), np.array([[0.05, np.nan, 0.05, 0.05], [0.4, 0.45, np.nan, 0.5]])]
    found = labels(corpus, "mu:pooled", scores, scores, pool=pool)
    assert found.cuts == pytest.approx([0.15, 0.35])
    assert changed(found) == ["bcd", "d"]


def test_only_the_oracle_reads_gold(corpus):
    scores, gold = [0.1, 0.2, 0.3, 0.4, 0, 0, 0], {"a": 0, "b": 1, "d": 1, "gone": 1}
    assert changed(labels(corpus, "optimal", scores, gold=gold)) == ["bcd"]
    for name, expected in (("mu", "cd"), ("median", "cd"), ("mu-sigma", "d"), ("fixed:0.65", "d")):
        assert changed(labels(corpus, name, scores, gold=gold)) == [expected]


@pytest.mark.parametrize("gold", [None, {"gone": 1}])
def test_the_oracle_is_refused_without_gold_for_a_scored_word(corpus, gold):
    with pytest.raises(InputError, match="gold"):
        labels(corpus, "optimal", [0.1] * 7, gold=gold)


def test_targets_without_any_score_are_refused(corpus):
    with pytest.raises(InputError, match="No target"):
        labels(corpus, "fixed:0.5", [0.1] * 7, targets=["gone", "nowhere"])


def test_the_table_averages_the_runs_and_needs_a_majority_to_say_changed(corpus):
    runs = [0.1, 0.4, 0.6, 0.9, 0, 0, 0], [0.1, 0.8, 0.8, 0.9, 0, 0, 0]
    table = labels(corpus, "fixed:0.5", *runs).table(corpus)
    assert list(table)[:6] == ["word", "similarity", "score", "changed", "count_1", "count_2"]
    assert table.word.tolist() == ["d", "c", "b", "a", "nowhere", "gone"]
    assert table.changed.tolist() == [1, 1, 0, 0, 0, 0]
    assert table.count_1.tolist() == [5, 5, 5, 5, 0, 1]
    assert table.count_2.tolist() == [5, 5, 5, 6, 0, 0]
    expected = [
        [0.1, 0.9, 0, 1],
        [0.3, 0.7, 0.1, 1],
        [0.4, 0.6, 0.2, 0.5],
        [0.9, 0.1, 0, 0],
        *[[np.nan] * 4] * 2,
    ]
    np.testing.assert_allclose(table[["similarity", "score", "score_std", "changed_share"]], expected)

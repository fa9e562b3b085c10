import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.stats import spearmanr
from sklearn import metrics

from lexshift.change.evaluation import binary_metrics, frequency_bands, retrieval_metrics, spearman

seeded = settings(derandomize=True, database=None, deadline=None, max_examples=60)


def columns(element):
    return st.lists(st.tuples(element, element), min_size=1).map(lambda rows: np.array(rows).T)


@seeded
@given(columns(st.booleans()))
def test_binary_metrics_equal_scikit_learns(pair):
    changed, gold = pair
    *expected, _ = metrics.precision_recall_fscore_support(gold, changed, average="binary", zero_division=0)
    expected = dict(zip(["precision", "recall", "f1"], expected, strict=True))
    expected["accuracy"] = metrics.accuracy_score(gold, changed)
    assert binary_metrics(changed, gold) == pytest.approx(expected)


@pytest.mark.filterwarnings("ignore:An input array is constant")
@seeded
@given(columns(st.sampled_from([0.0, 0.5]) | st.floats(-9, 9)))
def test_spearman_equals_scipys_and_is_none_where_that_is_undefined(pair):
    expected = spearmanr(*pair).statistic
    assert spearman(*pair) == (None if np.isnan(expected) else pytest.approx(expected))


def test_a_word_without_a_score_ranks_as_the_median():
    gold = np.array([4.0, 1, 3, 2])
    assert spearman(np.array([np.nan, 1, 2, 90]), gold) == pytest.approx(spearmanr([2, 1, 2, 90], gold)[0])
    assert spearman(np.full(4, np.nan), gold) is None


def test_retrieval_metrics_equal_scikit_learns_and_count_words_that_were_not_ranked():
    hits = np.random.default_rng(0).random(60) < 0.3
    average = metrics.average_precision_score(hits, -np.arange(60))
    expected = {"precision_at_10": hits[:10].mean(), "precision_at_50": hits[:50].mean()}
    assert retrieval_metrics(hits, hits.sum()) == pytest.approx({**expected, "average_precision": average})
    assert retrieval_metrics(hits, 2 * hits.sum())["average_precision"] == pytest.approx(average / 2)
    assert retrieval_metrics(np.zeros(3, bool), 0) == {"average_precision": 0}


def test_frequency_bands_hold_what_their_names_say():
    bands = frequency_bands(np.array([0, 1, 19, 20, 99, 100, 999, 1000, 10**9]))
    assert bands.tolist() == ["", *np.repeat(["1-19", "20-99", "100-999", "1000-up"], 2)]

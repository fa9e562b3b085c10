from itertools import product

import numpy as np
import pytest
from scipy.stats import binom, binomtest, spearmanr

from lexshift.compare import statistics


def test_the_interval_of_one_run_is_the_binomial_one():
    correct = np.array([1.0] * 30 + [0.0] * 10)
    interval = statistics.interval(statistics.resampled_accuracy(correct))
    assert interval == pytest.approx(binom.ppf([0.025, 0.975], 40, 0.75) / 40, abs=0.026)


def test_spearman_of_a_resample_is_that_of_the_drawn_words():
    rng = np.random.default_rng(1)
    gold = rng.integers(5, size=25).astype(float)
    scores = np.round(gold + rng.normal(0, 2, (3, 25)))[[0, 1, 1, 2]]  # ties, and a repeated run
    resampled = statistics.resampled_spearman(scores, gold)
    for value, counts in zip(resampled[:20], statistics.resamples(25), strict=False):
        drawn = np.repeat(np.arange(25), counts.astype(int))
        assert value == pytest.approx(np.mean([spearmanr(run[drawn], gold[drawn])[0] for run in scores]))


def test_a_resample_with_constant_gold_is_left_out():
    gold = np.array([0.0, 0, 0, 0, 1])
    resampled = statistics.resampled_spearman(gold[None], gold)
    assert np.isnan(resampled).any()
    assert statistics.interval(resampled) == pytest.approx((1, 1))


def test_sign_flips_of_single_runs_are_mcnemars_exact_test():
    counts = [(9, 1), (5, 5), (3, 12), (1, 0)]
    differences = np.array([[1.0] * won + [-1.0] * lost + [0.0] * (30 - won - lost) for won, lost in counts])
    expected = [binomtest(won, won + lost).pvalue for won, lost in counts]
    assert statistics.sign_flip_p(differences) == pytest.approx(expected, abs=0.002)


def test_sign_flips_of_shares_equal_a_full_enumeration():
    shares = np.array([0.1, 0.3, -0.2, 0.7, 0.1, 1, -0.4, 0.6])
    sums = [round(abs(np.dot(signs, shares)), 6) for signs in product((1, -1), repeat=8)]
    assert statistics.sign_flip_p(shares[None]) == pytest.approx([np.mean(np.array(sums) >= 2.2)], abs=0.005)


def test_holm():
    assert statistics.holm(np.array([0.04, 0.01, 0.03, 0.6])) == pytest.approx([0.09, 0.04, 0.09, 0.6])
    assert statistics.holm(np.array([0.6, 0.7])) == pytest.approx([1, 1])


def test_equally_good_rankings_are_seldom_told_apart():
    rng, p = np.random.default_rng(0), []
    for _ in range(200):
        gold = rng.normal(size=30)
        one, other = gold + rng.normal(0, 1.5, (2, 1, 30))
        resampled = statistics.resampled_spearman(one, gold) - statistics.resampled_spearman(other, gold)
        p.append(
            statistics.bootstrap_p(spearmanr(one[0], gold)[0] - spearmanr(other[0], gold)[0], resampled, 30)
        )
    assert 0.01 <= np.mean(np.array(p) <= 0.05) <= 0.08
    assert statistics.bootstrap_p(0, np.zeros(100), 30) == 1

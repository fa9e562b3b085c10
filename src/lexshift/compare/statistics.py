"""Intervals and paired tests over target words. All are seeded."""

from collections.abc import Sequence
from functools import lru_cache

import numpy as np
from scipy.special import stdtr

from lexshift.change.run import Floats

LEVEL = 0.05
RESAMPLES = 2_000

_FLIPS = 100_000  # enough for a p-value to survive the correction for thousands of pairs
_FLIPS_AT_A_TIME = 2_000


@lru_cache(maxsize=8)
def resamples(words: int) -> Floats:
    """How often each resample draws each word. All models share the resamples, so tests are paired."""
    draws = np.random.default_rng(0).multinomial(words, np.full(words, 1 / words), RESAMPLES)
    return draws.astype(np.float64)


def resampled_accuracy(correct: Floats) -> Floats:
    """`correct` is each word's share of runs that label it rightly."""
    return resamples(len(correct)) @ correct / len(correct)


def resampled_spearman(scores: Floats, gold: Floats) -> Floats:
    """In each resample, the mean correlation of the runs (rows); NaN where a side is constant."""
    weights = resamples(len(gold))
    gold_ranks = _unit_ranks(gold, weights) * weights
    distinct, repeats = np.unique(scores, axis=0, return_counts=True)
    correlations = [np.einsum("ij,ij->i", _unit_ranks(run, weights), gold_ranks) for run in distinct]
    return np.asarray(np.average(correlations, axis=0, weights=repeats))


def interval(resampled: Floats) -> tuple[float, float]:
    low, high = np.nanquantile(resampled, [LEVEL / 2, 1 - LEVEL / 2])
    return float(low), float(high)


def interval_of_mean(datasets: Sequence[Floats]) -> tuple[float, float]:
    """The interval of the mean accuracy, with each dataset's words resampled independently."""
    # Datasets of the same size get the same resamples. Rolling the resamples makes them independent.
    resampled = [np.roll(resampled_accuracy(correct), place) for place, correct in enumerate(datasets)]
    return interval(np.mean(resampled, axis=0))


def sign_flip_p(differences: Floats) -> Floats:
    """A sign-flip test for each row of differences: how often random signs give a sum as far from zero."""
    rng, reached = np.random.default_rng(0), np.zeros(len(differences))
    observed = np.abs(differences.sum(axis=1)) - 1e-9  # a tie counts, however it is rounded
    for _ in range(_FLIPS // _FLIPS_AT_A_TIME):
        signs = rng.integers(2, size=(_FLIPS_AT_A_TIME, differences.shape[1]), dtype=np.int8) * 2.0 - 1
        reached += (np.abs(signs @ differences.T) >= observed).sum(axis=0)
    return (reached + 1) / (_FLIPS + 1)


def bootstrap_p(difference: float, resampled: Floats, words: int) -> float:
    """A t-test of a difference against its deviation over the resamples."""
    error = float(np.nanstd(resampled))
    return float(2 * stdtr(words - 1, -abs(difference) / error)) if error > 1e-9 else 1.0


def holm(p: Floats) -> Floats:
    """Holm's correction of p-values, which controls the family-wise error rate."""
    order, corrected = np.argsort(p, kind="stable"), np.empty(len(p))
    corrected[order] = np.maximum.accumulate(p[order] * np.arange(len(p), 0, -1))
    return np.minimum(corrected, 1)


def _unit_ranks(values: Floats, weights: Floats) -> Floats:
    """Each word's rank in each resample, centred and of unit length. Ranking by counts saves the sorting."""
    _, group, sizes = np.unique(values, return_inverse=True, return_counts=True)
    tied = np.add.reduceat(weights[:, np.argsort(group)], np.cumsum(sizes) - sizes, axis=1)
    ranks = np.cumsum(tied, axis=1) - tied / 2 - len(values) / 2
    with np.errstate(invalid="ignore", divide="ignore"):
        length = np.sqrt((tied * ranks**2).sum(axis=1, keepdims=True))
        return np.asarray((ranks / np.where(length > 0, length, np.nan))[:, group])

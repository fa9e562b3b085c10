"""The rules that cut a list of scores in two. Each is a pure function, and higher scores mean more change."""

import math
import warnings
from collections.abc import Callable
from functools import wraps
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from lexshift.change.run import Floats
from lexshift.errors import InputError

Mask = NDArray[np.bool_]

_GAMMA_QUANTILE = 0.75


class Decision(NamedTuple):
    """Which words changed, and the score above which they did."""

    changed: Mask
    cut: float

    @classmethod
    def above(cls, scores: Floats, cut: float) -> "Decision":
        return cls(scores > cut, cut)

    @classmethod
    def of_calls(cls, scores: Floats, changed: Mask) -> "Decision":
        """Calls need not follow the scores' order, so this cut is only the one that calls as many."""
        return cls(changed, float(np.quantile(scores, 1 - changed.mean())))


def _on_any_scale(rule: Callable[..., Any]) -> Callable[..., float]:
    @wraps(rule)
    def cut(scores: Floats, **options: float) -> float:
        if _all_equal(scores):  # these single out no word, however their mean is rounded
            return float(scores.max())
        return float(rule(scores / _unit(scores), **options)) * _unit(scores)

    return cut


@_on_any_scale
def gaussian(scores: Floats, factor: float) -> float:
    return float(scores.mean() + factor * scores.std())


median = _on_any_scale(np.median)


def gamma(distances: Floats) -> float:
    """Zhou and Li 2020: the upper quartile of a Gamma distribution fitted by maximum likelihood."""
    if distances.min() < -1e-6:  # less is a rounding error
        raise InputError(
            f"The threshold gamma needs distances, and {distances.min():.3g} is below 0. Try mu."
        )
    return _gamma_quantile(np.maximum(distances, 0))


@_on_any_scale
def _gamma_quantile(distances: Floats) -> float:
    from scipy import stats

    distances = np.maximum(distances, 1e-9 * distances.max())
    if distances.std() < 1e-5 * abs(distances.mean()):  # the fit fails, but the curve is then a Gaussian
        return float(distances.mean() + 0.6745 * distances.std())
    return float(stats.gamma.ppf(_GAMMA_QUANTILE, *stats.gamma.fit(distances, floc=0)))


def mixture(scores: Floats) -> Mask:
    """Cassotti et al. 2020 (GM-CTSC): two Gaussians, of which the one with the higher scores is "changed"."""
    from sklearn.mixture import GaussianMixture

    if _all_equal(scores):
        return np.zeros(len(scores), bool)
    scaled = scores / _unit(scores)
    standard = ((scaled - scaled.mean()) / scaled.std())[:, None]
    with warnings.catch_warnings(action="ignore"):  # a slow convergence still gives a usable answer
        fitted = GaussianMixture(2, reg_covar=1e-3, n_init=5, random_state=0).fit(standard)
    return np.asarray(fitted.predict(standard) == fitted.means_.argmax())


def oracle(scores: Floats, gold: Mask) -> Decision:
    """The cut with the best accuracy, "none" and "all" included; of equally good ones, the strictest."""
    distinct = np.unique(scores)
    cuts = np.concatenate([[np.nextafter(distinct[0], -np.inf)], distinct])
    stable_below = np.searchsorted(np.sort(scores[~gold]), cuts, side="right")
    changed_below = np.searchsorted(np.sort(scores[gold]), cuts, side="right")
    best = len(cuts) - 1 - int(np.argmax((stable_below - changed_below)[::-1]))
    cut = cuts[best]
    if 0 < best < len(distinct) and (midway := cut / 2 + cuts[best + 1] / 2) < cuts[best + 1]:
        cut = max(cut, midway)  # halving rounds, and the cut must stay between its two scores
    return Decision.above(scores, float(cut))


def discovery_cut(p: Floats, level: float, words: int) -> float:
    """The p-value up to which Benjamini and Hochberg's procedure keeps these, among so many words."""
    cuts = level * np.arange(1, len(p) + 1) / max(words, 1)
    return float(cuts[np.sort(p) <= cuts].max(initial=level / max(words, 1)))


def _unit(scores: Floats) -> float:
    """A power of two near the largest score. Dividing by it is exact, and keeps squares within range."""
    return math.ldexp(0.5, math.frexp(np.abs(scores).max())[1])


def _all_equal(scores: Floats) -> bool:
    return bool(np.ptp(scores) <= 1e-12 * np.abs(scores).max())

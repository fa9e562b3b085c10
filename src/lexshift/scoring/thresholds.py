"""Thresholds: their names, and the rules that cut a list of scores in two.

Names speak of similarity, as the paper does: `mu-sigma` calls a word changed below the mean similarity less
one deviation. The code speaks of scores, where higher means more change, so there the signs are mirrored.
"""

import math
import re
import warnings
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from lexshift.errors import InputError, unknown
from lexshift.scoring.run import Floats

_NUMBER = r"(?:\d+\.?\d*|\.\d+)(?:e[+-]?\d+)?"
_GAUSSIAN = re.compile(rf"mu(?:([+-])({_NUMBER})?\*?sigma)?")
_POPULATIONS = ("targets", "dictionary", "pooled")
_GAMMA_QUANTILE = 0.75
_FEWEST_FOR_MIXTURE = 4


class Decision(NamedTuple):
    """Which words changed, and the score above which they did."""

    changed: NDArray[np.bool_]
    cut: float


@dataclass(frozen=True)
class Threshold:
    """A parsed name. `value` is a Gaussian's factor, a fixed cut, or the level of `calibrated`."""

    name: str
    rule: str
    value: float | None = None
    population: str = "targets"

    @classmethod
    def parse(cls, text: str) -> "Threshold":
        spelled = text.lower().translate(str.maketrans({"μ": "mu", "σ": "sigma", "−": "-", " ": ""}))
        head, _, tail = spelled.partition(":")
        if head == "fixed" or (head == "calibrated" and tail):
            if not re.fullmatch(f"-?{_NUMBER}", tail) or not math.isfinite(float(tail)):
                raise InputError(f"The threshold {text!r} needs a number after a colon, as in {head}:0.1.")
            value = _rounded(tail)
            if head == "calibrated" and not 0 < value < 1:
                raise InputError(f"The level in {text!r} must lie between 0 and 1, as in calibrated:0.05.")
            return cls(f"{head}:{value:.12g}", head, value)
        gaussian = _GAUSSIAN.fullmatch(head)
        if (not gaussian and head not in (*_CUTS, *_OTHER_RULES)) or head == "gaussian":
            raise unknown("threshold", text, NAMES)
        if tail and not gaussian and head != "median":
            raise InputError(f"The threshold {head!r} takes nothing after a colon. Write just {head}.")
        if tail and tail not in _POPULATIONS:
            raise unknown("set of words to fit on", tail, _POPULATIONS)
        suffix = f":{tail}" if tail not in ("", "targets") else ""
        if not gaussian:
            return cls(head + suffix, head, None, tail or "targets")
        sign, size = gaussian[1], _rounded(gaussian[2] or "1") if gaussian[1] else 0.0
        if not math.isfinite(size):
            raise InputError(f"The factor in the threshold {text!r} is too large. Try mu-2sigma.")
        name = f"mu{sign}{'' if size == 1 else f'{size:.12g}'}sigma" if size else "mu"
        return cls(name + suffix, "gaussian", size if sign == "-" else -size, tail or "targets")

    @property
    def is_oracle(self) -> bool:
        return self.rule == "optimal"

    @property
    def needs_dictionary(self) -> bool:
        return self.rule == "calibrated" or self.population == "dictionary"

    def decide(self, scores: Floats, *, from_similarity: bool, samples: Sequence[Floats] = ()) -> Decision:
        """Label finite scores. The cut is the mean of those fitted on `samples`, by default the scores."""
        if self.rule == "gmm":
            return _mixture(self._enough(scores, _FEWEST_FOR_MIXTURE))
        if self.rule == "fixed":
            assert self.value is not None
            cut = 1 - self.value if from_similarity else self.value
        elif self.rule in _CUTS:
            fewest, fit = _CUTS[self.rule]
            cut = float(
                np.mean([self._fit(fit, self._enough(sample, fewest)) for sample in samples or [scores]])
            )
        else:
            needs = "gold labels" if self.is_oracle else "the dictionary's scores and counts"
            raise InputError(
                f"The threshold {self.name} needs {needs}, which a list of scores lacks. Try mu."
            )
        return Decision(scores > cut, cut)

    def require(self, words: int) -> None:
        """Refuse, before any training, a number of words that this rule cannot be fitted on."""
        if self.population == "targets" and (self.rule in _CUTS or self.rule == "gmm"):
            self._enough(np.empty(words), _CUTS[self.rule][0] if self.rule in _CUTS else _FEWEST_FOR_MIXTURE)

    def _fit(self, fit: Callable[[Floats, float], float], sample: Floats) -> float:
        if self.rule == "gamma":
            sample = _as_distances(sample)
        if _all_equal(
            sample
        ):  # these single out no word, whatever the rule and however their mean is rounded
            return float(sample.max())
        unit = _unit(sample)
        return fit(sample / unit, self.value or 0) * unit

    def _enough(self, sample: Floats, fewest: int) -> Floats:
        if len(sample) < fewest:
            raise InputError(
                f"The threshold {self.name} needs at least {fewest} words with a score, not {len(sample)}. "
                "Give more targets, or use calibrated, mu-sigma:dictionary or a cut such as fixed:0.5."
            )
        return sample


def oracle(scores: Floats, gold: NDArray[np.bool_]) -> Decision:
    """The cut with the best accuracy, "none" and "all" included; of equally good ones, the strictest."""
    distinct = np.unique(scores)
    cuts = np.concatenate([[np.nextafter(distinct[0], -np.inf)], distinct])
    stable_below = np.searchsorted(np.sort(scores[~gold]), cuts, side="right")
    changed_below = np.searchsorted(np.sort(scores[gold]), cuts, side="right")
    best = len(cuts) - 1 - int(np.argmax((stable_below - changed_below)[::-1]))
    cut = cuts[best]
    if 0 < best < len(distinct) and (midway := cut / 2 + cuts[best + 1] / 2) < cuts[best + 1]:
        cut = max(cut, midway)  # halving rounds, and the cut must stay between its two scores
    return Decision(scores > cut, float(cut))


def _rounded(number: str) -> float:
    """To the digits that a name shows, so that one name is one threshold."""
    return float(f"{float(number):.12g}")


def _unit(scores: Floats) -> float:
    """A power of two near the largest score. Dividing by it is exact, and keeps squares within range."""
    return math.ldexp(0.5, math.frexp(np.abs(scores).max())[1])


def _as_distances(scores: Floats) -> Floats:
    if scores.min() < -1e-6:  # less is a rounding error
        raise InputError(f"The threshold gamma needs distances, and {scores.min():.3g} is below 0. Try mu.")
    return np.maximum(scores, 0)


def _all_equal(scores: Floats) -> bool:
    return bool(np.ptp(scores) <= 1e-12 * np.abs(scores).max())


def _gaussian(scores: Floats, factor: float) -> float:
    return float(scores.mean() + factor * scores.std())


def _median(scores: Floats, _: float) -> float:
    return float(np.median(scores))


def _gamma(distances: Floats, _: float) -> float:
    """Zhou and Li 2020: the upper quartile of a Gamma distribution fitted by maximum likelihood."""
    from scipy.stats import gamma

    distances = np.maximum(distances, 1e-9 * distances.max())
    if distances.std() < 1e-5 * abs(distances.mean()):  # the fit fails, but the curve is then a Gaussian
        return _gaussian(distances, 0.6745)
    return float(gamma.ppf(_GAMMA_QUANTILE, *gamma.fit(distances, floc=0)))


def _mixture(scores: Floats) -> Decision:
    """Cassotti et al. 2020 (GM-CTSC): two Gaussians, of which the one with the higher scores is "changed".

    With unequal variances the labels need not follow the scores' order; the cut is then only a summary.
    """
    from sklearn.mixture import GaussianMixture

    changed = np.zeros(len(scores), bool)
    if not _all_equal(scores):
        scaled = scores / _unit(scores)
        standard = ((scaled - scaled.mean()) / scaled.std())[:, None]
        with warnings.catch_warnings(action="ignore"):  # a slow convergence still gives a usable split
            mixture = GaussianMixture(2, reg_covar=1e-3, n_init=5, random_state=0).fit(standard)
        changed = mixture.predict(standard) == mixture.means_.argmax()
    return Decision(changed, float(np.quantile(scores, 1 - changed.mean())))


_CUTS: dict[str, tuple[int, Callable[[Floats, float], float]]] = {
    # rule: the fewest scores that it can be fitted on, and its cut
    "gaussian": (3, _gaussian),
    "median": (2, _median),
    "gamma": (3, _gamma),
}
_OTHER_RULES = ("gmm", "calibrated", "optimal")
NAMES = ("mu-sigma", "mu", "mu+sigma", "mu-0.5sigma", *list(_CUTS)[1:], "fixed:0.7", *_OTHER_RULES)

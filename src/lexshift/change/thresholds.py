"""Thresholds: their names, and the rules that cut a list of scores in two.

Names speak of similarity, as the paper does: `mu-sigma` calls a word changed below the mean similarity less
one deviation. The code speaks of scores, where higher means more change, so there the signs are mirrored.
"""

import math
import re
import textwrap
import warnings
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from lexshift import plugins
from lexshift.change.run import Floats
from lexshift.errors import InputError, unknown

_NUMBER = r"(?:\d+\.?\d*|\.\d+)(?:e[+-]?\d+)?"
_GAUSSIAN = re.compile(rf"mu(?:([+-])({_NUMBER})?\*?sigma)?")
_POPULATIONS = ("targets", "dictionary", "pooled")
_GAMMA_QUANTILE = 0.75
_ENTRY_POINTS = "lexshift.thresholds"

Fit = Callable[[Floats], Any]


class Decision(NamedTuple):
    """Which words changed, and the score above which they did."""

    changed: NDArray[np.bool_]
    cut: float


@dataclass(frozen=True)
class Threshold:
    """A way to decide from scores which words changed. `parse` makes one; its fields say what it needs.

    Attributes
    ----------
    fit : takes scores, and gives a cut or a label for each. None if the rule needs more than scores.
    fewest : the number of scores that `fit` needs.
    population : whose scores `fit` is given: the targets', the dictionary's, or every dataset's targets'.
    value : a fixed cut, or the level of a calibrated threshold.
    limits : for `senses`, the most uses of a sense that is absent, and the fewest of one that is present.
    revision : for a user's function, a string that changes when the function does.
    """

    name: str
    fit: Fit | None = field(default=None, compare=False)
    fewest: int = 1
    population: str = "targets"
    value: float | None = None
    is_gaussian: bool = False
    is_calibrated: bool = False
    tests_chance: bool = False
    is_oracle: bool = False
    needs_senses: bool = False
    limits: tuple[int, int] | None = None
    revision: str = ""

    @classmethod
    def parse(cls, text: str | Fit) -> "Threshold":
        """The threshold with this name, in any spelling, or for a user's function."""
        text = text.strip() if isinstance(text, str) else plugins.register(text)
        spelled = text.lower().translate(str.maketrans({"μ": "mu", "σ": "sigma", "−": "-", " ": ""}))
        head, _, tail = spelled.partition(":")
        if head == "fixed" or (tail and head in _PLAIN and _PLAIN[head].is_calibrated):
            return _with_value(text, head, tail)
        if head == "senses" and tail:
            return _with_limits(text, tail)
        if gaussian := _GAUSSIAN.fullmatch(head):
            return _gaussian_threshold(text, *gaussian.groups()).fitted_on(tail)
        if head in _PLAIN:
            if tail and head != "median":
                raise InputError(f"The threshold {head!r} takes nothing after a colon. Write just {head}.")
            return _PLAIN[head].fitted_on(tail)
        if head in (installed := plugins.installed(_ENTRY_POINTS)):
            return _users_threshold(head, installed[head]).fitted_on(tail)
        if tail and tail not in _POPULATIONS:
            name, population = ":".join(text.split(":")[:2]), tail.partition(":")[2]
            return _users_threshold(name, name).fitted_on(population)
        raise unknown("threshold", text, (*NAMES, *installed))

    def fitted_on(self, population: str) -> "Threshold":
        if population in ("", "targets"):
            return self
        if population not in _POPULATIONS:
            raise unknown("set of words to fit on", population, _POPULATIONS)
        return replace(self, name=f"{self.name}:{population}", population=population)

    @property
    def needs_dictionary(self) -> bool:
        return self.is_calibrated or self.population == "dictionary"

    @property
    def is_pooled(self) -> bool:
        return self.population == "pooled"

    @property
    def shown_beside(self) -> list["Threshold"]:
        """Those whose cuts are drawn with this one's: for a Gaussian threshold, the paper's three."""
        return [self.parse(name).fitted_on(self.population) for name in NAMES[:3] if self.is_gaussian]

    def check(self, words: int, *, scores_dictionary: bool = True) -> None:
        """Refuse, before any training, too few words to fit on, or a model that scores too few."""
        if self.needs_dictionary and not scores_dictionary:
            raise InputError(
                f"The threshold {self.name} needs scores for the whole dictionary, and this model scores "
                "only targets. Choose another, such as mu-sigma."
            )
        if self.population == "targets":
            self._check_size(words)

    def check_senses(self, finds_senses: bool) -> None:
        """Refuse a rule about senses for a model that finds none."""
        if self.needs_senses and not finds_senses:
            raise InputError(f"The threshold {self.name} needs a model that finds senses. Use contextual.")

    def check_stands_alone(self) -> None:
        """Refuse a threshold that only an experiment can apply."""
        if self.is_oracle or self.is_pooled:
            needs = "gold labels" if self.is_oracle else "several datasets"
            raise InputError(
                f"The threshold {self.name} needs {needs}. Use it in an experiment: `lexshift run`."
            )

    def decide(self, scores: Floats, *, from_similarity: bool, samples: Sequence[Floats] = ()) -> Decision:
        """Label finite scores. The cut is the mean of those fitted on `samples`, by default the scores."""
        self.check_senses(False)
        if self.is_oracle or self.is_calibrated:
            needs = "gold labels" if self.is_oracle else "the dictionary's scores and counts"
            raise InputError(
                f"The threshold {self.name} needs {needs}, which a list of scores lacks. Try mu."
            )
        if self.value is not None:
            cut = 1 - self.value if from_similarity else self.value
            return Decision(scores > cut, cut)
        answers = [self._answer(sample) for sample in samples or [scores]]
        if answers[0].ndim:  # labels need not follow the scores' order, so their cut is only a summary
            return Decision(answers[0], float(np.quantile(scores, 1 - answers[0].mean())))
        cut = float(np.mean(answers))
        return Decision(scores > cut, cut)

    def _answer(self, sample: Floats) -> NDArray[Any]:
        assert self.fit is not None
        self._check_size(len(sample))
        answer = np.asarray(self.fit(sample.copy()))
        is_cut = answer.ndim == 0 and answer.dtype.kind in "fiu" and np.isfinite(answer)
        are_labels = answer.dtype == bool and answer.shape == sample.shape and self.population == "targets"
        if not (is_cut or are_labels):
            raise InputError(
                f"The threshold {self.name} returned {textwrap.shorten(repr(answer.tolist()), 60)}. It "
                "should return a finite cut or, when fitted on the targets, True or False for each score."
            )
        return answer

    def _check_size(self, words: int) -> None:
        if words < self.fewest:
            raise InputError(
                f"The threshold {self.name} needs at least {self.fewest} words with a score, not {words}. "
                "Give more targets, or use calibrated, mu-sigma:dictionary or a cut such as fixed:0.5."
            )


def _with_value(text: str, rule: str, number: str) -> Threshold:
    if not re.fullmatch(f"-?{_NUMBER}", number) or not math.isfinite(value := _rounded(number)):
        raise InputError(f"The threshold {text!r} needs a number after a colon, as in {rule}:0.1.")
    threshold = replace(_PLAIN.get(rule, Threshold(rule)), name=f"{rule}:{value:.12g}", value=value)
    if threshold.is_calibrated and not 0 < value < 1:
        raise InputError(f"The level in {text!r} must lie between 0 and 1, as in {rule}:0.05.")
    return threshold


def _with_limits(text: str, numbers: str) -> Threshold:
    found = re.fullmatch(r"(\d{1,6})-(\d{1,6})", numbers)
    if not found or (k := int(found[1])) >= (n := int(found[2])):
        raise InputError(f"The threshold {text!r} needs a smaller and a larger count, as in senses:2-5.")
    return replace(_PLAIN["senses"], name=f"senses:{k}-{n}", limits=(k, n))


def _gaussian_threshold(text: str, sign: str | None, number: str | None) -> Threshold:
    size = _rounded(number or "1") if sign else 0.0
    if not math.isfinite(size):
        raise InputError(f"The factor in the threshold {text!r} is too large. Try mu-2sigma.")
    name = f"mu{sign}{'' if size == 1 else f'{size:.12g}'}sigma" if size else "mu"
    fit = partial(_cut, partial(_gaussian, factor=size if sign == "-" else -size))
    return Threshold(name, fit, fewest=3, is_gaussian=True)


def _users_threshold(name: str, address: str) -> Threshold:
    if not callable(function := plugins.load(address)):
        raise InputError(f"{name} is not a threshold. Give a function that takes scores and returns a cut.")
    return Threshold(name, function, revision=plugins.revision_of(function))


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


def _cut(rule: Callable[[Floats], Any], scores: Floats) -> float:
    if _all_equal(scores):  # these single out no word, whatever the rule and however their mean is rounded
        return float(scores.max())
    unit = _unit(scores)
    return float(rule(scores / unit)) * unit


def _gamma_cut(scores: Floats) -> float:
    if scores.min() < -1e-6:  # less is a rounding error
        raise InputError(f"The threshold gamma needs distances, and {scores.min():.3g} is below 0. Try mu.")
    return _cut(_gamma, np.maximum(scores, 0))


def _all_equal(scores: Floats) -> bool:
    return bool(np.ptp(scores) <= 1e-12 * np.abs(scores).max())


def _gaussian(scores: Floats, factor: float) -> float:
    return float(scores.mean() + factor * scores.std())


def _gamma(distances: Floats) -> float:
    """Zhou and Li 2020: the upper quartile of a Gamma distribution fitted by maximum likelihood."""
    from scipy.stats import gamma

    distances = np.maximum(distances, 1e-9 * distances.max())
    if distances.std() < 1e-5 * abs(distances.mean()):  # the fit fails, but the curve is then a Gaussian
        return _gaussian(distances, 0.6745)
    return float(gamma.ppf(_GAMMA_QUANTILE, *gamma.fit(distances, floc=0)))


def _mixture(scores: Floats) -> NDArray[np.bool_]:
    """Cassotti et al. 2020 (GM-CTSC): two Gaussians, of which the one with the higher scores is "changed"."""
    from sklearn.mixture import GaussianMixture

    changed = np.zeros(len(scores), bool)
    if not _all_equal(scores):
        scaled = scores / _unit(scores)
        standard = ((scaled - scaled.mean()) / scaled.std())[:, None]
        with warnings.catch_warnings(action="ignore"):  # a slow convergence still gives a usable split
            mixture = GaussianMixture(2, reg_covar=1e-3, n_init=5, random_state=0).fit(standard)
        changed = mixture.predict(standard) == mixture.means_.argmax()
    return changed


_PLAIN = {
    threshold.name: threshold
    for threshold in (
        Threshold("median", partial(_cut, np.median), fewest=2),
        Threshold("gamma", _gamma_cut, fewest=3),
        Threshold("gmm", _mixture, fewest=4),
        Threshold("calibrated", is_calibrated=True),
        Threshold("confirmed", is_calibrated=True, tests_chance=True),
        Threshold("senses", needs_senses=True),
        Threshold("optimal", is_oracle=True),
    )
}
NAMES = ("mu-sigma", "mu", "mu+sigma", "mu-0.5sigma", "fixed:0.7", *_PLAIN)

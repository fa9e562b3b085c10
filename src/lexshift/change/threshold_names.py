"""The names of thresholds.

They speak of similarity, as the paper does: `mu-sigma` calls a word changed below the mean similarity less
one deviation. The code speaks of scores, where higher means more change, so there the signs are mirrored.
"""

import math
import re
from dataclasses import replace
from functools import partial

from lexshift import plugins
from lexshift.change import cuts
from lexshift.change.thresholds import Calibrated, Confirmed, Fit, Fitted, Fixed, Oracle, SenseRule, Threshold
from lexshift.errors import InputError, unknown

_NUMBER = r"(?:\d+\.?\d*|\.\d+)(?:e[+-]?\d+)?"
_GAUSSIAN = re.compile(rf"mu(?:([+-])({_NUMBER})?\*?sigma)?")
_POPULATIONS = ("targets", "dictionary", "pooled")
_ENTRY_POINTS = "lexshift.thresholds"
_MEDIAN = Fitted("median", cuts.median, "the median of {}", fewest=2)
_PLAIN = {
    threshold.name: threshold
    for threshold in (
        _MEDIAN,
        Fitted("gamma", cuts.gamma, "the upper quartile of a Gamma distribution fitted to {}", fewest=3),
        Fitted("gmm", cuts.mixture, "the border between two Gaussians fitted to {}", fewest=4),
        Calibrated("calibrated"),
        Confirmed("confirmed"),
        SenseRule("senses"),
        Oracle("optimal"),
    )
}
_PAPERS = ("mu-sigma", "mu", "mu+sigma")
NAMES = (*_PAPERS, "mu-0.5sigma", "fixed:0.7", *_PLAIN)


def parse_threshold(text: str | Fit) -> Threshold:
    """The threshold with this name, in any spelling, or for a user's function."""
    text = text.strip() if isinstance(text, str) else plugins.register(text)
    spelled = text.lower().translate(str.maketrans({"μ": "mu", "σ": "sigma", "−": "-", " ": ""}))
    head, _, tail = spelled.partition(":")
    if gaussian := _GAUSSIAN.fullmatch(head):
        return _fitted_on(_gaussian(text, *gaussian.groups()), tail)
    if head == "fixed":
        return Fixed(f"fixed:{(value := _number(text, head, tail)):.12g}", value)
    if head in _PLAIN:
        return _with_argument(text, _PLAIN[head], tail) if tail else _PLAIN[head]
    if head in (installed := plugins.installed(_ENTRY_POINTS)):
        return _fitted_on(_users_function(head, installed[head]), tail)
    if tail and tail not in _POPULATIONS:
        name, population = ":".join(text.split(":")[:2]), tail.partition(":")[2]
        return _fitted_on(_users_function(name, name), population)
    raise unknown("threshold", text, (*NAMES, *installed))


def shown_beside(threshold: Threshold) -> list[Threshold]:
    """Those whose cuts are drawn with this one's: for a Gaussian threshold, the paper's three."""
    head, colon, population = threshold.name.partition(":")
    return [parse_threshold(name + colon + population) for name in _PAPERS if _GAUSSIAN.fullmatch(head)]


def _with_argument(text: str, plain: Threshold, argument: str) -> Threshold:
    if plain is _MEDIAN:
        return _fitted_on(_MEDIAN, argument)
    if isinstance(plain, Calibrated):
        if not 0 < (level := _number(text, plain.name, argument)) < 1:
            raise InputError(f"The level in {text!r} must lie between 0 and 1, as in {plain.name}:0.05.")
        return replace(plain, name=f"{plain.name}:{level:.12g}", level=level)
    if isinstance(plain, SenseRule):
        found = re.fullmatch(r"(\d{1,6})-(\d{1,6})", argument)
        if not found or (k := int(found[1])) >= (n := int(found[2])):
            raise InputError(f"The threshold {text!r} needs a smaller and a larger count, as in senses:2-5.")
        return SenseRule(f"senses:{k}-{n}", (k, n))
    raise InputError(f"The threshold {plain.name!r} takes nothing after a colon. Write just {plain.name}.")


def _fitted_on(threshold: Fitted, population: str) -> Fitted:
    if population in ("", "targets"):
        return threshold
    if population not in _POPULATIONS:
        raise unknown("set of words to fit on", population, _POPULATIONS)
    return replace(threshold, name=f"{threshold.name}:{population}", population=population)


def _gaussian(text: str, sign: str | None, number: str | None) -> Fitted:
    size = _rounded(number or "1") if sign else 0.0
    if not math.isfinite(size):
        raise InputError(f"The factor in the threshold {text!r} is too large. Try mu-2sigma.")
    name = f"mu{sign}{'' if size == 1 else f'{size:.12g}'}sigma" if size else "mu"
    margin = f", {'plus' if sign == '-' else 'less'} {size:g} times their standard deviation" if size else ""
    fit = partial(cuts.gaussian, factor=size if sign == "-" else -size)
    return Fitted(name, fit, "the mean of {}" + margin, fewest=3)


def _users_function(name: str, address: str) -> Fitted:
    if not callable(function := plugins.load(address)):
        raise InputError(f"{name} is not a threshold. Give a function that takes scores and returns a cut.")
    return Fitted(
        name, function, "the cut that this function draws in {}", code=plugins.revision_of(function)
    )


def _number(text: str, rule: str, number: str) -> float:
    if not re.fullmatch(f"-?{_NUMBER}", number) or not math.isfinite(value := _rounded(number)):
        raise InputError(f"The threshold {text!r} needs a number after a colon, as in {rule}:0.1.")
    return value


def _rounded(number: str) -> float:
    """To the digits that a name shows, so that one name is one threshold."""
    return float(f"{float(number):.12g}")

"""How often a word's senses are wrong. Only labels on random uses can tell.

A word's uses have one fixed random order, and a sample to check is the first of them that lack a label. So
the labelled start of that order is a random sample, whichever sheet each label came from.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from lexshift.corpus.splits import Ids
from lexshift.uses.clustering import NO_SENSE

FEWEST_CHECKED = 10

_LABELLED_SHARE = 0.8  # a reader may skip a use that cannot be decided
_TAIL = 0.025


class ErrorRate(NamedTuple):
    """The share of the checked `uses` that were guessed wrongly, with Clopper and Pearson's 95% interval.

    Of those, `taken` have none of the senses and got one, `left` have one and got none, and `confused` got
    another sense than theirs.
    """

    rate: float
    low: float
    high: float
    taken: int
    left: int
    confused: int
    uses: int


def checking_order(n_uses: int) -> Ids:
    """The indices of all of a word's uses, in the order in which they are offered for checking."""
    return np.random.default_rng(1).permutation(n_uses)


def checked(is_labelled: NDArray[np.bool_]) -> Ids:
    """The indices of the labelled uses that are a random sample. `is_labelled` has an item for every use."""
    labelled = is_labelled[order := checking_order(len(is_labelled))]
    is_full = labelled.cumsum() >= _LABELLED_SHARE * np.arange(1, len(order) + 1)
    end = np.flatnonzero(is_full).max(initial=-1) + 1
    return order[:end][labelled[:end]]


def error_rate(truth: Ids, guessed: Ids) -> ErrorRate | None:
    """From the `checked` uses' labels, and guesses that have not seen them. With too few, it is unknown."""
    from scipy.special import betaincinv

    if (uses := len(truth)) < FEWEST_CHECKED:
        return None
    wrong = int((is_wrong := truth != guessed).sum())
    taken, left = (int((is_wrong & (own == NO_SENSE)).sum()) for own in (truth, guessed))
    low = float(betaincinv(wrong, uses - wrong + 1, _TAIL)) if wrong else 0
    high = float(betaincinv(wrong + 1, uses - wrong, 1 - _TAIL)) if wrong < uses else 1
    return ErrorRate(wrong / uses, low, high, taken, left, wrong - taken - left, uses)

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
    """The share of all a word's uses that have the wrong sense, with its 95% interval.

    Of the `uses` that were checked, `taken` have none of the senses and were guessed to have one, `left` have
    one and got none, and `confused` got another sense than theirs.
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


def error_rate(labels: Ids, held_out: Ids) -> ErrorRate | None:
    """With too few `checked` uses it is unknown. Both arrays have an item for every use.

    `labels` is -1 where there is none, and `held_out` has guesses that have not seen the use's own label.
    A labelled use has its label, so only the others can be wrong. The interval is Thatcher's, for how many
    of them are: it is to a further sample what Clopper and Pearson's is to an endless one.
    """
    sample, others = checked(labels >= 0), int((labels < 0).sum())
    if (uses := len(sample)) < FEWEST_CHECKED:
        return None
    from scipy.stats import betabinom  # which takes a second

    truth, guessed = labels[sample], held_out[sample]
    wrong = int((is_wrong := truth != guessed).sum())
    taken, left = (int((is_wrong & (own == NO_SENSE)).sum()) for own in (truth, guessed))
    fewest = float(betabinom.ppf(_TAIL, others, wrong, uses - wrong + 1)) if wrong else 0
    most = float(betabinom.ppf(1 - _TAIL, others, wrong + 1, uses - wrong)) if wrong < uses else others
    rate, low, high = (count / len(labels) for count in (wrong / uses * others, fewest, most))
    return ErrorRate(rate, low, high, taken, left, wrong - taken - left, uses)

"""Choosing a few uses to quote."""

from collections.abc import Callable, Sequence

import numpy as np
from numpy.typing import NDArray

from lexshift.corpus.uses import Uses
from lexshift.corpus.wording import Use

_READABLE_TOKENS = 10, 32
_LENGTH_WEIGHT, _SAME_DOCUMENT_COST = 1.5, 100

Appeal = Callable[[Sequence[int]], NDArray[np.floating] | float]
"""How much each use is wanted, on a scale of about 1, given the indices of those that were chosen so far."""


def choose_examples(uses: Uses, count: int, appeal: Appeal = lambda chosen: 0.0) -> list[Use]:
    """Up to `count` different sentences, if possible of a readable length and from different documents."""
    merit = -_LENGTH_WEIGHT * np.abs(np.log(uses.lengths / np.clip(uses.lengths, *_READABLE_TOKENS)))
    chosen: dict[str, tuple[int, Use]] = {}
    while len(chosen) < count and np.isfinite(merit).any():
        best = int(np.argmax(merit + appeal([index for index, _ in chosen.values()])))
        use, in_period = uses[best], uses.periods == uses.periods[best]
        chosen.setdefault(" ".join(use.sentence.casefold().split()), (best, use))
        merit[in_period & (uses.documents == uses.documents[best])] -= _SAME_DOCUMENT_COST
        merit[in_period & (uses.sentences == uses.sentences[best])] = -np.inf
    return [use for _, use in chosen.values()]

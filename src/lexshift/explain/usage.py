"""How one period uses a word: the words around it, and real sentences that show the difference."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from lexshift.change.run import Floats
from lexshift.explain.quotation import Example, quoted
from lexshift.models.space import Space
from lexshift.uses.contexts import STEPS, Contexts
from lexshift.uses.examples import choose_examples

_NEARNESS = np.abs(STEPS) ** -0.5
_CANDIDATE_USES = 150


class Difference(NamedTuple):
    """What sets a word's uses in one period off from those in another.

    `marks` are `Contexts.distinctive`. Counts say little about a rare word. So `direction`, the difference
    between the word's two vectors, also favours the nearby words whose vectors lie that way.
    """

    marks: Floats
    direction: NDArray[np.float32] | None


def contrasting_examples(
    contexts: Contexts, differences: Sequence[Difference], space: Space | None, count: int
) -> list[Example]:
    """Up to `count` of the uses, which show each of the differences in turn."""
    if not len(uses := contexts.uses.sample(_CANDIDATE_USES)):
        return []
    words, slots = np.unique(uses.neighbours(STEPS), return_inverse=True)
    slots, places = slots.reshape(len(uses), -1), np.arange(len(uses))
    cues, leanings = np.zeros((len(differences), len(words))), np.zeros((len(differences), len(uses)))
    for index, (marks, direction) in enumerate(differences):
        cue = np.sqrt(np.append(marks, 0)[np.where(words >= 0, contexts.words.searchsorted(words), -1)])
        cues[index] = cue / (cue.max() or 1)
        if space and direction is not None:
            leaning = (space.unit(words) @ direction)[slots] @ _NEARNESS
            leanings[index] = 0.3 * np.clip((leaning - leaning.mean()) / (leaning.std() or 1), -2, 1.5)

    def appeal(chosen: Sequence[int]) -> Floats:
        turn = len(chosen) % len(differences)
        fresh, merit = cues[turn].copy(), leanings[turn].copy()
        # The next example should show other words, and come from elsewhere in the period.
        for place in chosen:
            fresh[slots[place]] *= 0.5
            merit[np.abs(places - place) < len(uses) / 10] -= 0.2
        return np.asarray(merit + np.minimum(fresh[slots] @ _NEARNESS, 1.2))

    return list(map(quoted, choose_examples(uses, count, appeal)))

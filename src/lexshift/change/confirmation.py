"""The `confirmed` threshold: a change is large among comparable words, and beyond chance.

`calibrated` gives the size, as a p-value, and the chance test its guard. Only the words that pass the guard
compete on size, so where few words drift at all, as in a short span of time, a weak new sense is enough.
"""

import numpy as np

from lexshift.change.calibration import DISCOVERY_LEVEL, TARGET_LEVEL
from lexshift.change.chance import Chance, chance_test
from lexshift.change.contexts import count_repeats
from lexshift.change.evaluation import Mask
from lexshift.change.run import Floats
from lexshift.change.search import SEARCH_MIN_COUNT
from lexshift.corpus.corpus import Corpus
from lexshift.errors import counted, listed

CHANCE_LEVEL = 0.2
"""A word is beyond chance if its `chance_q` is at most this."""
FIRST_LEVEL = 0.05
"""None is unless some word reaches this, so that text without any change seldom gets a call."""

_LIST_LEVEL, _STRICTEST_CUT = 0.25, 0.03
_SAMPLED_WORDS = 300


def confirm(
    p: Floats, chance: Chance, *, searched: bool, level: float | None = None, new_senses: Mask | bool = False
) -> tuple[Mask, float]:
    """Which words changed, given their calibrated `p` (NaN for none), and the p at the cut.

    `new_senses` marks those that gained or lost a sense, which is a large change whatever their `p`.
    """
    passes = (chance.q <= CHANCE_LEVEL) & ~chance.rests_on_repeats & np.isfinite(p)
    passes &= (chance.q[passes] <= FIRST_LEVEL).any()
    if searched:
        cut = _step_up(p[passes], level or DISCOVERY_LEVEL, int(passes.sum()))
    else:  # the fewer of a list's words stand out, the likelier it is that one does so by accident
        adaptive = _step_up(p[passes], _LIST_LEVEL, int(np.isfinite(p).sum()))
        cut = level or min(max(adaptive, _STRICTEST_CUT), TARGET_LEVEL)
    return passes & ((p <= cut) | new_senses), cut


def _step_up(p: Floats, level: float, words: int) -> float:
    """Benjamini and Hochberg's cut for these p-values, among so many words."""
    cuts = level * np.arange(1, len(p) + 1) / max(words, 1)
    return float(cuts[np.sort(p) <= cuts].max(initial=level / max(words, 1)))


def chance_notes(corpus: Corpus, chance: Chance, *, searched: bool) -> list[str]:
    """What a reader needs to know about the test as a whole."""
    units, notes, p = chance.units, [], chance.p
    if not searched:  # the targets say nothing of words in general
        ids = np.flatnonzero(corpus.counts[[0, -1]].min(axis=0) >= SEARCH_MIN_COUNT)
        sample = np.sort(np.random.default_rng(0).permutation(ids)[:_SAMPLED_WORDS])
        p = chance_test(corpus, sample, anywhere=SEARCH_MIN_COUNT * (len(units.periods) > 2)).p
    changed, change = ("different", "difference") if corpus.group_by else ("changed", "change")
    if len(tested := p[np.isfinite(p)]):
        which = f"the {len(tested):,} words tested" if searched else f"a sample of {len(tested):,} words"
        notes.append(
            f"The company of {np.mean(tested <= 0.05):.0%} of {which} differs beyond chance (chance_p at "
            "most 0.05, which chance alone gives to 5%). So a word is called "
            f"{changed} only if its {change} is also large."
        )
    if names := [corpus.periods[period] for period in units.in_blocks]:
        notes.append(
            f"There are too few documents in {listed(names)}, so the chance test shuffled long blocks of "
            f"text. That is weaker: it cannot tell a {change} from one author's habits."
        )
    if repeats := count_repeats(corpus, units.periods):
        left_out, period = counted(repeats, "repeated sentence"), corpus.period_noun
        notes.append(f"The chance test counts a passage once in a {period}, and so left out {left_out}.")
    return notes

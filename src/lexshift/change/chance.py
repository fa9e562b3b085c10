"""The chance test: do a word's contexts differ between the periods more than between any documents?

Sentences of one document resemble each other, so the test shuffles the votes of whole documents (or other
units) between the periods. Its statistic is how far the votes agree at the best split. Between real periods
most words pass, since nearly every word's contexts drift. So the test is only one half of a verdict.
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from threadpoolctl import threadpool_limits

from lexshift.change.calibration import q_values
from lexshift.change.remarks import heavy_units, one_kind
from lexshift.change.run import Floats
from lexshift.corpus.corpus import Corpus
from lexshift.corpus.derived import Arrays
from lexshift.corpus.order import word_hashes
from lexshift.corpus.splits import DICTIONARY_MIN_COUNT, Ids, Split, smaller_counts
from lexshift.corpus.units import Units
from lexshift.errors import counted, listed
from lexshift.progress import progress
from lexshift.uses.shuffles import p_of_any, p_value
from lexshift.uses.votes import (
    FEWEST_UNITS,
    REVISION,
    Ballots,
    Voters,
    ballots_of,
    best_splits,
    voters_of,
)

CANNOT_TELL = "cannot tell"
CHANCE_LEVEL, FIRST_LEVEL = 0.2, 0.05
"""A word is beyond chance if its `chance_q` is at most the first, and some word's is at most the second."""
_SIGNIFICANT, _CLEAR = 0.05, 0.01
_REPEAT_GAP = 0.2
_SAMPLED_WORDS, _SAMPLED_MIN_COUNT = 300, 20


@dataclass(frozen=True)
class Chance:
    """The test's outcome, with one item for each word asked for.

    Attributes
    ----------
    p : the share of shuffles with as large a difference. It is NaN where there is too little to go on.
    earliest, latest : the periods that bound a 90% interval for the start of the best split, or -1.
    is_artefact : whether a repeated passage or a misread spelling may be what a model took for change.
    warnings : what a reader should know about the word. Most are empty.
    others : the p-values of more words, which the correction for many tests must count.
    """

    p: Floats
    earliest: Ids
    latest: Ids
    is_artefact: NDArray[np.bool_]
    warnings: NDArray[np.str_]
    others: tuple[float, ...] = ()

    @property
    def q(self) -> Floats:
        """`p`, corrected for the number of words that have one."""
        p = np.where(self.is_artefact, np.nan, self.p)  # or a misreading would vouch for the other words
        return q_values(np.append(p, self.others))[: len(p)]

    @property
    def cannot_tell(self) -> NDArray[np.bool_]:
        """Which words have a warning that rules out a verdict."""
        return np.char.startswith(self.warnings, CANNOT_TELL)


def chance_test(corpus: Corpus, ids: Ids) -> Chance:
    """Test the words `ids`, in which -1 is allowed. The outcome is stored, since no model affects it."""
    distinct, places = np.unique(ids, return_inverse=True)
    stored = corpus.derived.get("chance", [REVISION, distinct.tolist()], lambda: _test(corpus, distinct))
    return Chance(**{name: values[places] for name, values in stored.items()}, others=())


def _test(corpus: Corpus, ids: Ids) -> Arrays:
    units, splits, places = Units(corpus), best_splits(corpus), np.flatnonzero(ids >= 0)
    p, dates = np.full(len(ids), np.nan), np.full((len(ids), 2), -1)
    is_artefact, warnings = np.zeros(len(ids), bool), [f"{CANNOT_TELL}: not in the text"] * len(ids)
    with progress("Testing against chance", len(places)) as advance, threadpool_limits(1):
        for place, voters in zip(places, voters_of(units, ids[places]), strict=True):
            word = int(ids[place])
            counts, split = corpus.counts[:, word], splits[word]
            doubt = corpus.doubts.get(word) or _repeats(corpus, voters, counts, split)
            artefact = f"{CANNOT_TELL}: {doubt}" if doubt else ""
            ballots, seed = ballots_of(units, voters, counts), int(word_hashes(corpus)[word])
            if votes := ballots.telling:
                p[place] = p_of_any(ballots, seed)
                can_date = p[place] <= _SIGNIFICANT and len(votes.first) > 1 and not corpus.group_by
                # Without a significant difference, the change could lie at any date that was tried.
                tried = votes.periods[votes.edges[votes.first[[0, -1]]]]
                dates[place] = votes.interval(seed) if can_date else tried
                found = [artefact, _where_it_lies(units, ballots, split, p[place], seed)]
                found += heavy_units(units, voters, split)
            else:
                found = [artefact or f"{CANNOT_TELL}: {_too_little(units, voters, split)}"]
            is_artefact[place], warnings[place] = bool(artefact), "; ".join(filter(None, found))
            advance(1)
    outcome = {"p": p, "earliest": dates[:, 0], "latest": dates[:, 1], "is_artefact": is_artefact}
    return outcome | {"warnings": np.array(warnings, str)}


def _where_it_lies(units: Units, ballots: Ballots, split: Split, p: float, seed: int) -> str:
    """In one genre or author; or between the genres, so that the control took it away."""
    if ballots.pooled and p <= _SIGNIFICANT:
        return one_kind(units, ballots.pooled, split)
    if (
        ballots.pooled
        and units.control.strata
        and p > CHANCE_LEVEL
        and p_value(ballots.pooled, seed) <= _CLEAR
    ):
        return f"its contexts differ with the mix of {' and '.join(units.control.strata)}"
    return ""


def beyond_chance(q: Floats) -> NDArray[np.bool_]:
    """The second condition keeps a text without any change from getting calls."""
    return np.asarray((q <= CHANCE_LEVEL) & (q <= FIRST_LEVEL).any())


def drift_notes(corpus: Corpus, chance: Chance, *, searched: bool) -> list[str]:
    """How many words' contexts differ beyond chance, which is why that alone calls none."""
    p = chance.p
    if not searched:  # the targets say nothing of words in general
        ids = np.flatnonzero(smaller_counts(corpus) >= _SAMPLED_MIN_COUNT)
        p = chance_test(corpus, ids[np.argsort(word_hashes(corpus)[ids])[:_SAMPLED_WORDS]]).p
    if not len(tested := p[np.isfinite(p)]):
        return []
    changed, change = ("different", "difference") if corpus.group_by else ("changed", "change")
    which = f"the {len(tested):,} words tested" if searched else f"a sample of {len(tested):,} words"
    return [
        f"The contexts of {np.mean(tested <= _SIGNIFICANT):.0%} of {which} differ significantly between "
        f"the {corpus.period_noun}s, where chance alone would give {_SIGNIFICANT:.0%}. A word is called "
        f"{changed} only if its {change} is both significant and large."
    ]


def block_notes(corpus: Corpus) -> list[str]:
    notes, change = [], "difference" if corpus.group_by else "change"
    if names := [corpus.periods[period] for period in Units(corpus).in_blocks]:
        notes.append(
            f"There are too few documents in {listed(names)}, so the chance test shuffled long blocks of "
            f"text. That is weaker: it cannot tell a {change} from one author's way of writing."
        )
    return notes


def _repeats(corpus: Corpus, voters: Voters, counts: Ids, split: Split) -> str:
    sides = split.sides(np.arange(len(counts)))
    totals = np.bincount(sides, counts)
    shares = np.bincount(sides, voters.repeated * counts) / np.maximum(totals, 1)
    if np.ptp(shares) < _REPEAT_GAP or totals.min() < DICTIONARY_MIN_COUNT:
        return ""
    where = split.names(corpus)[shares.argmax()]
    return f"{shares.max():.0%} of its uses in {where} repeat a passage"


def _too_little(units: Units, voters: Voters, split: Split) -> str:
    corpus, periods = units.corpus, units.period_of[voters.users]
    names, sides = split.names(corpus), split.sides(periods)
    uses = np.bincount(sides, voters.uses, 2).astype(int)
    if uses.min() < DICTIONARY_MIN_COUNT:
        return f"{counted(uses.min(), 'use')} in {names[uses.argmin()]}"
    users = np.bincount(split.sides(units.period_of[voters.units]), minlength=2)
    if users.min() >= FEWEST_UNITS:
        return (
            f"the {corpus.period_noun}s use it under different values of {' and '.join(units.control.strata)}"
        )
    side = int(users.argmin())
    is_cut = np.isin(periods[sides == side], units.in_blocks).all()
    noun = "block" if is_cut else units.control.unit or "document"
    return f"its uses in {names[side]} come from {counted(users[side], noun)}"

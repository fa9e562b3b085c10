"""Whether a word's meaning changed: enough of its uses moved, and they differ beyond chance."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from lexshift.change.chance import CANNOT_TELL, FIRST_LEVEL, Chance, beyond_chance, chance_test
from lexshift.change.cuts import Mask
from lexshift.change.run import Floats, Ids
from lexshift.corpus.corpus import Corpus
from lexshift.migrations.verdicts import UNTESTED
from lexshift.uses.fates import CHANGED_KINDS, change_of
from lexshift.uses.found import Found
from lexshift.uses.judge import Judgement
from lexshift.uses.survey import FEW_WORDS
from lexshift.uses.votes import best_splits

# The curve from `moved` to the odds that a word is a moved one; docs/judge.md says how it was fitted.
_EVEN_ODDS, _SLOPE = 0.108, 5.5
_ILLEGIBLE = f"{CANNOT_TELL}: the encoder cannot read this text"
_TOO_FEW = f"{CANNOT_TELL}: too few documents use it"
_AMONG_MANY = f"its p is above {FIRST_LEVEL}, so it is called only because many of these words changed"


class Meanings(NamedTuple):
    """For each word, `Judgement.moved` and `Senses.kind`, or NaN and '' if its uses were never read.

    `chance` has the test of the judge's own vectors, and `notes` say what is not known.
    """

    moved: Floats
    kinds: NDArray[np.str_]
    chance: Chance
    is_glanced: Mask
    is_calibrated: bool

    @property
    def has_changed(self) -> Mask:
        return np.isin(self.kinds, CHANGED_KINDS)

    def notes(self, called: Mask) -> list[str]:
        """What a reader should know of these calls: how many are false, and what was not looked at."""
        if (self.chance.warnings == _ILLEGIBLE).any():
            return [
                "The encoder cannot read this text: it does not know the language, or senses that were "
                "planted as a trial hardly stood out. So no word is called. Name another with --encoder, or "
                "try --model twec."
            ]
        notes = []
        if called.any() and self.is_calibrated:
            # The glances count, or the words that they chose would pass for a fair sample.
            is_tested = np.isfinite(self.moved) & (self.is_glanced | (self.kinds != "unknown"))
            holding = chances_of_holding(self.moved[is_tested], called[is_tested])
            false = round(float(holding[called[is_tested]].sum()))
            notes.append(
                f"False calls to expect: {f'about {false:,}' if false else 'under one'} of {called.sum():,}, "
                "to judge by words whose senses people have labelled. Most are among the lowest scores."
            )
        if glanced := int((self.is_glanced & ~self.chance.cannot_tell).sum()):
            notes.append(
                f"{glanced:,} of the words got only a glance, so their kind is unknown, and some will have "
                "changed too. Asking about one gives it the full look."
            )
        return notes


def judged(corpus: Corpus, found: Found, ids: Ids) -> Meanings:
    """Give the words `ids` their kinds together, which means that chance is corrected for their number."""
    splits, of_contexts = best_splits(corpus), chance_test(corpus, ids)
    unread = Judgement(-1, np.nan, np.nan, "same")
    own = [found.judgements.get(word, unread) for word in ids.tolist()]
    moved, p = np.array([(one.moved, one.p) for one in own]).reshape(-1, 2).T
    findings, is_former = np.array([one.finding for one in own], str), p == UNTESTED
    is_glanced, is_read = findings == "glanced", np.array([one is not unread for one in own], bool)
    p = np.where(is_former, of_contexts.p, p)
    warnings = of_contexts.warnings.astype(object)
    warnings[is_read & np.isnan(p) & ~is_glanced & ~of_contexts.cannot_tell] = _TOO_FEW
    warnings[findings == "illegible"] = _ILLEGIBLE
    # The glances chose which words to test, so the correction counts the others too, by their contexts.
    others = tuple(of_contexts.p[is_glanced & ~of_contexts.is_artefact].tolist())
    chance = replace(of_contexts, p=p, warnings=warnings.astype(str), others=others)
    # Among very many words some pass by luck, so their contexts must agree that this text has any change.
    has_change = len(ids) <= FEW_WORDS or beyond_chance(of_contexts.q).any()
    kinds = np.where(beyond_chance(chance.q) & has_change, findings, "same").astype(object)
    for at in np.flatnonzero(kinds == "meaning"):
        kinds[at] = change_of(found.senses[int(ids[at])], splits[ids[at]])
    kinds[np.isnan(p) | chance.is_artefact] = "unknown"
    kinds[~is_read] = ""
    warnings[np.isin(kinds, CHANGED_KINDS) & (p > FIRST_LEVEL) & (warnings == "")] = _AMONG_MANY
    chance = replace(chance, warnings=warnings.astype(str))
    return Meanings(moved, kinds.astype(str), chance, is_glanced, not is_former.any())


def chances_of_holding(moved: Floats, called: Mask) -> Floats:
    """For each word, the chance that it kept its senses, given how far it moved.

    The contrasts give the odds for a text in which half of the words changed. Here, the share of the words
    that were called stands for the share that changed. So a call among few needs more to be believed.
    """
    odds = (called.sum() + 1) / ((~called).sum() + 1) * np.exp(_SLOPE * (moved - _EVEN_ODDS))
    return np.asarray(1 / (1 + odds))

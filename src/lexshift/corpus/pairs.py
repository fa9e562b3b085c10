"""Which of the pairs of forms that patterns propose are one word. Each is judged on its own evidence."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import islice

import numpy as np

from lexshift.corpus.company import Company
from lexshift.corpus.patterns import Pattern, proposals
from lexshift.corpus.written import FEWEST_USES, Ids, Written

_RIVAL_SHARE, _MOST_OF_PERIOD = 0.1, 0.5
_EXPOSED_FORMS, _STRUCK_SHARE = 100, 0.25


@dataclass(frozen=True)
class Pair:
    """Two forms' ids, and the periods in which the odd one is written for the usual one."""

    odd: int
    usual: int
    periods: tuple[int, ...]


def judged(written: Written, patterns: Sequence[Pattern]) -> tuple[list[Pair], list[Pair]]:
    """The pairs that are one word, the commonest first, and those in which one form hides two words."""
    proposed, habits = proposals(written, patterns), [pattern.habit for pattern in patterns]
    tallies = [habit.tally(pairs) for habit, pairs in zip(habits, proposed, strict=True)]
    likely = [habit.stands_in(tally) for habit, tally in zip(habits, tallies, strict=True)]
    company = Company(written, habits, [pairs[:, own] for pairs, own in zip(proposed, likely, strict=True)])
    passed, possible, confused = [], [], []
    for pattern, pairs, tally, is_likely in zip(patterns, proposed, tallies, likely, strict=True):
        periods, is_exclusive = tuple(pattern.habit.periods), tally.is_exclusive
        is_no_word = _no_word_test(written, pattern)
        has_lost = pattern.habit.has_struck(tally) & _confuses_words(written, pattern, pairs[1, is_likely])
        for index, (odd, usual) in enumerate(pairs.T.tolist()):
            has_strays = tally.odd_there[index] >= FEWEST_USES
            if is_likely[index] and not (has_strays and company.fit(odd, usual, of_strays=True).differs):
                # Forms that are written side by side must show that their contexts agree. One that has
                # replaced the other, or can be no word, need only not differ. One that is both may differ,
                # since that is then the change of meaning which we are looking for.
                fit, grounds = company.fit(odd, usual), int(is_exclusive[index]) + is_no_word(odd, usual)
                if (fit.agrees, not fit.differs, True)[grounds]:
                    passed.append(Pair(odd, usual, periods))
            if tally.odd_here[index] and tally.usual_there[index] >= FEWEST_USES:
                possible.append(Pair(odd, usual, periods))
            if has_lost[index]:
                confused.append(Pair(odd, usual, periods))
    joined, ambiguous = _one_word_each(written, passed, possible)
    rare, uses = _rare_rivals(written, patterns), written.counts.sum(axis=0)
    unsure = {pair for pair in joined if rare[written.forms[pair.odd]] >= _RIVAL_SHARE * uses[pair.usual]}
    ambiguous += [pair for pair in joined if pair in unsure]
    joined = [pair for pair in joined if pair not in unsure]
    settled = {pair.odd for pair in joined}
    return joined, [pair for pair in confused + ambiguous if not settled & {pair.odd, pair.usual}]


def _no_word_test(written: Written, pattern: Pattern) -> Callable[[int, int], bool]:
    """Whether an odd form has letters that no word has in the rest of the text.

    Those are a letter that went out of use, as Russian ѣ did, or three that a known misreading put in a row.
    """
    uses, edit, forms = (pattern.habit.there @ written.in_parts)[:-1], pattern.edit, written.forms
    words = [forms[form] for form in np.flatnonzero(uses >= FEWEST_USES)]
    is_obsolete = edit is not None and not any(edit.odd in word for word in words)
    if is_obsolete or edit is None or not edit.is_mistake:
        return lambda _odd, _usual: is_obsolete
    known = set[str]().union(*map(_triples, words))
    return lambda odd, usual: not _triples(forms[odd]) - _triples(forms[usual]) <= known


def _triples(form: str) -> set[str]:
    return {f" {form} "[start : start + 3] for start in range(len(form))}


def _confuses_words(written: Written, pattern: Pattern, replaced: Ids) -> bool:
    """Whether it strikes wherever its letters stand, as a misreading does. A convention chooses its words."""
    if pattern.edit is None:
        return True
    if not pattern.is_damage and pattern.habit.extent < _MOST_OF_PERIOD:
        return False  # the few documents that have it cannot sway a word
    exposed = filter(pattern.edit.reverse.places, written.forms)
    commonest = [written.ids[form] for form in islice(exposed, _EXPOSED_FORMS)]
    return bool(np.isin(commonest, replaced).mean() >= _STRUCK_SHARE)


def _rare_rivals(written: Written, patterns: Sequence[Pattern]) -> Counter[str]:
    """For each odd form, the uses elsewhere of the forms that it may stand for, but that no pair has."""
    found = dict[tuple[str, str], int]()
    for pattern in patterns:
        for usual, times in written.rare_outside(pattern.habit.periods).items():
            found |= {(odd, usual): times for odd in pattern.odd_forms(usual) if odd in written.ids}
    uses = Counter[str]()
    for (odd, _), times in found.items():
        uses[odd] += times
    return uses


def _one_word_each(
    written: Written, passed: Sequence[Pair], possible: Sequence[Pair]
) -> tuple[list[Pair], list[Pair]]:
    """Lead each odd form to the last of its usual ones. Leave out one that may stand for two, like `cote`.

    A rival need only be `possible`. The mixed contexts of `prete` fail against the common `prête` and pass
    against the rare `prêté`, whose few uses can show no difference.
    """
    ways, all_ways = defaultdict[int, list[Pair]](list), defaultdict[int, list[Pair]](list)
    for pair in passed:
        ways[pair.odd].append(pair)
    for pair in dict.fromkeys([*passed, *possible]):
        if pair.odd in ways:
            all_ways[pair.odd].append(pair)

    joined, ambiguous, uses = list[Pair](), list[Pair](), written.counts.sum(axis=0)
    for odd, own in sorted(ways.items()):
        if not (shown := set(_ends(ways, odd))):
            continue
        periods = tuple(sorted({period for pair in own for period in pair.periods}))
        least = _RIVAL_SHARE * uses[min(shown)]  # the forms are numbered from the commonest
        rivals = [Pair(odd, end, periods) for end in sorted(set(_ends(all_ways, odd))) if uses[end] >= least]
        if len(rivals) == 1:
            joined += rivals
        else:  # a few hidden uses cannot sway a word that is common in the same periods
            here = written.counts[list(periods)]
            most = here[:, odd].sum() / _RIVAL_SHARE
            ambiguous += [pair for pair in rivals if pair.usual in shown or here[:, pair.usual].sum() <= most]
    return joined, ambiguous


def _ends(ways: Mapping[int, Sequence[Pair]], form: int, seen: frozenset[int] = frozenset()) -> Iterator[int]:
    if form not in ways:
        yield form
    for pair in ways.get(form, ()) if form not in seen else ():
        yield from _ends(ways, pair.usual, seen | {form})

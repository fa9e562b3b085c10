"""Patterns of spelling in which periods differ, such as `ey` for `ei`. They propose pairs, and join none.

A pattern is a small edit that does not tell words apart: of all the pairs of forms that differ by it, most
are divided between the same two sets of documents. A plural ending fails, since most nouns have both forms.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import reduce
from os.path import commonprefix

import numpy as np

from lexshift.corpus.habits import Habit
from lexshift.corpus.written import FEWEST_USES, Ids, Written
from lexshift.readers.spelling import FOLDS, folded

Pair = tuple[int, int]

_FEWEST_PAIRS = 5
_ODD_FORMS, _USUAL_FORMS, _COMMON_FORMS, _TESTED_PAIRS = 500, 5_000, 20_000, 300
_LEANING = 9  # chi-squared
_LEAST_TEXT = 0.1
_ENDING = 3  # letters
_EDGE = " "
# An edit can be read in either direction. These are wrong or archaic as they stand.
_MISTAKES = {("f", "s"), ("u", "v"), ("i", "j"), ("vv", "w"), ("c", "e"), ("b", "h"), ("rn", "m")}


@dataclass(frozen=True, order=True)
class Edit:
    """The letters `odd` in the place of `usual`, perhaps only after `left` or before `right`."""

    odd: str
    usual: str
    left: str = ""
    right: str = ""

    @property
    def reverse(self) -> "Edit":
        return Edit(self.usual, self.odd, self.left, self.right)

    @property
    def is_mistake(self) -> bool:
        """Old print has `u` for `v` inside a word, but `v` for `u` at its start."""
        if {self.odd, self.usual} == {"u", "v"} and self.left == _EDGE:
            return self.odd == "v"
        return (self.odd, self.usual) in _MISTAKES

    def places(self, form: str) -> list[int]:
        """Where it can apply. Letters that are added or dropped at the start are a prefix, with a meaning."""
        letters, padded = self.left + self.odd + self.right, _EDGE + form + _EDGE
        if letters not in padded:
            return []
        places = range(0 if self.odd and self.usual else 1, len(form) + 1)
        return [place for place in places if padded.startswith(letters, place + 1 - len(self.left))]


@dataclass(frozen=True)
class Pattern:
    """An edit, or if that is None, the lack of accents and other marks; and the parts that have it."""

    edit: Edit | None
    habit: Habit

    @property
    def is_damage(self) -> bool:
        """Whether the odd forms are known to be the worse ones."""
        return self.edit is None or self.edit.is_mistake

    def odd_forms(self, usual: str) -> set[str]:
        """What it makes of a usual form: without any marks, or with the edit in one place or in all."""
        if self.edit is None:
            return set() if usual.isascii() else {reduce(folded, FOLDS, usual)} - {usual}
        found, everywhere, letters = set(), usual, self.edit.odd
        for start in reversed(self.edit.reverse.places(usual)):
            end = start + len(self.edit.usual)
            everywhere = everywhere[:start] + letters + everywhere[end:]
            found |= {usual[:start] + letters + usual[end:], everywhere}
        return found


def patterns_in(written: Written) -> list[Pattern]:
    """Those that the text bears out, the best attested first."""
    leaning = [_leaning_pairs(written, period) for period in range(len(written.counts))]
    found, explained, tried = [], set[int](), set[Pair]()
    for edit, pairs, seeds in _candidates(written, leaning):
        if sum(map(explained.isdisjoint, seeds - tried)) < _FEWEST_PAIRS:
            continue
        members, witnesses = np.array(sorted(pairs)[:_TESTED_PAIRS]).T, np.array(sorted(seeds)).T
        ways = [(edit, _borne_out(written, edit, members, witnesses))]
        if edit:  # text without its marks has lost something, so it never gives the usual form
            ways.append((edit.reverse, _borne_out(written, edit.reverse, members[::-1], witnesses[::-1])))
        patterns = [Pattern(way, habit) for way, habit in ways if habit]
        if passed := [pattern for pattern in patterns if _parts_periods(written, pattern)]:
            found.append(max(passed, key=lambda pattern: _preference(written, pattern)))
            (proposed,) = proposals(written, found[-1:])
            tried |= pairs
            explained.update(proposed[0, found[-1].habit.tally(proposed).is_confined].tolist())
    return found


def proposals(written: Written, patterns: Sequence[Pattern]) -> list[Ids]:
    """For each pattern, the pairs of an odd and a usual form that differ by it, and perhaps by later ones."""
    found = [set(_without_marks(written)) if pattern.edit is None else set() for pattern in patterns]
    edits = [(number, pattern.edit) for number, pattern in enumerate(patterns) if pattern.edit]
    for odd, form in enumerate(written.forms if edits else ()):
        places = sorted((place, number, edit) for number, edit in edits for place in edit.places(form))
        if not places:
            continue
        drafts = {(0, ""): len(patterns)}  # how much of the form is done, what that became, and by what first
        for place, number, edit in places:
            for (done, start), first in [*drafts.items()]:
                if done <= place and (longer := start + form[done:place] + edit.usual) in written.beginnings:
                    drafts.setdefault((place + len(edit.odd), longer), min(first, number))
        for (done, start), first in drafts.items():
            usual = written.ids.get(start + form[done:], odd)
            if usual != odd and min(len(form), len(written.forms[usual])) > 1:
                found[first].add((odd, usual))
    return [np.array(sorted(pairs), np.int64).reshape(-1, 2).T for pairs in found]


def _leaning_pairs(written: Written, period: int) -> list[Pair]:
    """Pairs of forms that look alike, of which this period has more of the first and less of the second."""
    from rapidfuzz.distance import Levenshtein
    from rapidfuzz.process import cdist

    here, _, expected = _against_the_rest(written, period)
    excess = (here - expected) / np.sqrt(here + expected + 1)
    odd = np.argsort(-excess, kind="stable")[:_ODD_FORMS]
    odd = odd[(excess[odd] > 0) & (here[odd] >= FEWEST_USES)]
    usual = np.flatnonzero(excess[:_USUAL_FORMS] < 0)
    spelt = ([written.forms[form] for form in some.tolist()] for some in (odd, usual))
    distances = cdist(*spelt, scorer=Levenshtein.distance, score_cutoff=2, dtype=np.uint8)
    rows, columns = np.nonzero(distances <= 2)
    return _leaning(written, period, np.array([odd[rows], usual[columns]]))


def _against_the_rest(written: Written, period: int) -> tuple[Ids, Ids, Ids]:
    """Each form's uses in a period, in all others, and in as much of the others as the period has."""
    here, sizes = written.counts[period], written.corpus.sizes
    there = written.counts.sum(axis=0) - here
    return here, there, there * (sizes[period] / (sizes.sum() - sizes[period]))


def _leaning(written: Written, period: int, pairs: Ids) -> list[Pair]:
    here, there, expected = (uses[pairs].astype(float) for uses in _against_the_rest(written, period))
    margins = here.sum(axis=0) * there.sum(axis=0) * (here + there).prod(axis=0)
    chi_squared = (here + there).sum(axis=0) * (here[0] * there[1] - here[1] * there[0]) ** 2
    leans = (here[0] > expected[0]) & (here[1] < expected[1]) & (chi_squared > _LEANING * margins)
    return [(one, other) for one, other in pairs[:, leans].T.tolist()]


def _candidates(
    written: Written, leaning: Sequence[Sequence[Pair]]
) -> Iterator[tuple[Edit | None, set[Pair], set[Pair]]]:
    """Each edit by which several pairs lean in one period, with all its pairs, and with those that lean."""
    if bare := _without_marks(written):
        pairs = np.array(bare).T
        own = [_leaning(written, period, pairs) for period in range(len(leaning))]
        yield None, set(bare), {pair for some in own if len(some) >= _FEWEST_PAIRS for pair in some}
    seeds = defaultdict[Edit, set[Pair]](set)
    for some in leaning:
        by_edit = defaultdict[Edit, list[Pair]](list)
        for one, other in some:
            for edit in _edits_between(written.forms[one], written.forms[other]):
                by_edit[edit].append((one, other))
        for edit, found in by_edit.items():
            if len(found) >= _FEWEST_PAIRS:
                is_longer = (len(edit.odd), edit.odd) > (len(edit.usual), edit.usual)
                seeds[edit if is_longer else edit.reverse].update(p if is_longer else p[::-1] for p in found)
    members: dict[Edit, set[Pair]] = {}
    # Of two edits that explain as much, the narrower comes first.
    for edit in sorted(seeds, key=lambda edit: (-len(seeds[edit]), -len(edit.left + edit.right), edit)):
        if edit not in members:
            members |= _pairs_by(written, Edit(edit.odd, edit.usual))
        yield edit, members.get(edit, set()) | seeds[edit], seeds[edit]


def _edits_between(one: str, other: str) -> list[Edit]:
    """The one small edit that parts two forms, with none, either and both of the letters beside it."""
    start = len(commonprefix([one, other]))  # noqa: RUF071 (these are not paths)
    end = len(commonprefix([one[start:][::-1], other[start:][::-1]]))  # noqa: RUF071
    odd, usual = one[start : len(one) - end], other[start : len(other) - end]
    if max(len(odd), len(usual)) > 2 or start + end < 2 or not (start or (odd and usual)):
        return []
    left, right = (_EDGE + one)[start], (one + _EDGE)[len(one) - end]
    return [Edit(odd, usual, before, after) for before in ("", left) for after in ("", right)]


def _pairs_by(written: Written, edit: Edit) -> dict[Edit, set[Pair]]:
    """The pairs of common forms that differ by an edit, and by each of its narrower kinds."""
    found = defaultdict[Edit, set[Pair]](set)
    for one, form in enumerate(written.forms[:_COMMON_FORMS]):
        place = -1
        while (place := form.find(edit.odd, place + 1)) >= 0:
            if (other := form[:place] + edit.usual + form[place + len(edit.odd) :]) in written.ids:
                for own in _edits_between(form, other):
                    if (own.odd, own.usual) == (edit.odd, edit.usual):
                        found[own].add((one, written.ids[other]))
    return found


def _without_marks(written: Written) -> list[Pair]:
    """Pairs of a form without accents or other marks, and a form with them."""
    marked = ((index, form) for index, form in enumerate(written.forms) if not form.isascii())
    bare = ((written.ids.get(reduce(folded, FOLDS, form), index), index) for index, form in marked)
    return [(one, other) for one, other in bare if one != other]


def _borne_out(written: Written, edit: Edit | None, pairs: Ids, witnesses: Ids) -> Habit | None:
    """The habit of writing the first forms of these pairs, if most of the pairs show it."""
    for _ in range(2):  # the first witnesses only lean, and some of them by chance
        tally = Habit(written, witnesses).tally(pairs)
        witnesses = pairs[:, tally.is_replaced]
        if witnesses.shape[1] < _FEWEST_PAIRS:
            return None
    if witnesses.shape[1] < tally.is_testable.sum() / 2:
        return None
    # A genre may lack an inflection, such as the second person. That is an ending, used beside the others.
    is_in_stem = [_differ_in_stem(written.forms[one], written.forms[other]) for one, other in pairs.T]
    n_sure = (tally.is_replaced & (tally.is_exclusive | is_in_stem)).sum()
    if n_sure < max(_FEWEST_PAIRS, witnesses.shape[1] / 4) and not (edit and edit.is_mistake):
        return None
    return Habit(written, witnesses)


def _parts_periods(written: Written, pattern: Pattern) -> bool:
    """Whether the habit is a period's, and what it departs from is the norm. A play in dialect is neither."""
    sizes = written.part_sizes
    is_norm = pattern.is_damage or sizes @ pattern.habit.there >= _LEAST_TEXT * sizes.sum()
    return bool(is_norm and pattern.habit.extent >= _LEAST_TEXT)


def _differ_in_stem(one: str, other: str) -> bool:
    return one[0] != other[0] or one[-_ENDING:] == other[-_ENDING:]


def _preference(written: Written, pattern: Pattern) -> tuple[bool, bool, bool, int]:
    """Which of an edit's two directions to take, by the first of these that tells them apart.

    It leads from a known mistake; to what the lemmatiser knows; to the later spelling; to the commoner one.
    """
    corpus, witnesses = written.corpus, pattern.habit.witnesses
    is_known = False
    if language := corpus.speller.language:
        import simplemma

        known = [sum(simplemma.is_known(written.forms[f], language) for f in own) for own in witnesses]
        is_known = known[1] > known[0]
    odd, usual = written.counts[:, witnesses].sum(axis=2).T
    shares = (usual / (odd + usual).clip(1))[odd + usual > 0]
    is_later = not corpus.group_by and shares[-1] > max(0.5, shares[0] + _LEAST_TEXT)
    return pattern.is_damage, is_known, is_later, usual.sum()

"""Whether two forms stand in the same contexts, judged by the word before and the word after each use."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from lexshift.corpus.habits import Floats, Habit
from lexshift.corpus.written import Ids, Written

_STANDARD_ERRORS = 2.5
_HIGHEST_SCORE = 3.0  # so that one rare neighbour decides nothing


class Fit(NamedTuple):
    """Both are false where the uses are too few to tell, or where words keep no particular company."""

    agrees: bool
    differs: bool


class Company:
    """The neighbours of the forms in some `pairs`, which has an array of odd and usual forms for each habit.

    An odd form's uses in the parts that lack its habit are its *strays*, and are counted apart.
    """

    def __init__(self, written: Written, habits: Sequence[Habit], pairs: Sequence[Ids]) -> None:
        from scipy.sparse import coo_array, csr_array

        rare, edge = len(written.forms), len(written.forms) + 1
        # A neighbour is read as its usual form, or else the habit would make all contexts differ.
        read_as, habit_of = np.arange(rare + 1, dtype=np.int32), np.zeros(rare + 1, np.int32)
        for number, (odd, usual) in reversed([*enumerate(pairs)]):
            read_as[odd[::-1]], habit_of[odd] = usual[::-1], number  # the commonest is written last
        forms, is_stray = np.unique(np.hstack(pairs)), np.array([habit.there for habit in habits])
        self._row = np.full(rare + 1, -1, np.int32)
        self._row[forms] = np.arange(len(forms))
        shape, totals = (2 * len(forms), 2 * (edge + 1)), np.zeros(edge + 1)
        self._counts = csr_array(shape, dtype=np.int32)
        for tokens, parts, openings in written.stretches():
            read, places = read_as[tokens], np.flatnonzero(self._row[tokens] >= 0)
            before, after = np.insert(read[:-1], 0, edge), np.append(read[1:], edge)
            before[openings] = after[openings - 1] = edge
            totals += np.bincount(before, minlength=edge + 1)
            own = tokens[places]
            rows = np.tile(2 * self._row[own] + is_stray[habit_of[own], parts[places]], 2)
            columns = np.concatenate([before[places], after[places] + edge + 1])
            self._counts += coo_array((np.ones(len(rows), np.int32), (rows, columns)), shape).tocsr()
        self._chance = np.tile(totals + 1, 2) / (2 * (totals + 1).sum())

    def fit(self, odd: int, usual: int, *, of_strays: bool = False) -> Fit:
        """How the odd form's neighbours suit the usual form, between its own and those of any word."""
        known, uses = self._neighbours(2 * self._row[usual], 2)
        seen, times = self._neighbours(2 * self._row[odd] + of_strays, 1)
        if not len(seen):
            return Fit(agrees=False, differs=False)

        def scores(uses_with: Floats, chance: Floats, total: float) -> Floats:
            """How much likelier than chance each neighbour is, with Witten and Bell's smoothing."""
            likelihood = (uses_with / chance + len(known)) / (total + len(known))
            return np.asarray(np.minimum(np.log(likelihood), _HIGHEST_SCORE))

        total, chance = uses.sum(), self._chance[known]
        own, own_spread = _mean_and_spread(scores(uses - 1, chance, total - 1), uses)  # each left out in turn
        any_word = scores(np.append(uses, 0), np.append(chance, 1), total)
        by_chance, chance_spread = _mean_and_spread(any_word, np.append(chance, max(0, 1 - chance.sum())))
        at = known.searchsorted(seen).clip(max=len(known) - 1)
        found, _ = _mean_and_spread(scores(uses[at] * (known[at] == seen), self._chance[seen], total), times)
        errors = _STANDARD_ERRORS * np.sqrt(1 / times.sum() + 1 / total)
        is_nearer = found >= (own + by_chance) / 2
        return Fit(
            agrees=is_nearer and found > by_chance + errors * chance_spread,
            differs=not is_nearer and found < own - errors * max(own_spread, chance_spread),
        )

    def _neighbours(self, row: int, n_rows: int) -> tuple[Ids, Floats]:
        own = slice(self._counts.indptr[row], self._counts.indptr[row + n_rows])
        neighbours, places = np.unique(self._counts.indices[own], return_inverse=True)
        return neighbours, np.bincount(places, self._counts.data[own]).astype(float)


def _mean_and_spread(values: Floats, weights: NDArray[np.floating]) -> tuple[float, float]:
    mean = values @ weights / weights.sum()
    return float(mean), float(np.sqrt((values - mean) ** 2 @ weights / weights.sum()))

"""Which parts of a text have a habit of spelling, and how two forms are divided between them and the rest."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from lexshift.corpus.written import FEWEST_USES, Ids, Written

Mask = NDArray[np.bool_]
Floats = NDArray[np.float64]

_ALL_BUT_ABSENT = 0.05  # of the two forms' uses
_LEAST_SHARE = 0.1  # a form with this share of the two is in use
_SIGNIFICANT = 0.01
_LEAST_LOSS = 2 / 3  # of what the habit typically takes from a word
# A part has the habit if it shows half as much of it as is typical of those that do, and lacks it at a fifth.
_HAS, _LACKS = 0.5, 0.2
_THOROUGH = 0.8


@dataclass(frozen=True)
class Tally:
    """The uses of pairs of an odd and a usual form: `here`, where the habit is, and `there`, where it is not.

    `scale` is the size of the text here, over that of the text there.
    """

    odd_here: Floats
    usual_here: Floats
    odd_there: Floats
    usual_there: Floats
    scale: float

    @property
    def is_testable(self) -> Mask:
        here, there = self.odd_here + self.usual_here, self.odd_there + self.usual_there
        return np.asarray(np.minimum(here, there) >= FEWEST_USES)

    @property
    def is_exclusive(self) -> Mask:
        """Whether the usual form is out of use here."""
        return self.usual_here < _LEAST_SHARE * (self.odd_here + self.usual_here)

    @property
    def is_replaced(self) -> Mask:
        """Whether the odd form is confined to the habit, and has the uses that the usual form lost."""
        return self.is_confined & (self.is_exclusive | (self._loss >= self.odd_here / 2))

    @property
    def is_confined(self) -> Mask:
        """Whether the odd form is in use here, and all but absent there."""
        is_absent = self.odd_there <= _ALL_BUT_ABSENT * (self.odd_there + self.usual_there)
        is_common = self.odd_here >= np.maximum(FEWEST_USES, _LEAST_SHARE * (self.odd_here + self.usual_here))
        return np.asarray(is_absent & is_common & self._differs)

    def has_lost(self, share: float) -> Mask:
        """Whether the usual form lost this share of its uses here, and the odd form may hold them."""
        is_short = self._loss >= share * self.scale * self.usual_there
        return np.asarray(is_short & (self.odd_here >= self._loss / 3) & self._differs)

    @property
    def _loss(self) -> Floats:
        return self.scale * self.usual_there - self.usual_here

    @cached_property
    def _differs(self) -> Mask:
        """Whether the odd form has a larger share here than there, by Fisher's test."""
        from scipy.special import gammaln

        def ways(total: Floats, chosen: Floats) -> Floats:
            return np.asarray(gammaln(total + 1) - gammaln(chosen + 1) - gammaln(total - chosen + 1))

        here, there = self.odd_here + self.usual_here, self.odd_there + self.usual_there
        # The table's own chance stands for the tail's, which it all but equals where either is small.
        log_p = ways(here, self.odd_here) + ways(there, self.odd_there)
        log_p -= ways(here + there, self.odd_here + self.odd_there)
        is_larger = self.odd_here * there > self.odd_there * here
        return np.asarray(is_larger & (log_p <= np.log(_SIGNIFICANT)) & (self.usual_there >= FEWEST_USES))


class Habit:
    """How far each part prefers the odd forms of the `witnesses`, which are pairs of shape (2, n).

    Each pair that a part uses has one vote in it, and so has the part's period.
    """

    def __init__(self, written: Written, witnesses: Ids) -> None:
        self._written, self.witnesses = written, witnesses
        parts, _, odd, usual = _uses(written, witnesses)
        periods, votes = written.period_of_part, odd / (odd + usual)
        ayes, voters = np.bincount(parts, votes, len(periods)), np.bincount(parts, minlength=len(periods))
        of_period = np.bincount(periods, ayes) / np.maximum(np.bincount(periods, voters), 1)
        self._ayes, self._voters = ayes + of_period[periods], voters + 1
        shares = self._ayes / self._voters
        self._typical = float(ayes @ shares / ayes.sum())
        self.here, self.there = self._sides(shares)

    @property
    def periods(self) -> list[int]:
        """The periods in which some part has the habit."""
        return sorted(set(self._written.period_of_part[self.here].tolist()))

    @property
    def extent(self) -> float:
        """The largest share of a period's text that has the habit."""
        periods, sizes = self._written.period_of_part, self._written.part_sizes
        return float((np.bincount(periods, sizes * self.here) / np.bincount(periods, sizes)).max())

    def stands_in(self, tally: Tally) -> Mask:
        """Whether each odd form may stand for its usual one, as far as the counts tell.

        Where the habit strikes only now and then, every word has two forms, and its loss is lost in noise.
        """
        return tally.is_confined if self._typical < _THOROUGH else tally.is_replaced

    def has_struck(self, tally: Tally) -> Mask:
        """Whether each usual form seems to have lost uses to its odd one, though that may be a word too."""
        return tally.has_lost(_LEAST_LOSS * self._typical)

    def tally(self, pairs: Ids) -> Tally:
        """No pair is its own witness: its vote is taken out before the parts are sorted for it."""
        parts, pair, odd, usual = _uses(self._written, pairs)
        is_witness = np.isin(pairs[0] << 32 | pairs[1], self.witnesses[0] << 32 | self.witnesses[1])[pair]
        ayes = self._ayes[parts] - is_witness * odd / (odd + usual)
        here, there = self._sides(ayes / (self._voters[parts] - is_witness))
        sums = [
            np.bincount(pair, uses * side, pairs.shape[1]).astype(float)
            for side in (here, there)
            for uses in (odd, usual)
        ]
        sizes = self._written.part_sizes
        scale = float(sizes @ self.here) / max(float(sizes @ self.there), 1)
        return Tally(sums[0], sums[1], sums[2], sums[3], scale)

    def _sides(self, shares: Floats) -> tuple[Mask, Mask]:
        return shares >= _HAS * self._typical, shares <= _LACKS * self._typical


def _uses(written: Written, pairs: Ids) -> tuple[Ids, Ids, Floats, Floats]:
    """For each part and pair that occurs in it: those two, and the uses of the odd and the usual form."""
    both = (written.in_parts[:, pairs[0]] + 1j * written.in_parts[:, pairs[1]]).tocoo()
    return both.row, both.col, both.data.real, both.data.imag

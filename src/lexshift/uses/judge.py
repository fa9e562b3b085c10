"""The one judge of a word, whether it is in a list or a search: how much changed, and is that beyond chance?

docs/judge.md gives each number here with its reason, and `benchmarks/contrasts.py` checks them.
"""

from typing import Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray

from lexshift.corpus.splits import Ids
from lexshift.progress import Advance, part_of
from lexshift.uses.gauge import Gauge
from lexshift.uses.moves import Moves
from lexshift.uses.scan import Scan
from lexshift.uses.shuffles import p_of_uses

Finding = Literal["meaning", "grammar", "name", "same", "glanced", "illegible"]
"""What the size of a word's change shows, if it is beyond chance. The last two show nothing."""

ENOUGH = 0.25
"""The share of a word's uses that must have moved."""

# Half of a word's uses have moved when its distance beyond the drift is the sum of these parts of the gauge.
_OF_NEW_SENSE, _OF_DRIFT, _OF_TOPICAL_DRIFT = 0.075, 1.5, 6
_TWO_SENSES = 0.37  # how widely the uses of a word with two senses are spread, as a part of a new sense
_FIRST_USES = 40  # a side
_CLEAR_P = 1e-4  # so small a p outlasts the correction for a search's thousands of words

Judgements = NDArray[np.void]
"""A table of the type `JUDGEMENT`, with a row for each word."""

JUDGEMENT = np.dtype([("word", "<i8"), ("moved", "<f8"), ("p", "<f8"), ("finding", "<U9")])


class Judgement(NamedTuple):
    """`moved` estimates the share of a word's uses that took another meaning. `p` is NaN if untested."""

    word: int
    moved: float
    p: float
    finding: Finding

    @property
    def is_clear_change(self) -> bool:
        """Whether it is all but sure to be a call, whatever is found for the other words."""
        return self.finding == "meaning" and self.p <= _CLEAR_P


class Judge:
    """Judges words on the samples that `scan` draws for them."""

    def __init__(self, scan: Scan, gauge: Gauge) -> None:
        self.scan, self.gauge = scan, gauge
        self._sizes: dict[int, int] = {}

    def judge(self, ids: Ids, advance: Advance) -> list[Judgement]:
        """A word is judged on a first sample, and on the scan's largest if that leaves it in doubt."""
        most = self.scan.most
        if self.scan.table.encoder.is_costly and (first := max(_FIRST_USES, most // 3)) < most:
            self._look(ids, first, part_of(advance, 0.7))
            self._look(ids[list(map(self._is_in_doubt, ids.tolist()))], most, part_of(advance, 0.3))
        else:
            self._look(ids, most, advance)
        return list(map(self._judgement, ids.tolist()))

    def moves(self, word: int) -> Moves:
        """Of the sample that the word is judged on."""
        return Moves.of(self.scan, word, self._sizes[word])

    def share(self, moves: Moves, distance: float) -> float:
        """A distance among these uses, as a share of them. It is about 0 for a word that only drifted."""
        new_sense, drift = max(self.gauge.new_sense, 1e-6), self.gauge.drift
        of_drift = _OF_TOPICAL_DRIFT if self.scan.table.encoder.follows_topics else _OF_DRIFT
        beyond = (distance - drift) * self.breadth(moves)
        return beyond / (abs(beyond) + _OF_NEW_SENSE * new_sense + of_drift * drift)

    def breadth(self, moves: Moves) -> float:
        """How much the distances among these uses count, from 0 to 1.

        Uses that all lie close together have one sense, however neatly their topics part them.
        """
        return min(1, moves.spread / (_TWO_SENSES * max(self.gauge.new_sense, 1e-6)))

    def shares(self, moves: Moves) -> tuple[float, float, float]:
        """The share that took another meaning, with one standard error less and with one more."""
        distance, error = moves.in_meaning
        low, share, high = (self.share(moves, distance + step * error) for step in (-1, 0, 1))
        return low, share, high

    def _look(self, ids: Ids, size: int, advance: Advance) -> None:
        self.scan.look(ids, size, advance)
        self._sizes |= dict.fromkeys(ids.tolist(), size)

    def _is_in_doubt(self, word: int) -> bool:
        """Whether the change may be large enough, and its size or its test is not yet clear."""
        low, _, high = self.shares(moves := self.moves(word))
        return high > ENOUGH and (low < ENOUGH or self._p(moves) > _CLEAR_P)

    def _p(self, moves: Moves) -> float:
        return p_of_uses(self.scan.units, moves.uses, moves.vectors)

    def _judgement(self, word: int) -> Judgement:
        moves = self.moves(word)
        moved = self.share(moves, moves.in_meaning.distance)
        if not self.gauge.is_legible:
            return Judgement(word, moved, np.nan, "illegible")
        finding: Finding = "meaning" if moved >= ENOUGH else "same"
        if moved < ENOUGH <= self.share(moves, moves.in_all.distance - moves.in_meaning.distance):
            finding = "name" if moves.is_of_names else "grammar"
        return Judgement(word, moved, self._p(moves), finding)

"""The loss that makes a cosine mean the same for every word: how likely two uses are to have one sense."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from typing import NamedTuple

import numpy as np
import torch
from inventory import Inventory
from sentences import Word
from torch import Tensor
from torch.nn.functional import binary_cross_entropy_with_logits

_SLOPE, _MIDDLE = 7, 0.55
_KEPT = 4  # uses of each sense
# How alike two different senses of a word count as. A dictionary parts many that people would not.
_FINE, _ONE_ENTRY = 0.3, 0.1


class Comparisons(NamedTuple):
    """The use at each of `rows` is compared with the kept uses of one of `senses`, and should be so `alike`.

    Those at `kept_rows` are themselves kept, in `cells`. `own_cells` has each use's cell, or -1.
    """

    rows: np.ndarray
    senses: np.ndarray
    alike: np.ndarray
    kept_rows: np.ndarray
    cells: np.ndarray
    own_cells: np.ndarray


class Pairs(torch.nn.Module):
    """Two uses of a word seldom meet in a batch, so a use is compared with the last few of each sense, too.

    Those are forgotten after `memory` steps, lest a use meet itself in the next pass. They are not saved with
    a checkpoint, since a few batches bring the common ones back.
    """

    def __init__(self, inventory: Inventory, words: Iterable[Word], size: int, memory: int) -> None:
        super().__init__()
        self._senses, self._memory, self._numbers, count = inventory.senses, memory, defaultdict(dict), 0
        for word in words:
            for key, sense in _labels(word):
                count += self._numbers[key].setdefault(sense, count) == count
        self.register_buffer("_kept", torch.zeros(count * _KEPT, size, dtype=torch.half), persistent=False)
        self.register_buffer("_steps", torch.full((count * _KEPT,), -memory), persistent=False)

    def comparisons(self, uses: list[tuple[Word, str]], step: int) -> Comparisons:
        """Each use is a word, and the lemma that was shown in its place."""
        compared, kept, own_cells, met = [], [], np.full(len(uses), -1), Counter()
        for row, (word, lemma) in enumerate(uses):
            own = (word.coarse or word.sense) if lemma == word.lemma else None
            if word.is_labelled:
                senses = self._numbers.get((word.dictionary, lemma, bool(word.coarse)), {})
                compared += [(row, number, self._alike(own, other)) for other, number in senses.items()]
            for key, sense in _labels(word) if lemma == word.lemma else ():
                met[number := self._numbers[key][sense]] += 1
                if met[number] <= _KEPT:
                    own_cells[row] = number * _KEPT + (step + met[number]) % _KEPT
                    kept.append((row, own_cells[row]))
        rows, senses, alike = np.array(compared).reshape(-1, 3).T
        kept_rows, cells = np.array(kept, int).reshape(-1, 2).T
        return Comparisons(
            rows.astype(int), senses.astype(int), np.float32(alike), kept_rows, cells, own_cells
        )

    def forward(self, vectors: Tensor, comparisons: Comparisons, weights: Tensor, step: int) -> Tensor:
        """The loss of unit vectors. A use's own sense counts as much as all its others together."""
        rows, senses, alike, kept_rows, cells, own_cells = (
            torch.as_tensor(own, device=vectors.device) for own in comparisons
        )
        self._kept[cells], self._steps[cells] = vectors.detach()[kept_rows].half(), step
        others = senses[:, None] * _KEPT + torch.arange(_KEPT, device=vectors.device)
        counts = ((self._steps[others] > step - self._memory) & (others != own_cells[rows, None])).float()
        kinds = 2 * rows + (alike == 1)
        totals = counts.new_zeros(2 * len(vectors)).index_add(0, kinds, counts.sum(dim=1)).clamp(min=1)
        cosines = (vectors.index_select(0, rows)[:, None] * self._kept[others]).sum(dim=2)
        logits, aims = _SLOPE * (cosines - _MIDDLE), alike[:, None].expand_as(cosines)
        errors = (binary_cross_entropy_with_logits(logits, aims, reduction="none") * counts).sum(dim=1)
        # Different words should stay unrelated, or the vectors would crowd into a few directions.
        crowding = vectors.mean(dim=0).square().sum()
        return errors @ (weights[rows] / totals[kinds]) / weights.sum() + crowding

    def _alike(self, sense: str | int | None, other: str | int) -> float:
        if sense is None or sense == other:
            return float(sense == other)
        if isinstance(sense, str):
            return _ONE_ENTRY * (sense.partition(".")[0] == other.partition(".")[0])
        return _FINE * (self._senses[sense].entry == self._senses[other].entry)


def _labels(word: Word) -> list[tuple[tuple[str, str, bool], str | int]]:
    """The word's fine sense and then its coarse one, each with the key of the senses that are its rivals."""
    senses = (False, word.sense), (True, word.coarse or None)
    return [((word.dictionary, word.lemma, is_coarse), own) for is_coarse, own in senses if own is not None]

"""The loss that makes a cosine mean the same for every word: how likely two uses are to have one sense."""

from collections import defaultdict

import torch
from inventory import Inventory
from sentences import Word
from torch import Tensor
from torch.nn.functional import binary_cross_entropy_with_logits

_SLOPE, _MIDDLE = 7, 0.55
_KEPT = 4  # uses of each sense
# How alike two different senses of a word count as. A dictionary parts many that people would not.
_FINE, _ONE_ENTRY = 0.3, 0.1


class Pairs:
    """Two uses of a word seldom meet in a batch, so a use is compared with the last few of each sense, too.

    They are not saved with a checkpoint, since a few batches bring the common ones back.
    """

    def __init__(self, inventory: Inventory) -> None:
        self._senses = inventory.senses
        self._earlier = defaultdict(lambda: defaultdict(list))

    def __call__(self, vectors: Tensor, uses: list[tuple[Word, str]], weights: Tensor) -> Tensor:
        """The loss of unit vectors, each of a word and the lemma that was shown in its place."""
        rows, others, aims, shares = [], [], [], []
        stored = self._remembered(vectors.detach(), uses)
        for row, (word, lemma) in enumerate(uses):
            senses = self._earlier[word.dictionary, lemma, bool(word.coarse)] if word.is_labelled else {}
            own = (word.coarse or word.sense) if lemma == word.lemma else None
            same = [(vector, 1.0) for vector in senses.get(own, ()) if vector is not stored[row]]
            rest = [(v, self._alike(own, one)) for one, kept in senses.items() if one != own for v in kept]
            for found in (same, rest):
                rows += [row] * len(found)
                others += [vector for vector, _ in found]
                aims += [aim for _, aim in found]
                shares += [1 / max(1, len(found))] * len(found)
        # Different words should stay unrelated, or the vectors would crowd into a few directions.
        crowding = vectors.mean(dim=0).square().sum()
        if not rows:
            return crowding
        logits = _SLOPE * ((vectors[rows] * torch.stack(others)).sum(dim=1) - _MIDDLE)
        errors = binary_cross_entropy_with_logits(logits, torch.tensor(aims), reduction="none")
        return errors @ (torch.tensor(shares) * weights[rows]) / weights.sum() + crowding

    def _remembered(self, vectors: Tensor, uses: list[tuple[Word, str]]) -> list[Tensor]:
        copies = [vector.clone() for vector in vectors]  # or each would keep its whole batch in memory
        for vector, (word, lemma) in zip(copies, uses, strict=True):
            for is_coarse, sense in ((True, word.coarse), (False, word.sense)):
                if sense and lemma == word.lemma:
                    kept = self._earlier[word.dictionary, lemma, is_coarse][sense]
                    kept[:] = [*kept, vector][-_KEPT:]
        return copies

    def _alike(self, sense: str | int | None, other: str | int) -> float:
        if isinstance(sense, str):
            return _ONE_ENTRY * (sense.partition(".")[0] == other.partition(".")[0])
        return 0.0 if sense is None else _FINE * (self._senses[sense].entry == self._senses[other].entry)

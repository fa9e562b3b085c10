"""The words that a model learns."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np
from numpy.typing import NDArray

from lexshift.corpus.corpus import Corpus
from lexshift.errors import InputError


@dataclass(frozen=True)
class Vocabulary:
    """Row `i` of a model's matrices is the corpus's word `ids[i]`; the commonest come first.

    `counts` has shape (periods, rows), and `targets` holds corpus ids.
    """

    ids: NDArray[np.int64]
    counts: NDArray[np.int64]
    targets: NDArray[np.int64]
    corpus_words: int

    @classmethod
    def select(cls, corpus: Corpus, targets: Sequence[str], min_count: int, max_words: int | None) -> Self:
        totals = corpus.counts.sum(axis=0)
        order = np.argsort(-totals, kind="stable")
        chosen = np.zeros(len(totals), bool)
        chosen[order[totals[order] >= min_count][:max_words]] = True
        found = np.array([word for word in map(corpus.find, targets) if word is not None], np.int64)
        chosen[found] = True
        ids = order[chosen[order]]
        counts = corpus.counts[:, ids]
        shared = (counts > 0).sum(axis=0) >= 2
        if not shared.any() or not counts.any(axis=1).all():
            raise InputError(
                f"The periods share no word that is used at least {min_count} times. "
                "Give more text, or a lower --min-count."
            )
        return cls(ids, counts, found, len(totals))

    def __len__(self) -> int:
        return len(self.ids)

    @cached_property
    def rows(self) -> NDArray[np.int32]:
        """The row of each corpus id, or -1."""
        rows = np.full(self.corpus_words, -1, np.int32)
        rows[self.ids] = np.arange(len(self))
        return rows

    def used_in(self, period: int) -> Self:
        used = self.counts[period] > 0
        return replace(self, ids=self.ids[used], counts=self.counts[:, used])

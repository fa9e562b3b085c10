"""The words around some uses, and which of them tell those uses from others."""

from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from lexshift.corpus.splits import Ids
from lexshift.corpus.uses import Uses

STEPS = np.array([-4, -3, -2, -1, 1, 2, 3, 4])
_LEAST_ATTRACTION = 4  # times as common near the word as in the period at large
_LEAST_G2 = 3.84  # chi-squared at .05


def is_presentable(word: str) -> bool:
    """Whether a word is worth showing as evidence, which numbers, punctuation and stray letters are not."""
    return word[:1].isalpha() and (len(word) > 1 or not word.isascii())


class Contexts:
    """`words` are those within four places of any of the uses, and `counts` the sentences that have each."""

    def __init__(self, uses: Uses) -> None:
        self.uses, self.windows = uses, uses.neighbours(STEPS)
        # A sentence that repeats the word for effect counts once.
        is_first = (np.diff(uses.sentences, prepend=-1) != 0) | (np.diff(uses.periods, prepend=-1) != 0)
        rows, self.n_sentences = np.sort(self.windows[is_first], axis=1), int(is_first.sum())
        is_new = (rows >= 0) & (np.diff(rows, axis=1, prepend=-1) != 0)
        self.words, self.counts = np.unique(rows[is_new], return_counts=True)

    @cached_property
    def rates(self) -> NDArray[np.float64]:
        """The share of all tokens that each of `words` has, in the periods of the uses."""
        corpus = self.uses.corpus
        periods, uses = np.unique(self.uses.periods, return_counts=True)
        weights = uses / uses.sum() / corpus.sizes[periods]
        return np.asarray(weights @ corpus.counts[np.ix_(periods, self.words)])

    def distinctive(self, others: "Contexts") -> NDArray[np.float64]:
        """For each of `words`, how strongly it marks these uses off from the others; 0 if it does not.

        This is Dunning's log-likelihood ratio. It is given only for words that the uses attract, since the
        rest, such as `the`, reflect a period's style and not the word's meaning.
        """
        n, m, a, b = self.n_sentences, others.n_sentences, self.counts, others._counts_of(self.words)
        if not n:
            return np.empty(0)
        by_chance = self.rates * n * (self.windows >= 0).sum(axis=1).mean()
        if not m:  # nothing to compare with but the period at large
            m, b = 100 * n, np.minimum(100 * by_chance, 100 * n)
        share = (a + b) / (n + m)
        cells = (a, n * share), (b, m * share), (n - a, n * (1 - share)), (m - b, m * (1 - share))
        g2 = 2 * sum(seen * np.log(np.maximum(seen, 1e-9) / np.maximum(due, 1e-9)) for seen, due in cells)
        marked = (a >= 2) & (a * m >= 2 * b * n) & (a >= _LEAST_ATTRACTION * by_chance) & (g2 >= _LEAST_G2)
        marked[marked] = [is_presentable(self.uses.corpus.words[word]) for word in self.words[marked]]
        return np.where(marked, g2, 0)

    def leading(self, marks: NDArray[np.float64], count: int) -> list[str]:
        """Up to `count` of `words`, those with the highest marks first."""
        order = np.argsort(-marks, kind="stable")[: min(count, np.count_nonzero(marks))]
        return [self.uses.corpus.words[word] for word in self.words[order]]

    def _counts_of(self, ids: Ids) -> Ids:
        at = np.searchsorted(self.words, ids)
        return np.where(np.append(self.words, -2)[at] == ids, np.append(self.counts, 0)[at], 0)

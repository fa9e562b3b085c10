"""Look at many words' uses for the cost of few sentences: a few uses of each at first, and more on request.

All sentences are put in one random order, and each word takes its first uses in that order. A word's sample
is then random, and yet the samples share their sentences, each of which an encoder reads only once.
"""

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from lexshift.corpus.splits import NO_WORDS, Ids, Splits
from lexshift.corpus.units import Units
from lexshift.corpus.uses import Uses
from lexshift.encoders.base import Vectors
from lexshift.progress import Advance
from lexshift.uses.sampling import common_words, in_batches, sentence_turns
from lexshift.uses.table import UseTable

_OF_ONE_UNIT = 3  # uses; a document gives more only when every other has given as many
_FREE_USES = 30  # a side; taken from sentences that are read anyway
_LEXICON_WORDS, _LEXICON_USES, _LEXICON_SENTENCES = 3000, 20, 1000
_COSTLY_STEP = 5  # an encoder that reads each use by itself gets every fifth of those
_MOST_TOGETHER = 100_000  # uses
_TURNS_A_SENTENCE, _GOLDEN = 2**20, (5**0.5 - 1) / 2  # steps of that share of the order spread evenly


class Scan:
    """The uses that have been looked at so far, with their vectors.

    Parameters
    ----------
    ids, most : the words that can be looked at, and up to how many uses on each side of their `splits`.
    with_neighbours : whether to read, with those, some uses of the common words, and any that cost nothing.
    """

    def __init__(
        self, table: UseTable, ids: Ids, splits: Splits, most: int, seed: int, *, with_neighbours: bool = True
    ) -> None:
        self.table, self.most, corpus = table, most, table.corpus
        self._with_neighbours = with_neighbours
        self.units, self.splits = Units(corpus), splits
        self._first_sentences = np.cumsum(
            [0, *(len(corpus.offsets(p)) - 1 for p in range(len(corpus.periods)))]
        )
        self._order = sentence_turns(corpus, seed)
        # Common words get no score, but a few of their uses serve as neighbours and to name senses.
        others = np.setdiff1d(common_words(corpus, _LEXICON_WORDS), ids) if with_neighbours else NO_WORDS
        parts = [*self._first(ids, most, marked=True), *self._first(others, _LEXICON_USES, marked=False)]
        uses, places = Uses.joined([own for own, _ in parts]), np.concatenate([own for _, own in parts])
        order = np.lexsort((uses.positions, self._turns_of(uses), uses.periods, uses.words))
        self._uses, self._places = uses.select(order), places[order]
        self._turns, self._is_other = self._turns_of(self._uses), np.isin(self._uses.words, others)
        self._rows = np.full(len(order), -1)
        self._vectors = np.empty((0, 0), np.float16)

    def look(self, ids: Ids, size: int, advance: Advance) -> None:
        """Encode up to `size` uses a side of these words. `advance` is given shares of that work."""
        rows = np.flatnonzero(self._wanted(ids, size))
        rows = rows[np.argsort(self._turns[rows], kind="stable")]
        parts = [
            self.table.of(self._uses.select(own), lambda uses: advance(uses / len(rows))).astype(np.float16)
            for own in np.split(rows, range(_MOST_TOGETHER, len(rows), _MOST_TOGETHER))
            if len(own)
        ]
        if not parts:
            return advance(1)
        self._rows[rows] = len(self._vectors) + np.arange(len(rows))
        self._vectors = np.concatenate([self._vectors, *parts] if len(self._vectors) else parts)
        return None

    def of(self, word: int, size: int | None = None) -> tuple[Uses, Vectors]:
        """The word's uses that have been looked at, or its first `size` on each side, and their vectors."""
        start, end = self._uses.words.searchsorted([word, word + 1])
        is_among = self._places[start:end] < (size or np.inf)
        own = start + np.flatnonzero((self._rows[start:end] >= 0) & is_among)
        return self._uses.select(own), self._vectors[self._rows[own]].astype(np.float32)

    def means(self) -> tuple[Ids, Ids, Vectors]:
        """Each period and word that have been looked at, and the mean of its vectors."""
        from scipy.sparse import csr_array

        seen, n_words = self._rows >= 0, len(self.table.corpus.words)
        keys = self._uses.periods[seen].astype(np.int64) * n_words + self._uses.words[seen]
        distinct, rows, sizes = np.unique(keys, return_inverse=True, return_counts=True)
        shares = csr_array((1 / sizes[rows].astype(np.float32), (rows, self._rows[seen])))
        periods, words = np.divmod(distinct, n_words)
        return periods, words, shares @ self._vectors.astype(np.float32)

    def _wanted(self, ids: Ids, size: int) -> NDArray[np.bool_]:
        """The uses to encode: those that are asked for, and those that then cost next to nothing."""
        is_new, encoder = self._rows < 0, self.table.encoder
        is_wanted = np.isin(self._uses.words, ids) & (self._places < size) & is_new
        if not encoder.is_costly:
            return np.asarray(is_wanted | (self._is_other & is_new))
        if is_new.all():
            earliest = np.unique(self._turns[self._is_other])[:_LEXICON_SENTENCES]
            is_lexicon = self._is_other & np.isin(self._turns, earliest)
            is_wanted[np.flatnonzero(is_lexicon)[:: 1 if encoder.shares_passes else _COSTLY_STEP]] = True
        if encoder.shares_passes and self._with_neighbours:
            is_wanted |= np.isin(self._turns, self._turns[is_wanted]) & (self._places < _FREE_USES) & is_new
        return is_wanted

    def _first(self, ids: Ids, most: int, *, marked: bool) -> Iterator[tuple[Uses, Ids]]:
        """Each word's first uses on each side, and their places among those. The periods take turns.

        With `marked`, a word that has uses that were marked in the input has only those.
        """
        corpus = self.table.corpus
        for _, uses in in_batches(corpus, ids):
            if marked and corpus.marks:
                uses = uses.select(uses.is_marked | ~np.isin(uses.words, uses.words[uses.is_marked]))
            words, periods, turns = uses.words, uses.periods, self._turns_of(uses)
            rounds = _places(words * len(self.units.names) + self.units.of(uses), turns) // _OF_ONE_UNIT
            in_period = _places(words * len(corpus.periods) + periods, turns, rounds)
            sides = (self.splits.starts[words] <= periods) & (periods < self.splits.stops[words])
            places = in_period if len(corpus.periods) == 2 else _places(2 * words + sides, turns, in_period)
            yield uses.select(places < most), places[places < most]

    def _turns_of(self, uses: Uses) -> Ids:
        """The place of each use's sentence in the random order. Each part of a long one has its own."""
        turns = self._order[self._first_sentences[uses.periods] + uses.sentences] * _TURNS_A_SENTENCE
        end = len(self._order) * _TURNS_A_SENTENCE
        return np.asarray((turns + uses.parts * int(_GOLDEN * end)) % end)


def _places(groups: Ids, *keys: Ids) -> Ids:
    """Each item's place in its group, from 0, by the last of the keys and then by those before it."""
    order = np.lexsort((*keys, groups))
    starts = np.flatnonzero(np.diff(groups[order], prepend=-1))
    places = np.empty(len(order), np.int64)
    places[order] = np.arange(len(order)) - np.repeat(starts, np.diff(starts, append=len(order)))
    return places

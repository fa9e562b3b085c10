"""One random order of all the sentences, in which each word takes its first uses.

A word's sample is then random and depends on no other word, and yet the samples share their sentences.
"""

from collections.abc import Iterator

import numpy as np

from lexshift.corpus.corpus import Corpus
from lexshift.corpus.splits import Ids, Splits
from lexshift.corpus.units import Units
from lexshift.corpus.uses import Uses
from lexshift.uses.sampling import in_batches, sentence_turns

_OF_ONE_UNIT = 3  # uses; a document gives more only when every other has given as many
_TURNS_A_SENTENCE, _GOLDEN = 2**20, (5**0.5 - 1) / 2  # steps of that share of the order spread evenly


class Draw:
    """The order that `seed` gives. A word's two sides are those of its split."""

    def __init__(self, corpus: Corpus, splits: Splits, seed: int) -> None:
        self.units, self._splits = Units(corpus), splits
        self._first_sentences = np.cumsum(
            [0, *(len(corpus.offsets(p)) - 1 for p in range(len(corpus.periods)))]
        )
        self._order = sentence_turns(corpus, seed)

    def first(self, ids: Ids, most: int, *, marked: bool) -> tuple[Uses, Ids]:
        """Each word's first uses on each side, word by word, and their places among those.

        The periods take turns. With `marked`, a word with uses that the input marked has only those.
        """
        parts = [(self.units.corpus.uses_of_any(ids[:0]), ids[:0]), *self._in_parts(ids, most, marked)]
        uses, places = Uses.joined([own for own, _ in parts]), np.concatenate([own for _, own in parts])
        order = np.lexsort((uses.positions, self.turns(uses), uses.periods, uses.words))
        return uses.select(order), places[order]

    def turns(self, uses: Uses) -> Ids:
        """The place of each use's sentence in the random order. Each part of a long one has its own."""
        turns = self._order[self._first_sentences[uses.periods] + uses.sentences] * _TURNS_A_SENTENCE
        end = len(self._order) * _TURNS_A_SENTENCE
        return np.asarray((turns + uses.parts * int(_GOLDEN * end)) % end)

    def _in_parts(self, ids: Ids, most: int, marked: bool) -> Iterator[tuple[Uses, Ids]]:
        corpus = self.units.corpus
        for _, uses in in_batches(corpus, ids):
            if marked and corpus.marks:
                uses = uses.select(uses.is_marked | ~np.isin(uses.words, uses.words[uses.is_marked]))
            words, periods, turns = uses.words, uses.periods, self.turns(uses)
            rounds = _places(words * len(self.units.names) + self.units.of(uses), turns) // _OF_ONE_UNIT
            in_period = _places(words * len(corpus.periods) + periods, turns, rounds)
            sides = (self._splits.starts[words] <= periods) & (periods < self._splits.stops[words])
            places = in_period if len(corpus.periods) == 2 else _places(2 * words + sides, turns, in_period)
            yield uses.select(places < most), places[places < most]


def _places(groups: Ids, *keys: Ids) -> Ids:
    """Each item's place in its group, from 0, by the last of the keys and then by those before it."""
    order = np.lexsort((*keys, groups))
    starts = np.flatnonzero(np.diff(groups[order], prepend=-1))
    places = np.empty(len(order), np.int64)
    places[order] = np.arange(len(order)) - np.repeat(starts, np.diff(starts, append=len(order)))
    return places

"""A word's uses: as arrays, which are cheap by the million, and one by one with their sentences."""

import tempfile
from bisect import bisect_left
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import starmap
from typing import Any

import numpy as np
from numpy.typing import NDArray

from lexshift.corpus.text import Text
from lexshift.corpus.wording import LONG_SENTENCE, Use

_BLOCK_TOKENS = 1 << 20
_BLOCK_USES = 4096
_SCANS_BEFORE_INDEX = 10
_PART_TOKENS = 24  # about as many as a sentence has


@dataclass(frozen=True, eq=False)
class Uses:
    """Uses as arrays with one item a use: the period's index, and the position in `corpus.tokens(period)`.

    Iterating or indexing makes `Use` objects, one at a time.
    """

    corpus: Text
    periods: NDArray[np.int32]
    positions: NDArray[np.int64]

    def __len__(self) -> int:
        return len(self.positions)

    def __getitem__(self, index: int) -> Use:
        return self.corpus.use_at(int(self.periods[index]), int(self.positions[index]))

    def __iter__(self) -> Iterator[Use]:
        return starmap(self.corpus.use_in, self.places())

    def places(self) -> Iterator[tuple[int, int, int, int]]:
        """Each use's period, document, sentence and position."""
        for start in range(0, len(self), _BLOCK_USES):
            some = self.select(slice(start, start + _BLOCK_USES))
            arrays = some.periods, some.documents, some.sentences, some.positions
            yield from zip(*(values.tolist() for values in arrays), strict=True)

    def written(self) -> Iterator[tuple[str, str, str]]:
        """For each use, the text before its word, the word as it is written, and the text after it."""
        return (self.corpus.written_in(period, sentence, at) for period, _, sentence, at in self.places())

    def written_near(self, margin: int) -> Iterator[tuple[str, str, str]]:
        """As `written`, but of a long sentence only the use's part, with `margin` tokens to each side."""
        starts = self._sentence_starts + self.parts * _PART_TOKENS
        firsts = np.maximum(starts - margin, self._sentence_starts)
        afters = starts + _PART_TOKENS + margin
        bounds = zip(
            firsts.tolist(),
            afters.tolist(),
            self._sentence_starts.tolist(),
            self.lengths.tolist(),
            strict=True,
        )
        for (period, _, sentence, at), (first, after, start, length) in zip(
            self.places(), bounds, strict=True
        ):
            left, word, right = self.corpus.written_in(period, sentence, at)
            if length >= LONG_SENTENCE:
                if after < start + length:
                    cut = len(self.corpus.written_in(period, sentence, after)[0])
                    right = right[: max(0, cut - len(left) - len(word))]
                if first > start:
                    left = left[len(self.corpus.written_in(period, sentence, first)[0]) :]
            yield left, word, right

    def spots(self) -> list[tuple[int, int]]:
        """Each use's period and position, which tell it from all others."""
        return list(zip(self.periods.tolist(), self.positions.tolist(), strict=True))

    def select(self, which: NDArray[Any] | slice) -> "Uses":
        """The uses that a mask, an array of indices or a slice picks."""
        return replace(self, periods=self.periods[which], positions=self.positions[which])

    @staticmethod
    def joined(parts: Sequence["Uses"]) -> "Uses":
        periods, positions = [part.periods for part in parts], [part.positions for part in parts]
        return Uses(parts[0].corpus, np.concatenate(periods), np.concatenate(positions))

    def sample(self, size: int | NDArray[np.int64], seed: int = 0) -> "Uses":
        """Up to `size` random uses of each word in each period. Each period may have a size of its own.

        A larger sample with the same seed holds the smaller, and no word's sample depends on another's.
        """
        keep, sizes = np.ones(len(self), bool), np.broadcast_to(size, len(self.corpus.periods))
        for period, indices in self._by_period:
            if len(indices) <= sizes[period]:
                continue
            # Word above, index below: sorting such numbers is several times as fast as `argsort`.
            keys = np.sort(self.words[indices] << 32 | indices)
            edges = np.flatnonzero(np.diff(keys >> 32, prepend=-1, append=-1))
            for word in np.flatnonzero(np.diff(edges) > sizes[period]):
                own = keys[edges[word] : edges[word + 1]] & 0xFFFFFFFF
                keep[np.random.default_rng([seed, period]).permutation(own)[sizes[period] :]] = False
        return self.select(keep)

    def around(self, steps: NDArray[np.int64]) -> NDArray[np.int64]:
        """For each use, the ids of the words that stand these steps after it; -1 outside its sentence."""
        words = np.empty((len(self), len(steps)), np.int64)
        for period, indices in self._by_period:
            offsets, sentences = self.corpus.offsets(period), self.sentences[indices, None]
            at = self.positions[indices, None] + steps
            is_inside = (at >= offsets[sentences]) & (at < offsets[sentences + 1])
            words[indices] = np.where(is_inside, self.corpus.tokens(period).take(at, mode="clip"), -1)
        return words

    def neighbours(self, steps: NDArray[np.int64]) -> NDArray[np.int64]:
        """As `around`, but with -1 also where the use's own word stands again."""
        words = self.around(steps)
        words[words == self.words[:, None]] = -1
        return words

    @cached_property
    def words(self) -> NDArray[np.int64]:
        """The id of each use's word."""
        return self.looked_up(self.positions, lambda period, at: self.corpus.tokens(period)[at])

    @cached_property
    def sentences(self) -> NDArray[np.int64]:
        """The index of each use's sentence in its period."""
        offsets = self.corpus.offsets
        return self.looked_up(
            self.positions, lambda period, at: offsets(period).searchsorted(at, "right") - 1
        )

    @cached_property
    def lengths(self) -> NDArray[np.int64]:
        """The number of tokens in each use's sentence."""
        offsets = self.corpus.offsets
        return self.looked_up(
            self.sentences, lambda period, at: offsets(period)[at + 1] - offsets(period)[at]
        )

    @cached_property
    def parts(self) -> NDArray[np.int64]:
        """A long sentence is read in parts, each as if it were a sentence. This is each use's part, or 0."""
        return (self.positions - self._sentence_starts) // _PART_TOKENS * (self.lengths >= LONG_SENTENCE)

    @cached_property
    def documents(self) -> NDArray[np.int64]:
        """The index of each use's document in its period, and so in the list of `Corpus.metadata`."""
        return self.looked_up(self.sentences, self.corpus.document_of)

    @cached_property
    def is_marked(self) -> NDArray[np.bool_]:
        """Whether each use was marked in the input, with an identifier of its own."""
        places = zip(self.periods, self.sentences, self.positions, strict=True) if self.corpus.marks else ()
        is_marked = np.zeros(len(self), bool)
        for index, (period, sentence, position) in enumerate(places):
            spans = self.corpus.spans(period, sentence)[1]
            is_marked[index] = spans[position - self.corpus.offsets(period)[sentence]][2] >= 0
        return is_marked

    def looked_up(
        self, keys: NDArray[np.int64], look_up: Callable[[int, NDArray[np.int64]], NDArray[Any]]
    ) -> NDArray[np.int64]:
        """A number for each use. `look_up` is given a period, and the `keys` of the uses in that period."""
        found = np.zeros(len(self), np.int64)
        for period, indices in self._by_period:
            found[indices] = look_up(period, keys[indices])
        return found

    @cached_property
    def _sentence_starts(self) -> NDArray[np.int64]:
        return self.looked_up(self.sentences, lambda period, at: self.corpus.offsets(period)[at])

    @cached_property
    def _by_period(self) -> list[tuple[int, NDArray[np.int64]]]:
        order = np.argsort(self.periods, kind="stable")
        starts = np.flatnonzero(np.diff(self.periods[order], prepend=-1))
        return list(zip(self.periods[order[starts]].tolist(), np.split(order, starts)[1:], strict=True))


class Index:
    """Finds a word's positions. The first few words are scanned for, which is quicker than sorting.

    After that, each block of tokens has its positions sorted by word, in a temporary file. It does not keep
    the tokens, so that their files can be unmapped.
    """

    def __init__(self) -> None:
        self._n_searches = 0
        self._orders: list[NDArray[np.uint32]] = []

    def find(self, text: Text, word: int, period: int | None) -> tuple[NDArray[np.int32], NDArray[np.int64]]:
        """The period and the position of each use, in reading order. `text` is always the same."""
        blocks = [
            (own_period, start, tokens[start : start + _BLOCK_TOKENS])
            for own_period, tokens in enumerate(map(text.tokens, range(len(text.periods))))
            for start in range(0, len(tokens), _BLOCK_TOKENS)
        ]
        self._n_searches += 1
        if self._n_searches > _SCANS_BEFORE_INDEX and not self._orders:
            self._orders = _sorted_positions([tokens for _, _, tokens in blocks])
        periods, positions = [np.empty(0, np.int32)], [np.empty(0, np.int64)]
        for number, (own_period, start, tokens) in enumerate(blocks):
            if period not in (None, own_period):
                continue
            if not self._orders:
                found = np.flatnonzero(tokens == word)
            else:
                order = self._orders[number]
                first, last = (bisect_left(order, bound, key=tokens.item) for bound in (word, word + 1))
                found = order[first:last].astype(np.int64)
            periods.append(np.full(len(found), own_period, np.int32))
            positions.append(start + found)
        return np.concatenate(periods), np.concatenate(positions)


def _sorted_positions(blocks: Sequence[NDArray[np.int32]]) -> list[NDArray[np.uint32]]:
    with tempfile.TemporaryFile() as stream:
        for tokens in blocks:
            # Word above, position below: sorting such numbers is several times as fast as `argsort`.
            keys = tokens.astype(np.int64) << 32 | np.arange(len(tokens))
            stream.write(np.sort(keys).astype(np.uint32).data)
        stream.flush()
        orders = np.asarray(np.memmap(stream, np.uint32, mode="r"))
    return np.split(orders, np.cumsum(list(map(len, blocks))))

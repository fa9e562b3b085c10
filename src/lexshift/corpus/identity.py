"""What identifies a use: the letters of its sentence, and its place among them.

So an id survives any change to a document's name, place, format or metadata. Where a sentence occurs more
than once, its copies are told apart by their `Surroundings`.
"""

import hashlib
import re
import unicodedata
from bisect import bisect_right
from collections import Counter
from collections.abc import Callable, Sequence
from functools import cached_property
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from lexshift.corpus.wording import Wording
from lexshift.readers import dates

_NOT_A_LETTER = re.compile(r"[\W_]+")
_ANCHOR = re.compile(r"(w[0-9a-f]{16})(?:[.-]([0-9a-f]{4})([0-9a-f]{4})([0-9a-f]{4})(?:-(\d{1,9}))?)?")
_NO_SENTENCE = "0000"
_CHUNK_SENTENCES = 50_000


def letters(text: str) -> str:
    """The letters and digits of a text, in lower case. Spacing and punctuation differ between formats."""
    return _NOT_A_LETTER.sub("", unicodedata.normalize("NFKC", text).casefold())


def use_key(sentence: str, start: int, end: int, n_fused: int = 0) -> str:
    """A hash that a use shares with its copies. The `w` keeps a spreadsheet from taking it for a number."""
    left, match, right = sentence[:start], sentence[start:end], sentence[end:]
    before, word = letters(left), letters(match)
    place = len(before) if word else -len("".join(left.split())) - 1  # a token may be punctuation
    return "w" + _hash(f"{before}{word}{letters(right)} {place} {n_fused}", 16)


class Surroundings(NamedTuple):
    """Short hashes of the sentences on either side in the document, and of its year."""

    before: str
    after: str
    year: str

    def likeness(self, other: "Surroundings") -> int:
        """How many of the three agree. The edge of a document counts only if all of them do."""
        is_beside = any(a == b != _NO_SENTENCE for a, b in zip(self[:2], other[:2], strict=True))
        return sum(map(str.__eq__, self, other)) if is_beside or self == other else 0


class Anchor(NamedTuple):
    """All that is needed to find a use again after the corpus has been edited.

    `copy` is None if the sentence occurs once. Otherwise it numbers the copies with equal surroundings.
    """

    key: str
    surroundings: Surroundings | None
    copy: int | None

    @classmethod
    def parse(cls, text: str) -> Self | None:
        """The anchor that `str` or `id` gave, or None for any other kind of identifier."""
        if not (found := _ANCHOR.fullmatch(text)):
            return None
        surroundings = Surroundings(*found.group(2, 3, 4)) if found[2] else None
        return cls(found[1], surroundings, int(found[5]) if found[5] else None)

    @property
    def id(self) -> str:
        return self.key if self.copy is None else str(self)

    def __str__(self) -> str:
        around = "".join(self.surroundings or ())
        return f"{self.key}.{around}" if self.copy is None else f"{self.key}-{around}-{self.copy}"


class Anchors:
    """Makes the anchors of one corpus's uses. `documents` has each one's first sentence, name and date.

    `orders` has each period's `Text.reading_order`.
    """

    def __init__(
        self,
        wordings: Sequence[Wording],
        documents: Sequence[Sequence[tuple[int, str, str]]],
        words: Sequence[str],
        orders: Sequence[NDArray[np.int64]],
    ) -> None:
        self._wordings, self._documents, self._words = wordings, documents, words
        self._orders = list(map(np.array, orders))  # copies, which keep no file mapped
        self._copies: dict[tuple[int, int], tuple[Surroundings, int] | None] = {}

    def id(self, key: str, period: int, sentence: int) -> str:
        return Anchor(key, *copy).id if (copy := self._copy(period, sentence)) else key

    def anchor(self, key: str, period: int, sentence: int) -> Anchor:
        return Anchor(key, *self._copy(period, sentence) or (self._surroundings(period, sentence), None))

    def _copy(self, period: int, sentence: int) -> tuple[Surroundings, int] | None:
        """A sentence's surroundings and its number among its copies, if it has any."""
        if (period, sentence) not in self._copies and (alike := self._alike(period, sentence)):
            alike.sort(key=lambda place: (place[0], self._orders[place[0]][place[1]]))
            texts = {place: self._letters(*place) for place in alike}
            times, numbers = Counter(texts.values()), Counter[object]()
            for place, text in texts.items():
                around = self._surroundings(*place)
                self._copies[place] = (around, numbers[text, around]) if times[text] > 1 else None
                numbers[text, around] += 1
        return self._copies.get((period, sentence))

    def _surroundings(self, period: int, sentence: int) -> Surroundings:
        """The neighbours are those of the text as it was read, whichever of them are set aside."""
        document, place, stored = (
            self._document(period, sentence),
            self._orders[period][sentence],
            self._stored[period],
        )
        neighbours = (int(stored[at]) if 0 <= at < len(stored) else None for at in (place - 1, place + 1))
        before, after = (
            _NO_SENTENCE
            if other is None or self._document(period, other) != document
            else _hash(self._letters(period, other), 4)
            for other in neighbours
        )
        date = document[1]
        return Surroundings(before, after, _hash(str(dates.year_of(date[:100]) or f"period {period}"), 4))

    def _document(self, period: int, sentence: int) -> tuple[str, str]:
        """The name and the date of a sentence's document."""
        documents = self._documents[period]
        _, name, date = documents[bisect_right(documents, sentence, key=lambda document: document[0]) - 1]
        return name, date

    @cached_property
    def _stored(self) -> list[NDArray[np.int64]]:
        """Where each period's sentences are stored, in reading order."""
        return list(map(np.argsort, self._orders))

    def _letters(self, period: int, sentence: int) -> str:
        wording = self._wordings[period]
        return letters(wording.text(sentence) or "".join(wording.tokens(sentence)))

    @cached_property
    def _alike(self) -> Callable[[int, int], list[tuple[int, int]]]:
        """Gives the sentences that may be copies of one, itself included, or none if there are no others.

        Only those with the same sum of their letters' weights can be, and that is quick to work out for all.
        """
        weights = _weights(self._words)
        sums = np.concatenate([part for wording in self._wordings for part in _sums(wording, weights)])
        firsts = np.cumsum([0, *(len(wording.offsets) - 1 for wording in self._wordings)])
        order = np.argsort(sums)
        ordered = sums[order]

        def alike(period: int, sentence: int) -> list[tuple[int, int]]:
            own = sums[firsts[period] + sentence]
            first = int(ordered.searchsorted(own))
            if first + 1 == len(ordered) or ordered[first + 1] != own:
                return []
            found = np.sort(order[first : ordered.searchsorted(own, "right")])
            periods = firsts.searchsorted(found, "right") - 1
            return list(zip(periods.tolist(), (found - firsts[periods]).tolist(), strict=True))

        return alike


def _weights(words: Sequence[str]) -> NDArray[np.uint64]:
    """For each word, the sum of a random weight for each of its letters."""
    spelled = list(map(letters, words))
    characters, places = np.unique(
        np.frombuffer("".join(spelled).encode("utf-32-le"), "<u4"), return_inverse=True
    )
    weights = np.random.default_rng(0).integers(2**64, size=len(characters), dtype=np.uint64)
    return _by_row(weights[places], np.cumsum([0, *map(len, spelled)]))


def _sums(wording: Wording, weights: NDArray[np.uint64]) -> list[NDArray[np.uint64]]:
    starts = range(0, len(wording.offsets) - 1, _CHUNK_SENTENCES)
    chunks = (wording.offsets[start : start + _CHUNK_SENTENCES + 1] for start in starts)
    return [_by_row(weights.take(wording.token_ids[at[0] : at[-1]]), at - at[0]) for at in chunks]


def _by_row(values: NDArray[np.uint64], offsets: NDArray[np.int64]) -> NDArray[np.uint64]:
    """The sum of each row's values. `reduceat` alone would give an empty row the next one's first value."""
    sums, is_filled = np.zeros(len(offsets) - 1, np.uint64), np.diff(offsets) > 0
    sums[is_filled] = np.add.reduceat(values, offsets[:-1][is_filled])
    return sums


def _hash(text: str, size: int) -> str:
    return hashlib.sha256(text.encode(errors="replace")).hexdigest()[:size]

"""Cut sentences into the windows of word pieces that a network reads, one pass for all the words in each."""

from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from tokenizers import Encoding, Tokenizer

from lexshift.encoders.passages import Passage

_LONGEST_WORD = 16  # pieces; more than these are not averaged


class Window(NamedTuple):
    """Piece ids, with the special ones. `words` has each wanted word's pieces, by its passage's number."""

    ids: list[int]
    words: dict[int, range]


def windows(tokeniser: Tokenizer, passages: Sequence[Passage], reach: int) -> Iterator[Window]:
    """The windows that hold these words, each with at least `reach` pieces to both sides, if there are any.

    A sentence of up to four times `reach` pieces is one window. A longer one has windows of that length
    that overlap by half or more. They depend on the sentence alone, so a word's vector is the same whichever
    other words are wanted.
    """
    numbers = defaultdict(list)
    for number, passage in enumerate(passages):
        numbers[passage.text].append(number)
    for text, own in numbers.items():
        yield from _of_sentence(_Pieces(tokeniser.encode(text)), {n: passages[n] for n in own}, 4 * reach)


def _of_sentence(pieces: "_Pieces", passages: dict[int, Passage], size: int) -> Iterator[Window]:
    spare = max(0, len(pieces) - size)
    steps = -(-spare // (size // 2))
    found: dict[int, dict[int, range]] = defaultdict(dict)
    for number, passage in passages.items():
        own = pieces.of(passage)[:size]
        step = min(max(round((own.start + own.stop - size) / 2 * steps / spare), 0), steps) if spare else 0
        cut = step * spare // steps if step else 0
        # Only a word of very many pieces can fall out of its window, and then it gets one of its own.
        found[min(max(cut, own.stop - size), own.start)][number] = own
    return (pieces.window(cut, cut + size, words) for cut, words in found.items())


class _Pieces:
    """A text's pieces, which are counted without the special ones at its ends."""

    def __init__(self, encoding: Encoding) -> None:
        self._first, *self._ids, self._last = encoding.ids
        offsets = encoding.offsets[1:-1]
        self._starts, self._ends = [start for start, _ in offsets], [end for _, end in offsets]

    def __len__(self) -> int:
        return len(self._ids)

    def of(self, passage: Passage) -> range:
        """The word's pieces. One that the tokeniser drops gets the next piece, or the closing one."""
        first = bisect_right(self._ends, passage.start)
        last = max(bisect_left(self._starts, passage.end), first + 1)
        return range(first, min(last, first + _LONGEST_WORD))

    def window(self, start: int, end: int, words: dict[int, range]) -> Window:
        moved = {number: range(own.start - start + 1, own.stop - start + 1) for number, own in words.items()}
        return Window([self._first, *self._ids[start:end], self._last], moved)

"""Cut sentences into the windows of word pieces that a network reads, one pass for all the words in each."""

from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from tokenizers import Encoding, Tokenizer

from lexshift.encoders.passages import Passage

_LONGEST_WORD = 16  # pieces; more than these are not averaged
_LONGEST_REACH = 120  # four times as many pieces fit in every base


class Window(NamedTuple):
    """Piece ids, with the special ones. `words` has each wanted word's pieces, by its passage's number."""

    ids: list[int]
    words: dict[int, range]


class Framing(NamedTuple):
    """A word has about `reach` pieces or more to each side, and up to `stride` pieces share one window.

    A long stride is cheap where many of a sentence's words are wanted, and a short one where one is.
    """

    reach: int
    stride: int

    @classmethod
    def wide(cls, reach: int) -> "Framing":
        return cls(reach := min(reach, _LONGEST_REACH), 2 * reach)


def windows(tokeniser: Tokenizer, passages: Sequence[Passage], framing: Framing) -> Iterator[Window]:
    """The windows that hold these words.

    They depend on the sentence alone, so a word's vector is the same whichever other words are wanted.
    """
    numbers = defaultdict(list)
    for number, passage in enumerate(passages):
        numbers[passage.text].append(number)
    for text, own in numbers.items():
        yield from _of_sentence(_Pieces(tokeniser.encode(text)), {n: passages[n] for n in own}, framing)


def _of_sentence(pieces: "_Pieces", passages: dict[int, Passage], framing: Framing) -> Iterator[Window]:
    # All but the sentence's ends is cut into equal parts. A part's window adds the reach to both sides.
    inner = max(1, len(pieces) - 2 * framing.reach)
    parts = -(-inner // framing.stride)
    size = -(-inner // parts) + 2 * framing.reach
    found: dict[int, dict[int, range]] = defaultdict(dict)
    for number, passage in passages.items():
        own = pieces.of(passage)[:size]
        middle = min(max((own.start + own.stop - 1) // 2 - framing.reach, 0), inner - 1)
        cut = ((middle + 1) * parts - 1) // inner * inner // parts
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

"""Lay windows of different lengths end to end in rows of one length, so that hardly anything is padded."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

import numpy as np
from tokenizers import Tokenizer

from lexshift.encoders.passages import Passage
from lexshift.encoders.pieces import Framing, Window, windows

_ROW = 128  # pieces
_WHOLE_SENTENCE = Framing(reach=24, stride=72)  # its longest window fits in a row


class Packed(NamedTuple):
    """For each cell, its piece, that piece's place in its window, and a number that the window's cells share.

    `wanted` counts through all cells, and has the words' pieces. `owners` has the word of each of those, and
    `sizes` how many each word has.
    """

    pieces: np.ndarray
    places: np.ndarray
    windows: np.ndarray
    wanted: np.ndarray
    owners: np.ndarray
    sizes: np.ndarray


def packed_passages(
    tokeniser: Tokenizer, passages: Sequence[Passage], framing: Framing = _WHOLE_SENTENCE
) -> Packed:
    return packed(windows(tokeniser, passages, framing))


def packed(found: Iterable[Window]) -> Packed:
    rows = list(_rows(found))
    pieces, places, numbers = np.zeros((3, len(rows), _ROW), np.int64)
    wanted, owners = [], []
    for row, own in enumerate(rows):
        start = 0
        for number, (ids, words) in enumerate(own, start=1):
            cells = row, slice(start, start + len(ids))
            pieces[cells], places[cells], numbers[cells] = ids, range(len(ids)), number
            for word, its in words.items():
                wanted += range(row * _ROW + start + its.start, row * _ROW + start + its.stop)
                owners += [word] * len(its)
            start += len(ids)
    return Packed(pieces, places, numbers, np.array(wanted), np.array(owners), np.bincount(owners))


def _rows(found: Iterable[Window]) -> Iterator[list[Window]]:
    """Each row takes the longest windows that it still has room for."""
    by_length = defaultdict(list)
    for window in found:
        by_length[len(window.ids)].append(window)
    assert max(by_length) <= _ROW
    while by_length:
        row, room = [], _ROW
        while length := max((own for own in by_length if own <= room), default=0):
            row.append(by_length[length].pop())
            room -= length
            if not by_length[length]:
                del by_length[length]
        yield row

"""From text to token ids at array speed.

A Python dictionary costs a string, a hash and several cache misses for every token. Here numpy finds the
*chunks* between spaces, reads each as two 64-bit numbers, and looks those up in a table of recent chunks.
Only the few that the table lacks go through Python.
"""

from collections.abc import Callable, Sequence
from itertools import chain

import numpy as np
from numpy.typing import NDArray

_KEY_BYTES = 16
_SLOT_BITS = 19
_FIRST_BYTES = np.array([(1 << 8 * n) - 1 for n in range(9)], np.uint64)
_LOW_MASKS = _FIRST_BYTES[np.minimum(np.arange(_KEY_BYTES + 1), 8)]
_HIGH_MASKS = _FIRST_BYTES[np.maximum(np.arange(_KEY_BYTES + 1) - 8, 0)]
_MIXERS = np.uint64(0x9E3779B97F4A7C15), np.uint64(0xC2B2AE3D27D4EB4F)


class Lookup:
    """A cache in front of `words_of`, which splits a chunk into words, and `id_of`, which numbers a word.

    Whole keys are compared, so two chunks that share a slot cost time but never give a wrong id.
    """

    def __init__(self, words_of: Callable[[str], Sequence[str]], id_of: Callable[[str], int]) -> None:
        self._words_of, self._id_of = words_of, id_of
        self._table = np.zeros((1 << _SLOT_BITS, 4), np.uint64)  # low and high key, id, number of words

    def encode(self, sentences: Sequence[bytes]) -> tuple[NDArray[np.int32], NDArray[np.int64]]:
        """The ids of all words in these UTF-8 sentences, and the number of words in each sentence."""
        text = b" ".join([b"", *sentences, b" " * _KEY_BYTES])
        in_chunk = np.frombuffer(text, np.uint8) > ord(" ")
        edges = np.flatnonzero(in_chunk[1:] != in_chunk[:-1])
        starts, sizes = edges[::2] + 1, edges[1::2] - edges[::2]

        eight_bytes_at = np.ndarray((len(text) - 7,), "<u8", text, strides=(1,))
        low = eight_bytes_at[starts] & _LOW_MASKS.take(sizes, mode="clip")
        high = eight_bytes_at[starts + 8] & _HIGH_MASKS.take(sizes, mode="clip")
        slots = ((low * _MIXERS[0] + high * _MIXERS[1]) >> np.uint64(64 - _SLOT_BITS)).view(np.int64)
        found = self._table.take(slots, axis=0)
        is_missed = (found[:, 0] != low) | (found[:, 1] != high) | (sizes > _KEY_BYTES)
        first_ids, n_words = found[:, 2].astype("<i4"), found[:, 3].astype(np.int64)

        missed = np.flatnonzero(is_missed)
        spans = zip(starts[missed].tolist(), (starts[missed] + sizes[missed]).tolist(), strict=True)
        words = [self._words_of(text[start:end].decode()) for start, end in spans]
        n_words[missed] = np.fromiter(map(len, words), np.int64, len(words))
        new_ids = np.fromiter(map(self._id_of, chain.from_iterable(words)), "<i4")
        words_before = np.zeros(len(starts) + 1, np.int64)
        n_words.cumsum(out=words_before[1:])
        ids = first_ids.repeat(n_words)
        ids[_ranges(words_before[missed], n_words[missed])] = new_ids

        kept = missed[(n_words[missed] <= 1) & (sizes[missed] <= _KEY_BYTES)]
        kept = kept[np.unique(slots[kept], return_index=True)[1]]  # one writer a slot
        kept_ids = np.append(ids, 0)[words_before[kept]]
        columns = low[kept], high[kept], kept_ids, n_words[kept]
        self._table[slots[kept]] = np.stack(columns, axis=1, dtype=np.uint64, casting="unsafe")

        ends = (np.fromiter(map(len, sentences), np.int64, len(sentences)) + 1).cumsum()
        return ids, np.diff(words_before[np.searchsorted(starts, ends)], prepend=0)


def _ranges(starts: NDArray[np.int64], sizes: NDArray[np.int64]) -> NDArray[np.int64]:
    """`arange(start, start + size)` for each pair, joined."""
    return np.asarray((starts - sizes.cumsum() + sizes).repeat(sizes) + np.arange(sizes.sum()))

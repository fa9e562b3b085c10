"""One period's sentences on their way to disk."""

import json
from collections.abc import Iterable, Mapping, Sequence
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from lexshift.corpus.storage import ROW_SUFFIXES, chunks, mapped, row_files

_PENDING_BYTES = 1 << 18
_COPIED_SENTENCES = 1000


class Origin(NamedTuple):
    """The document that sentences come from."""

    name: str
    date: str
    metadata: Mapping[str, str]


class Rows:
    """Writes rows of any length to one file, and their offsets to another."""

    def __init__(self, folder: Path, names: tuple[str, str]) -> None:
        self.paths = [folder / name for name in names]
        self._data, self._lengths, self._end = bytearray(), [0], 0

    def add(self, rows: Sequence[bytes]) -> None:
        self.add_joined(b"".join(rows), map(len, rows))

    def add_joined(self, data: bytes, lengths: Iterable[int]) -> None:
        self._data += data
        self._lengths += lengths
        if len(self._data) + 8 * len(self._lengths) > _PENDING_BYTES:
            self.flush()

    def flush(self) -> None:
        if self._lengths:
            ends = self._end + np.array(self._lengths, "<i8").cumsum()
            _append(self.paths[0], self._data)
            _append(self.paths[1], ends.tobytes())
            self._data, self._lengths, self._end = bytearray(), [], int(ends[-1])

    def stored(self, dtype: str = "u1") -> tuple[NDArray[np.int32], NDArray[np.int64]]:
        """All rows so far, joined, and their offsets."""
        self.flush()
        return mapped(self.paths[0], dtype), mapped(self.paths[1], "<i8")


class Spool:
    """Appends a period's sentences to files in `folder`. Tokens are still the ids of spellings."""

    def __init__(self, folder: Path) -> None:
        folder.mkdir(parents=True)
        self.documents: list[tuple[int, str, str]] = []
        self._origin: Origin | None = None
        self.n_tokens = self._n_sentences = 0
        self._tokens = Rows(folder, ("tokens", "offsets"))
        self._numbers = Rows(folder, ("numbers", "numbers-offsets"))
        self._rows = {kind: Rows(folder, row_files(kind, 0)) for kind in ROW_SUFFIXES}

    def add(
        self,
        origin: Origin,
        ids: bytes,
        lengths: list[int],
        numbers: NDArray[np.int32],
        wording: Sequence[bytes] = (),
        spans: Sequence[bytes] = (),
    ) -> None:
        """Add sentences of these lengths in tokens. `storage` says what the other arguments hold."""
        if origin != self._origin:
            self._origin = origin
            self.documents.append((self._n_sentences, origin.name, origin.date))
            self._rows["metadata"].add([json.dumps(origin.metadata).encode() + b"\n"])
        self.n_tokens += sum(lengths)
        self._n_sentences += len(lengths)
        self._tokens.add_joined(ids, lengths)
        self._numbers.add_joined(numbers.tobytes(), [len(numbers)])
        self._rows["wording"].add(wording or [b""] * len(lengths))
        self._rows["spans"].add(spans or [b""] * len(lengths))

    def extend(self, other: "Spool") -> None:
        """Add another spool's sentences."""
        tokens, numbers = other._tokens.stored("<i4"), other._numbers.stored("<i4")[0]
        wording, spans, metadata = (other._rows[kind].stored() for kind in ("wording", "spans", "metadata"))
        bounds = [start for start, _, _ in other.documents] + [other._n_sentences]
        for index, (first, last) in enumerate(pairwise(bounds)):
            cells = json.loads(*take(*metadata, np.array([index])))
            origin = Origin(*other.documents[index][1:], cells)
            for start in range(first, last, _COPIED_SENTENCES):
                some = np.arange(start, min(start + _COPIED_SENTENCES, last))
                ids = take(*tokens, some)
                lengths = [len(row) // 4 for row in ids]
                self.add(
                    origin, b"".join(ids), lengths, numbers[some], take(*wording, some), take(*spans, some)
                )

    def counts(self, n_spellings: int) -> NDArray[np.int64]:
        """How often each spelling is used."""
        counts = np.zeros(n_spellings, np.int64)
        for _, chunk in chunks(self._tokens.stored("<i4")[0]):
            np.add.at(counts, chunk, 1)
        return counts

    def openings(self, n_spellings: int) -> NDArray[np.int64]:
        """How many sentences begin with each spelling."""
        tokens, offsets = self._tokens.stored("<i4")
        openings = np.zeros(n_spellings, np.int64)
        for _, starts in chunks(offsets[:-1]):
            np.add.at(openings, tokens[starts], 1)
        return openings

    def move(self, corpus_folder: Path, period: int, word_of: NDArray[np.int32]) -> None:
        """Give the files their final names, and the tokens their words' ids."""
        with (corpus_folder / f"tokens-{period}.i32").open("wb") as stream:
            for _, chunk in chunks(self._tokens.stored("<i4")[0]):
                stream.write(word_of.take(chunk).data)
        self._tokens.paths[1].rename(corpus_folder / f"offsets-{period}.i64")
        self._numbers.flush()
        self._numbers.paths[0].rename(corpus_folder / f"numbers-{period}.i32")
        for kind, rows in self._rows.items():
            rows.flush()
            for path, name in zip(rows.paths, row_files(kind, period), strict=True):
                path.rename(corpus_folder / name)


def take(data: NDArray[np.integer], offsets: NDArray[np.int64], rows: NDArray[np.int64]) -> list[bytes]:
    """The rows with these indices."""
    view, bounds = data.data, zip(offsets[rows].tolist(), offsets[rows + 1].tolist(), strict=True)
    return [view[start:end].tobytes() for start, end in bounds]


def _append(path: Path, data: bytes | bytearray) -> None:
    # Files are opened each time, so that hundreds of periods need no more descriptors than two.
    with path.open("ab") as stream:
        stream.write(data)

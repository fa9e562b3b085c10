"""A corpus's folder: its format, and reading files that must all come from the same write.

    words.json, tags.json, *.npy    the words, and counts of them
    documents.json                  for each period, every document's first sentence, name and date
    tokens-P.i32, offsets-P.i64     period P's word ids, and where each sentence begins among them
    wording-P.utf8                  a row a sentence: its text, or nothing if that is just its tokens

Version 2 adds:

    spans-P.i32         a row a sentence: each token's start, end and index in marks.json (or -1),
                        or nothing if the tokeniser finds the tokens in the wording
    numbers-P.i32       each sentence's number in its document, counted before any sampling
    metadata-P.jsonl    a row a document: its cells, by `column_key`
    columns.json        the columns' names as the user wrote them, by `column_key`
    marks.json          the identifiers of the uses that were marked in the input
    merged.json         if a list grouped forms: pairs of a word's id and of its group's

Version 3 keeps the sentences that are set aside. They follow a period's other sentences in every file, and
the fact `counted` has the number of sentences and of documents before them. It adds:

    order-P.i64         if any are set aside: the place that each sentence had when it was read

Version 4 has the fact `tokeniser` if its words were found by the present rules, which part clitics.
Where spellings were joined, its fact `respelt_uses` has the uses of each odd form in `respellings`,
and `respelt_kept` lists those that are still words of their own in the other periods.

A file of rows, NAME-P, comes with NAME-offsets-P.i64, which has the byte at which each row begins.
"""

import io
import json
import tempfile
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from itertools import chain
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import DTypeLike, NDArray

from lexshift.errors import DamagedError, InputError
from lexshift.files import MANIFEST, Format, atomic, digest, file_digest, mappers

FORMAT = Format("lexshift corpus", 4)
CHUNK_TOKENS = 1 << 20
ROW_SUFFIXES = {"wording": "utf8", "spans": "i32", "metadata": "jsonl"}


class Files:
    """The files that a folder held when it was opened. Arrays are mapped into memory when first wanted.

    Nothing else may keep such an array for long, since `unmap` could then not close its map.
    """

    def __init__(self, path: Path, *, verify: bool) -> None:
        self.path = path.resolve()
        self.manifest = FORMAT.open(path, verify=verify)
        self._mapped: dict[str, NDArray[np.uint8]] = {}
        self._rows: dict[tuple[str, int], tuple[memoryview, NDArray[np.int64]]] = {}
        self._is_held = False

    def __contains__(self, name: str) -> bool:
        return name in self.manifest.files

    def array(self, name: str, dtype: DTypeLike = "u1") -> NDArray[Any]:
        if name not in self._mapped:
            if name not in self:
                raise InputError("This corpus has words and counts, but no text. Read the text itself.")
            self._mapped |= self._map([name])
        return self._mapped[name].view(dtype)

    def row(self, kind: str, period: int, index: int) -> bytes:
        """One row of a file of rows. A kind that the first format lacks has empty rows."""
        if (kind, period) not in self._rows:
            data, offsets = row_files(kind, period)
            if kind != "wording" and data not in self:
                return b""
            self._rows[kind, period] = self.array(data).data, self.array(offsets, "<i8")
        content, starts = self._rows[kind, period]
        return content[starts.item(index) : starts.item(index + 1)].tobytes()

    def json(self, name: str) -> Any:
        return json.loads(self._read(name))

    def npy(self, name: str) -> NDArray[Any]:
        return np.asarray(np.load(io.BytesIO(self._read(name))))

    def hold(self) -> None:
        """Map every file, which keeps it readable when the folder is replaced or deleted."""
        self._map_all()
        self._is_held = True

    def unmap(self) -> None:
        """Close the maps of the folder. Files that are held are read from a temporary copy from now on."""
        self._mapped, self._rows = _temporary_copies(self._mapped) if self._is_held else {}, {}
        mappers.discard(self)

    def copy_to(self, folder: Path) -> None:
        self._map_all()
        with atomic(folder) as draft:
            draft.mkdir()
            for name in self._mapped:
                (draft / name).write_bytes(self._mapped[name].data)
            FORMAT.read(draft)  # a file that was overwritten in place must not pass for the original

    def _read(self, name: str) -> bytes:
        if name in self._mapped or name not in self:
            return self.array(name).tobytes()
        with self._unchanged():
            return (self.path / name).read_bytes()

    def _map_all(self) -> None:
        self._mapped |= self._map(
            name for name in (*self.manifest.files, MANIFEST) if name not in self._mapped
        )

    def _map(self, names: Iterable[str]) -> dict[str, NDArray[np.uint8]]:
        import pyarrow  # its maps, unlike Python's, keep no file open; a corpus may have thousands

        found = {}
        if names := list(names):
            mappers.add(self)
            with self._unchanged():
                for name in names:
                    with pyarrow.memory_map(bytes(self.path / name)) as file:
                        found[name] = np.frombuffer(file.read_buffer(), np.uint8)
        return found

    @contextmanager
    def _unchanged(self) -> Iterator[None]:
        """The manifest is checked after the reading, so that a write in between shows too."""
        with suppress(FileNotFoundError):
            yield
            if self.manifest.checksum.encode() in (self.path / MANIFEST).read_bytes():
                return
        raise replaced(self.path)


def _temporary_copies(arrays: dict[str, NDArray[np.uint8]]) -> dict[str, NDArray[np.uint8]]:
    """The same bytes, mapped from one file that has no name and lasts as long as they do."""
    with tempfile.TemporaryFile() as stream:
        starts = {}
        for name, content in arrays.items():
            starts[name] = stream.tell()
            stream.write(content.data)
            stream.write(bytes(-len(content) % 8))  # so that the next one's numbers are aligned
        stream.flush()
        joined = np.asarray(np.memmap(stream, np.uint8, mode="r"))
    return {name: joined[start : start + len(arrays[name])] for name, start in starts.items()}


def row_files(kind: str, period: int) -> tuple[str, str]:
    """The names of a file of rows and of its offsets."""
    return f"{kind}-{period}.{ROW_SUFFIXES[kind]}", f"{kind}-offsets-{period}.i64"


def span_row(spans: Iterable[Sequence[int]]) -> bytes:
    return np.fromiter(chain.from_iterable(spans), "<i4").tobytes()


def training_digest(folder: Path, counted: object = None) -> str:
    """A hash of all that training reads: `Corpus.digest`."""
    patterns = ("words.json", "tokens-*", "offsets-*")
    files = [file_digest(file) for pattern in patterns for file in sorted(folder.glob(pattern))]
    return digest(files, counted) if counted else digest(files)


def mapped(path: Path, dtype: DTypeLike) -> NDArray[Any]:
    """A read-only view of a raw array on disk, which all processes share."""
    if path.stat().st_size == 0:  # an empty file cannot be mapped
        return np.frombuffer(b"", dtype)
    return np.asarray(np.memmap(path, dtype, mode="r"))


def chunks(tokens: NDArray[Any]) -> Iterator[tuple[int, NDArray[Any]]]:
    """Slices and their starts, so that temporary arrays never grow with the text."""
    for start in range(0, len(tokens), CHUNK_TOKENS):
        yield start, tokens[start : start + CHUNK_TOKENS]


def replaced(path: Path) -> DamagedError:
    return DamagedError(f"The corpus in {path} was replaced or removed while in use. Open it again.")

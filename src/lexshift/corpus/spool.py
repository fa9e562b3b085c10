"""One period's sentences on their way to disk."""

from collections.abc import Sequence
from itertools import pairwise
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from lexshift.corpus.corpus import chunks, mapped

_PENDING_BYTES = 1 << 18


class Spool:
    """Appends spelling ids, sentence ends and wording to files in `folder`."""

    def __init__(self, folder: Path) -> None:
        folder.mkdir(parents=True)
        self._folder = folder
        self.documents: list[tuple[int, str, str]] = []
        self.n_tokens = 0
        self._ids = bytearray()
        self._lengths: list[int] = []
        self._wording: list[bytes] = []
        self._stored_sentences = 0
        self._ends = {"offsets": 0, "wording-offsets": 0}
        for name in self._ends:
            self._append(name, np.zeros(1, "<i8").tobytes())

    def add(
        self, document: tuple[str, str], ids: NDArray[np.int32], lengths: list[int], wording: Sequence[bytes]
    ) -> None:
        """Add sentences of these lengths, with or without wording, to the document of this name and date."""
        if not self.documents or self.documents[-1][1:] != document:
            self.documents.append((self._stored_sentences + len(self._lengths), *document))
        self.n_tokens += len(ids)
        self._ids += ids.tobytes()
        self._lengths += lengths
        self._wording += wording or [b""] * len(lengths)
        if len(self._ids) > _PENDING_BYTES:
            self._flush()

    def extend(self, other: "Spool", keep: NDArray[np.bool_] | None = None) -> None:
        """Add another spool's sentences, or those that `keep` marks."""
        other._flush()
        tokens, wording = mapped(other._folder / "tokens", "<i4"), mapped(other._folder / "wording", "u1")
        offsets, wording_offsets = (mapped(other._folder / name, "<i8") for name in self._ends)
        bounds = [start for start, _, _ in other.documents] + [len(offsets) - 1]
        for (_, name, date), (first, last) in zip(other.documents, pairwise(bounds), strict=True):
            for sentence in range(first, last):
                if keep is None or keep[sentence]:
                    ids = tokens[offsets[sentence] : offsets[sentence + 1]]
                    text = wording[wording_offsets[sentence] : wording_offsets[sentence + 1]].tobytes()
                    self.add((name, date), ids, [len(ids)], [text])

    def sentence_lengths(self) -> NDArray[np.int64]:
        self._flush()
        return np.diff(mapped(self._folder / "offsets", "<i8"))

    def uses(self, n_spellings: int) -> NDArray[np.int64]:
        self._flush()
        uses = np.zeros(n_spellings, np.int64)
        for _, chunk in chunks(mapped(self._folder / "tokens", "<i4")):
            np.add.at(uses, chunk, 1)
        return uses

    def openings(self, n_spellings: int) -> NDArray[np.int64]:
        """How many sentences begin with each spelling."""
        self._flush()
        tokens, openings = mapped(self._folder / "tokens", "<i4"), np.zeros(n_spellings, np.int64)
        for _, starts in chunks(mapped(self._folder / "offsets", "<i8")[:-1]):
            np.add.at(openings, tokens[starts], 1)
        return openings

    def move(self, corpus_folder: Path, period: int, word_of: NDArray[np.int32]) -> None:
        """Give the files their final names, and the tokens their words' ids."""
        with (corpus_folder / f"tokens-{period}.i32").open("wb") as stream:
            for _, chunk in chunks(mapped(self._folder / "tokens", "<i4")):
                stream.write(word_of.take(chunk).tobytes())
        for name, suffix in (("offsets", "i64"), ("wording", "utf8"), ("wording-offsets", "i64")):
            (self._folder / name).rename(corpus_folder / f"{name}-{period}.{suffix}")

    def _flush(self) -> None:
        self._append("tokens", self._ids)
        self._append("wording", b"".join(self._wording))
        for name, lengths in zip(self._ends, (self._lengths, list(map(len, self._wording))), strict=True):
            self._append(name, (self._ends[name] + np.array(lengths, "<i8").cumsum()).tobytes())
            self._ends[name] += sum(lengths)
        self._stored_sentences += len(self._lengths)
        self._ids, self._lengths, self._wording = bytearray(), [], []

    def _append(self, name: str, data: bytes | bytearray) -> None:
        # Files are opened each time, so that hundreds of periods need no more descriptors than two.
        with (self._folder / name).open("ab") as stream:
            stream.write(data)

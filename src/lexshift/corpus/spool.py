"""One period's sentences on their way to disk."""

from collections.abc import Iterable, Sequence
from itertools import pairwise
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from lexshift.corpus.corpus import chunks, mapped

_PENDING_TOKENS = 1 << 14


class Spool:
    """Appends spelling ids, sentence ends and wording to files in `folder`."""

    def __init__(self, folder: Path) -> None:
        folder.mkdir(parents=True)
        self._folder = folder
        self.documents: list[tuple[int, str, str]] = []
        self._ids: list[int] = []
        self._lengths: list[int] = []
        self._wording: list[bytes] = []
        self._stored_sentences = 0
        self._ends = {"offsets": 0, "wording-offsets": 0}
        for name in self._ends:
            self._append(name, np.zeros(1, "<i8").tobytes())

    @property
    def n_tokens(self) -> int:
        return self._ends["offsets"] + len(self._ids)

    def add(
        self,
        document: tuple[str, str],
        ids: Iterable[int],
        lengths: Iterable[int],
        wording: Sequence[str] | None,
    ) -> None:
        """Add sentences of these lengths to the document with this name and date."""
        self._begin(document)
        self._ids += ids
        self._lengths += lengths
        if wording:
            self._wording += [text.encode(errors="replace") for text in wording]
        else:
            self._wording += [b""] * (len(self._lengths) - len(self._wording))
        if len(self._ids) > _PENDING_TOKENS:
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
                    ids = tokens[offsets[sentence] : offsets[sentence + 1]].tolist()
                    text = wording[wording_offsets[sentence] : wording_offsets[sentence + 1]].tobytes()
                    self.add((name, date), ids, [len(ids)], [text.decode()])

    def sentence_lengths(self) -> NDArray[np.int64]:
        self._flush()
        return np.diff(mapped(self._folder / "offsets", "<i8"))

    def count_spellings(self, n_spellings: int) -> tuple[NDArray[np.int64], NDArray[np.int64]]:
        """Each spelling's uses, and those that do not open a sentence."""
        self._flush()
        tokens, offsets = mapped(self._folder / "tokens", "<i4"), mapped(self._folder / "offsets", "<i8")
        uses, openings = np.zeros((2, n_spellings), np.int64)
        for start, chunk in chunks(tokens):
            first, last = np.searchsorted(offsets, [start, start + len(chunk)])
            uses += np.bincount(chunk, minlength=n_spellings)
            openings += np.bincount(tokens[offsets[first:last]], minlength=n_spellings)
        return uses, uses - openings

    def move(self, corpus_folder: Path, period: int, word_of: NDArray[np.int32]) -> None:
        """Give the files their final names, and the tokens their words' ids."""
        with (corpus_folder / f"tokens-{period}.i32").open("wb") as stream:
            for _, chunk in chunks(mapped(self._folder / "tokens", "<i4")):
                stream.write(word_of.take(chunk).tobytes())
        for name, suffix in (("offsets", "i64"), ("wording", "utf8"), ("wording-offsets", "i64")):
            (self._folder / name).rename(corpus_folder / f"{name}-{period}.{suffix}")

    def _begin(self, document: tuple[str, str]) -> None:
        if not self.documents or self.documents[-1][1:] != document:
            self.documents.append((self._stored_sentences + len(self._lengths), *document))

    def _flush(self) -> None:
        self._append("tokens", np.fromiter(self._ids, "<i4", len(self._ids)).tobytes())
        self._append("wording", b"".join(self._wording))
        for name, lengths in zip(self._ends, (self._lengths, list(map(len, self._wording))), strict=True):
            self._append(name, (self._ends[name] + np.array(lengths, "<i8").cumsum()).tobytes())
            self._ends[name] += sum(lengths)
        self._stored_sentences += len(self._lengths)
        self._ids, self._lengths, self._wording = [], [], []

    def _append(self, name: str, data: bytes) -> None:
        # Files are opened each time, so that hundreds of periods need no more descriptors than two.
        with (self._folder / name).open("ab") as stream:
            stream.write(data)

"""Turn a stream of tokenised passages into a `Corpus`, in one pass and with memory for the vocabulary alone."""

import json
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import chain, count
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from lexshift.corpus.corpus import CHUNK_TOKENS, FORMAT, Corpus, chunks, mapped, normal_form, training_digest
from lexshift.files import remove


@dataclass(frozen=True)
class Passage:
    """Consecutive sentences of one document. A long document comes as several passages in a row.

    `sentences` hold the tokens in their original case, and none is empty. `wording` is each sentence as it
    was written, where that differs from its tokens joined by spaces; `tags` has one tag a token.
    """

    period: str
    document: str
    sentences: Sequence[Sequence[str]]
    date: str = ""
    wording: Sequence[str] | None = None
    tags: Sequence[Sequence[str]] | None = None


class Encoder:
    """Collects passages, of any periods in any order, in an empty `folder`; see `encode`."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        # Tokens get an id for their spelling as written. Case and accents are settled once per
        # spelling at the end, which leaves one dictionary look-up per token.
        self._spellings: defaultdict[str, int] = defaultdict(count().__next__)
        self._tags: Counter[tuple[str, str]] = Counter()
        self._periods: dict[str, _PeriodWriter] = {}

    def add(self, passage: Passage) -> None:
        if not passage.sentences:
            return
        if passage.period not in self._periods:
            self._periods[passage.period] = _PeriodWriter(self._folder / f"period-{len(self._periods)}")
        tokens = list(chain.from_iterable(passage.sentences))
        ids = np.fromiter(map(self._spellings.__getitem__, tokens), "<i4", len(tokens))
        self._periods[passage.period].add(passage, ids)
        if passage.tags is not None:
            self._tags.update(zip(tokens, chain.from_iterable(passage.tags), strict=True))

    def finish(self, periods: Sequence[str], fold_case: bool) -> dict[str, object]:
        """Write the corpus's files for these periods, in this order, and return its facts."""
        word_ids: defaultdict[str, int] = defaultdict(count().__next__)
        word_of = np.array([word_ids[normal_form(form, fold_case)] for form in self._spellings], "<i4")
        has_capital = np.array([form[:1].isupper() for form in self._spellings], bool)
        counts, document_counts, capital_share = [], [], []
        for index, name in enumerate(periods):
            writer = self._periods[name]
            uses, inner_uses = writer.count_spellings(len(word_of))
            counts.append(np.bincount(word_of, uses, len(word_ids)))
            inner = np.bincount(word_of, inner_uses, len(word_ids))
            capitals = np.bincount(word_of, inner_uses * has_capital, len(word_ids))
            capital_share.append(capitals / np.maximum(inner, 1))
            writer.move(self._folder, index, word_of)
            starts = [start for start, _, _ in writer.documents]
            document_counts.append(count_documents(self._folder, index, starts, len(word_ids)))
        for writer in self._periods.values():
            remove(writer.folder)

        tags: Counter[tuple[int, str]] = Counter()
        for (form, tag), uses_with_tag in self._tags.items():
            tags[int(word_of[self._spellings[form]]), tag] += uses_with_tag
        np.save(self._folder / "counts.npy", np.array(counts, "<i8"))
        np.save(self._folder / "document_counts.npy", np.array(document_counts, "<i8"))
        np.save(self._folder / "capital_share.npy", np.array(capital_share, "<f4"))
        self._write_json("words.json", list(word_ids))
        self._write_json("tags.json", [(*key, uses_with_tag) for key, uses_with_tag in tags.items()])
        self._write_json("documents.json", [self._periods[name].documents for name in periods])
        return {"periods": list(periods), "folds_case": fold_case, "digest": training_digest(self._folder)}

    def _write_json(self, name: str, value: object) -> None:
        (self._folder / name).write_bytes(json.dumps(value, ensure_ascii=False).encode())


def encode(passages: Iterable[Passage], folder: Path, *, fold_case: bool = False) -> Corpus:
    """Store passages as a corpus whose periods stand in the order in which they first come."""
    with FORMAT.write(folder) as draft:
        encoder = Encoder(draft.path)
        periods: dict[str, None] = {}
        for passage in passages:
            periods[passage.period] = None
            encoder.add(passage)
        draft.facts.update(encoder.finish(list(periods), fold_case))
    return Corpus(folder, verify=False)


def count_documents(folder: Path, period: int, starts: Sequence[int], n_words: int) -> NDArray[np.int64]:
    """In how many documents each word stands, given each document's first sentence."""
    tokens = mapped(folder / f"tokens-{period}.i32", "<i4")
    bounds = mapped(folder / f"offsets-{period}.i64", "<i8")[[*starts, -1]]
    counts = np.zeros(n_words, np.int64)
    last_document = np.full(n_words, -1)
    for document in range(len(starts)):
        for _, chunk in chunks(tokens[bounds[document] : bounds[document + 1]]):
            counts[chunk[last_document[chunk] != document]] += 1  # a repeated index adds only once
            last_document[chunk] = document
    return counts


class _PeriodWriter:
    """Appends one period's arrays to files."""

    def __init__(self, folder: Path) -> None:
        folder.mkdir()
        self.folder = folder
        self.documents: list[tuple[int, str, str]] = []
        self._sentences = self._tokens = self._wording_bytes = 0
        self._pending: defaultdict[str, bytearray] = defaultdict(bytearray)
        for name in ("offsets", "wording-offsets"):
            self._pending[name] += np.zeros(1, "<i8").tobytes()

    def add(self, passage: Passage, ids: NDArray[np.int32]) -> None:
        if not self.documents or self.documents[-1][1:] != (passage.document, passage.date):
            self.documents.append((self._sentences, passage.document, passage.date))
        size = len(passage.sentences)
        wording = [text.encode() for text in passage.wording] if passage.wording else [b""] * size
        ends = self._tokens + np.fromiter(map(len, passage.sentences), "<i8", size).cumsum()
        wording_ends = self._wording_bytes + np.fromiter(map(len, wording), "<i8", size).cumsum()
        self._pending["tokens"] += ids.tobytes()
        self._pending["offsets"] += ends.tobytes()
        self._pending["wording"] += b"".join(wording)
        self._pending["wording-offsets"] += wording_ends.tobytes()
        self._sentences += size
        self._tokens, self._wording_bytes = int(ends[-1]), int(wording_ends[-1])
        if len(self._pending["tokens"]) > CHUNK_TOKENS:
            self._flush()

    def count_spellings(self, n_spellings: int) -> tuple[NDArray[np.int64], NDArray[np.int64]]:
        """Each spelling's uses, and those that do not open a sentence."""
        self._flush()
        tokens, offsets = mapped(self.folder / "tokens", "<i4"), mapped(self.folder / "offsets", "<i8")
        uses, openings = np.zeros((2, n_spellings), np.int64)
        for start, chunk in chunks(tokens):
            first, last = np.searchsorted(offsets, [start, start + len(chunk)])
            uses += np.bincount(chunk, minlength=n_spellings)
            openings += np.bincount(tokens[offsets[first:last]], minlength=n_spellings)
        return uses, uses - openings

    def move(self, corpus_folder: Path, period: int, word_of: NDArray[np.int32]) -> None:
        """Give the files their final names, and the tokens their words' ids."""
        with (corpus_folder / f"tokens-{period}.i32").open("wb") as stream:
            for _, chunk in chunks(mapped(self.folder / "tokens", "<i4")):
                stream.write(word_of[chunk].tobytes())
        for name, suffix in (("offsets", "i64"), ("wording", "utf8"), ("wording-offsets", "i64")):
            (self.folder / name).rename(corpus_folder / f"{name}-{period}.{suffix}")

    def _flush(self) -> None:
        # Files are opened per flush, so that hundreds of periods need no more descriptors than two.
        for name, data in self._pending.items():
            with (self.folder / name).open("ab") as stream:
                stream.write(data)
            data.clear()

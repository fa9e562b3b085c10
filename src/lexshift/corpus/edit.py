"""Corpora that are derived rather than read: edited copies, and counts without their text."""

import shutil
from collections.abc import Mapping, Sequence
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from lexshift.corpus.builder import count_documents
from lexshift.corpus.corpus import Corpus, chunks, mapped, training_digest
from lexshift.corpus.storage import FORMAT
from lexshift.files import MANIFEST, write_json

REMOVE = -1
Edits = tuple[NDArray[np.int64], NDArray[np.int64]]
"""Distinct positions in a period's tokens, and for each the new word's id or `REMOVE`."""


def edited(corpus: Corpus, edits: Mapping[int, Edits], folder: Path) -> Corpus:
    """Words keep their ids. An edited sentence loses its original wording, and is shown by its tokens."""
    counts, document_counts = corpus.counts.copy(), corpus.document_counts.copy()
    with FORMAT.write(folder) as draft:
        ignored = shutil.ignore_patterns(MANIFEST)
        shutil.copytree(
            corpus.path, draft.path, dirs_exist_ok=True, ignore=ignored, copy_function=shutil.copyfile
        )
        for period, (positions, words) in edits.items():
            order = np.argsort(positions)
            counts[period] = _write_tokens(corpus, period, positions[order], words[order], draft.path)
            _drop_wording(corpus, period, positions, draft.path)
            starts = corpus.document_starts(period).tolist()
            document_counts[period] = count_documents(draft.path, period, starts, len(corpus.words))
        np.save(draft.path / "counts.npy", counts)
        np.save(draft.path / "document_counts.npy", document_counts)
        draft.facts.update(FORMAT.read(corpus.path, verify=False), digest=training_digest(draft.path))
    return Corpus(folder, verify=False)


def _write_tokens(
    corpus: Corpus, period: int, positions: NDArray[np.int64], words: NDArray[np.int64], folder: Path
) -> NDArray[np.int64]:
    counts = np.zeros(len(corpus.words), np.int64)
    with (folder / f"tokens-{period}.i32").open("wb") as stream:
        for start, original in chunks(corpus.tokens(period)):
            inside = slice(*np.searchsorted(positions, [start, start + len(original)]))
            tokens = original.copy()
            tokens[positions[inside] - start] = words[inside]
            tokens = tokens[tokens != REMOVE]
            stream.write(tokens.tobytes())
            counts += np.bincount(tokens, minlength=len(counts))
    offsets = corpus.offsets(period) - np.searchsorted(positions[words == REMOVE], corpus.offsets(period))
    (folder / f"offsets-{period}.i64").write_bytes(offsets.astype("<i8").tobytes())
    return counts


def _drop_wording(corpus: Corpus, period: int, positions: NDArray[np.int64], folder: Path) -> None:
    offsets = mapped(corpus.path / f"wording-offsets-{period}.i64", "<i8")
    wording = mapped(corpus.path / f"wording-{period}.utf8", "u1")
    sentences = np.unique(np.searchsorted(corpus.offsets(period), positions, side="right") - 1)
    with (folder / f"wording-{period}.utf8").open("wb") as stream:
        for start, end in zip([0, *offsets[sentences + 1]], [*offsets[sentences], offsets[-1]], strict=True):
            stream.write(wording[start:end].data)
    lengths = np.diff(offsets, prepend=0)
    lengths[sentences + 1] = 0
    (folder / f"wording-offsets-{period}.i64").write_bytes(lengths.cumsum().astype("<i8").tobytes())


def without_text(words: Sequence[str], counts: NDArray[np.int64], folder: Path) -> Corpus:
    """A corpus of which only the words and their counts are known, as for vectors trained elsewhere."""
    with FORMAT.write(folder) as draft:
        write_json(draft.path / "words.json", list(words))
        write_json(draft.path / "tags.json", [])
        np.save(draft.path / "counts.npy", counts)
        np.save(draft.path / "document_counts.npy", np.minimum(counts, 1))
        np.save(draft.path / "capital_share.npy", np.zeros(counts.shape, np.float32))
        periods = [f"period {number}" for number in range(1, len(counts) + 1)]
        draft.facts.update(periods=periods, folds_case=False, digest=training_digest(draft.path))
    return Corpus(folder, verify=False)

"""Setting sentences aside: they stay in the concordance, but are neither trained on nor counted."""

import json
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from lexshift.corpus.corpus import Corpus
from lexshift.corpus.edit import edited_copy
from lexshift.corpus.storage import mapped, row_files

_BLOCK_ROWS = 20_000

Mask = NDArray[np.bool_]


def set_aside(corpus: Corpus, kept: Sequence[Mask], folder: Path, facts: Mapping[str, Any]) -> Corpus:
    """A copy of the corpus in which only the sentences that `kept` marks in each period still count.

    Those come first in the period's files, and the others follow. `facts` are added to the corpus's.
    """
    if all(mask.all() for mask in kept):
        return with_facts(corpus, folder, facts)
    whole, counted = corpus.whole, []
    with edited_copy(corpus, {}, folder, len(corpus.words)) as draft:
        documents = json.loads((draft.path / "documents.json").read_bytes())
        for period, mask in enumerate(kept):
            keep = np.pad(mask, (0, len(whole.offsets(period)) - 1 - len(mask)))
            order, n_kept = np.argsort(~keep, kind="stable"), int(keep.sum())
            _reorder_rows(draft.path, (f"tokens-{period}.i32", f"offsets-{period}.i64"), "<i4", keep)
            for kind in ("wording", "spans"):
                _reorder_rows(draft.path, row_files(kind, period), "u1", keep)
            whole.reading_order(period)[order].astype("<i8").tofile(draft.path / f"order-{period}.i64")
            if (numbers := draft.path / f"numbers-{period}.i32").exists():
                np.fromfile(numbers, "<i4")[order].tofile(numbers)

            # A document with sentences of both kinds is now listed twice.
            owners = whole.document_of(period, order)
            starts = np.flatnonzero((np.diff(owners, prepend=-1) != 0) | (np.arange(len(order)) == n_kept))
            named = zip(starts.tolist(), owners[starts].tolist(), strict=True)
            documents[period] = [[start, *documents[period][owner][1:]] for start, owner in named]
            _take_rows(draft.path, row_files("metadata", period), owners[starts])
            counted.append([n_kept, int((starts < n_kept).sum())])
        (draft.path / "documents.json").write_bytes(json.dumps(documents, ensure_ascii=False).encode())
        draft.facts.update(facts, counted=counted)
    return Corpus(folder, verify=False)


def with_facts(corpus: Corpus, folder: Path, facts: Mapping[str, Any]) -> Corpus:
    """A copy of the corpus with these facts added to its own."""
    with edited_copy(corpus, {}, folder, len(corpus.words)) as draft:
        draft.facts.update(facts)
    return Corpus(folder, verify=False)


def _reorder_rows(folder: Path, names: tuple[str, str], dtype: str, keep: Mask) -> None:
    """Put the rows that `keep` marks before the others, in a file of rows and in its offsets."""
    path, offsets_path = (folder / name for name in names)
    if not path.exists():
        return
    offsets, reordered = np.fromfile(offsets_path, "<i8"), path.with_suffix(".reordered")
    data, lengths = mapped(path, dtype), np.diff(offsets)
    with reordered.open("wb") as stream:
        for wanted in (keep, ~keep):
            for first in range(0, len(keep), _BLOCK_ROWS):
                rows = slice(first, min(first + _BLOCK_ROWS, len(keep)))
                stream.write(
                    data[offsets[first] : offsets[rows.stop]][wanted[rows].repeat(lengths[rows])].data
                )
    del data  # Windows cannot replace a mapped file
    reordered.replace(path)
    np.concatenate([[0], lengths[keep], lengths[~keep]]).cumsum().astype("<i8").tofile(offsets_path)


def _take_rows(folder: Path, names: tuple[str, str], rows: NDArray[np.int64]) -> None:
    path, offsets_path = (folder / name for name in names)
    if path.exists():
        data, offsets = path.read_bytes(), np.fromfile(offsets_path, "<i8")
        path.write_bytes(b"".join(data[offsets[row] : offsets[row + 1]] for row in rows))
        np.append(0, np.diff(offsets)[rows]).cumsum().astype("<i8").tofile(offsets_path)

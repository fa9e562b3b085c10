"""Corpora that are derived rather than read: edited copies, and counts without their text."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from lexshift.corpus.builder import write_counts
from lexshift.corpus.corpus import Corpus
from lexshift.corpus.storage import FORMAT, chunks, mapped, row_files, span_row, training_digest
from lexshift.files import Draft, atomic, write_json

REMOVE = -1
_OPENERS, _CLOSERS = tuple("\"'“‘„«(["), tuple("\"'”’“»)]")
Edits = tuple[NDArray[np.int64], NDArray[np.int64]]
"""Distinct positions in a period's tokens, and for each the new word's id or `REMOVE`."""


def edited(corpus: Corpus, edits: Mapping[int, Edits], folder: Path) -> Corpus:
    """A copy of the corpus with tokens replaced or removed, in the wording too. Words keep their ids."""
    with edited_copy(corpus, edits, folder, len(corpus.words)) as draft:
        for period, (positions, words) in edits.items():
            _write_wording(corpus.whole, period, positions, words, draft.path)
    return Corpus(folder, verify=False)


@contextmanager
def edited_copy(corpus: Corpus, edits: Mapping[int, Edits], folder: Path, n_words: int) -> Iterator[Draft]:
    """Yield a draft of `folder` with the tokens edited. It is counted once the caller is done."""
    with FORMAT.write(folder) as draft:
        corpus.copy_to(draft.path)
        draft.facts.update(FORMAT.read(draft.path, verify=False))
        for period, (positions, words) in edits.items():
            order = np.argsort(positions)
            _write_tokens(corpus.whole, period, positions[order], words[order], draft.path)
        yield draft
        write_counts(draft.path, n_words, counted := draft.facts.get("counted"))
        draft.facts["digest"] = training_digest(draft.path, counted)


def _write_tokens(
    corpus: Corpus, period: int, positions: NDArray[np.int64], words: NDArray[np.int64], folder: Path
) -> None:
    with (folder / f"tokens-{period}.i32").open("wb") as stream:
        for start, original in chunks(corpus.tokens(period)):
            inside = slice(*np.searchsorted(positions, [start, start + len(original)]))
            tokens = original.copy()
            tokens[positions[inside] - start] = words[inside]
            stream.write(tokens[tokens != REMOVE].tobytes())
    offsets = corpus.offsets(period) - np.searchsorted(positions[words == REMOVE], corpus.offsets(period))
    (folder / f"offsets-{period}.i64").write_bytes(offsets.astype("<i8").tobytes())


def _write_wording(
    corpus: Corpus, period: int, positions: NDArray[np.int64], words: NDArray[np.int64], folder: Path
) -> None:
    offsets = corpus.offsets(period)
    sentences = offsets.searchsorted(positions, "right") - 1
    changes: dict[int, dict[int, str]] = {}
    for sentence, place, word in zip(sentences.tolist(), positions - offsets[sentences], words, strict=True):
        changes.setdefault(sentence, {})[int(place)] = "" if word == REMOVE else corpus.words[word]
    wording, spans = {}, {}
    for sentence, new_words in changes.items():
        text, found = corpus.spans(period, sentence)
        is_bare = text == " ".join(corpus.sentence_words(period, sentence))
        if is_bare and all(mark < 0 for _, _, mark in found):  # then the new tokens are its wording too
            wording[sentence] = spans[sentence] = b""
            continue
        text, new_spans = _reworded(text, np.array(found), new_words)
        wording[sentence], spans[sentence] = text.encode(), span_row(new_spans.tolist())
    replace_rows(corpus, period, folder, wording, spans)


def replace_rows(
    corpus: Corpus, period: int, folder: Path, wording: Mapping[int, bytes], spans: Mapping[int, bytes]
) -> None:
    """In a copy of the corpus, give the sentences with these indices a new wording and new spans."""
    for kind, rows in (("wording", wording), ("spans", spans)):
        _replace_rows([folder / name for name in row_files(kind, period)], len(corpus.offsets(period)), rows)


def _reworded(text: str, spans: NDArray[np.int64], words: Mapping[int, str]) -> tuple[str, NDArray[np.int64]]:
    """The sentence as if it had been written with these words at these places; '' removes a token."""

    def splice(start: int, end: int, new: str) -> None:
        nonlocal text
        text = text[:start] + new + text[end:]
        spans[:, :2][spans[:, :2] >= end] += len(new) - (end - start)

    for place, word in sorted(words.items(), reverse=True):
        start, end, _ = spans[place]
        old = text[start:end]
        if word:
            splice(start, end, _written_like(old, word))
            continue
        spans = np.delete(spans, place, axis=0)
        is_first, is_last = place == 0, place == len(spans)
        left, right = 0 if is_first else spans[place - 1, 1], len(text) if is_last else spans[place, 0]
        if left <= start and end <= right:  # otherwise it is fused with a word that stays
            splice(left, right, _closed_gap(text[left:start], text[end:right], is_first, is_last))
            if is_first and not is_last and old[:1].isupper():
                start, end, _ = spans[0]
                splice(start, end, _written_like("A", text[start:end]))
    return text, spans


def _written_like(old: str, word: str) -> str:
    """The word in the case of the one that it replaces."""
    if len(old) > 1 and old.isupper():
        return word.upper()
    return word[:1].title() + word[1:] if old[:1].isupper() else word


def _closed_gap(before: str, after: str, is_first: bool, is_last: bool) -> str:
    """Of the spaces and punctuation on both sides of a removed word, what should stay."""
    if before.endswith(_OPENERS) and after.startswith(_CLOSERS):
        before, after = before[:-1], after[1:]
    if is_first:
        return before + after if is_last else before
    if is_last:  # an earlier quotation or bracket must still be closed
        return "".join(mark for mark in before.partition(" ")[0] if mark in _CLOSERS) + after
    return max(after, before, key=lambda gap: (any(map(str.isspace, gap)), len(gap)))


def _replace_rows(paths: Sequence[Path], n_offsets: int, rows: Mapping[int, bytes]) -> None:
    """Rewrite a file of rows and its offsets. The first format has no spans: all rows are empty."""
    offsets = np.fromfile(paths[1], "<i8") if paths[1].exists() else np.zeros(n_offsets, "<i8")
    lengths = np.diff(offsets, prepend=0)
    paths[0].touch()
    with atomic(paths[0]) as draft, draft.open("wb") as stream:
        data, copied = mapped(paths[0], "u1"), 0
        for index, row in sorted(rows.items()):
            stream.write(data[copied : offsets[index]].data)
            lengths[index + 1], copied = stream.write(row), offsets[index + 1]
        stream.write(data[copied:].data)
        del data  # Windows cannot replace a mapped file
    paths[1].write_bytes(lengths.cumsum().astype("<i8").tobytes())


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

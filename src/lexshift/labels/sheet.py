"""Read a concordance that a user has labelled in a spreadsheet, and find the use of each row."""

import re
import unicodedata
from collections.abc import Callable, Sequence
from contextlib import suppress
from difflib import SequenceMatcher
from pathlib import Path
from typing import NamedTuple

from lexshift.corpus.corpus import Corpus
from lexshift.corpus.identity import Anchor, letters, use_key
from lexshift.corpus.wording import Use
from lexshift.errors import InputError, counted, listed, unknown, warn
from lexshift.labels.finder import Finder, spelled
from lexshift.labels.store import LABEL, normal_label
from lexshift.labels.stored import Columns
from lexshift.readers.document import column_key
from lexshift.readers.remarks import Remarks, quoted
from lexshift.readers.rows import open_table
from lexshift.readers.sources import single_file

COLUMNS = ("id", "word", "period", "document", "left", "match", "right", "sense", "date")
"""Those that every concordance has."""
_GUESSED = ("predicted", "name", "status", "aside")
_SENTENCE = ("left", "match", "right")
_NOTES = re.compile(r"(label(l?ed|s)?)?(notes?|comments?|remarks?|by|on|date|time|confidence|reason|source)")
_LABELS = re.compile(r"(?i:labels?)(?![a-z]|L?ED\b)")
_LEAST_LIKENESS = 0.8  # of a row's sentence to its use's, so that a corrected letter does no harm
_COMPARED_LETTERS = 300


class _Row(NamedTuple):
    """`cells` are by `column_key`, and `labels` by the name under which their column is stored."""

    place: str
    cells: dict[str, str]
    labels: dict[str, str]


class Sheet(NamedTuple):
    """`labels` are by word. A sheet that `is_blind` cannot have shown the labels that were stored."""

    path: Path
    labels: dict[str, Columns]
    is_blind: bool


def read_sheet(path: Path, corpus: Corpus, finder: Callable[[str], Finder], columns: Sequence[str]) -> Sheet:
    """If any labelled row is no use of the corpus, or has another use's sentence, the sheet is refused.

    `columns` are those that hold labels, if they are not named `label`, `label_2` and so on.
    """
    rows, labels, strangers = _labelled_rows(path, corpus, columns), dict[str, Columns](), list[_Row]()
    if broken := [row for row in rows if not (row.cells["id"] and row.cells["word"])]:
        raise InputError(
            f"{broken[0].place} has a label, but no id or no word. Restore them, or remove the row."
        )
    words = {typed: spelled(corpus, _text(typed)) for typed in {row.cells["word"] for row in rows}}
    for row in rows:
        word = words[row.cells["word"]]
        if (index := _use_of(row, uses := finder(word))) is None:
            strangers.append(row)
            continue
        _check_sentence(row, uses, index)
        for column, label in row.labels.items():
            kept = labels.setdefault(word, {}).setdefault(column, {})
            if (earlier := kept.setdefault(uses.ids[index], label)) != label:
                raise InputError(
                    f"{row.place}: this use is labelled {label!r}, and further up {earlier!r}. Keep one row."
                )
    if strangers:
        raise InputError(
            f"{strangers[0].place}: this is no use of {_text(strangers[0].cells['word'])!r} in this corpus, "
            f"like {len(strangers):,} of its {counted(len(rows), 'labelled row')}, so no label was taken. "
            "If the sheet is of this corpus, and those sentences have since been edited, remove their rows."
        )
    return Sheet(path, labels, is_blind=not any("sense" in row.cells for row in rows))


def _use_of(row: _Row, uses: Finder) -> int | None:
    """The use with the row's id. An id that depended on the document's name is replaced by the sentence."""
    name, cells = row.cells["id"], row.cells
    if found := uses.find([name]):
        return found[name]
    if anchor := Anchor.parse(name):  # its sentence may since have been copied
        copies = uses.with_key(anchor.key) if anchor.copy is None else []
    else:
        copies = uses.with_key(_key(row))
    if len(copies) > 1 and cells.get("period"):
        copies = [index for index in copies if uses.use(index).period == cells["period"]]
    return copies[0] if len({uses.anchor(index).surroundings for index in copies}) == 1 else None


def _check_sentence(row: _Row, uses: Finder, index: int) -> None:
    shown = [part for part in _SENTENCE if part in row.cells]
    if not any(row.cells[part] for part in shown):
        if twin := _same_number(row.cells["id"], uses.ids):
            raise InputError(
                f"{row.place}: a spreadsheet may have made the id {row.cells['id']} out of {twin}. "
                "Keep the columns left, match and right, which tell the two apart."
            )
        return
    if index in (same := uses.with_key(_key(row))):
        return
    use = uses.use(index)
    ours, theirs = _near_match(shown, use), _near_match(shown, row)
    if same or SequenceMatcher(None, ours, theirs, autojunk=False).ratio() < _LEAST_LIKENESS:
        raise InputError(
            f"{row.place}: this sentence is not that of its id, which is {quoted(use.sentence, 80)}, so no "
            "label was taken. If some columns were sorted without the others, undo that. If the spreadsheet "
            "took the ids for numbers, open the sheet with that column as text."
        )


def _key(row: _Row) -> str:
    left, match, right = (_text(row.cells.get(part, "")) for part in _SENTENCE)
    return use_key(left + match + right, len(left), len(left + match))


def _near_match(parts: Sequence[str], of: Use | _Row) -> str:
    """The letters of these parts of the sentence. A workbook cuts off a very long one."""
    texts = {part: letters(of.cells[part] if isinstance(of, _Row) else getattr(of, part)) for part in parts}
    return "".join(t[-_COMPARED_LETTERS:] if p == "left" else t[:_COMPARED_LETTERS] for p, t in texts.items())


def _same_number(name: str, ids: Sequence[str]) -> str | None:
    """Another id that a spreadsheet would write as this one, as it writes 1.10 as 1.1."""
    for other in ids if re.fullmatch(r"\d+\.?\d*", name) else ():
        with suppress(ValueError):
            if other != name and float(other) == float(name) and len(other) > len(name):
                return other
    return None


def _labelled_rows(path: Path, corpus: Corpus, columns: Sequence[str]) -> list[_Row]:
    ours = {*COLUMNS, *_GUESSED, *(column_key(p + name) for name in corpus.columns for p in ("", "document"))}
    found, others, has_header = list[_Row](), dict[str, None](), False
    file = single_file(path, Remarks())
    for _, place, rows in open_table(file, _is_header):
        header = next((cells for _, cells in rows if _is_header(cells)), None)
        if header is None:
            continue
        has_header, keys = True, list(map(column_key, header))
        stored = _label_columns(header, columns, place)
        known = {at for at, key in enumerate(keys) if key in ours or _NOTES.fullmatch(key) or not (at or key)}
        for line, cells in rows:
            if cells == header:  # sheets that were joined repeat it
                continue
            for at in (at for at, cell in enumerate(cells) if cell and at not in stored and at not in known):
                others[header[at] if at < len(keys) and keys[at] else f"column {at + 1}"] = None
            labels = {name: normal_label(_text("".join(cells[at : at + 1]))) for at, name in stored.items()}
            if labels := {name: label for name, label in labels.items() if label}:
                named = dict.fromkeys(keys, "") | dict(zip(keys, cells, strict=False))
                found.append(_Row(f"{place}, row {line}", named, labels))
    file.remarks.warn()
    if not has_header:
        raise InputError(f"{path} has no columns `id` and `word`. Label a sheet that `lexshift uses` wrote.")
    hint = f"If {listed(list(map(quoted, others)))} holds labels, name it with --columns." if others else ""
    if not found:
        raise InputError(f"{path} has no labels. {hint or f'Write them in a column named `{LABEL}`.'}")
    if others and not columns:
        warn(f"{path}: only the columns `{LABEL}`, `{LABEL}_2` and the like were read. {hint}")
    return found


def _label_columns(header: Sequence[str], columns: Sequence[str], place: str) -> dict[int, str]:
    """The name under which each column of labels is stored, by its index."""
    keys, wanted = list(map(column_key, header)), set(map(column_key, columns))
    for name in columns:
        if column_key(name) not in keys:
            raise InputError(f"{place}: {unknown('column', name, filter(None, header))}")
    stored = {
        at: "_".join(filter(None, [LABEL, key.removeprefix(LABEL)]))
        for at, key in enumerate(keys)
        if (key in wanted if wanted else _LABELS.match(header[at].strip()) and not _NOTES.fullmatch(key))
    }
    if len(set(stored.values())) < len(stored):
        raise InputError(f"{place} has two columns of labels with one name. Rename one, as in {LABEL}_2.")
    return stored


def _is_header(cells: Sequence[str]) -> bool:
    return {"id", "word"} <= set(map(column_key, cells))


def _text(cell: str) -> str:
    """Without the apostrophe that keeps a spreadsheet from running it."""
    return unicodedata.normalize("NFC", re.sub(r"^'(?=[=+\-@])", "", cell))

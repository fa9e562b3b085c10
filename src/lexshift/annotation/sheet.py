"""Take back a concordance that a user has labelled in a spreadsheet."""

import re
import unicodedata
import warnings
from collections import defaultdict
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from lexshift.annotation.store import Columns
from lexshift.corpus.corpus import Corpus
from lexshift.corpus.wording import Use
from lexshift.errors import InputError, counted, listed, unknown, warn
from lexshift.explain.concordance import Concordance
from lexshift.files import digest
from lexshift.readers.document import column_key
from lexshift.readers.remarks import Remarks, quoted
from lexshift.readers.rows import open_table
from lexshift.readers.sources import single_file

LABEL = "label"
"""A column whose name starts so holds labels."""
COLUMNS = ("id", "word", "period", "document", "left", "match", "right", "sense", "date")
"""Those that every concordance has."""
_NOTES = ("note", "notes", "comment", "comments")

_Labelled = tuple[str, dict[str, str], dict[str, str]]
"""A row's place, its cells by `column_key`, and its labels by column."""


def blind_id(corpus: Corpus, use: Use) -> str:
    """An id that gives nothing away. Those that came with the input often spell out their period."""
    return "b" + digest(use.id, use.sentence) if corpus.marks else use.id


def read_sheet(path: Path, corpus: Corpus, columns: Sequence[str] = (), by: str = "") -> dict[str, Columns]:
    """Each word's labels in a sheet, in lower case. If a labelled row is no use of the corpus, none is taken.

    `columns` are those that hold labels, if their names do not start with `label`. `by` names their author.
    """
    by_word: dict[str, list[_Labelled]] = defaultdict(list)
    for place, cells, own in _labelled_rows(path, corpus, columns, by):
        if not (cells["id"] and cells["word"]):
            raise InputError(f"{place} has a label, but no id or no word. Restore them, or remove the row.")
        by_word[_text(cells["word"])].append((place, cells, own))
    labels: dict[str, Columns] = {}
    for typed, rows in by_word.items():
        word, ids = _ids_in(corpus, typed, {cells["id"] for _, cells, _ in rows})
        if strangers := [place for place, cells, _ in rows if cells["id"] not in ids]:
            raise InputError(
                f"{strangers[0]}: this is no use of {typed!r} in this corpus, like {len(strangers):,} of its "
                f"{counted(len(rows), 'labelled row')}, so no label was taken. Is the sheet from another "
                "corpus, or was the text read in another way?"
            )
        for place, cells, own in rows:
            for column, label in own.items():
                kept = labels.setdefault(word, {}).setdefault(column, {})
                if (earlier := kept.setdefault(ids[cells["id"]], label)) != label:
                    raise InputError(
                        f"{place}: this use is labelled {label!r}, and further up {earlier!r}. Keep one row."
                    )
    return labels


def holds_labels(path: Path, corpus: Corpus) -> bool:
    """Whether a file is a concordance that somebody has labelled."""
    with suppress(InputError), warnings.catch_warnings(action="ignore"):
        return path.is_file() and bool(_labelled_rows(path, corpus, (), ""))
    return False


def _ids_in(corpus: Corpus, typed: str, wanted: set[str]) -> tuple[str, dict[str, str]]:
    """The word as the corpus spells it, and the `Use.id` for each of the `wanted` ids that it has."""
    try:
        concordance = Concordance.of(corpus, typed)
    except InputError:
        return typed, {}
    ids: dict[str, str] = {}
    for use in concordance:
        ids |= dict.fromkeys(wanted.intersection((use.id, blind_id(corpus, use))), use.id)
        if len(ids) == len(wanted):
            break
    return concordance.word, ids


def _labelled_rows(path: Path, corpus: Corpus, columns: Sequence[str], by: str) -> list[_Labelled]:
    ours = {*COLUMNS, *_NOTES, *(column_key(p + name) for name in corpus.columns for p in ("", "document"))}
    found, others, has_header = list[_Labelled](), dict[str, None](), False
    file = single_file(path, Remarks())
    for _, place, rows in open_table(file, _is_header):
        header = next((cells for _, cells in rows if _is_header(cells)), None)
        if header is None:
            continue
        has_header, keys = True, list(map(column_key, header))
        stored = _label_columns(header, columns, by, place)
        for line, cells in rows:
            if cells == header:  # sheets that were joined repeat it
                continue
            labels = {name: label for at, name in stored.items() if (label := _label(cells[at : at + 1]))}
            for at, cell in enumerate(cells):
                is_row_number = at == 0 and not keys[0]
                if cell and not (at in stored or is_row_number or (at < len(keys) and keys[at] in ours)):
                    others[header[at] if at < len(keys) and keys[at] else f"column {at + 1}"] = None
            if labels:
                named = dict.fromkeys(keys, "") | dict(zip(keys, cells, strict=False))
                found.append((f"{place}, row {line}", named, labels))
    file.remarks.warn()
    if not has_header:
        raise InputError(f"{path} has no columns `id` and `word`. Label a sheet that `lexshift uses` wrote.")
    hint = f"If {listed(list(map(quoted, others)))} holds labels, name it with --columns." if others else ""
    if not found:
        raise InputError(f"{path} has no labels. {hint or f'Write them in a column named `{LABEL}`.'}")
    if others and not columns:
        warn(f"{path}: only the columns whose names start with `{LABEL}` were read. {hint}")
    return found


def _label_columns(header: Sequence[str], columns: Sequence[str], by: str, place: str) -> dict[int, str]:
    """The name under which each column of labels is stored, by its index."""
    keys, wanted = list(map(column_key, header)), set(map(column_key, columns))
    for name in columns:
        if column_key(name) not in keys:
            raise InputError(f"{place}: {unknown('column', name, filter(None, header))}")
    stored = {
        at: "_".join(filter(None, [LABEL, column_key(by), key.removeprefix(LABEL)]))
        for at, key in enumerate(keys)
        if (key in wanted if wanted else key.startswith(LABEL))
    }
    if len(set(stored.values())) < len(stored):
        raise InputError(f"{place} has two columns of labels with one name. Rename one, as in {LABEL}_2.")
    return stored


def _is_header(cells: Sequence[str]) -> bool:
    return {"id", "word"} <= set(map(column_key, cells))


def _label(cells: Sequence[str]) -> str:
    return " ".join(_text("".join(cells)).lower().split())


def _text(cell: str) -> str:
    """Without the apostrophe that keeps a spreadsheet from running it."""
    return unicodedata.normalize("NFC", re.sub(r"^'(?=[=+\-@])", "", cell))

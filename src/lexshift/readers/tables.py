"""Tables whose rows are documents: find the header, and the text and date columns."""

import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import chain, islice
from typing import Any

from lexshift.errors import InputError, listed, unknown
from lexshift.readers.annotated import no_lemmas
from lexshift.readers.dates import epoch_unit, from_epoch, year_of
from lexshift.readers.document import Document, Tokens, cited, column_key, date_key
from lexshift.readers.limits import check_record
from lexshift.readers.merged import Repeated
from lexshift.readers.options import Reading
from lexshift.readers.prose import Prose
from lexshift.readers.remarks import quoted
from lexshift.readers.rows import HEADER_WITHIN_ROWS, Record, Row, cell_text, first_of, text_rows, under
from lexshift.readers.sentences import pieces
from lexshift.readers.sources import NotTextError

TEXT_NAMES = (
    *("text", "fulltext", "content", "body", "speech", "transcript", "sentence", "paragraph", "article"),
    *("document", "tweet", "message", "comment", "abstract", "tokens", "texte", "testo", "texto", "tekst"),
)
LISTS_FILES = "lists other files (if it describes them, give it with --metadata)"
_PLACEHOLDER = re.compile(r"\[[^\W\d]+(?: [^\W\d]+){0,2}\]")
_PATH = re.compile(
    r"(?:https?|file)://\S+|(?:[a-z]:)?[^\n:]{1,250}"
    r"\.(?:txt|text|xml|tei|html?|pdf|docx?|rtf|json|cha|conllu|vrt)(?:\.gz)?",
    re.IGNORECASE,
)
_PATH_SHARE = 0.9
_LONGEST_LINK = 30
_HEAD_RECORDS, _HEAD_CHARS = 1000, 1_000_000


def looks_like_table(head: str, reading: Reading) -> bool:
    """Whether a file starts with a header. Prose too may list "date, text", so a date must stand below it."""
    top = head.split("\n", HEADER_WITHIN_ROWS)[:HEADER_WITHIN_ROWS]
    if not any(_header_merit(re.split("[\t;,|]", line[:1000]), reading) for line in top):
        return False
    with suppress(InputError):
        for _, cells in text_records(top, "", reading):
            fields = {column_key(column): cell for column, cell in cells.items()}
            date = fields.get(date_key(list(fields), reading.date_column) or "", "")
            return bool(reading.text_column) or (len(date) < 40 and year_of(date) is not None)
    return False


def text_records(lines: Iterable[str], place: object, reading: Reading) -> Iterator[Record]:
    """The rows of a CSV or TSV file below its header."""

    def merit(cells: Sequence[str]) -> int:
        return len(cells) == len(reading.columns) if reading.columns else _header_merit(cells, reading)

    return under_header(text_rows(lines, place, merit), place, reading)


def under_header(rows: Iterator[Row], place: object, reading: Reading) -> Iterator[Record]:
    """The rows below the header, with their cells named by it. Titles and notes may stand above it."""
    if names := list(reading.columns):
        _require_text_key(names, place, reading)
        keys = list(map(column_key, names))
        yield from under(names, (row for row in rows if [column_key(cell) for cell in row[1]] != keys), place)
        return
    head: list[Row] = []
    for row in islice(rows, HEADER_WITHIN_ROWS):
        head.append(row)
        if _header_merit(row[1], reading) == 3:
            break
    if not head:
        return
    start, names = max(head, key=lambda row: _header_merit(row[1], reading))
    keys = [column_key(name) for name in names if name]
    for key in (_require_text_key(names, place, reading), date_key(keys, reading.date_column)):
        if key and keys.count(key) > 1:
            raise InputError(f"{place}, line {start}: two columns are named {key!r}. Rename one.")
    yield from under(names, (row for row in chain(head, rows) if row[0] > start), place)


def table_documents(records: Iterator[Record], name: str, place: object, prose: Prose) -> Iterator[Document]:
    """A document for each row that has text. Documents are named after `name`; messages show `place`."""
    reading, remarks = prose.reading, prose.remarks
    head: list[Record] = []
    size, wanted = 0, [column_key(reading.text_column)] if reading.text_column else TEXT_NAMES
    for record in islice(records, _HEAD_RECORDS):  # A JSON object may lack a key that later ones have.
        head.append(record)
        if (size := size + sum(len(str(cell)) for cell in record[1].values())) > _HEAD_CHARS:
            break
    if not head:
        return
    names = list({column: None for _, cells in head for column in cells if column})
    # A usual name that the user gives may first turn up after the head. Any other is likelier a slip.
    is_awaited = bool(reading.text_column) and wanted[0] in TEXT_NAMES
    text_key = wanted[0] if is_awaited else _require_text_key(names, place, reading)
    _refuse_paths(head, text_key, place)
    better = set(wanted[: wanted.index(text_key)])
    units = {
        column_key(column): unit
        for column in names
        if date_key([column_key(column)], reading.date_column)
        and (unit := epoch_unit(cell_text(cells.get(column)) for _, cells in head))
    }
    remarks.found(
        "Columns", listed([f"{one} (the text)" if column_key(one) == text_key else one for one in names], 20)
    )
    for row, (line, cells) in enumerate(chain(head, records), 1):
        fields = {column_key(column): cell for column, cell in cells.items() if column}
        is_awaited = is_awaited and text_key not in fields
        if isinstance(content := fields.pop(text_key, None), Repeated):
            continue
        fields = {key: cell_text(cell) for key, cell in fields.items()}
        if better and (others := [key for key in better if fields.get(key)]):
            raise InputError(
                f"{place}, line {line}: this row has {others[0]!r}, but the text of earlier rows was "
                f"taken from {text_key!r}. Choose one with --text-column."
            )
        fields |= {key: from_epoch(fields[key], unit) for key, unit in units.items() if key in fields}
        title = cited(f"{name}, row {row}", fields)
        if key := date_key([key for key, cell in fields.items() if cell], reading.date_column):
            remarks.found("Dates", f"the column {key}")
        date = fields[key] if key else ""
        if _is_token_list(content):
            tokens = [word for word in map(cell_text, content) if word and not prose.drops(word)]
            yield Document(title, [Tokens(pieces(tokens))], date, fields, True, list(cells), is_part=True)
        elif text := "\n\n".join(map(cell_text, content)) if _is_list(content) else cell_text(content):
            check_record(len(text), place, line)
            if reading.layer == "lemma" and not reading.tokenized:
                raise no_lemmas(place)
            if text[0] == "[" and _PLACEHOLDER.fullmatch(text):
                remarks.tell(
                    "Left out, as the text is only a placeholder", f"{name} row {row} ({quoted(text)})"
                )
                continue
            text = _in_full(text, fields.values()).replace("\r\n", "\n").replace("\r", "\n")
            sentences = prose.sentences([text], title, f"{place}, row {row}")
            yield Document(title, sentences, date, fields, columns=list(cells), is_part=True)
        elif any(fields.values()):
            remarks.tell("Rows without text", f"{name} row {row}")
    if is_awaited:
        _require_text_key(names, place, reading)


def _refuse_paths(head: Sequence[Record], text_key: str, place: object) -> None:
    """Refuse a catalogue, whose column `text` only says where each text lies."""
    cells = (cell for _, row in head for column, cell in row.items() if column_key(column) == text_key)
    texts = [cell.strip() for cell in cells if isinstance(cell, str) and cell.strip()]
    if texts and sum(bool(_PATH.fullmatch(text)) for text in texts) >= _PATH_SHARE * len(texts):
        raise NotTextError(
            place,
            LISTS_FILES,
            f"Its column {text_key!r} holds paths such as {quoted(texts[0])}. Give those files instead.",
        )


def _in_full(text: str, cells: Iterable[str]) -> str:
    """For a text that is cut off at an ellipsis, the cell of its row that goes on, if there is one."""
    if (cut := text.find("…", max(len(text) - _LONGEST_LINK, 1))) < 0:
        return text
    start = text[:cut].rstrip()
    return next(
        (cell for cell in cells if cell.startswith(start) and len(cell) > cut + 1 and cell != text), text
    )


def _is_list(cell: Any) -> bool:
    return isinstance(cell, list | tuple) or getattr(cell, "ndim", 0) == 1


def _is_token_list(cell: Any) -> bool:
    return _is_list(cell) and len(cell) > 0 and all(isinstance(w, str) and " " not in w for w in cell)


def _text_key(keys: Sequence[str], reading: Reading) -> str | None:
    return first_of([column_key(reading.text_column)] if reading.text_column else TEXT_NAMES, keys)


def _header_merit(cells: Sequence[str], reading: Reading) -> int:
    """Rate a row as a header: 3 if it names a text and a date, 2 a text and more, 1 only one of them."""
    keys = [column_key(cell) for cell in cells[:1000] if cell]
    has_date = date_key(keys, reading.date_column) is not None
    if _text_key(keys, reading) is None:
        return int(has_date)
    return 3 if has_date else min(len(keys), 2)


def _require_text_key(names: Sequence[str], place: object, reading: Reading) -> str:
    """The key of the text column among the columns' `names`, or an error that lists them."""
    names = list(dict.fromkeys(filter(None, names)))
    if key := _text_key(list(map(column_key, names)), reading):
        return key
    if reading.text_column:
        error = unknown("text column", reading.text_column, [name[:40] for name in names])
        raise NotTextError(place, f"has no column {reading.text_column!r}", str(error))
    columns = listed([quoted(name, 30) for name in names])
    reason = "has no column named 'text' (if it describes the files, give it with --metadata)"
    others = "If it has no header, give --columns; if it has a token a line, add --format vertical."
    raise NotTextError(place, reason, f"Choose one with --text-column: {columns}. {others}")

"""Tables whose rows are documents: find the header, and the text and date columns."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import chain, islice
from typing import Any

from lexshift.errors import InputError, listed, unknown
from lexshift.readers.dates import year_of
from lexshift.readers.decoding import check_record
from lexshift.readers.document import DATE_NAMES, Document, Tokens, column_key
from lexshift.readers.options import Reading
from lexshift.readers.remarks import Remarks, quoted
from lexshift.readers.rows import Record, Row, cell_text, delimited_rows
from lexshift.readers.sentences import pieces, split_sentences
from lexshift.readers.sources import NotTextError

_TEXT_NAMES = (
    *("text", "fulltext", "content", "body", "speech", "transcript", "sentence", "paragraph", "article"),
    *("document", "tweet", "message", "comment", "abstract", "tokens", "texte", "testo", "texto", "tekst"),
)
_IDENTIFYING = ("country", "author", "speaker", "president", "title", "source", "name", "id", "docid")
_HEADER_WITHIN_ROWS = 50


def best_delimiter(head: str, reading: Reading, delimiters: str = ",\t;|") -> str:
    """The delimiter under which the start of a file has the best header."""

    def merit(delimiter: str) -> tuple[int, int]:
        rows: list[Row] = []
        with suppress(InputError):  # the head may end inside a quoted cell
            rows += islice(delimited_rows(head.split("\n"), delimiter, ""), _HEADER_WITHIN_ROWS)
        best = max((_header_merit(cells, reading) for _, cells in rows), default=0)
        return best, max((len(cells) for _, cells in rows[:1]), default=0)

    return max(delimiters, key=merit)


def looks_like_table(head: str, reading: Reading) -> bool:
    """Prose too may list "date, text, ...", so a date must stand below, unless the user named the column."""
    top = head.split("\n", _HEADER_WITHIN_ROWS)[:_HEADER_WITHIN_ROWS]
    delimiter = best_delimiter("\n".join(line[:300] for line in top[:5]), reading)
    with suppress(InputError):
        for _, cells in islice(under_header(delimited_rows(top, delimiter, ""), "", reading), 1):
            fields = {column_key(column): cell for column, cell in cells.items()}
            date = fields.get(_date_key(list(fields), reading) or "", "")
            return bool(reading.text_column) or (len(date) < 40 and year_of(date) is not None)
    return False


def under_header(rows: Iterator[Row], place: object, reading: Reading) -> Iterator[Record]:
    """Name the cells of each row. Titles and notes may stand above the header."""
    rows = (row for row in rows if any(map(cell_text, row[1])))
    head: list[Row] = []
    for row in islice(rows, _HEADER_WITHIN_ROWS):
        head.append(row)
        if _header_merit(row[1], reading) == 3:
            break
    if not head:
        return
    start = max(range(len(head)), key=lambda index: _header_merit(head[index][1], reading))
    names = list(map(cell_text, head[start][1]))
    keys = [column_key(name) for name in names if name]
    for key in (_text_key(keys, reading), _date_key(keys, reading)):
        if key and keys.count(key) > 1:
            raise InputError(f"{place}, line {head[start][0]}: two columns are named {key!r}. Rename one.")
    if _text_key(keys, reading) is None:
        raise _no_text_column(place, names, reading)
    for line, cells in chain(head[start + 1 :], rows):
        if any(map(cell_text, cells[len(names) :])):
            raise InputError(
                f"{place}, line {line}: {len(cells)} cells, but the header has {len(names)}. "
                "Put quotes around text that holds the separator, or name every column."
            )
        if list(cells) != list(head[start][1]):  # tables that were joined repeat their header
            yield line, dict(zip(names, chain(cells, [""] * len(names)), strict=False))


def table_documents(
    records: Iterable[Record],
    name: str,
    place: object,
    reading: Reading,
    remarks: Remarks,
) -> Iterator[Document]:
    records = iter(records)
    head: list[Record] = []
    keys: dict[str, str] = {}
    for record in islice(records, _HEADER_WITHIN_ROWS):  # a JSON object may lack a key that the next has
        head.append(record)
        keys |= {column_key(column): column for column in record[1]}
        if _text_key(list(keys), reading):
            break
    if not head:
        return
    if (text_key := _text_key(list(keys), reading)) is None:
        raise _no_text_column(place, list(keys.values()), reading)
    for row, (line, cells) in enumerate(chain(head, records), 1):
        fields = {column_key(column): cell for column, cell in cells.items() if column}
        content = fields.pop(text_key, None)
        fields = {key: cell_text(cell) for key, cell in fields.items()}
        labels = [" ".join(fields[key].split())[:60] for key in _IDENTIFYING if fields.get(key)]
        title = f"{name}, row {row}" + (f" ({', '.join(labels[:3])})" if labels else "")
        date_key = _date_key([key for key, cell in fields.items() if cell], reading)
        date = fields[date_key] if date_key else ""
        if _is_token_list(content):
            tokens = [word for word in map(cell_text, content) if word]
            yield Document(title, [Tokens(pieces(tokens))], date, fields, True)
        elif text := "\n\n".join(map(cell_text, content)) if _is_list(content) else cell_text(content):
            check_record(len(text), place, line)
            text = text.replace("\r\n", "\n").replace("\r", "\n")
            sentences = split_sentences([text], f"{place}, row {row}", tokenized=reading.tokenized)
            yield Document(title, sentences, date, fields)
        elif any(fields.values()):
            remarks.add("Rows without text", f"{name} row {row}")


def _is_list(cell: Any) -> bool:
    return isinstance(cell, list | tuple) or getattr(cell, "ndim", 0) == 1


def _is_token_list(cell: Any) -> bool:
    return _is_list(cell) and len(cell) > 0 and all(isinstance(w, str) and " " not in w for w in cell)


def _text_key(keys: Sequence[str], reading: Reading) -> str | None:
    names = [column_key(reading.text_column)] if reading.text_column else _TEXT_NAMES
    return next((name for name in names if name in keys), None)


def _date_key(keys: Sequence[str], reading: Reading) -> str | None:
    names = [column_key(reading.date_column)] if reading.date_column else DATE_NAMES
    return next((name for name in names if name in keys), None)


def _header_merit(cells: Sequence[Any], reading: Reading) -> int:
    """3 for a row that names the text and the date, 2 for the text among others, 1 for either alone."""
    keys = [column_key(text) for text in map(cell_text, cells[:1000]) if text]
    has_date = _date_key(keys, reading) is not None
    if _text_key(keys, reading) is None:
        return int(has_date)
    return 3 if has_date else min(len(keys), 2)


def _no_text_column(place: object, names: Sequence[str], reading: Reading) -> NotTextError:
    if reading.text_column:
        error = unknown("text column", reading.text_column, [name[:40] for name in names])
        return NotTextError(place, f"has no column {reading.text_column!r}", str(error))
    columns = listed([quoted(name, 30) for name in names if name])
    return NotTextError(place, "has no column named 'text'", f"Choose one with --text-column: {columns}.")

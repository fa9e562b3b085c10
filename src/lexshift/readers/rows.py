"""The one reader of tables, for corpora and word lists: separated text, xlsx, JSON, Parquet, DataFrames."""

import csv
import json
import warnings
import zipfile
from collections import Counter, deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from datetime import datetime, time
from itertools import chain, islice
from typing import Any, NamedTuple

from lexshift.errors import InputError
from lexshift.readers import decoding, limits
from lexshift.readers.merged import with_merged_cells
from lexshift.readers.sources import CHUNK_BYTES, File, NotTextError, explaining

Row = tuple[int, list[str]]
"""The line on which a row starts, from 1, and its cells."""
Record = tuple[int, dict[str, Any]]
"""A row's line or number, and its cells by the names of their columns."""
Merit = Callable[[Sequence[str]], int]
"""How much a row's cells look like the header that a caller expects; 0 if not at all."""

HEADER_WITHIN_ROWS = 50
WORKBOOK_SUFFIXES = (".xlsx", ".xlsm")


class Grid(NamedTuple):
    """The rows of a file, or of one sheet in a workbook, before a header has been found in them."""

    title: str
    place: str
    rows: Iterator[Row]


def open_table(
    file: File, merit: Merit = lambda _: 0, words: Callable[[str], list[str]] | None = None
) -> Iterator[Grid]:
    """Open a workbook, Parquet, JSON or separated text, and yield each table in it.

    For a list of words, pass as `words` a function that turns the text into lines that are ready to split.
    """
    if file.suffix in WORKBOOK_SUFFIXES:
        yield from sheets(file, repeat_merged=not words)
    elif file.suffix in (".parquet", ".pq"):
        yield Grid("", file.place, _as_rows(parquet_records(file)))
    elif file.suffix in (".json", ".jsonl", ".ndjson"):
        text = decoding.whole(decoding.blocks(file), file)
        yield Grid("", file.place, _as_rows(json_records(text, [text], file)))
    else:
        text = decoding.whole(decoding.blocks(file), file)
        lines = words(text) if words else text.split("\n")
        yield Grid("", file.place, text_rows(lines, file, merit, words=bool(words)))


def text_rows(lines: Iterable[str], place: object, merit: Merit, words: bool = False) -> Iterator[Row]:
    """Split lines at the separator that gives the best header, and below it the most rows of its width."""
    rest, head, size = iter(lines), [], 0
    while size < CHUNK_BYTES and (line := next(rest, None)) is not None:
        head.append(line)
        size += len(line) + 1

    def fit(separator: str) -> tuple[int, int]:
        rows: list[list[str]] = []
        with suppress(InputError):  # The head may end inside a quoted cell.
            rows += (cells for _, cells in islice(_split(head, separator, "", words), HEADER_WITHIN_ROWS))
        widths = Counter(len(cells) for cells in rows if len(cells) > 1)
        is_table = 2 * widths.total() >= len(rows)
        return max(((merit(cells), is_table * widths[len(cells)]) for cells in rows), default=(0, 0))

    return _split(chain(head, rest), max("\t;," if words else "\t;,|", key=fit), place, words)


def cell_text(value: object) -> str:
    """A cell as a spreadsheet would show it."""
    if isinstance(value, str):
        return value.strip()
    if value is None or str(value) in ("nan", "NaT", "<NA>"):
        return ""
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    if isinstance(value, datetime) and value.time() == time():
        return value.date().isoformat()
    return value.decode(errors="replace") if isinstance(value, bytes) else str(value)


def first_of(wanted: Iterable[str], keys: Sequence[str]) -> str | None:
    """The first of the `wanted` column names that a table has among its `keys`."""
    return next((name for name in wanted if name in keys), None)


def _split(lines: Iterable[str], separator: str, place: object, words: bool) -> Iterator[Row]:
    """The rows that are not empty. A quoted cell may span lines.

    Tab-separated files and lists of `words` often quote nothing, so there a stray quote is part of the text.
    """
    csv.field_size_limit(max(csv.field_size_limit(), limits.MAX_RECORD_CHARS))
    source, again, number = iter(lines), deque[str](), 1

    def feed(taken: list[str]) -> Iterator[str]:
        size = 0
        while (line := again.popleft() if again else next(source, None)) is not None:
            taken.append(line)
            limits.check_record(size := size + len(line) + 1, place, number)
            yield line + "\n"

    while True:
        taken: list[str] = []
        try:
            cells = next(csv.reader(feed(taken), delimiter=separator, strict=True, skipinitialspace=True))
            if len(taken) > 1 and (_are_rows(taken, separator, cells) or (words and len(cells) == 1)):
                raise csv.Error
        except StopIteration:
            return
        except csv.Error:
            if separator != "\t" and not words:
                raise InputError(
                    f"{place}, line {number}: a quoted cell is not closed properly. "
                    'Double each quote inside a cell (""), or save the table again from a spreadsheet.'
                ) from None
            again.extendleft(reversed(taken[1:]))
            taken, cells = taken[:1], taken[0].split(separator)
        if any(cells := [cell.strip() for cell in cells]):
            yield number, cells
        number += len(taken)


def under(names: list[str], rows: Iterable[Row], place: object) -> Iterator[Record]:
    """The rows, with their cells named by a header's `names`."""
    for line, cells in rows:
        if cells == names:  # tables that were joined repeat their header
            continue
        if any(cells[len(names) :]):
            raise InputError(
                f"{place}, line {line}: {len(cells)} cells, but the header has {len(names)}. "
                "Put quotes around text that holds the separator, or name every column."
            )
        yield line, dict(zip(names, chain(cells, [""] * len(names)), strict=False))


def sheets(file: File, repeat_merged: bool = True) -> Iterator[Grid]:
    """The visible sheets of a workbook, without their empty rows."""
    import openpyxl
    from openpyxl.utils.escape import unescape  # a workbook stores a carriage return as _x000D_

    def rows(sheet: Any) -> Iterator[Row]:
        with explaining(file):
            sheet.reset_dimensions()  # some writers state a wrong size, which would cut the table
            filled = (
                (number, cells)
                for number, values in enumerate(sheet.iter_rows(values_only=True), 1)
                if any(cells := [unescape(cell_text(value)).strip() for value in values])
            )
            yield from with_merged_cells(filled, sheet) if repeat_merged else filled

    with file.open() as stream:
        unpacked = sum(member.file_size for member in zipfile.ZipFile(stream).infolist())
        limits.check_expansion(file, file.packed_size, unpacked, limits.FREE_DOCUMENT_BYTES)
        with warnings.catch_warnings(action="ignore"):  # about styles
            book = openpyxl.load_workbook(stream, read_only=True, data_only=True)
        for sheet in book.worksheets:
            if sheet.sheet_state == "visible":
                yield Grid(sheet.title, f"{file}, sheet {sheet.title}", rows(sheet))
            else:
                file.remarks.add("Passed over, as hidden", f"{file.name}, sheet {sheet.title}")


def json_records(head: str, blocks: Iterable[str], file: File) -> Iterator[Record]:
    """One object a line, or else one JSON array of objects. `head` is the start of `blocks`."""
    start = head.lstrip().partition("\n")[0].rstrip()
    if start.startswith("[") or start == "{":
        value = _parse_json(decoding.whole(blocks, file), file, 1)
        for number, item in enumerate(value if isinstance(value, list) else [value], 1):
            yield _record(item, file, number)
        return
    for number, line in enumerate(decoding.lines(blocks, file), 1):
        if line.strip():
            yield _record(_parse_json(line, file, number), file, number)


def parquet_records(file: File) -> Iterator[Record]:
    import pyarrow.parquet

    with file.open() as stream:
        # Read as nanoseconds, Spark's timestamps overflow before 1677 and come out in another century.
        table = pyarrow.parquet.ParquetFile(
            stream, buffer_size=1 << 20, pre_buffer=False, coerce_int96_timestamp_unit="ms"
        )
        groups = map(table.metadata.row_group, range(table.num_row_groups))
        limits.check_expansion(file, file.packed_size, sum(group.total_byte_size for group in groups))
        batches = table.iter_batches(batch_size=64, use_threads=False)
        for number, item in enumerate(chain.from_iterable(batch.to_pylist() for batch in batches), 1):
            yield _record(item, file, number)


def frame_records(frame: Any) -> Iterator[Record]:
    """A DataFrame's rows. An index that has a name, or that holds dates, counts as a column."""
    if any(frame.index.names) or frame.index.dtype.kind == "M":
        frame = frame.reset_index(names=None if any(frame.index.names) else "date", allow_duplicates=True)
    names = list(map(str, frame.columns))
    for number, cells in enumerate(frame.itertuples(index=False, name=None), 1):
        yield number, dict(zip(names, cells, strict=True))


def _as_rows(records: Iterable[Record]) -> Iterator[Row]:
    table = list(records)
    names = list({name: None for _, cells in table for name in cells})
    yield 0, names
    yield from ((line, [cell_text(cells.get(name)) for name in names]) for line, cells in table)


def _are_rows(lines: list[str], separator: str, cells: list[str]) -> bool:
    """Whether lines that two quotes tie together are in fact each a full row of a tab-separated file."""
    are_full = all(line.count("\t") + 1 == len(cells) > 1 for line in lines)
    return separator == "\t" and are_full and len({line[:1].isdigit() for line in lines}) == 1


def _parse_json(text: str, file: File, line: int) -> Any:
    try:
        return json.loads(text, strict=False)
    except (ValueError, RecursionError) as error:
        line += getattr(error, "lineno", 1) - 1
        raise InputError(
            f"{file}, line {line}: not valid JSON ({getattr(error, 'msg', 'too large or too deep')}). "
            "Each line must hold one whole object."
        ) from None


def _record(item: object, file: File, number: int) -> Record:
    """An object as a row, in which `{"meta": {"year": 1}}` has the column `meta.year`."""
    if not isinstance(item, dict):
        remedy = 'Each must be like {"year": 1960, "text": "..."}.'
        if number == 1:
            raise NotTextError(file, "holds no JSON objects", remedy)
        raise InputError(f"{file}, line {number}: not a JSON object. {remedy}")
    flat: dict[str, Any] = {}
    for name, value in item.items():
        flat |= {f"{name}.{key}": value[key] for key in value} if isinstance(value, dict) else {name: value}
    return number, flat

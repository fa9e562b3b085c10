"""Rows of cells from delimited text, JSON Lines, Parquet, xlsx and DataFrames."""

import csv
import json
import warnings
import zipfile
from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from datetime import datetime, time
from itertools import chain
from typing import IO, Any

from lexshift.errors import InputError
from lexshift.readers import limits
from lexshift.readers.decoding import check_record
from lexshift.readers.sources import File, NotTextError, check_expansion

Row = tuple[int, Sequence[Any]]
"""A row's line or number, from 1, and its cells."""
Record = tuple[int, dict[str, Any]]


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


def delimited_rows(lines: Iterable[str], delimiter: str, place: object) -> Iterator[Row]:
    csv.field_size_limit(max(csv.field_size_limit(), limits.MAX_RECORD_CHARS))
    feed = _Feed(lines, place)
    while True:
        try:
            for cells in csv.reader(feed, delimiter=delimiter, strict=True, skipinitialspace=True):
                if delimiter == "\t" and feed.holds_several_rows(len(cells)):
                    raise csv.Error
                yield feed.line, cells
                feed.accept()
            return
        except csv.Error:
            # Many tab-separated files quote nothing, so a quote in them is part of the text.
            if delimiter != "\t":
                raise InputError(
                    f"{place}, line {feed.line}: a quoted cell is not closed properly. "
                    'Double each quote inside a cell (""), or save the table again from a spreadsheet.'
                ) from None
            yield feed.line, feed.accept_first_line().split(delimiter)


def json_records(lines: Iterable[str], file: File) -> Iterator[Record]:
    """One object a line, or else one JSON array of objects."""
    numbered = ((number, line) for number, line in enumerate(lines, 1) if line.strip())
    for index, (number, line) in enumerate(numbered):
        if index == 0 and (line.lstrip().startswith("[") or line.strip() == "{"):
            whole, size = [], 0
            for _, part in chain([(number, line)], numbered):
                whole.append(part)
                check_record(size := size + len(part), file, number)
            value = _parse_json("\n".join(whole), file, number)
            for position, item in enumerate(value if isinstance(value, list) else [value], 1):
                yield position, _flattened(item, file, position)
        else:
            yield number, _flattened(_parse_json(line, file, number), file, number)


def parquet_records(stream: IO[bytes], file: File) -> Iterator[Record]:
    import pyarrow.parquet

    with _refusing(file, "Parquet"):
        table = pyarrow.parquet.ParquetFile(stream, buffer_size=1 << 20, pre_buffer=False)
        groups = map(table.metadata.row_group, range(table.num_row_groups))
        check_expansion(file, file.packed_size, sum(group.total_byte_size for group in groups))
        batches = table.iter_batches(batch_size=64, use_threads=False)
        for number, record in enumerate(chain.from_iterable(batch.to_pylist() for batch in batches), 1):
            yield number, _flattened(record, file, number)


def sheets(stream: IO[bytes], file: File) -> Iterator[tuple[str, Iterator[Row]]]:
    """Each visible sheet's name and rows."""
    import openpyxl

    def rows(sheet: Any) -> Iterator[Row]:
        with _refusing(file, "xlsx"):
            sheet.reset_dimensions()  # some writers state a wrong size, which would cut the table
            yield from enumerate(sheet.iter_rows(values_only=True), 1)

    with _refusing(file, "xlsx"), warnings.catch_warnings(action="ignore"):  # about styles
        check_expansion(file, file.packed_size, sum(m.file_size for m in zipfile.ZipFile(stream).infolist()))
        book = openpyxl.load_workbook(stream, read_only=True, data_only=True)
    for sheet in book.worksheets:
        if sheet.sheet_state == "visible":
            yield sheet.title, rows(sheet)
        else:
            file.remarks.add("Passed over, as hidden", f"{file.name}, sheet {sheet.title}")


def frame_records(frame: Any) -> Iterator[Record]:
    if any(frame.index.names) or frame.index.dtype.kind == "M":
        unnamed_dates = not any(frame.index.names)
        frame = frame.reset_index(names="date" if unnamed_dates else None, allow_duplicates=True)
    names = list(map(str, frame.columns))
    for number, cells in enumerate(frame.itertuples(index=False, name=None), 1):
        yield number, dict(zip(names, cells, strict=True))


def _parse_json(text: str, file: File, line: int) -> Any:
    try:
        return json.loads(text, strict=False)
    except (ValueError, RecursionError) as error:
        line += getattr(error, "lineno", 1) - 1
        raise InputError(
            f"{file}, line {line}: not valid JSON ({getattr(error, 'msg', 'too large or too deep')}). "
            "Each line must hold one whole object."
        ) from None


def _flattened(record: object, file: File, number: int) -> dict[str, Any]:
    """`{"meta": {"year": 1}}` has the column `meta.year`."""
    if not isinstance(record, dict):
        remedy = 'Each must be like {"year": 1960, "text": "..."}.'
        if number == 1:
            raise NotTextError(file, "holds no JSON objects", remedy)
        raise InputError(f"{file}, line {number}: not a JSON object. {remedy}")
    flat: dict[str, Any] = {}
    for name, value in record.items():
        flat |= {f"{name}.{key}": value[key] for key in value} if isinstance(value, dict) else {name: value}
    return flat


@contextmanager
def _refusing(file: File, kind: str) -> Iterator[None]:
    try:
        yield
    except (InputError, MemoryError):
        raise
    except Exception as error:  # on a damaged file these libraries raise nearly anything
        raise InputError(
            f"{file} is damaged, or is not {kind} ({str(error)[:100].strip()}). "
            "Save it again, or name its real format with --format."
        ) from None


class _Feed:
    """Lines for `csv.reader`. It remembers those of the current row, to bound it or to read them again."""

    def __init__(self, lines: Iterable[str], place: object) -> None:
        self._lines, self._place = iter(lines), place
        self._again: deque[str] = deque()
        self._row: list[str] = []
        self._size = 0
        self.line = 1

    def __iter__(self) -> "_Feed":
        return self

    def __next__(self) -> str:
        line = self._again.popleft() if self._again else next(self._lines)
        self._row.append(line)
        self._size += len(line) + 1
        check_record(self._size, self._place, self.line)
        return line + "\n"

    def holds_several_rows(self, width: int) -> bool:
        """Whether two stray quotes have tied together lines that are each a full row."""
        if len(self._row) == 1 or width == 1:
            return False
        begin_alike = len({line[:1].isdigit() for line in self._row}) == 1
        return begin_alike and all(line.count("\t") + 1 == width for line in self._row)

    def accept(self) -> None:
        self.line += len(self._row)
        self._row, self._size = [], 0

    def accept_first_line(self) -> str:
        first, *others = self._row
        self._again.extendleft(reversed(others))
        self._row = [first]
        self.accept()
        return first

"""A worksheet's merged cells, each of which stands for several rows."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import Any

_MERGED = re.compile(rb"""<(?:\w{1,20}:)?mergeCell\s+ref=["']([A-Z]{1,3})(\d{1,7}):[A-Z]{1,3}(\d{1,7})["']""")
_CHUNK_BYTES, _OVERLAP_BYTES = 1 << 20, 200


class Repeated(str):
    """A merged cell, in a row below its first. It describes that row too, but its text counts only once."""


def with_merged_cells(rows: Iterable[tuple[int, list[str]]], sheet: Any) -> Iterator[tuple[int, list[str]]]:
    """Repeat each merged cell in the rows that it covers. A workbook stores it only in the first."""
    starts = _merged_downwards(sheet)
    covering: dict[int, tuple[int, Repeated]] = {}
    for number, cells in rows:
        covering = {column: merged for column, merged in covering.items() if merged[0] >= number}
        for column, (_, value) in covering.items():
            cells += [""] * (column + 1 - len(cells))
            cells[column] = value
        for column, last in starts.get(number, {}).items():
            if column < len(cells) and cells[column]:
                covering[column] = last, Repeated(cells[column])
        yield number, cells


def _merged_downwards(sheet: Any) -> dict[int, dict[int, int]]:
    """The last row of each merged cell, by its first row and its column from 0."""
    from openpyxl.utils import column_index_from_string

    starts, tail = defaultdict[int, dict[int, int]](dict), b""
    # openpyxl lists merged cells only for a sheet that it holds in memory, at fifty times the file's size.
    with sheet._get_source() as source:
        while chunk := source.read(_CHUNK_BYTES):
            text = tail + chunk
            for column, first, last in _MERGED.findall(text) if b"mergeCell" in text else ():
                starts[int(first)][column_index_from_string(column.decode()) - 1] = int(last)
            tail = chunk[-_OVERLAP_BYTES:]
    return starts

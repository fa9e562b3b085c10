"""Fit a table to a width in characters, for the terminal and LaTeX: wrap text and split columns."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import groupby, zip_longest

from rich.cells import cell_len
from rich.console import Console
from rich.text import Text

from lexshift.compare.table import Cell, Column, Table
from lexshift.errors import printable

GAP = 2
INDENT = "  "

_WIDEST_LABEL = 44
_WIDEST_HEADING = 24
_console = Console()


@dataclass(frozen=True)
class Line:
    """One line of a row, from its label on: each cell's text and its footnote's mark."""

    section: str
    cells: list[tuple[str, str]]


@dataclass(frozen=True)
class Piece:
    """Some of a table's columns, after the rows' labels. A heading is a list of lines.

    `groups` are the number of columns spanned, and their heading. `widths` include `mark_widths`.
    """

    groups: list[tuple[int, list[str]]]
    headings: list[list[str]]
    widths: list[int]
    mark_widths: list[int]
    is_text: list[bool]
    lines: list[Line]


def wrap(text: str, width: int) -> list[str]:
    text = printable(text)
    if cell_len(text) <= width:
        return [text]
    return [line.plain.rstrip() for line in Text(text).wrap(_console, width, overflow="fold")]


def pieces(table: Table, width: int) -> list[Piece]:
    marks = table.marks()
    labels = [Cell(table.stub), *(row.label for row in table.rows)]
    stub = min(_widest(labels, marks), _WIDEST_LABEL, width // 2 - 5)
    room = width - stub - GAP
    widths = _widths(table, marks, room)
    chunks: list[list[Column]] = [[]]
    for group, members in groupby(table.columns, key=lambda column: column[0]):
        columns = list(members)
        together = group and span([widths[column] for column in columns]) <= room
        for block in [columns] if together else [[column] for column in columns]:
            if chunks[-1] and span([widths[column] for column in chunks[-1] + block]) > room:
                chunks.append([])
            chunks[-1] += block
    return [_piece(table, marks, chunk, [stub, *(widths[column] for column in chunk)]) for chunk in chunks]


def span(widths: Sequence[int]) -> int:
    return sum(widths) + GAP * (len(widths) - 1)


def _widest(cells: Sequence[Cell], marks: dict[str, str]) -> int:
    return max(cell_len(printable(cell.text)) for cell in cells) + max(len(marks[c.note]) for c in cells)


def _longest_word(heading: str) -> int:
    return min(max(map(cell_len, printable(heading).split(" "))), _WIDEST_HEADING)


def _widths(table: Table, marks: dict[str, str], room: int) -> dict[Column, int]:
    widths = {}
    for column in table.columns:
        cells = [row.cells[column] for row in table.rows if column in row.cells]
        heading = _longest_word(column[1]) + max(len(marks[cell.note]) for cell in cells)
        widths[column] = max(_widest(cells, marks), heading)
    for group, members in groupby(table.columns, key=lambda column: column[0]):
        columns = list(members)
        widths[columns[0]] += max(0, _longest_word(group) - span([widths[column] for column in columns]))
    texts = [column for column in widths if table.is_text(column)]
    while span(list(widths.values())) > room and texts:  # text wraps, the widest first
        widest = max(texts, key=widths.__getitem__)
        if widths[widest] <= _WIDEST_HEADING:
            break
        widths[widest] -= 1
    return widths


def _hanging(text: str, width: int) -> list[str]:
    """Later lines are indented, or they would pass for rows."""
    if len(lines := wrap(text, width)) == 1:
        return lines
    first, *later = wrap(text, width - len(INDENT))
    return [first, *(INDENT + line for line in later)]


def _piece(table: Table, marks: dict[str, str], columns: list[Column], widths: list[int]) -> Piece:
    rows = [row for row in table.rows if any(column in row.cells for column in columns)]
    grid = [[row.label, *(row.cells.get(column, Cell("")) for column in columns)] for row in rows]
    mark_widths = [max(len(marks[cell.note]) for cell in column) for column in zip(*grid, strict=True)]
    inner = [width - mark for width, mark in zip(widths, mark_widths, strict=True)]
    lines = []
    for row, cells in zip(rows, grid, strict=True):
        wrapped = []
        for cell, width in zip(cells, inner, strict=True):
            *first, last = _hanging(cell.text, width)
            wrapped.append([*((text, "") for text in first), (last, marks[cell.note])])
        lines += [Line(row.section, list(line)) for line in zip_longest(*wrapped, fillvalue=("", ""))]
    groups = [(1, [""])]
    for group, members in groupby(zip(columns, widths[1:], strict=True), key=lambda pair: pair[0][0]):
        spanned = [width for _, width in members]
        groups.append((len(spanned), wrap(group, span(spanned))))
    names = [table.stub, *(heading for _, heading in columns)]
    headings = [wrap(name, width) for name, width in zip(names, inner, strict=True)]
    return Piece(groups, headings, widths, mark_widths, [True, *map(table.is_text, columns)], lines)


def bottom_aligned(headings: Sequence[list[str]]) -> list[tuple[str, ...]]:
    """Headings of several lines each, as lines across them all."""
    return list(zip_longest(*(lines[::-1] for lines in headings), fillvalue=""))[::-1]

"""Tables as Markdown, and as CSV with six digits."""

import re
from collections.abc import Iterable, Sequence

from lexshift.compare.table import Cell, Column, Table
from lexshift.errors import printable
from lexshift.render.sheets import sheet

_MARKUP = re.compile(r"[\\`*_\[\]<>|&~$#]|(?<=\w):(?=//)|(?<=www)\.")


def markdown(table: Table) -> str:
    marks, columns = table.marks(), table.columns
    sections = ["dataset"] * any(row.section for row in table.rows)

    def shown(cell: Cell) -> str:
        return _escape(cell.text) + _escape(marks[cell.note])

    grid = [
        [*sections, table.stub, *(_escape(_heading(column)) for column in columns)],
        [*["---"] * (len(sections) + 1), *("---" if table.is_text(c) else "--:" for c in columns)],
    ]
    for row in table.rows:
        cells = [row.label, *(row.cells.get(column, Cell("")) for column in columns)]
        grid.append([*[_escape(row.section)] * len(sections), *map(shown, cells)])
    lines = "\n".join(f"| {' | '.join(line)} |" for line in grid)
    return "\n\n".join([f"## {_escape(table.title)}", lines, *map(_escape, table.all_notes())]) + "\n"


def csv(table: Table) -> str:
    """A cell such as .65±.03 becomes two columns, and footnotes a last one."""
    fields = [
        (column, suffix)
        for column in table.columns
        for suffix in dict.fromkeys(
            suffix
            for row in table.rows
            if column in row.cells
            for suffix in row.cells[column].numbers or [""]
        )
    ]
    header = ["dataset", table.stub, *(f"{_heading(c)} {suffix}".strip() for c, suffix in fields), "notes"]
    rows = []
    for row in table.rows:
        cells = [(row.cells.get(column, Cell("")), suffix) for column, suffix in fields]
        values = [cell.numbers.get(suffix, "") if cell.numbers else cell.text for cell, suffix in cells]
        notes = [
            row.label.note,
            *(f"{_heading(c)}: {cell.note}" for c, cell in row.cells.items() if cell.note),
        ]
        rows.append([row.section, row.label.text, *values, " ".join(notes).strip()])
    used = slice(0 if any(row[0] for row in rows) else 1, None if any(row[-1] for row in rows) else -1)
    return rows_as_csv(header[used], [row[used] for row in rows])


def rows_as_csv(header: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    import pandas as pd

    return sheet(pd.DataFrame(list(rows), columns=list(header), dtype=object), ",")


def _heading(column: Column) -> str:
    return " / ".join(filter(None, column))


def _escape(text: str) -> str:
    return _MARKUP.sub(r"\\\g<0>", printable(text))

"""A table as a file: for a spreadsheet, or for LaTeX."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING

from lexshift.errors import InputError, counted, warn
from lexshift.files import atomic, write_text
from lexshift.labels.store import LABEL
from lexshift.views.sheets import sheet

if TYPE_CHECKING:
    import pandas as pd

SUFFIXES = (".tsv", ".csv", ".xlsx", ".tex")

_BREAKS = re.compile("[\0-\x1f\x85\u2028\u2029\ufffe\uffff]")
_MOST_ROWS, _MOST_CHARS = 1_048_575, 32_767  # what a workbook holds, under its header and in a cell
_WRAPPED_CHARS, _COLUMN_SHARE, _WRAPPED_SHARE = 24, 0.26, 0.7  # in LaTeX; the shares are of a line
_WIDTHS = {"left": 60, "right": 60, "match": 16, "document": 30}


def write_table(table: "pd.DataFrame", path: Path) -> None:
    """Write CSV, a workbook or LaTeX by the suffix, and TSV under any other. Text never becomes a formula."""
    table = one_line_each(table)
    match path.suffix.lower():
        case ".xlsx":
            _write_workbook(table, path)
        case ".tex":
            write_text(path, _latex(table))
        case ".csv":  # Excel takes it for UTF-8 only after a byte-order mark
            write_text(path, "\ufeff" + sheet(table, ","))
        case _:
            write_text(path, sheet(table))


def check_suffix(path: Path) -> None:
    """Refuse a name that promises another format, such as .pdf or .ods."""
    if path.suffix.lower() not in (*SUFFIXES, ".txt", ""):
        raise InputError(f"{path}: a table is written as .tsv, .csv, .xlsx or .tex. Choose one of those.")


def one_line_each(table: "pd.DataFrame") -> "pd.DataFrame":
    """With a space for each tab, line break and control code, so that a use takes one line."""
    texts = (name for name, column in table.items() if column.dtype.kind not in "if")
    return table.assign(
        **{str(name): table[name].str.replace(_BREAKS.pattern, " ", regex=True) for name in texts}
    )


def _write_workbook(table: "pd.DataFrame", path: Path) -> None:
    from openpyxl import Workbook
    from openpyxl.cell import WriteOnlyCell
    from openpyxl.styles import Alignment, Font
    from openpyxl.utils import get_column_letter

    if len(table) > _MOST_ROWS:
        raise InputError(
            f"A workbook cannot hold {len(table):,} rows. Draw a --sample, or write a .csv file."
        )
    if too_long := sum(int((table[name].astype("str").str.len() > _MOST_CHARS).sum()) for name in table):
        warn(f"{path}: {counted(too_long, 'cell')} had to be cut to {_MOST_CHARS:,} characters.")
        if "left" in table:  # openpyxl cuts the others at their end
            table = table.assign(left=table["left"].str[-_MOST_CHARS:])
    book = Workbook(write_only=True)
    page = book.create_sheet("uses")
    page.freeze_panes = "A2"
    for number, name in enumerate(table, 1):
        page.column_dimensions[get_column_letter(number)].width = _WIDTHS.get(name, 14)
    bold = Font(bold=True)
    sides = {"left": "right", "match": "center"}
    alignments = [Alignment(sides.get(name), "top", wrap_text=name in ("left", "right")) for name in table]

    def cells(row: tuple[str | float, ...], is_header: bool = False) -> Iterator[object]:
        for name, text, alignment in zip(table, row, alignments, strict=True):
            if not isinstance(text, str):
                yield text if text == text else None
                continue
            cell = WriteOnlyCell(page, _BREAKS.sub(" ", text) or None)
            cell.alignment = alignment
            if text:
                cell.data_type = "s"  # or else `=1+1` is a formula
            if is_header or name == "match":
                cell.font = bold
            if name.startswith(LABEL):
                cell.number_format = "@"  # so that a label such as 1-2 does not become a date
            yield cell

    page.append(list(cells(tuple(table), is_header=True)))
    for row in table.itertuples(index=False):
        page.append(list(cells(row)))
    with atomic(path) as draft:
        book.save(draft)


def _latex(table: "pd.DataFrame") -> str:
    """A `longtable` with booktabs' rules. A word or sense is named only in its first row."""
    import pandas as pd

    from lexshift.views.latex import escape

    if "share" in table and "low" in table:
        intervals = [
            f"{low:.0%}–{high:.0%}" if low == low else ""
            for low, high in zip(table.low, table.high, strict=True)
        ]
        table = table.drop(columns=["low", "high"]).assign(**{"95% interval": intervals})
    if "word" in table and table.word.nunique() == 1:
        table = table.drop(columns="word")
    cells = pd.DataFrame({name: _texts(name, column) for name, column in table.items()})
    cells = cells.mask(
        (cells == cells.shift()).cummin(axis=1) & cells.columns.isin(["word", "sense", "name", "measure"]), ""
    )
    # Columns of long text share what the others leave of the line, the longest getting the most.
    lengths = cells.map(len).max().fillna(0)
    weights = lengths[lengths > _WRAPPED_CHARS] ** 0.5
    widths = weights / weights.sum() * min(_WRAPPED_SHARE, _COLUMN_SHARE * len(weights))
    formats = [
        "r" if column.dtype.kind in "if" else f"p{{{widths[name]:.2f}\\linewidth}}" if name in widths else "l"
        for name, column in table.items()
    ]
    head, *rows = (
        " & ".join(map(escape, row)) + r" \\"
        for row in [[str(n).replace("_", " ") for n in cells], *cells.to_numpy()]
    )
    lines = [rf"\begin{{longtable}}{{{''.join(formats)}}}", r"\toprule", head, r"\midrule\endhead", *rows]
    return "\n".join(
        [r"% This needs \usepackage{booktabs,longtable}.", *lines, r"\bottomrule", r"\end{longtable}", ""]
    )


def _texts(name: object, column: "pd.Series") -> list[str]:
    form = "{:.0%}" if name == "share" else {"f": "{:.2f}", "i": "{:,}"}.get(column.dtype.kind, "{}")
    return [form.format(value) if value == value else "" for value in column]

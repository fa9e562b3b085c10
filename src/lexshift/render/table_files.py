"""A table of figures as a file: for a spreadsheet, or for LaTeX."""

from pathlib import Path
from typing import TYPE_CHECKING

from lexshift.errors import InputError
from lexshift.files import write_text
from lexshift.render.concordance import write_concordance

if TYPE_CHECKING:
    import pandas as pd

SUFFIXES = (".tsv", ".csv", ".xlsx", ".tex")
_SHARES = ("share", "low", "high")


def check_suffix(path: Path) -> None:
    if path.suffix.lower() not in SUFFIXES:
        raise InputError(f"{path}: a table is written as .tsv, .csv, .xlsx or .tex. Choose one of those.")


def write_table(table: "pd.DataFrame", path: Path) -> None:
    check_suffix(path)
    if path.suffix.lower() == ".tex":
        write_text(path, _latex(table))
    else:
        write_concordance(table, path)


def _latex(table: "pd.DataFrame") -> str:
    """A `longtable` with booktabs' rules. A word or sense is named only in its first row."""
    import pandas as pd

    from lexshift.render.latex import escape

    if {*_SHARES} <= {*table}:
        intervals = [
            f"{low:.0%}–{high:.0%}" if low == low else ""
            for low, high in zip(table.low, table.high, strict=True)
        ]
        table = table.drop(columns=["low", "high"]).assign(**{"95% interval": intervals})
    if len(table) and table.word.nunique() == 1:
        table = table.drop(columns="word")
    cells = pd.DataFrame({name: _texts(name, column) for name, column in table.items()})
    cells = cells.mask(
        (cells == cells.shift()).cummin(axis=1) & cells.columns.isin(["word", "sense", "name", "measure"]), ""
    )
    formats = [
        "r" if column.dtype.kind in "if" else "p{.26\\linewidth}" if cells[name].str.len().max() > 30 else "l"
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
    form = "{:.0%}" if name in _SHARES else {"f": "{:.2f}", "i": "{:,}"}.get(column.dtype.kind, "{}")
    return [form.format(value) if value == value else "" for value in column]

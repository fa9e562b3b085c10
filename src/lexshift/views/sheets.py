"""Tables as TSV or CSV text."""

import csv
import io
import re
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    import pandas as pd

_FORMULA = re.compile(r"\s*[=+\-@]|[\t\r]")
_NUMBER = re.compile(r"[+-]?(\d+\.?\d*|\.\d+)(e[+-]?\d+)?")


def sheet(table: "pd.DataFrame", separator: str = "\t", *, for_spreadsheets: bool = True) -> str:
    """The table with a header, six significant digits, and nothing for a missing value.

    A spreadsheet would run text such as `=1+1`; with `for_spreadsheets` an apostrophe goes before it.
    """

    def cell(value: object) -> str:
        if isinstance(value, str) and not for_spreadsheets:
            return value
        if isinstance(value, float):
            return f"{value:.6g}" if value == value else ""
        text = "" if value is None else str(value)
        is_formula = for_spreadsheets and _FORMULA.match(text) and not _NUMBER.fullmatch(text)
        return f"'{text}" if is_formula else text

    stream = io.StringIO()
    columns = ([cell(name), *map(cell, column.tolist())] for name, column in table.items())
    csv.writer(stream, delimiter=separator, lineterminator="\n").writerows(zip(*columns, strict=True))
    return stream.getvalue()

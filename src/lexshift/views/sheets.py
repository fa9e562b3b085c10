"""Tables as TSV or CSV text."""

import csv
import io
import re
from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING

from lexshift.errors import InputError, listed, warn
from lexshift.files import write_text
from lexshift.labels.summary import FEWEST_FOR_GOLD, Summary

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


def write_gold(summaries: Mapping[str, Summary], path: Path) -> None:
    """A table for a card's `targets`, `binary` and `graded`."""
    import pandas as pd

    if path.suffix.lower() != ".tsv":
        raise InputError(f"The gold cannot be written to {path}. Give it a .tsv file of its own.")
    rows = [(word, own.binary, own.graded) for word, own in summaries.items() if own.binary is not None]
    lacking = [word for word, own in summaries.items() if own.binary is None]
    reason = f"Gold needs {FEWEST_FOR_GOLD} labelled uses in both the first and the last period"
    if not rows:
        raise InputError(f"{reason}, and no word has them. Label more uses.")
    if lacking:
        warn(f"{reason}, so these words have none: {listed(lacking)}.")
    write_text(path, sheet(pd.DataFrame(rows, columns=["word", "binary", "graded"]), for_spreadsheets=False))

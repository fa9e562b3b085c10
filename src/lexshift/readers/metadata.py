"""A metadata sheet: a table with a row for each file, joined to the files by their names."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from itertools import takewhile
from pathlib import Path
from typing import NamedTuple

from lexshift.errors import InputError, counted, listed, warn
from lexshift.readers import rows
from lexshift.readers.document import Document, cited, column_key, date_key
from lexshift.readers.options import Reading
from lexshift.readers.remarks import Remarks, quoted
from lexshift.readers.rows import Row
from lexshift.readers.sources import File, single_file

_FILE_NAMES = ("path", "filepath", "file", "filename", "fileid", "id", "docid", "textid", "name")
_SUFFIX = re.compile(r"(\.[a-z][a-z0-9]{1,6})?(\.(gz|bz2|xz|zst))?$")


class _Name(NamedTuple):
    """A path in a normal form that ignores case, the kind of slash, and how accents are stored."""

    folders: list[str]  # the nearest first
    forms: tuple[str, str, str]  # of the last part, from the most exact to the least

    @classmethod
    def of(cls, path: str) -> "_Name":
        *folders, last = unicodedata.normalize("NFC", path.casefold()).replace("\\", "/").split("/")
        stem = _SUFFIX.sub("", last, count=1)
        number = stem.lstrip("0") if stem.isdigit() else stem  # a spreadsheet takes the zeros off `007`
        kept = [folder.removesuffix(".zip") for folder in reversed(folders) if folder.strip(".")]
        return cls(kept, (last, stem, number))


Matches = dict[str, list[int]]
"""For each file's place, the indices of the rows that name it."""


class Sheet:
    """The sheet that `reading.metadata` names, joined to the files at these `places`.

    The column that names the files is found by its values, so it may have any heading.
    """

    def __init__(self, reading: Reading, places: Sequence[str], remarks: Remarks) -> None:
        self._file = single_file(Path(reading.metadata or ""), remarks)
        self._reading = reading
        self._names = {place: _Name.of(str(Path(place).absolute())) for place in places}
        table, column, matches = self._best_join()
        start = self._header_at(table, column, min(min(found) for found in matches.values()))
        line, self._columns = table[start]
        keys = [column_key(name) for name in self._columns if name]
        if repeated := [name for name in self._columns if name and keys.count(column_key(name)) > 1]:
            raise InputError(f"{self._file}, line {line}: two columns are named {repeated[0]!r}. Rename one.")
        self.has_dates = date_key(keys, reading.date_column) is not None
        self._rows = dict(rows.under(self._columns, table[start + 1 :], self._file))
        used = {table[index][0] for found in matches.values() for index in found}
        self._unused = {
            line: "".join(cells[column : column + 1])
            for line, cells in table[start + 1 :]
            if line not in used
        }
        self._lines = self._one_row_each({p: [table[i][0] for i in found] for p, found in matches.items()})
        self._without_row: dict[str, str] = {}

    def joined(self, document: Document, file: File) -> Document:
        """Add the file's row to a document. The row overrides a whole file's metadata, but not a part's."""
        if (line := self._lines.get(file.place)) is None:
            self._without_row[file.place] = file.name
            return document
        cells = {
            column_key(name): unicodedata.normalize("NFC", cell)
            for name, cell in self._rows[line].items()
            if name
        }
        filled = {key: cell for key, cell in cells.items() if cell}
        if date := filled.get(key := date_key(list(filled), self._reading.date_column) or "", ""):
            file.remarks.found("Dates", f"the sheet's column {key}")
        columns = [*document.columns, *self._columns]
        if document.is_part:
            fields = cells | {key: cell for key, cell in document.fields.items() if cell or key not in cells}
            return replace(document, date=document.date or date, fields=fields, columns=columns)
        fields = cells | document.fields | filled
        name = cited(file.name, {key: cell for key, cell in fields.items() if cell not in file.name})
        return replace(document, name=name, date=date or document.date, fields=fields, columns=columns)

    def warn(self) -> None:
        """After reading: count the files without a row, and the rows without a file."""
        if files := list(self._without_row.values()):
            warn(f"{self._file} has no row for {counted(len(files), 'file')}: {listed(files, 5)}.")
        unused = [
            f"line {line} ({quoted(name)})" for line, name in self._unused.items() if line in self._rows
        ]
        if unused:
            warn(f"{self._file} has {counted(len(unused), 'row')} without a file: {listed(unused, 5)}.")

    def _best_join(self) -> tuple[list[Row], int, Matches]:
        """The table and column that name the most files, and the rows that name each file."""
        joins = []
        for table in (list(grid.rows) for grid in rows.open_table(self._file)):
            for column in range(max((len(cells) for _, cells in table), default=0)):
                cells = [cells[column] if column < len(cells) else "" for _, cells in table]
                if matches := _matches(cells, self._names):
                    above = map(column_key, cells[: min(min(found) for found in matches.values())])
                    heading = rows.first_of(_FILE_NAMES, list(above))
                    rank = _FILE_NAMES.index(heading) if heading else len(_FILE_NAMES)
                    is_exact = all(len(found) == 1 for found in matches.values())
                    joins.append(((len(matches), -rank, is_exact), table, column, matches))
        if not joins:
            raise InputError(
                f"No column of {self._file} names any of the files, such as "
                f"{listed([Path(place).name for place in self._names], 3) or 'none'}. "
                "Add a column with each file's name, with or without its folders and its suffix."
            )
        merit, table, column, matches = max(joins, key=lambda join: join[0])
        if any(join[0] == merit and join[1] is table and join[3] != matches for join in joins):
            raise InputError(
                f"Several columns of {self._file} may name the files. Call the right one 'file'."
            )
        return table, column, matches

    def _header_at(self, table: list[Row], column: int, first_match: int) -> int:
        """Find the header, which may have titles above it and rows that name no file below it."""

        def merit(index: int) -> tuple[bool, bool, int]:
            cells = table[index][1]
            keys = [column_key(cell) for cell in cells if cell]
            has_date = len(keys) > 1 and date_key(keys, self._reading.date_column) is not None
            return any(cells[column : column + 1]) and len(keys) > 1, has_date, len(keys)

        if not first_match:
            raise InputError(f"{self._file} has no header. Add a first row that names the columns.")
        return max(range(min(first_match, rows.HEADER_WITHIN_ROWS)), key=merit)

    def _one_row_each(self, lines: dict[str, list[int]]) -> dict[str, int]:
        owners: dict[int, str] = {}
        for place, (line, *others) in lines.items():
            for other in others:
                if self._rows.get(other) != self._rows.get(line):
                    raise InputError(
                        f"{self._file}, lines {line} and {other}: both describe {place}. Keep one of them."
                    )
            if self._names[owner := owners.setdefault(line, place)].folders != self._names[place].folders:
                raise InputError(
                    f"{self._file}, line {line}: this may describe {owner} or {place}. "
                    "Write the folder before each file's name."
                )
        return {place: found[0] for place, found in lines.items() if found[0] in self._rows}


def _matches(cells: Sequence[str], files: dict[str, _Name]) -> Matches:
    names = [_Name.of(cell[-1000:]) for cell in cells]
    rows_of = defaultdict[tuple[str, ...], list[int]](list)
    for index, name in enumerate(names):
        for form in set(name.forms) - {""}:
            for key in {(form,), (form, *name.folders[:1])}:
                rows_of[key].append(index)
    # The files may have moved since the sheet was made, so folders only decide among files of one name.
    claims = defaultdict(list)
    for place, file in files.items():
        fit = {
            index: (_shared_folders(names[index], file), -level, names[index].forms[0] == form)
            for level, form in reversed(list(enumerate(file.forms)))
            for index in rows_of.get((form, *file.folders[:1])) or rows_of.get((form,), [])
        }
        best = max(fit.values(), default=None)
        for index in (index for index in fit if fit[index] == best):
            claims[index].append((fit[index][0], place))
    matches = defaultdict(list)
    for index, claimants in sorted(claims.items()):
        most = max(claimants)[0]
        for place in (place for shared, place in claimants if shared == most):
            matches[place].append(index)
    return matches


def _shared_folders(one: _Name, other: _Name) -> int:
    return len(
        list(takewhile(lambda pair: pair[0] == pair[1], zip(one.folders, other.folders, strict=False)))
    )

"""A metadata sheet: a table with a row for each file, joined to the files by their names."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import product
from pathlib import Path
from typing import NamedTuple

from lexshift.errors import InputError, counted, listed, warn
from lexshift.readers import rows
from lexshift.readers.dates import epoch_unit, from_epoch
from lexshift.readers.document import Document, cited, column_key, date_key
from lexshift.readers.options import Reading
from lexshift.readers.remarks import Remarks, quoted
from lexshift.readers.rows import Row
from lexshift.readers.sources import File, single_file

_FILE_NAMES = ("path", "filepath", "file", "filename", "fileid", "id", "docid", "textid", "name")
_SEVERAL_FILES = re.compile(r"[;|\n]|(?<=\.\w{3}), ?|(?<=\.\w{4}), ?|(?<=\.\w{3}):|(?<=\.\w{4}):|(?<!\b\w):")
"""Zotero and other catalogues put all of an item's files in one cell, and JabRef adds `:PDF` to each."""
_SUFFIX = re.compile(r"(\.[a-z][a-z0-9]{1,6})?(\.(gz|bz2|xz|zst))?$")


class _Name(NamedTuple):
    """A path in a normal form that ignores case, the kind of slash, and how accents are stored."""

    folders: tuple[str, ...]  # the nearest first
    forms: tuple[str, str, str]  # of the last part, from the most exact to the least

    @classmethod
    def of(cls, path: str) -> "_Name":
        *folders, last = unicodedata.normalize("NFC", path.casefold()).replace("\\", "/").split("/")
        stem = _SUFFIX.sub("", last, count=1)
        number = stem.lstrip("0") if stem.isdigit() else stem  # a spreadsheet takes the zeros off `007`
        kept = [folder.removesuffix(".zip") for folder in reversed(folders) if folder.strip(".")]
        return cls(tuple(kept), (last, stem, number))


class _Match(NamedTuple):
    rows: list[int]  # the indices of the rows that name a file, in order
    name: tuple[str, ...]  # as much of the file's path as those rows give


Matches = dict[str, _Match]
"""The rows that name each file, by the file's place."""


class Sheet:
    """The sheet that `reading.metadata` names, joined to the files at these `places`.

    The column that names the files is found by its values, so it may have any heading.
    """

    def __init__(self, reading: Reading, places: Sequence[str], remarks: Remarks) -> None:
        self._file = single_file(Path(reading.metadata or ""), remarks)
        self._reading = reading
        self._names = {place: _Name.of(str(Path(place).absolute())) for place in places}
        table, column, matches = self._best_join()
        start = self._header_at(table, column, min(found.rows[0] for found in matches.values()))
        line, self._columns = table[start]
        keys = [column_key(name) for name in self._columns if name]
        if repeated := [name for name in self._columns if name and keys.count(column_key(name)) > 1]:
            raise InputError(f"{self._file}, line {line}: two columns are named {repeated[0]!r}. Rename one.")
        self.has_dates = date_key(keys, reading.date_column) is not None
        self._rows = dict(rows.under(self._columns, table[start + 1 :], self._file))
        for name in (name for name in self._columns if date_key([column_key(name)], reading.date_column)):
            if unit := epoch_unit(row[name] for row in self._rows.values()):
                for row in self._rows.values():
                    row[name] = from_epoch(row[name], unit)
        self._lines = self._one_row_each(matches, [line for line, _ in table])
        used = {table[index][0] for found in matches.values() for index in found.rows}
        self._unused = {
            line: "".join(cells[column : column + 1])
            for line, cells in table[start + 1 :]
            if line not in used
        }
        self._without_row: dict[str, str] = {}

    def describes(self, place: str) -> bool:
        return place in self._lines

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
                    above = map(column_key, cells[: min(found.rows[0] for found in matches.values())])
                    heading = rows.first_of(_FILE_NAMES, list(above))
                    rank = _FILE_NAMES.index(heading) if heading else len(_FILE_NAMES)
                    is_exact = all(len(found.rows) == 1 for found in matches.values())
                    joins.append(((len(matches), -rank, is_exact), table, column, matches))
        if not joins:
            raise InputError(
                f"No column of {self._file} names any of the files, such as "
                f"{listed([Path(place).name for place in self._names], 3) or 'none'}. "
                "Add a column with each file's name, with or without its folders and its suffix."
            )
        merit, table, column, matches = max(joins, key=lambda join: join[0])
        if any(join[0] == merit and join[1] is table and _differ(join[3], matches) for join in joins):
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

    def _one_row_each(self, matches: Matches, lines: Sequence[int]) -> dict[str, int]:
        owners: dict[tuple[int, tuple[str, ...]], str] = {}
        for place, found in matches.items():
            line, *others = (lines[index] for index in found.rows)
            for other in others:
                if self._rows.get(other) != self._rows.get(line):
                    raise InputError(
                        f"{self._file}, lines {line} and {other}: both describe {place}. Keep one of them."
                    )
            owner = owners.setdefault((line, found.name), place)
            if self._names[owner].folders != self._names[place].folders:
                raise InputError(
                    f"{self._file}, line {line}: this may describe {owner} or {place}. "
                    "Write the folder before each file's name."
                )
        firsts = {place: lines[found.rows[0]] for place, found in matches.items()}
        return {place: line for place, line in firsts.items() if line in self._rows}


def _differ(one: Matches, other: Matches) -> bool:
    return one.keys() != other.keys() or any(one[place].rows != other[place].rows for place in one)


def _matches(cells: Sequence[str], files: dict[str, _Name]) -> Matches:
    """Files may have moved since the sheet was made, so folders only decide among files of one name.

    Equal names are handled together, so that thousands of files called `text.txt` take no longer than others.
    """
    rows_of = defaultdict[_Name, list[int]](list)
    for index, cell in enumerate(cells):
        for path in {cell[-1000:], *_SEVERAL_FILES.split(cell[:10_000])}:
            rows_of[_Name.of(path.strip())].append(index)
    names_of = defaultdict[tuple[str, ...], list[_Name]](list)
    for name in rows_of:
        for form, depth in product(set(name.forms) - {""}, range(len(name.folders) + 1)):
            names_of[form, *name.folders[:depth]].append(name)
    places_of = defaultdict[_Name, list[str]](list)  # by a file's name with the folders that a row shares
    for place, file in files.items():
        for depth in reversed(range(len(file.folders) + 1)):
            if any((form, *file.folders[:depth]) in names_of for form in file.forms):
                places_of[file._replace(folders=file.folders[:depth])].append(place)
                break
    fitting = {shared: _best_fits(shared, names_of) for shared in places_of}
    deepest = {
        name: len(shared.folders) for shared in sorted(fitting, key=_depth) for name in fitting[shared]
    }
    matches: Matches = {}
    for shared, names in fitting.items():
        if found := sorted(
            {row for name in names if deepest[name] == _depth(shared) for row in rows_of[name]}
        ):
            matches |= dict.fromkeys(places_of[shared], _Match(found, (shared.forms[-1], *shared.folders)))
    return matches


def _best_fits(file: _Name, names_of: Mapping[tuple[str, ...], list[_Name]]) -> list[_Name]:
    form = next(form for form in file.forms if (form, *file.folders) in names_of)
    names = names_of[form, *file.folders]
    return [name for name in names if name.forms[0] == form] or names


def _depth(name: _Name) -> int:
    return len(name.folders)

"""A metadata sheet: a table with a row for each file, joined to the files by their names."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import product
from operator import attrgetter
from pathlib import Path
from typing import NamedTuple

from lexshift.errors import InputError, counted, listed, warn
from lexshift.readers import rows
from lexshift.readers.dates import epoch_unit, from_epoch
from lexshift.readers.document import Document, cited, column_key, date_key
from lexshift.readers.merged import Repeated
from lexshift.readers.options import Reading
from lexshift.readers.remarks import Remarks, quoted
from lexshift.readers.rows import Row
from lexshift.readers.sources import File, single_file

_FILE_NAMES = ("path", "filepath", "file", "filename", "fileid", "id", "docid", "textid", "name")
_SEVERAL_FILES = re.compile(r"[;|\n]|(?<=\.\w{3}), ?|(?<=\.\w{4}), ?|(?<=\.\w{3}):|(?<=\.\w{4}):|(?<!\b\w):")
"""Zotero and other catalogues put all of an item's files in one cell, and JabRef adds `:PDF` to each."""
_MOST_DOUBLES = 50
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


class _Join(NamedTuple):
    """A table, and its column that names the files."""

    merit: tuple[int, int, bool]
    place: str
    table: list[Row]
    column: int
    matches: Matches


class Sheet:
    """The sheet that `reading.metadata` names, joined to the files at these `places`.

    The column that names the files is found by its values, so it may have any heading.
    """

    def __init__(self, reading: Reading, places: Sequence[str], remarks: Remarks) -> None:
        self._file = single_file(Path(reading.metadata or ""), remarks)
        self._reading = reading
        self._names = {place: _Name.of(str(Path(place).absolute())) for place in places}
        best, *others = self._joins()
        header = _header_keys(best, reading)
        joins = [best, *(join for join in others if _goes_with(join, header, best.column, reading))]
        self._tables = [_Table(join, self._names, reading) for join in joins]
        self._columns = list(dict.fromkeys(name for table in self._tables for name in table.columns))
        self.has_dates = date_key(list(map(column_key, self._columns)), reading.date_column) is not None
        self._without_row: dict[str, str] = {}
        self._contradicted: dict[str, str] = {}

    def describes(self, place: str) -> bool:
        return any(place in table.rows for table in self._tables)

    def joined(self, document: Document, file: File) -> Document:
        """Add the file's row to a document. The row overrides a whole file's metadata, but not a part's."""
        if not self.describes(file.place):
            self._without_row[file.place] = file.name
            return document
        cells = self._cells_of(file)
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
        for table in self._tables:
            if unused := table.unused:
                warn(f"{table.place} has {counted(len(unused), 'row')} without a file: {listed(unused, 5)}.")
        if files := list(self._contradicted.values()):
            warn(
                f"The worksheets of {self._file} disagree on {listed(files)}. The one that names the most "
                "files was taken, or else the first. Hide those that should not count."
            )

    def _cells_of(self, file: File) -> dict[str, str]:
        """What all the worksheets say of a file."""
        cells: dict[str, str] = {}
        for table in self._tables:
            for name, cell in table.rows.get(file.place, {}).items():
                key, cell = column_key(name), unicodedata.normalize("NFC", cell)
                if name and not cells.get(key):
                    cells[key] = cell
                elif name and cell and cell != cells[key] and name != table.file_column:
                    self._contradicted[file.place] = f"{file.name} ({name})"
        return cells

    def _joins(self) -> list[_Join]:
        """For each table that names any files, the column that names the most. The best comes first."""
        grids = [(grid.place, list(grid.rows)) for grid in rows.open_table(self._file)]
        ranked = []
        for place, table in grids:
            joins = []
            for column in range(max((len(cells) for _, cells in table), default=0)):
                cells = [cells[column] if column < len(cells) else "" for _, cells in table]
                if matches := _matches(cells, self._names):
                    above = map(column_key, cells[: _first_row(matches)])
                    heading = rows.first_of(_FILE_NAMES, list(above))
                    rank = _FILE_NAMES.index(heading) if heading else len(_FILE_NAMES)
                    is_exact = all(len(found.rows) == 1 for found in matches.values())
                    shown = place if len(grids) > 1 else self._file.place
                    joins.append(_Join((len(matches), -rank, is_exact), shown, table, column, matches))
            if joins:
                ranked.append(sorted(joins, key=attrgetter("merit"), reverse=True))
        if not ranked:
            raise InputError(
                f"No column of {self._file} names any of the files, such as "
                f"{listed([Path(place).name for place in self._names], 3) or 'none'}. "
                "Add a column with each file's name, with or without its folders and its suffix."
            )
        ranked.sort(key=lambda joins: joins[0].merit, reverse=True)
        best, *rivals = ranked[0]
        if any(join.merit == best.merit and _differ(join.matches, best.matches) for join in rivals):
            raise InputError(
                f"Several columns of {best.place} may name the files. Call the right one 'file'."
            )
        return [joins[0] for joins in ranked]


class _Table:
    """One worksheet, or a file's only table. `rows` has each file's cells, by the file's place."""

    def __init__(self, join: _Join, names: Mapping[str, _Name], reading: Reading) -> None:
        _, self.place, table, column, matches = join
        start = _header_at(join, reading)
        line, self.columns = table[start]
        self.file_column = "".join(self.columns[column : column + 1])
        keys = [column_key(name) for name in self.columns if name]
        if repeated := [name for name in self.columns if name and keys.count(column_key(name)) > 1]:
            raise InputError(f"{self.place}, line {line}: two columns are named {repeated[0]!r}. Rename one.")
        self._by_line = dict(rows.under(self.columns, table[start + 1 :], self.place))
        for name in (name for name in self.columns if date_key([column_key(name)], reading.date_column)):
            if unit := epoch_unit(row[name] for row in self._by_line.values()):
                for row in self._by_line.values():
                    row[name] = from_epoch(row[name], unit)
        lines = {place: [table[index][0] for index in found.rows] for place, found in matches.items()}
        self._refuse_doubles(lines)
        self._refuse_namesakes(lines, matches, names)
        self.rows = {place: self._by_line[own[0]] for place, own in lines.items() if own[0] in self._by_line}
        used = {line for own in lines.values() for line in own}
        self.unused = [
            f"line {line} ({quoted(''.join(cells[column : column + 1]))})"
            for line, cells in table[start + 1 :]
            if line in self._by_line and line not in used
        ]

    def _refuse_doubles(self, lines: Mapping[str, list[int]]) -> None:
        doubles = [
            f"lines {listed(own[:-1])} and {own[-1]}: {'both' if len(own) == 2 else 'all'} describe {place}"
            for place, own in lines.items()
            if any(self._by_line.get(line) != self._by_line.get(own[0]) for line in own)
        ]
        if doubles:
            more = f"; and so on for {len(doubles):,} files" if len(doubles) > _MOST_DOUBLES else ""
            raise InputError(
                f"{self.place}, {'; '.join(doubles[:_MOST_DOUBLES])}{more}. Keep one row for each file."
            )

    def _refuse_namesakes(
        self, lines: Mapping[str, list[int]], matches: Matches, names: Mapping[str, _Name]
    ) -> None:
        owners: dict[tuple[int, tuple[str, ...]], str] = {}
        for place, found in matches.items():
            owner = owners.setdefault((lines[place][0], found.name), place)
            if names[owner].folders != names[place].folders:
                raise InputError(
                    f"{self.place}, line {lines[place][0]}: this may describe {owner} or {place}. "
                    "Write the folder before each file's name."
                )


def _goes_with(join: _Join, header: Sequence[str], column: int, reading: Reading) -> bool:
    """Whether another worksheet names the files under the same heading as the one with this `header`.

    A worksheet of people may have an `id` or a `name` too, so under those, all headings must be the same.
    """
    if not _first_row(join.matches):
        return False
    own, heading = _header_keys(join, reading), "".join(header[column : column + 1])
    if heading in ("id", "name", ""):
        return set(own) == set(header)
    return "".join(own[join.column : join.column + 1]) in (heading, *_FILE_NAMES[:4])


def _header_keys(join: _Join, reading: Reading) -> list[str]:
    return list(map(column_key, join.table[_header_at(join, reading)][1]))


def _header_at(join: _Join, reading: Reading) -> int:
    """Find the header, which may have titles above it and rows that name no file below it."""

    def merit(index: int) -> tuple[bool, bool, int]:
        cells = join.table[index][1]
        keys = [column_key(cell) for cell in cells if cell]
        has_date = len(keys) > 1 and date_key(keys, reading.date_column) is not None
        return any(cells[join.column : join.column + 1]) and len(keys) > 1, has_date, len(keys)

    if not (first_match := _first_row(join.matches)):
        raise InputError(f"{join.place} has no header. Add a first row that names the columns.")
    return max(range(min(first_match, rows.HEADER_WITHIN_ROWS)), key=merit)


def _first_row(matches: Matches) -> int:
    return min(found.rows[0] for found in matches.values())


def _differ(one: Matches, other: Matches) -> bool:
    return one.keys() != other.keys() or any(one[place].rows != other[place].rows for place in one)


def _matches(cells: Sequence[str], files: dict[str, _Name]) -> Matches:
    """Files may have moved since the sheet was made, so folders only decide among files of one name.

    Equal names are handled together, so that thousands of files called `text.txt` take no longer than others.
    """
    rows_of = defaultdict[_Name, list[int]](list)
    for index, cell in enumerate(cells):
        if isinstance(cell, Repeated):
            continue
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

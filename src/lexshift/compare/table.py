"""A table, before it is set in any format."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field

Column = tuple[str, str]
"""The heading of a group of columns, or '', and the column's own."""


@dataclass(frozen=True)
class Cell:
    """`numbers` are what `text` rounds, each under the suffix of its CSV column. `note` is a footnote."""

    text: str
    numbers: Mapping[str, float] = field(default_factory=dict)
    note: str = ""


@dataclass(frozen=True)
class Row:
    section: str
    label: Cell
    cells: Mapping[Column, Cell]


@dataclass
class Table:
    """`name` names its files. `stub` heads the rows' labels; sections are always datasets."""

    name: str
    title: str
    notes: list[str] = field(default_factory=list)
    stub: str = "model"
    rows: list[Row] = field(default_factory=list)
    _offered: dict[Column, None] = field(default_factory=dict)

    def add(self, label: str, cells: Mapping[Column, Cell | None], section: str = "", note: str = "") -> None:
        """None is a blank. A row or a column of nothing but blanks is left out."""
        self._offered |= dict.fromkeys(cells)
        if filled := {column: cell for column, cell in cells.items() if cell}:
            self.rows.append(Row(section, Cell(label, note=note), filled))

    @property
    def columns(self) -> list[Column]:
        return [column for column in self._offered if any(column in row.cells for row in self.rows)]

    def is_text(self, column: Column) -> bool:
        return not any(row.cells[column].numbers for row in self.rows if column in row.cells)

    def marks(self) -> dict[str, str]:
        """Each footnote's mark; '' has none."""
        cells = [cell for row in self.rows for cell in (row.label, *row.cells.values())]
        notes = list(dict.fromkeys(cell.note for cell in cells if cell.note))
        return {"": "", **{note: f"[{n}]" if len(notes) > 1 else "*" for n, note in enumerate(notes, 1)}}

    def all_notes(self) -> list[str]:
        return [*self.notes, *(f"{mark} {note}" for note, mark in self.marks().items() if note)]


def short(value: float, sign: str = "") -> str:
    """Two decimals and no leading zero, as in the paper."""
    text = f"{value:{sign}z.2f}"
    return text.replace("0.", ".", 1) if abs(float(text)) < 1 else text


def number(value: float | None, spread: float | None = None) -> Cell | None:
    if value is None:
        return None
    if spread is None:
        return Cell(short(value), {"": value})
    return Cell(f"{short(value)}±{short(spread)}", {"": value, "std": spread})


def count(value: float | None) -> Cell | None:
    return None if value is None else Cell(f"{value:,.0f}", {"": int(value)})


def share(value: float | None, note: str = "") -> Cell | None:
    return None if value is None else Cell(f"{value:.0%}", {"": value}, note)


def words(items: Iterable[str], separator: str = ", ") -> Cell | None:
    return Cell(text) if (text := separator.join(items)) else None

"""A titled DataFrame of figures, and its forms as Markdown, CSV and terminal text."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import pandas as pd
import rich.box
import rich.table
from rich.cells import cell_len
from rich.console import Console
from rich.text import Text

from lexshift.errors import printable
from lexshift.views.sheets import sheet

WRAPPED_WIDTH = 24
"""The characters that a long label, heading or text is sure to get before it wraps."""

_MARKDOWN_SYNTAX = re.compile(r"[\\`*_\[\]<>|&~$#]|(?<=\w):(?=//)|(?<=www)\.")


@dataclass(frozen=True)
class Cell:
    """`numbers` are what `text` rounds, each under the suffix of its CSV column. `note` is a footnote.

    In LaTeX, the highest of a column's cells that `competes` is bold, and a text that `has_names` of models
    or thresholds gets their printed names.
    """

    text: str = ""
    numbers: Mapping[str, float] = field(default_factory=dict)
    note: str = ""
    competes: bool = False
    has_names: bool = False


def short(value: float, sign: str = "") -> str:
    """Two decimals and no leading zero, as in the paper."""
    return re.sub(r"\b0\.", ".", f"{value:{sign}z.2f}")


def number(value: float, std: float | None = None, note: str = "") -> Cell:
    if std is None or pd.isna(std):
        return Cell(short(value), {"": value}, note)
    return Cell(f"{short(value)}±{short(std)}", {"": value, "std": std}, note)


def count(value: float) -> Cell:
    return Cell(f"{value:,.0f}", {"": int(value)})


def share(value: float, note: str = "") -> Cell:
    return Cell(f"{value:.0%}", {"": value}, note)


class Table:
    """`cells` is a DataFrame of `Cell`s, or a dict of its rows. Empty rows and columns are dropped.

    A row's key is its label or (dataset, label), and a column's is its heading or (group, heading).
    `name` names the table's files, `stub` heads the labels, and `row_notes` holds footnotes by row key.
    """

    def __init__(
        self,
        name: str,
        title: str,
        cells: pd.DataFrame | Mapping[Any, Mapping[Any, Cell | None]],
        notes: Sequence[str] = (),
        row_notes: Mapping[Any, str] | None = None,
        stub: str = "model",
    ) -> None:
        frame = pd.DataFrame(list(cells.values()), list(cells)) if isinstance(cells, Mapping) else cells
        frame = frame.dropna(how="all").dropna(how="all", axis=1)
        self.name, self.title, self.stub = name, title, stub
        self.caption = f"{title}."  # for a paper
        self.row_notes = [(row_notes or {}).get(key, "") for key in frame.index]
        self.cells = frame.map(lambda cell: cell if isinstance(cell, Cell) else Cell())
        self.cells.index, self.cells.columns = _two_levels(frame.index), _two_levels(frame.columns)
        self.is_numeric = self.cells.map(lambda cell: bool(cell.numbers)).any()
        cell_notes = (cell.note for cell in self.cells.to_numpy().flat)
        footnotes = dict.fromkeys(filter(None, [*self.row_notes, *cell_notes]))
        self._marks = {note: f"[{n}]" if len(footnotes) > 1 else "*" for n, note in enumerate(footnotes, 1)}
        self.notes = [*notes, *(f"{mark} {note}" for note, mark in self._marks.items())]

    def text(self) -> pd.DataFrame:
        """The cells and labels as printable text, each followed by its footnote's mark."""
        text = self.cells.map(lambda cell: printable(cell.text) + self._marks.get(cell.note, ""))
        text.index = pd.MultiIndex.from_tuples(
            (printable(dataset), printable(label) + self._marks.get(note, ""))
            for (dataset, label), note in zip(text.index, self.row_notes, strict=True)
        )
        return text

    def parts(self, width: int) -> Iterator[pd.DataFrame]:
        """`text()`, divided between columns so that each part fits in `width` characters.

        A group of columns stays together if it fits in one part.
        """
        text = self.text()
        room = width - min(max(cell_len(label) for _, label in text.index), WRAPPED_WIDTH)
        columns: list[tuple[str, str]] = []
        needs = {column: _width(text[column]) + 2 for column in text}
        for column in text:
            group = [c for c in needs if c[0] == column[0]]
            is_kept_whole = column[0] and column == group[0] and sum(needs[c] for c in group) <= room
            if columns and sum(needs[c] for c in columns + (group if is_kept_whole else [column])) > room:
                yield text.loc[text[columns].any(axis=1), columns]
                columns = []
            columns.append(column)
        yield text.loc[text[columns].any(axis=1), columns]

    def markdown(self) -> str:
        text = self.text().map(_escape).rename(index=_escape)
        text.columns = [_escape(_heading(column)) for column in text]
        text = text.reset_index(names=["dataset", self.stub], allow_duplicates=True)
        first = 0 if text.iloc[:, 0].any() else 1
        align = ["left", "left", *self.is_numeric.map({True: "right", False: "left"})]
        grid = text.iloc[:, first:].to_markdown(index=False, disable_numparse=True, colalign=align[first:])
        return "\n\n".join([f"## {_escape(self.title)}", grid, *map(_escape, self.notes)]) + "\n"

    def csv(self) -> str:
        """A cell such as .65±.03 becomes two columns, and the footnotes a last one."""
        datasets, labels = zip(*self.cells.index, strict=True)
        columns: list[tuple[str, Sequence[object]]] = [("dataset", datasets)] if any(datasets) else []
        columns.append((self.stub, labels))
        for column, cells in self.cells.items():
            for suffix in dict.fromkeys(suffix for cell in cells for suffix in cell.numbers) or [""]:
                values = [cell.numbers.get(suffix) if cell.numbers else cell.text for cell in cells]
                columns.append((f"{_heading(column)} {suffix}".strip(), values))
        notes = [
            " ".join([own, *(f"{_heading(c)}: {cell.note}" for c, cell in row.items() if cell.note)]).strip()
            for own, (_, row) in zip(self.row_notes, self.cells.iterrows(), strict=True)
        ]
        header, data = zip(*columns, *([("notes", notes)] if any(notes) else []), strict=True)
        return sheet(pd.DataFrame(list(data), header, dtype=object).T, ",")

    def is_best(self) -> pd.DataFrame:
        """Which cells show the highest figure of their column and dataset, among several that compete."""
        values = self.cells.map(
            lambda cell: float(short(cell.numbers[""])) if cell.competes else float("nan")
        )
        rivals = values.groupby(level=0)
        return (values == rivals.transform("max")) & (rivals.transform("count") > 1)

    def for_terminal(self) -> str:
        """The table, fitted to the width of standard output. It has styles only in a terminal."""
        console = Console(markup=False, highlight=False, emoji=False)
        console.width = max(console.width, 60)
        with console.capture() as captured:
            self._print(console)
        return captured.get()

    def _print(self, console: Console) -> None:
        console.print(printable(self.title), style="bold", end="\n\n")
        for part in self.parts(console.width):
            part = part.apply(lambda column: _lined_up(column) if self.is_numeric[column.name] else column)
            for dataset, rows in part.groupby(level=0, sort=False):
                grid = rich.table.Table(box=rich.box.SIMPLE_HEAD, show_edge=False, padding=(0, 1, 0, 0))
                grid.add_column(self.stub, overflow="fold")
                for column in rows:
                    is_numeric = self.is_numeric[column]
                    words = "\n".join(map(printable, filter(None, column)))
                    heading = Text(words, justify="right" if is_numeric else "left")
                    grid.add_column(
                        heading, overflow="fold", width=_width(rows[column]) if is_numeric else None
                    )
                for (_, label), *cells in rows.itertuples():
                    grid.add_row(label, *cells)
                if dataset:
                    console.print(dataset, style="bold")
                console.print(grid, "")
        if self.notes:
            console.print("\n".join(map(printable, self.notes)), style="dim", end="\n\n")


def figure_and_mark(text: str) -> tuple[str, str]:
    """A numeric cell of `Table.text`, split before its footnote's mark."""
    figure = re.sub(r"(\*|\[\d+\])$", "", text)
    return figure, text.removeprefix(figure)


def _lined_up(column: pd.Series) -> pd.Series:
    """Padded so that the figures end at one place, and their marks hang to the right."""
    figures, marks = zip(*map(figure_and_mark, column), strict=True)
    room = _width(column) - max(map(len, marks))
    return pd.Series([f.rjust(room) + m for f, m in zip(figures, marks, strict=True)], column.index)


def _two_levels(keys: pd.Index) -> pd.MultiIndex:
    pairs = [key if isinstance(key, tuple) else ("", key) for key in keys]
    return pd.MultiIndex.from_tuples(pairs, names=[None, None])


def _width(column: pd.Series) -> int:
    """The characters that a column needs if its heading and any long text wrap."""
    return min(max(map(cell_len, [*column, *_heading(column.name, " ").split()])), WRAPPED_WIDTH)


def _heading(column: tuple[str, str], separator: str = " / ") -> str:
    return separator.join(filter(None, column))


def _escape(text: str) -> str:
    return _MARKDOWN_SYNTAX.sub(r"\\\g<0>", printable(text))

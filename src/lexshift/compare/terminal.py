"""Tables on standard output. Rich's own tables span no columns, and cut cells rather than split the table."""

from collections.abc import Iterable, Iterator
from itertools import accumulate

from rich.cells import cell_len
from rich.console import Console

from lexshift.compare.layout import GAP, Piece, bottom_aligned, pieces, span, wrap
from lexshift.compare.table import Table

_NARROWEST, _WIDEST_PROSE = 60, 110


def print_tables(tables: Iterable[Table]) -> None:
    console = Console(markup=False, highlight=False, emoji=False, soft_wrap=True)
    width = max(console.width, _NARROWEST)
    for table in tables:
        console.print("\n".join(wrap(table.title, width)), style="bold")
        for piece in pieces(table, width):
            console.print()
            for text, style in _lines(piece, width):
                console.print(text.rstrip(), style=style)
        console.print()
        for note in table.all_notes():
            console.print("\n".join(wrap(note, min(width, _WIDEST_PROSE))), style="dim")
        if table.all_notes():
            console.print()


def _lines(piece: Piece, width: int) -> Iterator[tuple[str, str]]:
    gap = " " * GAP
    ends = accumulate(columns for columns, _ in piece.groups)
    spans = [span(piece.widths[end - size : end]) for end, (size, _) in zip(ends, piece.groups, strict=True)]
    if any(lines != [""] for _, lines in piece.groups):
        for texts in bottom_aligned([lines for _, lines in piece.groups]):
            yield gap.join(_centred(text, room) for text, room in zip(texts, spans, strict=True)), ""
        rules = ("─" if lines != [""] else " " for _, lines in piece.groups)
        yield gap.join(rule * room for rule, room in zip(rules, spans, strict=True)), "dim"
    for texts in bottom_aligned(piece.headings):
        yield gap.join(_set(piece, index, text, "") for index, text in enumerate(texts)), ""
    yield "─" * span(piece.widths), "dim"
    section = ""
    for index, line in enumerate(piece.lines):
        if line.section != section:
            section = line.section
            yield "\n" * bool(index) + "\n".join(wrap(section, width)), "bold"
        yield gap.join(_set(piece, column, *cell) for column, cell in enumerate(line.cells)), ""


def _set(piece: Piece, column: int, text: str, mark: str) -> str:
    """Numbers end at one place, whatever their marks."""
    text += mark if piece.is_text[column] else mark.ljust(piece.mark_widths[column])
    padding = " " * (piece.widths[column] - cell_len(text))
    return text + padding if piece.is_text[column] else padding + text


def _centred(text: str, width: int) -> str:
    spare = width - cell_len(text)
    return " " * (spare // 2) + text + " " * (spare - spare // 2)

"""Tables as LaTeX that needs only booktabs and graphicx, and a document that shows them all."""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from itertools import accumulate, groupby

from lexshift.compare.layout import INDENT, Line, Piece, bottom_aligned, pieces
from lexshift.compare.table import Table
from lexshift.errors import printable

_WIDTH = 116  # characters; what is still too wide for the page is scaled down
_LINES_A_PAGE, _NOTE_LINES_A_PAGE = 46, 8
_COMMANDS = {
    **{character: f"\\{character}" for character in "&%$#_{}"},
    **{character: f"{{{character}}}" for character in "[]*"},  # after \\, these would start its arguments
    "\\": r"\textbackslash{}",
    "~": r"\textasciitilde{}",
    "^": r"\textasciicircum{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "|": r"\textbar{}",
    "`": r"\textasciigrave{}",
    "±": r"$\pm$",
}
_SET_BY_PDFLATEX = re.compile(r"(?![ĦħĸĿŀŉŦŧ])[ -~¡-ž–—‘’“”]")
_PREAMBLE = r"""\documentclass{article}
\usepackage[a4paper,margin=2cm]{geometry}
\usepackage[T1]{fontenc}
\IfFileExists{lmodern.sty}{\usepackage{lmodern}}{}
\usepackage{booktabs,graphicx,float}
\usepackage[labelformat=empty,font=bf,position=top]{caption}
\floatplacement{table}{H}
\floatplacement{figure}{H}
\begin{document}
"""


def escape(text: str) -> str:
    """pdfLaTeX would stop at a character outside its Latin fonts, so it alone gets the code point."""
    characters = unicodedata.normalize("NFC", printable(text))
    escaped = "".join(
        _COMMANDS.get(c, c)
        if _SET_BY_PDFLATEX.match(c)
        else rf"\ifdefined\Umathchar{{{c}}}\else{{[U+{ord(c):04X}]}}\fi{{}}"
        for c in characters
    )
    return re.sub(r"([-,'])(?=\1)", r"\1{}", escaped)  # no ligatures


def latex(table: Table) -> str:
    """One float, or several if the table is too wide or too long for a page."""
    parts = [(piece, lines) for piece in pieces(table, _WIDTH) for lines in _pages(piece.lines)]
    notes = "\\par\n".join(map(escape, table.all_notes()))
    notes_fit = sum(len(note) // _WIDTH + 1 for note in table.all_notes()) <= _NOTE_LINES_A_PAGE
    text = []
    for index, (piece, lines) in enumerate(parts):
        title = escape(table.title)
        text += [
            r"\begin{table}\centering\small",
            rf"{title}, continued\par\medskip"
            if index
            else rf"\caption{{{title}}}\label{{tab:{table.name}}}",
            r"\resizebox{\ifdim\width>\linewidth\linewidth\else\width\fi}{!}{%",
            *_tabular(piece, lines),
        ]
        if index == len(parts) - 1 and notes and notes_fit:
            text.append(rf"\par\smallskip\parbox{{\linewidth}}{{\footnotesize\raggedright {notes}}}")
        text.append(r"\end{table}")
    if not notes_fit:  # as running text, which can break across pages
        text.append(rf"{{\footnotesize\raggedright {notes}\par}}")
    return "\n".join(text) + "\n"


def document(tables: Sequence[Table], figures: Sequence[str]) -> str:
    size = r"width=\linewidth,height=.9\textheight,keepaspectratio"
    body = [
        *(rf"\input{{latex/{table.name}.tex}}" for table in tables),
        *(
            rf"\begin{{figure}}\centering\includegraphics[{size}]{{figures/{name}.png}}\end{{figure}}"
            for name in figures
        ),
    ]
    return _PREAMBLE + "\n".join(body) + "\n\\end{document}\n"


def _pages(lines: Sequence[Line]) -> list[list[Line]]:
    """Break between sections where that is enough."""
    pages: list[list[Line]] = [[]]
    for _, members in groupby(lines, key=lambda line: line.section):
        section = list(members)
        for start in range(0, len(section), _LINES_A_PAGE):
            block = section[start : start + _LINES_A_PAGE]
            headings = len({line.section for line in pages[-1]})
            if pages[-1] and len(pages[-1]) + 1.5 * headings + len(block) > _LINES_A_PAGE:
                pages.append([])
            pages[-1] += block
    return pages


def _tabular(piece: Piece, lines: Sequence[Line]) -> Iterator[str]:
    columns = (
        "l" if is_text else r"r@{\hspace{2em}}" if mark_width else "r"  # a number's mark hangs to its right
        for is_text, mark_width in zip(piece.is_text, piece.mark_widths, strict=True)
    )
    yield rf"\begin{{tabular}}{{{''.join(columns)}}}"
    yield r"\toprule"
    sizes = [size for size, _ in piece.groups]
    if any(heading != [""] for _, heading in piece.groups):
        for texts in bottom_aligned([heading for _, heading in piece.groups]):
            yield _row(
                [rf"\multicolumn{{{n}}}{{c}}{{{escape(t)}}}" for n, t in zip(sizes, texts, strict=True)]
            )
        for end, (size, heading) in zip(accumulate(sizes), piece.groups, strict=True):
            if heading != [""]:
                yield rf"\cmidrule(lr){{{end - size + 1}-{end}}}"
    for texts in bottom_aligned(piece.headings):
        yield _row(list(map(escape, texts)))
    for section, members in groupby(lines, key=lambda line: line.section):
        yield r"\midrule"
        if section:
            yield _row([rf"\multicolumn{{{sum(sizes)}}}{{l}}{{\textbf{{{escape(section)}}}}}"])
        for line in members:
            yield _row(
                [_cell(*cell, is_text) for cell, is_text in zip(line.cells, piece.is_text, strict=True)]
            )
    yield r"\bottomrule"
    yield r"\end{tabular}}"


def _cell(text: str, mark: str, is_text: bool) -> str:
    escaped = escape(text) if is_text else escape(text).replace("-", "$-$")
    escaped = r"\quad" * text.startswith(INDENT) + escaped
    raised = escape(mark) if mark in ("", "*") else rf"\textsuperscript{{{escape(mark)}}}"
    return escaped + (rf"\rlap{{{raised}}}" if mark and not is_text else raised)


def _row(cells: Sequence[str]) -> str:
    return " & ".join(cells) + r" \\"

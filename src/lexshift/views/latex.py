"""Tables as LaTeX that needs only booktabs and graphicx, and a document that shows them all."""

import re
import textwrap
import unicodedata
from collections.abc import Iterator, Sequence

import pandas as pd

from lexshift.errors import printable
from lexshift.views.names import GAUSSIAN, proper
from lexshift.views.tables import WRAPPED_WIDTH, Table, figure_and_mark

_WIDTH = 116  # characters; what is still too wide for the page is scaled down
_TEXT_WIDTH = 60
_LINES_A_PAGE, _NOTE_LINES_A_PAGE = 42, 8
# pandas' own escaping leaves out < > | ` [ ] and *.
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
    "→": r"$\rightarrow$",
    "…": r"\dots{}",
}
_MATHS = str.maketrans({"μ": r"\mu ", "σ": r"\sigma ", "−": "-"})
_SET_BY_PDFLATEX = re.compile(r"(?![ĦħĸĿŀŉŦŧ])[ -~¡-ž–—‘’“”„‚→…]")
_PREAMBLE = r"""\documentclass{article}
\usepackage[a4paper,margin=2cm]{geometry}
\usepackage[T1]{fontenc}
\IfFileExists{lmodern.sty}{\usepackage{lmodern}}{}
\usepackage{booktabs,graphicx,float}
\usepackage[font=small,labelfont=bf,tableposition=top]{caption}
\floatplacement{table}{H}
\floatplacement{figure}{H}
\begin{document}
"""


def escape(text: str) -> str:
    """Text as LaTeX, with μ−σ and the like as formulas."""
    pieces = re.split(rf"({GAUSSIAN.pattern}|(?<!\w)σ(?!\w))", text)
    return "".join(
        f"${p.translate(_MATHS).strip()}$" if n % 2 else _escape_words(p) for n, p in enumerate(pieces)
    )


def _escape_words(text: str) -> str:
    """pdfLaTeX stops at a character outside its Latin fonts, so under pdfLaTeX its code point is printed."""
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
    floats, heading = [], rf"\caption{{{escape(proper(table.caption))}}}\label{{tab:{table.name}}}"
    for part in table.parts(_WIDTH):
        for page in _pages(part):
            fitted = r"\resizebox{\ifdim\width>\linewidth\linewidth\else\width\fi}{!}{%"
            floats.append(
                f"\\begin{{table}}\\centering\\small\n{heading}\n{fitted}\n{_tabular(table, page)}}}"
            )
            heading = rf"\tablename~\ref{{tab:{table.name}}}, continued\par\medskip"
    body, end = "\n\\end{table}\n".join(floats), "\n\\end{table}\n"
    notes = (
        r"{\footnotesize\raggedright "
        + "\\par\n".join(escape(proper(note)) for note in table.notes)
        + r"\par}"
    )
    if sum(len(note) // _WIDTH + 1 for note in table.notes) > _NOTE_LINES_A_PAGE:
        return f"{body}{end}{notes}\n"  # as running text, which can break across pages
    return f"{body}\n\\par\\smallskip{notes}{end}"


def latex_figure(name: str, caption: str) -> str:
    size = r"width=\linewidth,height=.8\textheight,keepaspectratio"
    return (
        f"\\begin{{figure}}\\centering\n\\includegraphics[{size}]{{figures/{name}.pdf}}\n"
        f"\\caption{{{escape(proper(caption))}}}\\label{{fig:{name}}}\n\\end{{figure}}\n"
    )


def document(files: Sequence[str]) -> str:
    return _PREAMBLE + "".join(f"\\input{{{file}}}\n" for file in files) + "\\end{document}\n"


def _pages(text: pd.DataFrame) -> Iterator[pd.DataFrame]:
    """The rows, a page at a time. A dataset's rows stay together, unless they fill more than a page."""
    lines = text.reset_index().map(lambda cell: len(cell) // _TEXT_WIDTH + 1).max(axis=1)
    lines += 1.5 * ~text.index.get_level_values(0).duplicated()  # a dataset's heading
    while len(text):
        fit = max(1, int((lines.cumsum() <= _LINES_A_PAGE).sum()))
        datasets = list(text.index.get_level_values(0))
        end = (datasets.index(datasets[fit]) or fit) if fit < len(text) else fit
        yield text.iloc[:end]
        text, lines = text.iloc[end:], lines.iloc[end:]


def _tabular(table: Table, text: pd.DataFrame) -> str:
    is_numeric = table.is_numeric[text.columns]
    body, cells, is_best = text.copy(), table.cells, table.is_best()
    rows = table.text().index.get_indexer(text.index)
    for column in text:
        marked = zip(text[column], cells[column].iloc[rows], is_best[column].iloc[rows], strict=True)
        body[column] = [
            _number(shown, bold) if is_numeric[column] else _text(proper(shown) if cell.has_names else shown)
            for shown, cell, bold in marked
        ]
    # A dataset's heading is a line of its own, above its first label.
    datasets = text.index.get_level_values(0)
    spanned = rf"\addlinespace\multicolumn{{{text.shape[1] + 1}}}{{l}}"
    labels = [
        (rf"{spanned}{{\textbf{{{escape(proper(dataset))}}}}} \\ " if dataset and is_first else "")
        + _text(_proper_label(label))
        for (dataset, label), is_first in zip(text.index, ~datasets.duplicated(), strict=True)
    ]
    body.insert(0, ("", table.stub.capitalize()), labels)
    style = body.reset_index(drop=True).style.hide()
    style.format_index(lambda heading: _text(proper(heading), WRAPPED_WIDTH, "b"), axis=1)
    groups = list(body.columns.get_level_values(0))
    if not any(groups):
        style.hide(level=0, axis=1)
    formats = "l" + "".join(is_numeric.map({True: r"r@{\hspace{2em}}", False: "l"}))
    tabular: str = style.to_latex(column_format=formats, hrules=True, multicol_align="c")
    spans = [(groups.index(group), groups.count(group)) for group in dict.fromkeys(groups) if group]
    rules = "".join(rf"\cmidrule(lr){{{start + 1}-{start + size}}}" for start, size in spans)
    return tabular.rstrip().replace("\\\\\n", f"\\\\{rules}\n", 1)  # after the first line of headings


def _text(text: str, width: int = _TEXT_WIDTH, align: str = "t") -> str:
    """Escaped, and in several lines if it is long."""
    lines = r"\\".join(map(escape, textwrap.wrap(text, width, break_on_hyphens=False)))
    return rf"\begin{{tabular}}[{align}]{{@{{}}l@{{}}}}{lines}\end{{tabular}}" if len(text) > width else lines


def _proper_label(text: str) -> str:
    label, mark = figure_and_mark(text)
    return proper(label) + mark


def _number(text: str, is_best: bool) -> str:
    """A number with real minus signs. Its footnote's mark hangs to the right, so that digits line up."""
    figure, mark = figure_and_mark(text)
    value, *rest = (escape(part).replace("-", "$-$") for part in re.split("(?=[± ])", figure, maxsplit=1))
    hanging = rf"\rlap{{\textsuperscript{{{escape(mark)}}}}}" if mark else ""
    return "".join([rf"\textbf{{{value}}}" if is_best else value, *rest, hanging])

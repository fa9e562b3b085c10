"""Find the files in a source that describe the corpus, such as its manual, and are no part of its text."""

import re
from collections.abc import Callable, Container, Sequence
from pathlib import PurePosixPath

from lexshift.readers.detection import FORMAT_OF_SUFFIX
from lexshift.readers.document import Document
from lexshift.readers.sources import File, NotTextError, stem

_FOR_THE_EYE = ("html", "docx", "pdf", "rtf")
_MANUAL = re.compile(
    r"(?<![a-z])(manual|handbu|documentation|dokumentation|codebook|guidelines|tagset|datasheet|description"
    r"|about|info|docs?/)(?![a-z]{3})",
    re.IGNORECASE,
)
_TEXTS_PER_MANUAL = 3
_MOST_MANUALS = 3


class OwnReportError(NotTextError):
    """A report that was saved among the texts would bring their quotations back as text."""


def refuse_own_report(head: str, file: File) -> None:
    if '<meta name="generator" content="lexshift ' in head:
        raise OwnReportError(file, "is a report that lexshift wrote", "Give the texts themselves.")


def manuals(files: Sequence[File], is_text: Callable[[File], bool]) -> set[str]:
    """The places of the web pages, Word files and PDFs that stand out among a source's other texts.

    `is_text` knows the files that are sure to be texts, as they have a date or a row in the sheet.
    """
    laid_out = [file for file in files if FORMAT_OF_SUFFIX.get(file.suffix) in _FOR_THE_EYE]
    n_plain = sum(file.suffix == ".txt" for file in files)
    # A page may have a file of metadata beside it, and an unpacked e-book has one that lists its chapters.
    stems = {stem(file.name) for file in laid_out}
    others = [file for file in files if stem(file.name) not in stems and "META-INF/" not in file.name]
    n_structured = sum(file.suffix in FORMAT_OF_SUFFIX or file.suffix == ".xml" for file in others)
    if len(laid_out) > n_plain + n_structured:
        return set()
    # One corpus may well mix Word files with plain text, but hardly with tables or annotated files.
    are_few = len(laid_out) <= min(n_structured + n_plain // _TEXTS_PER_MANUAL, _MOST_MANUALS)
    return {file.place for file in laid_out if (are_few or _MANUAL.search(file.name)) and not is_text(file)}


def lists_files(rows: Sequence[Document], file: File, names: Container[str]) -> bool:
    """Whether a table's first row, or most of these, name other files of the sources, as in a catalogue."""
    own = PurePosixPath(file.name).name

    def names_a_file(row: Document) -> bool:
        cells = (cell.replace("\\", "/").rpartition("/")[2] for cell in row.fields.values())
        return any(cell in names and cell != own and "." in cell for cell in cells)

    found = list(map(names_a_file, rows))
    return any(found[:1]) or 2 * sum(found) > len(found)

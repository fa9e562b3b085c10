"""Word and PDF. Each reader gives blocks of running text."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterator
from itertools import groupby
from typing import Any

from lxml import etree

from lexshift.errors import InputError, counted, listed
from lexshift.readers import decoding, limits, markup
from lexshift.readers.markup import name_of
from lexshift.readers.sources import File, NotTextError

_WORD_CONTAINERS = ("body", "tbl", "tr", "tc", "sdt", "sdtContent")
_WORD_NOT_TEXT = ("del", "moveFrom", "Fallback", "rt", "pPr", "oMath")
_WORD_MARKS = {"br": "\n", "cr": "\n", "tab": " ", "ptab": " ", "noBreakHyphen": "-"}
_DRAWS = re.compile(rb"(/[^\s/]{1,127})\s+Do\b")
_ACCENTS = dict(zip("`´ˆ˜¨¸ˇ˚", "\u0300\u0301\u0302\u0303\u0308\u0327\u030c\u030a", strict=True))
_LOOSE_ACCENT = re.compile(r"(?:(?<=\w)`|´)[aeiou]|[ˆ˜¨¸ˇ˚][a-z]", re.IGNORECASE)
_FEWEST_RUNNING_HEADS = 3
_RUNNING_HEAD_SHARE = 0.3  # Left and right pages often have different heads.
_LONGEST_RUNNING_HEAD = 100


def word_text(file: File) -> Iterator[str]:
    """The paragraphs of a Word document, in tables too, as they stand once tracked changes are accepted."""
    with file.package("a Word document") as members:
        if not (names := [name for name in members if re.fullmatch(r"word/document\d*\.xml", name)]):
            raise NotTextError(file, "is not a Word document", "Save it again as .docx.")
        main = members[names[0]]
        for block in markup.elements(decoding.blocks(main), main, _WORD_CONTAINERS):
            etree.strip_elements(block, *(f"{{*}}{name}" for name in _WORD_NOT_TEXT))
            parts = block.iter("{*}t", *(f"{{*}}{name}" for name in _WORD_MARKS))
            for _, own in groupby(parts, lambda part: next(part.iterancestors("{*}p"), None)):
                yield "".join(_WORD_MARKS.get(name_of(part), part.text or "") for part in own) + "\n\n"


def pdf_text(file: File) -> Iterator[str]:
    """The text of a PDF, page by page, without running heads. Pages that are only pictures are counted."""
    pages = [_with_accents(text).strip().split("\n") for text in _pdf_pages(file)]
    blank = [number for number, lines in enumerate(pages, 1) if not lines[0]]
    if len(blank) == len(pages):
        raise NotTextError(file, "holds no text, and may be a scan", "Run OCR on it first, as OCRmyPDF does.")
    if blank:
        where = f"{file.name} ({counted(len(blank), 'page')}: {listed(blank, 5)})"
        file.remarks.add("Pages without text, which may be scans that need OCR", where)
    # A head and a page number may each have a line, so both ends are trimmed twice.
    if removed := [line for end in (0, -1, 0, -1) for line in _remove_running_lines(pages, end)]:
        file.remarks.tell(
            "Left out running heads and page numbers", f"{file.name} ({counted(len(removed), 'line')})"
        )
    return ("\n".join(lines) + "\n" for lines in pages if any(lines))


def _with_accents(page: str) -> str:
    """TeX draws `é` as `´e`. On a page that has whole accented letters, `´` is an apostrophe."""
    if unicodedata.normalize("NFD", page) != page:
        return page
    return _LOOSE_ACCENT.sub(lambda found: found[0][1] + _ACCENTS[found[0][0]], page)


def _remove_running_lines(pages: list[list[str]], end: int) -> list[str]:
    """Remove the first or last line of each page if, but for its numbers, many pages have the same."""
    full = [lines for lines in pages if len(lines) > 1 and len(lines[end]) <= _LONGEST_RUNNING_HEAD]
    shapes = [re.sub(r"\d+", "0", lines[end].strip()) for lines in full]
    times, fewest = Counter(shapes), max(_FEWEST_RUNNING_HEADS, _RUNNING_HEAD_SHARE * len(pages))
    return [lines.pop(end) for lines, shape in zip(full, shapes, strict=True) if times[shape] >= fewest]


def _pdf_pages(file: File) -> list[str]:
    import pypdf

    # Unpacking is quick and parsing is slow, so all sizes are checked before any text is extracted.
    allowed = limits.allowed_expansion(file.packed_size, limits.FREE_DOCUMENT_BYTES)
    most = min(allowed, limits.MAX_PDF_PAGE_BYTES)
    with file.open() as stream, pypdf.apply_configuration(zlib_maximum_output_length=most):
        try:
            pages, unpacked = pypdf.PdfReader(stream).pages, 0
            for page in pages:
                contents, before = page.get_contents(), unpacked
                for size in _drawn_sizes(b"" if contents is None else contents.get_data(), page, []):
                    if (unpacked := unpacked + size) > min(allowed, before + most):
                        raise pypdf.errors.LimitReachedError
            return [page.extract_text().replace("\0", "") for page in pages]
        except pypdf.errors.LimitReachedError:
            raise InputError(
                f"{file} unpacks to more than {limits.MAX_EXPANSION_RATIO} times its size, or has a page too "
                "large or complex to read. If you trust it, save it as plain text, as pdftotext does."
            ) from None
        except (pypdf.errors.FileNotDecryptedError, pypdf.errors.DependencyError):
            raise NotTextError(file, "is locked", "Save it again without a password.") from None
        except pypdf.errors.PyPdfError as error:
            raise NotTextError(file, "is not a PDF, or is damaged", f"Copy it again ({error}).") from None


def _drawn_sizes(content: bytes, owner: Any, above: list[Any]) -> Iterator[int]:
    """The size of a page's or form's content, and of each form that it draws, as often as it draws it."""
    yield len(content)
    if "/Resources" not in owner or "/XObject" not in owner["/Resources"]:
        return
    objects = owner["/Resources"]["/XObject"]
    for drawn in _DRAWS.finditer(content):
        form: Any = objects[name] if (name := drawn[1].decode("latin-1")) in objects else {}
        if form.get("/Subtype") == "/Form" and not any(form is outer for outer in above):
            yield from _drawn_sizes(form.get_data(), form, [*above, form])

"""Read HTML, Word and PDF. Each reader gives blocks of running text."""

import zipfile
from collections.abc import Iterator
from itertools import groupby

from lxml import etree

from lexshift.errors import counted, listed
from lexshift.readers import limits, markup
from lexshift.readers.sentences import LINE_END, paragraph
from lexshift.readers.sources import File, NotTextError

_NOT_TEXT = ("script", "style", "template", "noscript", "nav", "svg", "rt", "select", "title")
_INLINE = (
    *("a", "abbr", "b", "bdi", "bdo", "big", "cite", "code", "data", "del", "dfn", "em", "font", "i", "img"),
    *("ins", "kbd", "mark", "q", "ruby", "s", "small", "span", "strong", "sub", "time", "tt", "u", "wbr"),
)
_META = {
    **dict.fromkeys(("author", "dc.creator", "dcterms.creator", "citation_author"), "author"),
    **dict.fromkeys(("date", "dc.date", "dcterms.date", "dcterms.issued", "article:published_time"), "date"),
}
_WORD_RUNS = './/w:r[not(ancestor::w:moveFrom or ancestor::w:del or ancestor::*[local-name()="Fallback"])]'


def html_page(text: str, file: File) -> tuple[dict[str, str], list[str]]:
    """A page's title, author and date, and its paragraphs without scripts and menus."""
    page = markup.html_tree(text, file)
    fields = {"title": " ".join(page.findtext(".//title", "").split())}
    for meta in page.iter("meta"):
        if key := _META.get(meta.get("name", meta.get("property", "")).lower()):
            fields.setdefault(key, meta.get("content", ""))
    etree.strip_elements(page, *_NOT_TEXT, with_tail=False)
    paragraphs: list[list[str]] = [[]]
    for event, element in etree.iterwalk(page, ("start", "end")):
        if element.tag in ("br", "sup"):  # A raised number is no part of the word before it.
            paragraphs[-1].append(LINE_END)
        elif element.tag not in _INLINE:
            paragraphs.append([])
        paragraphs[-1].append((element.text if event == "start" else element.tail) or "")
    texts = [f"{text}\n\n" for text in map(paragraph, paragraphs) if text]
    return {key: cell for key, cell in fields.items() if cell}, texts


def word_text(file: File) -> list[str]:
    """The paragraphs of a Word document, in tables too, as they stand once tracked changes are accepted."""
    import docx

    with file.open() as stream:
        if not zipfile.is_zipfile(stream):
            raise NotTextError(
                file, "is not a Word document, or is locked or damaged", "Save it again as .docx."
            )
        limits.check_expansion(
            file, file.packed_size, sum(m.file_size for m in zipfile.ZipFile(stream).infolist())
        )
        runs = docx.Document(stream).element.body.xpath(_WORD_RUNS)
        paragraphs = groupby(runs, lambda run: next(run.iterancestors("{*}p"), None))
        texts = ["".join(run.text for run in own) + "\n\n" for _, own in paragraphs]
    if not any(map(str.strip, texts)):
        raise NotTextError(file, "is empty", "Check that it is the file you mean.")
    return texts


def pdf_text(file: File) -> Iterator[str]:
    """The text that a PDF holds, page by page. Pages that are only pictures are counted."""
    blank, number = [], 0
    for number, text in enumerate(_pdf_pages(file), 1):
        if text.strip():
            yield text + "\n"
        else:
            blank.append(number)
    if len(blank) == number:
        raise NotTextError(file, "holds no text, and may be a scan", "Run OCR on it first, as OCRmyPDF does.")
    if blank:
        where = f"{file.name} ({counted(len(blank), 'page')}: {listed(blank, 5)})"
        file.remarks.add("Pages without text, which may be scans that need OCR", where)


def _pdf_pages(file: File) -> Iterator[str]:
    import pypdf

    with file.open() as stream:
        try:
            for page in pypdf.PdfReader(stream).pages:
                yield page.extract_text().replace("\0", "")
        except (pypdf.errors.FileNotDecryptedError, pypdf.errors.DependencyError):
            raise NotTextError(file, "is locked", "Save it again without a password.") from None
        except pypdf.errors.PyPdfError as error:
            raise NotTextError(file, "is not a PDF, or is damaged", f"Copy it again ({error}).") from None

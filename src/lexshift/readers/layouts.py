"""Formats that lay text out for the eye: HTML, Word and PDF. Each reader gives blocks of running text."""

import zipfile
from collections.abc import Iterable, Iterator
from html.parser import HTMLParser
from itertools import groupby

from lexshift.errors import counted, listed
from lexshift.readers import limits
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


class Html(HTMLParser):
    """A page's text without scripts and menus. `fields` are the title, author and date in `head`."""

    def __init__(self, head: str, file: File) -> None:
        super().__init__()
        self.fields: dict[str, str] = {}
        self._file, self._size = file, 0
        self._skipped: list[str] = []
        self._parts: list[str] = []
        self._ready: list[str] = []
        self.feed(head)

    def text(self, rest: Iterable[str]) -> Iterator[str]:
        """The paragraphs, given the blocks that follow the head."""
        for block in rest:
            yield from self._ready
            self._ready, self._size = [], self._size + len(block)
            limits.check_record(self._size, self._file, self.getpos()[0])
            self.feed(block)
        self.close()
        self._divide("p")
        yield from self._ready
        if self._skipped:
            self._file.remarks.add(
                f"All was left out after a <{self._skipped[0]}> that is never closed", self._file.name
            )

    def parse_marked_section(self, i: int, report: int = 1) -> int:
        return self.parse_bogus_comment(i)  # as browsers do; the inherited method fails on `<![x`

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        attributes = {name: value or "" for name, value in attrs}
        if tag == "meta" and (
            key := _META.get(attributes.get("name", attributes.get("property", "")).lower())
        ):
            self.fields.setdefault(key, attributes.get("content", ""))
        if tag in _NOT_TEXT:
            self._skipped.append(tag)
        else:
            self._divide(tag)

    def handle_endtag(self, tag: str) -> None:
        if tag in self._skipped:
            del self._skipped[self._skipped.index(tag) :]
        elif tag == "ruby" and "rt" in self._skipped:  # its end tag is optional
            self.handle_endtag("rt")
        elif tag != "br":
            self._divide(tag)

    def handle_data(self, data: str) -> None:
        if not self._skipped:
            self._parts.append(data)
        elif self._skipped == ["title"]:
            self.fields.setdefault("title", " ".join(data.split()))

    def _divide(self, tag: str) -> None:
        if tag in ("br", "sup"):  # a raised number is a note's, and no part of the word before
            self._parts.append(LINE_END)
        elif tag not in _INLINE:
            if text := paragraph(self._parts):
                self._ready.append(f"{text}\n\n")
            self._parts, self._size = [], 0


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

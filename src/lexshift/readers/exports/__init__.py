"""Files that hold many texts, each with a header: what newspaper databases export, and coded corpora.

The layouts are told from lines of text, so each is read alike from Word, RTF, HTML, PDF and plain text.
"""

import re
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import chain, count, filterfalse
from typing import NamedTuple

from lexshift.readers import decoding
from lexshift.readers.annotated import no_lemmas
from lexshift.readers.document import Document, cited, column_key, date_key
from lexshift.readers.exports import coded, europresse, factiva, nexis, proquest
from lexshift.readers.exports.layout import (
    COPYRIGHT,
    COVER,
    PAGE_NUMBER,
    Article,
    Layout,
    count_stops,
    filled,
    is_prose,
)
from lexshift.readers.prose import Prose
from lexshift.readers.remarks import quoted
from lexshift.readers.sources import File, NotTextError

HEAD_CHARS = 100_000
"""How much of every text is searched for the sign of an export."""

_TRIED_CHARS = 1_000_000  # A cover page may list a thousand articles.
_LAYOUTS = (
    *(coded.STARRED, coded.KEYED, nexis.OLDER, nexis.UNI, factiva.LAYOUT),
    *(proquest.SEPARATED, proquest.UNSEPARATED, europresse.LAYOUT),
)
_ONLY_IN_EXPORTS = {
    "Nexis": r"load-date:|client/matter:",
    "Factiva": r"document [a-z\d]{9}(?:19|20)\d{6}[a-z\d]{8}$",
    "ProQuest": r"proquest document id:",
    "Europresse": europresse.ID,
    "Gale": r"gale document number:",
    "NewsBank": r"openurl link",
    "WISO": r"dauerhafte adresse des dokuments",
}
"""Lines by which an export is refused, if it has none of the layouts."""
_COLUMNS = dict.fromkeys(("date", "source", "title", "author", "section", "language"), "")
_CHARS_PER_STOP = 600  # Prose has a full stop in every 150 characters or so.
_COVER_WITHIN_LINES = 6


def _at_line_start(*signs: str) -> re.Pattern[str]:
    return re.compile(rf"\n[ \t\f]*+(?:{'|'.join(signs)})", re.IGNORECASE | re.MULTILINE)


_ANY_SIGN = _at_line_start(*{layout.sign: None for layout in _LAYOUTS}, *_ONLY_IN_EXPORTS.values())


class Export(NamedTuple):
    """`is_download` says that the file's name has the day of the download, if it has a date."""

    name: str
    articles: Iterable[Article]
    is_download: bool = True

    @property
    def kind(self) -> str:
        return f"articles from {self.name}" if self.is_download else f"texts coded for {self.name}"


@lru_cache(maxsize=1)  # It is asked once for the format, and once more by the reader.
def may_start(head: str) -> bool:
    """Whether any line is like an export's. Most texts are looked at no further."""
    return bool(_ANY_SIGN.search("\n" + head.replace("\xa0", " ")))


def in_page(page: str, file: File) -> Export | None:
    """The export in a web page whose markup names the parts of its articles."""
    articles = list(europresse.page_articles(page, file)) if europresse.is_page(page) else []
    return Export(europresse.LAYOUT.name, articles) if articles else None


def in_text(head: str, rest: Iterator[str], file: File) -> tuple[Export | None, Iterator[str]]:
    """The export that a text is, if it is one, and all of the text's blocks.

    It is one if its articles outweigh any prose around them. So an essay that quotes a record is none.
    """
    if not may_start(head):
        return None, chain([head], rest)
    head += decoding.start(rest, _TRIED_CHARS)
    blocks, lines = chain([head], rest), list(_lines([head[:_TRIED_CHARS]], file))
    text, is_quoted = "\n" + "\n".join(lines), False
    for layout in (layout for layout in _LAYOUTS if _at_line_start(layout.sign).search(text)):
        articles = list(_articles(layout, lines))
        if any(article.cells for article in articles):
            if _is_export(layout, articles, len(text)):
                return Export(
                    layout.name, _articles(layout, _lines(blocks, file)), layout.is_download
                ), blocks
            is_quoted = True
    for name, sign in () if is_quoted else _ONLY_IN_EXPORTS.items():
        if len(_at_line_start(sign).findall(text)) > 1:
            raise NotTextError(
                file,
                f"is an export from {name} without full texts, or in a layout that lexshift does not know",
                "Download the full articles as Word, HTML or text, or make a table with a date and a text in "
                "each row. To read it as one text, save it as plain text and add --format text.",
            )
    return None, blocks


def documents(export: Export, file: File, prose: Prose) -> Iterator[Document]:
    """A document for each article. Prose between the articles is kept, as a document without a date."""
    if prose.reading.layer == "lemma" and not prose.reading.tokenized:
        raise no_lemmas(file)
    file.remarks.tell(f"Read as {export.kind}, each a document without its header", file.name)
    numbers, has_text = count(1), False
    for cells, text, outside in export.articles:
        if start := next((line for line in outside if line.strip("_") and not COPYRIGHT.match(line)), ""):
            where = f"{file.name} (from {quoted(start, 40)})"
            if _is_prose(outside):
                file.remarks.add(
                    f"Read as a document of its own, since it stands outside the {export.kind}", where
                )
                yield _document(f"{file.name}, outside its articles", {}, outside, export, file, prose)
            else:
                file.remarks.tell("Left out as a cover page or the like", where)
        if cells:
            name = f"{file.name}, {'article' if export.is_download else 'text'} {next(numbers)}"
            if any(text):
                has_text = True
                yield _document(name, cells, text, export, file, prose)
            else:
                file.remarks.add("Left out, as the export has only its header", name)
    if not has_text:
        raise NotTextError(
            file, f"has only the headers of {export.kind}", "Save it again with the full texts."
        )


def _document(
    name: str, cells: dict[str, str], text: Sequence[str], export: Export, file: File, prose: Prose
) -> Document:
    cells = _COLUMNS | cells if export.is_download else cells
    fields = {column_key(column): cell for column, cell in cells.items()}
    key = date_key([key for key, cell in fields.items() if cell], prose.reading.date_column)
    if date := fields.get("date" if export.is_download else key or "", ""):
        file.remarks.found("Dates", f"the headers of {export.kind}")
    doubt = "the export gives it none" if export.is_download and not date else ""
    name = cited(name, fields)
    sentences = prose.sentences(["\n".join(text).strip()], name, file)
    return Document(name, sentences, date, fields, columns=list(cells), is_part=True, doubt=doubt)


def _lines(blocks: Iterable[str], file: File) -> Iterator[str]:
    return (" ".join(line.split()) for line in decoding.lines(blocks, file))


def _articles(layout: Layout, lines: Iterable[str]) -> Iterator[Article]:
    """Lines that are no article give one without cells."""
    lines = filterfalse(PAGE_NUMBER.fullmatch, lines) if layout.is_download else lines
    return (layout.article(part) or Article({}, [], part) for part in layout.parts(lines))


def _is_export(layout: Layout, articles: Sequence[Article], size: int) -> bool:
    if not layout.is_download:  # Its texts have no end mark, so they must begin at the top.
        return len(filled(articles[0].outside)) <= 1 and not _is_prose(articles[0].outside)
    return 2 * sum(sum(map(len, one.outside)) for one in articles if _is_prose(one.outside)) < size


def _is_prose(outside: Sequence[str]) -> bool:
    """Whether lines that belong to no article are sentences, and no cover page or list of contents."""
    lines = [line for line in outside if line and not COPYRIGHT.match(line)]
    size = sum(map(len, lines))
    if any(map(COVER.match, lines[:_COVER_WITHIN_LINES])):
        return 2 * sum(len(line) for line in lines if is_prose(line) and "://" not in line) > size
    return 0 < size <= _CHARS_PER_STOP * sum(map(count_stops, lines))

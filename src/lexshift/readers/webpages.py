"""HTML, with hOCR and EPUB, which are made of it. Each reader gives metadata and paragraphs."""

import html
import posixpath
import re
from collections.abc import Container, Iterable, Iterator, Mapping
from itertools import pairwise
from urllib.parse import unquote

from lxml import etree

from lexshift.errors import InputError
from lexshift.readers import decoding, limits, markup
from lexshift.readers.markup import Element, name_of
from lexshift.readers.options import Reading
from lexshift.readers.raised import LOWER, RAISE, without_note_marks
from lexshift.readers.sentences import LINE_END, paragraph
from lexshift.readers.sources import File, NotTextError
from lexshift.readers.styles import Styles

Page = tuple[dict[str, str], list[str]]
"""The title, author and date, and the paragraphs."""

_NOT_TEXT = (
    *("script", "style", "template", "noscript", "nav", "svg", "rt", "rp", "select", "title", "del"),
    *("datalist", "iframe", "noframes", "noembed"),
)
_NOT_TEXT_ROLES = {
    *("pagebreak", "pagenum", "noteref", "footnote", "footnotes", "endnote", "endnotes", "toc", "navigation"),
    *("ocr_pageno", "ocr_footer", "ocrx_choice"),
    *("sr-only", "visually-hidden", "visuallyhidden", "screen-reader-text", "fnanchor", "footnote-ref"),
    *("sdfootnoteanc", "sdendnoteanc", "MsoFootnoteReference", "MsoEndnoteReference", "MsoFootnoteText"),
}
"""In `class`, `role` or `epub:type`. Tesseract calls headings `ocr_header`, so those are text."""
_INLINE = (
    *("a", "abbr", "b", "bdi", "bdo", "big", "cite", "code", "data", "sup", "dfn", "em", "font", "i", "img"),
    *("ins", "kbd", "mark", "q", "ruby", "s", "small", "span", "strong", "sub", "time", "tt", "u", "wbr"),
)
_OCR_LINES = {"ocr_line", "ocrx_line", "ocr_header", "ocr_caption", "ocr_textfloat"}
_OCR_WORDS = {"ocrx_word", "ocr_word"}
_META = {
    **dict.fromkeys(("author", "dc.creator", "dcterms.creator", "citation_author"), "author"),
    **dict.fromkeys(("date", "dc.date", "dcterms.date", "dcterms.issued", "article:published_time"), "date"),
}
_CDATA = re.compile(r"<!\[CDATA\[(.*?)(?:\]\]>|\Z)", re.DOTALL)
_PARAGRAPH_END = "\x03"
_EPUB_CONTAINERS = ("rootfiles", "metadata", "dc-metadata", "manifest", "spine")


def html_page(blocks: Iterable[str], file: File) -> Page:
    """Read a page as a browser shows it, without scripts and menus."""
    page = _parsed(decoding.whole(blocks, file), file)
    return page.fields, [f"{text}\n\n" for text in _paragraphs(page.parts)]


def paragraphs_by_part(text: str, file: File, names: Container[str]) -> Iterator[tuple[str, list[str]]]:
    """A page's runs of paragraphs, each with the nearest tag or class around it that is among the `names`."""
    page = _parsed(text, file, names)
    for (start, name), (end, _) in pairwise([*page.turns, (len(page.parts), "")]):
        if paragraphs := _paragraphs(page.parts[start:end]):
            yield name, paragraphs


def _parsed(text: str, file: File, names: Container[str] = ()) -> "_PageText":
    # XHTML and other XML have text in CDATA sections, which an HTML parser takes for comments.
    text = _CDATA.sub(lambda section: html.escape(section[1]), text)
    page = _PageText(file, Styles(text), names)
    # lxml calls only the methods that a target has, but its type stubs ask for them all.
    parser = etree.HTMLParser(target=page, encoding="utf-8", huge_tree=True)  # type: ignore[call-overload]
    etree.fromstring(f"<html>{text}".encode(), parser)
    return page


def _paragraphs(parts: Iterable[str]) -> list[str]:
    texts = (paragraph([without_note_marks(one)]) for one in "".join(parts).split(_PARAGRAPH_END))
    return list(filter(None, texts))


class _PageText:
    """Receives lxml's events. No tree is built, as that is very slow for a tag with countless attributes."""

    def __init__(self, file: File, styles: Styles, names: Container[str]) -> None:
        self.fields: dict[str, str] = {}
        self.parts: list[str] = []
        self.turns = [(0, "")]  # where in `parts` each run under one of the `names` starts
        self._file, self._styles, self._names = file, styles, names
        # For each open element: what parts it from the text around it, how its text is treated, and its name.
        self._open = [("", "text", "")]

    def start(self, tag: str, attributes: Mapping[str, str]) -> None:
        if len(self._open) > limits.MAX_HTML_DEPTH:
            raise InputError(
                f"{self._file} has more than {limits.MAX_HTML_DEPTH:,} elements inside one another. "
                "Open it in a browser, and save it as plain text."
            )
        if tag == "meta" and (
            key := _META.get(attributes.get("name", attributes.get("property", "")).lower())
        ):
            self.fields.setdefault(key, attributes.get("content", ""))
        said = (
            " ".join(attributes.get(name, "") for name in ("class", "role", "epub:type"))
            if attributes
            else ""
        )
        roles, state = set(said.replace("doc-", "").split()), self._open[-1][1]
        look = self._styles.look(tag, attributes) if attributes else None
        if state == "skipped" or tag in _NOT_TEXT or roles & _NOT_TEXT_ROLES or look == "hidden":
            state, edge = "title" if tag == "title" and state == "text" else "skipped", ""
        elif tag == "br" or roles & _OCR_LINES:
            edge = LINE_END
        elif roles & _OCR_WORDS:
            state, edge = "word", " "
        else:
            edge = "" if tag in _INLINE else _PARAGRAPH_END
            state = "raised" if state == "text" and not edge and (tag == "sup" or look == "raised") else state
        name = self._open[-1][2]
        if self._names and (own := [one for one in (*said.lower().split(), tag) if one in self._names]):
            self.turns.append((len(self.parts), name := own[0]))
        self._open.append((edge, state, name))
        self.parts.append(edge)

    def end(self, tag: str) -> None:
        if len(self._open) > 1:
            edge, _, name = self._open.pop()
            self.parts.append(edge)
            if name != self._open[-1][2]:
                self.turns.append((len(self.parts), self._open[-1][2]))

    def data(self, text: str) -> None:
        state = self._open[-1][1]
        if state == "title":
            self.fields["title"] = (self.fields.get("title", "") + text)[:1000]
        elif state == "raised":
            self.parts.append(RAISE + text + LOWER)
        elif state != "skipped":  # hOCR may put each letter of a word on a line of its own.
            self.parts.append(text.strip() if state == "word" else text)

    def close(self) -> None:
        self.fields = {key: " ".join(cell.split()) for key, cell in self.fields.items() if cell.strip()}


def epub_book(file: File, reading: Reading) -> Page:
    """Read the chapters of an EPUB in the order of its spine."""
    with file.package("an EPUB book") as members:

        def elements(name: str) -> Iterator[Element]:
            if name not in members:
                raise NotTextError(
                    file, "is not an EPUB book, or is damaged", f"Copy it again: it lacks {name}."
                )
            return markup.elements(decoding.blocks(members[name]), members[name], _EPUB_CONTAINERS)

        path = next((one.get("full-path", "") for one in elements("META-INF/container.xml")), "")
        package = list(elements(path))
        manifest = {one.get("id"): one for one in package if name_of(one) == "item"}
        paragraphs: list[str] = []
        for name in dict.fromkeys(one.get("idref") for one in package if _is_in_reading_order(one)):
            if (item := manifest.get(name)) is None or "nav" in item.get("properties", "").split():
                continue
            chapter = posixpath.normpath(
                posixpath.join(posixpath.dirname(path), unquote(item.get("href", "")))
            )
            if chapter not in members:
                raise InputError(f"{file} lacks its chapter {chapter}. Copy it again.")
            if "html" in item.get("media-type", "html"):
                paragraphs += _chapter(members[chapter], file, reading)
    return _book_fields(package), paragraphs


def _is_in_reading_order(element: Element) -> bool:
    return name_of(element) == "itemref" and element.get("linear") != "no"


def _chapter(chapter: File, book: File, reading: Reading) -> list[str]:
    try:
        return html_page(decoding.blocks(chapter, reading), chapter)[1]
    except NotTextError:
        raise NotTextError(book, "is locked", "Use a copy without DRM.") from None


def _book_fields(package: Iterable[Element]) -> dict[str, str]:
    """A book's `dc:date` is that of the e-book, unless it says that it is the original's."""
    fields: dict[str, str] = {}
    for element in package:
        key = {"title": "title", "creator": "author", "language": "language"}.get(name := name_of(element))
        if name == "date":
            is_original = re.search("original", " ".join(element.attrib.values()))
            key = "date" if is_original else "ebook date"
        if key and element.text:
            fields.setdefault(key, " ".join(element.text.split()))
    return fields

"""What a TEI header says about a work: its title, author and the like."""

from collections.abc import Sequence

from lexshift.readers.markup import Element, defined_text
from lexshift.readers.tei_text import name_of

_XML = "{http://www.w3.org/XML/1998/namespace}"


def header_cells(work: Element, headers: Sequence[Element]) -> dict[str, str]:
    """A work's metadata by column, from its own header and then those of the corpora around it."""
    cells = {"id": work.get(f"{_XML}id", ""), "language": work.get(f"{_XML}lang", "")}
    for header in reversed(headers):
        cells |= {column: cell for column, cell in _description(header).items() if cell}
    return cells


def with_plain_names(part: Element) -> Element:
    """A header, or a part of one, whose elements are renamed in place as P5 spells them."""
    for element in part.iter("*"):
        element.tag = name_of(element)
    return part


def _description(header: Element) -> dict[str, str]:
    languages = (language.get("ident", "") for language in header.iterfind(".//langUsage/language"))
    return {
        "title": text_of(header.find(".//titleStmt/title")) or text_of(header.find(".//sourceDesc//title")),
        "author": "; ".join(filter(None, map(text_of, header.findall(".//titleStmt/author"))))
        or text_of(header.find(".//sourceDesc//author")),
        "language": next(languages, ""),
        "keywords": "; ".join(map(text_of, header.findall(".//keywords/term"))),
        **{name_of(part): part.get("key") or text_of(part) for part in header.iterfind(".//textDesc/*")},
    }


def text_of(element: Element | None) -> str:
    """The words in an element. A space parts the text of its children, such as a forename and a surname."""
    if element is None:
        return ""
    if name_of(element) == "idno":  # Such as an author's number in a catalogue, which is no part of the name.
        return ""
    if not name_of(element):
        return defined_text(element) or ""
    children = ((f" {text_of(one)} " if name_of(one) else text_of(one)) + (one.tail or "") for one in element)
    return " ".join("".join([element.text or "", *children]).split())

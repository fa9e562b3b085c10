"""Parse XML and HTML with lxml. No DTD, external entity or address is ever loaded."""

import re
from collections.abc import Callable, Iterable, Iterator
from functools import lru_cache
from html.entities import html5
from typing import TypeAlias

from lxml import etree

from lexshift.errors import InputError
from lexshift.readers import limits
from lexshift.readers.sources import File

Element: TypeAlias = etree._Element
Part = tuple[Element, Element | str]
"""A container, and one complete child or one run of text that stands directly in it."""

_DECLARATION = re.compile(r"\A(\s*)(?:<\?xml\s[^>]*>)?")
_NO_DTD = '<!DOCTYPE text SYSTEM "">'
"""In a file that names a DTD, an entity that the file does not define is no error."""


def name_of(element: Element) -> str:
    """The element's name without its namespace. An entity's name is empty."""
    return _local_name(element.tag) if isinstance(element.tag, str) else ""


@lru_cache(maxsize=1024)
def _local_name(tag: str) -> str:
    return tag.rpartition("}")[2].rpartition(":")[2]


def parts(blocks: Iterable[str], file: File, is_container: Callable[[str], object]) -> Iterator[Part]:
    """Stream an XML file. The root and the containers in it are opened, and other elements come whole.

    Each part leaves the tree once it has been used, so memory does not grow with the file.
    """
    parser = etree.XMLPullParser(
        ["start"],
        resolve_entities=False,
        no_network=True,
        recover=True,
        remove_comments=True,
        remove_pis=True,
    )
    root, held = None, 0
    for number, block in enumerate(blocks):
        if not number:  # The text is decoded already, so the encoding that it declares no longer holds.
            block = _DECLARATION.sub(r"\1" + ("" if "<!DOCTYPE" in block else _NO_DTD), block)
        parser.feed(block.encode())
        _check(parser.feed_error_log, file)
        line = 1
        for _, element in parser.read_events():
            root, line = element if root is None else root, element.sourceline or line
        limits.check_record(held := held + len(block), file, line)
        for part in () if root is None else _take(root, is_container, is_closed=False):
            held = 0
            yield part
    parser.close()
    _check(parser.feed_error_log, file)
    yield from () if root is None else _take(root, is_container, is_closed=True)


def _take(container: Element, is_container: Callable[[str], object], is_closed: bool) -> Iterator[Part]:
    """Remove and yield what is complete. Until a container is closed, its last child may still grow."""
    children = list(container)
    if container.text and (children or is_closed):
        yield container, container.text
        container.text = None
    for child in children:
        is_complete = is_closed or child is not children[-1]
        if is_container(name_of(child)):
            yield from _take(child, is_container, is_complete)
        elif is_complete:
            yield container, child
        if is_complete:
            yield container, child.tail or ""
            container.remove(child)


def entity_text(entity: Element, file: File) -> str:
    """The text of an entity that the file itself or HTML defines. Any other entity is left out."""
    reference = entity.text or ""
    text = etree.tostring(entity, method="text", encoding=str, with_tail=False) or html5.get(
        reference[1:], ""
    )
    if not text:
        remark = "Entities that the file does not define were left out, as no other file is ever fetched"
        file.remarks.add(remark, f"{reference} in {file.name}")
    return text


def html_tree(text: str, file: File) -> Element:
    """The tree of a page, with the repairs that a browser would make."""
    parser = etree.HTMLParser(encoding="utf-8", remove_comments=True, remove_pis=True, huge_tree=True)
    root = etree.fromstring(b"<html>" + text.encode(), parser)
    _check(parser.error_log, file, "HTML")
    return root


def _check(log: "etree._ListErrorLog", file: File, language: str = "XML") -> None:
    if fatal := log.filter_from_fatals():
        reason = re.sub(r",? (use|try|see) (XML_|xml).*", "", fatal[0].message.strip())[:100]
        raise InputError(
            f"{file}, line {fatal[0].line}: not well-formed {language} ({reason}). "
            "Mend the line, or copy the file again if it is cut short."
        )

"""Stream XML through lxml. No DTD, external entity or address is ever loaded."""

import re
from collections.abc import Callable, Container, Iterable, Iterator
from contextlib import suppress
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


def root_name(head: str) -> str:
    """The name of the first element, if the text starts as XML does."""
    parser = _parser()
    with suppress(etree.XMLSyntaxError):
        parser.feed(_with_doctype(head).encode())
    return next((name_of(element) for _, element in parser.read_events()), "")


def _parser() -> "etree.XMLPullParser[Element]":
    # With `recover`, a prefix that no namespace declares is accepted. Real faults are found in the log.
    return etree.XMLPullParser(
        ["start"],
        resolve_entities=False,
        no_network=True,
        recover=True,
        remove_comments=True,
        remove_pis=True,
    )


def _with_doctype(head: str) -> str:
    """Also remove the XML declaration: the text is decoded already, so the declared encoding is wrong."""
    return _DECLARATION.sub(r"\1" + ("" if "<!DOCTYPE" in head else _NO_DTD), head)


def parts(blocks: Iterable[str], file: File, is_container: Callable[[str], object]) -> Iterator[Part]:
    """Stream an XML file. The root and the containers in it are opened, and other elements come whole.

    Each part leaves the tree once it has been used, so memory does not grow with the file.
    """
    parser, root, n_chars, n_elements, line = _parser(), None, 0, 0, 1
    for number, block in enumerate(blocks):
        parser.feed((block if number else _with_doctype(block)).encode())
        _check(parser, file)
        if started := [element for _, element in parser.read_events()]:
            root, line = started[0] if root is None else root, started[-1].sourceline or line
        limits.check_record(n_chars := n_chars + len(block), file, line)
        if (n_elements := n_elements + len(started)) > limits.MAX_ELEMENTS:
            raise InputError(
                f"{file}, line {line}: one paragraph or page holds more than {limits.MAX_ELEMENTS:,} "
                "elements. Divide it."
            )
        for part in () if root is None else _take(root, is_container, is_closed=False):
            n_chars = n_elements = 0
            yield part
    with suppress(etree.XMLSyntaxError):  # The log has the cause.
        parser.close()
    _check(parser, file)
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


def elements(blocks: Iterable[str], file: File, containers: Container[str]) -> Iterator[Element]:
    """The complete children of the root and of the `containers`, for formats with no text between them."""
    return (part for _, part in parts(blocks, file, containers.__contains__) if not isinstance(part, str))


def defined_text(entity: Element) -> str | None:
    """The text of an entity that the file itself or HTML defines, or else None."""
    own = etree.tostring(entity, method="text", encoding=str, with_tail=False)
    return own or html5.get((entity.text or "")[1:])


def entity_text(entity: Element, file: File) -> str | None:
    """Like `defined_text`, but refuse an entity that stands for another file."""
    text, reference = defined_text(entity), entity.text
    if text is None and (dtd := entity.getroottree().docinfo.internalDTD) is not None:
        for declared in (one for one in dtd.iterentities() if f"&{one.name};" == reference):
            if declared.system_url:
                raise not_fetched(file, declared.system_url, entity.sourceline)
            return ""
    return text


def not_fetched(file: File, address: str, line: int | None) -> InputError:
    return InputError(
        f"{file}, line {line}: part of the text lies in {address}, and no other file is ever fetched. "
        "Join the parts first, as `xmllint --noent --xinclude` does."
    )


def _check(parser: "etree.XMLPullParser[Element]", file: File) -> None:
    if fatal := parser.feed_error_log.filter_from_fatals():
        reason = re.sub(r",? (use|try|see) (XML_|xml).*", "", fatal[0].message.strip())[:100]
        raise InputError(
            f"{file}, line {fatal[0].line}: not well-formed XML ({reason}). "
            "Mend the line, or copy the file again if it is cut short."
        )

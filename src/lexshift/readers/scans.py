"""The XML in which libraries publish scanned pages. Each reader yields the paragraphs of a file."""

import re
from collections.abc import Callable, Iterable, Iterator

from lexshift.readers import markup
from lexshift.readers.markup import Element, name_of
from lexshift.readers.sentences import LINE_END, paragraph
from lexshift.readers.sources import File

_FURNITURE = re.compile(
    r"(?:^|structure \{[^}]{0,200}type:)"
    r"(page-number|header|footer|catch-word|signature-mark|marginalia|footnote)"
)
"""The types of PAGE regions that are no part of the running text. Transkribus puts them in `custom`."""


def alto(blocks: Iterable[str], file: File) -> Iterator[str]:
    """ALTO. The top and bottom margins, which hold running heads and page numbers, are left out."""
    containers = ("Layout", "Page", "PrintSpace", "ComposedBlock", "LeftMargin", "RightMargin")
    for block in markup.elements(blocks, file, containers):
        if name_of(block) == "TextBlock":
            yield _joined(_alto_lines(block))


def _alto_lines(block: Element) -> Iterator[str]:
    words: list[str] = []
    for word in block.iter("{*}String"):
        written, whole, part = (word.get(key, "") for key in ("CONTENT", "SUBS_CONTENT", "SUBS_TYPE"))
        after = next(word.itersiblings("{*}String", "{*}HYP"), None)  # A space may stand at a line's end.
        if whole and part == "HypPart1":
            words.append(whole)
        elif whole and part == "HypPart2":  # The whole word has been read, but perhaps not its punctuation.
            if words and whole[-1].isalnum():
                words[-1] += re.split(r"[\w-]", written)[-1]
        else:
            is_broken = part == "HypPart1" or (after is not None and name_of(after) == "HYP")
            words.append(written.rstrip("-¬") + "-" if is_broken else written)
            if is_broken or after is None:
                yield " ".join(words)
                words = []
    yield " ".join(words)


def page(blocks: Iterable[str], file: File) -> Iterator[str]:
    """PAGE XML, with its regions in the reading order that the file states."""
    for sheet in markup.elements(blocks, file, ()):
        order = [name for group in sheet.iterfind("{*}ReadingOrder") for name in _in_order(group)]
        ranks = {name: rank for rank, name in enumerate(order)}
        regions = [
            (
                min(ranks.get(one.get("id", ""), len(ranks)) for one in (region, *region.iterancestors())),
                region,
            )
            for region in sheet.iter("{*}TextRegion", "{*}TableCell")
            if not any(_FURNITURE.search(region.get(key, "")) for key in ("type", "custom"))
        ]
        for _, region in sorted(regions, key=lambda ranked: ranked[0]):
            lines = [
                _reading(line) or " ".join(map(_reading, line.iterfind("{*}Word")))
                for line in region.iterfind("{*}TextLine")
            ]
            if any(lines) or region.find("{*}TextRegion") is None:  # A region repeats the text of its parts.
                yield _joined(lines if any(lines) else _reading(region).split("\n"))


def _in_order(group: Element) -> Iterator[str]:
    for member in sorted(group.iterchildren("*"), key=_index):
        yield from filter(None, [member.get("regionRef")])
        yield from _in_order(member)


def _reading(element: Element) -> str:
    """Of several transcriptions, the one with the lowest index is the main one."""
    readings = sorted(element.iterfind("{*}TextEquiv"), key=_index)
    return readings[0].findtext("{*}Unicode", "").strip() if readings else ""


def _index(element: Element) -> int:
    return int(index) if re.fullmatch(r"\d{1,9}", index := element.get("index", "")) else 0


def abbyy(blocks: Iterable[str], file: File) -> Iterator[str]:
    """ABBYY FineReader's XML, which may give each character an element of its own."""
    for sheet in markup.elements(blocks, file, ()):
        for text in sheet.iter("{*}par"):
            yield _joined("".join(map(_characters, line)) for line in text.iter("{*}line"))


def _characters(run: Element) -> str:
    # A character's own text may be followed by other guesses at it, and a space may be saved as nothing.
    characters = [(one.text or "").strip() or " " for one in run.iterfind("{*}charParams")]
    return "".join(characters) or run.text or ""


def djvu(blocks: Iterable[str], file: File) -> Iterator[str]:
    """DjVu's XML, as the Internet Archive publishes it."""
    for sheet in markup.elements(blocks, file, ["BODY"]):
        for text in sheet.iter("PARAGRAPH"):
            yield _joined(" ".join(word.text or "" for word in line) for line in text.iter("LINE"))


def _joined(lines: Iterable[str]) -> str:
    """One paragraph. Transcribers often write the double hyphen of older print as `=`."""
    return paragraph([LINE_END.join(re.sub(r"(?<=[^\W\d])=$", "-", line) for line in lines)]) + "\n\n"


READERS: dict[str, Callable[[Iterable[str], File], Iterator[str]]] = {
    "alto": alto,
    "page": page,
    "abbyy": abbyy,
    "djvu": djvu,
}

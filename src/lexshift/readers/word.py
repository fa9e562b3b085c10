"""Word documents, as they are shown once tracked changes are accepted."""

import re
from collections.abc import Iterator, Mapping
from functools import cached_property
from itertools import groupby

from lxml import etree

from lexshift.readers import decoding, markup
from lexshift.readers.markup import Element, name_of
from lexshift.readers.raised import LOWER, RAISE, without_note_marks
from lexshift.readers.sources import File, NotTextError

_CONTAINERS = ("body", "tbl", "tr", "tc", "sdt", "sdtContent")
_NOT_TEXT = ("del", "moveFrom", "Fallback", "rt", "rPrChange", "pPrChange", "tabs", "oMath")
_MARKS = {"br": "\n", "cr": "\n", "tab": " ", "ptab": " ", "noBreakHyphen": "-"}
_LOOKS = ("{*}vanish", "{*}vertAlign")
_OFF = ("0", "false", "off")

Look = dict[str, str]
"""Whether a run is hidden or raised: the values of its properties `vanish` and `vertAlign`."""


def word_text(file: File) -> Iterator[str]:
    """The paragraphs of a Word document, in tables too, without hidden text and the numbers of notes."""
    with file.package("a Word document") as members:
        if not (names := [name for name in members if re.fullmatch(r"word/document\d*\.xml", name)]):
            raise NotTextError(file, "is not a Word document", "Save it again as .docx.")
        main, styles = members[names[0]], _Styles(members)
        for block in markup.elements(decoding.blocks(main), main, _CONTAINERS):
            etree.strip_elements(block, *(f"{{*}}{name}" for name in _NOT_TEXT))
            is_plain = not styles.matter_in(block)
            parts = block.iter("{*}t", *(f"{{*}}{name}" for name in _MARKS))
            for paragraph, own in groupby(parts, lambda part: next(part.iterancestors("{*}p"), None)):
                texts = (_text(part) if is_plain else _shown(part, paragraph, styles) for part in own)
                yield without_note_marks("".join(texts)) + "\n\n"


class _Styles:
    """The styles that hide or raise text."""

    def __init__(self, members: Mapping[str, File]) -> None:
        self._file = members.get("word/styles.xml")

    def matter_in(self, block: Element) -> bool:
        if next(block.iter(*_LOOKS), None) is not None:
            return True
        return any(self._looks.get(_value(style)) for style in block.iter("{*}rStyle", "{*}pStyle"))

    def look(self, owner: Element | None, path: str) -> Look:
        """What the style that stands at `path` in a paragraph or run gives its text."""
        style = None if owner is None else owner.find(path)
        return {} if style is None else self._looks.get(_value(style), {})

    @cached_property
    def _looks(self) -> dict[str, Look]:
        text = decoding.whole(decoding.blocks(self._file), self._file) if self._file else ""
        if not self._file or ("vanish" not in text and "superscript" not in text):  # Parsing is slower.
            return {}
        own, bases = dict[str, Look](), dict[str, str]()
        for style in markup.elements([text], self._file, ()):
            own[name := _value(style, "styleId")] = _own_look(style)
            if (base := style.find("{*}basedOn")) is not None:
                bases[name] = _value(base)
        for name in list(bases):
            heirs = [name]
            while heirs[-1] in bases:  # Each link is used once, so a circle of styles ends too.
                heirs.append(bases.pop(heirs[-1]))
            for at in reversed(range(len(heirs) - 1)):
                own[heirs[at]] = own.get(heirs[at + 1], {}) | own[heirs[at]]
        return own


def _shown(part: Element, paragraph: Element | None, styles: _Styles) -> str:
    run = part.getparent()
    look = styles.look(paragraph, "{*}pPr/{*}pStyle") | styles.look(run, "{*}rPr/{*}rStyle") | _own_look(run)
    if look.get("vanish", "off") not in _OFF:
        return ""
    return RAISE + _text(part) + LOWER if look.get("vertAlign") == "superscript" else _text(part)


def _own_look(owner: Element | None) -> Look:
    properties = None if owner is None else owner.find("{*}rPr")
    return (
        {} if properties is None else {name_of(one): _value(one) for one in properties.iterchildren(*_LOOKS)}
    )


def _text(part: Element) -> str:
    return _MARKS.get(name_of(part), part.text or "")


def _value(element: Element, attribute: str = "val") -> str:
    return next((str(value) for name, value in element.items() if str(name).endswith(attribute)), "")

"""The elements that a web page's own styles hide or raise."""

import re
from collections.abc import Iterator, Mapping
from typing import Literal

Look = Literal["hidden", "raised"]

_SHEET = re.compile(r"<style\b[^<>]*>(.*?)(?:</style|\Z)", re.DOTALL | re.IGNORECASE)
_COMMENT = re.compile(r"/\*.*?(?:\*/|\Z)|<!--|-->", re.DOTALL)
_HIDES = re.compile(r"display\s*:\s*none|visibility\s*:\s*hidden|mso-hide\s*:\s*all", re.IGNORECASE)
_SHOWS = re.compile(r"display\s*:\s*+(?!none)|visibility\s*:\s*visible", re.IGNORECASE)
_RAISES = re.compile(r"vertical-align\s*:\s*super", re.IGNORECASE)
_SIMPLE_SELECTOR = re.compile(r"\w*[.#][\w-]+")
_NAME = re.compile(r"[.#][\w-]+")
_WHOLE_PAGE = ("html", "body", "main")  # hidden only until a script has loaded


class Styles:
    """Only rules for one class or id count, and none whose class or id another rule may show again."""

    def __init__(self, page: str) -> None:
        self._looks: dict[str, Look] = {}
        self._shown: set[str] = set()
        for sheet in _SHEET.findall(page):
            for selectors, declarations, is_conditional in _rules(_COMMENT.sub(" ", sheet)):
                if _SHOWS.search(declarations):
                    self._shown.update(_NAME.findall(selectors))
                elif (look := _look(declarations)) and not is_conditional:
                    simple = filter(_SIMPLE_SELECTOR.fullmatch, map(str.strip, selectors.split(",")))
                    self._looks |= dict.fromkeys(simple, look)

    def look(self, tag: str, attributes: Mapping[str, str]) -> Look | None:
        if attributes.get("hidden", "until-found") != "until-found":
            return "hidden"
        if tag in _WHOLE_PAGE:
            return None
        if look := _look(style := attributes.get("style", "")):
            return look
        if not self._looks:
            return None
        names = [
            *(f".{name}" for name in attributes.get("class", "").split()),
            f"#{attributes.get('id', '')}",
        ]
        look = next(
            filter(None, (self._looks.get(one) for name in names for one in (name, tag + name))), None
        )
        is_shown = _SHOWS.search(style) or not self._shown.isdisjoint(names)
        return None if look == "hidden" and is_shown else look


def _look(declarations: str) -> Look | None:
    return "hidden" if _HIDES.search(declarations) else "raised" if _RAISES.search(declarations) else None


def _rules(sheet: str) -> Iterator[tuple[str, str, bool]]:
    """Each rule's selectors and declarations, and whether it stands in another, such as `@media print`."""
    opened: list[str] = []
    for text, brace in re.findall(r"([^{}]*)([{}]|\Z)", sheet):
        if brace == "{":
            opened.append(text.rpartition(";")[2])
        elif opened:
            yield opened.pop(), text, bool(opened)

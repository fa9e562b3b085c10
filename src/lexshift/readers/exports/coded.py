"""Corpora that were prepared for Alceste, IRaMuTeQ or Lexico, with variables above each text."""

import re
from collections.abc import Iterable, Iterator

from lexshift.readers.exports.layout import Article, Layout, Lines, between, filled

_STARRED = r"(?:\*{4}|\d{4,8})(?: +\*[^\s*]+)+"
_STARTS = re.compile(rf"{_STARRED}|\*{{4}}(?: \*\w.*)?")
_THEME = re.compile(r"-\*\w\S*")
_KEY = re.compile(r"<([^\W\d]\w{0,40}) ?= ?([^<>=]{1,200})>")
_MOST_KEYS = 50
_PAGE_KEY = re.compile(r"e?(?:p|pg|page|pag)|l|ligne|line", re.IGNORECASE)


def _starred_text(lines: Lines) -> Article | None:
    """`**** *year_1991 *paper_gazette`, and then the text."""
    if not lines or not _STARTS.fullmatch(lines[0]) or " *" not in lines[0]:
        return None
    variables = (variable.strip().partition("_") for variable in lines[0].split(" *")[1:])
    cells = dict(
        ("year", name) if re.fullmatch(r"\d{4}", name + value) else (name, value or name)
        for name, _, value in variables
    )
    return Article(cells, ["" if _THEME.fullmatch(line) else line for line in lines[1:]])


def _keyed_parts(lines: Iterable[str]) -> Iterator[Lines]:
    """A key such as `<year=1793>` holds until it is given again, so each part starts with all that hold."""
    keys: dict[str, str] = {}
    text: Lines = []
    for line in lines:
        at, rest = 0, ""
        for key in _KEY.finditer(line):
            rest, at = rest + line[at : key.start()], key.end()
            if not _PAGE_KEY.fullmatch(key[1]) and (key[1] in keys or len(keys) < _MOST_KEYS):
                if filled(text := [*text, rest.strip()]):
                    yield ["".join(keys.values()), *text]
                keys[key[1]], text, rest = key[0], [], ""
        if (rest := (rest + line[at:]).replace("§", "").strip()) or not at:
            text.append(rest)
    yield ["".join(keys.values()), *text]


def _keyed_text(lines: Lines) -> Article | None:
    cells = {name: value.strip("\"' ") for name, value in _KEY.findall(lines[0])}
    return Article(cells, lines[1:]) if cells else None


STARRED = Layout(
    "Alceste or IRaMuTeQ", rf"{_STARRED}", between(starts=_STARTS), _starred_text, is_download=False
)
KEYED = Layout("Lexico", _KEY.pattern, _keyed_parts, _keyed_text, is_download=False)

"""Factiva's full articles, with or without the codes of their fields."""

import re
from itertools import pairwise

from lexshift.readers.exports.layout import (
    COPYRIGHT,
    Article,
    Layout,
    Lines,
    between,
    count_stops,
    date_line,
    ends_sentence,
    filled,
    first,
    headline,
    is_prose,
    pattern,
)

_ID = r"(?:AN )?(?:do[ck]umento?|документ) (?=\w{0,20}\d{6})[a-z\d]{12,30}"
_WORDS = r"(?:WC )?\d[\d,. ]{0,8} (?:words|mots|wörter|palabras|parole|palavras|woorden|слов\w?)"
_IS_ID, _IS_WORDS = pattern(_ID), pattern(_WORDS)
_CODE = re.compile(
    r"(SE|HD|BY|CR|WC|PD|ET|SN|SC|NGC|GC|ED|PG|VOL|LA|CY|CLM"
    r"|LP|TD|CX|CT|RF|ART|CO|IN|NS|RE|IPC|IPD|PUB|AN)(?: (.*))?"
)
_CODED_VALUE = re.compile(r"(?:CO|IN|NS|RE) \w+ ?: |(?:IPC|IPD|RF|CX|CT|PUB|ART) |AN Do[ck]ument")
_KEYS = {"HD": "title", "BY": "author", "PD": "date", "SN": "source", "SE": "section", "LA": "language"}
_LANGUAGE = pattern(
    r"english|anglais|englisch|french|français|französisch|german|allemand|deutsch|spanish|espagnol|spanisch"
    r"|español|italian[o]?|italien(?:isch)?|portuguese|português|dutch|nederlands|russian|русский|swedish"
    r"|danish|norwegian|finnish|polish|czech|hungarian|turkish|catalan|arabic|japanese|korean|chinese.{0,15}"
)
_RIGHTS = pattern(r".{0,80}(?:copyright|©|\(c\))|(?-i:(?:[A-Z&]\S* ){1,8})(?:19|20)\d\d\.?$")
_TIME = pattern(r"\d\d?:\d\d.{0,10}")
_LINES_TO_RIGHTS = 6
_NAME_OF_SITE = ("Factiva", "Dow Jones", "Factiva Dow Jones")
_TITLE_LINES, _HEADER_LINES, _PUBLISHER_WORDS, _LONGEST_TITLE = 4, 12, 8, 150


def _article(lines: Lines) -> Article | None:
    """The title, the author, the number of words, the date, the source, its code, the text, and an id."""
    lines = [line for line in lines if line not in _NAME_OF_SITE]
    if not lines or not _IS_ID.fullmatch(lines[-1]):
        return None
    if any(line[:3] in ("PD", "PD ") for line in lines) and any(line[:3] in ("SN", "SN ") for line in lines):
        return _by_codes(lines)
    own = filled(lines[:-1])
    pairs = pairwise(own)
    dated = [after for at, after in pairs if _IS_WORDS.fullmatch(lines[at]) and date_line(lines[after])]
    if not dated:
        return None
    place = own.index(dated[-1])  # A table of contents may come first.
    top = _top(lines, own[: place - 1])
    below = [at for at in own[place + 1 : place + _HEADER_LINES] if not _TIME.fullmatch(lines[at])]
    cells = headline([lines[at] for at in top]) | {"date": date_line(lines[dated[-1]])}
    cells["source"] = lines[below[0]] if below else ""
    cells["language"] = next((lines[at] for at in below if _LANGUAGE.fullmatch(lines[at])), "")
    text = lines[_header_end(lines, below) + 1 if below else -1 : -1]
    return Article(cells, _without_publisher(text), lines[: min(top, default=own[place - 1])])


def _top(lines: Lines, above: list[int]) -> list[int]:
    """The lines of the section, title and author. A cover page, or its copyright line, may precede them."""
    foreign = [n for n, at in enumerate(above[:-1]) if COPYRIGHT.match(lines[at]) or _is_paragraph(lines[at])]
    top = above[max(foreign, default=-1) + 1 :]
    return top if len(top) <= _TITLE_LINES else top[-2:]


def _is_paragraph(line: str) -> bool:
    return is_prose(line) and (count_stops(line) > 1 or len(line) > _LONGEST_TITLE)


def _header_end(lines: Lines, below: list[int]) -> int:
    """The copyright line, which follows the language."""
    texts = [lines[at] for at in below]
    end = first(texts, _LANGUAGE.fullmatch, 1)
    if end is None:
        end = first(texts[:_LINES_TO_RIGHTS], _RIGHTS.match, 1) or 0
    elif any(map(_RIGHTS.match, texts[end + 1 : end + 2])):
        end += 1
    while any(map(COPYRIGHT.match, texts[end + 1 : end + 2])):
        end += 1
    return below[end]


def _without_publisher(text: Lines) -> Lines:
    """The publisher's name may stand below the last sentence, without a label."""
    own = filled(text)
    if (
        len(own) < 2
        or not ends_sentence(text[own[-2]])
        or len((last := text[own[-1]]).split()) > _PUBLISHER_WORDS
    ):
        return text
    is_name = last[0].isupper() and (
        not ends_sentence(last) or last.endswith(("Inc.", "Ltd.", "Co.", "S.A."))
    )
    return text[: own[-1]] if is_name or COPYRIGHT.match(last) else text


def _by_codes(lines: Lines) -> Article:
    """A code stands on a line of its own, or before its value. There, the text may start a line with `IN`."""
    are_apart = "PD" in lines
    fields: dict[str, Lines] = {"": []}
    code = ""
    for line in lines:
        found = _CODE.fullmatch(line)
        if found and found[2] and (are_apart or (code in ("LP", "TD") and not _ends_text(line))):
            found = None
        if found:
            code, line = found[1], found[2] or ""
        fields.setdefault(code, []).append(line)
    cells = {key: " ".join(filter(None, fields.get(code, []))) for code, key in _KEYS.items()}
    return Article(cells, [*fields.get("LP", []), "", *fields.get("TD", [])], fields[""])


def _ends_text(line: str) -> bool:
    return line.startswith("TD ") or bool(
        _CODED_VALUE.match(line) and not is_prose(line) and not _is_running(line)
    )


def _is_running(line: str) -> bool:
    return line.startswith(("PUB ", "ART ", "CT ")) and line.split()[1].islower()


LAYOUT = Layout("Factiva", f"{_ID}|{_WORDS}$", between(ends=_IS_ID), _article)

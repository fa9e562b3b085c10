"""What the layouts of exports have in common: marks between articles, labelled lines, dates and headlines."""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from itertools import groupby
from typing import NamedTuple

from lexshift.readers import dates

Lines = list[str]
"""Lines with single spaces. A blank one ends a paragraph, but a PDF has none."""


class Article(NamedTuple):
    """`outside` has the lines around it that are neither its text nor its labels: a cover page, say."""

    cells: dict[str, str]
    text: Lines
    outside: Sequence[str] = ()


class Layout(NamedTuple):
    """A text may have this layout only if one of its lines starts as `sign` does.

    `parts` cuts the text into the lines of each article, and `article` gives None for lines that are none.
    """

    name: str
    sign: str
    parts: Callable[[Iterable[str]], Iterator[Lines]]
    article: Callable[[Lines], Article | None]
    is_download: bool = True


def pattern(written: str) -> re.Pattern[str]:
    return re.compile(written, re.IGNORECASE)


def label(*names: str) -> re.Pattern[str]:
    """A line that starts with one of these names and a colon. The rest is the group `value`."""
    return pattern(rf"(?:{'|'.join(names)}) ?: ?(?P<value>.*)")


COPYRIGHT = pattern(
    r"(?:copyright ?:? ?)?(?:©|\(c\) ?(?:copyright )?\d{4})|copyright ?:? ?(?:\(c\)|\d{4})"
    r"|.{0,150}(?:all rights reserved|tous droits r[ée]serv[ée]s|alle rechte vorbehalten)\.?$"
)
COVER = pattern(
    r"(?:job number|auftragsnummer|num[ée]ro d[eu] (?:job|tâche|travail)|client/matter|citation style"
    r"|(?:download|print) request|suchbegriffe|termes de recherche) ?:|report information from proquest"
    r"|(?:contact proquest|search (?:summary|strategy)|zusammenfassung der suche"
    r"|(?:résumé|récapitulatif) de (?:la )?recherche)$"
)
"""A line near the top of a cover page, or of the page that sums up the search."""
ANY_LABEL = re.compile(r"[^\W\d][\w /()'’-]{1,40}:(?: |$)")
PAGE_NUMBER = pattern(r"(?:page|seite|página|pagina) \d+(?: (?:of|von|de|sur|van) \d+)?(?: ©.*)?")
_WORD, _DAY, _YEAR = r"[^\W\d_]{3,10}\.?", r"\d\d?(?:\.|er|º|st|nd|rd|th)?", r"(?:1[6-9]|20)\d\d"
_DATE = re.compile(
    rf"\b(?:{_DAY} (?:de )?{_WORD},? (?:de )?{_YEAR}|{_WORD} {_DAY},? {_YEAR}|{_YEAR}-\d\d-\d\d"
    rf"|\d\d?[./]\d\d?[./]{_YEAR}|{_YEAR} ?年 ?\d\d? ?月)(?!\d)"
)
_MONTH = re.compile(rf"(?:{_WORD}(?: ?[/-] ?{_WORD})?,? )?{_YEAR}")
_WEEKDAY = re.compile(r"(?:[^\W\d]{3,12}\.?,? (?:den |le )?)?")
_ENDS_SENTENCE = re.compile(r"[.!?。…][\"”’»)]*$")
_STOP = re.compile(r"[^\W\d_A-Z]{2}[.!?][\"”’»)]*(?: |$)|。")
_SMALL_WORD = re.compile(r"(?<!\S)[^\W\dA-Z]+\b")
_BYLINE = re.compile(r"(?:By|BY|Von|VON|Par|Por|Door|Di) (?=[A-ZÀ-Þ])")
_LINES_OF_A_LABEL, _LONGEST_CAPTION = 40, 1500


def between(
    starts: re.Pattern[str] | None = None, ends: re.Pattern[str] | None = None
) -> Callable[[Iterable[str]], Iterator[Lines]]:
    """Cuts before each line that `starts` an article, and after each that `ends` one."""

    def parts(lines: Iterable[str]) -> Iterator[Lines]:
        part: Lines = []
        for line in lines:
            if starts and starts.fullmatch(line):
                yield part
                part = []
            part.append(line)
            if ends and ends.fullmatch(line):
                yield part
                part = []
        yield part

    return parts


def first(lines: Sequence[str], test: Callable[[str], object], start: int = 0) -> int | None:
    return next((at for at in range(start, len(lines)) if test(lines[at])), None)


def filled(lines: Sequence[str], start: int = 0, stop: int | None = None) -> list[int]:
    """The indices of the lines that are not blank."""
    return [at for at in range(start, len(lines) if stop is None else stop) if lines[at]]


def date_in(line: str) -> str:
    """The day, month and year in a line, as they are written there."""
    found = _DATE.search(line[:300])
    return found[0] if found and dates.year_of(found[0]) is not None else ""


def date_line(line: str) -> str:
    """The date of a line that gives one and little else, such as `March 4, 1991 Monday` or `Spring 1991`."""
    if _MONTH.fullmatch(line):
        return line
    date = date_in(line) if len(line) < 120 else ""
    return date if date and _WEEKDAY.fullmatch(line[: line.index(date)]) else ""


def ends_sentence(line: str) -> bool:
    return bool(_ENDS_SENTENCE.search(line[-8:]))


def count_stops(line: str) -> int:
    return len(_STOP.findall(line))


def is_prose(line: str) -> bool:
    """Whether a line has the end of a sentence, and not just names such as `Acme Inc.`."""
    return bool(_STOP.search(line)) and len(_SMALL_WORD.findall(line, 0, 500)) > 2


def cells_in(lines: Iterable[str], labels: Mapping[str, re.Pattern[str]]) -> dict[str, str]:
    """Each key's value, from the first line that has its label."""
    cells: dict[str, str] = {}
    for line in lines:
        for key, names in labels.items() if ":" in line else ():
            if key not in cells and (found := names.match(line)):
                cells[key] = found["value"]
    return cells


def headline(lines: Sequence[str]) -> dict[str, str]:
    """Tell the section, title and author apart, where they stand in this order and only the title is sure."""
    if not lines:
        return {}
    byline = first(lines, _BYLINE.match, 1)
    at = max(range(byline or len(lines)), key=lambda at: len(lines[at]))
    title = lines[at:byline] if byline else lines[at : at + 1]
    author = " ".join(lines[at + len(title) :])
    return {"section": " ".join(lines[:at]), "title": " ".join(title), "author": _BYLINE.sub("", author, 1)}


def trailer_start(lines: Lines, sure: re.Pattern[str], likely: re.Pattern[str]) -> int:
    """Where the labels below an article's text begin.

    No text has a line like `sure`. A `likely` one counts only among other labels, since a text may quote it.
    """
    found = first(lines, sure.match)
    start, n_unlabelled = len(lines) if found is None else found, 0
    for at in reversed(range(start)):
        line = lines[at]
        if COPYRIGHT.match(line) or (likely.match(line) and not is_prose(line)):
            start, n_unlabelled = at, 0
        elif ANY_LABEL.match(line) and not is_prose(line):
            n_unlabelled = 0
        elif line:
            n_unlabelled += 1
        if n_unlabelled and (not line or ends_sentence(line) or n_unlabelled > _LINES_OF_A_LABEL):
            break
    return start


def below_labels(trailer: Lines, sure: re.Pattern[str]) -> Lines:
    """The paragraphs of prose below the labels, if they are too long for a caption or a correction."""
    last = max((at for at, line in enumerate(trailer) if sure.match(line)), default=len(trailer))
    paragraphs = (list(lines) for is_filled, lines in groupby(trailer[last:], bool) if is_filled)
    unlabelled = (
        lines for lines in paragraphs if not ANY_LABEL.match(lines[0]) and any(map(is_prose, lines))
    )
    below = [line for lines in unlabelled for line in (*lines, "")]
    return below if sum(map(len, below)) > _LONGEST_CAPTION else []


def without_title(text: Lines, title: str) -> Lines:
    """A PDF repeats the title on each further page, and cuts a long one short."""
    return [
        line
        for line in text
        if not (title and line == title)
        and not (len(line) > 30 and line.endswith("...") and title.startswith(line.rstrip(". ")))
    ]

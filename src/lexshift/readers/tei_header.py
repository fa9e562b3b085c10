"""What a TEI header says about a work: its title, author and dates."""

import re
from collections.abc import Iterator, Sequence
from itertools import takewhile
from typing import NamedTuple

from lexshift.readers import dates
from lexshift.readers.markup import Element, defined_text
from lexshift.readers.prose import Prose
from lexshift.readers.tei_text import name_of

_DATE_ATTRIBUTES = ("when", "when-iso", "from", "notBefore", "value", "to", "notAfter")
_DATED_PARTS = ("creation", "correspAction", "sourceDesc", "settingDesc", "listEvent")
_ABOUT_OTHER_THINGS = {
    *("author", "editor", "respStmt", "person", "persName", "org", "place", "title", "note", "notesStmt"),
    *("series", "seriesStmt", "availability", "provenance", "acquisition", "binding", "additional"),
    *("correspContext", "revisionDesc", "event"),
}
"""A date inside one of these is that of a person's life, say, or of what later became of the source."""
_WORK_EVENT = re.compile("writ|creat|compos|print|publi|premiere|first", re.IGNORECASE)
_RANKS = ("first|original", "creation|written|origdate|sent", "setting", "")
"""Words in a date's types and surroundings. The date that matches the earliest pattern is the work's."""
_XML = "{http://www.w3.org/XML/1998/namespace}"


class _Date(NamedTuple):
    rank: int
    year: int
    kind: str
    written: str


_NOT_THE_WORK = len(_RANKS)
"""The rank of a date on which the file, or another digital edition, was published."""


def header_cells(work: Element, headers: Sequence[Element], name: str, prose: Prose) -> dict[str, str]:
    """A work's metadata by column, from its own header and then those of the corpora around it."""
    cells = {"id": work.get(f"{_XML}id", ""), "language": work.get(f"{_XML}lang", "")}
    for header in reversed(headers):
        for element in header.iter("*"):
            element.tag = name_of(element)
        cells |= {column: cell for column, cell in _description(header).items() if cell}
    by_header = [list(_dates_in(header)) for header in headers]
    dated = (found for found in by_header if any(date.rank < _NOT_THE_WORK for date in found))
    return cells | _date_cells(next(dated, by_header[0] if headers else []), name, prose)


def _description(header: Element) -> dict[str, str]:
    languages = (language.get("ident", "") for language in header.iterfind(".//langUsage/language"))
    return {
        "title": _text(header.find(".//titleStmt/title")) or _text(header.find(".//sourceDesc//title")),
        "author": "; ".join(map(_text, header.findall(".//titleStmt/author")))
        or _text(header.find(".//sourceDesc//author")),
        "language": next(languages, ""),
        "keywords": "; ".join(map(_text, header.findall(".//keywords/term"))),
        **{name_of(part): part.get("key") or _text(part) for part in header.iterfind(".//textDesc/*")},
    }


def _text(element: Element | None) -> str:
    """The words in an element. A space parts the text of its children, such as a forename and a surname."""
    if element is None:
        return ""
    if not name_of(element):
        return defined_text(element) or ""
    children = ((f" {_text(one)} " if name_of(one) else _text(one)) + (one.tail or "") for one in element)
    return " ".join("".join([element.text or "", *children]).split())


def _dates_in(header: Element) -> Iterator[_Date]:
    for element in header.iter("date", "origDate", "event"):
        path = [*takewhile(lambda above: above is not header, element.iterancestors())]
        tag, tags = name_of(element), ["teiHeader", *map(name_of, reversed(path))]
        if _ABOUT_OTHER_THINGS.intersection(tags):
            continue
        if tag == "event" and not _WORK_EVENT.search(element.get("type", "")):
            continue
        written = next(filter(None, map(element.get, _DATE_ATTRIBUTES)), None) or _text(element)
        if (year := dates.year_of(written[:100])) is None:
            continue
        part = next((one for one in tags if one in (*_DATED_PARTS, "publicationStmt")), tags[-1])
        types = [one.get("type", "") for one in (element, *path)]
        edition = types[0] + next(filter(None, types[1:]), "")  # A digital source may cite its original.
        rank = _NOT_THE_WORK
        if part in _DATED_PARTS and not re.search("digital|electronic|access", edition, re.IGNORECASE):
            said = " ".join([*types, part, tag]).lower()
            rank = next(number for number, words in enumerate(_RANKS) if re.search(words, said))
        kind = next(filter(None, types), tag if tag == "origDate" else part)
        yield _Date(rank, year, part if part == "publicationStmt" else kind, written)


def _date_cells(found: Sequence[_Date], name: str, prose: Prose) -> dict[str, str]:
    """Each date under the name of its kind, and the date of the work under `date`."""
    remarks, column = prose.remarks, prose.reading.date_column
    cells = {date.kind: date.written for date in reversed(found)}
    subject = f"{name} ({', '.join(dict.fromkeys(f'{date.kind} {date.written}' for date in found))})"
    if column:
        remarks.found("Dates", f"the header's {column}")
    if not (own := [date for date in found if date.rank < _NOT_THE_WORK]):
        if found and not column:
            remarks.tell("The header dates only the digital edition, not the work", subject, about_dates=True)
        return cells
    best = min(own)
    if not column:
        remarks.found("Dates", f"the header's {best.kind}")
    if not column and len({date.year for date in own}) > 1:
        # If the header does not say which of its dates is the work's, taking the earliest is a guess.
        say = remarks.add if best.rank == len(_RANKS) - 1 else remarks.tell
        remark = f"Of the header's dates, {best.kind} was taken (choose another with --date-column)"
        say(remark, subject, about_dates=True)
    return cells | {best.kind: best.written, "date": best.written}

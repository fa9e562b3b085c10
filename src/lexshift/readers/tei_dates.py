"""Which of the dates in a TEI header is the work's own."""

import re
from collections.abc import Iterator, Mapping, Sequence
from enum import IntEnum
from itertools import takewhile
from typing import NamedTuple

from lexshift.readers import dates
from lexshift.readers.document import Document, column_key
from lexshift.readers.markup import Element
from lexshift.readers.prose import Prose
from lexshift.readers.tei_header import text_of
from lexshift.readers.tei_text import name_of

_DATE_ATTRIBUTES = ("when", "when-iso", "from", "notBefore", "value", "to", "notAfter")
_DATED_PARTS = ("creation", "correspAction", "sourceDesc", "settingDesc", "listEvent")
_ABOUT_OTHER_THINGS = {
    *("author", "editor", "respStmt", "person", "persName", "org", "place", "title", "note", "notesStmt"),
    *("series", "seriesStmt", "availability", "provenance", "acquisition", "binding", "additional"),
    *("correspContext", "revisionDesc", "event"),
}
"""A date inside one of these is that of a person's life, say, or of what later became of the source."""
_OF_THE_WORK = re.compile(r"first|princeps|orig(?!inal.?source)|writ|creat|compos|premi[eè]re|sent|recording")
_OF_AN_EVENT = re.compile(r"^(?:first|writ|creat|compos|premi[eè]re|print|publi|perform)")
_OF_THE_COPY = re.compile(r"(?:original|print).?source|copy.?text|reprint")
_OF_THE_FILE = re.compile("digital|electronic|access")
_GREGORIAN = re.compile("^$|greg|jul", re.IGNORECASE)


class _Rank(IntEnum):
    """What a date is of, from the likeliest to be the work's."""

    WORK = 0  # its writing, sending, first print or premiere
    SITTING = 1  # the setting of something that was spoken
    SOURCE = 2  # an edition, of which the header does not say whether it is the first
    SETTING = 3  # which may be a story's time
    COPY = 4  # an edition that is marked as merely the one that was transcribed
    FILE = 5


class _Date(NamedTuple):
    rank: _Rank
    year: int
    kind: str
    written: str


class Dating:
    """A work's dates, from its own header or else from that of the nearest corpus around it.

    `cells` has each date under the name of its kind, and the work's under `date`. `years` has those that
    are not the file's own, by kind. `doubt` says why the work has no date.
    """

    def __init__(self, headers: Sequence[Element], name: str, prose: Prose) -> None:
        by_header = [list(_dates_in(header)) for header in headers]
        dated = (found for found in by_header if any(date.rank < _Rank.FILE for date in found))
        self._found = found = next(dated, by_header[0] if headers else [])
        self._name, self._prose = name, prose
        self._best = min((date for date in found if date.rank < _Rank.COPY), default=None)
        in_order = sorted(found, reverse=True)
        self.cells = {date.kind: date.written for date in in_order}
        self.cells |= {"date": self._best.written} if self._best else {}
        self.years: Mapping[str, int] = {one.kind: one.year for one in in_order if one.rank < _Rank.FILE}
        wanted = column_key(prose.reading.date_column or "date")
        self.date = next((cell for kind, cell in self.cells.items() if column_key(kind) == wanted), "")
        self.doubt = ""
        if not self.date and (copy := min((one for one in found if one.rank is _Rank.COPY), default=None)):
            self.doubt = (
                f"its header dates only the edition that was transcribed, {copy.written}, "
                f"which --date-column {copy.kind} takes"
            )

    def report(self, document: Document) -> None:
        """Say which date was taken, once `document` has its final one: a sheet or a name may replace ours."""
        remarks, reading, best = self._prose.remarks, self._prose.reading, self._best
        every = ", ".join(dict.fromkeys(f"{date.kind} {date.written}" for date in self._found))
        subject = f"{self._name} ({every})"
        if not self.date:
            if self._found and not reading.date_column and (document.year is None or not reading.metadata):
                edition = "edition that was transcribed" if self.doubt else "digital edition"
                remarks.tell(f"The header dates only the {edition}, not the work", subject, about_dates=True)
        elif document.date is self.date:  # A sheet's date may be equal to it, and is still the sheet's.
            remarks.found("Dates", f"the header's {reading.date_column or (best and best.kind)}")
            if best and not reading.date_column:
                self._explain(best, subject)

    def _explain(self, best: _Date, subject: str) -> None:
        remarks = self._prose.remarks
        if best.rank is _Rank.SETTING:
            remarks.add("Dated by the header's setting, which may be a story's", subject, about_dates=True)
        elif len({one.year for one in self._found if one.rank < _Rank.FILE}) > 1:
            # It is a guess if no date is marked as the work's, or if an edition is older than the work.
            editions = (one for one in self._found if one.rank is _Rank.SOURCE and best.rank is _Rank.WORK)
            is_guess = best.rank is _Rank.SOURCE or any(one.year < best.year for one in editions)
            say = remarks.add if is_guess else remarks.tell
            remark = f"Of the header's dates, {best.kind} was taken (choose another with --date-column)"
            say(remark, subject, about_dates=True)


def _dates_in(header: Element) -> Iterator[_Date]:
    is_spoken = next(header.iter("recordingStmt", "meeting"), None) is not None
    for element in header.iter("date", "origDate", "event"):
        path = [*takewhile(lambda above: above is not header, element.iterancestors())]
        tag, tags = name_of(element), ["teiHeader", *map(name_of, reversed(path))]
        types = [one.get("type", "") for one in (element, *path)]
        if _ABOUT_OTHER_THINGS.intersection(tags):
            continue
        if tag == "event" and not _OF_AN_EVENT.search(types[0].lower()):
            continue
        written = next(filter(None, map(element.get, _DATE_ATTRIBUTES)), "")
        if not written and _GREGORIAN.search(element.get("calendar", "")):  # Attributes are always Gregorian.
            written = text_of(element)
        if (year := dates.year_of(written[:100])) is None:
            continue
        part = next((one for one in tags if one in (*_DATED_PARTS, "publicationStmt")), tags[-1])
        kind = next(filter(None, types), tag if tag == "origDate" else part)
        rank = _rank(tag, tags, part, types) if part in _DATED_PARTS else _Rank.FILE
        rank = _Rank.SITTING if rank is _Rank.SETTING and is_spoken else rank
        yield _Date(rank, year, part if part == "publicationStmt" else kind, written)


def _rank(tag: str, tags: Sequence[str], part: str, types: Sequence[str]) -> _Rank:
    """`types` are the date's own and then those around it."""
    # Only the nearest edition counts, since a digital source may cite its original.
    own, edition = types[0].lower(), next(filter(None, types[1:]), "").lower()
    if tag == "event" or (_OF_THE_WORK.search(own) and not _OF_THE_FILE.search(own)):
        return _Rank.WORK
    if _OF_THE_FILE.search(own + edition):
        return _Rank.FILE
    if _OF_THE_WORK.search(" ".join([edition, tag, *tags]).lower()) or own == "print":
        return _Rank.WORK
    if part == "settingDesc":
        return _Rank.SETTING
    return _Rank.COPY if _OF_THE_COPY.search(own + edition) else _Rank.SOURCE

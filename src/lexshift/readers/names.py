"""Find a year in a file's path, without mistaking catalogue numbers, serial numbers or random names."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from typing import NamedTuple
from urllib.parse import unquote

from lexshift.errors import listed
from lexshift.readers import dates
from lexshift.readers.calendars import in_ascii_years
from lexshift.readers.document import column_key, date_key
from lexshift.readers.options import Reading
from lexshift.readers.patterns import UserPattern

LIKELY_YEARS = range(1450, 2050)
"""Outside these, a number in a name is more often a catalogue's than a year."""

_MONTH, _DAY = r"(?:0[1-9]|1[0-2])", r"(?:0[1-9]|[12]\d|3[01])"
_WITH_EDITION = re.compile(rf"(?<!\d)((?:1[89]|20)\d\d{_MONTH}{_DAY})\d{{1,3}}(?!\d)")
_WHOLE_DATE = re.compile(
    rf"(?<!\d)(?:{dates.YEAR}([-_.]){_MONTH}\2{_DAY}|{_DAY}([-_.]){_DAY}\3{dates.YEAR})(?!\d)"
)
_RANDOM = re.compile(
    r"(?<![a-z\d])(?:[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}"
    r"|(?=(?:\d*[a-f]+\d+[a-f]+\d|[a-f]*\d+[a-f]+\d+[a-f]))[\da-f]{8,})(?![a-z\d])",
    re.IGNORECASE,
)
_WORD_OR_NUMBER = re.compile(r"([^\W\d_]+)|\d+")
_ONLY_A_DATE = re.compile(rf"{dates.YEAR}(?:s|[-–_]{dates.YEAR}|((?:-\d\d){{1,2}}))?")
_NAMED_SPAN = re.compile(rf"{dates.YEAR}(?:s|[-–_]{dates.YEAR})(?:\.\w+)*")
_SERIAL_SHARE = 0.2
_LONGEST_SPAN = 150

Slot = tuple[bool, str, int, int]
"""A number's place in a name: whether the name is a file's, the word before, its index, and of how many."""


class NameDate(NamedTuple):
    """A year, or the reason why the numbers in a name gave no year."""

    year: int | None = None
    doubt: str = ""


def folder_columns(path: str) -> dict[str, str]:
    """The columns that folders such as `year=1960` stand for, as Parquet's writers make them."""
    parts = (folder.partition("=") for folder in path.split("/")[:-1])
    return {name: unquote(value) for name, equals, value in parts if name and equals}


class Names:
    """Dates files by their paths. It needs all the `paths`, since one name cannot show what a number means.

    A number is a serial number if other names have numbers in the same position that cannot be years.
    Beside `letter0001`, for example, `letter2015` gets no year.
    """

    def __init__(self, paths: Iterable[str], reading: Reading) -> None:
        self._date_column = reading.date_column
        self._pattern = UserPattern(reading.date_pattern, "--date-pattern") if reading.date_pattern else None
        total, no_year = Counter[Slot](), Counter[Slot]()
        for part, is_file in {part for path in paths for part in _parts(path)}:
            for slot, digits in _numbers(part, is_file):
                total[slot] += 1
                is_unknown = digits in ("0000", "9999")
                no_year[slot] += len(digits) > 2 and not is_unknown and not dates.IN_TEXT.fullmatch(digits)
        self._serial = {slot for slot, times in total.items() if no_year[slot] >= _SERIAL_SHARE * times}

    def date_of(self, path: str) -> NameDate:
        if self._pattern:
            if not (match := self._pattern.search(path)):
                return NameDate(doubt="--date-pattern does not match its name")
            written = match.groupdict().get("year") or next(filter(None, match.groups()), match[0])
            year = dates.year_of(written)
            return NameDate(year, "" if year else f"--date-pattern finds {written!r}, which is no date")
        columns = {column_key(name): value for name, value in folder_columns(path).items()}
        if key := date_key(list(columns), self._date_column):
            return NameDate(dates.year_of(columns[key]))
        parts, doubt = _parts(path), ""
        for index, (part, is_file) in enumerate(parts):
            if len(whole := {int(first or last) for first, _, _, last in _WHOLE_DATE.findall(part)}) == 1:
                return NameDate(whole.pop())
            found = self._year_in(part, is_file)
            if found.year is not None:
                return _beside_folders(found, [folder for folder, _ in parts[index + 1 :]])
            doubt = doubt or found.doubt
        return NameDate(doubt=doubt)

    def _year_in(self, part: str, is_file: bool) -> NameDate:
        if (year := dates.year_with_era(part)) is not None:
            return NameDate(year)
        numbers = list(_numbers(part, is_file))
        like_years = [(slot, digits) for slot, digits in numbers if dates.IN_TEXT.fullmatch(digits)]
        kept = [digits for slot, digits in like_years if slot not in self._serial]
        years = list(dict.fromkeys(int(digits[:4]) for digits in [d for d in kept if len(d) >= 8] or kept))
        if len(years) == 1 or (
            len(years) == 2 and dates.SPAN.search(part) and years[1] - years[0] <= _LONGEST_SPAN
        ):
            if years[0] in LIKELY_YEARS or _NAMED_SPAN.fullmatch(part):
                return NameDate(years[0])
            return NameDate(years[0], f"{years[0]} may be a catalogue's number")
        if len(numbers) > 1:
            return NameDate(doubt=f"its name holds several numbers: {listed([n for _, n in numbers])}")
        return NameDate(doubt=f"{like_years[0][1]} seems to be a serial number" if like_years else "")


def _parts(path: str) -> list[tuple[str, bool]]:
    """The file's name and then its folders', without random strings, and whether each is the file's."""
    parts = map(in_ascii_years, reversed(path.split("/")))
    return [(_WITH_EDITION.sub(r"\1", _RANDOM.sub(" ", part)), not index) for index, part in enumerate(parts)]


def _numbers(part: str, is_file: bool) -> Iterator[tuple[Slot, str]]:
    word, numbers = "", []
    for found in _WORD_OR_NUMBER.finditer(part.lower()):
        if found[1]:
            word = found[1]
        else:
            numbers.append((word, found[0]))
    return (((is_file, word, index, len(numbers)), digits) for index, (word, digits) in enumerate(numbers))


def _beside_folders(found: NameDate, folders: list[str]) -> NameDate:
    """Check a name's year against the nearest folder that is named by a date. A doubtful year needs one."""
    year = found.year or 0
    if not (folder := next(filter(None, map(_ONLY_A_DATE.fullmatch, folders)), None)):
        return NameDate(doubt=found.doubt) if found.doubt else found
    first = int(folder[1])
    length = 1 if folder[3] else next(size for size in (100, 50, 25, 10, 5, 1) if first % size == 0)
    if first <= year <= int(folder[2] or first + length - 1):
        return NameDate(year)
    if first in LIKELY_YEARS and year not in LIKELY_YEARS:
        return NameDate(first)
    return NameDate(doubt=f"its name says {year}, but its folder says {folder[0]}")

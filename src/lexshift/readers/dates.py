"""Find the year in a date as people write it. Years before Christ are negative."""

import re
from datetime import UTC, date, datetime, timedelta
from functools import lru_cache

_LAST_YEAR = 2199
YEAR = r"(1\d{3}|2[01]\d\d)"
_MONTH, _DAY = r"(?:0[1-9]|1[0-2])", r"(?:[0-2]\d|3[01])"
IN_TEXT = re.compile(rf"(?<!\d){YEAR}(?:{_MONTH}(?:{_DAY}(?:\d{{4}}|\d{{6}})?)?)?(?!\d)")
SPAN = re.compile(rf"(?<!\d){YEAR}\s*(?:[-–/_]|to)\s*{YEAR}(?!\d)")
_ISO = re.compile(r"([-+]?\d{4})-\d\d-\d\d(?!\d)")
_TIME = re.compile(r"(?<![\d:])\d\d?:\d\d(?::\d\d(?:[.,]\d+)?)?(?:\s*(?:GMT|UTC)?[-+]\d\d:?\d\d)?")
_NUMBER = re.compile(r"([-+]?\d{1,13})(?:[.,]0+)?")
_FRACTION = re.compile(r"(\d{4,10})(?:\.|(?<=\d{5}),)\d+")
_RANGE = re.compile(r"[\[(]?(-\d{1,4}|\d{3,4}|(?<=\[)\d\d?)\s*(?:[-–/,;]|to|\.\.)\s*(-?\d{1,4})[\])]?")
_THOUSANDS = re.compile(r"[12][,.'’\s]\d{3}(?:[.,]0+)?")
_ERA = re.compile(r"(?<!\d)(\d{1,4})[\s_]*(?:(B\.?C\.?E?)|A\.?D|C\.?E)(?![a-z])|\bA\.?D\.? ?(\d{1,4})", re.I)
_SHORT_YEAR = re.compile(r"\d\d?[-./ ](\d\d?|[^\W\d]{3,9})[-./ ]\d\d(?![\d])|[^\W\d]{3}-\d\d$")
_SPREADSHEET_DAY_ZERO = date(1899, 12, 30)


@lru_cache(maxsize=1 << 14)
def year_of(written: str) -> int | None:
    """The year of a date, or the first of a span of years. The order of day and month does not matter."""
    text = written.strip().lstrip("'").replace("−", "-")
    if _THOUSANDS.fullmatch(text):
        return int(text[0] + text[2:5])
    if number := _NUMBER.fullmatch(text) or _FRACTION.fullmatch(text):
        return _year_of_number(number[1])
    if (ends := _RANGE.fullmatch(text)) and int(ends[1]) <= int(ends[2]) <= _LAST_YEAR:
        return _year_of_number(ends[1])
    if iso := _ISO.match(text):
        return int(iso[1]) if 1 < abs(int(iso[1])) <= _LAST_YEAR else None  # 0001 and 9999 mean "unknown"
    return _year_in(_TIME.sub(" ", text))


def has_short_year(written: str) -> bool:
    """Whether a date is like 3/4/60, which does not give its century."""
    return bool(_SHORT_YEAR.match(written.strip()))


def year_with_era(text: str) -> int | None:
    """The year in a text that has one such as `44 BC` or `AD 800`, or the first in `200-100 BC`."""
    if not (era := _ERA.search(text)):
        return None
    if era[2] and (start := re.search(rf"(?<!\d)(\d{{1,4}}) ?[-–] ?{era[1]}$", text[: era.end(1)])):
        return -max(int(start[1]), int(era[1]))
    return -int(era[1]) if era[2] else int(era[1] or era[3])


def span(first: int, last: int) -> str:
    names = [f"{-year}BC" if year < 0 else str(year) for year in (first, last)]
    return names[0] if first == last else "-".join(names)


def _year_in(text: str) -> int | None:
    if (year := year_with_era(text)) is not None:
        return year
    years = set(IN_TEXT.findall(SPAN.sub(r"\1", text)))
    return int(years.pop()) if len(years) == 1 else None


def _year_of_number(digits: str) -> int | None:
    number, size = int(digits), len(digits.lstrip("+-"))
    if size <= 4:
        return number if 0 != number <= _LAST_YEAR else None
    if size == 5:
        return (_SPREADSHEET_DAY_ZERO + timedelta(days=number)).year if 0 < number < 80_000 else None
    if size in (6, 8) or (size == 12 and IN_TEXT.fullmatch(digits)):
        return _year_in(digits)
    if size in (9, 10, 12, 13):  # Unix time, in seconds or milliseconds
        seconds = number if size <= 10 else number / 1000
        return (datetime(1970, 1, 1, tzinfo=UTC) + timedelta(seconds=seconds)).year
    return None

"""Find the year in a date as people write it. Years before Christ are negative."""

import re
import time
from collections.abc import Iterable
from contextlib import suppress
from datetime import date, timedelta
from enum import Enum
from functools import lru_cache

import regex

from lexshift.readers.calendars import gregorian, is_month

_LAST_YEAR = 2199
YEAR = r"(1\d{3}|2[01]\d\d)"
_MONTH, _DAY = r"(?:0[1-9]|1[0-2])", r"(?:[0-2]\d|3[01])"
IN_TEXT = re.compile(rf"(?<!\d){YEAR}(?:{_MONTH}(?:{_DAY}(?:\d{{4}}|\d{{6}})?)?)?(?!\d)")
SPAN = re.compile(rf"(?<!\d){YEAR}\s*(?:[-–/_]|to|and)\s*{YEAR}(?!\d)")
_ISO = re.compile(r"([-+]?\d{4})-\d\d-\d\d(?!\d)")
_TIME = re.compile(
    r"(?<![\d:])\d\d?:\d\d(?::\d\d(?:[.,]\d+)?)?(?:\s*(?:GMT|UTC)?[-+]\d\d:?\d\d)?"
    r"|(?<=\d{4})[, ]+\d{4} ?(?:GMT|UTC|Z|hrs|[A-Z]{1,2}[DS]?T)\b"
)
_OTHER_NUMBER = re.compile(
    r"(?:#|\b(?:n[or°º]|nos|num|vol|pp?|page|col|issue|id|ms|box|fol)\b\.?:? ?)\d{3,}(?:[-–]\d+)?"
    r"|\d+ (?:words|mots|wörter|woorden|palabras|parole|pages|pp)\b",
    re.IGNORECASE,
)
_NUMBER = re.compile(r"([-+]?\d{1,19})(?:[.,]0+)?")
_FRACTION = re.compile(r"(\d{4,10})(?:\.|(?<=\d{5}),)\d+")
_RANGE = re.compile(r"[\[(]?(-\d{1,4}|\d{3,4}|(?<=\[)\d\d?)\s*(?:[-–/,;]|to|\.\.)\s*(-?\d{1,4})[\])]?")
_THOUSANDS = re.compile(r"[12][,.'’\s]\d{3}(?:[.,]0+)?")
_BEFORE_CHRIST = (
    r"B\.?C\.?E?|v\.? ?Chr|v\. ?u\. ?Z|av(?:ant|\.)? J\.?-? ?C|(?-i:a\. ?(?:de )?C)|f\. ?Kr|p\. ?n\. ?e"
    r"|(?:г\. )?до н\. ?э|π\. ?Χ"
)
_AFTER_CHRIST = r"A\.?D|C\.?E|n\.? ?Chr|ap(?:rès|r?\.) J\.?-? ?C|d\. ?(?:de )?C|e\. ?Kr|(?:г\. )?н\. ?э"
_ERA = re.compile(
    rf"(?<!\d)(\d{{1,4}})[\s_]*(?:({_BEFORE_CHRIST})|{_AFTER_CHRIST})(?![a-z])"
    r"|\bA\.?D\.? ?(\d{1,4})|(?:[公西]元前|紀元前|기원전) ?(\d{1,4})",
    re.IGNORECASE,
)
_NAME = r"[\p{L}\p{M}]{3,}"
_SHORT_YEAR = regex.compile(
    rf"(?:\d\d?[-./ ]+(?:\d\d?|{_NAME})[-./ ]+|{_NAME}\.? \d\d?, )\d\d(?![\d:])|\p{{L}}{{3}}-\d\d$"
)
_DAY_AND_MONTH = regex.compile(
    rf"(?<!\d)(?:\d\d?\p{{L}}{{0,2}}\.? (?:de |of )?({_NAME})\.?,? (?:de )?"
    rf"|({_NAME})\.? \d\d?\p{{L}}{{0,2}},? )$"
)
_CORRECTION = re.compile(r"\bi\. ?e\.?(?=[ ,]*\d{4})|\b(?:recte|vielmehr)\b")
_SAYS_NONE = re.compile(
    r"^\W*(?:n\. ?d|s\. ?[adf]|o\. ?[jd]|z\. ?[jd]|u\. ?å|n/d|s/[df]|nd|sd)\b"
    r"|(?<![\w.])(?-i:n\. ?d|s\. ?d|o\. ?[JD])\b"  # Further on, N.D. and S.D. are the Dakotas.
    r"|\b(?:undated|no date|not dated|date unknown|unknown date|sans date|non daté|date inconnue|undatiert"
    r"|ohne (?:jahr|datum)|sin fecha|senza data|sem data|sine (?:anno|dato)|zonder (?:jaar|datum)"
    r"|ongedateerd|без даты)",
    re.IGNORECASE,
)
_EMPTY_IN_EXCEL = re.compile(r"(?:1900[-/.]0?1[-/.]0?0|(?:0?0[-/. ]+(?:0?1|Jan\w*)|0?1/0?0)[-/. ]+1900)\b")
_DECADE = re.compile(r"(?<!\d)([12]\d\d)[-?uxX](?!\w)")
_ROMAN = re.compile(r"\bM(?:CM|CD|D?C{0,4})(?:XC|XL|L?X{0,4})(?:IX|IV|V?I{0,4})\b(?<=\w{3})")
_NUMERALS = {"M": 1000, "D": 500, "C": 100, "L": 50, "X": 10, "V": 5, "I": 1}
_UNCERTAIN_YEARS = 10
_SPREADSHEET_DAY_ZERO, _LAST_DAY = date(1899, 12, 30), 80_000
_DAY_NUMBER = re.compile(r"([1-9]\d{0,4})(?:[.,]\d+)?")
_YEARS_AMONG_DAYS = range(1450, 2050)  # People type a bare year into a column of dates.

_EPOCH = re.compile(r"(-?\d{5,19})(?:\.0+)?")
_PACKED = re.compile(rf"(1[4-9]\d\d|20[0-4]\d)({_MONTH})({_DAY})\d{{1,9}}")
"""A day followed by the number of an edition or a page, or by a time: 1885032201."""
_SURELY_PACKED_FROM = 1800  # Before that, such a number is also a Unix time of 2014 to 2026.
_FIRST_SECOND = -62 * 10**9  # about the year 1
_DAY_SECONDS = 86_400
_MANY_NUMBERS, _MANY_MONTHS, _MOST_EDITIONS = 10, 3, 24
_ODD_SHARE = 0.2  # A column of dates may hold a few other numbers, such as 9999999999 for "unknown".


class Unit(Enum):
    """What the numbers in a column are. A unit of time since 1970 has how many of it make a second."""

    SECOND = 1
    MILLISECOND = 10**3
    MICROSECOND = 10**6
    NANOSECOND = 10**9
    PACKED_DATE = -1
    NO_DATE = -2
    SPREADSHEET_DAY = -3


@lru_cache(maxsize=1 << 14)
def year_of(written: str) -> int | None:
    """The year of a date, or the first of a span of years. The order of day and month does not matter."""
    text = gregorian(written).strip().lstrip("'").replace("−", "-")
    if _SAYS_NONE.search(text) or _EMPTY_IN_EXCEL.match(text):
        return None  # A year beside "undated" is that of something else, such as the accession.
    if _THOUSANDS.fullmatch(text):
        return int(text[0] + text[2:5])
    if number := _NUMBER.fullmatch(text) or _FRACTION.fullmatch(text):
        return _year_of_number(number[1])
    if (ends := _RANGE.fullmatch(text)) and int(ends[1]) <= int(ends[2]) <= _LAST_YEAR:
        return _year_of_number(ends[1])
    if iso := _ISO.match(text):
        return int(iso[1]) if 1 < abs(int(iso[1])) <= _LAST_YEAR else None  # 0001 and 9999 mean "unknown"
    if (year := year_with_era(text)) is not None:
        return year
    return None if has_short_year(text) else _year_in(_OTHER_NUMBER.sub(" ", _TIME.sub(" ", text)))


def has_short_year(written: str) -> bool:
    """Whether a date is like 3/4/60, which does not give its century."""
    return bool(_SHORT_YEAR.match(written.strip()))


def year_with_era(text: str) -> int | None:
    """The year in a text that has one such as `44 BC` or `AD 800`, or the first in `200-100 BC`."""
    if not (era := _ERA.search(text)):
        return None
    if era[2] and (start := re.search(rf"(?<!\d)(\d{{1,4}}) ?[-–] ?{era[1]}$", text[: era.end(1)])):
        return -max(int(start[1]), int(era[1]))
    return -int(era[1] or era[4]) if era[2] or era[4] else int(era[1] or era[3])


def span(first: int, last: int) -> str:
    names = [f"{-year}BC" if year < 0 else str(year) for year in (first, last)]
    return names[0] if first == last else "-".join(names)


def _year_in(text: str) -> int | None:
    text = _CORRECTION.split(text)[-1]
    years = list(map(int, IN_TEXT.findall(SPAN.sub(r"\1", _DECADE.sub(r"\g<1>0", text)))))
    if not years and (roman := _ROMAN.search(re.sub(r"(?<=[MDCLXVI])[. ]+(?=[MDCLXVI])", "", text))):
        values = [_NUMERALS[letter] for letter in roman[0]]
        years = [
            sum(-one if one < after else one for one, after in zip(values, [*values[1:], 0], strict=True))
        ]
    # A catalogue gives neighbouring years for an uncertain date, as in "1688 or 1689". Others are ambiguous.
    if years and (max(years) - min(years) <= _UNCERTAIN_YEARS or _ends_whole_date(text, years[0])):
        return years[0]
    return None


def _ends_whole_date(text: str, year: int) -> bool:
    """Whether a day and a month stand before the year, so that the numbers after it are something else."""
    found = _DAY_AND_MONTH.search(text.partition(str(year))[0])
    return bool(found and is_month(found[1] or found[2]))


def epoch_unit(cells: Iterable[str]) -> Unit | None:
    """What a column's numbers are, for `from_epoch`; None if each can be read by itself.

    One cell cannot tell: -7948800000 is 1969 in milliseconds and 1718 in seconds, and 1665032201 is a day
    of 1665 or a second of 2022.
    """
    distinct = set(cells)
    days = [int(found[1]) for cell in distinct if (found := _DAY_NUMBER.fullmatch(cell))]
    if any(_LAST_YEAR < day < 9999 for day in days) and any(9999 < day < _LAST_DAY for day in days):
        return Unit.SPREADSHEET_DAY  # A day before May 1927 has four digits or fewer, as a year has.
    digits = {found[1] for cell in distinct if (found := _EPOCH.fullmatch(cell))}
    if not (numbers := {int(one) for one in digits if not IN_TEXT.fullmatch(one)}):
        return None
    if _are_packed(digits):
        return Unit.PACKED_DATE
    size = max(map(abs, numbers))
    are_days = all(number % (1000 * _DAY_SECONDS) == 0 for number in numbers) and size > 0
    are_thousands = len(numbers) >= _MANY_NUMBERS and all(number % 1000 == 0 for number in numbers)
    if size < 10**8 and not (are_days or are_thousands):
        n_odd = sum(year_of(one) is None for one in digits)
        return Unit.NO_DATE if n_odd > max(len(digits) / 2, 1) else None
    if size < 10**10 and not (are_days or are_thousands):
        unit = Unit.SECOND
    else:
        unit = Unit.MILLISECOND if size < 10**14 else Unit.MICROSECOND if size < 10**17 else Unit.NANOSECOND
    n_odd = sum(one.startswith("0") or not _is_past(int(one) // unit.value) for one in digits)
    return unit if n_odd <= max(_ODD_SHARE * len(digits), len(digits) > 2) else Unit.NO_DATE


def from_epoch(cell: str, unit: Unit) -> str:
    """A cell of a column with this `epoch_unit`, written so that `year_of` needs no other cell to read it."""
    if unit is Unit.SPREADSHEET_DAY:
        day = int(number[1]) if (number := _DAY_NUMBER.fullmatch(cell)) else 0
        is_day = 0 < day < 9999 and day not in _YEARS_AMONG_DAYS
        return (_SPREADSHEET_DAY_ZERO + timedelta(days=day)).isoformat() if is_day else cell
    if not (found := _EPOCH.fullmatch("00000" if cell == "0" and unit.value > 1 else cell)):
        return cell
    if unit is Unit.PACKED_DATE:
        return "-".join(packed.groups()) if (packed := _PACKED.fullmatch(found[1])) else cell
    if unit is Unit.NO_DATE or not _is_past(seconds := int(found[1]) // unit.value):
        return cell if year_of(cell) is None else f"#{cell}"
    if unit is Unit.SECOND and not _PACKED.fullmatch(found[1]):
        return cell  # It stays a number, which --where can compare.
    with suppress(OverflowError):
        return _day_of(seconds).isoformat()
    return cell


def _are_packed(numbers: set[str]) -> bool:
    """A dump's first rows may lie within minutes, and so all look like days of one month."""
    long = [number for number in numbers if len(number) > 8]
    packed = [found for number in long if (found := _PACKED.fullmatch(number))]
    if not packed or len(packed) < (1 - _ODD_SHARE) * len(long):
        return False
    years, months = {one[1] for one in packed}, {one.group(1, 2) for one in packed}
    are_editions = all(int(one[0][8:]) <= _MOST_EDITIONS for one in packed)
    is_sure = int(min(years)) >= _SURELY_PACKED_FROM and (are_editions or len(packed) < _MANY_NUMBERS)
    return is_sure or len(years) > 1 or len(months) >= _MANY_MONTHS


def _is_past(second: int) -> bool:
    """No text was written in the future, so a number that would lie there is an identifier."""
    return _FIRST_SECOND < second < time.time() + _DAY_SECONDS


def _day_of(second: int) -> date:
    return date(1970, 1, 1) + timedelta(days=second // _DAY_SECONDS)


def _year_of_number(digits: str) -> int | None:
    number, size = int(digits), len(digits.lstrip("+-"))
    if size <= 4:
        return number if 0 != number <= _LAST_YEAR else None
    if size == 5:
        return (_SPREADSHEET_DAY_ZERO + timedelta(days=number)).year if 0 < number < _LAST_DAY else None
    if size in (6, 8) or (size in (12, 14) and IN_TEXT.fullmatch(digits)):
        return _year_in(digits)
    if (packed := _PACKED.fullmatch(digits)) and int(packed[1]) >= _SURELY_PACKED_FROM:
        return int(packed[1])
    seconds = number if size <= 10 else number // 1000  # Unix time, in seconds or milliseconds
    is_time = 9 <= size <= 13 and not digits.startswith("0") and _is_past(seconds)
    return _day_of(seconds).year if is_time else None

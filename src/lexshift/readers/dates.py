"""Find the year in a date as people write it. Years before Christ are negative."""

import re
from collections.abc import Iterable
from contextlib import suppress
from datetime import UTC, date, datetime, timedelta
from functools import lru_cache

_LAST_YEAR = 2199
YEAR = r"(1\d{3}|2[01]\d\d)"
_MONTH, _DAY = r"(?:0[1-9]|1[0-2])", r"(?:[0-2]\d|3[01])"
IN_TEXT = re.compile(rf"(?<!\d){YEAR}(?:{_MONTH}(?:{_DAY}(?:\d{{4}}|\d{{6}})?)?)?(?!\d)")
SPAN = re.compile(rf"(?<!\d){YEAR}\s*(?:[-–/_]|to|and)\s*{YEAR}(?!\d)")
_ISO = re.compile(r"([-+]?\d{4})-\d\d-\d\d(?!\d)")
_TIME = re.compile(r"(?<![\d:])\d\d?:\d\d(?::\d\d(?:[.,]\d+)?)?(?:\s*(?:GMT|UTC)?[-+]\d\d:?\d\d)?")
_NUMBER = re.compile(r"([-+]?\d{1,13})(?:[.,]0+)?")
_FRACTION = re.compile(r"(\d{4,10})(?:\.|(?<=\d{5}),)\d+")
_RANGE = re.compile(r"[\[(]?(-\d{1,4}|\d{3,4}|(?<=\[)\d\d?)\s*(?:[-–/,;]|to|\.\.)\s*(-?\d{1,4})[\])]?")
_THOUSANDS = re.compile(r"[12][,.'’\s]\d{3}(?:[.,]0+)?")
_ERA = re.compile(r"(?<!\d)(\d{1,4})[\s_]*(?:(B\.?C\.?E?)|A\.?D|C\.?E)(?![a-z])|\bA\.?D\.? ?(\d{1,4})", re.I)
_SHORT_YEAR = re.compile(r"\d\d?[-./ ](\d\d?|[^\W\d]{3,9})[-./ ]\d\d(?![\d])|[^\W\d]{3}-\d\d$")
_CORRECTION = re.compile(r"\bi\. ?e\.?(?=[ ,]*\d{4})|\b(?:recte|vielmehr)\b")
_DECADE = re.compile(r"(?<!\d)([12]\d\d)[-?uxX](?!\w)")
_ROMAN = re.compile(r"\bM(?:CM|CD|D?C{0,4})(?:XC|XL|L?X{0,4})(?:IX|IV|V?I{0,4})\b(?<=\w{3})")
_NUMERALS = {"M": 1000, "D": 500, "C": 100, "L": 50, "X": 10, "V": 5, "I": 1}
_UNCERTAIN_YEARS = 10
_EPOCH = re.compile(r"(-?\d{5,19})(?:\.0+)?")
_MANY_NUMBERS = 10
_SECONDS = range(-62 * 10**9, 7 * 10**9)  # from about the year 1 to about 2190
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
    text = _CORRECTION.split(text)[-1]
    years = list(map(int, IN_TEXT.findall(SPAN.sub(r"\1", _DECADE.sub(r"\g<1>0", text)))))
    if not years and (roman := _ROMAN.search(re.sub(r"(?<=[MDCLXVI])[. ]+(?=[MDCLXVI])", "", text))):
        values = [_NUMERALS[letter] for letter in roman[0]]
        years = [
            sum(-one if one < after else one for one, after in zip(values, [*values[1:], 0], strict=True))
        ]
    # A catalogue gives neighbouring years for an uncertain date, as in "1688 or 1689". Others are ambiguous.
    return years[0] if years and max(years) - min(years) <= _UNCERTAIN_YEARS else None


def epoch_unit(cells: Iterable[str]) -> int | None:
    """How many units make a second, if a column counts from 1970 in milliseconds or finer units.

    One cell cannot tell: -7948800000 is 1969 in milliseconds, and 1718 in seconds.
    """
    digits = [found[1] for cell in cells if (found := _EPOCH.fullmatch(cell))]
    numbers = {int(one) for one in digits if not IN_TEXT.fullmatch(one)}
    if not (size := max(map(abs, numbers), default=0)):
        return None
    are_days = all(number % 86_400_000 == 0 for number in numbers)
    are_thousands = len(numbers) >= _MANY_NUMBERS and all(number % 1000 == 0 for number in numbers)
    if size < 10**10 and not (are_days or are_thousands):
        return None
    units = (10**3, 10**6)
    return next((unit for unit in units if all(number // unit in _SECONDS for number in numbers)), 10**9)


def from_epoch(cell: str, unit: int) -> str:
    """A count from 1970 as an ISO date. Any other cell stays as it is."""
    if not (found := _EPOCH.fullmatch("00000" if cell == "0" else cell)):
        return cell
    with suppress(OverflowError):
        return (date(1970, 1, 1) + timedelta(days=int(found[1]) // unit // 86_400)).isoformat()
    return cell


def _year_of_number(digits: str) -> int | None:
    number, size = int(digits), len(digits.lstrip("+-"))
    if size <= 4:
        return number if 0 != number <= _LAST_YEAR else None
    if size == 5:
        return (_SPREADSHEET_DAY_ZERO + timedelta(days=number)).year if 0 < number < 80_000 else None
    if size in (6, 8) or (size == 12 and IN_TEXT.fullmatch(digits)):
        return _year_in(digits)
    if 9 <= size <= 13:  # Unix time, in seconds or milliseconds
        seconds = number if size <= 10 else number / 1000
        return (datetime(1970, 1, 1, tzinfo=UTC) + timedelta(seconds=seconds)).year
    return None

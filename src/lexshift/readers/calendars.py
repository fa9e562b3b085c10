"""Other scripts' digits, other languages' months, and the calendars whose years look like Gregorian ones."""

import re
import unicodedata
from functools import cache

import regex

_MONTHS = "january february march april may june july august september october november december"
_WORD = regex.compile(r"[\p{L}\p{M}]+")
_OTHER_DIGIT = re.compile(r"(?![0-9])\d")
_CHINESE_DIGITS = str.maketrans("〇○零元一二三四五六七八九", "0001123456789")
_ONES = "[一二三四五六七八九]"
_CHINESE_YEAR = re.compile(f"{_ONES}(?:[〇○零]|{_ONES}){{3}}(?=年)")
_FIRST_YEARS = {
    "明治": 1868,
    "大正": 1912,
    "昭和": 1926,
    "平成": 1989,
    "令和": 2019,
    "民國": 1912,
    "民国": 1912,
}
"""The eras of Japan and of the Republic of China, whose years begin with the Gregorian ones."""
_ERA_YEAR = re.compile(
    rf"({'|'.join(_FIRST_YEARS)}) ?(?:(\d{{1,3}})(?!\d)|(元|{_ONES}?十{_ONES}?|{_ONES})(?=年))"
)
_BUDDHIST_ERA = regex.compile(r"(?:พ\.? ?ศ|\bB\.?E)\.? ?(2\d{3})(?!\d)|(?<!\d)(2\d{3}) ?B\.?E\b")
_THAI_YEAR = re.compile(r"(?<!\d)(2[3-6]\d\d)(?!\d)")
_BUDDHIST_LEAD = 543

_COMMON_ERA = regex.compile(
    r"\d ?م(?!\p{L})|ميلاد|میلاد|عیسوی|\d ?ء"
    r"|(?<!\p{L})(?:सन्?|ई(?:स्वी|सवी)?)(?![\p{L}\p{M}])|খ্রি|ค\.? ?ศ|እ\.?ኤ\.?አ"
)
_HIJRI = regex.compile(
    r"""\b(?:[AS]\.?\ ?H|H\.?\ ?S)\b | \d\ ?H\b | \bH\.?\ ?\d
    | (?i: \b(?: hi[jc]ri | h[eé]gir | hidschr | shamsi | jalali | rumi | muharr[ae]m | safer | safar
    | rabi | rebi | jumad | cemaz | rajab | recep | [sş]h?a\W?a?ban | rama[dz]h?an | shawwal | şevval | dhu
    | zil | farvardin | ordibehesht | khordad | tir\b | mordad | shahrivar | mehr\b | aban | azar | dey\b
    | bahman | esfand ) )""",
    regex.VERBOSE,
)
_HIJRI_SCRIPT = regex.compile(r"[\p{Arabic}\p{Bengali}]")  # Bengal's era counts nearly as the Hijra does.
_HIJRI_YEAR = re.compile(r"(?<!\d)1[0-4]\d\d(?:\d\d){0,2}(?!\d)")
_OTHER_ERA = regex.compile(
    r"""\b(?:[BV]\.?\ ?S|E\.?\ ?C)\b
    | (?i: \b(?: [sś]h?aka\b | sam[bv]at | [bv]ikram | [bv]aish?akh | j[ye]+sh?tha | ash?adh | sh?ra[vw]an
    | bhadra | ash?[vw]in | kartik | mangsir | poush | magh\b | (?:ph|f)algun | chaitra | meskerem ) )""",
    regex.VERBOSE,
)
_OTHER_ERA_LETTER = regex.compile(
    r"(?V1)[\p{L}&&[\p{Deva}\p{Gujr}\p{Guru}\p{Orya}\p{Taml}\p{Telu}\p{Knda}\p{Mlym}\p{Mymr}\p{Thai}]]"
)
_ETHIOPIC = regex.compile(r"\p{Ethiopic}")


def in_ascii_years(text: str) -> str:
    """The text with the digits of every script as 0 to 9, and the years of named eras converted."""
    if not text.isascii():
        text = _OTHER_DIGIT.sub(lambda digit: str(int(digit[0])), text)
        text = _CHINESE_YEAR.sub(lambda year: year[0].translate(_CHINESE_DIGITS), text)
    return _BUDDHIST_ERA.sub(_from_buddhist, _ERA_YEAR.sub(_from_era, text))


def gregorian(written: str) -> str:
    """A date in ASCII digits, whose years are Gregorian.

    A year of another calendar is converted if it has one Gregorian year. If it straddles two, it is removed.
    """
    text = in_ascii_years(unicodedata.normalize("NFKC", written))
    if _OTHER_ERA.search(text):
        return ""
    if _HIJRI.search(text):
        return _HIJRI_YEAR.sub("?", text)
    if written.isascii():
        return text
    if _HIJRI_SCRIPT.search(written) and _HIJRI_YEAR.search(text):
        is_alone = len(re.findall(r"\d{4}", text)) == 1  # Beside a Gregorian year, the month is that one's.
        is_medieval = is_alone and (_COMMON_ERA.search(text) or _has_month(text))
        return text if is_medieval else _HIJRI_YEAR.sub("?", text)
    if _COMMON_ERA.search(text):
        return text
    if _THAI_YEAR.search(text) and regex.search(r"\p{Thai}", written):
        return _THAI_YEAR.sub(_from_buddhist, text)
    # Ethiopia's own months are among the names that dateparser has for Gregorian ones.
    is_other = _ETHIOPIC.search(text) or (_OTHER_ERA_LETTER.search(text) and not _has_month(text))
    return "" if is_other else text


def is_other_calendar(written: str) -> bool:
    """Whether `gregorian` removes a year from this date."""
    kept = gregorian(written)
    return bool(re.search(r"\d{4}", written)) and (not kept or kept.count("?") > written.count("?"))


def is_month(word: str) -> bool:
    """Whether a word names a Gregorian month, in full or in short, in any of dateparser's languages."""
    return word.casefold() in _month_names()


@cache
def _month_names() -> frozenset[str]:
    # Only its names are used. Its parser fills in what a date lacks, and takes seconds over what is no date.
    from dateparser.languages.loader import default_loader

    return frozenset(
        unicodedata.normalize("NFKC", name).casefold()
        for locale in default_loader.get_locales()
        for month in _MONTHS.split()
        for name in locale.info.get(month, ())
    )


def _has_month(text: str) -> bool:
    return any(map(is_month, _WORD.findall(text)))


def _from_era(found: re.Match[str]) -> str:
    tens, ten, ones = (found[2] or found[3].translate(_CHINESE_DIGITS)).rpartition("十")
    number = 10 * int(tens or len(ten)) + int(ones or 0)
    return f" {_FIRST_YEARS[found[1]] + number - 1} "


def _from_buddhist(year: "re.Match[str] | regex.Match[str]") -> str:
    return f" {int(year[1] or year[2]) - _BUDDHIST_LEAD} "

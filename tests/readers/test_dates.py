"""Dates in other digits, languages and calendars, and numbers that only look like dates."""

import random
import subprocess
import sys
from datetime import UTC, datetime

import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from lexshift.errors import InputError, LexshiftWarning
from lexshift.readers.dates import epoch_unit, from_epoch, has_short_year, year_of
from lexshift.readers.names import Names
from lexshift.readers.options import Reading

seeded = settings(derandomize=True, deadline=None, database=None, max_examples=200)

WRITTEN = {
    1961: (
        *(
            "١٩٦١",
            "١٩٦١/٠٣/٠٤",
            "۱۹۶۱",
            "४ मार्च १९६१",
            "১৯৬১",
            "４/３/１９６１",
            "\u200f1961\u200f",
            "सन् 1961",
        ),
        *(
            "１９６１年３月４日",
            "一九六一年三月四日",
            "1961년 3월 4일",
            "昭和36年3月4日",
            "昭和三十六年",
            "民國五十年",
        ),
        *("4 มีนาคม 2504", "๔ มีนาคม พ.ศ. ๒๕๐๔", "B.E. 2504", "ค.ศ. 1961", "4 آذار 1961", "4 марта 1961 г."),
        *("1380هـ/1961م", "16 رمضان 1380 - 4 مارس 1961", "1380 AH (1961)", "4 de marzo de 1961"),
        *(
            "4. März 1961 Samstag",
            "samedi 4 mars 1961",
            "March 4, 1961, Saturday, Late Edition",
            "Mar 4, 1961",
        ),
        *("No. 1523, 4 mars 1961", "4 marca 1961, wydanie 1204", "March 4, 1961 1430 GMT", "1961, p. 1204"),
        *("Sat Mar 04 12:30:00 1961", "4 Mar 12:30 1961", "1961030401", "196103041", "19610304001"),
        *("19610304123000", "19610304123000123"),
    ),
    1420: ("٤ مارس ١٤٢٠", "1420 م", "4 Martii 1420", "1420"),
    1989: ("平成元年", "昭和64年"),
    1935: ("昭和十年",),
    -1200: ("1200 v. Chr.", "1200 av. J.-C.", "1200 a.C.", "1200 г. до н. э.", "公元前1200年"),
    79: ("79 n. Chr.", "79 d.C.", "79 apr. J.-C."),
    2012: ("1356912000", "1356912000000"),
}
OTHER_CALENDARS = (
    *("16 رمضان 1380", "١٣٨٠", "۱۳۳۹/۱۲/۱۳", "۱۳۳۹۱۲۱۳", "13 اسفند 1339", "1380 هـ", "1380 AH", "A.H. 1380"),
    *("16 Ramadan 1380", "13 Esfand 1339", "1339 SH", "1380 H", "२० फाल्गुन २०१७", "वि.सं. २०१७", "2017 BS"),
    *("Saka 1882", "20 Falgun 2017", "২০ ফাল্গুন ১৩৬৭", "25 መስከረም 1953", "1953 E.C."),
)
NO_DATES = (
    *("4 March", "4. März", "mardi", "yesterday", "3 days ago", "12:30", "5721", "12 brumaire an VIII"),
    *("No. 1523", "Vol. 1890", "1500 words", "9780141439518", "9876543210", "0123456789", "4/3/61 1530"),
    *("1523 / 4 mars 1961", "4 items 1200, 1961", "光緒二十年"),
)


def test_a_year_is_read_however_it_is_written():
    years = {written: year for year, ways in WRITTEN.items() for written in ways}
    assert {written: year_of(written) for written in years} == years


def test_no_year_is_invented():
    assert [written for written in (*OTHER_CALENDARS, *NO_DATES) if year_of(written) is not None] == []
    assert all(map(has_short_year, ("3. März 19", "5 février 91", "Jan 8, 19", "٤/٣/٦١")))


def dated(dates):
    return pd.DataFrame({"date": dates, "text": "The ferry waits."})


@pytest.mark.parametrize("written", OTHER_CALENDARS[::4])
def test_another_calendar_is_named_as_the_cause(written, read):
    with pytest.raises(InputError, match="another calendar; give its Gregorian year"):
        read(dated([written]), every=1)
    with pytest.warns(LexshiftWarning, match="1 document that had no usable date.*another calendar"):
        assert read(dated([written, "1950", "1990"]), every=1).periods == ("1950", "1990")


@pytest.mark.parametrize(
    ("dates", "years"),
    [
        (
            ["١٩٥١", "١٩٦١/٠٣/٠٤", "४ मार्च १९७१", "１９８１年３月４日", "1991-03-04"],
            "1951 1961 1971 1981 1991",
        ),
        (["1885032201", "1915032201"], "1885 1915"),
        (["400", "9327", "22344", "1955"], "1901 1925 1955 1961"),
        (["1665032201", "1702110302"], "1665 1702"),
        (["1501011200", "1356912000", "1456912000"], "2012 2016 2017"),
    ],
)
def test_a_column_of_dates(dates, years, read, write):
    table = write("letters.csv", dated(dates).to_csv(index=False))
    assert read(table, every=1).periods == tuple(years.split())


def years_of(numbers):
    cells = list(map(str, numbers))
    unit = epoch_unit(cells)
    return [year_of(from_epoch(cell, unit) if unit else cell) for cell in cells]


@pytest.mark.parametrize("size", [6, 8, 9, 10, 12, 13, 16, 19])
def test_identifiers_are_no_dates(size):
    draw = random.Random(size)
    numbers = [draw.randrange(10 ** (size - 1), 10**size) for _ in range(300)]
    if size in (9, 12):  # All such numbers are times in the past, so only zeros in front give them away.
        numbers = [f"{number // 10:0{size}}" for number in numbers]
    assert set(years_of(numbers)) == {None}


@seeded
@given(st.integers(10**9, 17 * 10**8), st.sampled_from([1, 7, 3600, 777_777]), st.sampled_from([1, 1000]))
def test_unix_times_are_never_taken_for_packed_dates(start, step, scale):
    for first in (start, 1501011200):
        seconds = range(first, first + 30 * step, step)
        years = [datetime.fromtimestamp(second, UTC).year for second in seconds]
        assert years_of(second * scale for second in seconds) == years


@seeded
@given(
    st.lists(st.dates(datetime(1600, 1, 1).date(), datetime(2025, 1, 1).date()), min_size=2),
    st.integers(1, 3),
)
def test_packed_dates_are_never_taken_for_unix_times(days, width):
    days.append(days[0].replace(year=days[0].year - 1, day=1))
    assert years_of(f"{day:%Y%m%d}{1:0{width}}" for day in days) == [day.year for day in days]


@seeded
@given(st.integers(1500, 2025), st.sampled_from("0٠۰०০๐０"), st.sampled_from(["{}", "{}-03-04", "4/3/{}"]))
def test_the_digits_of_any_script(year, zero, layout):
    digits = {ord(str(digit)): ord(zero) + digit for digit in range(10)}
    written = layout.format(year).translate(digits)
    assert year_of(written) == year
    path = f"letter_{written.replace('/', '.')}.txt"
    assert Names([path], Reading()).date_of(path).year == year


@seeded
@given(st.lists(st.sampled_from([*"0129 ./-十元一〇年۱ه", "昭和", "1961", "BE ", "2504", "mars", "v. Chr."])))
def test_any_mixture_gives_a_year_or_none(parts):
    assert abs(year_of("".join(parts)) or 0) < 10_000


def test_names_with_an_era_or_an_edition():
    years = {"昭和36年/a.txt": 1961, "times_1885032201.txt": 1885, "post_1501011200.txt": None}
    assert {path: Names([path], Reading()).date_of(path).year for path in years} == years


def test_usual_dates_do_not_load_the_month_names():
    code = "import sys, lexshift.readers.dates as d; d.year_of('3. März 2019'); print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert "lexshift.readers.calendars" in loaded and "dateparser" not in loaded

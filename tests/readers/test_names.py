"""Dates from the names of files and folders."""

import pandas as pd
import pytest

from lexshift.errors import InputError
from lexshift.readers.dates import year_of
from lexshift.readers.names import Names
from lexshift.readers.options import Reading


@pytest.mark.parametrize(
    "years",
    [
        {"1819-Monroe-1.txt": 1819, "1950/x_19610304.txt": 1961, "1950/a.txt": 1950, "cicero_63BC.txt": -63},
        {"speech1961.txt": 1961, "speech2012.txt": 2012, "speech0000.txt": None, "speech2.txt": None},
        {"1961_0001.txt": 1961, "1962_1850.txt": 1962, "FRA_25_1970.txt": 1970, "1850-1859.txt": 1850},
        {"mag_1850_11111.txt": 1850, "mag_1950_1234.txt": 1950, "id123456789.txt": None},
        {
            "1960s/1961.txt": 1961,
            "1800/1875.txt": 1875,
            "export_2021-04-09/1961.txt": 1961,
            "1961/1961-03.txt": 1961,
        },
        {"1364_06.04.1917.txt": 1917, "no1850_19170406.txt": 1917, "1917-04-06/doc1364.txt": 1917},
        {"cat1039.txt": None, "1300s/a.txt": 1300, "1250-03-04.txt": 1250, "1200-1299/roll1250.txt": 1250},
        {"0097.txt": None, "1539.txt": None, "1961/1720.txt": 1961},
        {"doc999.txt": None, "doc1850.txt": None, "1039_1850.txt": None, "1960/letter2015.txt": None},
        {
            "74ce0b1f9a.txt": None,
            "part-0-e1a21850-1961-4c1d-8f00-0123456789ab.txt": None,
            "decade1960.txt": 1960,
        },
        {
            "year=1960/1850.txt": 1960,
            "date=2020-01-01/a.txt": 2020,
            "year=__HIVE_DEFAULT_PARTITION__/1850.txt": None,
        },
    ],
    ids=lambda years: next(iter(years)),
)
def test_years_in_a_collection_of_names(years):
    names = Names(years, Reading())
    assert {path: names.date_of(path).year for path in years} == years


def test_doubts_are_shown(read, write, said, tmp_path):
    for name in ("1960/letter2015.txt", "a_1961.txt", "b_1975.txt", "cat1039.txt"):
        write(f"c/{name}", "the cloud")
    with said() as warnings:
        assert read(tmp_path / "c", every=1).periods == ("1961", "1975")
    (warning,) = warnings
    assert (
        "2 documents" in warning
        and "its name says 2015, but its folder says 1960; see --date-pattern" in warning
    )
    with pytest.raises(InputError, match="1039 may be a catalogue's number; see --date-pattern"):
        read(tmp_path / "c/cat1039.txt", every=1)
    with said():
        assert read(tmp_path / "c", every=1, date_pattern=r"(letter|_)(?P<year>\d+)").periods == (
            "1961",
            "1975",
            "2015",
        )
    with pytest.raises(InputError, match="not a regular expression"):
        read(tmp_path / "c", every=1, date_pattern="(")


def test_spans_and_fractions():
    years = {
        "[-200,-100]": -200,
        "382-390": 382,
        "200-100 BC": -200,
        "-0044/-0043": -44,
        "22000,5": 1960,
        "3-4": None,
    }
    assert {written: year_of(written) for written in years} == years


def test_dates_as_catalogues_write_them():
    years = {
        **dict.fromkeys(
            ("1688 [i.e. 1689]", "[1689?]", "1689 or 1690", "1689/90", "c1689", "M.DC.LXXXIX."), 1689
        ),
        **dict.fromkeys(
            ("[168-?]", "168X", "[between 1680 and 1720]", "Anno MDCLXXX", "1860 [i.e. 1680]"), 1680
        ),
        **dict.fromkeys(("1688, reprinted 1820", "[16--]", "n.d.", "MS"), None),
    }
    assert {written: year_of(written) for written in years} == years


@pytest.mark.filterwarnings("ignore::lexshift.errors.LexshiftWarning")
@pytest.mark.parametrize("unit", ["s", "ms", "us", "ns"])
@pytest.mark.parametrize("suffix", ["csv", "jsonl"])
def test_times_counted_from_1970_in_any_unit(unit, suffix, read, write):
    times = pd.to_datetime(["1850-01-01", "1961-05-05", "1974-12-22 10:30", "2010-01-01"], format="ISO8601")
    near_zero = pd.to_datetime(["1969-10-01", "1970-01-01"] if unit != "s" else [])
    frame = pd.DataFrame(
        {"date": [*times.as_unit(unit).asi8, *near_zero.as_unit(unit).asi8], "text": "the ferry"}
    )
    content = frame.to_csv() if suffix == "csv" else frame.to_json(orient="records", lines=True)
    expected = tuple(map(str, sorted([*times.year, *near_zero.year])))
    assert read(write(f"t.{suffix}", content), every=1).periods == expected

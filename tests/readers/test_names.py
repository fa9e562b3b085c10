"""Dates from the names of files and folders."""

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
    for name in ("1960/letter2015.txt", "a_1961.txt", "cat1039.txt"):
        write(f"c/{name}", "the cloud")
    with said() as warnings:
        assert read(tmp_path / "c", every=1).periods == ("1039", "1961")
    assert "use --date-pattern or --metadata): cat1039.txt (1039)" in warnings[0]
    assert "its name says 2015, but its folder says 1960; see --date-pattern" in warnings[1]
    with said():
        assert read(tmp_path / "c", every=1, date_pattern=r"(letter|_)(?P<year>\d+)").periods == (
            "1961",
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

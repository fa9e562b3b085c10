import pandas as pd
import pytest

from lexshift.corpus.periods import parse_periods
from lexshift.errors import InputError, LexshiftWarning
from lexshift.readers.dates import year_of

pytestmark = pytest.mark.filterwarnings("ignore::lexshift.errors.LexshiftWarning")


def dated(*years, **columns):
    return pd.DataFrame({"date": years, "text": "The plane flew.", **columns})


SPEECHES = dated(1961, 1962, 1963, 2011, 2012, 2013, country=["FRA", "DEU", "Korea, South"] * 2)


def test_parsing_periods():
    assert parse_periods("2015–2021, 1960s;1980") == [(1960, 1969), (1980, 1980), (2015, 2021)]
    assert parse_periods("-200--1,1-500") == parse_periods("200-1 BC,1AD-500") == [(-200, -1), (1, 500)]


@pytest.mark.parametrize(
    ("written", "year"),
    [("-44", -44), ("44 BC", -44), ("AD 79", 79), ("-0044-03-15", -44), ("1850-1859", 1850), ("1,961", 1961)]
    + [(written, None) for written in ("", "n.d.", "0", "9999", "0001-01-01", "1850 or 1950", "3/4/60")],
)
def test_years(written, year):
    assert year_of(written) == year


def test_years_before_christ(read):
    assert read(dated(-100, "44 BC", 79), periods="-200--1,1-500").periods == ("200BC-1BC", "1-500")


def test_what_is_left_out_is_counted(read, capsys):
    with pytest.warns(LexshiftWarning) as caught:
        corpus = read(dated(1961, 1999, 2012, 2013, "n.d.", None), periods="2010-2019,1960-1969")
    assert corpus.periods == ("1960-1969", "2010-2019")
    assert any(
        "2 documents that had no usable date" in str(w.message) and "n.d." in str(w.message) for w in caught
    )
    notes = capsys.readouterr().err
    assert "1 document that fell outside" in notes
    assert "2010-2019: 6 tokens in 2 documents" in notes


def test_every_is_aligned_and_named_by_real_years(read):
    assert read(dated(1963, 1946, 1949, 1950, 1959), every=10).periods == ("1946-1949", "1950-1959", "1963")


def test_a_tiny_end_joins_its_neighbour(read):
    corpus = read(dated(1949, *[1955] * 11, *[1965] * 11, 1970), every=10)
    assert corpus.periods == ("1949-1955", "1965-1970")
    assert corpus.counts.sum(axis=1).tolist() == [36, 36]
    assert corpus.sentence(1, 11) == ("The plane flew.", "period 1, row 24", "1970")


@pytest.mark.parametrize(
    ("where", "documents"),
    [
        ("country=FRA", 2),
        ("Country = fra", 2),
        ("country=FRA,DEU", 4),
        ("country=Korea, South", 2),
        (["country=FRA", "country=DEU"], 4),
        ("country!=FRA", 4),
        (["country!=FRA", "year<2013"], 3),
    ],
)
def test_where(where, documents, read):
    assert read(SPEECHES, every=10, where=where).counts.sum() == 3 * documents


def test_group_by(read, write, tmp_path):
    corpus = read(SPEECHES, group_by="country", periods="1960-1969")
    assert corpus.periods == ("DEU", "FRA", "Korea, South")
    assert corpus.counts.sum() == 9
    for name in ("c/g10/a.txt", "c/g9/a.txt"):
        write(name, "The plane.")
    assert read(tmp_path / "c", group_by="folder").periods == ("g9", "g10")


def test_balance_samples_whole_sentences_from_everywhere(read, sentences):
    large, small = [f"The Word{index} flew." for index in range(1000)], ["The plane flew."] * 100
    corpus = read(large, small, balance=True)
    assert corpus.counts.sum(axis=1).tolist() == [300, 300]
    assert len(corpus.whole.uses("the")) == 1100
    kept = [large.index(corpus.sentence(0, index).text) for index in range(100)]
    assert kept == sorted(set(kept))
    assert 400 < sum(kept) / 100 < 600
    assert sentences(corpus) == [f"the word{index} flew" for index in kept]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({}, "single period.*1961.*2013.*--periods 1961-1978,1996-2013 or --every 10"),
        ({"periods": "1960-1969"}, "single period"),
        ({"every": 1000, "where": "year<2000"}, "single period"),
        ({"periods": "1960-1970,1970-1980"}, "1960-1970 and 1970-1980 overlap"),
        ({"periods": "1960-66,2010-19"}, "ends before it begins"),
        ({"periods": "early,late"}, "'early' is not a range"),
        ({"periods": "1800-1810,2010-2019"}, "no text in 1800-1810.*1961"),
        ({"periods": "1960s,2010s", "every": 10}, "Choose one"),
        ({"every": 10, "where": "country=FRAN"}, "Did you mean 'FRA'"),
        ({"every": 10, "where": "contry=FRA"}, "Did you mean 'country'"),
        ({"every": 10, "where": "FRA"}, "not a condition"),
        ({"every": 10, "where": "year>soon"}, "needs a number"),
        ({"every": 10, "where": ["country=FRA", "year=1962"]}, "No document meets"),
        ({"every": 10, "text_column": "txt"}, "Did you mean 'text'"),
        ({"every": 10, "date_column": "dat"}, "Did you mean 'date'"),
        ({"every": 10, "date_column": "country"}, "No document has a usable date.*FRA"),
        ({"group_by": "country", "where": "country=FRA"}, "needs two groups"),
    ],
)
def test_refusals(options, message, read):
    with pytest.raises(InputError, match=message):
        read(SPEECHES, **options)


def test_two_digit_years_are_refused(read):
    with pytest.raises(InputError, match=r"row 1.*'3/4/61'.*century"):
        read(dated("3/4/61", "3/4/12"), every=10)


def test_one_two_digit_year_is_left_out_like_any_unusable_date(read):
    with pytest.warns(LexshiftWarning, match=r"Left out 1 document.*row 2.*'3/4/61'.*century"):
        assert list(read(dated("1960", "3/4/61", "2012"), every=10).periods) == ["1960", "2012"]


@pytest.mark.parametrize(
    "written",
    [
        *("No date (acc. 1987)", "n.d. (filed 1987)", "[s.d.], don de 1987", "o. J., erworben 1987"),
        *("Letter, undated; copy of 1987", "N.D. 1987", "1900-01-00", "1900-01-00 00:00:00", "1/0/1900"),
        *("00.01.1900", "00-Jan-1900"),
    ],
)
def test_a_cell_that_says_it_has_no_date_has_none(written):
    assert year_of(written) is None


def test_what_only_resembles_an_empty_date_keeps_its_year():
    ways = "Fargo, N.D., 4 March 1900", "2nd May 1900", "1900-01-01", "1900-00-00", "10.01.1900", "1/10/1900"
    assert set(map(year_of, ways)) == {1900}


def test_each_unusable_date_is_listed(read):
    with pytest.warns(LexshiftWarning, match=r"4 documents.*have 's\.d\.' \(2\), 'an VIII', nothing\."):
        read(dated(1961, 2012, "an VIII", "s.d.", "s.d.", None), every=10)

"""A metadata sheet, joined to the files."""

import io
import unicodedata
import warnings

import pandas as pd
import pytest

from lexshift.errors import InputError, LexshiftWarning
from lexshift.readers.document import Document
from lexshift.readers.metadata import Sheet
from lexshift.readers.options import Reading
from lexshift.readers.remarks import Remarks
from lexshift.readers.sources import File

pytestmark = pytest.mark.filterwarnings("ignore::lexshift.errors.LexshiftWarning")

SHEET = pd.DataFrame(
    {
        "Title": ["Letters; a choice", "Odes", "Sermons"],
        "Author": ["Zoë, the elder", "Unknown", "Unknown"],
        "Date": [-44, 1961, 2012],
        "Genre": ["prose", "poetry", "prose"],
        "Where": ["cat1039.txt", "été.1.txt", "007.txt"],
    }
)
CSV = SHEET.to_csv(index=False, lineterminator="\n")


@pytest.fixture
def texts(write, tmp_path):
    for name, word in {"a/cat1039.txt": "one", "a/été.1.txt": "two", "b/007.txt": "three"}.items():
        write(f"texts/{name}", f"The cloud is number {word}.")
    return tmp_path / "texts"


def workbook():
    with pd.ExcelWriter(buffer := io.BytesIO()) as book:
        pd.DataFrame({"About": ["A catalogue"]}).to_excel(book, sheet_name="About")
        SHEET.to_excel(book, sheet_name="Files", startrow=2, startcol=1, index=False)
    return buffer.getvalue()


def named(*names):
    return SHEET.assign(Where=names).to_csv(index=False)


SAVINGS = {
    "clean.csv": CSV,
    "excel.csv": SHEET.to_csv(index=False, sep=";", lineterminator="\r\n").encode("utf-8-sig"),
    "unicode.txt": SHEET.to_csv(index=False, sep="\t").encode("utf-16"),
    "decomposed.csv": unicodedata.normalize("NFD", CSV),
    "title.csv": "The catalogue\nExported,today\n\n" + CSV + ",,,,\n",
    "index.csv": SHEET.to_csv(),
    "repeated.csv": CSV + CSV,
    "stems.csv": named("CAT1039", "été.1", 7),
    "folders.csv": named("a/cat1039.txt", "./texts/a/été.1.txt", "C:\\Users\\me\\old\\007.txt"),
    "originals.csv": named("cat1039.pdf", "été.1.xml", "007.docx"),
    "book.xlsx": workbook(),
    "lines.jsonl": SHEET.to_json(orient="records", lines=True),
    "table.parquet": SHEET.to_parquet(),
    "texts/inside.csv": CSV,
}


@pytest.mark.filterwarnings("error::lexshift.errors.LexshiftWarning", "ignore:The corpus is too small")
@pytest.mark.parametrize("name", SAVINGS)
def test_a_sheet_as_people_save_it(name, texts, read, write):
    corpus = read(
        texts, metadata=write(name, SAVINGS[name]), periods="100BC-1BC,1900-2020", where="genre=prose"
    )
    assert [(use.document, use.date) for use in corpus.uses("cloud")] == [
        ("a/cat1039.txt (Zoë, the elder, Letters; a choice)", "-44"),
        ("b/007.txt (Unknown, Sermons)", "2012"),
    ]
    assert corpus.metadata(1, "author") == ["Unknown"]


def test_groups_and_a_named_date_column(texts, read, write):
    sheet = write("s.csv", CSV.replace("Date", "Written"))
    corpus = read(texts, sheet, metadata=sheet, group_by="genre", periods="1900-2020", date_column="written")
    assert corpus.periods == ("poetry", "prose")
    assert corpus.metadata(1, "title") == ["Sermons"]


def test_files_without_a_row_and_rows_without_a_file_are_counted(texts, read, write):
    with warnings.catch_warnings(record=True, action="always") as caught:
        corpus = read(texts, metadata=write("s.csv", named("lost.txt", "été.1.txt", "007.txt")), every=10)
    said = " ".join(str(warning.message) for warning in caught)
    assert "no row for 1 file: a/cat1039.txt" in said and "1 row without a file: line 2 ('lost.txt')" in said
    assert corpus.periods == ("1961", "2012")  # and not 1039


def test_folders_tell_files_of_one_name_apart(read, write, tmp_path):
    folders = [write(f"{folder}/a.txt", "the cloud").parent for folder in ("x", "y", "z")]
    with pytest.warns(LexshiftWarning, match="no row for 1 file"):
        corpus = read(*folders, metadata=write("s.csv", "file,year\ny/a,1900\nold/x/a.txt,2000"), every=1)
    assert [use.document for use in corpus.uses("cloud")] == ["y/a.txt", "x/a.txt"]
    with pytest.raises(InputError, match=r"line 2: this may describe .*x.a.txt or .*y.a.txt"):
        read(*folders, metadata=write("s.csv", "file,year\na.txt,1900"))


def test_a_row_of_a_table_keeps_its_own_date(read, write):
    table = write("t.csv", "year,text\n1961,the cloud\n,the sky")
    corpus = read(table, metadata=write("s.csv", "file,year,paper\nt.csv,2012,Post"), every=1)
    assert (corpus.periods, corpus.metadata(0, "paper")) == (("1961", "2012"), ["Post"])


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (CSV.partition("\n")[2], "has no header"),
        (named("x", "y", "z"), "No column .* names any of the files, such as cat1039.txt"),
        (CSV + "Other,Unknown,1800,prose,007.txt\n", "lines 4 and 5: both describe"),
        (CSV.replace("Genre", "date"), "two columns are named"),
        (CSV.replace("Odes", "Odes, all"), "line 3: 6 cells"),
        (CSV.replace("Odes", '"Odes'), "line 3: a quoted cell"),
    ],
)
def test_a_faulty_sheet_is_refused(content, message, texts, read, write):
    with pytest.raises(InputError, match=message):
        read(texts, metadata=write("s.csv", content), every=10)


def test_a_sheet_among_the_sources_gets_the_flag_named(texts, read, write):
    with pytest.raises(InputError, match="--metadata"):
        read(texts, write("s.csv", CSV), every=10)


@pytest.mark.parametrize(
    "cell",
    [
        "a/cat1039.txt; a/été.1.txt",
        "cat1039.txt|été.1.txt",
        "cat1039.txt, été.1.txt",
        ":a/cat1039.txt:Text;:a/été.1.txt:Text",
    ],
)
def test_a_cell_may_name_several_files(cell, texts, read, write):
    sheet = pd.DataFrame({"year": [1961, 2012], "files": [cell, "007.txt"]}).to_csv(index=False)
    corpus = read(texts, metadata=write("s.csv", sheet), every=1)
    assert [use.date for use in corpus.uses("cloud")] == ["1961", "1961", "2012"]


def test_many_files_of_one_name_beside_a_column_that_repeats_it(write):
    places = [f"/corpus/{number}/ocr/text.txt" for number in range(2000)]
    rows = "".join(f"text,{number}/ocr/text.txt\n" for number in range(2000))
    sheet = Sheet(Reading(metadata=write("s.csv", f"kind,where\n{rows}")), places, Remarks())
    file = File("text.txt", places[1234], 0, io.BytesIO, Remarks())
    assert sheet.joined(Document("", []), file).fields["where"] == "1234/ocr/text.txt"


def test_a_sheet_with_dates_in_milliseconds(texts, read, write):
    sheet = SHEET.assign(Date=[-7948800000, 57801600000, 1262304000000]).to_json(orient="records", lines=True)
    assert read(texts, metadata=write("s.jsonl", sheet), every=1).periods == ("1969", "1971", "2010")

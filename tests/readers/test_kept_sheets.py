"""Sheets as people keep them: merged cells, several worksheets, and the names in a zip from any system."""

import io
import struct
import zipfile
import zlib
from pathlib import Path

import openpyxl
import pytest
from readers.samples import zipped

from lexshift.errors import InputError

pytestmark = pytest.mark.filterwarnings("ignore::lexshift.errors.LexshiftWarning")

CASES = Path(__file__).parent / "cases"


def workbook(merged=(), **sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
        for cells in merged:
            sheet.merge_cells(cells)
    book.save(content := io.BytesIO())
    return content.getvalue()


@pytest.fixture
def letters(write):
    for name in ("1", "2", "3"):
        path = write(f"letters/{name}.txt", f"The ferry of {name}.")
    return path.parent


def dates(corpus):
    return {use.document.partition(" (")[0]: use.date for use in corpus.uses("ferry")}


def test_a_merged_year_covers_each_of_its_rows(read, counts):
    assert counts(read(CASES / "merged-cells/letters.xlsx", every=10), "ferry") == [3, 3]


def test_a_merged_text_counts_once_and_an_empty_cell_stays_empty(read, write, sentences):
    rows = [
        ["Letters"], ["year", "text", "sender"], [None, None, "name"],
        [1951, "One ferry.", "A"], [None, None, "B"], [None, "Undated.", "C"], [1991, "The ferry.", "D"],
    ]  # fmt: skip
    path = write("a.xlsx", workbook(["A1:C1", "A2:A3", "B2:B3", "A4:A5", "B4:B5"], Letters=rows))
    assert sentences(read(path, every=10, as_is=True)) == ["one ferry"]


def test_merged_cells_in_a_metadata_sheet(read, write, letters):
    rows = [["file", "year", "to"], ["1.txt", 1951, "A"], [None, None, "B"], ["2.txt"], ["3.txt", 1991]]
    sheet = write("a.xlsx", workbook(["A2:A3", "B2:B4"], Letters=rows))
    assert dates(read(letters, metadata=sheet, every=10)) == {
        "1.txt": "1951",
        "2.txt": "1951",
        "3.txt": "1991",
    }


def test_the_rows_of_a_metadata_sheet_may_be_on_several_worksheets(read, write, letters, said):
    early, late = (
        [["file", "year"], ["1.txt", 1951], ["2.txt", 1952]],
        [["Date", "File name"], [1991, "3.txt"]],
    )
    with said() as warnings:
        corpus = read(letters, metadata=write("a.xlsx", workbook(Early=early, Late=late)), every=10)
    assert dates(corpus) == {"1.txt": "1951", "2.txt": "1952", "3.txt": "1991"} and not warnings


def test_so_may_its_columns(read, write, letters, counts, said):
    genres = [["file", "genre"], ["1.txt", "note"], ["2.txt", "bill"], ["3.txt", "note"]]
    years = [["file", "year", "genre"], ["1.txt", 1951], ["2.txt", 1952], ["3.txt", 1991, "bill"]]
    sheet = write("a.xlsx", workbook(Genres=genres, Years=years))
    with said() as warnings:
        assert counts(read(letters, metadata=sheet, every=10, where="genre=note"), "ferry") == [1, 1]
    assert "disagree on 3.txt (genre)" in warnings[0]


def test_a_worksheet_of_people_does_not_describe_the_files(read, write, letters):
    texts, people = [["id", "year", "title"], [1, 1951, "A"], [2, 1991, "B"]], [["id", "year"], [3, 1901]]
    sheet = write("a.xlsx", workbook(People=people, Texts=texts))
    assert dates(read(letters, metadata=sheet, every=10)) == {"1.txt": "1951", "2.txt": "1991"}


def test_a_worksheet_for_each_year(read, write):
    rows = [["text"], ["The ferry."]]
    assert list(read(write("a.xlsx", workbook(**{"1951": rows, "1991": rows})), every=1).periods) == [
        "1951",
        "1991",
    ]


def test_a_row_whose_date_is_refused_takes_none_from_the_files_name(read, write, counts):
    rows = "date,text\n1951,The ferry.\n1380 AH,One ferry.\n,A ferry."
    assert counts(read(write("export_2019.csv", rows), every=1), "ferry") == [1, 1]


def test_every_file_with_two_rows_is_named(read, write):
    files = [write(f"letters/{name}.txt", "The ferry.") for name in "abcdefg"]
    rows = "".join(f"{file.name},{year}\n" for file in files for year in (1951, 1991))
    with pytest.raises(InputError) as refusal:
        read(files[0].parent, metadata=write("a.csv", f"file,year\n{rows}"), every=10)
    assert all(f"both describe {file}" in str(refusal.value) for file in files)


def test_names_from_a_macs_zip(read):
    corpus = read(CASES / "mac-zip-names/letters.zip", metadata=CASES / "mac-zip-names/sheet.csv", every=10)
    assert {name.rpartition("/")[2] for name in dates(corpus)} == {
        "Böhm.txt",
        "Brook.txt",
        "Désiré.txt",
        "Reed.txt",
    }


@pytest.mark.parametrize(
    ("name", "code_page", "is_guess"),
    [("Søren à João", "cp850", False), ("Письмо Иванова", "cp866", True), ("Dvořák píše", "cp852", True)],
)
def test_names_from_a_zip_of_windows(name, code_page, is_guess, read, write, said):
    stand_in = "x" * len(written := name.encode(code_page))
    archive = zipped({f"{stand_in}.txt": "The ferry."}).replace(stand_in.encode(), written)
    with said() as warnings:
        assert list(dates(read(write("a.zip", archive), ["the"]))) == [f"{name}.txt"]
    assert any(f"read as {code_page}" in warning for warning in warnings) == is_guess


def test_a_zip_may_have_the_true_name_in_an_extra_field(read, write):
    member, name = zipfile.ZipInfo("_od_.txt"), "Łódź.txt".encode()
    member.extra = struct.pack("<HHBL", 0x7075, 5 + len(name), 1, zlib.crc32(b"_od_.txt")) + name
    assert list(dates(read(write("a.zip", zipped({member: "The ferry."})), ["the"]))) == ["Łódź.txt"]

"""Dictionaries of definitions, in each form that `--glosses` takes."""

import pandas as pd
import pytest

from lexshift.errors import InputError
from lexshift.readers.glosses import read_glosses

EXPECTED = {"bank": ["sloping land, by water", "a place for money"], "river bank": ["sloping land, by water"]}
SHEET = pd.DataFrame(
    [
        ["n", "Bank", EXPECTED["bank"][0]],
        ["n", "", EXPECTED["bank"][1]],
        ["n", "river_bank", EXPECTED["bank"][0]],
    ],
    columns=["Class", "Headword", "Definition"],
)
PRINCETON = """  1 This software and database is provided as is.
09213565 17 n 02 bank 1 river_bank 0 001 @ 09437454 n 0000 | sloping land, by water; "they sat on the bank"
08420278 14 n 01 Bank 0 000 | a place for money
"""
LMF = """<?xml version="1.0" encoding="UTF-8"?>
<!DOCTYPE LexicalResource SYSTEM "WN-LMF-1.1.dtd">
<LexicalResource><Lexicon id="x">
<LexicalEntry><Lemma writtenForm="bank"/><Sense synset="a"/><Sense synset="b"/></LexicalEntry>
<LexicalEntry><Lemma writtenForm="river bank"/><Sense synset="a"/><Sense synset="undefined"/></LexicalEntry>
<Synset id="a"><Definition>sloping land,
by water</Definition></Synset><Synset id="b"><Definition>a place for money</Definition></Synset>
</Lexicon></LexicalResource>
"""


@pytest.mark.parametrize(
    ("name", "write"),
    [
        ("a.csv", lambda path: SHEET.to_csv(path, index=False)),
        ("a.csv", lambda path: SHEET.to_csv(path, index=False, sep=";", encoding="utf-8-sig")),
        ("a.txt", lambda path: SHEET.to_csv(path, index=False, sep="\t", encoding="utf-16")),
        ("a.xlsx", lambda path: SHEET.to_excel(path, startrow=2)),
        ("a.xml", lambda path: path.write_text(LMF)),
        ("dict", lambda path: path.mkdir() or (path / "data.noun").write_text(PRINCETON)),
    ],
)
def test_every_form_gives_the_same_definitions(tmp_path, name, write):
    write(tmp_path / name)
    assert read_glosses(tmp_path / name) == EXPECTED


@pytest.mark.parametrize("text", ["", "word,count\nbank,3\n", "bank,a place for money\n"])
def test_a_sheet_without_the_two_columns_is_refused(tmp_path, text):
    (tmp_path / "a.csv").write_text(text)
    with pytest.raises(InputError, match="the columns word and definition"):
        read_glosses(tmp_path / "a.csv")

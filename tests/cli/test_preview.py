"""`lexshift preview`."""

import re
from pathlib import Path

import pytest

from lexshift.corpus import preview

TABLE = "year;text\n1961;The café is open. (Applause.)\nsoon;No date\n2012;The cloud is down\n1800;Early\n"


def test_it_shows_how_a_table_is_read(lexshift):
    Path("t.csv").write_bytes(TABLE.encode("cp1252"))
    shown = lexshift(r"preview t.csv --periods 1960s,2010s --drop \(Applause\.\)")
    for expected in (
        *("csv (1 file)", "cp1252", "year, text (the text)", "the column year"),
        *("1960-1969: 4 tokens, 1 sentence, 1 document", "the | café | is | open", "The cloud is down"),
        *("1 document that had no usable date", "1 document that fell outside", "Dropped 1 passage"),
    ):
        assert expected in shown


def test_a_lone_source_is_shown_with_advice_and_a_mistake_is_an_error(lexshift):
    Path("t.csv").write_text(TABLE.replace("The", "The\x1b"), encoding="utf-8")
    shown = lexshift("preview t.csv")
    assert "t: 12 tokens" in shown and "--every 50" in shown and r"The\x1b" in shown
    shown = lexshift("preview t.csv --group-by party", code=2)
    assert "year, text (the text)" in shown and "Unknown column 'party'" in shown


@pytest.mark.parametrize("n_files", [1, 40])
def test_large_sources_are_sampled(n_files, lexshift, monkeypatch):
    monkeypatch.setattr(preview, "SAMPLE_BYTES", 20_000)
    monkeypatch.setattr(preview, "_SAMPLE_FILES", 4)
    for folder in map(Path, "ab"):
        folder.mkdir()
        for number in range(n_files):
            (folder / f"{number}.txt").write_text("The cloud is down. " * (40_000 // n_files))
    shown = lexshift("preview a b")
    sizes = [int(size.replace(",", "")) for size in re.findall(r"[ab]: ([\d,]+) tokens", shown)]
    assert "of a sample" in shown and len(sizes) == 2 and all(0 < size < 80_000 for size in sizes)
    assert "b: 160,000 tokens" in lexshift("preview a b --all")


def test_an_output_never_replaces_the_sheet(lexshift):
    assert "would be overwritten" in lexshift("detect texts --metadata s.csv --out s.csv", code=2)


def test_it_shows_the_columns_of_passages_and_the_dates_that_disagree(lexshift):
    Path("play_1780.xml").write_text(
        "<TEI><teiHeader><creation><date>1772</date></creation></teiHeader><text><body>"
        "<sp><speaker>Anna.</speaker><l>The tide is high.</l></sp></body></text></TEI>"
    )
    shown = lexshift("preview play_1780.xml")
    assert "speaker: Anna (1)" in shown and "form: verse (1)" in shown
    assert "is dated 1772\n    1772 in the header's creation, 1780 in the file's name" in shown

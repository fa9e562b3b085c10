"""The files that reading options name belong to a dataset, as its text does."""

import shutil

import pytest
from pipeline.projects import new_project

from lexshift.datasets.card import load_card
from lexshift.datasets.fetch import source_digest
from lexshift.project.runner import prepared_dataset

pytestmark = pytest.mark.filterwarnings("ignore::lexshift.errors.LexshiftWarning")  # the texts are tiny


def test_data_add_keeps_them_and_a_card_finds_them(tmp_path, monkeypatch):
    folder, own = new_project(tmp_path / "project"), tmp_path / "own"
    project = folder.project
    (own / "texts").mkdir(parents=True)
    for name in "ab":
        (own / f"texts/{name}.txt").write_text("The rule of law holds the cold war.")
    (own / "sheet.csv").write_text("file,year,author\na,1900,Unknown\nb,2000,Unknown\n")
    flags = ["--metadata", "../own/sheet.csv", "--every", "1"]
    folder.lexshift("data", "add", "mine", "../own/texts", *flags)
    (own / "sheet.csv").unlink()
    (own / "texts/a.txt").write_text("The rule of law held in the cold war.")
    folder.lexshift("data", "add", "mine", "../own/texts")  # an update of the text keeps the sheet
    shutil.rmtree(own)

    monkeypatch.chdir(project.cards)
    card = load_card("mine", project.cards)
    assert card.reading.files == {"metadata": "corpora/mine/sheet.csv"}
    corpus, digest = prepared_dataset(project, card)[0].corpus, source_digest(card, project.root)
    assert corpus.periods == ("1900", "2000")
    assert corpus.uses("held")[0].document == "a.txt (Unknown)"

    (project.root / "corpora/mine/sheet.csv").write_text("file,year\na,1800\nb,2000\n")
    assert source_digest(card, project.root) != digest
    assert prepared_dataset(project, card)[0].corpus.periods == ("1800", "2000")

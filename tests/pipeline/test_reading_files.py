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
    (own / "texts/phrases.txt").write_text("Cold War\n")
    (own / "targets.txt").write_text("rule of law\nhold = held, holds\nthe\n")
    flags = ["--metadata", "../own/sheet.csv", "--every", "1", "--phrases", "../own/texts/phrases.txt"]
    flags += ["--targets", "../own/targets.txt", "--drop", r"\bin\b", "--fold", "accents,yo"]
    folder.lexshift("data", "add", "mine", "../own/texts", *flags)
    (own / "sheet.csv").unlink()
    (own / "texts/a.txt").write_text("The rule of law held in the cold war.")
    folder.lexshift("data", "add", "mine", "../own/texts")  # an update of the text keeps the sheet
    shutil.rmtree(own)

    monkeypatch.chdir(project.cards)
    card = load_card("mine", project.cards)
    assert card.reading.files == {
        "metadata": "corpora/mine/sheet.csv",
        "phrases": "corpora/mine/texts/phrases.txt",
    }
    dataset, digest = prepared_dataset(project, card)[0], source_digest(card, project.root)
    corpus = dataset.corpus
    assert dataset.targets == ["rule of law", "hold", "the"]
    assert (
        corpus.sentence_words(0, 0)
        == corpus.sentence_words(1, 0)
        == ["the", "rule of law", "hold", "the", "Cold War"]
    )
    assert corpus.periods == ("1900", "2000")
    assert corpus.uses("held")[0].document == "a.txt (Unknown)"

    (project.root / "corpora/mine/sheet.csv").write_text("file,year\na,1800\nb,2000\n")
    assert source_digest(card, project.root) != digest
    assert prepared_dataset(project, card)[0].corpus.periods == ("1800", "2000")

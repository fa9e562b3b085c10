import pytest
from render.topics import result_of, topic_corpus
from typer.testing import CliRunner

import lexshift
from lexshift.cli import app
from lexshift.corpus.builder import Passage
from lexshift.errors import InputError
from lexshift.models import TRI


@pytest.fixture(scope="module")
def saved(tmp_path_factory):
    folder = tmp_path_factory.mktemp("explain")
    odd = Passage("1910", "\x1b]0;title\x07", [["[bold]a[/bold]", "-ism", "\x1b[2J", "\x9b31m", "\u202eb"]])
    corpus = topic_corpus(folder / "corpus", (800, 800), {"mouse": [("farm", 50), ("bank", 50)]}, extra=[odd])
    result_of(corpus, TRI(dim=100)).save(folder / "result")
    return str(folder / "result")


def explain(*arguments):
    return CliRunner().invoke(app, ["explain", *arguments], catch_exceptions=False).stdout


def test_it_prints_what_python_explains(saved):
    printed = explain("mouse", "--from", saved)
    assert printed == f"{lexshift.load(saved).explain('mouse')}\n"
    assert all(
        part in printed
        for part in ("Rank 1 of", "50 uses in", "Neighbours", " *mouse* ", "Gained", "Analogy")
    )


def test_corpus_text_is_neither_markup_nor_control_codes(saved):
    printed = explain("--from", saved, "--", "-ism")
    assert r"[bold]a[/bold] *-ism* \x1b[2J \x9b31m \u202eb (\x1b]0;title\x07)" in printed
    assert printed.replace("\n", "").isprintable()


def test_a_wrong_source_or_model_is_named(saved, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with pytest.raises(InputError, match="nowhere is not a folder that `lexshift detect --save` wrote"):
        explain("mouse", "--from", "nowhere")
    with pytest.raises(InputError, match="a result of tri, not of OP"):
        explain("mouse", "--from", saved, "--model", "OP")

"""One word for many spellings; lemmas; and what is dropped."""

import numpy as np
import pytest

from lexshift.corpus.corpus import Corpus
from lexshift.corpus.edit import without_text
from lexshift.errors import InputError, LexshiftWarning
from lexshift.readers import prose
from lexshift.readers.words import words_in

pytestmark = pytest.mark.filterwarnings("ignore::lexshift.errors.LexshiftWarning")

PAIRS = {
    **{"ſea": "sea", "ﬁsh": "fish", "ĳs": "ijs", "ｗｉｄｅ": "wide", "ﻛﺘﺎﺏ": "كتاب", "قـــلم": "قلم"},
    **{"a⸗b": "a-b", "it’s": "it's", "мʼясо": "м'ясо", "ϐίος": "βίος", "so\u2066ft": "soft", "δ\u0313": "δ’"},
}


@pytest.mark.parametrize("kind", ["raw", "tokenized", "vertical", "lists"])
def test_one_normalisation_serves_every_kind_of_text(kind, read, write):
    def source(name, words):
        text = "".join(f"{word}\tX\n" for word in words) if kind == "vertical" else " ".join(words)
        return [list(words)] if kind == "lists" else write(name, text)

    corpus = read(source("a.txt", PAIRS), source("b.txt", PAIRS.values()), tokenized=kind == "tokenized")
    assert corpus.tokens(0).tolist() == corpus.tokens(1).tolist() == list(range(len(PAIRS)))
    assert list(map(corpus.find, PAIRS)) == list(map(corpus.find, PAIRS.values())) == list(range(len(PAIRS)))


def test_what_differs_stays_apart_and_a_lone_spelling_stays_as_it_is(read):
    tokens = ["m²", "m2", "nº", "no", "’", "'", "nation’s", "น้ำ", "¬"]
    corpus = read([tokens], [tokens])
    assert corpus.words == tokens and corpus.find("nation's") == 6


def test_words_stored_by_the_first_format_are_found(tmp_path):
    words = ["i\u0307nsan", "eiſen", "eisen", "ἀλλʼ"]
    corpus = without_text(words, np.ones((2, 4), int), tmp_path / "c")
    corpus.folds_case = True
    assert list(map(corpus.find, [*words, "İnsan", "Eiſen", "Eisen", "ἀλλ’"])) == [0, 1, 2, 3] * 2


def test_a_few_turkish_words_leave_english_alone(read):
    assert read(["I think it is Işık in this city"], ["I"]).words[0] == "i"
    corpus = read(["Irmak ılık ırmak Instagram instagram"], ["ırmak"])
    assert corpus.words == ["ırmak", "ılık", "instagram"] and corpus.find("Instagram") == 2


@pytest.mark.parametrize(
    ("fold", "marked", "bare", "other"),
    [("yo", "Ёлка", "елка", "йод"), ("vowel-marks", "كَتَبَ", "كتب", "سأل"), ("accents", "λόγῳ", "λογω", "йод")],
)
def test_folds(fold, marked, bare, other, read):
    unasked = read([f"{marked} {other}"], [f"{bare} {other}"])
    assert [use.match for use in unasked.uses(bare)] == [bare]  # one use of each shows no habit
    corpus = read([f"{marked} {other}"], [f"{bare} {other}"], fold=fold)
    assert corpus.words == [bare, other]
    assert [use.match for use in corpus.uses(marked)] == [marked, bare]


@pytest.mark.parametrize("tokenized", [False, True])
def test_lemmas_are_counted_and_the_text_is_quoted(tokenized, read, sentences):
    corpus = read(["the mice were running ."], [["mouse", "runs"]], lemmatize="en", tokenized=tokenized)
    assert sentences(corpus)[0].startswith("the mouse be run")
    assert [use.match for use in Corpus(corpus.path).uses("mice")] == ["mice", "mouse"]
    assert corpus.sentence(0, 0).text == "the mice were running ."


def test_an_unknown_language(read):
    with pytest.raises(InputError, match=r"language for --lemmatize 'german'.* de, .* ru,"):
        read(["a"], ["a"], lemmatize="german")


def test_addresses_and_tags_are_no_words(read, write, sentences):
    assert words_in("[a](HTTPS://example.org/b?c=d)") == ("a",)
    corpus = read(write("a.txt", 'See www.example.org/x <seg n="1 2">the</seg> <pb/>cloud <et> sky'), ["the"])
    assert sentences(corpus) == ["see the cloud et sky"]
    assert corpus.uses("the")[0].match == "the"


def test_dropping_is_counted_in_every_kind_of_source(read, write, sentences, capsys):
    sources = [
        write("a.txt", "We go. (Loud\napplause.) We UH stay."),
        write("b.csv", "text\nWe go. (Applause.) We stay."),
        write("c.vrt", "We\tP\nUH\tX\ngo\tV\n\nWe\tP\nstay\tV"),
        ["We go (applause.)", ["we", "UH", "stay"]],
    ]
    with pytest.warns(LexshiftWarning, match="--drop 'never' matched nothing"):
        corpus = read(*sources, drop=[r"(?i)\([^()]*applause\.\)", "UH", "never"])
    assert [sentences(corpus, period) for period in range(4)] == [["we go", "we stay"]] * 4
    assert capsys.readouterr().err.count("Dropped 3 passages") == 2


def test_a_huge_document_has_one_start(read, write, monkeypatch):
    monkeypatch.setattr(prose, "_WHOLE_CHARS", 1000)
    corpus = read(write("a.txt", "one two three\n" * 30_000), ["two"], drop=[r"\Aone", "three$"])
    assert dict(zip(corpus.words, corpus.counts[0].tolist(), strict=True)) == {"two": 30_000, "one": 29_999}

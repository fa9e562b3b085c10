"""Phrases and groups of forms."""

import io
import random
import re

import numpy as np
import pandas as pd
import pytest

import lexshift
from lexshift.corpus.terms import with_terms
from lexshift.errors import InputError, LexshiftWarning

pytestmark = pytest.mark.filterwarnings("ignore::lexshift.errors.LexshiftWarning")

TEXT = ["The Rule of\nlaw ended the Cold War. Cold, war is a color.", "A rule of colours, a coup d’état."]
LIST = "rule of law\nCold War\ncoup d'état\ncolour = color, colours\n"
EXPECTED = ["the|rule of law|ended|the|Cold War|cold|war|is|a|colour", "a|rule|of|colour|a|coup d'état"]
TABLE = pd.DataFrame(
    {"phrase": LIST.replace(" =", "\n").split("\n")[:4], "forms": ["", "", "", "color; colours"]}
)


def workbook():
    TABLE.to_excel(content := io.BytesIO(), index=False)
    return content.getvalue()


SAVINGS = {
    "clean.txt": LIST,
    "notepad.txt": LIST.replace("\n", " \r\n\r\n").encode("utf-16"),
    "word.txt": LIST.replace(" of ", "\xa0of  ").replace(" =", ":").encode("cp1252"),
    "table.csv": TABLE.to_csv(index=False, sep=";"),
    "book.xlsx": workbook(),
}


@pytest.mark.parametrize("name", SAVINGS)
def test_a_list_as_people_save_it(name, read, write):
    corpus = read(TEXT, TEXT, phrases=write(name, SAVINGS[name]))
    assert ["|".join(corpus.sentence_words(1, index)) for index in (0, 1)] == EXPECTED
    assert [use.match for use in corpus.uses("RULE  of\xa0law", 0)] == ["Rule of\nlaw"]
    assert [use.match for use in corpus.uses("color", 0)] == ["color", "colours"]
    assert corpus.capital_share[0, corpus.find("cold war")] == 1


@pytest.mark.parametrize("seed", range(5))
def test_joining_agrees_with_a_regular_expression(seed, read, tmp_path):
    draw = random.Random(seed)
    periods = [[" ".join(draw.choices("abc", k=draw.randint(2, 9))) for _ in range(30)] for _ in range(2)]
    phrases = sorted(
        {" ".join(draw.choices("abc", k=draw.randint(2, 4))) for _ in range(4)}, key=len, reverse=True
    )
    corpus = with_terms(
        read(*periods, tokenized=bool(seed % 2)), [*phrases, "a a a a a a a a a a"], tmp_path / "c"
    )
    assert corpus.find("a a a a a a a a a a") is None
    for period, texts in enumerate(periods):
        expected = [re.findall("|".join([*phrases, r"\w"]), text) for text in texts]
        assert [corpus.sentence_words(period, index) for index in range(30)] == expected
        assert [corpus.sentence(period, index).text for index in range(30)] == texts
        assert np.array_equal(
            corpus.counts[period], np.bincount(corpus.tokens(period), minlength=len(corpus.words))
        )
        assert all(use.match == phrase for phrase in phrases for use in corpus.uses(phrase, period))


def test_what_is_absent_or_claimed_twice_is_named(read, write):
    with pytest.warns(LexshiftWarning) as caught:
        read(TEXT, TEXT, phrases=write("p.txt", "iron curtain\ncolour = color, kolor"))
    assert {
        "These forms are not in the text: kolor (of colour).",
        "The text lacks 1 phrase of --phrases: iron curtain.",
    } <= {str(warning.message) for warning in caught}
    with pytest.raises(InputError, match="'color' is a form of both 'hue' and 'tint'"):
        read(TEXT, TEXT, phrases=write("p.txt", "hue = color\ntint = color"))


def test_targets_on_a_corpus_that_was_read_before_are_scored_saved_and_explained(tmp_path):
    corpus = lexshift.read_corpus(TEXT * 9, [*TEXT * 6, "The rules of laws."], lemmatize="en")
    targets = {"Rule of Law": [], "colour": ["color"], "war": [], "C++": []}
    with pytest.warns(
        LexshiftWarning, match=r"C\+\+ \(raw text loses its punctuation, which --tokenized keeps"
    ):
        result = lexshift.detect(corpus, targets=targets, model="count", threshold="mu", runs=1, jobs=1)
    assert corpus.find("rule of law") is None
    result.save(tmp_path / "result")
    result = lexshift.load(tmp_path / "result")
    assert dict(zip(result.table.word, result.table.count_2, strict=True)) == {
        "Rule of Law": 7,
        "colour": 12,
        "war": 12,
        "C++": 0,
    }
    assert [result.explain(word).word for word in ("rule of law", "colors")] == ["Rule of Law", "colour"]

"""A period's own spelling makes no call, and only what is one word is joined."""

import random
import re

import numpy as np
import pandas as pd
import pytest
from change.test_chance import QUICK, called, documents

import lexshift
from lexshift.encoders.passages import passages_of


@pytest.fixture(scope="module")
def early():
    return documents(40, 0, guests={"mouse": 0, "bread": 1})


@pytest.fixture(scope="module")
def late():
    return documents(40, 1, year=2000, guests={"mouse": 5, "bread": 1})


@pytest.mark.parametrize("period", [0, 1])
@pytest.mark.parametrize(
    ("pattern", "letters", "share"),
    [
        (r"s(?=\w)", "f", 1),
        (r"s(?=\w)", "f", 0.5),
        ("v", "u", 1),
        ("m(?=a)", "rn", 0.7),
        (r"(?<=o)(?=\wa\b)", "h", 1),
    ],
)
def test_a_systematic_spelling_makes_no_call(early, late, period, pattern, letters, share):
    rng, text = random.Random(0), [early, late]
    text = [own.assign(text=own.text.str.lower().str.replace("ta", "va")) for own in text]
    clean, is_changed = lexshift.detect(*text, sentences="punctuation", **QUICK), lambda: rng.random() < share
    spelt = [re.sub(pattern, lambda m: letters if is_changed() else m[0], own) for own in text[period].text]
    text[period] = text[period].assign(text=spelt)
    result = lexshift.detect(*text, sentences="punctuation", **QUICK)
    assert {result.corpus.find(word) for word in called(result.table)} == {result.corpus.find("mouse")}
    assert "words are spelt differently" in " ".join(result.notes)
    assert result.appeared.empty and result.vanished.empty
    for word in ("sosa", "boma", "bova"):
        assert len(result.uses(word)) == len(clean.uses(word))
    quoted = result.uses("sosa").iloc[-period]
    assert quoted.left + quoted.match + quoted.right in " ".join(spelt)


def test_a_real_word_that_the_misreading_makes_is_not_judged():
    def period(seed, year):
        return documents(40, seed, year=year, guests={"found": 2, "sound": 9, "fame": 3, "mouse": year % 7})

    early = period(0, 1900)
    result = lexshift.detect(
        early.assign(text=early.text.str.replace(r"s(?=\w)", "f", regex=True)), period(1, 2000), **QUICK
    )
    assert called(result.table) == {"mouse"}
    assert re.fullmatch(
        r"Cannot tell: in period 1, .ound and .ound are spelt alike.", result.explain("found").warning
    )
    assert result.appeared.empty
    assert not {"found", "sound"} & called(result.with_threshold("mu").table)


@pytest.mark.parametrize(("written", "mouse"), [("f", "moufe"), ("-s", "mou-se"), ("\u2010s", "mou\u2010se")])
def test_an_encoder_reads_a_periods_own_spelling_as_the_others(early, late, written, mouse):
    def shown(first):
        uses = lexshift.read_corpus(first, late).uses("mouse", 0)
        return [text[:start] + text[start:end].upper() + text[end:] for text, start, end in passages_of(uses)]

    misread = early.assign(text=[re.sub(r"(?<=[a-z])s(?=[a-z])", written, text) for text in early.text])
    assert mouse in " ".join(misread.text)
    assert shown(misread) == shown(early)


def test_a_range_of_figures_is_no_spelling_of_a_number(early, late):
    hyphened = [re.sub(r"(?<=[a-z])s(?=[a-z])", "-s", text) + " See 6-7." for text in early.text]
    corpus = lexshift.read_corpus(early.assign(text=hyphened), late.assign(text=late.text + " See 67."))
    assert corpus.counts[:, corpus.find("mouse")].all()
    assert corpus.counts[:, corpus.find("67")].tolist() == [0, 40]


def test_tokens_without_wording_keep_their_spelling_in_quotations(early, late):
    text = [own.text.str.lower().str.replace(r"\. ?", "\n", regex=True).to_frame() for own in (early, late)]
    text[0] = text[0].assign(text=text[0].text.str.replace("s", "f"))
    corpus = lexshift.read_corpus(*text, tokenized=True)
    assert {(use.period, use.match) for use in corpus.uses("sosa")} == {
        ("period 1", "fofa"),
        ("period 2", "sosa"),
    }


def test_a_spelling_of_some_periods_among_many_is_found(early, late):
    text = pd.concat([early, late]).assign(year=1900 + np.arange(80) // 10)
    for years in ([1903], [1900, 1901, 1902, 1903]):
        spelt = text.text.mask(text.year.isin(years), text.text.str.replace("s", "f"))
        found, clean = (lexshift.read_corpus(own, every=1) for own in (text.assign(text=spelt), text))
        assert np.array_equal(found.counts[:, found.find("bosa")], clean.counts[:, clean.find("bosa")])


def test_new_topics_are_no_spelling(early, late):
    prefixed = late.assign(text=late.text.str.lower().str.replace(r"\b(?=b\w+a\b)", "un", regex=True))
    assert lexshift.read_corpus(early, prefixed).notes == lexshift.read_corpus(early, late).notes == []

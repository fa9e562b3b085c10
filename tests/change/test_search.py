import pytest

from lexshift.change.search import Search
from lexshift.corpus.builder import Passage, encode
from lexshift.errors import InputError

FILLERS = [f"{a}{b}o" for a in "bdgklm" for b in "aeiou"]


def corpus_with(folder, early, late=None, *, first_document_only=(), tags=None):
    """Sixty documents a period, each with one use of every word."""

    def passages():
        for period, words in (("early", early), ("late", early if late is None else late)):
            for document in range(60):
                tokens = ["so", *FILLERS, *words, *(list(first_document_only) * 30 if document == 0 else ())]
                tagged = [[tags.get(token, "X") for token in tokens]] if tags else None
                yield Passage(period, str(document), [tokens], tags=tagged)

    return encode(passages(), folder / "corpus", fold_case=True)


def ranked(corpus, **options):
    return {corpus.words[word] for word in Search(**options).candidates(corpus)[0]} - {"so", *FILLERS}


def test_names_numbers_and_words_of_one_document_are_left_out_and_counted(tmp_path):
    noise = [
        "1966",
        "3rd",
        "xiv",
        "c",
        "twenty-first",
        "seventieth",
        "fourthly",
        "eighth",
        "ninety-nine",
        "%",
    ]
    words = ["climate", "second", "fort", "tent", "mix", "co2", "covid-19", "for", "vi_nn", "ει"]
    corpus = corpus_with(tmp_path, [*words, *noise, "Berlin"], first_document_only=["hobby"])
    assert ranked(corpus) == set(words)
    assert ranked(corpus, keep_names=True) == {*words, "berlin"}
    assert ranked(corpus, keep_noise=True) == {*words, *noise, "hobby"}
    (note,) = Search().candidates(corpus)[1]
    assert "1 likely names, 10 numbers and letters, 1 words of very few documents" in note


def test_capitals_mark_no_names_where_all_nouns_have_them(tmp_path):
    nouns = [f"{filler}ung".title() for filler in FILLERS]
    assert ranked(corpus_with(tmp_path, nouns)) == set(map(str.lower, nouns))


def test_stop_words_and_tags(tmp_path):
    tags = {"walk": "VERB", "road": "NOUN", "lane": "NOUN", "roma": "PROPN", "duo": "NUM"}
    corpus = corpus_with(tmp_path, list(tags), tags=tags)
    assert ranked(corpus) == {"walk", "road", "lane"}
    assert ranked(corpus, tags=("noun",), stop_words=("Lane", "absent")) == {"road"}
    with pytest.raises(InputError, match="Did you mean 'NOUN'"):
        ranked(corpus, tags=("NOUNS",))


def test_filters_that_cannot_work_are_refused(tmp_path):
    corpus = corpus_with(tmp_path, ["road"])
    with pytest.raises(InputError, match="this text has none"):
        ranked(corpus, tags=("NOUN",))
    with pytest.raises(InputError, match=r"No word is left.*at least 61 uses"):
        ranked(corpus, min_count=61)


def test_appeared_and_vanished_words_stand_apart_and_a_new_spelling_is_neither(tmp_path):
    corpus = corpus_with(
        tmp_path,
        ["telex", "co-operate", "régime"],
        ["blog", "email", "email", "cooperate", "regime", "Google"],
    )
    vanished, appeared = ([corpus.words[w] for w in ids] for ids in Search().turnover(corpus))
    assert (appeared, vanished) == (["email", "blog"], ["telex"])
    assert not ranked(corpus)

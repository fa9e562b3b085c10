"""From a use to the pieces that a network reads."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from tokenizers import Tokenizer, models, pre_tokenizers, processors

import lexshift
from lexshift.encoders.passages import Passage, in_one_form, passage, passages_of
from lexshift.encoders.pieces import Framing, windows


def marked(text, folds=()):
    """The normalised text, given and returned with its word in braces."""
    found, start, end = passage(
        text.replace("{", "").replace("}", ""), text.index("{"), text.index("}") - 1, folds
    )
    return f"{found[:start]}{{{found[start:end]}}}{found[end:]}"


@pytest.mark.parametrize(
    "text",
    [
        'They sat near the " {fire} " , at last .',
        'They sat near the "{fire}", at last.',
        "They sat near the “{fire},” at last.",
        "  They sat\n\tnear the ‘{ﬁre}’, at laſt.\n",
        "'They sat near the _{fire}_, at last.'",
        "They ſat near the «\u00a0{fi\u00adre}\u00a0», at last.",
        "They sat_vb near the {fire_nn}, at last.",
    ],
)
def test_typography_is_not_seen(text):
    assert marked(text) == "They sat near the {fire}, at last."


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("The {King} 's men do n't ( yet )", "The {King}'s men don't (yet)"),
        ("It’s l’{homme} at five o’clock", "It's l'{homme} at five o'clock"),
        ("他说：“{下海}”吧。", "他说： {下海} 吧。"),
        ("Rene\u0301e's {cafe\u0301}", "Renée's {café}"),
    ],
)
def test_apostrophes_and_accents_stay(text, expected):
    assert marked(text) == expected


def test_what_the_corpus_folds_is_folded():
    assert marked("Rene\u0301e's {café} à Paris", ("accents",)) == "Renee's {cafe} a Paris"
    corpus = lexshift.read_corpus(["Un café noir."], ["Un cafe noir."], fold="accents")
    assert passages_of(corpus.uses("cafe")) == [Passage("Un cafe noir.", 3, 7)] * 2


@given(*[st.text(" \n\"'“‘’_*().,aſﬁ\u00ad", max_size=12)] * 2)
def test_a_span_stays_on_its_word(left, right):
    text, start, end = passage(f"{left}word{right}", len(left), len(left) + 4)
    assert text[start:end] == "word"


def test_a_passage_does_not_grow_with_its_sentence_and_keeps_the_words_around_its_use():
    words = [f"w{number}" for number in range(3000)]
    corpus = lexshift.read_corpus([" “".join(words)], ["w1"], as_is=True)
    uses = corpus.uses_of_any(np.arange(len(corpus.words)))
    found = passages_of(uses.select(uses.periods == 0))
    assert max(len(own.text.split()) for own in found) == 40 and len({own.text for own in found}) == 3000 / 24
    for at, (text, start, end) in enumerate(found):
        assert text[start:end] == words[at]
        assert text[:start].split()[-8:] == words[max(0, at - 8) : at]
        assert text[end:].split()[:8] == words[at + 1 : at + 9]


def test_one_form_is_the_corpus_own():
    corpus = lexshift.read_corpus(["Mice ran."], ["Two mice ran."], lemmatize="en")
    assert in_one_form(corpus.uses("mouse"))[1] == Passage("Two mouse ran.", 4, 9)


@pytest.fixture(scope="module")
def tokeniser():
    """Each number is the piece of that id, between the special ones 998 and 999."""
    found = Tokenizer(models.WordLevel({str(number): number for number in range(1000)}, "0"))
    found.pre_tokenizer = pre_tokenizers.WhitespaceSplit()
    found.post_processor = processors.BertProcessing(("999", 999), ("998", 998))
    return found


def numbers(length):
    text = " ".join(map(str, range(100, 100 + length)))
    return [Passage(text, 4 * at, 4 * at + 3) for at in range(length)]


@pytest.mark.parametrize("stride", [1, 4, 10])
@pytest.mark.parametrize("length", [1, 11, 12, 19, 20, 21, 30, 31, 47, 200])
def test_each_word_has_its_reach_in_a_window_that_the_other_words_do_not_move(tokeniser, length, stride):
    passages, framing = numbers(length), Framing(5, stride)
    together = list(windows(tokeniser, passages, framing))
    assert len(together) == max(1, -(-(length - 10) // stride))
    assert sorted(number for window in together for number in window.words) == list(range(length))
    for ids, words in together:
        assert (ids[0], ids[-1]) == (998, 999)
        assert len(ids) - 2 <= 10 + -(-max(0, length - 10) // len(together))
        for number, [place] in words.items():
            assert ids[place] == 100 + number
            assert place - 1 >= min(5, number)
            assert len(ids) - 2 - place >= min(5, length - 1 - number)
            alone = next(windows(tokeniser, [passages[number]], framing))
            assert alone == (ids, {0: range(place, place + 1)})


@pytest.mark.parametrize("use", [Passage("", 0, 0), Passage("1 2 ", 3, 4), numbers(60)[9]._replace(end=200)])
def test_a_word_of_no_pieces_or_of_very_many_gets_some_of_its_window(tokeniser, use):
    [(ids, words)] = windows(tokeniser, [use], Framing.wide(1))
    assert 0 < words[0].start < words[0].stop <= len(ids)

"""Words and sentences in raw text."""

import textwrap

import pytest

from lexshift.errors import InputError
from lexshift.readers import limits
from lexshift.readers.words import words_in

pytestmark = pytest.mark.filterwarnings("ignore::lexshift.errors.LexshiftWarning")


@pytest.mark.parametrize(
    ("chunk", "words"),
    [
        ("(plane_nn),", "plane_nn"),
        ("“well-known”—nation’s", "well-known nation's"),
        ("and/or--not", "and or not"),
        ("l'homme", "l homme"),
        ("dell’acqua", "dell acqua"),
        ("o'clock", "o'clock"),
        ("geht‘s,of‘made’", "geht's of made"),
        ("U.S.A.,", "U.S.A"),
        ("$1,000.50.", "1,000.50"),
        ("ﬁnal", "final"),
        ("in\xadside", "inside"),
        ("opposi¬tion", "opposition"),
        ("<b>bold</b>&nbsp;caf&eacute;", "bold café"),
        ("हिन्दी।", "हिन्दी"),
        ("क्\u200dष", "क्\u200dष"),
        ("می\u200cخواهم", "می\u200cخواهم"),
        ("ἄνθρωπος·", "ἄνθρωπος"),
        ("...", ""),
    ],
)
def test_words(chunk, words):
    assert list(words_in(chunk)) == words.split()


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Mr. J. Smith of the U.S. Navy came. He left!", ["mr j smith of the u.s navy came", "he left"]),
        ('"Why?" he asked. "No." She left.', ["why he asked", "no", "she left"]),
        ("44.\tWe met.\n45.\tWe left in 1945.", ["we met", "we left in 1945"]),
        ("CHAPTER ONE\n\nIt was late.", ["chapter one", "it was late"]),
        ("We see the Nations\n \nas one.", ["we see the nations as one"]),
        ("An inter-\nnational co\xad\nlony.", ["an international colony"]),
        ("Self-rule is self-\nrule. Anglo-\nSaxon.", ["self-rule is self-rule", "anglo-saxon"]),
        ("the cat sat\nthe dog ran\nMr. Fox hid", ["the cat sat", "the dog ran", "mr fox hid"]),
        ("the cat sat. the dog ran.\nit hid.", ["the cat sat", "the dog ran", "it hid"]),
        ("यह घर है। वह पेड़ है।", ["यह घर है", "वह पेड़ है"]),
        ("我们 喜欢 学习 中文\n今天 天气 很 好", ["我们 喜欢 学习 中文", "今天 天气 很 好"]),
    ],
)
def test_sentences(text, expected, read, write, sentences):
    assert sentences(read(write("a.txt", text), [text])) == expected


@pytest.mark.parametrize("width", [55, 72, 100])
def test_hard_wrapping_changes_nothing(width, read, write):
    text = (
        "We thank Mr. Thant and the United Nations General Assembly for all of this work. Do they agree? "
        * 2000
    )
    wrapped = read(write("wrapped.txt", textwrap.fill(text, width)), ["we"])
    assert wrapped.digest == read(write("line.txt", text), ["we"]).digest
    assert len(wrapped.offsets(0)) - 1 == 4000
    assert wrapped.sentence(0, 3999).text == "Do they agree?"


@pytest.mark.parametrize("tokenized", [False, True])
def test_a_very_long_line_loses_no_word(tokenized, read, write):
    words = [f"w{index % 977}é" for index in range(105_000)]
    corpus = read(write("a.txt", " ".join(words)), ["w1é"], tokenized=tokenized)
    assert [corpus.words[word] for word in corpus.tokens(0)] == words
    assert corpus.offsets(0).tolist() == [*range(0, 105_000, limits.MAX_SENTENCE_TOKENS), 105_000]


@pytest.mark.parametrize("tokenized", [False, True])
@pytest.mark.parametrize(
    "text", ["我们喜欢学习中文，今天天气很好。", "私は毎日学校へ行きます。", "ภาษาไทยเป็นภาษาที่ไม่มีการเว้นวรรค"]
)
def test_unsegmented_text_is_refused(text, tokenized, read, write):
    with pytest.raises(InputError, match=r"a\.txt.*Segment it first"):
        read(write("a.txt", f"{text}\n" * 20), [text], tokenized=tokenized)

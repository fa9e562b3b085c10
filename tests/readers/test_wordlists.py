import pandas as pd
import pytest

import lexshift
from lexshift.corpus.suggestions import nearest_spellings
from lexshift.errors import InputError
from lexshift.readers.wordlists import read_labels, read_values, read_words

pytestmark = pytest.mark.filterwarnings("ignore::lexshift.errors.LexshiftWarning")

WORDS = ["word", "Café", "null", "NA", "plane_nn"]
VALUES = {"word": 0.5, "Café": -1.0, "null": 0.0, "NA": 0.25}
LINES = "".join(f"{word}\t{value}\n" for word, value in VALUES.items())


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.txt", "\n".join(WORDS)),
        ("a.txt", "\r\n\r\n ".join(WORDS).encode("utf-16")),
        ("a.txt", "\r".join(WORDS).encode("utf-8-sig")),
        ("a.txt", "\n".join(WORDS).encode("cp1252")),
        ("a.txt", "\n".join(WORDS).replace("é", "e\u0301")),
        ("a.txt", "# My targets\n" + "\n".join(WORDS)),
        ("a.txt", "".join(f"{word} 1\n" for word in WORDS)),
        ("a.txt", ", ".join(WORDS)),
        ("a.csv", "Target\n" + "\n".join(f'"{word}"' for word in WORDS)),
        ("a.csv", "My list\n\npos;Word\n" + "".join(f"N;{word}\n;\n" for word in WORDS)),
    ],
)
def test_word_lists(name, content, write):
    assert read_words(write(name, content)) == WORDS


def test_marks_and_phrases_are_words_too(write):
    words = [",", '"', ";", "#", "#metoo", "new york", "don't", "1"]
    assert read_words(write("stop.txt", "\n".join(words))) == words


def test_repeated_words_count_once(write, capsys):
    assert read_words(write("a.txt", "a\nb\na\nA")) == ["a", "b", "A"]
    assert "repeats a" in capsys.readouterr().err


@pytest.mark.parametrize("rows", ["Total,1.5", "SUMME,1.5\nMean,0.5", "Grand Total,1.5"])
def test_a_row_of_totals_is_no_word(rows, write, capsys):
    values = read_values(write("a.csv", f"word,score\na,0.2\nb,0.4\nc,0.9\n{rows}\n"))
    assert list(values) == ["a", "b", "c"] and "line 5: left out" in capsys.readouterr().err


def test_total_may_be_a_word(write):
    assert list(read_labels(write("a.txt", "a 1\nb 0\ntotal 1"))) == ["a", "b", "total"]
    assert list(read_values(write("a.txt", "a 0.2\nb 0.4\nTotal 0.9"))) == ["a", "b", "Total"]


@pytest.mark.parametrize("phrases", [["rule of law"], {"rule of law": []}, {"rule of law": ["rule of laws"]}])
def test_phrases_from_python(phrases, counts):
    corpus = lexshift.read_corpus(["the rule of law"], ["a rule of law holds"], phrases=phrases)
    assert counts(corpus, "rule of law") == [1, 1]


@pytest.mark.parametrize(
    "content",
    [
        *(LINES.replace("\t", separator) for separator in ("\t", " ", "   ", ",", ", ", ";")),
        *(LINES.replace("\t", separator).replace(".", ",") for separator in "\t; "),
        *(
            header + LINES
            for header in ("word\tscore\n", "Wort\tWert\n", "My gold\n\nLemma\tGraded\n", "My gold\n")
        ),
        LINES.replace("\n", "\r\n\t\r\n").encode("utf-16"),
        LINES.replace("-", "−").encode("utf-8-sig"),
        "word\tsimilarity\tscore\tchanged\n"
        + LINES.replace("\t", "\t9\t").replace("\n", "\t1\n")
        + "x\t\t\t\n",
    ],
)
def test_values(content, write):
    assert list(read_values(write("gold.txt", content)).items()) == list(VALUES.items())


def test_spreadsheets(tmp_path):
    path = tmp_path / "gold.xlsx"
    frame = pd.DataFrame({"Word": list(VALUES), "score": VALUES.values(), "changed": [True, False] * 2})
    frame.to_excel(path, index=False, startrow=2, startcol=1)
    assert read_words(path) == list(VALUES)
    assert read_values(path) == VALUES
    assert list(read_labels(path).values()) == [1, 0, 1, 0]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("a 1\n\nb 0\na 1", "lines 1 and 4: 'a' is listed twice"),
        ("é 1\ne\u0301 0", "lines 1 and 2: 'é' has conflicting values"),
        ("a\tNaN\nb\t1", "line 1.*finite"),
        ("a\t1\nb\t1e999", "line 2.*finite"),
        ("a\tNA\nb\t1", "line 1.*not a word and one number"),
        ("a\nb\t1\nc\t1", "line 1.*not a word and one number"),
        ("a,0,5\nb,1,5", "line 1.*not a word and one number"),
        ("a\t0,5\nb\t1.234,5", "line 2.*not a word and one number"),
        ("word,x,y\na,1,0", "several columns"),
        ("a 1\nb 0.5", "line 2.*0 or 1"),
        ("word,label\n", "holds no words"),
        ("", "holds no words"),
        ("\0\1\2" * 50, "not text"),
    ],
)
def test_refusals(content, message, write):
    with pytest.raises(InputError, match=rf"gold\.txt.*{message}"):
        read_labels(write("gold.txt", content))


def test_official_lists(shared_data):
    for folder in (shared_data / "semeval-gold").iterdir():
        targets = read_words(folder / "targets.txt")
        assert targets == (folder / "targets.txt").read_text(encoding="utf-8").split()
        assert set(read_labels(folder / "truth/binary.txt")) == set(targets)
        assert set(read_values(folder / "truth/graded.txt")) == set(targets)


def test_nearest_spellings(read):
    corpus = read(["plane_nn planet Haus café climate primate the"], ["the"], tokenized=True)
    typed = ["plane", "haus", "cafe", "climat", "cilmate", "plane_vb"]
    nearest = [nearest_spellings(word, corpus, 1) for word in typed]
    assert nearest == [["plane_nn"], ["Haus"], ["café"], ["climate"], ["climate"], ["plane_nn"]]
    assert nearest_spellings("xylophone", corpus) == []


@pytest.mark.parametrize("separator", ",;\t")
def test_a_quoted_note_may_span_lines(separator, write):
    table = 'word,score,note\ncloud,1,"the sky\nriver\nand servers"\nmouse,0,animal\nharbour,x,port\n'
    path = write("a.csv", table.replace(",", separator))
    assert read_words(path) == ["cloud", "mouse", "harbour"]
    with pytest.raises(InputError, match="line 6: 'harbour"):
        read_values(path)


def test_stray_quotes_do_not_tie_words_together(write):
    words = ['"', "the", 'inch"', '"so', "end"]
    assert read_words(write("stop.txt", "\n".join(words))) == words


def test_a_phrase_may_end_in_a_number(write):
    words = ["apollo 11", "climate change", "plane"]
    assert read_words(write("a.txt", "\n".join(words))) == words


def test_words_in_the_place_of_a_file_get_a_hint(tmp_path):
    with pytest.raises(InputError, match="should name a file with one word a line"):
        read_words(tmp_path / "climate,security")

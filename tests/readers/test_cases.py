"""Invented inputs, after real files and public bug reports, that a release misread or refused."""

import datetime
import json
import re
import shutil
import zipfile
from pathlib import Path

import pandas as pd
import pyarrow.parquet
import pytest

import lexshift
from lexshift.cli import app
from lexshift.errors import InputError
from lexshift.readers.wordlists import read_words

pytestmark = pytest.mark.filterwarnings("ignore::lexshift.errors.LexshiftWarning")

CASES = Path(__file__).parent / "cases"
COHA = ("mag_1850_11111.txt", "mag_1950_22222.txt")
QUICK = {"model": "frequency", "threshold": "mu", "runs": 1, "jobs": 1}


def pair(case):
    return [next((CASES / case).glob(f"{period}.*")) for period in ("early", "late")]


def sources(case, names):
    return [CASES / case / name for name in names] if names else pair(case)


LEMMAS, VERTICAL = {"layer": "lemma"}, {"format": "vertical"}
MILLS = ["the mills were turning", "our boats sailed"]
FERRY = ["the ferry left before dawn"]
FIRST_PERIODS = [
    ("coha-wlp", COHA, LEMMAS, ["the mill be turn", "our boat sail"]),
    ("coha-wlp", COHA, VERTICAL, MILLS),
    ("coca-id-column", (), {}, MILLS),
    ("coca-id-column", (), VERTICAL, MILLS),
    ("ccoha-eos", (), VERTICAL, MILLS),
    ("conllup-eleven-columns", (), {}, ["dogs barked"]),
    ("conllup-id-first", (), {}, ["dogs barked"]),
    ("parlamint-vert", (), LEMMAS, ["tax rise again yesterday"]),
    ("alto", (), {}, FERRY),
    ("alto", (), {"format": "html"}, FERRY),
    ("epub-package", ("early", "late"), {}, FERRY),
    ("hocr-lines", (), {}, ["the ferry left the harbour before dawn"]),
    ("srt-times", (), {}, ["the ferry leaves at dawn so pack tonight"]),
    ("suspended-hyphen", (), {}, ["wir sahen viele obst und weingärten am hang"]),
    ("tcp-p4", (), {}, ["the miller was therefore content"]),
    ("tei-gap", (), {}, ["the mill stands by the and miller sleeps"]),
    ("tei-subst", (), {}, ["a mild day"]),
    ("tei-weak-hyphen", (), {}, ["the harbour froze", "it thawed"]),
    (
        "tei-w-in-prose",
        (),
        {},
        ["der hund bellt laut", "die katze schläft gern", "der regen fällt leise", "heute bleibt es kalt"],
    ),
    (
        "lower-case-sentences",
        (),
        {},
        [
            "nauta ad ostiam venit",
            "cur marcus non respondet",
            "agricola frumentum portat",
            "puella romam videt",
        ],
    ),
    ("xml-cdata", (), {"format": "html"}, ["harbour news", "the ferry left"]),
    ("gutenberg", (), {}, ["the miller works by the river"]),
    ("korp-header", (), LEMMAS, ["kissa nähdä kerrostalo"]),
    (
        "coha-nul",
        COHA,
        VERTICAL | LEMMAS,
        ["the mill be turn", "our boat sail"] * 20 + ["Zorb the mill be turn", "our boat sail"],
    ),
    (
        "wug-markup-dates",
        ["uses.csv"],
        {"text_column": "context", "group_by": "grouping"},
        ["navis venit et stat"],
    ),
    (
        "wug-markup-dates",
        ["uses.csv"],
        {"text_column": "context", "periods": "200BC-1BC,1000-1500"},
        ["navis venit et stat"],
    ),
]


@pytest.mark.parametrize(("case", "names", "options", "expected"), FIRST_PERIODS)
def test_sentences(case, names, options, expected, read, sentences):
    assert sentences(read(*sources(case, names), **options)) == expected


@pytest.mark.parametrize(
    ("case", "tags"),
    [
        ("parlamint-vert", {"tax": "NOUN", "rise": "VERB", "again": "ADV"}),
        ("korp-header", {"kissa": "N", "nähdä": "V"}),
    ],
)
def test_tags(case, tags, read):
    corpus = read(*pair(case), layer="lemma")
    assert {word: corpus.tag(corpus.find(word)) for word in tags} == tags


@pytest.mark.parametrize(
    ("case", "names", "options", "expected"),
    [
        ("turkish-i", (), {}, {"insan": [2, 2], "ışık": [2, 2], "Işık": [2, 2], "İNSAN": [2, 2]}),
        ("iso-2022", (), {}, {"港": [1, 1]}),
        ("fold-and-lemma", (), {"lemmatize": "fr", "fold": "accents"}, {"eglise": [2, 2], "églises": [2, 2]}),
        ("first-row-lacks-text", ["articles.jsonl"], {"every": 10}, {"ferry": [1, 1]}),
        ("usage-chinese", ["wug"], {}, {"下海": [2, 2]}),
        ("fraktur-hyphen", (), {}, {"regierung": [2, 2], "eisen-bahn": [1, 1]}),
        ("greek-elision", (), {}, {"ἀλλ": [2, 2], "ἀλλʼ": [2, 2], "ἀλλ’": [2, 2]}),
        ("cut-utf8", (), {"replace_bad_bytes": True}, {"café": [1, 1]}),
        ("cut-utf8", ["early-cut-first.txt", "late.txt"], {"replace_bad_bytes": True}, {"café": [1, 1]}),
    ],
)
def test_counts(case, names, options, expected, read, counts):
    corpus = read(*sources(case, names), **options)
    assert {word: counts(corpus, word) for word in expected} == expected


@pytest.mark.parametrize(
    ("case", "word", "expected"),
    [
        ("superscript-e", "könig", [1, 1]),
        ("hebrew-accents", "מֶלֶךְ", [3, 2]),
        ("line-per-sentence", "brief", [1, 1]),
    ],
)
def test_periods_that_spell_or_split_differently_are_read_alike(case, word, expected, read, said, counts):
    with said() as warnings:
        corpus = read(*pair(case))
    assert (counts(corpus, word), warnings) == (expected, [])
    if case == "line-per-sentence":
        assert [len(corpus.offsets(period)) - 1 for period in (0, 1)] == [4, 4]


@pytest.mark.parametrize(
    ("path", "options", "periods", "documents"),
    [
        ("vert-phantom-document/all.vert", {"every": 100}, ("1850", "1950"), [1, 1]),
        ("coha-nul-folder/wlp", {"every": 100, **VERTICAL}, ("1850", "1950-1951"), [1, 2]),
        ("parlamint-speech/house.vert", {"every": 10}, ("2001", "2021"), [1, 1]),
        ("parlamint-speech/house.vert", {"every": 10, "date_column": "date"}, ("2001", "2021"), [1, 1]),
        ("parlamint-speech/house.vert", {"group_by": "speaker_party"}, ("Blue", "Red"), [1, 1]),
        ("korp-datefrom/news.vrt", {"every": 10}, ("1950", "2010"), [1, 1]),
        ("csv-comma-day-number/news.csv", {"every": 10}, ("1960", "2023"), [1, 1]),
        (
            "filename-dates",
            {"every": 10, "date_pattern": r"_(-?\d+)_"},
            ("229BC", "43BC", "382", "1200"),
            [1] * 4,
        ),
        ("serial", {"periods": "1950-1969,2010-2029"}, ("1950-1969", "2010-2029"), [2, 1]),
        ("iso-date-plus-number", {"every": 10}, ("1917", "1960"), [2, 1]),
    ],
)
def test_periods_without_a_warning(path, options, periods, documents, read, said):
    with said() as warnings:
        corpus = read(CASES / path, **options)
    assert (corpus.periods, warnings) == (periods, [])
    assert [len(corpus.document_starts(period)) for period in range(len(periods))] == documents


@pytest.mark.parametrize(
    ("paths", "options", "message"),
    [
        (pair("conllup-id-first"), {"format": "conllu", **LEMMAS}, "no lemma column.*--layer token"),
        (
            [CASES / "token-per-row/tokens.csv"],
            {"text_column": "token", "every": 100},
            "no word has a context",
        ),
        (pair("count-list"), {}, "list of words with numbers"),
        ([CASES / "teicorpus-include/root.xml"], {"every": 10}, "give the folder that holds a.xml, b.xml"),
        (pair("cut-utf8"), {}, "line 3002.*--replace-bad-bytes"),
        (sources("cut-utf8", ["early-cut-first.txt", "late.txt"]), {}, "line 1.*--replace-bad-bytes"),
        ([CASES / "filename-dates"], {"every": 10}, "name holds several numbers: 0043, 0097.*--date-pattern"),
    ],
)
def test_refusals(paths, options, message, read):
    with pytest.raises(InputError, match=message):
        read(*paths, **options)


@pytest.mark.parametrize(
    ("path", "options", "tokens"),
    [
        ("catalogue-date/books", {"every": 50}, [8, 4]),
        ("json-milliseconds/rows.jsonl", {"periods": "1960-1979,2000-2019"}, [6, 4]),
        ("teicorpus-include", {"every": 10}, [3, 3]),
        (
            "zotero-attachments/storage",
            {"every": 10, "metadata": CASES / "zotero-attachments/library.csv"},
            [4, 8],
        ),
    ],
)
def test_each_document_is_in_its_period(path, options, tokens, read):
    assert read(CASES / path, **options).counts.sum(axis=1).tolist() == tokens


def test_timestamps_as_spark_writes_them(read, tmp_path):
    dates = [datetime.datetime(year, 6, 1) for year in (1400, 1980)]
    rows = pyarrow.table({"date": dates, "text": ["The ferry left.", "The ferry came back."]})
    path = tmp_path / "rows.parquet"
    pyarrow.parquet.write_table(rows, path, use_deprecated_int96_timestamps=True, store_schema=False)
    assert read(path, every=1).periods == ("1400", "1980")


def test_a_marked_use_in_chinese_keeps_its_sentence(read):
    use = read(CASES / "usage-chinese/wug").uses("下海")[0]
    assert (use.id, use.match, use.sentence) == ("u0", "下海", "渔民们每天清晨都要下海捕鱼直到天黑才回家。")


def test_posts_from_the_web(read, sentences):
    corpus = read(CASES / "reddit-noise/comments.jsonl", every=10)
    assert [" ".join(sentences(corpus, period)) for period in (0, 1)] == [
        "see the chart about the cloud",
        "old words the cloud is down slow",
    ]
    assert read(CASES / "reddit-zst/RC_sample.zst", every=10).periods == ("2010", "2020")
    tweets = read(CASES / "tweet-extended/tweets.jsonl", every=5)
    assert sentences(tweets, 1) == ["the cloud is down and our servers are gone"]


def scored(table):
    return {row.word: [row.count_1, row.count_2] for row in table.dropna(subset="score").itertuples()}


def test_targets_as_they_were_typed():
    table = lexshift.detect(
        *pair("target-typography"), targets=["nation’s", "the", "fish", "sea"], **QUICK
    ).table
    assert scored(table) == {"nation’s": [1, 1], "the": [2, 2], "fish": [1, 1], "sea": [1, 1]}


@pytest.mark.parametrize(
    ("case", "words"),
    [("phrase", ["rule of law"]), ("underscore", ["cold_war"]), ("homograph", ["king#1", "king#2", "king"])],
)
def test_targets_of_several_parts(case, words):
    table = lexshift.detect(*pair(case), targets=CASES / case / "t.txt", **QUICK).table
    texts = [path.read_text().lower() for path in pair(case)]
    for word in words:
        assert scored(table)[word] == [len(re.findall(rf"{word}[ .]", text)) for text in texts]
    assert "tag" not in table


def test_a_quoted_note_beside_a_target():
    assert read_words(CASES / "targets-note/targets-note.csv") == ["cloud", "mouse", "harbour"]


def test_two_targets_that_are_one_word():
    table = lexshift.detect(
        ["Живот и дом"], ["живот и дом и сад"], targets=["Живот", "живот", "и", "дом"], **QUICK
    ).table
    assert scored(table) == {"Живот": [1, 1], "и": [1, 2], "дом": [1, 1]}


@pytest.mark.parametrize("alignment", ["procrustes", "cca"])
def test_zero_vectors_get_no_score(alignment, said):
    with said() as warnings:
        table = lexshift.score_vectors(pair("zero-vectors"), alignment=alignment, threshold="mu")
    assert len(table) == 57 and not {"dax", "hnx", "hrx"} & set(table.word)
    assert "only zeros, and get no score: dax, hnx, hrx" in warnings[0]


def test_files_of_vectors(said):
    assert len(lexshift.score_vectors(pair("text-named-bin"), threshold="mu")) == 60
    words = set(lexshift.score_vectors(pair("space-in-word")).word)
    assert len(words) == 60 and "ice cream" in words
    with said() as warnings:
        assert len(lexshift.score_vectors(pair("cut-utf8-vectors"))) == 59
    assert "Not UTF-8" in warnings[0]


def test_partitioned_parquet(read, tmp_path):
    frame = pd.DataFrame({"year": [1960, 2020], "country": ["FRA", "New Zealand"], "text": "the cloud"})
    frame.to_parquet(tmp_path / "t", partition_cols=["year", "country"])
    for file in list(tmp_path.glob("t/*/*/*")):
        shutil.move(file, file.with_name("9f0a74ce3b1850d2a6b7c8d9e0f1a2b3-0.parquet"))
    corpus = read(tmp_path / "t", every=1)
    assert (corpus.periods, corpus.metadata(1, "country")) == (("1960", "2020"), ["New Zealand"])


def test_a_line_break_in_a_workbook(read, sentences, tmp_path):
    pd.DataFrame({"text": ["War and peace@\nCame to us"]}).to_excel(tmp_path / "plain.xlsx")
    with zipfile.ZipFile(tmp_path / "plain.xlsx") as plain, zipfile.ZipFile(tmp_path / "t.xlsx", "w") as book:
        for name in plain.namelist():
            book.writestr(
                name, plain.read(name).replace(b"peace@", b"peace_x000D_")
            )  # as XlsxWriter writes CR
    assert sentences(read(tmp_path / "t.xlsx", ["peace"])) == ["war and peace", "came to us"]


def test_comments_in_conllu(read, write):
    def sentence(word, *comments):
        return "".join(f"# {comment}\n" for comment in comments) + f"1\t{word}\t_\t_\n2\tcloud\t_\t_\n\n"

    text = sentence("one", "year = 1960", "newdoc id = a", "genre = play", "speaker = King")
    text += sentence("two") + sentence("three", "speaker = Queen") + sentence("four")
    text += sentence("five", "year = 2020", "newdoc id = b") + sentence("six", "newdoc id = c")
    corpus = read(write("t.conllu", text), every=1)
    assert [
        (use.date, use.metadata.get("speaker"), use.metadata.get("genre")) for use in corpus.uses("cloud")
    ] == [
        ("1960", "King", "play"),
        ("1960", None, "play"),
        ("1960", "Queen", "play"),
        ("1960", None, "play"),
        ("2020", None, None),
    ]
    assert corpus.document_counts[:, corpus.find("cloud")].tolist() == [1, 1]


def test_labels_against_gold_of_both_kinds(write, capsys):
    gold = write("gold.csv", "lemma,change_binary,change_graded\na,1,0.9\nb,0,0.1\nc,0,0.2\nd,1,0.8\n")
    app(["score", str(write("answers.txt", "a 1\nb 0\nc 1\nd 1\n")), str(gold)], standalone_mode=False)
    metrics = json.loads(capsys.readouterr().out)
    assert (metrics["accuracy"], metrics["spearman"]) == (0.75, pytest.approx(0.6**0.5))

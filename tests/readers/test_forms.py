"""Every form of input gives the clean file's corpus."""

import bz2
import codecs
import gzip
import io
import json
import lzma
import os
import shutil
import threading
import unicodedata
import zipfile

import pandas as pd
import pytest

from lexshift.errors import LexshiftWarning

pytestmark = pytest.mark.filterwarnings("ignore::lexshift.errors.LexshiftWarning")

EARLY = "The café is open, they said. The plane flew over Zürich.\nIt’s a naïve plane.\n"
LATE = "The plane landed at the café. We left.\n"
EXPECTED = [
    ["the café is open they said", "the plane flew over zürich", "it's a naïve plane"],
    ["the plane landed at the café", "we left"],
]
PERIODS = "1960-1969,2010-2019"
FRAME = pd.DataFrame({"year": [1961, 2012], "country": ["FRA", "DEU"], "text": [EARLY, LATE]})
CSV = FRAME.to_csv(index=False, lineterminator="\n")
JSONL = FRAME.to_json(orient="records", lines=True, force_ascii=False)


@pytest.fixture
def check(sentences):
    def check(corpus):
        assert [sentences(corpus, period) for period in range(len(corpus.periods))] == EXPECTED

    return check


def zipped(files):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return buffer.getvalue()


def saved(method, **options):
    buffer = io.BytesIO()
    method(buffer, **options)
    return buffer.getvalue()


SAVINGS = {
    "utf-8": str.encode,
    "bom": lambda text: text.encode("utf-8-sig"),
    "crlf": lambda text: text.replace("\n", "\r\n").encode(),
    "cr": lambda text: text.replace("\n", "\r").encode(),
    "utf-16": lambda text: text.encode("utf-16"),
    "utf-16-be": lambda text: codecs.BOM_UTF16_BE + text.encode("utf-16-be"),
    "utf-16-unmarked": lambda text: text.encode("utf-16-le"),
    "utf-32": lambda text: text.encode("utf-32"),
    "windows-1252": lambda text: text.encode("cp1252"),
    "decomposed": lambda text: unicodedata.normalize("NFD", text).encode(),
    "gz": lambda text: gzip.compress(text.encode()),
    "bz2": lambda text: bz2.compress(text.encode()),
    "xz": lambda text: lzma.compress(text.encode()),
}


@pytest.mark.parametrize("saving", SAVINGS)
def test_encodings_and_compression(saving, read, write, check):
    save, suffix = SAVINGS[saving], f".{saving}" if saving in ("gz", "bz2", "xz") else ""
    corpus = read(write(f"a.txt{suffix}", save(EARLY)), write(f"b.txt{suffix}", save(LATE)))
    check(corpus)
    assert corpus.periods == ("a", "b")
    assert corpus.sentence(0, 0).text == "The café is open, they said."
    check(read(write(f"t.csv{suffix}", save(CSV)), periods=PERIODS))
    check(read(write(f"t.jsonl{suffix}", save(JSONL)), periods=PERIODS))


@pytest.mark.parametrize("saving", ["bom", "crlf", "utf-16", "windows-1252"])
def test_encodings_of_a_file_of_many_blocks(saving, read, write):
    text = "A heading\nOf plain letters only, and inter-\nnational.\n" * 3000 + EARLY * 2000
    clean = read(write("a.txt", text), [LATE])
    assert read(write("b.txt", SAVINGS[saving](text)), [LATE]).digest == clean.digest


TABLES = {
    "semicolons.csv": FRAME.to_csv(index=False, sep=";"),
    "tabs.tsv": FRAME.to_csv(index=False, sep="\t"),
    "tabs.txt": FRAME.to_csv(index=False, sep="\t"),
    "index.csv": FRAME.to_csv(),
    "title.csv": "Speeches, by year\nText\n\n" + CSV,
    "sep.csv": "sep=;\n" + FRAME.to_csv(index=False, sep=";"),
    "empty-rows.csv": CSV.replace("2012", "\n,,\n2012") + ",,\n\n",
    "header-case.csv": CSV.replace("year,country,text", " YEAR , Country,Text "),
    "repeated-header.csv": CSV.replace("2012", "year,country,text\n2012"),
    "other-names.csv": CSV.replace("year,country,text", "Publication Date,country,content"),
    "array.json": FRAME.to_json(orient="records", indent=1),
    "lines.txt": JSONL,
    "t.parquet": saved(FRAME.to_parquet),
    "t.xlsx": saved(FRAME.to_excel, index=False),
    "offset.xlsx": saved(FRAME.to_excel, index=False, startrow=3, startcol=2),
    "dates.xlsx": saved(FRAME.assign(year=pd.to_datetime(["1961-03-04", "2012-12-31"])).to_excel),
    "tables.zip": zipped({"t.csv": CSV}),
    "parquet.zip": zipped({"t.parquet": saved(FRAME.to_parquet)}),
    "years.zip": zipped(
        {"x/2012.txt": LATE, "x/1961.txt.gz": gzip.compress(EARLY.encode()), "__MACOSX/a": ""}
    ),
}


@pytest.mark.parametrize("name", TABLES)
def test_tables(name, read, write, check):
    check(read(write(name, TABLES[name]), periods=PERIODS))


@pytest.mark.parametrize(
    "dates",
    [
        ("1961.0", "2012.0"),
        ("1961-03-04", "2012-12-31T23:59:59+01:00"),
        ("04/03/1961", "12/31/2012 10:15 PM"),
        ("4.3.1961", "31. Dezember 2012"),
        ("March 4, 1961", "Mon, 31 Dec 2012 10:00:00 +1000"),
        ("19610304", "201212"),
        ("c. 1961", "2012/13"),
        ("22344", "1356912000"),
    ],
)
def test_date_spellings(dates, read, write, check):
    corpus = read(write("t.csv", FRAME.assign(year=dates).to_csv(index=False)), periods=PERIODS)
    check(corpus)
    assert corpus.sentence(1, 0) == ("The plane landed at the café.", "t.csv, row 2 (DEU)", dates[1])


def test_named_columns(read, write, check):
    nested = [{"said": text, "meta": {"when": year}} for year, text in ((1961, EARLY), (2012, LATE))]
    path = write("t.jsonl", "\n".join(map(json.dumps, nested)))
    check(read(path, periods=PERIODS, text_column="Said", date_column="meta.when"))
    path = write("t.dat", CSV.replace("year,country,text", "a,b,c"))
    check(read(path, periods=PERIODS, text_column="c", date_column="a", format="csv"))


def test_tab_separated_text_keeps_stray_quotes(read, write, sentences):
    table = 'year\ttext\n1961\t"We go\n1962\tand stay"\n2012\t"We" go\n2013\t"We went\n'
    corpus = read(write("t.tsv", table), periods=PERIODS)
    assert [sentences(corpus, 0), sentences(corpus, 1)] == [["we go", "and stay"], ["we go", "we went"]]


def test_prose_that_lists_column_names_is_prose(read, write, sentences):
    corpus = read(write("a.txt", "name, date, text\nand, so, on\n"), ["so"])
    assert sentences(corpus) == ["name date text", "and so on"]


def test_sources_in_memory(read, check):
    check(read(FRAME, periods=PERIODS))
    check(read(FRAME.set_index(pd.to_datetime(["1961", "2012"])).drop(columns="year"), periods=PERIODS))
    check(read(FRAME[:1], FRAME[1:]))
    check(read(iter(["The café is open, they said.", *EXPECTED[0][1:]]), EXPECTED[1]))
    check(read(*([sentence.split() for sentence in period] for period in EXPECTED)))


def test_ready_made_tokens_are_taken_as_they_are(read):
    assert read([["New York", "!", "a"]], [["a"]]).words == ["New York", "!", "a"]
    frame = pd.DataFrame({"year": [1, 2], "tokens": [["A", "b"], ["b"]]})
    assert read(frame, every=1).words == ["A", "b"]


def test_tokenized_text_keeps_case_and_marks(read, write, sentences):
    corpus = read(write("a.txt", "Haus , haus. Ok\n\n 7 \nx\ty\xa0z"), ["Haus"], tokenized=True)
    assert sentences(corpus) == ["Haus , haus. Ok", "7", "x y z"]
    assert corpus.find("Haus") != corpus.find("haus")


def test_a_pipe(read, tmp_path, check):
    os.mkfifo(pipe := tmp_path / "pipe")
    threading.Thread(target=pipe.write_bytes, args=(gzip.compress(EARLY.encode()),), daemon=True).start()
    check(read(pipe, EXPECTED[1]))


def test_folders_name_what_they_pass_over(read, write, check, tmp_path):
    write("c/1961/speech.txt", EARLY)
    write("c/speech_2012-05-01.txt", LATE)
    others = {
        "README.md": "About.",
        "LICENSE": "MIT",
        "a.pdf": "%PDF-1",
        "meta.csv": "id,x\n1,2",
        "e.txt": "",
    }
    for name, content in {**others, ".hidden/1961.txt": "No."}.items():
        write(f"c/{name}", content)
    (tmp_path / "c/1961/loop").symlink_to(tmp_path / "c")
    with pytest.warns(LexshiftWarning) as caught:
        check(read(tmp_path / "c", periods=PERIODS))
    said = " ".join(str(warning.message) for warning in caught)
    assert all(name in said for name in others)


def test_period_names(read, write):
    one, two = write("corpus1/lemma/t.txt", EARLY), write("corpus2/lemma/t.txt", LATE)
    assert read(one, two).periods == read(one.parent, two.parent).periods == ("corpus1", "corpus2")
    assert read(one, one, [LATE]).periods == ("t (1)", "t (2)", "period 3")


def test_the_folder_is_the_same_wherever_the_input_lies(read, write, tmp_path):
    write("here/t.csv", CSV)
    write("here/1962.txt", EARLY)
    shutil.copytree(tmp_path / "here", tmp_path / "copy-2015/there")
    corpora = [read(tmp_path / name, periods=PERIODS, balance=True) for name in ("here", "copy-2015/there")]
    first, second = ({file.name: file.read_bytes() for file in corpus.path.iterdir()} for corpus in corpora)
    assert first == second


def annotated(kind, year, period):
    lines = [
        f"# newdoc id = d{year}\n# date = {year}" if kind == "conllu" else f'<doc id="d{year}" year="{year}">'
    ]
    for sentence in period:
        tokens = [
            *((word, "NOUN", word + "L") for word in sentence.capitalize().split()),
            (".", "PUNCT", "."),
        ]
        for number, (form, tag, lemma) in enumerate(tokens, 1):
            if kind == "conllu" and number == 2:
                lines.append("2-3\tfused" + "\t_" * 8)
            cells = {
                "conllu": [str(number), form, lemma, tag, *"______"],
                "tag-first": [form, tag, lemma],
                "lemma-first": [form, lemma, tag],
            }
            lines.append("\t".join(cells[kind]))
        lines.append("</s>\n<s>" if kind == "lemma-first" else "")
    return "\n".join(lines) + "\n"


@pytest.mark.parametrize("kind", ["conllu", "tag-first", "lemma-first"])
def test_annotated_files(kind, read, write, check, sentences):
    path = write("t.txt", annotated(kind, 1961, EXPECTED[0]) + annotated(kind, 2012, EXPECTED[1]))
    corpus = read(path, periods=PERIODS)
    check(corpus)
    assert corpus.tag_counts[corpus.find("plane")] == {"NOUN": 3}
    assert corpus.sentence(1, 1) == ("We left .", "t.txt, document 2 (d2012)", "2012")
    assert sentences(read(path, periods=PERIODS, layer="lemma"), 1)[1] == "WeL leftL"
    assert sentences(read(path, periods=PERIODS, tokenized=True), 1)[1] == "We left ."


def test_vertical_files_without_markup(read, write, sentences):
    path = write(
        "T0.txt.gz", gzip.compress(b"Le\tDET\til\nlucciole\tNOUN\tlucciola\n\n#\tSYM\t#\nXy\tX\t_\n")
    )
    assert sentences(read(path, path, layer="lemma")) == ["il lucciola", "Xy"]


def test_the_latin_benchmark(read, shared_data):
    path = shared_data / "latin-rebuilt/corpus1/lemma/LatinISE1.txt.gz"
    corpus = read(path, [["sum"]], tokenized=True)
    assert [corpus.words[word] for word in corpus.tokens(0).tolist()] == gzip.decompress(
        path.read_bytes()
    ).decode().split()

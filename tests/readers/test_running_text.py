"""Only running text is read: not lists of counts, licence notices, manuals or catalogues."""

import json
import unicodedata

import pytest

from lexshift.errors import InputError

pytestmark = pytest.mark.filterwarnings("ignore::lexshift.errors.LexshiftWarning")

WORDS = ["the", "of", "river", "mill", "boat", "stone"]


@pytest.mark.parametrize(
    "line",
    [
        "{w}\t{n}",
        "{w} {n}",
        "   {n} {w}",
        "{w},{n}",
        "{n}\t{w}\t{n}",
        "by the {w}\t1961\t{n}",
        "{w} 0.{n} -1e3",
    ],
)
def test_a_list_of_counts_is_refused(line, read, write):
    text = "".join(line.format(w=word, n=90 - n) + "\n" for n, word in enumerate(WORDS))
    with pytest.raises(InputError, match=r"a\.txt is a list of words with numbers"):
        read(write("a.txt", f"word count\n{text}"), ["the"])


def test_a_table_of_tokens_is_no_vertical_file(read, write, sentences):
    table = "word,tag\n" + "".join(f"{word},N\n" for word in WORDS)
    with pytest.raises(InputError, match="Save it with tabs"):
        read(write("a.csv", table), ["the"], format="vertical")
    assert sentences(read(write("a.csv", table.replace(",", "\t")), ["the"], format="vertical")) == [
        " ".join(WORDS)
    ]


@pytest.mark.parametrize(
    "line",
    [
        "{n}\tWe saw the {w}.",
        "[00:0{n}:15] We saw the {w}.",
        "0:1{n}\nWe saw the {w}.",
        "1:{n} We saw the {w}.",
        "\tWe saw the {w}.",
        "We saw the {w}",
    ],
)
def test_sentences_on_lines_are_text(line, read, write, sentences):
    text = "".join(line.format(w=word, n=n) + "\n" for n, word in enumerate(WORDS))
    assert sentences(read(write("a.txt", text), ["the"])) == [f"we saw the {word}" for word in WORDS]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Die Ein-\noder Ausfuhr.", ["die ein oder ausfuhr"]),
        ("The pre-\nand postwar years.", ["the pre and postwar years"]),
        ("The two-\nor three-day trip.", ["the two or three-day trip"]),
        ("The gold-\nen mirr-\nor fell.", ["the golden mirror fell"]),
        ("The har-\n\n12\n\nbour froze.", ["the harbour froze"]),
        (
            "Marcus venit. nauta manet. cur abis? nescio.",
            ["marcus venit", "nauta manet", "cur abis", "nescio"],
        ),
        ("It took approx. two days. Then we left.", ["it took approx two days", "then we left"]),
    ],
)
def test_where_lines_and_sentences_end(text, expected, read, write, sentences):
    assert sentences(read(write("a.txt", text), expected)) == expected


@pytest.mark.parametrize("encoding", ["iso2022_jp", "iso2022_kr"])
def test_iso_2022(encoding, read, write):
    text = "船 は 朝 に 港 を 出 た" if encoding == "iso2022_jp" else "배는 아침에 항구를 떠났다"
    assert read(write("a.txt", f"{text}\n".encode(encoding)), [text]).words == text.split()


@pytest.mark.parametrize("suffix", ["txt", "html", "jsonl"])
def test_gutenberg_notices_are_left_out(suffix, read, write, sentences, capsys):
    book = [
        "The Project Gutenberg eBook of A Tale",
        "*** START OF THIS PROJECT GUTENBERG EBOOK A VERY\nLONG TITLE ***",
        "The miller works.",
        "End of Project Gutenberg's A Tale",
        "*** END OF THIS PROJECT GUTENBERG EBOOK ***",
        "An invented licence.",
    ] * 2
    text = "\n\n".join(book)
    content = {"txt": text, "html": "<p>".join(book), "jsonl": json.dumps({"text": text})}[suffix]
    assert sentences(read(write(f"a.{suffix}", content), ["the"])) == ["the miller works"] * 2
    assert "Project Gutenberg's notices" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("others", "stray", "is_read"),
    [
        (["a.txt"], "manual.html", False),
        (["a.txt"], "codebook.txt", False),
        (["a.txt", "b.txt", "c.txt"], "overview.html", False),
        (["a.csv"], "overview.html", False),
        (["a.txt"], "b.html", True),
        ([*(f"{n}.txt" for n in range(20)), "a.html", "b.html", "c.html"], "d.html", True),
        (["a.txt", "b.txt", "c.txt"], "speech-1961.html", True),
        (["a.html", "b.html"], "about.html", True),
    ],
)
def test_a_manual_among_the_texts_is_passed_over(others, stray, is_read, read, write, said):
    for name in others:
        write(f"c/{name}", "text\nThe sky")
    with said() as warnings:
        corpus = read(write(f"c/{stray}", "The tagset").parent, ["the"])
    assert ("tagset" in corpus.words, [stray in warning for warning in warnings]) == (
        is_read,
        [True] * (not is_read),
    )


def test_a_page_beside_its_metadata_is_read(read, write):
    write("c/page.json", '{"source": "an archive"}')
    assert read(write("c/page.html", "The sky").parent, ["the"]).words == ["the", "sky"]


def test_a_catalogue_among_the_texts_is_passed_over(read, write, said):
    write("c/a.txt", "The sky")
    folder = write("c/list.csv", "file,year,comment\ntexts/a.txt,1961,A torn leaf\n").parent
    with said() as warnings:
        assert read(folder, ["the"]).words == ["the", "sky"]
    assert "--metadata" in warnings[0] and "list.csv" in warnings[0]


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.txt", "The mills"),
        ("a.html", "<p>The mills"),
        ("a.csv", "text\nThe mills"),
        ("a.xml", "<TEI><text><body><p><w>The</w><w>mills</w></p></body></text></TEI>"),
        ("a.conllu", "1\tThe\t_\tDET\n2\tmills\t_\tNOUN\n"),
    ],
)
def test_lemmas_that_are_not_there_are_refused_and_the_advice_works(name, content, read, write):
    with pytest.raises(InputError, match=f"{name} has no lemmas.*--lemmatize"):
        read(write(name, content), [["the"]], layer="lemma")
    assert read(write(name, content), ["the"], lemmatize="en").words == ["the", "mill"]


def test_a_text_column_that_turns_up_late_is_refused(read, write):
    rows = [{"abstract": "A summary"}] * 1000 + [{"abstract": "A summary", "text": "The sky"}]
    path = write("a.jsonl", "\n".join(map(json.dumps, rows)))
    with pytest.raises(InputError, match=r"line 1001: this row has 'text'.*--text-column"):
        read(path, ["the"])
    assert read(path, ["the"], text_column="text").words == ["the", "sky"]


def test_options_do_not_undo_each_other(read, write):
    assert read(["Die Koͤnige"], ["König"], fold="superscript-e,accents", lemmatize="de").uses("konig", 0)
    decomposed = write("a.txt", unicodedata.normalize("NFD", "The (Rires gênés) sky"))
    assert read(decomposed, ["the"], drop=r"\(Rires gênés\)").words == ["the", "sky"]


def test_a_terminals_colours_are_no_text(read, write, sentences):
    corpus = read(write("a.txt", "The \x1b[01;31m\x1b[Kriver\x1b[m\x1b[K rose."), ["the"])
    assert sentences(corpus) == ["the river rose"]
    assert corpus.uses("river")[0].match == "river"

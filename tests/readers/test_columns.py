"""Columns that are declared, given or guessed, and the elements around tokens."""

import re

import pytest

from lexshift.errors import InputError

pytestmark = pytest.mark.filterwarnings("ignore::lexshift.errors.LexshiftWarning")

TOKENS = [("Taxes", "tax", "n"), ("rose", "rise", "v"), ("again", "again", "r"), (".", ".", "y")] * 2


def lines(layout):
    return "".join(layout.format(n=n, w=w, l=lemma, t=t) + "\n" for n, (w, lemma, t) in enumerate(TOKENS, 1))


@pytest.mark.parametrize(
    ("name", "content", "columns", "is_doubtful"),
    [
        ("a.txt", lines("{w}\t{l}\t{t}"), (), False),
        ("a.txt", lines("{w}\t{t}\t{l}-{t}\t{l}"), (), True),
        ("a.txt", lines("4711\ts1.{n}\t{w}\t{l}\t{t}"), (), True),
        ("a.txt", "Lemma\tPOS\tWord\n" + lines("{l}\t{t}\t{w}"), (), False),
        ("a.txt", lines("{t}\t{l}\t{n}\t{w}"), "tag,lemma,_,word", False),
        ("a.tsv", lines("{t}\t{l}\t{w}"), "pos, lemma, form", False),
        (
            "a.vrt",
            "<!-- #vrt positional-attributes: word pos lemma/ -->\n" + lines("{w}\t{t}\t|{l}|x|"),
            (),
            False,
        ),
        (
            "a.cupt",
            "# global.columns = LEMMA FORM XPOS\n" + lines("{l}\t{w}\t{t}").replace("y\n", "y\n\n"),
            (),
            False,
        ),
    ],
    ids=range(8),
)
def test_any_order_of_columns(name, content, columns, is_doubtful, read, write, sentences, said):
    with said() as warnings:
        corpus = read(write(name, content), [["tax"]], layer="lemma", columns=columns)
    assert sentences(corpus) == ["tax rise again"] * 2
    assert (corpus.tag(corpus.find("rise")), corpus.uses("rise")[0].match) == ("v", "rose")
    assert ["--columns" in warning for warning in warnings] == [True] * is_doubtful


def test_a_table_without_a_header(read, write, sentences):
    path = write("t.csv", "1961;The cloud, again\n2012;The sky")
    with pytest.raises(InputError, match="--columns"):
        read(path, every=1)
    assert sentences(read(path, every=1, columns="year,text")) == ["the cloud again"]


def test_attributes_of_any_enclosing_element(read, write, sentences):
    content = """<corpus genre=news id="c">
        <issue id="i1" from="1961-01-01"> <p id="p1"> <s id="1" mood="sad">
        <name type="X"> The\tD </name> <g/> cloud\tN </s> <s id="2"> A\tD cloud\tN </s> </p> </issue>
        <issue id="i2" from="2012-01-01"> <name> No\tD </name> cloud\tN </issue> </corpus>"""
    corpus = read(write("t.vrt", "\n".join(re.findall(r"<.*?>|\w+\t\w", content))), every=1)
    assert sentences(corpus) + sentences(corpus, 1) == ["the cloud", "a cloud", "no cloud"]
    keys = ("genre", "corpus.id", "id", "mood", "year", "type")
    assert [tuple(map(use.metadata.get, keys)) for use in corpus.uses("cloud")] == [
        ("news", "c", "i1", "sad", "1961", None),
        ("news", "c", "i1", None, "1961", None),
        ("news", "c", "i2", None, "2012", None),
    ]

"""Seeded property tests. Set LEXSHIFT_FUZZ_EXAMPLES for a longer hunt."""

import csv
import gzip
import io
import json
import os
import zipfile
from operator import itemgetter

import numpy as np
import pandas as pd
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from readers import news, samples, saving

from lexshift.errors import InputError
from lexshift.readers import sentences as splitting
from lexshift.readers.dates import year_of
from lexshift.readers.formats import Reader
from lexshift.readers.names import Names
from lexshift.readers.options import Reading
from lexshift.readers.spelling import FOLDS
from lexshift.readers.vectors import read_vectors
from lexshift.readers.wordlists import read_values, read_words

pytestmark = pytest.mark.filterwarnings("ignore::lexshift.errors.LexshiftWarning")

seeded = settings(
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=int(os.environ.get("LEXSHIFT_FUZZ_EXAMPLES", 30)),
    suppress_health_check=list(HealthCheck),
)
FRAME = pd.DataFrame({"year": [1961, 2012], "text": ['The "café", Mr. X.\nA pla-\nne.', "The plane."]})


def binary_samples():
    sheet, archive = io.BytesIO(), io.BytesIO()
    FRAME.to_excel(sheet)
    with zipfile.ZipFile(archive, "w") as members:
        members.writestr(zipfile.ZipInfo("t.csv"), FRAME.to_csv(), zipfile.ZIP_DEFLATED)
    return {"t.xlsx": sheet.getvalue(), "t.zip": archive.getvalue(), "t.parquet": FRAME.to_parquet()}


SAMPLES = {
    "t.txt": FRAME.text[0].encode(),
    "t.csv": FRAME.to_csv().encode(),
    "t.tsv": FRAME.to_csv(sep="\t").encode("utf-16"),
    "t.jsonl": FRAME.to_json(orient="records", lines=True).encode(),
    "t.csv.gz": gzip.compress(FRAME.to_csv().encode(), mtime=0),
    "t.vrt": b'<doc year="1961">\n<s>\nThe\tDET\tthe\nplane\tN\tplane\n</s>\n</doc>\n',
    "t.conllu": b"# newdoc id = a\n# year = 1961\n1\tThe\tthe\tDET\t_\t_\t0\t_\t_\t_\n\n",
    "t.conllup": b"# global.columns = FORM LEMMA UPOS\n# year = 1961\nThe\tthe\tDET\nplane\t_\tN\n\n",
    "wlp.txt": b"7\t@@7\t@@7\tfo\n7\tThe\tthe\tat\n7\tplane\t\0\tnn1\n7\tflew\tfly\tvvd\n7\t.\t.\ty\n",
    "t.xml": (
        b'<?xml version="1.0" encoding="UTF-8"?><TEI><teiHeader><sourceDesc><bibl><date>1961</date></bibl>'
        b"</sourceDesc></teiHeader><text><body>"
        b"<p>The <choice><sic>pl</sic><corr>plane</corr></choice>&eacute;"
        b'<lb break="no"/>s</p><s><w lemma="a" pos="X">The</w> b<pc>.</pc></s></body></text></TEI>'
    ),
    "t.html": b'<!DOCTYPE html><meta name="date" content="1961"><title>A</title><p>The<br>plane &amp; <b>x',
    **{name: content.encode() for name, content in samples.FERRY.items()},
    "t.rtf": rb"{\rtf1\ansicpg1252{\fonttbl{\f1\fcharset204 A;}}The \'e9\u233?{\super 1}{\v a}\bin1 x\par}",
    "t.cha": b"@Begin\n@Date:\t04-MAR-1971\n*CHI:\tthe <a> [/] &-um pla(ne)@c\n\t+...\n%mor:\tn|plane\n",
    "tags.txt": b"The/at/the plane/nn/plane left/vbd/leave ././.\n",
    "styled.html": b"<style>@media a{.b{display:none}}</style><p class=b>The<sup>1</sup> plane",
    "t.pdf": saving.drawn(b"(The plane) Tj /F 6 Tf 44 4 Td (1) Tj"),
    "europresse.html": news.EUROPRESSE_PAGES["articles"].encode(),
    "starred.txt": b"**** *year_1961 *a\n-*b\nThe plane\n**** *1962\nThe plane",
    "keyed.txt": b"<year=1961><a=b>\nThe <page=2> plane\n<year=1962>The plane",
    **binary_samples(),
}
TROUBLE = [
    b"",
    b"\n",
    b"\r",
    b"\t",
    b'"',
    b",",
    b";",
    b" ",
    b"\0",
    b"\xff",
    b"<",
    b"[",
    b">",
    b"&",
    b"<![",
    b"</",
    b"=",
    b"<gap/>",
    b"<w>",
    b"\\ud800",
    b"\xc2\xb2",
]
edits = st.lists(
    st.tuples(st.integers(0, 10_000), st.integers(0, 4), st.sampled_from(TROUBLE) | st.binary(max_size=3)),
    max_size=4,
)


def damaged(content, edits):
    for position, removed, inserted in edits:
        at = position % (len(content) + 1)
        content = content[:at] + inserted + content[at + removed :]
    return content


@pytest.mark.parametrize("name", SAMPLES)
@seeded
@given(
    edits=edits,
    options=st.sampled_from(
        [{}, {"every": 10}, {"tokenized": True, "layer": "lemma"}, {"fold": "accents", "drop": "e$"}]
    ),
)
def test_a_damaged_file_is_read_or_refused(name, edits, options, read, write):
    try:
        corpus = read(write(name, damaged(SAMPLES[name], edits)), FRAME, **options)
    except InputError as error:
        assert str(error).endswith((".", "?"))
    else:
        assert all(corpus.words)
        assert corpus.counts[0].sum() == len(corpus.tokens(0)) == corpus.offsets(0)[-1]
        assert corpus.sentence(0, 0).text


PACKAGES = {
    "t.epub": samples.BOOK,
    "t.docx": {
        "word/document.xml": '<w:document xmlns:w="w"><w:body><w:p><w:r><w:t>The</w:t><w:br w:type="page"/>'
        "<w:t>plane</w:t></w:r><w:r><w:rPr><w:rStyle w:val='a'/></w:rPr><w:t>1</w:t></w:r>"
        "</w:p></w:body></w:document>",
        "word/styles.xml": '<w:styles xmlns:w="w"><w:style w:styleId="a"><w:basedOn w:val="b"/>'
        '<w:rPr><w:vertAlign w:val="superscript"/></w:rPr></w:style></w:styles>',
    },
}


@pytest.mark.parametrize("name", PACKAGES)
@seeded
@given(edits=edits, member=st.integers(0, 100))
def test_a_package_with_a_damaged_member_is_read_or_refused(name, edits, member, read, write):
    members = dict(PACKAGES[name])
    chosen = list(members)[member % len(members)]
    members[chosen] = damaged(members[chosen].encode(), edits)
    try:
        assert all(read(write(name, samples.zipped(members)), FRAME).words)
    except InputError as error:
        assert str(error).endswith((".", "?")) and "Copy or download it again" not in str(error)


EXPORT_LINES = sorted({line for text in news.EXPORTS.values() for line in text.split("\n")})


@settings(seeded, max_examples=5 * seeded.max_examples)
@given(
    layout=st.sampled_from(sorted(news.EXPORTS)),
    edits=st.lists(
        st.tuples(
            st.integers(0, 300), st.integers(0, 12), st.lists(st.sampled_from(EXPORT_LINES), max_size=2)
        ),
        max_size=5,
    ),
)
def test_an_export_with_other_lines_is_read_or_refused(layout, edits, write):
    lines = news.EXPORTS[layout].split("\n")
    for position, removed, inserted in edits:
        at = position % (len(lines) + 1)
        lines[at : at + removed] = inserted
    try:
        found = texts_in(write("a.txt", "\n".join(lines)))
    except InputError as error:
        assert "a.txt" in str(error)
    else:
        assert found


@seeded
@given(
    st.lists(
        st.tuples(st.integers(0, 60), st.sampled_from(EXPORT_LINES)), max_size=3, unique_by=itemgetter(1)
    )
)
def test_a_few_lines_of_exports_do_not_make_prose_one(write, insertions):
    lines = ["The press wrote little of the ferry, but we have read all of it.", ""] * 30
    for at, line in insertions:
        lines.insert(at + 2, line)
    path = write("a.txt", "\n".join(lines))
    assert texts_in(path) == texts_in(path, format="text")


def texts_in(path, **options):
    documents = Reader([path], ["a"], Reading(**options)).documents(lambda _: None)
    return [[text for batch in document.batches for text in batch] for _, document in documents]


INSIDE_A_WORD = [
    *('<lb break="no"/>', "-<lb/>", '\n <pb break="no"/>\n', '<pc force="weak">-</pc><lb break="no"/>'),
    *("<note>no <hi>word</hi></note>", "<del>x</del>", "<anchor/>", "<!-- no -->", "<hi/>", "<?pi no?>"),
]
AROUND_LETTERS = [
    *("{}", "<hi>{}</hi>", "<supplied>{}</supplied>", "<subst> <del>x</del> <add>{}</add> </subst>"),
    *("<choice> <sic>x</sic> <corr>{}</corr> </choice>", "<app><rdg>x</rdg><lem>{}</lem></app>"),
]
fragments = st.tuples(st.text("xyzé", min_size=2, max_size=4), st.sampled_from(AROUND_LETTERS))


@seeded
@given(st.lists(st.tuples(fragments, st.sampled_from(INSIDE_A_WORD), fragments), min_size=1, max_size=8))
def test_markup_inside_words_leaves_them_whole(read, write, sentences, words):
    body = " ".join(one[1].format(one[0]) + mark + other[1].format(other[0]) for one, mark, other in words)
    path = write("t.xml", f"<TEI><text><body><p>The {body}.</p></body></text></TEI>")
    assert sentences(read(path, ["the"])) == [" ".join(["the", *(a[0] + b[0] for a, _, b in words)])]


@pytest.mark.parametrize("reader", [read_words, read_values])
@seeded
@given(edits=edits, sample=st.sampled_from([b"word,score\na,1\nb,0.5\n", b"a 1\nb 0\n", b"a\t1"]))
def test_a_damaged_list_is_read_or_refused(reader, edits, sample, write):
    try:
        words = reader(write("list.csv", damaged(sample, edits)))
    except InputError as error:
        assert "list.csv" in str(error)
    else:
        assert words and all(words)


@seeded
@given(edits=edits)
def test_a_damaged_sheet_is_joined_or_refused(edits, read, write):
    files = [write(f"texts/{name}.txt", "The plane") for name in ("a", "b")]
    sheet = write("s.csv", damaged(b'Title\nfile,year,author\na.txt,1961,"X, Y"\ntexts/b,2012,Z\n', edits))
    try:
        assert len(read(files[0].parent, metadata=sheet, every=1).uses("plane")) == 2
    except InputError as error:
        assert str(error).endswith((".", "?"))


@seeded
@given(
    edits=edits, sample=st.sampled_from([b"2 2\na 1 0.5\nb c -1e3 2\n", b"a 1 2\n", b"1 1\na \0\0\x80?\n"])
)
def test_damaged_vectors_are_read_or_refused(edits, sample, write):
    try:
        keys, rows = read_vectors(write("a.vec", damaged(sample, edits)))
    except InputError as error:
        assert "a.vec" in str(error)
    else:
        assert len(set(keys)) == len(rows) and np.isfinite(rows).all()


@seeded
@given(st.lists(st.text("0129-_./=abBCs²٣", min_size=1, max_size=24), min_size=1, max_size=3))
def test_any_name_gives_a_year_or_none(paths):
    year = Names(paths, Reading()).date_of(paths[0]).year
    assert year is None or abs(year) < 10_000


awkward = st.text("aI İıſﬁ’ʼ⸗ـﻻλe\u0301\u0307\u0313\u0364\xad\u200e&;<>/.w", max_size=14)


@seeded
@given(text=awkward | st.text(max_size=8), fold=st.sampled_from([(), tuple(FOLDS)]), tokenized=st.booleans())
def test_every_word_is_found_again(text, fold, tokenized, read):
    corpus = read([f"the {text}"], ["the"], fold=fold, tokenized=tokenized)
    for position, word in enumerate(corpus.tokens(0).tolist()):
        assert corpus.find(corpus.words[word]) == word
        assert corpus.use_at(0, position).match


@seeded
@given(st.text() | st.text("0123456789-+./: BC²٣", max_size=16))
def test_any_date_gives_a_year_or_none(written):
    year = year_of(written)
    assert year is None or abs(year) < 10_000


words = st.text("abÉж", min_size=1, max_size=12)
gaps = st.sampled_from([" ", "\n", ". ", "?\n", "\n\n", ", ", '." ', "\t", " Mr. "])
texts = st.lists(st.tuples(words, gaps), min_size=1, max_size=60).map(
    lambda pairs: "".join(map("".join, pairs))
)


@seeded
@given(text=texts, size=st.integers(20, 200), tokenized=st.booleans())
def test_splitting_loses_nothing_at_any_block_size(text, size, tokenized, monkeypatch):
    monkeypatch.setattr(splitting, "_BLOCK_CHARS", size)
    batches = splitting.split_sentences([text[:33], text[33:]], "", tokenized=tokenized)
    assert [chunk for batch in batches for sentence in batch for chunk in sentence.split()] == text.split()


@seeded
@given(text=texts, delimiter=st.sampled_from(",;\t"))
def test_a_text_reads_the_same_in_any_container(text, delimiter, read, write):
    table = io.StringIO()
    csv.writer(table, delimiter=delimiter).writerows([["year", "text"], [1961, text]])
    files = {"t.csv": table.getvalue(), "t.jsonl": json.dumps({"text": text}), "t.txt": text}
    assert len({read(write(name, content), [text]).digest for name, content in files.items()}) == 1

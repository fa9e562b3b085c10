import bz2
import gzip
import io
import lzma
import random
import subprocess
import sys
import zipfile

import pandas as pd
import pypdf
import pytest
from readers import samples

from lexshift.errors import InputError
from lexshift.readers import limits
from lexshift.readers.options import reading_options

pytestmark = pytest.mark.filterwarnings("ignore::lexshift.errors.LexshiftWarning")

TEXT = " ".join(f"The plane {index} flew." for index in range(3000)).encode()


def zipped(content):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("a.txt", content)
    return buffer.getvalue()


BAD_FILES = {
    "empty.txt": (b"", "is empty"),
    "blank.txt": (b" \n\n", "is empty"),
    "noise.txt": (random.Random(0).randbytes(5000), "is not text"),
    "zero.txt": (b"The\nplane\0" + TEXT, "line 2: zero bytes"),
    "short.csv": ('word,note\nplane,"flat, or\nflying"\0\ncafé,x\nMühle,y\n'.encode(), "line 3: zero bytes"),
    "page.xml": (b"<p>The plane</p>", "markup.*Convert its running text"),
    "cut.xml": (b"<TEI><text><body>\n<p>The plane", "line 2: not well-formed"),
    "bare.xml": (b"<TEI><teiHeader/></TEI>", "no text in a <body>"),
    "cut.pdf": (b"%PDF-1.4", "damaged"),
    "old.docx": (b"\xd0\xcf\x11\xe0", "not a Word document"),
    "cut.txt.gz": (gzip.compress(TEXT)[:-20], "cut short"),
    "cut.txt.bz2": (bz2.compress(TEXT)[:-20], "cut short"),
    "cut.txt.xz": (lzma.compress(TEXT)[:-20], "cut short"),
    "cut.zst": (b"(\xb5/\xfd\x04X", "cut short"),
    "letter.txt": (b"\\documentclass{letter} The plane", "markup"),
    "cut.rtf": (b"{\\rtf1 The plane", "cut short"),
    "plain.rtf": (b"The plane", "not in Rich Text Format"),
    "cut.zip": (zipped(TEXT)[:-30], "cut short"),
    "cut.xlsx": (zipped(TEXT)[:-30], "damaged"),
    "cut.parquet": (pd.DataFrame({"text": ["a"]}).to_parquet()[:-9], "damaged"),
    "cut.jsonl": (b'{"text": "a"}\n\n{"text": "b', "line 3: not valid JSON"),
    "deep.jsonl": (b'{"text": ' + b"[" * 100_000, "line 1: not valid JSON"),
    "cut.csv": (b'year,text\n1,a\n2,"b', "line 3: a quoted cell"),
    "commas.csv": (b"year,text\n1,a, b", "line 2: 3 cells"),
    "twice.csv": (b"text,Text\na,b", "two columns"),
    "unnamed.csv": (b"year,said\n1,a", "--text-column: 'year', 'said'"),
    "header.csv": (b"year,text\n", "holds no text"),
    "bad.conllu": (b"1\ta\ta\tX\noops\n", "line 2: 'oops' is not CoNLL-U"),
    "mixed.txt": ("é à ü\n".encode() + "é x".encode("cp1252"), "line 2.*not valid UTF-8"),
    "token.txt": (b"The " + b"x" * (limits.MAX_TOKEN_CHARS + 1) + b" plane", "without a space"),
}


@pytest.mark.parametrize("name", BAD_FILES)
def test_bad_files_are_named_and_leave_nothing(name, read, write, tmp_path):
    content, message = BAD_FILES[name]
    with pytest.raises(InputError, match=f"{name}.*{message}"):
        read(write(name, content), ["The plane"])
    assert not list(tmp_path.glob(".encoded/*"))


def test_bad_sources(read, tmp_path):
    (tmp_path / "folder").mkdir()
    for sources, message in [
        ((), "no text to read"),
        ((tmp_path / "absent", ["a"]), "absent does not exist"),
        ((tmp_path / "folder", ["a"]), "folder holds no text"),
        ((["a b"],), "single period"),
        ((["a b"], ["c d"]), "share no words"),
        ((["a b"], ["..."]), "no text in period 2"),
        ((["a"], [None]), "A sentence is a string"),
        ((["a"], 7), "Give a path"),
    ]:
        with pytest.raises(InputError, match=message):
            read(*sources)


def test_a_named_encoding(read, write):
    path = write("a.txt", "Самолёт летел".encode("cp1251"))
    assert read(path, path, encoding="cp1251").words == ["самолёт", "летел"]
    with pytest.raises(InputError, match="cannot be read with --encoding base64"):
        read(path, path, encoding="base64")


@pytest.mark.parametrize("limit", ["MAX_VOCABULARY", "MAX_VOCABULARY_CHARS"])
def test_an_endless_vocabulary_is_refused(limit, read, monkeypatch):
    monkeypatch.setattr(limits, limit, 20_000)
    with pytest.raises(InputError, match="the vocabulary passes"):
        read((f"w{index}" for index in range(10**12)), ["a"])


def test_too_many_groups_are_refused(read):
    with pytest.raises(InputError, match="more than 1,000 periods"):
        read(pd.DataFrame({"id": range(2000), "text": "a"}), group_by="id")


@pytest.mark.parametrize(
    "pattern", ["(?:(?:a{1000}){1000}){1000}", "(" * 30 + "a" + ")+" * 30, "a{999999999,}"]
)
@pytest.mark.parametrize("option", ["drop", "date_pattern"])
def test_a_pattern_that_multiplies_is_refused(pattern, option, read):
    with pytest.raises(InputError, match="repeats too much"):
        read(["a"], ["a"], **{option: pattern})


def test_a_pattern_that_never_ends_is_stopped(read, monkeypatch):
    monkeypatch.setattr("lexshift.readers.patterns._PATIENCE_SECONDS", 0.01)
    with pytest.raises(InputError, match="is too slow"):
        read(["a" * 60 + "!"], ["a"], drop="(?:a|aa)+$")


def drawn(page_content, form_content=b""):
    """A PDF of one page, which may draw the form /F."""

    def packed(content):
        stream = pypdf.generic.DecodedStreamObject()
        stream.set_data(content)
        return stream.flate_encode()

    name, dictionary, book = pypdf.generic.NameObject, pypdf.generic.DictionaryObject, pypdf.PdfWriter()
    page, form = book.add_blank_page(100, 100), packed(form_content)
    form[name("/Subtype")] = name("/Form")
    page[name("/Resources")] = dictionary(
        {name("/XObject"): dictionary({name("/F"): book._add_object(form)})}
    )
    page.replace_contents(packed(page_content))
    book.write(content := io.BytesIO())
    return content.getvalue()


CAPPED = """
import resource, sys, psutil, pyarrow, pypdf
from pathlib import Path
from lexshift.corpus.read import InputError, Reading, build_corpus

cap = psutil.Process().memory_info().vms + 150 * 2**20
resource.setrlimit(resource.RLIMIT_AS, (cap, cap))
resource.setrlimit(resource.RLIMIT_CPU, (60, 60))
for path in map(Path, sys.argv[1:]):
    try:
        print(build_corpus([path, ["plane"]], path.parent / "out", Reading(tokenized=True)).counts[0].sum())
    except InputError as error:
        print(error)
"""


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux enforces the cap")
def test_limits_hold_under_a_memory_cap(write):
    megabyte = b"plane " * (2**20 // 6)
    cases = [
        (write("token.txt.gz", gzip.compress(b"x" * 2**20) * 2000), "without a space"),
        (write("bomb.txt.gz", gzip.compress(megabyte) * 2000), "unpacks to more than"),
        (write("bomb.zip", zipped(megabyte * 40)), "unpacks to more than"),
        (write("record.jsonl", b'{"text": "' + megabyte * 40), "a record of more than"),
        (write("bomb.pdf", drawn(b"BT (plane) Tj ET\n" * 3_500_000)), "unpacks to more than"),
        (
            write("forms.pdf", drawn(b"/F Do\n" * 4000, b"BT (plane) Tj ET\n" * 50_000)),
            "unpacks to more than",
        ),
        (write("bomb.docx", samples.zipped({"word/document.xml": megabyte * 30})), "unpacks to more than"),
        (
            write("bomb.epub", samples.zipped(samples.BOOK | {"book/a.xhtml": megabyte * 30})),
            "unpacks to more than",
        ),
        (write("open.html", b"<a " * 100_000), "holds no text"),
        (
            write("attributes.html", "<a " + " ".join(f"a{n}=1" for n in range(100_000)) + ">"),
            "holds no text",
        ),
        (write("deep.html", b"<b>" * 100_000), "inside one another"),
        (write("deep.xml", b"<TEI><text><body>" + b"<hi>" * 100_000), "depth"),
        (write("wide.xml", b"<TEI><text><body><p>" + b"<lb/>" * 2_000_000), "elements. Divide it"),
        (write("cue.srt", b"00:01.200 --> 00:03.400\n" + b"{ <a " * 100_000), "has a cue of more than"),
        # As a list of strings, this one line would take 400 MB.
        (write("line.txt", megabyte * 40), str(40 * (2**20 // 6))),
    ]
    command = [sys.executable, "-c", CAPPED, *(path for path, _ in cases)]
    answers = subprocess.run(command, stdout=subprocess.PIPE, text=True, check=True).stdout.splitlines()
    for answer, (_, expected) in zip(answers, cases, strict=True):
        assert expected in answer


def test_a_wrong_item_of_an_option_is_named_without_its_index():
    with pytest.raises(InputError, match="skip_cure is 'spellings', but it should be 'copies'"):
        reading_options({"skip_cure": "copies,spellings"})

"""Encodings, bad bytes and packed files: the text that comes out is the text that went in."""

import bz2
import gzip
import lzma
import os
import random
import sys
import threading
import warnings

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from lexshift.errors import InputError, LexshiftWarning
from lexshift.readers import decoding, sources
from lexshift.readers.options import Reading
from lexshift.readers.remarks import Remarks
from lexshift.readers.wordlists import read_words

if sys.version_info >= (3, 14):
    from compression import zstd
else:
    from backports import zstd

pytestmark = pytest.mark.filterwarnings("ignore::lexshift.errors.LexshiftWarning")

FILLER = "the shop is open today\n"
POLISH = "Wczoraj wieczorem poszliśmy nad rzekę, żeby zobaczyć łódź, którą zbudował mój dziadek.\n"
RUSSIAN = "Вчера вечером мы пошли к реке, чтобы посмотреть на лодку, которую построил мой дед.\n"
LEGACY = [
    (POLISH, "cp1250"),
    ("Včera večer jsme šli k řece, abychom viděli loď, kterou postavil můj dědeček.\n", "cp1250"),
    (RUSSIAN, "cp1251"),
    ("Hier soir, nous sommes allés à la rivière voir le bateau de mon grand-père.\n", "cp1252"),
    ("OTTO war ein König.\n", "cp1252"),
    ("BMW baut schöne Autos.\n", "cp1252"),
    ("Χθες το βράδυ πήγαμε στο ποτάμι για να δούμε τη βάρκα.\n", "cp1253"),
]


def decoded(path, **options):
    """A file's text, and the warnings that reading it gave."""
    file = sources.single_file(path, Remarks())
    text = "".join(decoding.blocks(file, Reading(**options)))
    with warnings.catch_warnings(record=True, action="always") as caught:
        file.remarks.warn()
    return text, " ".join(str(warning.message) for warning in caught)


@pytest.mark.parametrize("ascii_lines", [0, 100_000])
@pytest.mark.parametrize(("text", "encoding"), LEGACY)
def test_legacy_encodings_are_read_and_named(text, encoding, ascii_lines, write):
    text = FILLER * ascii_lines + text * (40 if ascii_lines else 1)
    found, said = decoded(write("a.txt", text.encode(encoding)))
    assert found.splitlines()[-1] == text.splitlines()[-1] and len(found) == len(text)
    assert f"Windows-{encoding[2:]}" in said and "a.txt" in said


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252"])
def test_one_accent_after_megabytes_of_ascii(encoding, write):
    text = FILLER * 100_000 + "the café\n"
    found, said = decoded(write("a.txt", text.encode(encoding)))
    assert found[-20:] == text[-20:]
    assert bool(said) == (encoding != "utf-8")


@pytest.mark.parametrize(
    ("words", "encoding"),
    [("Mühle König groß", "cp1252"), ("člověk řeka", "cp1250"), ("мир дом", "cp1251")],
)
def test_a_list_of_a_few_words(words, encoding, write):
    with pytest.warns(LexshiftWarning, match="Not UTF-8"):
        assert read_words(write("a.txt", words.replace(" ", "\n").encode(encoding))) == words.split()


@pytest.mark.parametrize("line", [1, 3002])
def test_one_cut_character_leaves_a_file_utf8(line, write, read):
    parts = [b"the caf\xc3 is shut\n", FILLER.encode() * 3000, "the café is open\n".encode()]
    path = write("a.txt", b"".join(parts if line == 1 else reversed(parts)))
    with pytest.raises(InputError, match=rf"a\.txt, line {line}: .*not valid UTF-8.*--replace-bad-bytes"):
        read(path, ["the café"])
    with pytest.warns(LexshiftWarning, match=rf"a\.txt \(1 byte, the first on line {line}\)"):
        corpus = read(path, ["the café"], replace_bad_bytes=True)
    assert corpus.counts[:, corpus.find("café")].tolist() == [1, 1]
    with pytest.raises(InputError, match=rf"line {line}: .*save the file as UTF-8\.$"):
        read_words(path)


def test_bad_bytes_are_counted_and_a_written_replacement_character_is_not(write):
    path = write("a.txt", "é é é \ufffd\r".encode() + b"a\xe2\x80 b\xff")
    text, said = decoded(path, replace_bad_bytes=True)
    assert text == "é é é \ufffd\na\ufffd\ufffd b\ufffd"
    assert "3 bytes, the first on line 2" in said


@pytest.mark.parametrize("text", [POLISH, RUSSIAN])
@pytest.mark.parametrize("encoding", ["utf-16-le", "utf-16-be", "utf-32-le", "utf-32-be"])
def test_wide_encodings_without_a_mark(text, encoding, write):
    assert decoded(write("a.txt", text.encode(encoding)))[0] == text


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-32"])
def test_a_byte_order_mark_outranks_the_named_encoding(encoding, write):
    assert decoded(write("a.txt", RUSSIAN.encode(encoding)), encoding="cp1251") == (RUSSIAN, "")


@settings(derandomize=True, database=None, deadline=None, max_examples=60)
@given(
    text=st.text("ab éж語😀\n", min_size=1),
    encoding=st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "utf-32"]),
    size=st.integers(4, 40),
)
def test_unicode_survives_any_chunk_size(text, encoding, size, tmp_path_factory):
    path = tmp_path_factory.getbasetemp() / "chunks.txt"
    path.write_bytes(f"{text}.".replace("\n", "\r\n").encode(encoding))
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(sources, "CHUNK_BYTES", size)
        assert decoded(path) == (f"{text}.", "")


def long_window(data):
    """As Reddit's dumps are packed: a stream of unknown length, with a window of 2 GiB."""
    frame = zstd.ZstdCompressor()
    packed = frame.compress(data) + frame.flush()
    packed = packed[:5] + bytes([(31 - 10) << 3]) + packed[6:]  # the frame's window descriptor
    with pytest.raises(zstd.ZstdError, match="too much memory"):
        zstd.decompress(packed)
    return packed


@pytest.mark.parametrize("name", ["a.txt", "a.txt.gz", "a.zst"])
@pytest.mark.parametrize("pack", [bytes, gzip.compress, bz2.compress, lzma.compress, long_window])
def test_packed_files_are_read_whatever_their_names(pack, name, write):
    path = write(name, pack(POLISH.encode()) + pack(RUSSIAN.encode()))
    assert decoded(path) == (POLISH + RUSSIAN, "")


def test_a_packed_table_keeps_its_format_and_name(read, write):
    table = zstd.compress(b"said,when\nthe sky,2010\nthe server,2020\n")
    assert read(write("t.csv.zst", table), text_column="said", date_column="when", every=1).periods == (
        "2010",
        "2020",
    )
    assert sources.stem("t.csv.zst") == "t"


def test_a_legacy_encoding_through_a_pipe(tmp_path):
    os.mkfifo(pipe := tmp_path / "pipe")
    data = zstd.compress((RUSSIAN * 2000).encode("cp1251"))
    threading.Thread(target=pipe.write_bytes, args=(data,), daemon=True).start()
    assert decoded(pipe)[0] == RUSSIAN * 2000


def test_a_path_like_an_address_is_a_path(write, read, tmp_path, monkeypatch):
    write("file:/a.txt.gz", gzip.compress(b"the plane"))
    monkeypatch.chdir(tmp_path)
    assert read("file://a.txt.gz", ["the"]).words == ["the", "plane"]


def test_binary_files_in_a_folder_are_passed_over(read, write, tmp_path):
    noise = random.Random(0).randbytes(3000)
    starts = {
        "a.png": b"\x89PNG\r\n\x1a\n",
        "b.odt": b"PK\x03\x04",
        "c.ps": b"%!PS-Adobe-3.0\n",
        "d.bin": b"",
    }
    for name, start in starts.items():
        write(f"c/{name}", start + noise)
    write("c/e.txt", "the plane")
    with pytest.warns(LexshiftWarning, match="is not text: a.png, b.odt, c.ps, d.bin"):
        assert read(tmp_path / "c", ["the"]).words == ["the", "plane"]

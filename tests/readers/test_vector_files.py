"""Files of word vectors, against gensim's writer."""

import gzip
import pickle

import numpy as np
import pytest
from gensim.models import KeyedVectors

import lexshift
from lexshift.errors import InputError
from lexshift.readers.vectors import read_vectors

KEYS = ["ſea", "2", "\xa0", *(f"w{index}" for index in range(300))]
ROWS = np.random.default_rng(0).normal(size=(len(KEYS), 60)).astype(np.float32)


def keyed(keys=KEYS, rows=ROWS):
    vectors = KeyedVectors(rows.shape[1])
    vectors.add_vectors(keys, rows)
    return vectors


@pytest.mark.parametrize("options", [{}, {"binary": True}, {"write_header": False}])
def test_what_gensim_writes_is_read_whatever_its_name(options, tmp_path, write):
    keyed().save_word2vec_format(path := tmp_path / "a.txt", **options)
    savings = [path.read_bytes(), gzip.compress(path.read_bytes(), 1)]
    if not options.get("binary"):
        savings.append(b"\xef\xbb\xbf" + savings[0].replace(b" ", b"\t").replace(b"\n", b" \r\n"))
    for content in savings:
        keys, rows = read_vectors(write("a.bin", content))
        assert keys == KEYS and np.array_equal(rows, ROWS)


def test_a_repeated_key_keeps_its_first_vector(write, said):
    with said() as warnings:
        keys, rows = read_vectors(write("a.vec", "apollo eleven 1 2\napollo 11 3 4\nb 5 6\nb 7 8\n"))
    assert (keys, rows[:, 0].tolist()) == (["apollo eleven", "apollo 11", "b"], [1, 3, 5])
    assert "'b' (line 3 and line 4)" in warnings[0]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("2 2\na 1 2\nb 1\n", "line 3: 'b 1' is not a word and 2 numbers"),
        ("a 1 2\nb 0.1 0.2 0.3\n", "line 2: .* is not a word and 2 numbers"),
        ("1 2\na 0,1 0,2\n", "line 2: .*decimal points"),
        ("3 2\na 1 2\n", "says 3 vectors, but 1 follow"),
        ("a 1 nan\n", "line 1: the vector of 'a' holds NaN"),
        ("é 1 2\nü 1 2\n".encode() + b"b\xc3 1 2\n", "line 3: a byte is not valid UTF-8"),
        (b"2 1\na \0\0\x80?\nb \0", "cut short or damaged"),
        (b"999999999999 1\na \0\0\x80?", "cut short or damaged"),
        (pickle.dumps([]), "a pickle"),
        ("", "no vectors"),
    ],
)
def test_faults_are_named(content, message, write):
    with pytest.raises(InputError, match=message):
        read_vectors(write("a.vec", content))


def test_keys_are_spelt_as_text_is_and_zeros_stay_zeros(said):
    rows = ROWS.copy()
    rows[1] = 0
    with said():
        table = lexshift.score_vectors(
            [keyed(), keyed(["sea", *KEYS[1:]], rows)], targets=["sea", "2"], threshold="fixed:0.5"
        )
        aligned = lexshift.align_vectors([keyed(), keyed(rows=rows)])[1]
    assert table.word.tolist() == ["sea", "2"]
    assert table.similarity[0] == pytest.approx(1, abs=1e-3) and np.isnan(table.score[1])
    assert aligned.index_to_key == KEYS and aligned.vectors.any(axis=1).tolist() == rows.any(axis=1).tolist()

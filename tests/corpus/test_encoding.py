"""The encoder and `Corpus`, against plain counting."""

import pickle
import random
from collections import Counter

import numpy as np
import pytest

from lexshift.corpus import Corpus, lookup, storage
from lexshift.corpus.builder import Passage, encode
from lexshift.errors import DamagedError, InputError
from lexshift.readers.words import words_in


def test_against_plain_counting(tmp_path, monkeypatch):
    monkeypatch.setattr(storage, "CHUNK_TOKENS", 7)
    rng = random.Random(0)
    forms = ["a", "A", "b", "B", "c", "é", "e\u0301", *(f"w{index}" for index in range(30))]
    passages = [
        Passage("xy"[number % 2], f"d{number}", [rng.choices(forms, k=rng.randint(1, 9)) for _ in range(3)])
        for number in range(20)
    ]
    corpus = encode(passages, tmp_path / "c", fold_case=True)
    assert corpus.periods == ("x", "y")
    assert corpus.find("É") == corpus.find("e\u0301") is not None
    for period in (0, 1):
        own = passages[period::2]
        sentences = [sentence for passage in own for sentence in passage.sentences]
        tokens = [corpus.find(form) for sentence in sentences for form in sentence]
        documents = Counter(w for p in own for w in {corpus.find(f) for s in p.sentences for f in s})
        inner = [form for sentence in sentences for form in sentence[1:] if form in "aA"]
        assert corpus.tokens(period).tolist() == tokens
        assert np.diff(corpus.offsets(period)).tolist() == list(map(len, sentences))
        assert corpus.counts[period].tolist() == [tokens.count(word) for word in range(len(corpus.words))]
        assert corpus.document_counts[period].tolist() == [documents[w] for w in range(len(corpus.words))]
        assert corpus.capital_share[period, corpus.find("a")] == pytest.approx(inner.count("A") / len(inner))
        assert corpus.positions(period, np.array([2, 3])).tolist() == [
            i for i, w in enumerate(tokens) if w in (2, 3)
        ]
        assert corpus.document_of(period, np.arange(30)).tolist() == [index // 3 for index in range(30)]


def test_wording_tags_and_reopening(tmp_path):
    passages = [
        Passage("x", "d", [["Run", "run", "run"]], "1961", ["Run, run, run!"], [["N", "V", "V"]]),
        Passage("x", "d", [["plane_nn", "run"]], "1961"),
    ]
    corpus = pickle.loads(pickle.dumps(encode(passages, tmp_path / "c", fold_case=True)))
    assert [corpus.sentence(0, index).text for index in (0, 1)] == ["Run, run, run!", "plane_nn run"]
    assert corpus.document_starts(0).tolist() == [0]
    assert corpus.tag_counts == {0: {"N": 1, "V": 2}}
    assert [corpus.tag(0), corpus.tag(1)] == ["V", "nn"]
    (corpus.path / "tokens-0.i32").write_bytes(b"")
    with pytest.raises(DamagedError):
        Corpus(corpus.path)


def test_an_empty_period_is_refused(tmp_path):
    with pytest.raises(InputError, match="no text in y"):
        encode([Passage("x", "d", [["a"]]), Passage("y", "d", [])], tmp_path / "c")


@pytest.mark.parametrize("slot_bits", [2, 19])
@pytest.mark.parametrize("words_of", [str.split, words_in])
def test_the_array_lookup_equals_a_dictionary(words_of, slot_bits, monkeypatch):
    monkeypatch.setattr(lookup, "_SLOT_BITS", slot_bits)
    rng = random.Random(0)
    chunks = ["a" * size + end for size in range(19) for end in ("", "b", "é", "/c", ".", "\xa0d")]
    ids, plain_ids = {}, {}
    table = lookup.Lookup(words_of, lambda word: ids.setdefault(word, len(ids)))
    for _ in range(60):
        texts = [
            rng.choice(" \t\n").join(rng.choices(chunks, k=rng.randrange(6))) for _ in range(rng.randrange(9))
        ]
        words = [[word for chunk in text.split() for word in words_of(chunk)] for text in texts]
        found, lengths = table.encode([text.encode() for text in texts])
        assert lengths.tolist() == list(map(len, words))
        assert found.tolist() == [plain_ids.setdefault(w, len(plain_ids)) for some in words for w in some]

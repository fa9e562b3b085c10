import pickle
import random
import shutil

import pytest

import lexshift
from corpora import corpus_of, sentences_of
from lexshift.corpus.corpus import Corpus
from lexshift.errors import DamagedError

FIRST, SECOND = [["a b"], ["b c"]], [["x y z"], ["z"]]


def test_a_loaded_result_keeps_its_text_after_a_later_save(tmp_path):
    def detect(sentences):
        rng, words = random.Random(0), ["cloud", *(a + b for a in "bdgklm" for b in ("an", "el", "it"))]
        text = [[" ".join(rng.choices(words, k=12)) for _ in range(sentences)] for _ in range(2)]
        return lexshift.detect(*text, model="tri", dim=16, runs=1, jobs=1, threshold="mu-sigma")

    detect(300).save(tmp_path / "result")
    old = lexshift.load(tmp_path / "result")
    detect(900).save(tmp_path / "result")
    counts = old.table.set_index("word").loc["cloud", ["count_1", "count_2"]].tolist()
    assert [usage.count for usage in old.explain("cloud").periods] == counts
    old.save(tmp_path / "result")
    assert [usage.count for usage in lexshift.load(tmp_path / "result").explain("cloud").periods] == counts


def test_a_replaced_corpus_is_refused_unless_it_is_held(tmp_path):
    corpus = corpus_of(FIRST, tmp_path / "c")
    held, sent = Corpus(corpus.path).hold(), pickle.dumps(corpus)
    corpus_of(SECOND, tmp_path / "c")
    for read in (lambda: corpus.words, lambda: corpus.tokens(0), corpus.hold, lambda: pickle.loads(sent)):
        with pytest.raises(DamagedError, match="replaced or removed"):
            read()
    assert sentences_of(held, 1) == [["b", "c"]]
    corpus_of(FIRST, tmp_path / "c")  # the same text again is the same corpus
    assert corpus.words == pickle.loads(sent).words == ["a", "b", "c"]


def test_a_file_overwritten_in_place_is_not_copied(tmp_path):
    held = corpus_of(FIRST, tmp_path / "c").hold()
    with (tmp_path / "c" / "words.json").open("r+b") as stream:
        stream.write(b'["z')
    with pytest.raises(DamagedError, match=r"words\.json"):
        held.copy_to(tmp_path / "copy")
    assert not (tmp_path / "copy").exists()


def test_a_thousand_periods_are_held_with_few_open_files(tmp_path):
    resource = pytest.importorskip("resource")
    limits = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (1024, limits[1]))
    try:
        held = corpus_of([[f"a w{n}"] for n in range(1000)], tmp_path / "c").hold()
        shutil.rmtree(tmp_path / "c")
        held.copy_to(tmp_path / "copy")
        assert Corpus(tmp_path / "copy").hold().sentence(999, 0).text == "a w999"
    finally:
        resource.setrlimit(resource.RLIMIT_NOFILE, limits)

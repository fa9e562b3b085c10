import numpy as np
import pytest
from gensim.models import KeyedVectors
from scipy.stats import ortho_group

import lexshift
from lexshift import InputError

WORDS = [f"w{index}" for index in range(400)]
MOVED = {"w7", "w123"}


def keyed(words, vectors):
    result = KeyedVectors(vectors.shape[1])
    result.add_vectors(words, vectors)
    return result


@pytest.fixture
def periods():
    """The later vectors are the earlier ones turned, with a little noise, and with two words moved."""
    random = np.random.default_rng(0)
    early = random.normal(size=(400, 20))
    late = early + random.normal(0, 0.2, early.shape)
    late[[7, 123]] = random.normal(size=(2, 20))
    return [keyed(WORDS, early), keyed(["new", *WORDS[1:]], late @ ortho_group.rvs(20, random_state=0))]


@pytest.mark.parametrize("alignment", ["procrustes", "cca"])
def test_alignment_undoes_the_turn_and_leaves_the_input_alone(periods, alignment):
    before = periods[1].vectors.copy()
    early, late = lexshift.align_vectors(periods, alignment)
    assert all(early.similar_by_vector(late[word], 1)[0][0] == word for word in WORDS[10:60])
    assert np.array_equal(periods[1].vectors, before)


def test_the_moved_words_are_found(periods):
    table = lexshift.score_vectors(periods)
    assert set(table.word[:2]) == MOVED and table.changed[:2].all()
    assert len(table) == 399 and "count_1" not in table
    unaligned = lexshift.score_vectors(periods, alignment="none", threshold="mu")
    assert abs(unaligned.similarity.mean()) < 0.2


@pytest.mark.parametrize("name", ["vectors.txt", "vectors.bin"])
def test_files_give_the_same(periods, tmp_path, name):
    paths = [tmp_path / f"{index}-{name}" for index in range(2)]
    for vectors, path in zip(periods, paths, strict=True):
        vectors.save_word2vec_format(path, binary=name.endswith("bin"))
    from_files, expected = (lexshift.score_vectors(given, targets=["w9", "w7"]) for given in (paths, periods))
    assert from_files.word.tolist() == ["w7", "w9"]
    np.testing.assert_allclose(from_files.score, expected.score, rtol=1e-4)


def test_real_counts_are_used_and_shown(periods):
    for vectors in periods:
        for index, word in enumerate(vectors.index_to_key):
            vectors.set_vecattr(word, "count", 1000 - 2 * index)
    assert lexshift.score_vectors(periods, targets=["w7"]).count_2.tolist() == [986]


def test_what_cannot_be_aligned_is_refused(periods, tmp_path):
    periods[0].save(str(tmp_path / "pickled.kv"))
    for given, message in (
        (periods[:1], "at least two"),
        ([periods[0], keyed(WORDS, np.ones((400, 3)))], "different dimensions"),
        ([periods[0], keyed(["other"], np.ones((1, 20)))], "share no word"),
        ([periods[0], keyed(WORDS, np.full((400, 20), np.nan))], "NaN"),
        ([tmp_path / "pickled.kv", periods[1]], "never opens"),
    ):
        with pytest.raises(InputError, match=message):
            lexshift.score_vectors(given)

import numpy as np
import pytest
from models import formulas
from scipy.linalg import orthogonal_procrustes

from lexshift.errors import InputError
from lexshift.models import OP, alignment
from lexshift.models.alignment import align
from lexshift.models.space import Space

NO_TARGETS = np.empty(0, np.int64)


def spaces_of(*pairs):
    return [Space(np.array(ids), np.array(vectors, np.float32)) for ids, vectors in pairs]


def centred(vectors):
    return formulas.unit(vectors) - formulas.unit(vectors).mean(axis=0)


def cca(x, z):
    """The map from x to z, as Pražák et al. 2020 compute it."""
    (ux, sx, vx), (uz, sz, vz) = (np.linalg.svd(side, full_matrices=False) for side in (x, z))
    p, _, q = np.linalg.svd(ux.T @ uz)
    return (vx.T / sx @ p) @ np.linalg.pinv(vz.T / sz @ q.T)


@pytest.fixture
def random():
    return np.random.default_rng(0)


@pytest.mark.parametrize("words", [50, 5000])
def test_procrustes_undoes_known_rotations_and_reflections(random, words):
    vectors, pairs = random.normal(0.5, 1, (words, 7)), []
    for sign in (1, -1, 1):
        turn = np.linalg.qr(random.normal(size=(7, 7)))[0]
        turn[0] *= sign * np.linalg.det(turn)
        ids = random.permutation(words)
        pairs.append((ids, vectors[ids] @ turn * random.uniform(0.1, 9, (words, 1))))
    spaces = spaces_of(*pairs)
    align(spaces, "procrustes", NO_TARGETS)
    expected = centred(pairs[0][1])[np.argsort(pairs[0][0])]
    for space in spaces:
        np.testing.assert_allclose(space.vectors[np.argsort(space.ids)], expected, atol=1e-5)


def test_procrustes_centres_on_all_words_and_anchors_on_the_shared_ones_and_targets(random):
    earlier, later = random.normal(0.3, 1, (2, 40, 5))
    spaces = spaces_of((range(40), earlier), (range(10, 50), later))
    align(spaces, "procrustes", np.array([12, 13]))
    rotation, _ = orthogonal_procrustes(centred(later)[:30], centred(earlier)[10:])
    np.testing.assert_allclose(spaces[0].vectors, centred(earlier), atol=1e-5)
    np.testing.assert_allclose(spaces[1].vectors, centred(later) @ rotation, atol=1e-5)


@pytest.mark.parametrize("most_anchors", [100_000, 20])
def test_cca_maps_the_later_space_by_anchors_without_the_targets(random, monkeypatch, most_anchors):
    monkeypatch.setattr(alignment, "_MOST_CCA_ANCHORS", most_anchors)
    earlier, later = random.normal(0.3, 1, (2, 40, 5)) @ random.normal(size=(2, 5, 5))
    spaces = spaces_of((range(40), earlier), (range(10, 50), later))
    align(spaces, "cca", np.array([10, 11]))
    mapping = cca(later[2:30][:most_anchors], earlier[12:][:most_anchors])
    np.testing.assert_allclose(spaces[0].vectors, earlier, atol=1e-5)
    np.testing.assert_allclose(spaces[1].vectors, later @ mapping, atol=1e-4)


def test_cca_undoes_any_linear_map_also_with_unused_dimensions(random):
    earlier = np.pad(random.normal(size=(60, 5)), ((0, 0), (0, 3)))
    spaces = spaces_of((range(60), earlier), (range(60), earlier @ random.normal(size=(8, 8))))
    align(spaces, "cca", NO_TARGETS)
    np.testing.assert_allclose(spaces[1].vectors, earlier, atol=1e-4)


@pytest.mark.parametrize("anchors", [3, 5])
def test_cca_refuses_so_few_anchors_that_it_would_fit_them_all_exactly(random, anchors):
    spaces = spaces_of(*((range(anchors), random.normal(size=(anchors, 5))) for _ in range(2)))
    with pytest.raises(InputError, match=f"share {anchors} .* procrustes"):
        align(spaces, "cca", NO_TARGETS)


@pytest.mark.parametrize("method", ["procrustes", "cca"])
def test_periods_that_share_no_word_are_refused(random, method):
    spaces = spaces_of(([0, 1], random.normal(size=(2, 3))), ([2, 3], random.normal(size=(2, 3))))
    with pytest.raises(InputError, match="share no word"):
        align(spaces, method, NO_TARGETS)


def test_ppmi_svd_aligns_the_truncated_svd_of_smoothed_ppmi(text, corpus):
    model = OP(base="ppmi-svd", dim=8).fit(corpus)
    scored, sides = formulas.words_of(corpus, model.ids_), []
    for sentences, space in zip(text, model.spaces_, strict=True):
        words = formulas.words_of(corpus, space.ids)
        left, values, _ = np.linalg.svd(formulas.ppmi(sentences, words, 5, smoothed=True))
        sides.append(centred(left[:, :8] * np.sqrt(values[:8]))[[words.index(word) for word in scored]])
    rotation, _ = orthogonal_procrustes(sides[1], sides[0])
    np.testing.assert_allclose(model.similarity_, formulas.cosines(sides[0], sides[1] @ rotation), atol=2e-3)

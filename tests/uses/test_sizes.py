"""The size of a change, against plain formulas and in samples whose truth is known."""

from itertools import combinations, product

import numpy as np
import pytest

from lexshift.uses.sizes import size_of


def sample(random, *shares, sizes=(30, 30)):
    """Uses of two senses that lie a squared distance of 2 apart, with these shares of the second."""
    sides = np.repeat([0, 1], sizes)
    senses = (random.random(len(sides)) < np.array(shares)[sides]).astype(int)
    return np.eye(8)[senses] + random.normal(0, 0.1, (len(sides), 8)), sides, senses


@pytest.mark.parametrize("sizes", [(2, 2), (5, 40), (30, 30)])
def test_it_is_the_mean_product_within_the_sides_less_that_between_them(sizes):
    vectors, sides, _ = sample(np.random.default_rng(sizes), 0.1, 0.6, sizes=sizes)
    first, last = vectors[sides == 0], vectors[sides == 1]
    within = [np.mean([a @ b for a, b in combinations(own, 2)]) for own in (first, last)]
    between = np.mean([a @ b for a, b in product(first, last)])
    assert size_of(vectors, sides, 0 * sides).distance == pytest.approx(sum(within) - 2 * between)


@pytest.mark.parametrize(("shares", "truth"), [((0.4, 0.4), 0), ((0, 0), 0), ((0, 0.4), 0.32)])
def test_it_is_unbiased_however_many_senses_a_word_has(shares, truth):
    random = np.random.default_rng(0)
    samples = [sample(random, *shares, sizes=(10, 40))[:2] for _ in range(1500)]
    distances = [size_of(vectors, sides, 0 * sides).distance for vectors, sides in samples]
    assert np.mean(distances) == pytest.approx(truth, abs=0.01)


def test_its_error_is_its_spread():
    random = np.random.default_rng(0)
    samples = [sample(random, 0.1, 0.6, sizes=(60, 60))[:2] for _ in range(500)]
    distances, errors = np.transpose([size_of(vectors, sides, 0 * sides) for vectors, sides in samples])
    assert errors.mean() == pytest.approx(distances.std(), rel=0.1)


def test_a_new_mix_of_genres_is_no_change_but_a_change_within_them_keeps_its_size():
    vectors, sides, senses = sample(np.random.default_rng(0), 0.2, 0.8, sizes=(400, 400))
    assert size_of(vectors, sides, strata=senses).distance == pytest.approx(0, abs=0.002)
    vectors[:, 5] += 0.5 * sides
    assert size_of(vectors, sides, strata=senses).distance == pytest.approx(0.25, abs=0.02)


def test_a_new_genre_brings_its_sense_and_a_new_class_of_word_does_not():
    vectors, sides, senses = sample(np.random.default_rng(0), 0, 0.4, sizes=(200, 200))
    whole = size_of(vectors, sides, 0 * sides).distance
    assert size_of(vectors, sides, strata=senses).distance == pytest.approx(whole, rel=0.02)
    assert size_of(vectors, sides, 0 * sides, classes=senses).distance == pytest.approx(0, abs=0.002)

import numpy as np
import pytest

from corpora import CHANGED, STABLE, TARGETS, corpus_of, topical
from lexshift.change.measures import MEASURES, Measure
from lexshift.models import MODELS, TRI
from lexshift.models.space import Space


def cos(a, b):
    return np.dot(a, b) / np.linalg.norm(a) / np.linalg.norm(b)


def nearest(word, vectors, candidates, k):
    others = [other for other in candidates if other != word]
    return sorted(others, key=lambda other: -cos(vectors[word], vectors[other]))[:k]


def plain(measure, word, periods, candidates):
    """`periods` holds a dictionary of vectors for each of the two."""
    first, last = periods
    near = [
        n
        for period in zip(periods, candidates, strict=True)
        for n in nearest(word, *period, measure.neighbours)
    ]
    if measure.measure == "cosine":
        return cos(first[word], last[word])
    if measure.measure == "neighbourhood":
        shared = set(near) & first.keys() & last.keys()
        return cos(*([cos(vectors[word], vectors[n]) for n in shared] for vectors in periods))
    means = [np.mean(list(vectors.values()), axis=0) for vectors in periods]
    lists = ([cos(v[word], v.get(n, mean)) for n in near] for v, mean in zip(periods, means, strict=True))
    return (1 - measure.move_weight) * cos(*lists) + measure.move_weight * cos(first[word], last[word])


def random_spaces(words):
    """The first lacks the last five words, and the last the first five."""
    random = np.random.default_rng(0)
    return [
        Space(random.permutation(words - 5) + start, random.normal(0.2, 1, (words - 5, 6)).astype(np.float32))
        for start in (0, 5)
    ]


@pytest.mark.parametrize("name", MEASURES)
@pytest.mark.parametrize(("words", "k", "weight"), [(40, 4, 0.5), (40, 1000, 0), (300, 3, 0.8)])
def test_measures_equal_their_plain_versions(name, words, k, weight):
    measure, spaces = Measure(measure=name, neighbours=k, move_weight=weight), random_spaces(words)
    candidates = tuple(space.ids[:20] for space in spaces)
    run = measure.of_spaces(*spaces, np.arange(words + 3), candidates)
    assert run.ids.tolist() == list(range(5, words - 5))
    periods = [dict(zip(space.ids, space.vectors.astype(float), strict=True)) for space in spaces]
    expected = [plain(measure, word, periods, candidates) for word in run.ids]
    np.testing.assert_allclose(1 - run.scores, expected, atol=1e-5)
    np.testing.assert_allclose(run.cosines, [cos(*(p[word] for p in periods)) for word in run.ids], atol=1e-6)


@pytest.mark.parametrize("name", MEASURES)
def test_an_unchanged_space_scores_zero_and_never_less(name):
    space, _ = random_spaces(200)
    run = Measure(measure=name).of_spaces(space, space, np.arange(195), (space.ids, space.ids))
    assert 0 <= run.scores.min() <= run.scores.max() < 1e-6


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("name", MEASURES)
def test_a_zero_vector_or_no_neighbours_give_no_score(name):
    first, last = random_spaces(20)
    first.vectors[first.rows(7)] = 0
    measure, ids = Measure(measure=name), np.array([6, 7])
    assert measure.of_spaces(first, last, ids, (first.ids, last.ids)).ids.tolist() == [6]
    for pool in (ids[:0], ids[:1]):
        assert measure.of_spaces(first, last, ids[:1], (pool, pool)).ids.tolist() == [6] * (name == "cosine")


@pytest.mark.parametrize("name", MEASURES)
def test_each_measure_finds_the_change_and_leaves_baselines_alone(tmp_path, name):
    corpus, measure = corpus_of(topical(), tmp_path / "corpus"), Measure(measure=name, neighbours=10)
    run = measure.of_model(TRI().fit(corpus, TARGETS), corpus)
    changed, stable = (run.scores_of(np.array([*map(corpus.find, words)])) for words in (CHANGED, STABLE))
    assert changed.min() > stable.max()
    baseline = MODELS["frequency"]().fit(corpus)
    run = measure.of_model(baseline, corpus)
    assert np.array_equal(run.scores, baseline.scores_)
    assert not run.from_similarity


def test_a_measure_names_only_the_settings_that_it_uses():
    assert Measure(neighbours=3).parameters() == {"measure": "cosine"}
    assert Measure(measure="Neighborhood").parameters() == {"measure": "neighbourhood", "neighbours": 25}
    assert Measure(measure="move").parameters() == {"measure": "move", "neighbours": 25, "move_weight": 0.5}

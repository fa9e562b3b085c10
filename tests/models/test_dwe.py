from itertools import pairwise

import numpy as np
import pytest
from models import formulas

from lexshift.models import DWE
from lexshift.models.cooccurrence import ppmi
from lexshift.models.vocabulary import Vocabulary

pytestmark = pytest.mark.parametrize("periods", [2, 4])
LAMBDA, GAMMA, TAU, DIM, EPOCHS = 3.0, 7.0, 20.0, 7, 3


@pytest.fixture
def problem(texts, corpora, periods):
    """The fitted model, its vocabulary, each period's dense PPMI, and (U, W) after every step."""
    corpus, vocabulary = corpora[periods], Vocabulary.select(corpora[periods], (), 5, None)
    model = DWE(dim=DIM, epochs=EPOCHS, lambda_=LAMBDA, gamma=GAMMA, tau=TAU).fit(corpus)
    words = formulas.words_of(corpus, vocabulary.ids)
    matrices = [ppmi(corpus, vocabulary, period, 5) for period in range(periods)]
    steps = [np.array(factors, float)[..., :DIM] for factors in model._descend(matrices)]
    return model, vocabulary, np.array([formulas.ppmi(text, words, 5) for text in texts[periods]]), steps


def objective(y, u, w):
    def norm(matrices):
        return (matrices**2).sum()

    fit = norm(y - u @ w.transpose(0, 2, 1))
    drift = norm(np.diff(u, axis=0)) + norm(np.diff(w, axis=0))
    return (fit + LAMBDA * (norm(u) + norm(w)) + GAMMA * norm(u - w) + TAU * drift) / 2


def test_dwe_equals_the_dense_updates(problem, periods):
    model, vocabulary, y, steps = problem
    u, w = steps[0].copy()
    w[0] = w[1]  # the first step has changed only this
    assert (u == u[0]).all()
    assert (w == w[0]).all()
    assert (u.var(), w.var()) == pytest.approx((1 / DIM, 1 / DIM), rel=0.2)
    for t in list(range(periods)) * EPOCHS:
        adjacent = [other for other in range(periods) if abs(other - t) == 1]
        ridge = (LAMBDA + GAMMA + len(adjacent) * TAU) * np.eye(DIM)
        for a, b in ((w, u), (u, w)):
            right = y[t] @ b[t] + GAMMA * b[t] + TAU * a[adjacent].sum(axis=0)
            a[t] = right @ np.linalg.inv(b[t].T @ b[t] + ridge)
    for space, vectors, counts in zip(model.spaces_, u, vocabulary.counts, strict=True):
        assert np.array_equal(space.ids, vocabulary.ids[counts > 0])
        np.testing.assert_allclose(space.vectors, vectors[counts > 0], atol=1e-4)


def test_the_objective_never_rises(problem, periods):
    _, _, y, steps = problem
    values = [objective(y, *factors) for factors in steps]
    assert len(values) == 2 * periods * EPOCHS
    assert all(later < earlier for earlier, later in pairwise(values))


def test_each_step_leaves_no_gradient_at_the_ends_or_inside(problem, periods):
    _, _, y, steps = problem
    random = np.random.default_rng(0)
    for index, factors in enumerate(steps[: 2 * periods]):
        solved = 1 - index % 2, index // 2  # W and then U, period by period
        for direction in (factors[solved], random.normal(size=factors[solved].shape)):
            nudge = np.zeros_like(factors)
            nudge[solved] = formulas.unit(direction.ravel()).reshape(direction.shape)
            # The objective is quadratic in one factor, so this difference is its exact slope.
            slope = (objective(y, *(factors + nudge)) - objective(y, *(factors - nudge))) / 2
            assert abs(slope) < 0.01

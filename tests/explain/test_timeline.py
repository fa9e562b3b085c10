from itertools import combinations, permutations

import numpy as np
import pytest
from render.topics import TOPICS, topic_corpus

from lexshift.explain.drift import Drift
from lexshift.explain.timeline import LEAST_Z, mean_shift, shifts, timelines
from lexshift.models import OP, TR, TRI, TWEC, TRAll

SIZES = (500, 1500, 3000, 1000, 2500, 600, 2000)
CHANGES = {f"turns{at}": at for at in range(1, len(SIZES))}
PLANTED = {
    **{
        word: [(TOPICS[at + (period >= at)], size // 30) for period, size in enumerate(SIZES)]
        for word, at in CHANGES.items()
    },
    # Its frequency leaps two periods before its meaning moves.
    "leaps": list(zip(["sea"] * 4 + ["art"] * 3, (12, 15, 200, 120, 200, 80, 200), strict=True)),
    "gaps": list(zip(["sea"] * 4 + ["art"] * 3, (0, 40, 40, 2, 0, 40, 40), strict=True)),
    "brief": [("sea", 40), *[("sea", 0)] * 5, ("art", 40)],
}


@pytest.fixture(scope="module")
def corpus(tmp_path_factory):
    return topic_corpus(tmp_path_factory.mktemp("timeline") / "corpus", SIZES, PLANTED)


@pytest.fixture(scope="module")
def spaces(corpus):
    return TRI(dim=100).fit(corpus).spaces_


def change_points(corpus, spaces, ids, seed=0):
    return shifts(Drift.fit(corpus, spaces), ids, seed)[:2]


def ids_of(corpus, *words):
    return np.array([corpus.find(word) for word in words])


@pytest.mark.parametrize("model", [TRI, TRAll, TWEC, OP])
def test_a_planted_change_is_dated_whatever_the_periods_sizes(corpus, model):
    spaces = model(dim=100 if model is TRI else 32).fit(corpus).spaces_
    periods, p = change_points(corpus, spaces, ids_of(corpus, *CHANGES, "leaps", "gaps"))
    assert periods.tolist() == [*CHANGES.values(), 4, 5]
    assert p[2] < 0.1  # three periods against four: 2 orders in 35 divide them so

    stable = np.array([index for index, word in enumerate(corpus.words) if word not in PLANTED])
    periods, p = change_points(corpus, spaces, stable)
    assert np.mean(periods >= 0) < 0.3
    assert np.mean(p <= 0.05) < 0.05


def test_targets_are_dated_when_only_they_have_a_vector_for_each_period(corpus):
    targets = [*CHANGES, *(f"{topic}{n}" for topic in TOPICS for n in (1, 5, 9))]
    spaces = TR(dim=32).fit(corpus, targets).spaces_
    periods, _ = change_points(corpus, spaces, ids_of(corpus, *CHANGES, "sea2"))
    assert periods.tolist() == [*CHANGES.values(), -1]


def test_words_without_three_periods_have_no_change_point(corpus, spaces):
    for some_spaces, ids in (spaces, [corpus.find("brief"), -1]), (spaces, []):
        periods, p = change_points(corpus, some_spaces, np.array(ids, np.int64))
        assert periods.tolist() == [-1] * len(ids)
        assert np.isnan(p).all()


def test_p_depends_on_the_seed_but_not_on_the_other_words(corpus, spaces):
    everything = np.arange(len(corpus.words))
    _, p = change_points(corpus, spaces, everything)
    word = ids_of(corpus, "turns3")
    assert change_points(corpus, spaces, word)[1] == p[word]
    assert not np.array_equal(change_points(corpus, spaces, everything, seed=1)[1], p, equal_nan=True)


def test_series_follow_their_definitions_and_skip_missing_periods(corpus, spaces):
    word = ids_of(corpus, "gaps")
    (timeline,) = timelines(Drift.fit(corpus, spaces), word)
    v = {period: spaces[period].unit(word)[0] for period in (1, 2, 5, 6)}
    total, cumulative = v[1], []
    for period in (2, 5, 6):
        new = (total + v[period]) / np.linalg.norm(total + v[period])
        cumulative.append(new @ total)
        total = new

    def spread_out(a, b, c):
        return pytest.approx([np.nan, np.nan, a, np.nan, np.nan, b, c], nan_ok=True, abs=1e-5)

    assert timeline.pointwise == spread_out(v[1] @ v[2], v[2] @ v[5], v[5] @ v[6])
    assert timeline.from_start == spread_out(v[1] @ v[2], v[1] @ v[5], v[1] @ v[6])
    assert timeline.cumulative == spread_out(*cumulative)
    assert (timeline.start, timeline.change) == (1, 5)
    assert timeline.from_start[6] < timeline.typical[6] - 0.3


def test_z_scores_do_not_follow_frequency_as_distances_do(corpus, spaces):
    ids = np.flatnonzero(corpus.counts.min(axis=0) >= 5)
    ids = ids[[corpus.words[word] not in PLANTED for word in ids]]
    drift, frequency = Drift.fit(corpus, spaces), np.log(corpus.counts[:, ids].sum(axis=0))
    z = drift.z_scores(ids, periods := np.tile([0, 2], (len(ids), 1)))[:, 0, 1]
    assert np.corrcoef(frequency, drift.distances(ids, periods)[:, 0, 1])[0, 1] < -0.5
    assert abs(np.corrcoef(frequency, z)[0, 1]) < 0.15
    assert abs(z.mean()) < 0.2
    assert 0.7 < z.std() < 1.4


def test_mean_shift_matches_a_plain_version_over_every_order():
    def splits(z):
        for split in range(1, len(z)):
            across, within = [], []
            for s, t in combinations(range(len(z)), 2):
                (across if s < split <= t else within).append(z[s, t])
            shift = np.mean(across) - np.mean(within)
            yield shift / np.sqrt(1 / len(across) + 1 / len(within)), split, shift, np.mean(across)

    noise = np.random.default_rng(0).normal(0.3, 1, (12, 5, 5)).astype(np.float32)
    matrices, orders = noise + noise.transpose(0, 2, 1), np.array(list(permutations(range(5))))
    found = mean_shift(matrices, orders[1:])
    assert 0 < (found.periods > 0).sum() < len(matrices)
    for z, period, p, size in zip(matrices, *found, strict=True):
        statistic, split, shift, level = max(splits(z))
        if level < LEAST_Z:
            assert period == -1
            continue
        as_large = [max(splits(z[np.ix_(order, order)]))[0] >= statistic - 1e-5 for order in orders]
        assert (period, p, size) == pytest.approx((split, np.mean(as_large), shift), abs=1e-5)


def test_more_periods_than_are_compared_in_pairs_still_give_the_exact_date(tmp_path):
    dates = {"early": 17, "middle": 46, "late": 71}
    planted = {
        word: [("sea" if period < at else "art", 12) for period in range(90)] for word, at in dates.items()
    }
    corpus = topic_corpus(tmp_path / "corpus", [200] * 90, planted)
    drift = Drift.fit(corpus, TRI(dim=60).fit(corpus).spaces_)
    assert drift.curves.shape[:2] == (40, 40)
    assert shifts(drift, ids_of(corpus, *dates)).periods.tolist() == list(dates.values())
    assert np.isfinite(timelines(drift, ids_of(corpus, "late"))[0].typical[1:]).all()

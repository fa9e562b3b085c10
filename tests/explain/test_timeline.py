"""A word's split, its date, and the series that show them."""

import numpy as np
import pytest
from render.topics import TOPICS, result_of, topic_corpus

from lexshift.corpus.splits import Split
from lexshift.corpus.units import Units
from lexshift.explain.timeline import similarity, timelines
from lexshift.models import OP, TR, TRI, TWEC, Contextual, TRAll
from lexshift.uses.votes import ballots_of, best_splits, voters_of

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
    "visitor": [(topic, 40) for topic in ("law", "law", "law", "sky", "sky", "law", "law")],
    "single": [("sea", 40), *[("sea", 0)] * 6],
}
SPLITS = {word: Split(at, 7) for word, at in (CHANGES | {"leaps": 4, "gaps": 5}).items()} | {
    "visitor": Split(3, 5)
}


@pytest.fixture(scope="module")
def corpus(tmp_path_factory):
    return topic_corpus(tmp_path_factory.mktemp("timeline") / "corpus", SIZES, PLANTED)


def ids_of(corpus, *words):
    return np.array([corpus.find(word) for word in words])


def votes_for(corpus, word):
    (voters,) = voters_of(units := Units(corpus), ids_of(corpus, word))
    return ballots_of(units, voters, corpus.counts[:, corpus.find(word)]).telling


@pytest.mark.parametrize(
    "model",
    [TRI(dim=100), TRAll(dim=32), TR(dim=32), TWEC(dim=32), OP(dim=32), Contextual(encoder="corpus")],
    ids=lambda model: type(model).__name__,
)
def test_every_model_calls_and_dates_the_planted_changes_whatever_the_periods_sizes(corpus, model):
    stable = [f"{topic}{n}" for topic in TOPICS for n in (1, 5, 9)]
    result = result_of(corpus, model, [*SPLITS, *stable, "single"], "mu")
    table = result.table.set_index("word")
    assert set(table.index[table.changed == 1]) == set(SPLITS)
    assert table.change_period.dropna().to_dict() == {w: corpus.periods[s.start] for w, s in SPLITS.items()}
    assert table.change_until.dropna().to_dict() == {"visitor": "1950"}
    assert np.isnan(table.score["single"])
    visitor = result.explain("visitor")
    assert visitor.when == "Its use was different from 1930, and in 1950 the earlier use was back."
    assert {word.rstrip("0123456789") for word in visitor.gained} - {*PLANTED, "turns"} == {"sky"}
    assert visitor.similarity.from_start.values[3] < visitor.similarity.from_start.values[6] - 0.3


@pytest.mark.parametrize("word", ["visitor", "turns2", "sea30"])
def test_the_best_split_is_that_of_a_plain_search_through_all_stretches(corpus, word):
    votes, agreement = votes_for(corpus, word), {}
    for start in range(1, 7):
        for stop in range(start + 1, 8):
            inside = (votes.periods >= start) & (votes.periods < stop)
            size = inside.sum() * (~inside).sum() / len(inside)
            agreement[start, stop] = (
                (votes.vectors[inside].sum(axis=0) ** 2).sum() / size * (1 if stop == 7 else 0.8)
            )
    assert best_splits(corpus)[corpus.find(word)] == votes.split(corpus) == max(agreement, key=agreement.get)


def test_the_lean_steps_at_the_date_and_shows_no_step_in_noise(corpus, tmp_path):
    (turning,) = timelines(corpus, ids_of(corpus, "turns3"), [None])
    assert turning.side == "1930 to 1960"
    assert (turning.lean.high[:3] < 0).all() and (turning.lean.low[3:] > 0).all()

    votes, leans = votes_for(corpus, "turns3"), []
    for index, vote in enumerate(votes.vectors):
        others, is_later = np.delete(votes.vectors, index, axis=0), np.delete(votes.periods, index) >= 3
        line = others[is_later].mean(axis=0) - others[~is_later].mean(axis=0)
        leans.append(vote @ line / np.linalg.norm(line))
    plain = [np.mean(leans, where=votes.periods == period) for period in range(7)]
    assert turning.lean.values == pytest.approx(plain, abs=1e-5)

    corpus = topic_corpus(tmp_path / "unchanged", SIZES, {})
    stable = ids_of(corpus, *(f"{topic}{n}" for topic in TOPICS for n in range(10)))
    steps = [
        t.lean.values[3:].mean() - t.lean.values[:3].mean()
        for t in timelines(corpus, stable, [Split(3, 7)] * 80)
    ]
    assert abs(np.mean(steps)) < 0.02


def test_the_similarities_follow_their_definitions_and_skip_missing_periods(corpus):
    spaces, word = TRI(dim=100).fit(corpus).spaces_, ids_of(corpus, "gaps")
    found = similarity(corpus, spaces, word[0])
    v = {period: spaces[period].unit(word)[0] for period in (1, 2, 5, 6)}
    total, cumulative = v[1], []
    for period in (2, 5, 6):
        new = (total + v[period]) / np.linalg.norm(total + v[period])
        cumulative.append(new @ total)
        total = new

    def spread_out(start, a, b, c):
        return pytest.approx([np.nan, start, a, np.nan, np.nan, b, c], nan_ok=True, abs=1e-5)

    assert found.start == 1
    assert found.pointwise == spread_out(np.nan, v[1] @ v[2], v[2] @ v[5], v[5] @ v[6])
    assert found.from_start.values == spread_out(1, v[1] @ v[2], v[1] @ v[5], v[1] @ v[6])
    assert found.cumulative == spread_out(np.nan, *cumulative)
    assert found.from_start.values[6] < found.typical[6] - 0.3
    assert similarity(corpus, spaces, corpus.find("single")) is None


def test_very_many_periods_still_give_the_exact_date(tmp_path):
    dates = {"early": 17, "middle": 46, "late": 71}
    planted = {
        word: [("sea" if period < at else "art", 12) for period in range(90)] for word, at in dates.items()
    }
    corpus = topic_corpus(tmp_path / "corpus", [200] * 90, planted)
    table = result_of(corpus, TRI(dim=60), threshold="confirmed").table.set_index("word")
    assert table.change_period[:3].to_dict() == {word: corpus.periods[at] for word, at in dates.items()}

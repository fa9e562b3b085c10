"""The chance test against plain versions, and `confirmed` and its controls on text whose truth is known."""

from itertools import combinations, pairwise, permutations, product

import numpy as np
import pandas as pd
import pytest
from scipy.stats import false_discovery_control, kstest

import lexshift
from lexshift.change.calibration import p_values
from lexshift.change.chance import chance_test
from lexshift.change.threshold_names import parse_threshold
from lexshift.change.thresholds import Scored
from lexshift.corpus.units import Units
from lexshift.encoders.corpus import CorpusEncoder
from lexshift.uses.shuffles import least_p, p_value, statistics
from lexshift.uses.table import UseTable
from lexshift.uses.votes import Votes, ballots_of, voters_of

WORDS = np.array(["".join(parts) for parts in product("bdgklmnprstv", "aeiou", "lmnrst", "a")])
TOPICS = WORDS.reshape(12, 30)
QUICK = {"model": "tri", "dim": 100, "runs": 1, "jobs": 1}


def documents(size, seed, *, year=1900, guests=(), **columns):
    """Each document has habits of its own. `guests` are words with the topic that they keep to here."""
    random, rows = np.random.default_rng(seed), []
    for _ in range(size):
        habits, sentences = random.dirichlet(np.full(30, 2.0), len(TOPICS)), []
        for topic in random.integers(len(TOPICS), size=48):
            words = [*random.choice(TOPICS[topic], 9, p=habits[topic])]
            for guest, home in dict(guests).items():
                if home == topic and random.random() < 0.6:
                    words.insert(4, guest)
            sentences.append(" ".join(words).capitalize() + ".")
        rows.append({"year": year, "text": " ".join(sentences), **columns})
    return pd.DataFrame(rows)


@pytest.fixture(scope="module")
def early():
    return documents(40, 0, guests={"mouse": 0, "bread": 1})


@pytest.fixture(scope="module")
def late():
    return documents(40, 1, year=2000, guests={"mouse": 5, "bread": 1})


@pytest.fixture(scope="module")
def corpus(early, late):
    return lexshift.read_corpus(early, late)


def called(table):
    return set(table.word[table.changed == 1])


def made_votes(vectors, strata, edges, splits, scales=None):
    """`splits` are pairs of indices into `edges`."""
    vectors, strata = np.array(vectors, np.float32), np.array(strata)
    for stratum in set(strata):
        vectors[strata == stratum] -= vectors[strata == stratum].mean(axis=0)
    periods = np.repeat(np.arange(len(edges) - 1), np.diff(edges))
    scales = np.array(scales or [1] * len(splits), np.float32)
    return Votes(
        vectors, np.arange(len(strata)), strata, periods, np.array(edges), *np.array(splits).T, scales
    )


def of_every_order(votes):
    """The plain statistic of each order that keeps the strata. The first is the real one."""
    bounds = list(zip(votes.edges[votes.first], votes.edges[votes.last], votes.scales, strict=True))
    return np.array(
        [
            max(scale * (votes.vectors[list(order[a:b])].sum(axis=0) ** 2).sum() for a, b, scale in bounds)
            for order in permutations(range(len(votes.strata)))
            if np.array_equal(votes.strata[list(order)], votes.strata)
        ]
    )


def test_a_vote_is_the_direction_of_a_documents_mean_use_in_the_table_of_uses(corpus):
    units, word, uses = Units(corpus), corpus.find("mouse"), corpus.uses("mouse")
    (voters,), by_document = voters_of(units, np.array([word])), {}
    for use, vector in zip(uses, UseTable(corpus, CorpusEncoder()).of(uses), strict=True):
        by_document.setdefault(units.names.index(use.document), []).append(vector)
    by_document = {unit: by_document[unit] for unit in sorted(by_document)}
    means = np.array([np.mean(own, axis=0) for own in by_document.values()])
    np.testing.assert_allclose(voters.vectors, means, atol=1e-5)
    assert voters.uses.tolist() == list(map(len, by_document.values()))

    votes = ballots_of(units, voters, corpus.counts[:, word]).telling
    centred = means - means.mean(axis=0)
    directions = centred / np.linalg.norm(centred, axis=1, keepdims=True)
    np.testing.assert_allclose(votes.vectors, directions - directions.mean(axis=0), atol=1e-5)


def test_the_counts_behind_the_embedding_are_the_plain_ones():
    from lexshift.kernels.sparse import count_neighbours

    tokens, offsets = (
        np.random.default_rng(0).integers(7, size=40).astype(np.int32),
        np.array([0, 11, 12, 40]),
    )
    counts, expected = np.zeros((4, 3), np.float32), np.zeros((7, 7))
    count_neighbours(tokens, offsets, np.arange(7, dtype=np.int32), 1, 2, counts)
    for start, end in pairwise(offsets):
        for here, there in permutations(range(start, end), 2):
            expected[tokens[here], tokens[there]] += abs(here - there) <= 2
    assert np.array_equal(counts, expected[1:5, :3])


def test_shuffles_draw_evenly_from_the_orders_that_keep_the_strata():
    vectors = np.random.default_rng(0).normal(size=(7, 4))
    votes = made_votes(vectors, [0, 1, 0, 1, 1, 0, 1], [0, 2, 4, 7], [(1, 2), (1, 3), (2, 3)], [0.8, 1, 0.7])
    every, (real, *drawn) = of_every_order(votes), statistics(votes, 20_000, 0)
    assert real == pytest.approx(every[0], rel=1e-5)
    for value in every:
        assert np.isclose(drawn, value, 1e-4).mean() == pytest.approx(
            np.isclose(every, value, 1e-4).mean(), abs=0.012
        )


@pytest.mark.parametrize(
    ("strata", "edges", "splits"),
    [
        ([0] * 6, [0, 3, 6], [(1, 2)]),  # the mirror order divides them as well
        ([0] * 7, [0, 3, 7], [(1, 2)]),
        ([0, 1] * 4, [0, 4, 8], [(1, 2)]),
        ([0, 1, 2, 0, 1, 2, 2], [0, 3, 7], [(1, 2)]),
        ([0] * 7, [0, 3, 4, 7], [(1, 3), (2, 3)]),
    ],
)
def test_the_least_p_is_that_of_the_plainest_possible_difference(strata, edges, splits):
    noise = np.random.default_rng(0).normal(0, 0.01, (len(strata), 4))
    votes = made_votes(noise + (np.arange(len(strata)) < edges[1])[:, None], strata, edges, splits)
    every = of_every_order(votes)
    assert least_p(votes) == pytest.approx(np.mean(every >= every[0] * 0.9999))


def test_the_fitted_tail_follows_the_exact_share_of_all_divisions():
    halves = np.array([np.isin(range(18), half) for half in combinations(range(18), 9)], np.float32)
    ratios = []
    for seed in range(15):
        vectors = np.random.default_rng(seed).normal(size=(18, 12))
        vectors[:9] += 0.55
        votes = made_votes(vectors, [0] * 18, [0, 9, 18], [(1, 2)])
        gaps = ((halves @ votes.vectors) ** 2).sum(axis=1)
        ratios.append(p_value(votes, seed) / (gaps >= gaps[0] * 0.9999).mean())
    assert 0.7 < np.median(ratios) < 10
    assert min(ratios) > 0.2


@pytest.mark.parametrize("parts", [{"every": 4}, {"every": 1}, {"group_by": "year"}])
def test_p_is_uniform_for_unchanged_words_and_does_not_depend_on_the_others(early, late, parts):
    p = []
    for seed in range(3):  # the words of one division share its documents, and so its luck
        years = 1900 + np.random.default_rng(seed).permutation(80) % 8
        corpus = lexshift.read_corpus(pd.concat([early, late]).assign(year=years), **parts)
        ids = np.array([corpus.find(word) for word in WORDS[seed::2]])
        p.append(chance_test(corpus, ids).p)
    assert np.array_equal(chance_test(corpus, ids[[7, 3]]).p, p[-1][[7, 3]])
    p = np.concatenate(p)
    assert kstest(p, "uniform").statistic < 0.1
    assert np.mean(p <= 0.05) < 0.08 and np.mean(p <= 0.01) < 0.03 and p.min() > 1e-4


def test_confirmed_is_the_default_and_keeps_the_columns_of_calibrated(corpus):
    result = lexshift.detect(corpus, **QUICK)
    calibrated = result.with_threshold("calibrated").table
    assert called(result.table) == {"mouse"}
    assert list(result.table) == [*calibrated, "chance_p", "chance_q", "warning"]
    assert result.table[["word", "score"]].equals(calibrated[["word", "score"]])
    assert any("words tested differ significantly" in note for note in result.ranking.notes)
    assert called(lexshift.detect(corpus, targets=["mouse"], **QUICK).table) == {"mouse"}


@pytest.mark.filterwarnings("ignore::lexshift.errors.LexshiftWarning")
def test_too_little_to_go_on_gets_cannot_tell_with_the_reason(early, late):
    extra = pd.DataFrame({"text": [" ".join(f"{a} bursty {b}." for a, b in TOPICS[:, :2]) + " Bala once."]})
    more = documents(10, 2, guests={"bursty": 3, "once": 4})
    result = lexshift.detect(
        pd.concat([early, extra]), pd.concat([late, more]), targets=["once", "bursty", "nowhere"], **QUICK
    )
    assert dict(zip(result.table.word, result.table.warning, strict=True)) == {
        "once": "cannot tell: 1 use in period 1",
        "bursty": "cannot tell: its uses in period 1 come from 1 document",
        "nowhere": "cannot tell: not in the text",
    }
    assert not called(result.table) and result.table.chance_p.isna().all()
    assert "Cannot tell: 1 use" in str(result.explain("once"))


def test_a_word_of_one_document_gets_a_warning(early, late):
    book = documents(20, 3, guests={"bread": 1}).text.str.cat(sep=" ")
    both = pd.concat([late, pd.DataFrame({"text": [book * 2], "title": "Baking"})])
    (warning,) = lexshift.detect(early, both, targets=["bread"], as_is=True, **QUICK).table.warning
    assert warning.startswith("cannot tell") and "repeat a passage" in warning
    both.iloc[-1, both.columns.get_loc("text")] = (
        book + " " + documents(20, 4, guests={"bread": 1}).text.str.cat(sep=" ")
    )
    result = lexshift.detect(early, both, targets=["bread"], **QUICK)
    uses, total = both.text.iloc[-1].count("bread"), result.table.count_2[0]
    assert (
        result.table.warning[0]
        == f"{uses} of its {total} uses in period 2 are from period 2, row 41 (Baking)"
    )


def test_a_repeated_sentence_is_counted_once_and_takes_no_rank(early, late):
    words = TOPICS[2:9, 0]
    added = late.assign(text=late.text + f" {' '.join(words).capitalize()}." * 5)
    result = lexshift.detect(early, added, **QUICK)
    assert set(words) <= set(result.with_threshold("calibrated").table.word[:10])
    assert called(result.table) == {"mouse"} and not set(words) & set(result.table.word[:100])
    assert result.table.warning.str.contains("repeat a passage").sum() == len(words)


@pytest.mark.parametrize("threshold", ["confirmed", "calibrated", "mu"])
def test_identical_periods_give_no_change(early, threshold):
    assert not called(lexshift.detect(early, early, threshold=threshold, **QUICK).table)


def test_a_period_of_one_document_is_cut_into_blocks(early, late):
    result = lexshift.detect(pd.DataFrame({"text": [early.text.str.cat(sep=" ")]}), late, **QUICK)
    assert called(result.table) == {"mouse"}
    assert any("too few documents in period 1," in note for note in result.ranking.notes)


def test_many_periods_rank_and_date_a_change_wherever_it_lies(tmp_path, monkeypatch):
    def guests(period):
        found = {"mouse": 0 if period < 2 else 5} | ({"bygone": 7} if period < 4 else {})
        return found | ({"latecomer": 1 if period < 4 else 8} if period else {})

    sizes = (8, 14, 14, 4, 14, 14)
    text = pd.concat(documents(size, 30 + p, year=1900 + p, guests=guests(p)) for p, size in enumerate(sizes))
    result = lexshift.detect(text, every=1, **QUICK | {"min_count": 10})
    table = result.table.set_index("word")
    assert table.change_period.dropna().to_dict() == {"mouse": "1902", "latecomer": "1904"}
    assert set(table.index[:2]) == called(result.table)
    assert table.change_earliest["mouse"] <= "1902" <= table.change_latest["mouse"]
    assert result.with_threshold("calibrated").table.score.equals(result.table.score)
    assert result.vanished[["word", "period"]].to_numpy().tolist() == [["bygone", "1903"]]
    assert result.appeared[["word", "period"]].to_numpy().tolist() == [["latecomer", "1901"]]

    result.save(tmp_path / "saved")
    monkeypatch.delattr("lexshift.encoders.corpus._embedding")
    assert "different since 1904" in str(lexshift.load(tmp_path / "saved").explain("latecomer"))


@pytest.mark.parametrize("seed", range(10))
def test_confirmed_is_benjamini_and_hochbergs_procedure_among_the_words_beyond_chance(seed):
    random = np.random.default_rng(seed)
    z, q = random.normal(0, random.integers(1, 4), 60), random.random(60) ** 6
    p, beyond, confirmed = p_values(z), q <= 0.2, parse_threshold("confirmed")
    in_search, in_list = (confirmed.decide(Scored(z, chance_q=q, searched=s)).changed for s in (True, False))
    assert np.array_equal(in_search[beyond], false_discovery_control(p[beyond]) <= 0.1)
    assert not in_search[~beyond].any()
    kept = false_discovery_control(np.where(beyond, p, 1)) <= 0.25
    assert np.array_equal(in_list, beyond & (p <= 0.15) & (kept | (p <= 0.03)))
    assert not confirmed.decide(Scored(z, chance_q=q.clip(0.06), searched=True)).changed.any()

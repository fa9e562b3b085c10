"""Clusters and their description, from vectors that are made to order."""

import itertools

import numpy as np
import pandas as pd
import pytest
from scipy.stats import binomtest, hypergeom

import lexshift
from corpora import corpus_of
from lexshift.change.thresholds import Scored, SenseRule
from lexshift.corpus.splits import Split
from lexshift.senses.senses import Senses
from lexshift.uses.clustering import Clustered
from lexshift.uses.distances import distance
from lexshift.uses.evaluation import sense_metrics
from lexshift.uses.fates import change_of, fates, hypergeometric_cdf
from lexshift.uses.grouping import cluster
from lexshift.uses.sampling import ordinary_words, sample_uses
from lexshift.uses.shares import with_intervals

CUT = 0.5
FILLER = "the rest of it was much the same as ever"


@pytest.fixture
def clustered(tmp_path):
    """Takes each period's senses as letters, one a use. A document has five uses."""

    def make(*periods, seed=0):
        text = [
            [
                line
                for at, sense in enumerate(senses)
                for line in [f"{sense * 2} {sense * 3} word {sense * 4} {at}", *[FILLER] * 9]
            ]
            or [FILLER]
            for senses in periods
        ]
        corpus = corpus_of(text, tmp_path / str(len(list(tmp_path.iterdir()))))
        axes = [ord(sense) - ord("a") for sense in "".join(periods)]
        vectors = np.eye(26)[axes] + np.random.default_rng(seed).normal(0, 0.08, (len(axes), 26))
        return corpus, cluster(corpus.uses("word"), vectors.astype(np.float32), CUT)

    return make


def senses_of(corpus, clusters, split=(1, 2)):
    """As for a word that the judge has called."""
    found, split = Clustered(corpus, clusters), Split(*split)
    return Senses.of_sample(found, split, change_of(found, split))


@pytest.mark.parametrize(
    ("periods", "split", "kind", "gained", "lost"),
    [
        (["ab" * 20, "aab" * 13], (1, 2), "shifted", "", ""),
        (["a" * 40, "ab" * 20], (1, 2), "gained", "period 2", ""),
        (["a" * 39 + "b", "ab" * 20], (1, 2), "gained", "period 2", ""),
        (["ab" * 20, "a" * 40], (1, 2), "lost", "", "period 2"),
        (["a" * 40, "b" * 40], (1, 2), "both", "period 2", "period 2"),
        (["aaaab" * 8, "abbbb" * 8], (1, 2), "shifted", "", ""),
        (["a" * 40, ("a" * 12 + "b") * 3], (1, 2), "shifted", "", ""),  # three uses may be missed by chance
        (["a" * 20, "a" * 20, "", "ab" * 10, "ab" * 10], (3, 5), "gained", "period 4", ""),
        (["a" * 30, "ab" * 15, "a" * 30], (1, 2), "both", "period 2", "period 3"),
        (["ab" * 15, "a" * 30, "ab" * 15], (1, 2), "both", "period 3", "period 2"),
        (["a" * 40] * 2 + ["abbb" * 10, "abbbbbbb" * 5, "b" * 40], (2, 5), "both", "period 3", "period 5"),
        (["aaaab" * 8] * 2 + ["abbb" * 10, "abbbbbbb" * 5, "b" * 40], (2, 5), "lost", "", "period 5"),
    ],
)
def test_the_kind_is_judged_across_the_words_split(clustered, periods, split, kind, gained, lost):
    senses = senses_of(*clustered(*periods), split)
    assert senses.kind == kind
    assert ("".join(s.gained for s in senses.senses), "".join(s.lost for s in senses.senses)) == (
        gained,
        lost,
    )
    assert senses.sampled == list(map(len, periods))


@pytest.mark.parametrize("seed", range(3))
def test_senses_are_found_whole_in_order_of_size_with_their_own_words(clustered, seed):
    senses = senses_of(*clustered("aab" * 10, "abccccccc" * 5, seed=seed))
    assert [(sense.label, sense.counts) for sense in senses.senses] == [
        ("cc, ccc, cccc", [0, 35]),
        ("aa, aaa, aaaa", [20, 5]),
        ("bb, bbb, bbbb", [10, 5]),
    ]
    for sense in senses.senses:
        assert all(
            sense.contexts[0] in use.sentence and senses.by_id[use.id] == sense.number
            for use in sense.typical
        )
        assert len({(use.period, use.document) for use in sense.typical}) == 4


def test_one_document_makes_no_sense_and_neither_do_two_uses(clustered):
    senses = senses_of(*clustered("a" * 40, "a" * 35 + "b" * 5))
    assert [sense.counts for sense in senses.senses] == [[40, 35]]
    assert len(senses_of(*clustered("a" * 40, "b" + "a" * 38 + "b")).senses) == 1
    assert senses_of(*clustered("a" * 40, "a" * 5 + "b" * 5)).kind == "gained"  # two files say nothing of it


def test_intervals_are_wilsons():
    for count, total in [(0, 1), (0, 50), (7, 20), (50, 50)]:
        share, *ends = np.ravel(with_intervals(np.array([count / total]), np.array([total])))
        assert share == count / total
        assert ends == pytest.approx(binomtest(count, total).proportion_ci(method="wilson"), abs=1e-4)


@pytest.mark.parametrize("most", [1, 4, 60, 3000])
def test_the_chance_of_so_few_uses_is_hypergeometric(most):
    counts = np.random.default_rng(most).integers(most + 1, size=(5, 4, 2))
    counts[:, 0, 0] += 1
    sizes = counts.sum(axis=1, keepdims=True)
    table = counts, sizes.sum(axis=2, keepdims=True), counts.sum(axis=2, keepdims=True), sizes
    assert hypergeometric_cdf(*table) == pytest.approx(hypergeom.cdf(*table), rel=1e-8)


@pytest.mark.parametrize(
    ("before", "after", "limits", "changed"),
    [
        (2, 10, None, True),
        (3, 10, None, False),
        (10, 2, None, True),
        (2, 10, (1, 5), False),
        (0, 10, (2, 11), False),
    ],
)
def test_semevals_rule(clustered, before, after, limits, changed):
    corpus, clusters = clustered(*(("b" + "a" * 9) * n + "a" * (100 - 10 * n) for n in (before, after)))
    scored = Scored(np.zeros(1), senses=[Clustered(corpus, clusters).counts_across(Split(1, 2))])
    assert SenseRule("senses", limits).decide(scored).changed.tolist() == [changed]


def test_ari_leaves_out_noise_and_tells_the_two_kinds_of_word_apart(clustered):
    corpus, clusters = clustered("ab" * 10, "ab" * 10)
    ids = [use.id for use in corpus.uses("word")]
    agreeing = dict(zip(ids, [7, 3] * 18 + [-1] * 4, strict=True))
    found = sense_metrics(corpus, clusters, {"word": agreeing, "absent": {}})
    assert found == {"ari": 1, "ari_several": 1, "bcubed": 1}
    found = sense_metrics(corpus, clusters, {"word": dict.fromkeys(ids, 0)})
    assert found == {"ari": 0, "share_split": 1, "bcubed": pytest.approx(2 / 3)}


def test_distances_equal_their_definitions():
    first, last = (
        x / np.linalg.norm(x, axis=1, keepdims=True) for x in np.random.default_rng(0).random((2, 9, 5))
    )
    apd = np.mean([1 - a @ b for a, b in itertools.product(first, last[:4])])
    a, b = first.mean(axis=0), last[:4].mean(axis=0)
    prt = 1 - a @ b / np.sqrt(a @ a * (b @ b))
    units = np.arange(13) // 2
    within = [
        np.mean(
            [1 - a @ b for (a, u), (b, v) in itertools.product(zip(*side, strict=True), repeat=2) if u != v]
        )
        for side in ((first, units[:9]), (last[:4], units[9:]))
    ]
    vectors, sides = np.vstack([first, last[:4]]), np.repeat([0, 1], [9, 4])
    found = [distance(vectors, sides, units, kind) for kind in ("apd", "prt", "apd+prt", "net")]
    assert found == pytest.approx([apd, prt, (apd + prt) / 2, apd - np.mean(within)])


def test_many_periods_share_a_budget(tmp_path):
    corpus = corpus_of([["a word"] * 100] * 12, tmp_path / "corpus")
    assert np.bincount(sample_uses(corpus, corpus.find("word"), 10).periods).tolist() == [10, *[4] * 10, 10]


def test_ordinary_words_are_neither_the_commonest_nor_rare_nor_numbers(tmp_path):
    common, ordinary = (
        " ".join(f"{letter}{n}" for n in range(size)) for letter, size in (("c", 100), ("o", 30))
    )
    corpus = corpus_of([[common] * 30 + [f"{ordinary} 1848"] * 20 + ["rare"] * 6] * 2, tmp_path / "corpus")
    assert {corpus.words[word][0] for word in ordinary_words(corpus, 30)} == {"o"}
    assert ordinary_words(corpus, 30)[:5].tolist() == ordinary_words(corpus, 5).tolist()


@pytest.mark.parametrize(
    ("percents", "split", "verb", "shown"),
    [
        ((83, 32), (1, 2), "fell", (83, 32)),
        ((83, 83, 60, 32, 4), (2, 5), "went", (83, 4)),
        ((3, 38, 73, 88, 88), (3, 5), "came", (3, 88)),
        ((90, 2, 2, 24), (1, 4), "fell", (90, 9)),  # it is back in the end
        ((17, 0, 0, 0, 0, 70), (5, 6), "rose", (3, 70)),  # it was there at the start
        ((0, 0, 12, 16), (2, 4), "came", (0, 14)),
        ((40, 44), (1, 2), "", (40, 44)),
    ],
)
def test_a_sense_came_or_went_only_if_it_is_all_but_absent_in_the_share_shown(
    clustered, percents, split, verb, shown
):
    order = np.random.default_rng(0).permutation(100)
    senses = senses_of(*clustered(*("".join(np.where(order < n, "b", "a")) for n in percents)), split)
    [fate] = (sense.fate for sense in senses.senses if "bb" in sense.label)
    assert (fate.verb, round(100 * fate.before.share), round(100 * fate.after.share)) == (verb, *shown)


def test_a_few_long_documents_of_one_period_do_not_discount_the_others_scattered_uses():
    """As with `Mark` in German plays: single early uses, and later plays that have one sense throughout."""
    sizes = {1800: [1] * 21, 1900: [40, 40, 40, 40, 20, 20, 20, 20, 10, 10]}
    rows = [(year, f"{FILLER}. " + "A word. " * size) for year in sizes for size in sizes[year]]
    corpus = lexshift.read_corpus(
        pd.DataFrame(rows, columns=["year", "text"]), periods="1800,1900", as_is=True
    )
    senses = np.repeat([2] + [1] * 20 + [2, 2, 2, 1, 2, 2, 1, 1, 2, 1], [*sizes[1800], *sizes[1900]])
    assert fates(corpus, corpus.uses("word"), senses, 3, Split(1, 2), True)[2].verb == "came"

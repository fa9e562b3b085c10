"""Senses as a dictionary has them, and their names, from vectors that are made to order."""

import itertools

import numpy as np
import pandas as pd
import pytest

import lexshift
from corpora import corpus_of
from lexshift.encoders.base import unit
from lexshift.uses.clustering import Clustered, centres
from lexshift.uses.grouping import cluster, group_distances, groups_of
from lexshift.uses.naming import Lexicon, fixed_phrases, typical_phrases

CUT = 0.2
AXES = np.eye(64, dtype=np.float32)


def uses_of(*groups, seed=0):
    """Each group is a centre, the noise around it, and its number of uses on each side."""
    random, rows = np.random.default_rng(seed), []
    for number, (centre, noise, sizes) in enumerate(groups):
        for side in np.repeat([0, 1], sizes):
            rows.append((centre / np.linalg.norm(centre) + random.normal(0, noise / 8, 64), side, number))
    vectors, sides, truth = map(np.array, zip(*rows, strict=True))
    return unit(vectors.astype(np.float32)), sides, truth


def test_the_distance_of_two_groups_equals_its_definition():
    vectors, _, truth = uses_of((AXES[0], 0.3, (5, 2)), (AXES[0] + AXES[1], 0.8, (4, 5)))
    first, second = vectors[truth == 0], vectors[truth == 1]
    within = min(np.mean([a @ b for a, b in itertools.combinations(own, 2)]) for own in (first, second))
    between = np.mean([a @ b for a, b in itertools.product(first, second)])
    assert group_distances(vectors, truth + 1)[0, 1] == pytest.approx(1 - between / within, abs=1e-6)


@pytest.mark.parametrize("seed", range(3))
def test_five_near_clusters_that_rise_together_are_one_sense(seed):
    weather = [(AXES[0] + 0.55 * AXES[topic], 0.3, (1, 18)) for topic in range(2, 7)]
    vectors, sides, truth = uses_of(*weather, (AXES[1], 0.5, (90, 7)), seed=seed)
    groups = groups_of(vectors, CUT, sides, moved=0.85)
    assert groups.max() == 2 and len(set(zip(groups, truth == 5, strict=True))) == 2


def test_two_near_clusters_are_senses_only_if_they_part_the_periods():
    def senses(first, second):
        vectors, sides, _ = uses_of((AXES[0], 0.4, first), (AXES[0] + 0.55 * AXES[1], 0.4, second))
        return groups_of(vectors, CUT, sides).max()

    assert (senses((25, 25), (25, 25)), senses((50, 0), (0, 50))) == (1, 2)


def test_the_senses_of_a_changed_word_show_its_move_and_are_no_finer_than_that_needs():
    old, new = (
        [(AXES[0] + 0.2 * AXES[n] + 0.1 * AXES[n + k], 0.1, sizes) for k in (2, 4)]
        for n, sizes in ((1, (25, 0)), (2, (0, 25)))
    )
    vectors, sides, _ = uses_of(*old, *new)
    assert groups_of(vectors, CUT, sides).max() == 1
    groups = groups_of(vectors, CUT, sides, moved=0.6)
    assert groups.max() == 2 and np.abs(np.diff(pd.crosstab(groups, sides, normalize="columns"))).max() >= 0.3


def test_a_fixed_phrase_is_no_sense_and_a_rare_homonym_is_one():
    vectors, sides, truth = uses_of(
        (AXES[0], 0.9, (35, 25)), (AXES[0] + 0.9 * AXES[1], 0.1, (10, 24)), (AXES[2], 0.5, (3, 3))
    )
    groups = groups_of(vectors, CUT, sides)
    assert groups.max() == 2 and len(set(zip(groups, truth == 2, strict=True))) == 2


def phrases(*periods):
    """The typical and the fixed phrases of `guidance`, whose uses in these sentences all have one sense."""
    filler = " ".join(f"It was the word{n % 40}." for n in range(200))
    corpus = lexshift.read_corpus(*([f"{' '.join(own)} {filler}"] for own in periods), as_is=True)
    uses = corpus.uses("guidance")
    senses = np.ones(len(uses), np.int64)
    return typical_phrases(corpus, uses, senses, [1] * len(uses))[0], fixed_phrases(uses, senses)[0]


def test_a_name_fits_every_period_and_a_recent_phrase_is_listed_under_it():
    clear, forward, other = "It was clear guidance.", "It was forward guidance.", "It was the guidance."
    early, late = [clear] * 2 + [other] * 8, [clear] + [forward] * 20
    assert phrases(early, late) == ("clear guidance", ["forward guidance"])
    assert phrases([other] * 10, [forward] * 20) == ("", ["forward guidance"])
    assert phrases([forward], [other] * 9, [forward] * 20) == ("forward guidance", ["forward guidance"])


def test_a_phrase_has_no_punctuation_in_it_and_is_written_as_it_mostly_is():
    text = ["It was guidance, madam."] * 9 + ["It was CLEAR GUIDANCE."] + ["It was clear guidance."] * 2
    assert phrases(text, text) == ("clear guidance", ["clear guidance"])


def test_a_proper_name_names_no_sense(tmp_path):
    means = {"railway": AXES[0] + 0.3 * AXES[9], "paddington": AXES[0]}
    means |= {f"w{n}": AXES[10 + n // 2] + 0.9 * AXES[50 + n % 2] for n in range(60)}
    text = [" ".join(["train"] * 10 + list(means)).replace("padd", "Padd") + "."]
    corpus = lexshift.read_corpus(text, text, as_is=True)
    vectors, _, _ = uses_of((AXES[0], 0.3, (10, 10)))
    found = Clustered(corpus, cluster(corpus.uses("train"), vectors, CUT))
    lexicon = Lexicon(corpus, np.array(list(map(corpus.find, means))), np.array(list(means.values())))
    [names] = lexicon.names(found, centres(vectors, found.senses))
    assert [corpus.words[word] for word in names if word >= 0] == ["railway"]


def test_a_naming_word_is_near_its_sense_and_not_as_near_another(tmp_path):
    means = {
        "railway": AXES[0] + 0.3 * AXES[9],
        "thing": AXES[0] + AXES[1],
        "walls": 0.4 * AXES[1] + AXES[8],
        # Ordinary words come in pairs, which have a cosine of 0.5 and more.
        **{f"w{n}": AXES[10 + n // 2] + 0.9 * AXES[50 + n % 2] for n in range(60)},
    }
    corpus = corpus_of([["train"] * 10 + list(means)] * 2, tmp_path / "corpus")
    vectors, _, _ = uses_of((AXES[0], 0.3, (6, 6)), (AXES[1], 0.3, (4, 4)))
    found = Clustered(corpus, cluster(corpus.uses("train"), vectors, CUT))
    lexicon = Lexicon(corpus, np.array(list(map(corpus.find, means))), np.array(list(means.values())))
    names = lexicon.names(found, centres(vectors, found.senses))
    assert [[corpus.words[word] for word in own if word >= 0] for own in names] == [["railway"], []]

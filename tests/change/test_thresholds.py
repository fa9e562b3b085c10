import statistics
from contextlib import suppress

import numpy as np
import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st
from scipy import optimize, special

from lexshift.change.cuts import oracle
from lexshift.change.threshold_names import NAMES, parse_threshold
from lexshift.change.thresholds import Scored
from lexshift.errors import InputError

FEWEST = {"mu-sigma": 3, "mu": 3, "mu+sigma": 3, "mu-0.5sigma": 3, "median": 2, "gamma": 3, "gmm": 4}
seeded = settings(derandomize=True, database=None, deadline=None, max_examples=60)
finite = st.floats(allow_nan=False, allow_infinity=False)


def decide(name, scores, from_similarity=True, **more):
    return parse_threshold(name).decide(Scored(np.array(scores, float), from_similarity, **more))


@pytest.fixture
def cosines():
    return np.random.default_rng(0).beta(5, 2, 41)


@pytest.mark.parametrize(
    ("name", "k"), [("mu-sigma", 1), ("mu", 0), ("mu+sigma", -1), ("mu-0.25sigma", 0.25)]
)
def test_gaussian_names_speak_of_similarity_and_are_mirrored_for_distances(cosines, name, k):
    mean, deviation = statistics.mean(cosines), statistics.pstdev(cosines)
    changed, cut = decide(name, 1 - cosines)
    assert np.array_equal(changed, cosines < mean - k * deviation)
    assert 1 - cut == pytest.approx(mean - k * deviation)
    assert np.array_equal(decide(name, cosines, False).changed, cosines > mean + k * deviation)


def test_a_score_on_the_cut_is_stable():
    assert decide("mu", [1, 2, 3]).changed.tolist() == [False, False, True]
    assert decide("median", [1, 2, 9]).changed.tolist() == [False, False, True]
    assert decide("median", [1, 2, 3, 9]).changed.tolist() == [False, False, True, True]
    assert decide("fixed:0.7", 1 - np.array([0.69, 0.7, 0.71])).changed.tolist() == [True, False, False]
    assert decide("fixed:0.7", [0.69, 0.7, 0.71], False).changed.tolist() == [False, False, True]


def test_a_pooled_cut_is_the_mean_of_each_samples_cut():
    samples = [np.array([0.0, 0, 2, 2]), np.array([3.0, 7] * 50)]
    changed, cut = decide("mu-sigma:pooled", [4.4, 4.6], samples=samples)
    assert (changed.tolist(), cut) == ([False, True], (2 + 7) / 2)


def test_gamma_cuts_at_the_upper_quartile_of_the_likeliest_distribution(cosines):
    distances = 1 - cosines
    gap = np.log(distances.mean()) - np.log(distances).mean()
    shape = optimize.brentq(lambda a: np.log(a) - special.digamma(a) - gap, 0.01, 1000)
    expected = special.gammaincinv(shape, 0.75) * distances.mean() / shape
    changed, cut = decide("gamma", distances)
    assert cut == pytest.approx(expected)
    assert np.array_equal(changed, distances > expected)


def test_gamma_takes_zeros_and_rounding_errors_but_no_negative_distance():
    assert decide("gamma", [0, -1e-8, 0.1, 0.2, 0.9]).changed[[0, 1, 4]].tolist() == [False, False, True]
    assert not decide("gamma", [0, -1e-8, -2e-8]).changed.any()
    with pytest.raises(InputError, match=r"-0\.5 is below 0"):
        decide("gamma", [-0.5, 0.1, 0.2])


@pytest.mark.parametrize("changed", [1, 6, 30])
@pytest.mark.parametrize("scale", [1, 1e-6])
def test_gmm_finds_the_upper_cluster_whatever_its_size_and_scale(changed, scale):
    gold = np.arange(36) < changed
    scores = np.random.default_rng(0).normal(0.2 + 0.5 * gold, 0.03) * scale
    decision = decide("gmm", scores)
    assert np.array_equal(decision.changed, gold)
    assert np.array_equal(scores > decision.cut, gold)


@pytest.mark.parametrize("name", FEWEST)
@seeded
@given(st.floats(0, 1e300), st.integers(4, 50))
@example(0.1, 7)
def test_equal_scores_single_out_no_word(name, score, words):
    changed, cut = decide(name, [score] * words)
    assert not changed.any()
    assert cut == score


@pytest.mark.parametrize(("name", "fewest"), FEWEST.items())
def test_too_few_scores_are_refused_also_before_training(name, fewest):
    parse_threshold(name).check((), fewest)
    assert len(decide(name, range(1, fewest + 1)).changed) == fewest
    for words in range(fewest):
        with pytest.raises(InputError, match=f"at least {fewest} words .* not {words}"):
            decide(name, range(words))
        with pytest.raises(InputError, match=f"at least {fewest}"):
            parse_threshold(name).check((), words)


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("name", ["mu-sigma", "median", "gamma", "gmm"])
@settings(seeded, max_examples=30)
@given(st.lists(st.floats(0, 1e307), min_size=4, max_size=12))
@example([1e-300, 2e-300, 3e-300, 9e-300])
@example([1e307, 0, 3e306, 9e306])
@example([1, 1 + 1e-9, 1 + 2e-9, 1])
def test_any_distances_get_labels_and_a_finite_cut(name, scores):
    changed, cut = decide(name, scores)
    assert np.isfinite(cut)
    assert not changed.all()
    assert name == "gmm" or np.array_equal(changed, np.array(scores) > cut)


@seeded
@given(st.lists(st.integers(0, 1000), min_size=3, max_size=30), st.randoms(), st.integers(-900, 900))
def test_labels_depend_on_neither_order_nor_unit_and_grow_with_the_factor(scores, random, power):
    scores, order = np.array(scores), random.sample(range(len(scores)), len(scores))
    labels = {name: decide(name, scores).changed for name in FEWEST if name != "gmm" and name != "gamma"}
    for name, changed in labels.items():
        assert np.array_equal(decide(name, scores[order] * 2.0**power).changed, changed[order])
    assert (
        np.diff([labels[n] * 1 for n in ("mu-sigma", "mu-0.5sigma", "mu", "mu+sigma")], axis=0) >= 0
    ).all()


@settings(seeded, max_examples=200)
@given(
    st.lists(
        st.tuples(st.sampled_from([0.0, 0.5, 1.0]) | st.floats(-1e308, 1e308), st.booleans()), min_size=1
    )
)
@example([(0.3, False), (0.1 + 0.2, True)])  # no number lies between these two
@example([(1e308, False), (1.5e308, True)])
def test_the_oracle_is_the_strictest_of_the_best_cuts(rows):
    scores, gold = map(np.array, zip(*rows, strict=True))
    labellings = [scores >= cut for cut in [np.inf, *sorted(scores, reverse=True)]]
    changed, cut = oracle(scores, gold)
    assert np.array_equal(changed, max(labellings, key=lambda labels: (labels == gold).sum()))
    assert np.array_equal(changed, scores > cut)


@pytest.mark.parametrize(
    ("text", "name"),
    [
        *zip(NAMES, NAMES, strict=True),
        ("μ − σ", "mu-sigma"),
        ("MU-1.0*Sigma:Targets", "mu-sigma"),
        ("mu+0sigma", "mu"),
        ("mu+.50sigma:pooled", "mu+0.5sigma:pooled"),
        ("median:dictionary", "median:dictionary"),
        ("fixed:3e-4", "fixed:0.0003"),
        ("fixed:-.5", "fixed:-0.5"),
        ("calibrated:.050", "calibrated:0.05"),
    ],
)
def test_spellings_have_one_name(text, name):
    assert parse_threshold(text) == parse_threshold(name)
    assert parse_threshold(text).name == name


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("mu-sgima", "Did you mean 'mu-sigma'"),
        ("gaussian", "Unknown threshold"),
        ("", "Unknown threshold"),
        ("mu:dictionery", "Did you mean 'dictionary'"),
        ("gmm:pooled", "nothing after a colon"),
        ("fixed", "needs a number"),
        ("fixed:0,7", "needs a number"),
        ("fixed:nan", "needs a number"),
        ("fixed:1e999", "needs a number"),
        ("mu-1e999sigma", "factor"),
        ("calibrated:1", "between 0 and 1"),
    ],
)
def test_bad_names_are_refused(text, message):
    with pytest.raises(InputError, match=message):
        parse_threshold(text)


@settings(seeded, max_examples=300)
@given(
    st.text()
    | st.builds(str.format, st.sampled_from(["fixed:{}", "mu{:+}sigma", "calibrated:{}"]), finite)
    | st.lists(st.sampled_from([*NAMES, *"+-:*.01e", "sigma", "pooled"]), max_size=5).map("".join)
)
@example("fixed:1e20")
@example("mu-1.0000000000001sigma")
@example("calibrated:0.9999999999999")
def test_any_text_is_refused_or_gets_a_name_that_reads_back(text):
    threshold = None
    with suppress(InputError):
        threshold = parse_threshold(text)
    assert threshold is None or parse_threshold(threshold.name) == threshold


@pytest.mark.parametrize(
    ("name", "lacking"), [("optimal", "gold"), ("calibrated", "dictionary"), ("senses", "senses")]
)
def test_rules_that_need_more_than_scores_say_so(name, lacking):
    with pytest.raises(InputError, match=lacking):
        parse_threshold(name).check(())

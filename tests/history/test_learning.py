"""A user's senses and their error rate, from vectors that are made to order."""

import numpy as np
import pytest
from english import READING, letters
from scipy.stats import binomtest, hypergeom

import lexshift
from lexshift.encoders.base import unit
from lexshift.errors import InputError
from lexshift.models import Contextual
from lexshift.senses.accuracy import checked, checking_order, error_rate
from lexshift.senses.classifier import Classifier, Views, views_of
from lexshift.senses.definitions import definition_vector

CUT = 0.2
AXES = np.eye(64, dtype=np.float32)
NO_ROWS = np.empty(0, np.int64)


def uses_of(*groups):
    """Each group is a centre, the noise around it, its number of uses, and the id of the word before them."""
    random = np.random.default_rng(0)
    truth = np.repeat(np.arange(len(groups)), [count for _, _, count, _ in groups])
    centres, noises, _, before = (np.array(own)[truth] for own in zip(*groups, strict=True))
    vectors = unit(centres) + random.normal(size=centres.shape) * noises[:, None] / 8
    return Views(unit(vectors.astype(np.float32)), np.column_stack([before, np.full(len(truth), -1)])), truth


def first(truth, group, count=5):
    return np.flatnonzero(truth == group)[:count]


def guessed(views, rows, labels, definitions=None):
    return Classifier(views.select(rows), np.array(labels, np.int64), views, CUT, definitions).guess(views)


def test_a_sense_that_is_given_by_a_phrase_is_found_in_any_wording():
    views, truth = uses_of(
        (AXES[0] + 0.3 * AXES[5], 0.15, 40, 7),
        (AXES[1] + 0.3 * AXES[6], 0.15, 15, 8),
        (AXES[0], 0.6, 100, -1),
        (AXES[1], 0.6, 45, -1),
        (AXES[2], 0.6, 30, -1),
    )
    senses = guessed(views, np.append(first(truth, 0, 10), first(truth, 1, 10)), [1] * 10 + [2] * 10).senses
    assert senses.tolist() == np.array([1, 2, 1, 2, 0])[truth].tolist()


def test_labels_of_none_keep_a_sense_from_swallowing_a_near_one():
    views, truth = uses_of((AXES[0], 0.5, 52, -1), (AXES[0] + 0.45 * AXES[1], 0.5, 148, -1))
    rows = first(truth, 0)
    assert guessed(views, rows, [1] * 5).senses.mean() > 0.9
    senses = guessed(views, np.append(rows, first(truth, 1, 8)), [1] * 5 + [0] * 8).senses
    assert (senses == (truth == 0)).mean() > 0.95


def test_a_rare_sense_takes_no_other_uses():
    views, truth = uses_of((AXES[0] + AXES[2], 0.5, 8, -1), (AXES[1] + AXES[2], 0.5, 592, -1))
    assert guessed(views, first(truth, 0), [1] * 5).senses.tolist() == (truth == 0).tolist()


def test_senses_that_differ_only_in_their_phrases_are_told_apart():
    views, truth = uses_of((AXES[0], 0.5, 50, 7), (AXES[0], 0.5, 50, 8))
    senses = guessed(views, np.append(first(truth, 0), first(truth, 1)), [1] * 5 + [2] * 5).senses
    assert senses.tolist() == (truth + 1).tolist()


def test_a_definition_finds_its_sense_unless_the_labels_deny_it():
    views, truth = uses_of((AXES[0], 0.5, 30, -1), (AXES[1], 0.5, 70, -1))
    definitions = {1: 0.3 * AXES[0] + 0.2 * AXES[1] + AXES[9]}
    assert guessed(views, NO_ROWS, [], definitions).senses.tolist() == (truth == 0).tolist()
    assert not guessed(views, first(truth, 0, 30), [0] * 30, definitions).senses.any()


def test_a_use_gets_the_same_guess_whichever_others_are_asked_about():
    views, truth = uses_of((AXES[0], 0.9, 30, -1), (AXES[0] + AXES[1], 0.9, 30, -1))
    classifier = Classifier(views.select(first(truth, 0)), np.ones(5, np.int64), views, CUT)
    some = np.arange(0, 60, 7)
    for part, whole in zip(classifier.guess(views.select(some)), classifier.guess(views), strict=True):
        assert part == pytest.approx(whole[some], abs=1e-4)


def test_a_held_out_guess_is_that_of_a_classifier_which_never_saw_the_label():
    views, _ = uses_of((AXES[0], 1.5, 30, -1), (AXES[0] + AXES[1], 1.5, 30, -1))
    rows, labels = np.arange(0, 60, 6), np.array([1, 1, 2, 1, 0, 2, 2, 0, 1, 2])
    plain = [guessed(views, np.delete(rows, at), np.delete(labels, at)).senses[rows[at]] for at in range(10)]
    assert Classifier(views.select(rows), labels, views, CUT).held_out.tolist() == plain != labels.tolist()


def test_a_word_with_one_use_keeps_its_label():
    views, _ = uses_of((AXES[0], 0.5, 1, -1))
    assert guessed(views, np.array([0]), [1]).senses.tolist() == [1]


@pytest.mark.filterwarnings("ignore::lexshift.LexshiftWarning")  # the text is tiny
def test_the_real_encoder_finds_a_sense_from_its_definition():
    corpus = lexshift.read_corpus(letters(), **READING)
    table, uses = Contextual(encoder="english").table(corpus), corpus.uses("bank")
    views = views_of(table, uses)
    for period, text in enumerate(["sloping land beside a body of water", "a firm that lends money"]):
        definitions = {1: definition_vector(table, corpus.find("bank"), [text])}
        assert guessed(views, NO_ROWS, [], definitions).senses.tolist() == (uses.periods == period).tolist()
    with pytest.raises(InputError, match="cannot read definitions"):
        definition_vector(Contextual(encoder="corpus").table(corpus), corpus.find("bank"), ["a firm"])


def error_of_thirty(wrong, others):
    labels, held_out = np.full((2, 30 + others), -1)
    pairs = np.repeat([(0, 1), (1, 0), (1, 2), (0, 0)], [*wrong, 30 - sum(wrong)], axis=0)
    sample = checking_order(len(labels))[:30]
    labels[sample], held_out[sample] = pairs.T
    return error_rate(labels, held_out)


@pytest.mark.parametrize("others", [0, 1, 20, 150])
@pytest.mark.parametrize("wrong", [(0, 0, 0), (1, 0, 0), (3, 2, 1), (10, 10, 10)])
def test_the_error_rate_counts_uses_wrongly_taken_and_left_and_has_an_exact_interval(wrong, others):
    rate, low, high, taken, left, confused, uses = error_of_thirty(wrong, others)
    assert ((taken, left, confused), uses) == (wrong, 30)
    assert rate * (30 + others) == pytest.approx(sum(wrong) / 30 * others)
    # These are the numbers of errors among the others that Fisher's test does not refute.
    draws = [hypergeom(30 + others, sum(wrong) + count, 30) for count in range(others + 1)]
    fitting = np.flatnonzero([min(own.cdf(sum(wrong)), own.sf(sum(wrong) - 1)) > 0.025 for own in draws])
    assert [low, high] == pytest.approx(fitting[[0, -1]] / (30 + others))


def test_the_error_of_a_common_word_has_the_binomial_interval():
    error = error_of_thirty((3, 2, 1), 200_000)
    assert (error.low, error.high) == pytest.approx(binomtest(6, 30).proportion_ci(), abs=0.001)


def test_only_labels_on_the_offered_sample_count_as_random():
    order, is_labelled = checking_order(500), np.zeros(500, bool)
    is_labelled[order[100:400:10]] = True  # chosen for their doubt
    assert len(checked(is_labelled)) == 0 and error_rate(is_labelled - 1, np.zeros(500)) is None
    is_labelled[sample := np.delete(order[:30], [0, 11, 12])] = True  # three were skipped
    assert checked(is_labelled).tolist() == sample.tolist()
    assert len(checked(np.ones(500, bool))) == 500

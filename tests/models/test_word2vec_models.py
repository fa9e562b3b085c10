"""What OP, TWEC and TR ask of the kernel, seen by listening to their calls."""

from collections import Counter
from itertools import groupby, pairwise
from types import SimpleNamespace

import numpy as np
import pytest
from models import formulas

from corpora import CHANGED, TARGETS, corpus_of
from lexshift.kernels import word2vec
from lexshift.kernels.sampling import Batch
from lexshift.models import OP, TR, TWEC, TRAll
from lexshift.models.vocabulary import Vocabulary


@pytest.fixture
def calls(monkeypatch):
    """Each call of the real `train_batch`, with copies of the matrices that it was given."""
    calls, train_batch = [], word2vec.train_batch

    def listen(inputs, outputs, batch, rates, **mode):
        copies = {"inputs": inputs.copy(), "outputs": outputs.copy(), "batch": Batch(*map(np.copy, batch))}
        calls.append(SimpleNamespace(**copies, rates=rates, **mode))
        train_batch(inputs, outputs, batch, rates, **mode)

    monkeypatch.setattr(word2vec, "train_batch", listen)
    return calls


def trainings(calls):
    """Split the calls where the rate starts anew."""
    starts = [index for index, call in enumerate(calls) if call.rates[0] == 0.025]
    return [calls[start:end] for start, end in pairwise([*starts, len(calls)])]


def all_outputs(calls):
    return np.concatenate([call.batch.outputs for call in calls])


@pytest.mark.parametrize("architecture", ["skip-gram", "cbow"])
def test_each_training_starts_as_word2vec_does_and_its_rate_falls_linearly(corpus, calls, architecture):
    OP(dim=16, epochs=3, sampling=0, min_count=1, architecture=architecture).fit(corpus)
    assert {(call.cbow, call.frozen) for call in calls} == {(architecture == "cbow", False)}
    for training, counts in zip(trainings(calls), corpus.counts, strict=True):
        start = training[0].inputs * 16
        assert -0.5 <= start.min() < -0.49 < 0.49 < start.max() < 0.5
        assert not training[0].outputs.any()
        done = np.cumsum([len(call.batch.inputs) for call in training]) / (3 * counts.sum())
        assert done[-1] == pytest.approx(1, abs=0.001)  # but for a lone word
        np.testing.assert_allclose([call.rates[1] for call in training], 0.025 - 0.0249 * done, atol=1e-5)
        assert all(first.rates[1] == pytest.approx(then.rates[0]) for first, then in pairwise(training))


def test_sampling_and_negatives_follow_the_periods_own_counts(corpus, calls):
    model = OP(dim=1, epochs=10, sampling=0.005, max_words=60).fit(corpus)
    for training, space, counts in zip(trainings(calls), model.spaces_, corpus.counts, strict=True):
        counts, outputs = counts[space.ids], all_outputs(training)
        ratio = 0.005 / (counts / counts.sum())
        kept = 10 * counts * np.minimum(1, np.sqrt(ratio) + ratio)
        drawn = 5 * len(outputs) * counts**0.75 / (counts**0.75).sum()
        for rows, expected in ((outputs[:, 0], kept), (outputs[:, 1:6], drawn)):
            assert (np.abs(np.bincount(rows.ravel()) - expected) < 5 * np.sqrt(expected)).all()


@pytest.mark.parametrize("architecture", ["skip-gram", "cbow"])
def test_twec_trains_every_period_against_one_bit_identical_compass(corpora, calls, architecture):
    corpus = corpora[4]
    model = TWEC(dim=16, sampling=0, architecture=architecture).fit(corpus)
    compass, *slices = trainings(calls)
    assert not any(call.frozen for call in compass)
    assert model.compass_.any()
    assert {call.outputs.tobytes() for calls in slices for call in calls} == {model.compass_.tobytes()}
    tokens = corpus.counts.sum(axis=1)
    passes = [len(all_outputs(training)) for training in (compass, *slices)] / np.array(
        [tokens.sum(), *tokens]
    )
    assert passes == pytest.approx([3, 2, 2, 2, 2], abs=0.01)


def test_twec_starts_a_word_from_one_random_vector_and_draws_only_the_periods_words(corpus, calls):
    model = TWEC(dim=16).fit(corpus)
    rows, starts = Vocabulary.select(corpus, (), 5, None).rows, []
    for training, space in zip(trainings(calls)[1:], model.spaces_, strict=True):
        starts.append(training[0].inputs[space.rows(model.ids_)])
        assert set(all_outputs(training).ravel()) == set(rows[space.ids])
    assert np.array_equal(*starts)
    assert 0 < np.abs(starts[0]).max() <= 0.5 / 16


@pytest.mark.parametrize("model", [TR, TRAll])
@pytest.mark.parametrize("periods", [2, 4])
def test_tr_tags_words_and_never_contexts(corpora, calls, model, periods):
    corpus = corpora[periods]
    model(dim=16, epochs=1, sampling=0).fit(corpus, TARGETS)
    ids = Vocabulary.select(corpus, TARGETS, 5, None).ids
    assert {len(call.outputs) for call in calls} == {len(ids)}
    pairs = Counter(
        pair for call in calls for pair in zip(call.batch.inputs, call.batch.outputs[:, 0], strict=True)
    )
    assert len({input_row for input_row, _ in pairs}) == len(pairs), "two words share an input row"
    for row, word in enumerate(formulas.words_of(corpus, ids)):
        found, counts = (
            sorted(n for (_, output), n in pairs.items() if output == row),
            corpus.counts[:, ids[row]],
        )
        is_tagged = word in TARGETS or (model is TRAll and (counts >= 5).sum() > 1)
        if word != "the":  # which once stands alone
            assert found == (sorted(counts) if is_tagged else [counts.sum()]), word


def test_tr_mixes_the_periods_and_scores_the_targets_alone(corpus, calls):
    model = TR(dim=16, epochs=1, sampling=0).fit(corpus, [*TARGETS, "the"])
    assert sorted(formulas.words_of(corpus, model.ids_)) == sorted([*TARGETS, "the"])
    is_later = [call.batch.inputs.max() >= len(call.outputs) for call in calls]
    assert len(list(groupby(is_later))) > 20
    untagged = np.array([corpus.find("ban")])
    assert np.array_equal(*(space.unit(untagged) for space in model.spaces_))


def test_tr_without_targets_is_tr_all(corpus):
    assert np.array_equal(*(model(dim=8, epochs=1).fit(corpus).scores_ for model in (TR, TRAll)))


@pytest.mark.parametrize("model", [OP, TWEC, TR])
def test_two_threads_do_all_the_work_and_find_the_change(corpus, calls, model):
    model(dim=16, sampling=0).fit(corpus, TARGETS)
    alone = len(all_outputs(calls))
    calls.clear()
    scores = formulas.scores_by_word(model(dim=16, sampling=0, threads=2).fit(corpus, TARGETS), corpus)
    assert len(all_outputs(calls)) == alone
    assert set(sorted(TARGETS, key=scores.get)[-2:]) == set(CHANGED)


@pytest.mark.parametrize("backend", ["lexshift", "gensim"])
def test_the_end_of_a_very_long_sentence_is_trained(tmp_path, backend):
    sentence = [f"w{index % 50}" for index in range(10_050)] + ["late", "later"] * 100
    corpus = corpus_of([[sentence], [sentence]], tmp_path / "corpus")
    # CCA leaves the first period's vectors as they were trained.
    model = OP(dim=8, epochs=1, sampling=0, backend=backend, alignment="cca").fit(corpus)
    space = model.spaces_[0]
    assert np.abs(space.vectors[space.rows(corpus.find("late"))]).max() > 2 * 0.5 / 8

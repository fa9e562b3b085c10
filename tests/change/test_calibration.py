from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.stats import norm, spearmanr

from lexshift.change.calibration import check_comparable, p_values, q_values, standardise
from lexshift.change.ensemble import combine
from lexshift.change.fields import centre_cosines, semantic_fields
from lexshift.change.run import Run
from lexshift.change.threshold_names import parse_threshold
from lexshift.change.thresholds import TARGET_LEVEL
from lexshift.change.verdicts import apply_threshold
from lexshift.change.words import Words
from lexshift.corpus.edit import without_text
from lexshift.errors import InputError
from lexshift.models.space import Space

WORDS = 4000
IDS = np.arange(WORDS)
CALIBRATED = parse_threshold("calibrated")


@pytest.fixture(scope="module")
def corpus(tmp_path_factory):
    random = np.random.default_rng(0)
    counts = 5 + np.exp(random.exponential(1.5, WORDS) + random.normal(1, 0.3, (2, WORDS))).astype(int)
    return without_text([f"w{word}" for word in IDS], counts, tmp_path_factory.mktemp("counts") / "corpus")


def run_with(corpus, true_z, fields=None):
    """Scores whose centre and spread both follow frequency, around known z-scores."""
    noise = np.sqrt((1 / corpus.counts).sum(axis=0))
    return Run(IDS, 0.2 + noise + (0.01 + 0.1 * noise) * true_z, from_similarity=True, fields=fields)


def gaussian(seed):
    return np.random.default_rng(seed).normal(size=WORDS)


def test_it_recovers_the_z_scores_that_frequency_hides(corpus):
    run = run_with(corpus, gaussian(1))
    z = standardise(corpus, run)
    assert spearmanr(run.scores, corpus.counts.min(axis=0))[0] < -0.9
    assert abs(spearmanr(z, corpus.counts.min(axis=0))[0]) < 0.03
    assert np.corrcoef(z, gaussian(1))[0, 1] > 0.98


def test_p_is_uniform_in_every_frequency_band_when_nothing_changed(corpus):
    p = p_values(standardise(corpus, run_with(corpus, gaussian(2))))
    for band in np.array_split(np.argsort(corpus.counts.min(axis=0)), 4):
        assert (p[band] <= TARGET_LEVEL).mean() == pytest.approx(TARGET_LEVEL, abs=0.03)
    assert (q_values(p) <= 0.1).mean() < 0.002


def test_changed_words_among_the_peers_do_not_hide_each_other(corpus):
    changed = IDS % 10 == 0
    q = q_values(p_values(standardise(corpus, run_with(corpus, gaussian(3) + 8 * changed))))
    assert (q[changed] <= 0.1).all()
    assert (q[~changed] <= 0.1).mean() < 0.02


def test_the_drift_of_a_whole_field_is_no_words_own(corpus):
    field = (IDS // 25).astype(np.int16)
    true_z = gaussian(4) + gaussian(5)[field]
    with_fields = standardise(corpus, run_with(corpus, true_z, field[None]))
    without = standardise(corpus, run_with(corpus, true_z))
    assert np.corrcoef(without, gaussian(4))[0, 1] < 0.75
    assert np.corrcoef(with_fields, gaussian(4))[0, 1] > 0.93


def test_what_the_centres_predict_is_no_words_own(corpus):
    run = run_with(corpus, gaussian(4) - gaussian(5) + 0.5 * gaussian(6))
    centre_cosines = np.array([run_with(corpus, gaussian(seed)).scores for seed in (5, 6)])
    assert np.corrcoef(standardise(corpus, run), gaussian(4))[0, 1] < 0.7
    assert (
        np.corrcoef(standardise(corpus, replace(run, centre_cosines=centre_cosines)), gaussian(4))[0, 1]
        > 0.96
    )


def test_centre_cosines_equal_a_plain_version():
    random = np.random.default_rng(0)
    ids = 2 * np.arange(5000)  # more than one block
    first, last = (Space(ids, random.normal(0.2, 1, (len(ids), 7)).astype(np.float32)) for _ in range(2))
    fields = random.integers(200, size=(3, len(ids))).astype(np.int16)
    fields[0, 1] = 200  # a field with no other word
    counted = np.arange(len(ids)) % 3 > 0
    found = centre_cosines(first, last, ids, fields, ids[counted])

    before, after = first.unit(ids), last.unit(ids)
    for word in (0, 1, 2, 4095, 4096, 4999):
        others = counted & (ids != ids[word])
        mates = [after[others & (division == division[word])] for division in fields]
        centres = sum(group.mean(axis=0) for group in mates if len(group)), after[others].mean(axis=0)
        expected = [before[word] @ centre / np.linalg.norm(centre) for centre in centres]
        np.testing.assert_allclose(found[:, word], expected, atol=1e-5)


def test_fields_follow_the_clusters_of_a_space():
    random = np.random.default_rng(0)
    cluster = np.arange(1000) % 5
    vectors = (3 + np.eye(20)[cluster] + random.normal(0, 0.05, (1000, 20))).astype(np.float32)
    ids = np.arange(1000)
    for division in semantic_fields(Space(ids, vectors), ids, ids):
        assert all(len(set(cluster[division == field])) == 1 for field in set(division))
        assert len(set(division)) > 20
    assert semantic_fields(Space(ids, vectors), ids, ids[:100]) is None


def test_a_target_gets_the_same_verdict_alone_as_in_any_list(corpus):
    runs = [run_with(corpus, gaussian(seed)) for seed in range(3)]
    words = [f"w{word}" for word in range(30)]
    together = apply_threshold(corpus, runs, Words.of_targets(corpus, words), CALIBRATED)
    assert together.changed.any()
    for index, word in enumerate(words[:10]):
        alone = apply_threshold(corpus, runs, Words.of_targets(corpus, [word]), CALIBRATED)
        assert (alone.changed[:, 0] == together.changed[:, index]).all()
        assert (alone.scores[:, 0] == together.scores[:, index]).all()


@pytest.mark.parametrize("n_runs", [1, 2, 3, 4])
def test_a_word_is_changed_if_its_p_is_low_in_most_runs(corpus, n_runs):
    runs = [run_with(corpus, gaussian(seed) + gaussian(9)) for seed in range(n_runs)]
    verdicts = apply_threshold(corpus, runs, Words.of_targets(corpus, corpus.words[:300]), CALIBRATED)
    table = verdicts.table(corpus).set_index("word").loc[corpus.words[:300]]
    assert (table.changed == ((p_values(verdicts.scores) <= TARGET_LEVEL).sum(axis=0) > n_runs / 2)).all()
    assert 0 < table.changed.sum() < 300


def test_p_is_the_gaussians_upper_tail():
    assert p_values(np.array([0, 1.96, -1])) == pytest.approx([0.5, 0.025, 0.8413], abs=1e-4)


@pytest.mark.parametrize("words", [1, 2, 500])
@pytest.mark.parametrize("level", [0.01, 0.1, 0.6])
def test_q_selects_what_the_step_up_procedure_rejects(words, level):
    p = norm.sf(gaussian(6)[:words].round(1) * 2)  # with ties
    passing = [value for rank, value in enumerate(sorted(p), 1) if value <= level * rank / words]
    assert ((q_values(p) <= level) == (p <= max(passing, default=-1))).all()


@settings(derandomize=True, database=None, deadline=None, max_examples=40)
@given(st.integers(10, 400), st.integers(1, 50), st.floats(1e-6, 1e6), st.integers(0, 99))
def test_any_scores_give_finite_z_whatever_their_unit(corpus, words, levels, unit, seed):
    scores = np.random.default_rng(seed).integers(levels, size=words) + 1.0
    z = standardise(corpus, Run(IDS[:words], scores))
    assert np.isfinite(z).all()
    assert z.any() == (np.ptp(scores) > 0)
    np.testing.assert_allclose(standardise(corpus, Run(IDS[:words], scores * unit)), z, atol=1e-3, rtol=1e-3)


def test_too_few_words_to_compare_with_are_refused(tmp_path):
    small = without_text(list("abc"), np.full((2, 3), 9), tmp_path / "corpus")
    with pytest.raises(InputError, match="needs 10 words"):
        check_comparable(small)


def test_the_ensemble_ignores_its_members_units_and_beats_them(corpus):
    members = [run_with(corpus, gaussian(0) + gaussian(seed)) for seed in (1, 2, 3)]
    members[0] = Run(IDS[5:], members[0].scores[5:])  # fewer words
    combined = combine(corpus, members)
    each = [standardise(corpus, run)[-(WORDS - 5) :] for run in members]
    assert (combined.ids == IDS[5:]).all()
    rescaled = [members[2], members[1], Run(IDS[5:], 1000 * members[0].scores)]
    np.testing.assert_allclose(combine(corpus, rescaled).scores, combined.scores, atol=1e-6)
    # Members that share half their variance: the mean of three has a deviation of sqrt(1/2 + 1/6).
    assert (combined.scores.mean(), combined.scores.std()) == pytest.approx((0, (2 / 3) ** 0.5), abs=0.05)
    agreement = [np.corrcoef(scores, gaussian(0)[5:])[0, 1] for scores in (combined.scores, *each)]
    assert agreement[0] > max(agreement[1:]) + 0.1

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from lexshift.kernels.sampling import Lexicon, alias_table, as_bits, draw_batch


def draw(tokens, lengths, *, keep=None, weights=None, window=5, negatives=5, seed=1):
    """Token `i` has input row `i + 100` and output row `i`."""
    rows = np.arange(max(tokens) + 1, dtype=np.int32)
    ones = np.ones(len(rows))
    lexicon = Lexicon(
        as_bits(ones if keep is None else np.array(keep, float)),
        rows + 100,
        rows,
        alias_table(ones if weights is None else np.array(weights, float)),
    )
    return draw_batch(np.array(tokens, np.int32), np.cumsum([0, *lengths]), lexicon, window, negatives, seed)


def assert_shares(counts, trials, expected):
    """Within five standard errors, which leaves no room at all where the chance is 0 or 1."""
    expected = np.asarray(expected)
    assert (np.abs(counts / trials - expected) <= 5 * np.sqrt(expected * (1 - expected) / trials)).all()


def test_tokens_stay_with_their_own_probability():
    keep = [0, 0.01, 0.3, 0.5, 0.9, 1, 7]
    batch = draw(np.tile(range(7), 20_000), [7 * 20] * 1000, keep=keep)
    assert_shares(np.bincount(batch.outputs[:, 0], minlength=7), 20_000, np.minimum(keep, 1))
    assert np.array_equal(batch.inputs, batch.outputs[:, 0] + 100)


@pytest.mark.parametrize("window", [1, 2, 5, 7])
def test_the_radius_is_uniform_and_the_same_on_both_sides(window):
    inner = np.arange(window, 30_000 - window)
    starts, ends = draw([0] * 30_000, [30_000], window=window).windows[inner].T
    assert np.array_equal(inner - starts, ends - 1 - inner)
    assert_shares(np.bincount(inner - starts), len(inner), [0] + [1 / window] * window)


def test_windows_stay_inside_their_sentence_and_lone_words_go():
    lengths = np.random.default_rng(0).integers(0, 9, 500)
    batch = draw(np.arange(500).repeat(lengths), lengths, window=6)  # a sentence repeats its own number
    assert np.array_equal(batch.outputs[:, 0], np.arange(500).repeat(lengths * (lengths > 1)))
    for position, (start, end) in enumerate(batch.windows):
        assert 0 <= start <= position < end <= len(batch.inputs)
        assert end - start > 1
        assert (batch.inputs[start:end] == batch.inputs[position]).all()


def test_dropped_tokens_go_before_windows_are_formed():
    batch = draw([1, 0, 0, 0, 2, 0, 1, 0], [5, 3], keep=[0, 1, 1], window=1)
    assert batch.inputs.tolist() == [101, 102]
    assert batch.windows.tolist() == [[0, 2], [0, 2]]


def test_a_batch_may_start_in_the_middle_of_the_text():
    rows = np.arange(9, dtype=np.int32)
    lexicon = Lexicon(as_bits(np.ones(9)), rows, rows, alias_table(np.ones(9)))
    batch = draw_batch(rows, np.array([4, 6, 8]), lexicon, 3, 1, 0)
    assert batch.inputs.tolist() == [4, 5, 6, 7]
    assert batch.windows.tolist() == [[0, 2], [0, 2], [2, 4], [2, 4]]


@pytest.mark.parametrize("negatives", [1, 5, 6, 13])
def test_negatives_follow_the_weights_in_every_slot(negatives):
    weights = np.array([0, 5000, 700, 0, 90, 12, 1, 0]) ** 0.75
    outputs = draw([7] * 40_000, [40_000], weights=weights, negatives=negatives).outputs
    for slot in range(1, negatives + 1):
        assert_shares(np.bincount(outputs[:, slot], minlength=8), 40_000, weights / weights.sum())
    assert outputs.shape[1] % 6 == 0
    assert (outputs[:, negatives + 1 :] == 7).all()


def test_draws_are_independent():
    batch = draw([7] * 40_000, [40_000], negatives=5)
    radius = batch.windows[:, 1] - np.arange(40_000)
    series = [radius, *batch.outputs[:, 1:6].T, np.roll(batch.outputs[:, 5], 1), np.roll(radius, 1)]
    assert np.abs(np.corrcoef(series) - np.eye(8)).max() < 5 / 40_000**0.5


def test_the_seed_decides_everything():
    first, again, other = (draw([0, 1, 2] * 50, [150], keep=[0.5] * 3, seed=s) for s in (3, 3, 2**63 - 1))
    assert all(map(np.array_equal, first, again))
    assert not any(map(np.array_equal, first, other))


@settings(derandomize=True, database=None, deadline=None, max_examples=150)
@given(
    st.lists(st.sampled_from([0, 0, 1, 1, 3]) | st.integers(0, 10**9), min_size=1, max_size=60).filter(any)
)
def test_the_alias_table_holds_the_weights(counts):
    weights = np.array(counts) ** 0.75
    bits, *_, aliases = alias_table(weights).T
    own = bits / 2**32
    shares = (own + np.bincount(aliases, 1 - own, len(weights))) / len(weights)
    np.testing.assert_allclose(shares, weights / weights.sum(), atol=1e-9)
    assert not shares[weights == 0].any()

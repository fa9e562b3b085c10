import numpy as np
import pytest
from kernel.cases import MODES, SHAPES, assert_equals_plain, check_shape, random_batch, random_matrices

from lexshift.kernels.padding import padded, padded_zeros
from lexshift.kernels.sampling import Batch
from lexshift.kernels.word2vec import train_batch

every_mode = pytest.mark.parametrize(("cbow", "frozen"), MODES)


def sentence(inputs, outputs):
    """A batch of one sentence, in which every word sees all the others."""
    windows = [[0, len(inputs)]] * len(inputs)
    return Batch(*(np.array(values, np.int32) for values in (inputs, windows, outputs)))


@every_mode
@pytest.mark.parametrize(("dim", "window", "negatives"), SHAPES)
def test_kernel_equals_its_plain_twin(dim, window, negatives, cbow, frozen):
    check_shape(dim, window, negatives, cbow, frozen)


@every_mode
def test_every_number_of_negatives(cbow, frozen):
    for negatives in range(1, 20):
        check_shape(7, 3, negatives, cbow, frozen)


@pytest.mark.parametrize("cbow", [False, True])
def test_with_one_neighbour_a_step_is_word2vecs_own(cbow):
    start, rate = random_matrices(17), 0.1
    batch = sentence([0, 1], [[0, 2, 3, 4, 5, 6], [1, 7, 2, 8, 1, 9]])
    inputs, outputs = start.astype(np.float64)
    for neighbour, rows in zip([1, 0], batch.outputs, strict=True):
        error = 0
        for row, label in [(rows[0], 1), *((row, 0) for row in rows[1:] if row != rows[0])]:
            g = (label - 1 / (1 + np.exp(-inputs[neighbour] @ outputs[row]))) * rate
            error += g * outputs[row]
            outputs[row] += g * inputs[neighbour]
        inputs[neighbour] += error
    found = assert_equals_plain(start, batch, cbow, False, (rate, rate))
    np.testing.assert_allclose(found, [inputs, outputs], atol=1e-6)


@pytest.mark.parametrize("cbow", [False, True])
def test_a_negative_drawn_twice_gets_both_updates(cbow):
    start = random_matrices(7)
    start[1, 3] = start[1, 2]
    batch = sentence([0, 1], [[0, 2, 3, 3, 0, 0], [1] * 6])
    moved = assert_equals_plain(start, batch, cbow, False)[1] - start[1]
    assert moved[2].any()
    np.testing.assert_allclose(moved[3], 2 * moved[2], atol=1e-6)


@every_mode
def test_a_negative_that_is_the_word_itself_teaches_nothing(cbow, frozen):
    start = random_matrices(7)
    once, twice = (
        assert_equals_plain(start, sentence([0, 1], [[0] * slots, [1] * slots]), cbow, frozen)
        for slots in (6, 12)
    )
    assert np.array_equal(once, twice)
    assert once[0, 1] @ once[1, 0] > start[0, 1] @ start[1, 0]


@every_mode
def test_a_word_twice_in_a_window(cbow, frozen):
    batch = sentence([1, 1, 0, 1, 2], [[word, 4, 5, 6, 7, 8] for word in (1, 1, 0, 1, 2)])
    start = random_matrices(17)
    assert (assert_equals_plain(start, batch, cbow, frozen)[0, 1] != start[0, 1]).all()


@pytest.mark.parametrize("cbow", [False, True])
@pytest.mark.parametrize("score", [5.9, -5.9, 6.0, -6.0, 6.1, 200.0, -200.0, 1e30])
def test_saturated_scores_are_left_alone(score, cbow):
    start = np.array([[[1.0]] * 3, [[score]] * 3], np.float32)
    batch = sentence([0, 1], [[0, 2, 0, 0, 0, 0], [1] * 6])
    with np.errstate(over="ignore"):
        trained = assert_equals_plain(start, batch, cbow, False, (0.001, 0.001))
    assert np.array_equal(trained, start) == (abs(score) >= 6)


@every_mode
def test_saturated_and_live_scores_side_by_side(cbow, frozen):
    start = random_matrices(17, scale=2.5)
    assert 0.2 < (np.abs(start[0] @ start[1].T) >= 6).mean() < 0.8
    assert_equals_plain(start, random_batch(3, 7), cbow, frozen, (0.004, 0.001))


@every_mode
def test_an_empty_batch_changes_nothing(cbow, frozen):
    start = random_matrices(16)
    matrices = [padded(matrix) for matrix in start]
    empty = Batch(*(array[:0] for array in random_batch(2, 5)))
    train_batch(*matrices, empty, (0.1, 0.1), cbow=cbow, frozen=frozen)
    assert np.array_equal(matrices, start)


@pytest.mark.parametrize("columns", [1, 16, 17, 300])
def test_padded_rows_start_on_cache_lines(columns):
    matrix = padded_zeros(3, columns)
    assert matrix.ctypes.data % 64 == matrix.strides[0] % 64 == 0
    assert columns <= matrix.shape[1] < columns + 16
    assert matrix.flags.c_contiguous
    assert not matrix.any()

"""Comparisons of the kernels with their plain versions, which also run in processes built otherwise."""

from itertools import product

import numpy as np
from kernel import plain

from lexshift.kernels.padding import padded
from lexshift.kernels.sampling import Lexicon, alias_table, as_bits, draw_batch
from lexshift.kernels.sparse import add_product
from lexshift.kernels.word2vec import train_batch

MODES = list(product([False, True], repeat=2))  # cbow, frozen
SHAPES = [  # dim, window, negatives
    (1, 1, 1),
    (7, 2, 4),
    (16, 5, 5),
    (17, 3, 6),
    (33, 40, 11),
    (100, 10, 12),
    (300, 5, 5),
    (300, 1, 13),
    (48, 4, 25),
]


def random_batch(window, negatives, words=12, seed=0):
    """So few words that many come twice in a window, or among the negatives."""
    random = np.random.default_rng(seed)
    offsets = np.cumsum([0, 2, 1, 30, 3, 9, 14])
    tokens = random.integers(words, size=offsets[-1], dtype=np.int32)
    rows = np.arange(words, dtype=np.int32)
    lexicon = Lexicon(as_bits(np.ones(words)), rows[::-1].copy(), rows, alias_table(np.ones(words)))
    return draw_batch(tokens, offsets, lexicon, window, negatives, seed)


def random_matrices(dim, words=12, scale=1.0):
    """Inputs and outputs whose scores deviate by `scale` squared."""
    return np.random.default_rng(dim).normal(0, scale / dim**0.25, (2, words, dim)).astype(np.float32)


def assert_equals_plain(start, batch, cbow, frozen, rates=(0.05, 0.01)):
    """Train both versions from `start`, the inputs and outputs, and return the kernel's result."""
    dim = start.shape[2]
    matrices, expected = [padded(matrix) for matrix in start], start.astype(np.float64)
    train_batch(*matrices, batch, rates, cbow=cbow, frozen=frozen)
    plain.train_batch(*expected, batch, rates, cbow=cbow, frozen=frozen)
    found = np.array(matrices)
    np.testing.assert_allclose(found[:, :, :dim], expected, rtol=0, atol=2e-5)
    assert not found[:, :, dim:].any(), "the padding is no longer zero"
    assert not frozen or found[1, :, :dim].tobytes() == start[1].tobytes()
    return found[:, :, :dim]


def check_shape(dim, window, negatives, cbow, frozen):
    start = random_matrices(dim)
    trained = assert_equals_plain(start, random_batch(window, negatives), cbow, frozen)
    assert np.abs(trained - start).max() > 0.01, "so little was learnt that the comparison says nothing"


def check_all_shapes():
    for shape, mode in product(SHAPES, MODES):
        check_shape(*shape, *mode)


def check_product():
    """The other user of the vector type: DWE's sparse times dense, with 0 to 11 entries a row."""
    random = np.random.default_rng(0)
    sparse = np.tril(random.random((12, 12), np.float32), -1)
    rows, columns = sparse.nonzero()
    for dim in (1, 17, 100, 300):
        dense, start = random_matrices(dim)
        out = padded(start)
        indptr = np.searchsorted(rows, np.arange(13))
        add_product(indptr, columns.astype(np.int32), sparse[rows, columns], padded(dense), out)
        np.testing.assert_allclose(out, padded(start + sparse @ dense), atol=1e-5)

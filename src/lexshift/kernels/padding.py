"""Matrices that are padded as the kernels need them. This module does not import numba."""

import numpy as np
from numpy.typing import NDArray

LINE = 16
"""Floats in a cache line. Rows are padded to whole lines, so that any vector width divides them."""


def padded_zeros(rows: int, columns: int) -> NDArray[np.float32]:
    """A zero matrix whose rows start on cache lines and are padded to whole ones."""
    width = -(-columns // LINE) * LINE
    memory = np.zeros(rows * width + LINE, np.float32)
    skip = -memory.ctypes.data // 4 % LINE
    return memory[skip : skip + rows * width].reshape(rows, width)


def padded(matrix: NDArray[np.floating]) -> NDArray[np.float32]:
    copy = padded_zeros(*matrix.shape)
    copy[:, : matrix.shape[1]] = matrix
    return copy

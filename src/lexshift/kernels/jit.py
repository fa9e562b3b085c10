"""How the kernels are compiled."""

from collections.abc import Callable
from typing import Any, TypeVar, cast

import numba

Function = TypeVar("Function", bound=Callable[..., Any])

# The kernels allocate nothing, so numba's reference counting (`_nrt`) would only cost time.
_OPTIONS = {"nogil": True, "error_model": "numpy", "_nrt": False}


def kernel(function: Function) -> Function:
    """Compile a function that Python calls, and keep the machine code for later processes."""
    try:
        return cast(Function, numba.njit(cache=True, **_OPTIONS)(function))
    except RuntimeError:  # neither the install folder nor the user's cache folder can be written
        return cast(Function, numba.njit(**_OPTIONS)(function))


def step(function: Function) -> Function:
    """Compile a helper of a kernel inline, so that calling it costs nothing."""
    return cast(Function, numba.njit(forceinline=True, **_OPTIONS)(function))

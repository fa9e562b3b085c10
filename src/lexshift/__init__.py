"""Find the words whose meaning changed between periods of text.

These names, and those of `lexshift.models`, are the public Python interface. Start with `detect`.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from lexshift.errors import InputError, LexshiftError, LexshiftWarning

if TYPE_CHECKING:
    from lexshift import models
    from lexshift.api import Result, align_vectors, detect, load, read_corpus, score_vectors

__all__ = [
    "InputError",
    "LexshiftError",
    "LexshiftWarning",
    "Result",
    "align_vectors",
    "detect",
    "load",
    "models",
    "read_corpus",
    "score_vectors",
]


def __getattr__(name: str) -> Any:
    """The interface is imported on first use, so that `lexshift --help` starts at once."""
    if name not in __all__:
        raise AttributeError(f"module 'lexshift' has no attribute {name!r}")
    return (
        import_module("lexshift.models") if name == "models" else getattr(import_module("lexshift.api"), name)
    )


def __dir__() -> list[str]:
    return __all__

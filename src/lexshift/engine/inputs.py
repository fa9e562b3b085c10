"""Word lists in the forms in which Python callers have them."""

import os
from collections.abc import Iterable, Mapping
from pathlib import Path

from lexshift.errors import InputError
from lexshift.readers.wordlists import read_words

WordList = str | os.PathLike[str] | Iterable[str]
"""Words, or the path of a file with one on each line. A dictionary gives each word a list of its forms."""


def word_list(words: WordList | None, role: str) -> list[str]:
    if words is None:
        return []
    if isinstance(words, str | os.PathLike):
        if isinstance(words, str) and not Path(words).exists():
            raise InputError(
                f"{role} is {words!r}, which is no file. For one word, give a list: [{words!r}]."
            )
        return read_words(Path(words))
    listed = list(words)
    if isinstance(words, Mapping):
        groups = ((name, words[name] if isinstance(words[name], list | tuple) else ()) for name in listed)
        listed = [f"{name} = {' | '.join(map(str, forms))}" if forms else name for name, forms in groups]
    if not listed or not all(isinstance(word, str) and word.strip() for word in listed):
        raise InputError(f"{role} should be a list of words, and none of them empty.")
    return list(dict.fromkeys(word.strip() for word in listed))


def texts(given: object) -> list[str]:
    """One value or several, as a list of strings."""
    return (
        list(map(str, given)) if isinstance(given, Iterable) and not isinstance(given, str) else [str(given)]
    )

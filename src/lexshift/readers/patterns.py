"""Regular expressions that users give, with limits on the memory and time that they may take."""

import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager

import regex

from lexshift.errors import InputError
from lexshift.readers import limits

_PATIENCE_SECONDS, _SECONDS_PER_CHAR = 3, 5e-6
_STEP = re.compile(r"\\.|\[\^?\]?(?:\\.|[^\]\\])*\]|\{\s*(\d{1,12})[\s\d,]*\}|.", re.DOTALL)


class UserPattern:
    """The value of a `flag`, in which `^` and `$` match at each line."""

    def __init__(self, text: str, flag: str) -> None:
        self.text, self._flag = text, flag
        if _written_out(text) > limits.MAX_PATTERN_STEPS:
            raise InputError(
                f"{flag} '{text}' repeats too much. Use * in the place of large counts in braces."
            )
        try:
            self._compiled = regex.compile(text, regex.MULTILINE)
        except (regex.error, RecursionError) as error:
            raise InputError(
                f"{flag} '{text}' is not a regular expression ({error}). Put \\ before each of ( ) [ ] * + ? "
                "that stands for itself."
            ) from None

    def search(self, text: str) -> "regex.Match[str] | None":
        with self._patience(text) as seconds:
            return self._compiled.search(text, timeout=seconds)

    def matches_whole(self, text: str) -> bool:
        with self._patience(text) as seconds:
            return bool(self._compiled.fullmatch(text, timeout=seconds))

    def sub(self, replace: Callable[["regex.Match[str]"], str], text: str, start: int) -> str:
        with self._patience(text) as seconds:
            return self._compiled.sub(replace, text, pos=start, timeout=seconds)

    @contextmanager
    def _patience(self, text: str) -> Iterator[float]:
        try:
            yield _PATIENCE_SECONDS + _SECONDS_PER_CHAR * len(text)
        except TimeoutError:
            raise InputError(
                f"{self._flag} '{self.text}' is too slow. Let it start with a fixed word, or with \\A."
            ) from None


def _written_out(pattern: str) -> int:
    """The pattern's length with each repeat copied as often as it must match, which is how it is compiled."""
    sizes, last = [0], 0  # The size of each open group, and that of the item which a repeat would apply to.
    for step in _STEP.finditer(pattern):
        if step[1] or step[0] == "+":
            sizes[-1] += last * int(step[1] or 1)
            last *= int(step[1] or 1) + 1
        elif step[0] == "(":
            sizes.append(0)
        elif not step[0].isspace():
            last = sizes.pop() if step[0] == ")" and len(sizes) > 1 else 1
            sizes[-1] += last
    return sum(sizes)

"""What lexshift raises and warns, and the wording that its messages share."""

import difflib
import re
import shlex
import sys
import warnings
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from pydantic import ValidationError


class LexshiftError(Exception):
    """A failure that one message explains. The command line prints it and exits with 1."""


class InputError(LexshiftError, ValueError):
    """Something the user gave is wrong. The message names the cause and the remedy; exit code 2."""


class DamagedError(InputError):
    """A stored file is missing, cut short or altered."""


class LexshiftWarning(UserWarning):
    """The result stands, but the user should know this before trusting it."""


_given: ContextVar[list[str] | None] = ContextVar("warnings", default=None)


@contextmanager
def keeping_warnings() -> Iterator[list[str]]:
    """A list to which the block's warnings are added, as they are given."""
    token = _given.set(kept := list[str]())
    try:
        yield kept
    finally:
        _given.reset(token)


def keep(message: str) -> None:
    """Add this to the list of `keeping_warnings`, without giving it as a warning."""
    if (kept := _given.get()) is not None and message not in kept:
        kept.append(message)


def warn(message: str) -> None:
    keep(message)
    warnings.warn(message, LexshiftWarning, stacklevel=3)


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def listed(items: Sequence[object], limit: int = 10) -> str:
    """Join items for a message, and count those past the limit."""
    shown = ", ".join(map(str, items[:limit]))
    return shown if len(items) <= limit else f"{shown} and {len(items) - limit:,} more"


def as_typed(*words: object) -> str:
    """Words of a command, quoted for the user's shell."""
    return " ".join(map(_for_cmd if sys.platform == "win32" else shlex.quote, map(str, words)))


def _for_cmd(word: str) -> str:
    """cmd.exe knows only double quotes, and reads %NAME% even inside them. PowerShell takes them too."""
    if re.fullmatch(r"[\w./\\:=-]+", word):
        return word
    # A backslash before a quotation mark would escape it, unless it is doubled.
    parts = (re.sub(r'(\\+)(?="|\Z)', r"\1\1", part).replace('"', '""') for part in word.split("%"))
    return "^%".join(f'"{part}"' for part in parts)


def printable(text: str) -> str:
    """Users' text must not reach a terminal as control codes. Joiners and direction marks are spelling."""
    return "".join(
        c if c.isprintable() or c in "\xad\u200c\u200d\u200e\u200f" else c.encode("unicode_escape").decode()
        for c in text
    )


def unknown(kind: str, name: str, known: Iterable[str], limit: int = 30) -> InputError:
    """The error for a name that is not among the known ones, with the nearest suggested."""
    choices = list(known)
    nearest = difflib.get_close_matches(name, choices, n=1)
    hint = f" Did you mean {nearest[0]!r}?" if nearest else ""
    return InputError(f"Unknown {kind} {name!r}.{hint} Choose from: {listed(choices, limit) or 'none'}.")


def invalid(error: "ValidationError", where: str, known_keys: Iterable[str] = ()) -> InputError:
    """Reword pydantic's first complaint. `where` names the file or section that holds the value."""
    problem = error.errors()[0]
    key = ".".join(map(str, problem["loc"]))
    if problem["type"] == "extra_forbidden":
        return InputError(f"{where}: {unknown('key', key, known_keys)}")
    if problem["type"] == "missing":
        return InputError(f"{where}: the key {key!r} is missing. Add it.")
    reason = problem["msg"].removeprefix("Value error, ").replace("Input should", "it should").rstrip(".")
    if not key or problem["type"] == "value_error":
        return InputError(f"{where}: {reason}.")
    if isinstance(problem["loc"][-1], int) and problem["type"] == "literal_error":
        key = key.rpartition(".")[0]  # The value shows which item of the list is meant.
    return InputError(f"{where}: {key} is {problem['input']!r}, but {reason}.")

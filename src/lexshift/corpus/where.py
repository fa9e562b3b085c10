"""Conditions such as `country=FRA` that pick a subcorpus."""

import difflib
import operator
import re
import unicodedata
from collections.abc import Mapping, Sequence

from lexshift.errors import InputError, listed, unknown
from lexshift.readers.document import PASSAGE_COLUMNS, column_key

_CONDITION = re.compile(r"\s*([^=!<>]+?)\s*(!=|<=|>=|==?|<|>)\s*(.*?)\s*", re.DOTALL)
_ORDER = {"<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge}
_REMEMBERED_VALUES = 10_000


def value_key(value: str) -> str:
    return unicodedata.normalize("NFC", value.strip().casefold())


class Condition:
    """`column=A,B` for any of these values, `!=` for none of them, or a comparison with a number."""

    def __init__(self, text: str) -> None:
        if not (parts := _CONDITION.fullmatch(text)):
            raise InputError(f"--where {text!r} is not a condition. Write it like country=FRA or year>=1960.")
        self.text, self.column, self.key = text, parts[1], column_key(parts[1])
        self.relation, self._value = parts[2].replace("==", "="), parts[3].strip("'\"")
        if self.relation in _ORDER and _number(self._value) is None:
            raise InputError(f"--where {text!r}: {self.relation} needs a number, as in year>=1960.")
        self._parts = {value_key(part): part.strip() for part in self._value.split(",")}
        self._named = {*self._parts, value_key(self._value)}  # a value may hold a comma
        self._found: set[str] = set()
        self._others: dict[str, None] = {}

    def holds(self, values: Sequence[str]) -> bool:
        """A passage may have several values, such as its speakers. `!=` holds if none of them is named."""
        if self.relation in _ORDER:
            numbers = (number for number in map(_number, values) if number is not None)
            return any(_ORDER[self.relation](number, float(self._value)) for number in numbers)
        named = self._named.intersection(map(value_key, values))
        self._found |= named
        if not named and len(self._others) < _REMEMBERED_VALUES:
            self._others |= {value[:100]: None for value in values if value}
        return bool(named) == (self.relation == "=")

    def complaint(self) -> str | None:
        """After reading: what to say about a value that no document had."""
        missing = [value for key, value in self._parts.items() if key not in self._found]
        if self.relation in _ORDER or not missing or value_key(self._value) in self._found:
            return None
        known = {value_key(value): value for value in self._others}
        nearest = difflib.get_close_matches(value_key(missing[0]), known, n=1, cutoff=0.5)
        hint = (
            f"Did you mean {known[nearest[0]]!r}?"
            if nearest
            else f"Some are: {listed(sorted(self._others))}."
        )
        return f"--where {self.text}: no document has the value {missing[0]!r}. {hint}"


def all_hold(conditions: Sequence[Condition], cells: Mapping[str, str | Sequence[str]]) -> bool:
    """Several `=` on one column are alternatives, since no document could meet them all."""
    alternatives: dict[str, bool] = {}
    holds = True
    for condition in conditions:
        cell = cells.get(condition.key, "")
        met = condition.holds([cell] if isinstance(cell, str) else cell or [""])
        if condition.relation == "=":
            alternatives[condition.key] = met or alternatives.get(condition.key, False)
        else:
            holds = holds and met
    return holds and all(alternatives.values())


def unknown_column(name: str, known: Sequence[str]) -> InputError:
    """The error for a column that the documents of a corpus lack, once it has been read."""
    if column_key(name) not in PASSAGE_COLUMNS:
        return unknown("metadata column", name, known)
    return InputError(
        f"The documents have no column {name!r}. Passages of TEI are chosen only while the text is read: "
        f"give --where {name}=VALUE to `lexshift detect`. "
        f"The documents' columns are: {listed(known, 30) or 'none'}."
    )


def _number(text: str) -> float | None:
    try:
        return float(text)
    except ValueError:
        return None

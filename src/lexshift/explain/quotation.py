"""One use of a word, quoted in its original wording."""

import re
from dataclasses import dataclass

from lexshift.corpus.wording import Use
from lexshift.readers import dates

_LONGEST_CHARS = 320
_OMISSION = "[…]"
_SPACES = re.compile(r"\s+")


@dataclass(frozen=True)
class Example:
    """A sentence, split around the word. Where part of a long one is left out, `[…]` stands for it."""

    before: str
    word: str
    after: str
    document: str
    date: str

    @property
    def text(self) -> str:
        return self.before + self.word + self.after

    @property
    def source(self) -> str:
        """The document and its date. A year before Christ is spelt as the periods' names spell it."""
        year = dates.year_of(self.date[:100])
        is_signed = year is not None and year < 0 and "B" not in self.date.upper()
        date = dates.span(year, year) if year and is_signed else self.date
        return self.document if date in self.document else f"{self.document}, {date}"


def quoted(use: Use, longest: int = _LONGEST_CHARS) -> Example:
    """A use on one line, with about `longest` characters around the word at most."""
    before, word, after = (
        _SPACES.sub(" ", part) for part in (use.left.lstrip(), use.match, use.right.rstrip())
    )
    if len(before) + len(after) > longest:
        room_before = max(longest // 2, longest - len(after))
        room_after = max(longest // 2, longest - len(before))
        if len(before) > room_before:
            before = f"{_OMISSION} {before[-room_before:].split(' ', 1)[-1]}"
        if len(after) > room_after:
            after = f"{after[:room_after].rsplit(' ', 1)[0]} {_OMISSION}"
    return Example(before, word, after, use.document, use.date)

"""Sentences and quotations as plain text."""

import textwrap
from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

from lexshift.errors import printable
from lexshift.explain.quotation import Example

_LABEL_WIDTH = 14


class Said(NamedTuple):
    """A sentence about the word or about one `sense` of it, with the uses that show it."""

    sense: str
    text: str
    examples: Iterable[Example] = ()


class Writer(NamedTuple):
    """It wraps to `width`, and applies `stress` to the word in each quotation."""

    width: int = 100
    stress: Callable[[str], str] = "*{}*".format

    def title(self, word: str) -> str:
        return self.stress(printable(word))

    def sentence(self, text: str, indent: int = 0) -> list[str]:
        return self._wrapped(printable(text), "", indent)

    def listing(self, label: str, items: Iterable[str]) -> list[str]:
        return self._wrapped(printable(", ".join(items)), label, _LABEL_WIDTH)

    def quotations(self, examples: Iterable[Example]) -> Iterator[str]:
        for own in examples:
            text = printable(own.before) + self.title(own.word) + printable(f"{own.after} ({own.source})")
            yield from self._wrapped(text, "  -", 4)

    def story(self, story: Iterable[Said]) -> Iterator[str]:
        heading = ""
        for sense, text, examples in story:
            if sense != heading:
                yield from ["", *self.sentence(heading := sense)]
            yield from self.sentence(text, 2 * bool(sense))
            yield from self.quotations(examples)

    def _wrapped(self, text: str, first: str, indent: int) -> list[str]:
        return textwrap.wrap(
            text,
            self.width,
            initial_indent=first.ljust(indent),
            subsequent_indent=" " * indent,
            break_long_words=False,
            break_on_hyphens=False,
        )

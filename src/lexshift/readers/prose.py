"""Remove what `--drop` matches from running text, and split the rest into sentences."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from functools import lru_cache

import regex

from lexshift.errors import InputError, counted, warn
from lexshift.readers.options import Reading
from lexshift.readers.remarks import Remarks, quoted
from lexshift.readers.sentences import split_sentences

_WHOLE_CHARS = 8_000_000  # a pattern sees this much of a document at once: twice the Bible
_PATIENCE_SECONDS = 60
_TEXT_BEGINS = re.compile(r"\n\*{3} ?START OF\b.*")


def compiled(pattern: str, flag: str) -> "regex.Pattern[str]":
    """A user's regular expression, in which `^` and `$` match at each line."""
    try:
        return regex.compile(pattern, regex.MULTILINE)
    except regex.error as error:
        raise InputError(
            f"{flag} '{pattern}' is not a regular expression ({error}). Put \\ before each of ( ) [ ] * + ? "
            "that stands for itself."
        ) from None


class Prose:
    """Splits the text of every format as `reading` says, and counts what it drops."""

    def __init__(self, reading: Reading, remarks: Remarks) -> None:
        self.reading, self.remarks = reading, remarks
        self._patterns = [compiled(pattern, "--drop") for pattern in reading.drop]
        self._dropped = Counter(dict.fromkeys(reading.drop, 0))
        self._matching = lru_cache(1 << 16)(
            lambda token: next((pattern for pattern in self._patterns if pattern.fullmatch(token)), None)
        )

    def sentences(self, blocks: Iterable[str], name: str, place: object) -> Iterator[list[str]]:
        """A document's sentences, in batches. Remarks show `name`, and errors `place`."""
        blocks = self._without_dropped(blocks) if self._patterns else blocks
        watched = self._watched(blocks, name)
        return split_sentences(watched, place, tokenized=self.reading.tokenized, rule=self.reading.sentences)

    def kept(self, text: str, start: int = 0) -> str:
        """The text with a space in the place of each match from `start` on."""
        for pattern in self._patterns:
            try:
                text = pattern.sub(self._drop, text, pos=start, timeout=_PATIENCE_SECONDS)
            except TimeoutError:
                raise InputError(
                    f"--drop '{pattern.pattern}' is too slow. Let it start with a fixed word, or with \\A."
                ) from None
        return text

    def drops(self, token: str) -> bool:
        """Whether a pattern matches the whole of a ready-made token, which is then counted."""
        if pattern := self._patterns and self._matching(token):
            self._dropped[pattern.pattern] += 1
        return bool(pattern)

    def left_out(self) -> list[str]:
        """How often each pattern matched. One that never did gets a warning."""
        for pattern in (pattern for pattern, times in self._dropped.items() if not times):
            warn(f"--drop '{pattern}' matched nothing. Check its case, and put \\ before brackets.")
        return [
            f"Dropped {counted(n, 'passage')} for --drop '{pattern}'."
            for pattern, n in self._dropped.items()
            if n
        ]

    def _drop(self, match: "regex.Match[str]") -> str:
        self._dropped[match.re.pattern] += bool(match[0])
        return " " if match[0] else ""

    def _without_dropped(self, blocks: Iterable[str]) -> Iterator[str]:
        text, start = "", 0
        for block in blocks:
            text += block
            if len(text) > _WHOLE_CHARS:
                end = text.rfind("\n", 1) + 1 or len(text)
                yield self.kept(text[:end], start)[start:]
                text, start = text[end - 1 :], 1  # with a character in front, `\A` matches only once
        yield self.kept(text, start)[start:]

    def _watched(self, blocks: Iterable[str], name: str) -> Iterator[str]:
        for number, block in enumerate(blocks):
            if not number and (line := _TEXT_BEGINS.search("\n" + block[:50_000])):
                self.remarks.add(
                    "A line marks the start of the text, but the notices around it were read too (leave "
                    r"them out with --drop '(?s)\A.*?\*\*\* ?START OF[^\n]*|\*\*\* ?END OF.*')",
                    f"{name} ({quoted(line[0].strip(), 30)})",
                )
            yield block

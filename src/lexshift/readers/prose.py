"""Remove labels, licence notices and what `--drop` matches from running text, and split it into sentences."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from functools import lru_cache
from itertools import chain
from unicodedata import normalize

import regex

from lexshift.errors import counted, warn
from lexshift.readers import decoding
from lexshift.readers.options import Reading
from lexshift.readers.patterns import UserPattern
from lexshift.readers.remarks import Remarks
from lexshift.readers.sentences import split_sentences
from lexshift.readers.sources import File
from lexshift.readers.speakers import without_speakers

_WHOLE_CHARS = 8_000_000  # a pattern sees this much of a document at once: twice the Bible
_LINE_LABEL = re.compile(r"^(?:\d+\t|[\[(]?\d+(?::\d+){1,2}(?:[.,]\d+)?(?:[\])]|\s|$)\s*)")
_FEWEST_LABELS, _LABELS_WITHIN_LINES = 5, 50
_NOTICE_WITHIN_CHARS = 50_000
_TEXT_BEGINS = re.compile(
    r"^\*{3} ?START OF (?:THE|THIS) PROJECT GUTENBERG|^\*END\W*THE SMALL PRINT", re.MULTILINE
)
_TEXT_ENDS = re.compile(r"(?:\*{3} ?)?End of (?:the |this )?Project Gutenberg", re.IGNORECASE)


def without_line_labels(head: str, blocks: Iterable[str], file: File) -> Iterable[str]:
    """Remove the numbers of sentences or verses, or times and speakers, if most lines start with one."""
    top = list(filter(None, head[:20_000].split("\n")))[:_LABELS_WITHIN_LINES]
    # A time may have a line of its own, so only every other line needs a label.
    if sum(bool(_LINE_LABEL.match(line)) for line in top) < max(_FEWEST_LABELS, 0.4 * len(top)):
        return without_speakers(head, blocks, file)
    file.remarks.tell("Left out the number or time that starts each line", file.name)
    lines = (line for line in decoding.lines(blocks, file) if not _LINE_LABEL.fullmatch(line))
    head = "\n".join(_LINE_LABEL.sub("", line) for line in head.split("\n"))
    return without_speakers(head, (_LINE_LABEL.sub("", line) + "\n" for line in lines), file)


class Prose:
    """Splits the text of every format as `reading` says, and counts what it drops."""

    def __init__(self, reading: Reading, remarks: Remarks) -> None:
        self.reading, self.remarks = reading, remarks
        self._patterns = [UserPattern(pattern, "--drop") for pattern in reading.drop]
        self._dropped = Counter(dict.fromkeys(reading.drop, 0))
        self._matching = lru_cache(1 << 16)(
            lambda token: next((pattern for pattern in self._patterns if pattern.matches_whole(token)), None)
        )

    def sentences(self, blocks: Iterable[str], name: str, place: object) -> Iterator[list[str]]:
        """A document's sentences, in batches. Remarks show `name`, and errors `place`."""
        blocks = self._without_notices(iter(blocks), name)
        blocks = self._without_dropped(blocks) if self._patterns else blocks
        return split_sentences(blocks, place, tokenized=self.reading.tokenized, rule=self.reading.sentences)

    def kept(self, text: str, start: int = 0) -> str:
        """The text with a space in the place of each match from `start` on."""
        text = normalize("NFC", text)  # A pattern is typed with composed accents.
        for pattern in self._patterns:
            text = pattern.sub(self._drop, text, start)
        return text

    def drops(self, token: str) -> bool:
        """Whether a pattern matches the whole of a ready-made token, which is then counted."""
        if pattern := self._patterns and self._matching(token):
            self._dropped[pattern.text] += 1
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

    def _without_notices(self, blocks: Iterator[str], name: str) -> Iterator[str]:
        """Of a book from Project Gutenberg, keep only what stands between the lines that mark its text."""
        head = decoding.start(blocks, _NOTICE_WITHIN_CHARS)
        if "*" not in head or not _TEXT_BEGINS.search(head):
            yield from chain([head], blocks)
            return
        self.remarks.tell("Left out Project Gutenberg's notices around the text", name)
        in_text = marker_goes_on = False
        for line in decoding.lines(chain([head], blocks), name):
            if begins := _TEXT_BEGINS.match(line):
                in_text = True
            elif _TEXT_ENDS.match(line):
                in_text = False
            elif in_text and not (marker_goes_on and line.rstrip().endswith("***")):
                yield line + "\n"
            marker_goes_on = bool(begins)

"""Split streamed text into sentences."""

import re
import unicodedata
from collections.abc import Iterable, Iterator
from functools import lru_cache
from itertools import islice
from typing import TypeVar

import regex

from lexshift.readers import limits
from lexshift.readers.spelling import HYPHENS
from lexshift.readers.words import RAISED_DIGITS, token_too_long, without_tags

LINE_END, JOIN = "\x01", "\x02"
"""For `paragraph`: where a printed line ends, and where it ends inside a word. XML can hold neither."""

_Token = TypeVar("_Token")
_STOPS = ".!?…।॥؟۔։።。！？"
_HYPHEN = f"[-\xad¬{HYPHENS}]"
_CLOSERS = rf"""["'”’»“)\]{RAISED_DIGITS}]*"""
_LETTER = r"[\p{L}\p{M}]"
# One leading class lets `re` skip quickly to the next mark or line end. The group is the common case,
# which needs no further thought: a stop between a long word and a capital.
_GAP = re.compile(rf"[{_STOPS}\n](?:(?<=[a-z]{{6}}\.)(\s+)(?=[A-Z])|(?<=\n)\s*|{_CLOSERS}\s+)")
_STOP = re.compile(rf"[{_STOPS}]{_CLOSERS}(?:\s|$)")
_LINE_END = regex.compile(rf"\n(?<!{_LETTER}{_HYPHEN}\n)")  # a broken word may go on in the next block
_HYPHEN_AT_LINE_END = re.compile(rf"({_HYPHEN})[ \t]*\n")
_LONE_NUMBER = re.compile(r"\W*\d+\W*")
_PAGE_NUMBER = r"(?:[-–\[(]? ?\d{1,4} ?[-–\])]?[ \t]*\n\s*)?"
_BROKEN_WORD = regex.compile(
    rf"{_HYPHEN}(?<={_LETTER}.)(?:[ \t]*\n\s*{_PAGE_NUMBER}|(?<=\xad) +)(?=(\p{{L}}{_LETTER}*))"
)
# After a suspended hyphen, as in "Obst- und Weingärten". Those of the second kind are also last syllables,
# as in "gold-en", so they count only before another compound.
_CONJUNCTION = re.compile(
    r"(?:und|oder|bis|sowie|bzw|and|och|eller|og|és|vagy)\b|u\.|(?:or|to|nor|en|of|als|wie|noch|ja|tai)\s+\w+-\w"
)
_AFTER_STOP = re.compile(r"[.?](?<=[^\W\d_]{4}.)\s+(\w)")
_LAST_LETTERS = regex.compile(rf"{_LETTER}+$")
_ABBREVIATION = re.compile(
    r"""(?<![\w'’-]) (?: [^\W\d_](?:\.[^\W\d_])+ | [A-HJ-ZÀ-Þ]
    | Mr | Mrs | Ms | Messrs | Mme | Mlle | MM | Dr | Prof | Rev | Hon | Sr | Sra | Jr | Sig | Hr | Fr
    | St | Mt | Gen | Gov | Sen | Rep | Col | Capt | Lt | Sgt | Jan | Feb | Aug | Sept | Oct | Nov | Dec
    | No | Nos | Nr | Art | Vol | Fig | mrs? | dr | vol | chap | paras? | pp? | cf | vs | viz | bzw | vgl )$
    """,
    re.VERBOSE,
)
_COLOURS = re.compile(r"\x1b\[[\d;]*[mK]")  # a terminal's, as in the saved output of grep
_BLOCK_CHARS = 1 << 16
_WORDS_PER_STOP = 100  # text with fewer full stops than this has one sentence a line
_FULL_LINE_CHARS = 40  # a shorter line is a heading, unless the next goes on in lower case


class Guessed(list[str]):
    """Sentences whose `rule` had to be guessed: they end either at `lines` or at `punctuation`."""

    rule: str


def paragraph(parts: Iterable[str]) -> str:
    """Join the pieces of a marked-up paragraph into one line. Only a line break after a hyphen is kept."""
    text = " ".join(_HYPHEN_AT_LINE_END.sub(rf"\1{LINE_END}", "".join(parts)).split())
    if LINE_END in text or JOIN in text:
        text = re.sub(rf"{_HYPHEN}? ?{JOIN}[ {JOIN}{LINE_END}]*", "", text)
        text = re.sub(
            rf"({_HYPHEN})? ?{LINE_END}[ {LINE_END}]*", lambda end: f"{end[1]}\n" if end[1] else " ", text
        )
    return text.strip()


def split_sentences(
    blocks: Iterable[str], place: object, *, tokenized: bool, rule: str = "auto"
) -> Iterator[list[str]]:
    """A document's sentences, from blocks that may end anywhere. `tokenized` text has one on each line."""
    rest, punctuated, column, elements = "", None, 0, set[str]()
    for block, is_last in _whole_chunks(blocks, place):
        text = rest + _COLOURS.sub("", block)
        if tokenized:
            sentences = text.split("\n")
        else:
            text = _mend_words(unicodedata.normalize("NFC", without_tags(text, elements)))
            punctuated = _is_punctuated(text, rule) if punctuated is None else punctuated
            sentences = _sentences(text, column) if punctuated else _LINE_END.split(text)
        rest = "" if is_last else sentences.pop()
        column = _column(text, len(text) - len(rest), column)
        if len(rest) > limits.MAX_SENTENCE_TOKENS:  # so that an endless line never piles up
            *full, last = [" ".join(piece) for piece in pieces(rest.split())] or [""]
            sentences += full
            rest = last + ("\n" if "\n" in rest[len(rest.rstrip()) :] else " ")
        if not tokenized:  # paragraph and page numbers
            sentences = [text for text in sentences if len(text) > 20 or not _LONE_NUMBER.fullmatch(text)]
        sentences = within_limit(sentences)
        if not tokenized and rule == "auto" and text.count("\n") > 2 + 2 * text.count("\n\n"):
            sentences = Guessed(sentences)
            sentences.rule = "punctuation" if punctuated else "lines"
        yield sentences


def within_limit(sentences: list[str]) -> list[str]:
    if max(map(len, sentences), default=0) <= limits.MAX_SENTENCE_TOKENS:
        return sentences
    return [" ".join(piece) for sentence in sentences for piece in pieces(sentence.split())]


def pieces(tokens: list[_Token]) -> list[list[_Token]]:
    """Cut a sentence of any length into sentences within the limit. An empty sentence gives none."""
    size = limits.MAX_SENTENCE_TOKENS
    return [tokens[start : start + size] for start in range(0, len(tokens), size)]


def _whole_chunks(blocks: Iterable[str], place: object) -> Iterator[tuple[str, bool]]:
    """The same text in blocks that end at whitespace, and whether each is the last.

    The cuts depend on the characters alone, so encodings and line ends cannot move them.
    """
    text, line = "", 1
    for block in blocks:
        text += block
        start = 0
        while len(text) - start > _BLOCK_CHARS:
            part = text[start : start + _BLOCK_CHARS]
            cut = "" if part[-1].isspace() else part.rsplit(None, 1)[-1]
            line += part.count("\n")
            if len(cut) > limits.MAX_TOKEN_CHARS:
                raise token_too_long(f"{place}, line {line}", cut)
            yield part[: len(part) - len(cut)], False
            start += len(part) - len(cut)
        text = text[start:]
    yield text, True


def _is_punctuated(text: str, rule: str) -> bool:
    sample = text[:5_000]
    needed = sample.count(" ") // _WORDS_PER_STOP + 1
    stops = (stop for stop in _STOP.finditer(sample) if not _is_abbreviation(sample, stop.start()))
    return len(list(islice(stops, needed))) == needed if rule == "auto" else rule == "punctuation"


def _is_capitalised(text: str) -> bool:
    """Whether sentences start with capitals. Editions of Latin, for example, give them only to names."""
    starts = [text[:100].lstrip()[:1], *_AFTER_STOP.findall(text, 0, 5_000)]
    lower, upper = sum(map(str.islower, starts)), sum(map(str.isupper, starts))
    return not (text[:5_000].islower() or (lower > 1 and 2 * lower > upper))


def _is_abbreviation(text: str, stop: int) -> bool:
    word = text[max(stop - 12, 0) : stop].rpartition(" ")[2]
    return text[stop] == "." and text[stop + 1 : stop + 2] not in ('"', "”") and _is_abbreviated(word)


@lru_cache(maxsize=1 << 14)
def _is_abbreviated(word: str) -> bool:
    return bool(_ABBREVIATION.search(word))


def _mend_words(text: str) -> str:
    """Join words that were broken at a line's end. A hyphen stays if it is suspended, or in a compound."""

    def mend(gap: "regex.Match[str]") -> str:
        before = _LAST_LETTERS.search(text[max(gap.start() - 30, 0) : gap.start()])
        if gap[0][0] != "\xad" and _CONJUNCTION.match(text, gap.end()):
            return "- "
        if gap[0][0] in "\xad¬" or not before:
            return ""
        nearby = text[max(gap.start() - 20_000, 0) : gap.end() + 20_000]
        compound = f"{before[0]}-{gap[1]}"
        spellings = {compound, compound.replace("-", gap[0][0])}
        is_known = any(one.lower() in nearby or one.capitalize() in nearby for one in spellings)
        return "-" if is_known or (gap[1][0].isupper() and not before[0].isupper()) else ""

    return _BROKEN_WORD.sub(mend, text)


def _column(text: str, at: int, first_column: int) -> int:
    """How far into its line a position is, in text that itself begins at `first_column`."""
    line_end = text.rfind("\n", 0, at)
    return at - line_end - 1 if line_end >= 0 else first_column + at


def _sentences(text: str, column: int) -> list[str]:
    """Cut the text after each sentence. The last part is unfinished, since what follows is unknown."""
    parts, start, capitalised = [], 0, None
    for gap in _GAP.finditer(text):
        at, end = gap.span()
        if gap.lastindex:
            parts.append(text[start : at + 1])
            start = end
            continue
        if end == len(text):
            break
        goes_on = text[end].islower()
        if text[at] == "\n":
            is_short = _column(text, at, column) < _FULL_LINE_CHARS
            ends = not goes_on and (is_short or gap[0].count("\n") > 1)
        elif goes_on and "\n" not in gap[0]:
            capitalised = _is_capitalised(text) if capitalised is None else capitalised
            ends = not (capitalised or _is_abbreviation(text, at))
        else:
            ends = not _is_abbreviation(text, at) or (gap[0].count("\n") > 1 and not goes_on)
        if ends:
            parts.append(text[start:end])
            start = end
    return [*parts, text[start:]]

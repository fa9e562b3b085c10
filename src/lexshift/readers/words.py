"""What counts as a word in raw text, and where each stands."""

import html
import re
from bisect import bisect_right
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import accumulate

import regex

from lexshift.errors import InputError
from lexshift.readers import limits
from lexshift.readers.clitics import parted
from lexshift.readers.remarks import quoted
from lexshift.readers.spelling import plain_form, with_apostrophes

NOT_FOUND = (-1, -1)
RAISED_DIGITS = "⁰¹²³⁴⁵⁶⁷⁸⁹"

_LETTERS = r"[\p{L}\p{N}][\p{L}\p{M}\p{N}]*"
# Hebrew writes an acronym with " before its last letter. After a mere prefix, that mark opens a quotation.
_ACRONYM_MARK = r"""(?<=\p{Hebrew}) (?:["”“]|'') (?= [א-ת]\p{M}* (?![\p{L}\p{M}])
    | (?<! \b[ובהלכמש]+\W+ ) [א-ת] (?:י|ים|ית|י?ות) \b )"""
_WORD = regex.compile(
    rf"""\p{{L}}(?:\.\p{{L}})+(?![\p{{L}}\p{{M}}\p{{N}}_])  # U.S.A
    | {_LETTERS} (?: (?: [-'·׳״՛՜՞] | _+ | (?<=\d)[.,:](?=\d) | {_ACRONYM_MARK} ) {_LETTERS}  # o'clock, 3.5
                   | [\u200c\u200d] [\p{{L}}\p{{M}}\p{{N}}]* )*  # joiners of Persian and Indic scripts
    """,
    regex.VERBOSE,
)
_RAISED = f"[{RAISED_DIGITS}]"
_HAS_RAISED = re.compile(_RAISED).search
# The first branch is for what is no note's number: an exponent, an isotope, or a tone within a word.
_NOTE_NUMBER = regex.compile(
    rf"""(?: (?<!\p{{L}}) (?: [\p{{Latin}}\p{{Greek}}м] | (?<!\d)\d\d? ) {_RAISED}++
          | (?<!\p{{L}}) (?i: [kcmdhnµμ]m | ft | yd | mi | mc | sec | sin | cos | [ксмд]м ) [²³] (?!{_RAISED})
          | (?<!\w) {_RAISED}++ [B-HJ-Z] \b
          | \p{{L}} {_RAISED}++ \p{{L}} [\p{{L}}\p{{M}}{RAISED_DIGITS}]* ) (*SKIP)(*FAIL)
    | {_RAISED}+""",
    regex.VERBOSE,
)
_WEB_LEFTOVERS = regex.compile(
    r"""&(?:amp;)*(\#?\w{2,8};) | </?(?:b|i|u|p|br|em|strong|div|span|li)/?>
    | \b (?i: (?:https?|ftp):// | www\.(?=\w) | [\w.-]{1,100}\.(?:com|org|net|gov|edu)/ ) [^<>"“”]*
    """,
    regex.VERBOSE,
)
_TAG = re.compile(r"""<(/?)([A-Za-z][\w:.-]*)((?:\s+[\w:.-]+\s*=\s*(?:"[^"<]*"|'[^'<]*'))*\s*/?)>""")
_UNIT = regex.compile(rf"{_WEB_LEFTOVERS.pattern}|\X", regex.VERBOSE)  # what cleaning changes as a whole
_CHUNK = re.compile(r"\S+")
# Scripts written without spaces, each with a mean word length that segmented text never reaches.
_UNSPACED = (
    (regex.compile(r"[\p{Han}\p{Hiragana}\p{Katakana}ー]+"), 4),
    (regex.compile(r"[\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}]+"), 12),
)
_UNSPACED_CLASS = r"[\p{Han}\p{Hiragana}\p{Katakana}ー\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}]"
UNSPACED_LETTER = regex.compile(rf"(?={_UNSPACED_CLASS})\X")
_SPACE_BETWEEN_LETTERS = regex.compile(rf"(?<={_UNSPACED_CLASS})\s(?={_UNSPACED_CLASS})")
_LETTERS_PER_SPACE = 8


class Tokeniser:
    """Finds the words of raw text, and where each stands. `split` gives the words of a cleaned chunk.

    Each of its words is a stretch of the chunk, apart from the kind of its apostrophes.
    """

    def __init__(self, split: Callable[[str], Sequence[str]]) -> None:
        self._split = split
        self.words_in = lru_cache(maxsize=1 << 12)(self._words_in)
        self._spans_in = lru_cache(maxsize=1 << 16)(self._chunk_spans)
        self._by_chunk = lru_cache(maxsize=1)(self._spans_by_chunk)  # a sentence's uses often come together

    def word_spans(self, text: str, *, tokenized: bool = False) -> list[tuple[int, int]]:
        """The start and end of each word of a text. `tokenized` text has its words between spaces."""
        if tokenized:
            return [chunk.span() for chunk in _CHUNK.finditer(text)]
        spans, at = [], 0
        for chunk in text.split():
            at = text.find(chunk, at)
            for start, end in self._spans_in(chunk):
                spans.append((at + start, at + end))
            at += len(chunk)
        return spans

    def word_span(self, text: str, place: int, n_words: int) -> tuple[int, int] | None:
        """`word_spans(text)[place]`, several times as fast; None unless the text has `n_words` words."""
        spans, words_before = self._by_chunk(text)
        if words_before[-1] != n_words:
            return None
        chunk = bisect_right(words_before, place) - 1
        at = len(text) - len(text.split(None, chunk)[-1])
        start, end = spans[chunk][place - words_before[chunk]]
        return at + start, at + end

    def _spans_by_chunk(self, text: str) -> tuple[list[tuple[tuple[int, int], ...]], list[int]]:
        """The spans within each run of characters without a space, and how many words stand before it."""
        spans = list(map(self._spans_in, text.split()))
        return spans, [0, *accumulate(map(len, spans))]

    def _words_in(self, chunk: str) -> tuple[str, ...]:
        """The words in a run of characters without a space."""
        return (chunk,) if chunk.isalpha() and chunk.isascii() else tuple(self._split(_cleaned(chunk)))

    def _chunk_spans(self, chunk: str) -> tuple[tuple[int, int], ...]:
        """Where each of `words_in(chunk)` stands in the chunk as it is written."""
        cleaned, spans, end = _cleaned(chunk), [], 0
        searched = with_apostrophes(cleaned)
        for word in self.words_in(chunk):
            end = searched.index(word, end) + len(word)  # no letter stands between two words
            spans.append((end - len(word), end))
        if cleaned == chunk:
            return tuple(spans)
        sources: list[tuple[int, int]] = []  # for each cleaned character, the span that it was made from
        for unit in _UNIT.finditer(chunk):
            plain = _cleaned(unit[0])
            is_same = plain == unit[0]
            sources += [(at, at + 1) for at in range(*unit.span())] if is_same else [unit.span()] * len(plain)
        sources += sources[-1:] * (len(cleaned) - len(sources))
        return tuple((sources[start][0], sources[end - 1][1]) for start, end in spans)


def _split(cleaned: str) -> list[str]:
    text = with_apostrophes(cleaned)
    words = _WORD.findall(_NOTE_NUMBER.sub(" ", text) if not text.isascii() and _HAS_RAISED(text) else text)
    return [part for word in words for part in parted(word)] if "'" in text or "-" in text else words


TOKENISER = Tokeniser(_split)
"""Stored wording is split again to find its words. So a change to the rules needs a new version of the
corpus's format, and the former rules in `migrations`."""
words_in, word_spans = TOKENISER.words_in, TOKENISER.word_spans


def form_spans(text: str, forms: Iterable[str]) -> Iterator[tuple[int, int]]:
    """Where each form stands in a text that has them in this order, or `NOT_FOUND`.

    An empty form shares the span before it, as Spanish `el` shares `al` with `a`.
    """
    span, end = NOT_FOUND, 0
    for form in forms:
        if form and (start := text.find(form, end)) >= 0:
            end = start + len(form)
            span = start, end
        elif form:
            span = NOT_FOUND
        yield span


def without_tags(text: str, closed: set[str], keep_length: bool = False) -> str:
    """The text with spaces for its XML tags. `closed` gathers the names of the elements that are seen to end.

    A bare `<et>` that never ends is no tag: editors put the words that they supply in such brackets.
    """
    if "<" not in text:
        return text
    closed.update(name for slash, name, _ in _TAG.findall(text) if slash)
    return _TAG.sub(
        lambda tag: " " * (len(tag[0]) if keep_length else 1) if tag[2] in closed or tag[3] else tag[0], text
    )


def _cleaned(chunk: str) -> str:
    if "/" in chunk or "&" in chunk or "<" in chunk or "w." in chunk or "W." in chunk:
        chunk = _WEB_LEFTOVERS.sub(lambda found: html.unescape(f"&{found[1]}") if found[1] else " ", chunk)
    return plain_form(chunk)


def token_too_long(place: object, token: str) -> InputError:
    return InputError(
        f"{place}: {quoted(token, 30)} goes on for more than {limits.MAX_TOKEN_CHARS:,} characters without "
        "a space. Remove it if it is not text; segment Chinese, Japanese or Thai first."
    )


def is_unsegmented(text: str) -> bool:
    """Whether a sentence is in a script without spaces, and nobody has put any between its words."""
    n_spaces = len(_SPACE_BETWEEN_LETTERS.findall(text))
    return len(UNSPACED_LETTER.findall(text)) > _LETTERS_PER_SPACE * n_spaces


def check_segmented(tokens: Iterable[str], place: object) -> None:
    sample = " ".join(tokens)
    for script, longest_mean in _UNSPACED:
        runs = script.findall(sample)
        size = sum(map(len, runs))
        if size > len(sample) / 2 and size > longest_mean * len(runs):
            raise InputError(
                f"{place} has no spaces between its words, as in Chinese, Japanese or Thai. Segment it first "
                "(with jieba, MeCab or PyThaiNLP, for example), and give the words with spaces between them."
            )

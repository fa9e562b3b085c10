"""Split streamed text into sentences of tokens."""

import re
import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain
from typing import NamedTuple

from lexshift.corpus import limits
from lexshift.corpus.remarks import quoted
from lexshift.corpus.words import WordCache
from lexshift.errors import InputError

_STOPS = ".!?…।॥؟۔։።。！？"
# One leading class lets `re` skip quickly to the next mark or line end.
_GAP = re.compile(rf"""[{_STOPS}\n](?:(?<=\n)\s*|["'”’»“)\]]*\s+)""")
_STOP = re.compile(rf"""[{_STOPS}]["'”’»“)\]]*(?:\s|$)""")
_BROKEN_WORD = re.compile(r"[-\xad‐¬](?<=[^\W\d_].)(?:[ \t]*\n\s*|(?<=\xad) +)(?=([^\W\d_]+))")
_LAST_LETTERS = re.compile(r"[^\W\d_]+$")
_ABBREVIATION = re.compile(
    r"""(?<![\w'’-])(?: [^\W\d_](?:\.[^\W\d_])+ | [A-HJ-ZÀ-Þ] | Mr | Mrs | Ms | Messrs | Mme | Mlle | MM | Dr | Prof
    | Rev | Hon | St | Mt | Gen | Gov | Sen | Rep | Col | Capt | Lt | Sgt | Sr | Sra | Jr | Sig | Hr | Fr | No | Nos | Nr
    | Art | Vol | Fig | Jan | Feb | Aug | Sept | Oct | Nov | Dec | mrs? | dr | vol | paras? | pp | cf | vs | viz
    | bzw | vgl | ca )$""",
    re.VERBOSE,
)
_WORDS_PER_STOP = 100  # text with fewer full stops than this has one sentence a line
_FULL_LINE_CHARS = 40  # a shorter line is a heading, unless the next goes on in lower case


class Batch(NamedTuple):
    """Some sentences of a document; see `Passage`."""

    sentences: Sequence[Sequence[str]]
    wording: Sequence[str] | None = None
    tags: Sequence[Sequence[str]] | None = None


class Splitter:
    """Turns text into batches of sentences. `tokenized` text has one sentence a line, split by whitespace."""

    def __init__(self, tokenized: bool) -> None:
        self.tokenized = tokenized
        self._words = WordCache()

    def split(self, blocks: Iterable[str], place: object) -> Iterator[Batch]:
        """One document, given in blocks that may end anywhere. Only its unfinished sentence is kept."""
        rest, style = "", None
        for block, is_last in _whole_chunks(blocks, place):
            text = rest + block
            if self.tokenized:
                parts = text.split("\n")
            else:
                text = _mend_words(unicodedata.normalize("NFC", text))
                style = style or _style(text)
                parts = _sentences(text, style)
            rest = "" if is_last else parts.pop()
            sentences = list(filter(None, map(str.split, parts)))
            if len(rest) > limits.MAX_SENTENCE_TOKENS:
                *full, last = _pieces(rest.split()) or [[]]
                sentences += full
                rest = " ".join(last) + ("\n" if "\n" in rest[len(rest.rstrip()) :] else " ")
            yield self.batch(sentences)

    def batch(self, chunked: list[list[str]]) -> Batch:
        """Sentences that have been split at whitespace."""
        chunked = within_limit(chunked)
        if self.tokenized:
            return Batch(chunked)
        look_up, sentences, wording = self._words.__getitem__, [], []
        for chunks in chunked:
            tokens = list(chain.from_iterable(map(look_up, chunks)))
            if len(tokens) > 1 or (tokens and not tokens[0].isdigit()):  # not a paragraph or page number
                sentences.append(tokens)
                wording.append(" ".join(chunks))
        return Batch(sentences, wording)


def within_limit(sentences: list[list[str]]) -> list[list[str]]:
    if max(map(len, sentences), default=0) <= limits.MAX_SENTENCE_TOKENS:
        return sentences
    return [piece for sentence in sentences for piece in _pieces(sentence)]


def token_too_long(place: object, token: str) -> InputError:
    return InputError(
        f"{place}: {quoted(token, 30)} goes on for more than {limits.MAX_TOKEN_CHARS:,} characters without "
        "a space. Remove it if it is not text; segment Chinese, Japanese or Thai first."
    )


def _pieces(tokens: list[str]) -> list[list[str]]:
    size = limits.MAX_SENTENCE_TOKENS
    return [tokens[start : start + size] for start in range(0, len(tokens), size)]


def _whole_chunks(blocks: Iterable[str], place: object) -> Iterator[tuple[str, bool]]:
    """The same text in blocks that end at whitespace, and whether each is the last."""
    text, line = "", 1
    for block in blocks:
        if text:
            cut = "" if text[-1].isspace() else text.rsplit(None, 1)[-1]
            line += text.count("\n")
            if len(cut) > limits.MAX_TOKEN_CHARS:
                raise token_too_long(f"{place}, line {line}", cut)
            if len(cut) < len(text):
                yield text[: len(text) - len(cut)], False
            text = cut
        text += block
    yield text, True


class _Style(NamedTuple):
    punctuated: bool
    capitalised: bool


def _style(text: str) -> _Style:
    sample = text[:20_000]
    stops = sum(not _is_abbreviation(sample, stop.start()) for stop in _STOP.finditer(sample))
    return _Style(stops * _WORDS_PER_STOP > sample.count(" "), not sample.islower())


def _is_abbreviation(text: str, stop: int) -> bool:
    word = text[max(stop - 8, 0) : stop].rpartition(" ")[2]
    return (
        text[stop] == "."
        and not (len(word) > 5 and word.isalpha() and word != "Messrs")
        and bool(_ABBREVIATION.search(word))
    )


def _mend_words(text: str) -> str:
    """Join words that were broken at a line's end. A hyphen stays if the compound has one elsewhere."""

    def mend(gap: re.Match[str]) -> str:
        before = _LAST_LETTERS.search(text[max(gap.start() - 30, 0) : gap.start()])
        if gap[0][0] in "\xad¬" or not before:
            return ""
        nearby = text[max(gap.start() - 20_000, 0) : gap.end() + 20_000]
        is_compound = f"{before[0]}-{gap[1]}" in nearby or (gap[1][0].isupper() and not before[0].isupper())
        return "-" if is_compound else ""

    return _BROKEN_WORD.sub(mend, text)


def _sentences(text: str, style: _Style) -> list[str]:
    """Cut the text after each sentence. The last part is unfinished, since what follows is unknown."""
    if not style.punctuated:
        return re.split(r"(?<!\w-)\n", text) if text.endswith("-\n") else _lines(text)
    parts, start = [], 0
    for gap in _GAP.finditer(text):
        at, end = gap.span()
        if end == len(text):
            break
        goes_on = text[end].islower()
        if text[at] == "\n":
            is_short = at - text.rfind("\n", 0, at) < _FULL_LINE_CHARS
            ends = not goes_on and (is_short or gap[0].count("\n") > 1)
        elif goes_on and style.capitalised and "\n" not in gap[0]:
            ends = False
        else:
            ends = not _is_abbreviation(text, at) or (gap[0].count("\n") > 1 and not goes_on)
        if ends:
            parts.append(text[start:end])
            start = end
    return [*parts, text[start:]]


def _lines(text: str) -> list[str]:
    return text.split("\n")

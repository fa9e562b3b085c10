"""Text in which every token has its tag attached, as in `The/at ferry/nn` or `The_AT ferry_NN1`."""

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from lexshift.readers import decoding
from lexshift.readers.annotated import AnnotatedSentence, Token
from lexshift.readers.limits import MAX_SENTENCE_TOKENS
from lexshift.readers.sources import File
from lexshift.readers.words import without_tags

_TAG = re.compile(
    r"[A-Za-z*][A-Za-z\d$*+:#@=()\[\]-]{0,19}|[A-Z]+(?:\.[A-Z\d][\w*]*)+|-[A-Z]+-|[^\w\s]{1,3}\S{0,4}"
)
_HAS_LETTER = re.compile(r"[^\W\d_]").search
_ELEMENTS = ("s", "p", "text", "doc")
_STOPS = (".", "!", "?")
_SAMPLE_CHARS, _FEWEST_TOKENS, _TAGGED_SHARE = 5_000, 4, 0.8
_TOKENS_PER_TAG = 3  # in a sample without punctuation: tags recur, and the parts of paths or names do not


class Tagging(NamedTuple):
    """The sign between a token's parts, and where its tag and its lemma stand among them."""

    separator: str
    tag: int = 1
    lemma: int | None = None

    def token(self, chunk: str) -> Token:
        parts = chunk.rsplit(self.separator, 1 if self.lemma is None else 2)
        if (
            len(parts) <= max(self.tag, self.lemma or 0)
            or not parts[0]
            or not _TAG.fullmatch(parts[self.tag])
        ):
            return chunk, "", ""
        return parts[0].replace("\\/", "/"), parts[self.tag], parts[self.lemma] if self.lemma else ""


def tagging_of(head: str) -> Tagging | None:
    """How the text is tagged, if nearly all of its first words are."""
    sample = head[:_SAMPLE_CHARS]
    separators = [sign for sign in "/_|" if 2 * sample.count(sign) > sample.count(" ")]
    if not separators:
        return None
    chunks = without_tags(sample, set(_ELEMENTS)).split()
    for separator in separators:
        # With three parts, the tag is the one that has the fewer values.
        threes = sorted(
            (Tagging(separator, 1, 2), Tagging(separator, 2, 1)),
            key=lambda tagging: len({"".join(chunk.split(separator)[tagging.tag :][:1]) for chunk in chunks}),
        )
        for tagging in (threes[0], Tagging(separator)):
            if _fits(list(map(tagging.token, chunks))):
                return tagging
    return None


def _fits(tokens: list[Token]) -> bool:
    tags = [tag for form, tag, _ in tokens if _HAS_LETTER(form)]
    if len(tokens) < _FEWEST_TOKENS or not tags or sum(map(bool, tags)) < _TAGGED_SHARE * len(tags):
        return False
    has_tagged_stop = any(tag and form in (*_STOPS, ",") for form, tag, _ in tokens)
    return has_tagged_stop or 2 < len(set(tags)) <= len(tags) / _TOKENS_PER_TAG


def tagged_sentences(
    tagging: Tagging, head: str, blocks: Iterable[str], file: File
) -> Iterator[AnnotatedSentence]:
    """Sentences end at stops and blank lines, or in a text without stops, at the ends of lines."""
    has_stops = any(
        f" {stop}{tagging.separator}" in head or f"\n{stop}{tagging.separator}" in head for stop in _STOPS
    )
    is_token_a_line = " " not in head[:_SAMPLE_CHARS]
    tokens: list[Token] = []
    for line in decoding.lines(blocks, file):
        for token in map(tagging.token, without_tags(line, set(_ELEMENTS)).split()):
            tokens.append(token)
            if token[0] in _STOPS or len(tokens) == MAX_SENTENCE_TOKENS:
                yield AnnotatedSentence(0, {}, tokens)
                tokens = []
        if tokens and not ((has_stops or is_token_a_line) and line.strip()):
            yield AnnotatedSentence(0, {}, tokens)
            tokens = []
    yield AnnotatedSentence(0, {}, tokens)

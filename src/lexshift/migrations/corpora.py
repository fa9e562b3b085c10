"""Corpora of version 1, which stored no spans, metadata or sentence numbers, and the tokeniser up to 3."""

from collections.abc import Iterable

import regex

from lexshift.errors import InputError
from lexshift.readers.words import NOT_FOUND, Tokeniser, form_spans

_LETTERS = r"[\p{L}\p{N}][\p{L}\p{M}\p{N}]*"
_WORD = regex.compile(
    rf"""\p{{L}}(?:\.\p{{L}})+(?![\p{{L}}\p{{M}}\p{{N}}_])
    | {_LETTERS} (?: (?: [-'·׳״] | _+ | (?<=\d)[.,:](?=\d) ) {_LETTERS}
                   | [\u200c\u200d] [\p{{L}}\p{{M}}\p{{N}}]* )*
    """,
    regex.VERBOSE,
)
_ELISION = regex.compile(
    r"([cdjlmnst]|\w*qu|un|(?:a|da|de|ne|su|que)ll|quest)'(?=[aeiouhyàâèéêìîòôùœ])", regex.IGNORECASE
)


def _first_split(cleaned: str) -> list[str]:
    words: list[str] = []
    for word in _WORD.findall(cleaned):
        elided = _ELISION.match(word) if "'" in word else None
        words += (elided[1], word[elided.end() :]) if elided else (word,)
    return words


FIRST_TOKENISER = Tokeniser(_first_split)
"""It made the words of a corpus without the fact `tokeniser`, so only it finds them in the wording."""


def guessed_spans(text: str, words: list[str], written: Iterable[str]) -> list[tuple[int, int]] | None:
    """Where an annotated sentence's tokens stand in it. They are its forms, or its lemmas in their order.

    `written` are the words that the tokeniser finds in the text.
    """
    written = iter(written)
    forms = [next(written, "\0") if FIRST_TOKENISER.words_in(word) else word for word in words]
    for guess in (words, text.split(), [*forms, *written]):
        found = list(form_spans(text.replace("İ", "I").lower(), map(str.lower, guess)))
        if len(found) == len(words) and NOT_FOUND not in found:
            return found
    return None


def no_metadata(column: str) -> InputError:
    return InputError(
        f"This corpus was stored without metadata, so it has no column {column!r}. "
        "Read its text again with this version of lexshift."
    )

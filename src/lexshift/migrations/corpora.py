"""Corpora of version 1, which stored no spans, metadata or sentence numbers."""

from collections.abc import Iterable

from lexshift.errors import InputError
from lexshift.readers.words import NOT_FOUND, form_spans, words_in


def guessed_spans(text: str, words: list[str], written: Iterable[str]) -> list[tuple[int, int]] | None:
    """Where an annotated sentence's tokens stand in it. They are its forms, or its lemmas in their order.

    `written` are the words that the tokeniser finds in the text.
    """
    written = iter(written)
    forms = [next(written, "\0") if words_in(word) else word for word in words]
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

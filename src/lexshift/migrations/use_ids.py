"""The ids that uses had before they were known by their words. Old labels and sheets have them."""

import hashlib

from lexshift.files import digest


def former_id(name: str, date: str, number: object, text: str, start: int, end: int, n_fused: int) -> str:
    """A hash of the document's name and date, the sentence's number and text, and the span."""
    parts = name, date, number, text, start, end, n_fused
    return "u" + hashlib.sha256("\0".join(map(str, parts)).encode()).hexdigest()[:16]


def former_blind_id(mark: str, sentence: str) -> str:
    """What a blind sheet showed in place of an id that came with the input."""
    return "b" + digest(mark, sentence)

"""Raised text: a note's number is no part of the word before it, but the letters of `Mʳ` and `2ⁿᵈ` are."""

import re

RAISE, LOWER = "\x04", "\x05"
"""A reader puts these around raised text. XML can hold neither."""

NOTE_MARK = re.compile(r"[\W\d_]*|\W*\[[^\[\]]{0,40}\]\W*|\(?[a-z]\)")
"""Numbers and signs, or anything short in brackets."""

_RAISED = re.compile(f"{RAISE}([^{RAISE}{LOWER}]*){LOWER}")


def without_note_marks(text: str) -> str:
    """The text with its raised letters joined to their words, and without the marks of notes."""
    if RAISE not in text:
        return text

    def settled(raised: re.Match[str]) -> str:
        whole, content = raised.string, raised[1]
        if not NOTE_MARK.fullmatch(content.strip()):
            return f" {content}" if content[0].isdigit() else content
        if not any(map(str.isalnum, content)):
            return content
        goes_on = whole[raised.end() : raised.end() + 1].isalnum()
        return " " if goes_on or content[-1].isspace() else ""

    return _RAISED.sub(settled, text.replace(LOWER + RAISE, "")).replace(RAISE, "").replace(LOWER, "")

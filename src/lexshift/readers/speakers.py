"""Remove speakers' labels, and the transcriber's notes, from a text that is a series of turns."""

import unicodedata
from collections import Counter
from collections.abc import Container, Iterable, Iterator, Sequence

import regex

from lexshift.errors import listed
from lexshift.readers import decoding
from lexshift.readers.sources import File

_PART = r"\p{Lu}[\p{L}\p{M}\d.'’-]{0,30}+"
_NAME = rf"{_PART}(?:[ \xa0](?:(?:van|von|de[nrl]?|d[aiu]|la)\s){{0,2}}(?:{_PART}|\d\d?)){{0,3}}"
_TIME = r"\d\d?(?::\d\d){1,2}"
# One space before a bare time would also be that of a reference, such as John 3:16.
_LABEL = regex.compile(
    rf"({_NAME})(?:(?: [\[(]{_TIME}[\])])?[ \xa0]?:(?:\s+|$)"
    rf"|(?:(?: {{2,9}}|\t){_TIME}| [\[(]{_TIME}[\])])\s*$)"
)
_NOTE = regex.compile(
    r"(?<!\w)[\[(](?:(?:inaudible|unintelligible|indistinct|unclear|crosstalk|laugh(?:s|ter|ing)|coughs|sighs"
    rf"|pause|silence|rires?|lacht|lachen|unverständlich)(?:\s{_TIME})?)[\])]"
    r"|\[(?:\p{L}{1,30}\s)?\d\d:\d\d:\d\d\]"
    r"|^Transcribed by https://otter\.ai$",
    regex.IGNORECASE,
)
_FEWEST_TURNS, _FEWEST_CUES, _JUDGED_CHARS = 5, 3, 20_000
_SHARE_OF_LINES = 0.4  # A label may have a line of its own.


def without_speakers(head: str, blocks: Iterable[str], file: File) -> Iterable[str]:
    """Remove the labels if those of two or more speakers recur, and start most lines or paragraphs."""
    top = head[:_JUDGED_CHARS]
    if top.count(":") < _FEWEST_TURNS:
        return blocks
    lines, paragraphs = ([part.strip() for part in top.split(gap) if part.strip()] for gap in ("\n", "\n\n"))
    if not (_are_turns(lines, _SHARE_OF_LINES) or _are_turns(paragraphs, 0.5)):
        return blocks
    speakers = _recurring(head.split("\n"))
    _tell(speakers, "Left out the speakers' labels, and notes such as [inaudible]", file)
    return _said(decoding.lines(blocks, file), speakers)


def cues_without_speakers(cues: list[str], file: File) -> list[str]:
    """A meeting's captions name the speaker in nearly every cue, also one who speaks only once."""
    labels = list(map(_LABEL.match, cues))
    names = Counter(_name(label) for label in labels if label)
    if names.total() < max(_FEWEST_CUES, 0.5 * len(cues)) or max(names.values()) == 1:
        return cues
    _tell(names, "Left out the speakers' labels", file)
    return [cue[label.end() :] if label else cue for cue, label in zip(cues, labels, strict=True)]


def _name(label: regex.Match[str]) -> str:
    """The same however its accents and spaces were saved."""
    return unicodedata.normalize("NFKC", label[1])


def _recurring(lines: Iterable[str]) -> Counter[str]:
    names = Counter(_name(label) for line in lines if (label := _LABEL.match(line.lstrip())))
    return Counter({name: times for name, times in names.items() if times > 1})


def _are_turns(parts: Sequence[str], share: float) -> bool:
    names = _recurring(part.partition("\n")[0] for part in parts)
    return len(names) > 1 and names.total() >= max(_FEWEST_TURNS, share * len(parts))


def _said(lines: Iterable[str], speakers: Container[str]) -> Iterator[str]:
    """A word with a colon that does not recur may be part of a speech, unless it is in capitals."""
    for line in lines:
        label = _LABEL.match(line.lstrip())
        is_turn = label and (_name(label) in speakers or label[1].isupper())
        yield _NOTE.sub(" ", line.lstrip()[label.end() :] if label and is_turn else line) + "\n"


def _tell(speakers: Counter[str], remark: str, file: File) -> None:
    file.remarks.tell(remark, f"{file.name} ({listed([name for name, _ in speakers.most_common()], 5)})")

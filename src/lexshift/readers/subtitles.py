"""Subtitles: what is said, without times, styles, speakers' labels and descriptions of sounds."""

import html
import re
from collections.abc import Iterable
from itertools import groupby

from lexshift.errors import InputError
from lexshift.readers import decoding
from lexshift.readers.sources import File, NotTextError, explaining
from lexshift.readers.speakers import cues_without_speakers

_TIME = r"(?:\d{1,2}:)?\d\d:\d\d[.,]\d{1,3}"
TIMES = re.compile(rf"^{_TIME}(?: *--> *|,){_TIME}", re.MULTILINE)
"""The line that starts a cue in SubRip, WebVTT and SubViewer."""

_TAG = re.compile(r"<[^<>\n]*>|<")
_NOT_SAID = re.compile(
    r"\[[^\[\]]*\]|\([A-Z ]+\)|^[-> ]*[A-Z][A-Z. ]+\d?:(?!\d)|^ *(?:-|>>)|[♪♫]", re.MULTILINE
)
_CUES_PER_STOP = 20
_LONGEST_CUE = 50_000


def subtitle_text(blocks: Iterable[str], file: File) -> str:
    import pysubs2

    text, known_format = decoding.whole(blocks, file), None
    if times := TIMES.search(text):
        # pysubs2 would take the times that WebVTT puts inside a line for the start of a new cue.
        text = re.sub(r"\n{3,}", "\n\n", _TAG.sub("", text))
        known_format = "srt" if "," in times[0] else "vtt"
    with explaining(file):
        try:  # Only the times need the frame rate, so any will do.
            cues = pysubs2.SSAFile.from_string(text, known_format, fps=25)
        except pysubs2.FormatAutodetectionError:
            raise NotTextError(file, "holds no subtitles as text", "Convert it to SubRip (.srt).") from None
    texts: list[str] = []
    for cue in cues:
        if len(cue.text) > _LONGEST_CUE:
            raise InputError(
                f"{file} has a cue of more than {_LONGEST_CUE:,} characters. Divide or remove it."
            )
        if cue.is_text:  # After a blank line come WebVTT's notes, and the name of the next cue.
            texts.append(html.unescape(cue.plaintext.partition("\n\n")[0]))
    said = (_NOT_SAID.sub(" ", text) for text in cues_without_speakers(texts, file))
    lines = [line for text in said for line in map(str.strip, text.split("\n")) if line]
    lines = [line for line, _ in groupby(lines)]  # Rolling captions show each line in two cues.
    is_punctuated = _CUES_PER_STOP * sum(line[-1] in ".?!。" for line in lines) >= len(lines)
    return (" " if is_punctuated else "\n").join(lines)

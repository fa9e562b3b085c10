"""CHAT, the transcripts of CHILDES and TalkBank: what was said, without headers, codes and other tiers."""

import re
from collections.abc import Iterable

from lexshift.readers import decoding
from lexshift.readers.sources import File

_START = re.compile(r"\s*(?:@(?:UTF8|Begin|Font|PID|Window|Languages|Participants)\b|\*[A-Z\d]{2,7}:\t)")
_UTTERANCE = re.compile(r"^\*[^\s:]{1,20}:\s(.*)", re.MULTILINE)
_HEADER = re.compile(r"^@(Date|Languages|Location):\s(.*)", re.MULTILINE)
_NOT_SAID = re.compile(
    r"""\x15[^\x15]*\x15 | •[^•]*• | \[[^\[\]]*\] | \([\d:.]+\)  # links to the recording, codes, and pauses
    | ↫[^↫]*↫ | @[\w:$&+-]+ | \$[\w:]+  # stuttering, and the marks of special forms and parts of speech
    | (?<![^\s<]) (?: [&0][^\s>]* | \+\S*(?=[.?!]) | \+\S* | (?:xxx?|yyy?|www)\b )  # noises, omissions, gaps
    | [()<>^ˈˌ↑↓≠⌈⌉⌊⌋°∆∇∬☺⁎⁇§] | :  # `(be)cause` is `because`, and the others mark overlap or manner
    """,
    re.VERBOSE,
)


def looks_like_chat(head: str) -> bool:
    return bool(_START.match(head) and _UTTERANCE.search(head))


def transcript(blocks: Iterable[str], file: File) -> tuple[dict[str, str], list[str]]:
    """The first date, languages and place in the headers, and the utterances."""
    text = re.sub(r"\n[ \t]+", " ", decoding.whole(blocks, file))
    cells = {name.lower(): cell.strip() for name, cell in reversed(_HEADER.findall(text))}
    said = (_NOT_SAID.sub("", line).replace("+", "-") for line in _UTTERANCE.findall(text))
    return cells, [" ".join(utterance.split()) for utterance in said]

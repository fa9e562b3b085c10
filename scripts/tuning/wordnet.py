"""WordNet 3.0, as Debian's packages wordnet-base and wordnet-sense-index keep it."""

import re
from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path

FOLDER = Path("/usr/share/wordnet")
TAGS = {"noun": "NOUN", "verb": "VERB", "adj": "ADJ", "adv": "ADV"}
_FILES = {"n": "noun", "v": "verb", "a": "adj", "s": "adj", "r": "adv"}
_KEY_FILES = {"1": "noun", "2": "verb", "3": "adj", "4": "adv", "5": "adj"}
_BROADER, _RELATED = {"@", "@i", "&"}, {"+", "\\", ";c", "$"}


@dataclass
class Synset:
    tag: str
    field: int  # the lexicographer's file, such as that of animals or of verbs of motion
    words: list[str]
    definition: str
    examples: list[str]
    broader: list[int]
    related: list[int]


class WordNet:
    """A sense is a place in `synsets`. `senses` has each lemma's, and `by_key` that of each sense key."""

    def __init__(self, folder: Path = FOLDER) -> None:
        lines = {
            (part, line[:8]): line
            for part in TAGS
            for line in (folder / f"data.{part}").read_text("latin-1").splitlines()
            if not line.startswith(" ")
        }
        numbers = {place: number for number, place in enumerate(lines)}
        self.synsets = [_synset(line, TAGS[part], numbers) for (part, _), line in lines.items()]
        self.by_key, self.senses = {}, defaultdict(list)
        for key, offset, *_ in map(str.split, (folder / "index.sense").read_text().splitlines()):
            lemma, _, rest = key.partition("%")
            self.by_key[key] = numbers[_KEY_FILES[rest[0]], offset]
            self.senses[lemma].append(self.by_key[key])


def _synset(line: str, tag: str, numbers: dict[tuple[str, str], int]) -> Synset:
    head, _, gloss = line.partition(" | ")
    cells = head.split()
    end = 4 + 2 * int(cells[3], 16)
    words = [re.sub(r"\(.*", "", word).lower() for word in cells[4:end:2]]
    pointers = [cells[at : at + 3] for at in range(end + 1, end + 1 + 4 * int(cells[end]), 4)]
    broader, related = (
        [numbers[_FILES[part], offset] for kind, offset, part in pointers if kind in kinds]
        for kinds in (_BROADER, _RELATED)
    )
    definition = gloss.partition('"')[0].strip(" ;:")
    return Synset(tag, int(cells[1]), words, definition, re.findall(r'"([^"]+)"', gloss), broader, related)

"""The sentences of ELEXIS-WSD, whose words have the senses of a dictionary of their own language."""

import re
import tarfile
from collections import defaultdict
from pathlib import Path

from inventory import Inventory, Sense
from labelled import is_unmet
from sentences import QUOTES, Sentence, Word

LANGUAGES = ("bg", "da", "es", "et", "it", "nl", "pt", "sl")  # Hungarian has no definitions

_TAGS = {"NOUN": "NOUN", "VERB": "VERB", "ADJ": "ADJ", "ADV": "ADV", "PROPN": "NAME", "PUNCT": ""}
_FIRST_SENSES = 4  # of a lemma, which are its uses' rivals even if no sentence has them


def labelled_sentences(archive: Path, language: str, inventory: Inventory) -> list[Sentence]:
    with tarfile.open(archive) as files:
        corpus, listed = (
            files.extractfile(next(file for file in files if file.name.endswith(f"-{language}_{ending}")))
            .read()
            .decode()
            for ending in ("corpus.conllu", "sense-inventory.tsv")
        )
    dictionary, definitions = f"elexis-{language}", defaultdict(dict)
    for lemma, _, name, definition, *_ in (line.split("\t") for line in listed.split("\n") if "\t" in line):
        definitions[lemma.lower()][name] = Sense(f"{lemma}: {definition}", is_english=False)

    def word(cells: list[str]) -> Word:
        lemma, name, sense = cells[2].lower(), re.sub(r".*WSD=([^|]*).*", r"\1", cells[9]), None
        if name in (own := definitions[lemma]) and not is_unmet(lemma):
            for listed_name in (*list(own)[:_FIRST_SENSES], name):
                sense = inventory.number(dictionary, lemma, listed_name, own[listed_name])
        return Word(cells[1], lemma, _TAGS.get(cells[3], "OTHER"), sense, dictionary=dictionary)

    return [[word(cells) for cells in _tokens(block)] for block in corpus.split("\n\n") if block.strip()]


def _tokens(block: str) -> list[list[str]]:
    """The rows of a sentence as it is written: a contraction stands for its parts."""
    rows, last_part = [], 0
    for cells in (line.split("\t") for line in block.split("\n") if line[:1].isdecimal()):
        first, _, last = cells[0].partition("-")
        if last:
            rows.append([first, cells[1], cells[1], "PUNCT", *cells[4:]])
            last_part = int(last)
        elif float(first) > last_part and cells[1] not in QUOTES:
            rows.append(cells)
    return rows

"""The senses of all the dictionaries that the teacher learns from, under one numbering."""

from collections import defaultdict
from typing import NamedTuple

from wordnet import WordNet

WORDNET = "wordnet-en"
"""A dictionary's name ends in its language."""


class Sense(NamedTuple):
    """`entry` tells homonyms apart, in the dictionaries that do."""

    definition: str
    is_english: bool
    entry: str = ""


class Inventory:
    """A sense is a place in `senses`, which begin with WordNet's. `of` has each dictionary's for a lemma."""

    def __init__(self, wordnet: WordNet) -> None:
        self.senses = [
            Sense(f"{', '.join(own.words[:3])}: {own.definition}".replace("_", " "), True)
            for own in wordnet.synsets
        ]
        self.of = defaultdict(list, {(WORDNET, lemma): own for lemma, own in wordnet.senses.items()})
        self._numbers: dict[tuple, int] = {}

    def number(self, dictionary: str, lemma: str, name: object, sense: Sense) -> int:
        """The number of the sense that has this name in its dictionary. A new one is added."""
        if (key := (dictionary, lemma, name)) not in self._numbers:
            self._numbers[key] = len(self.senses)
            self.of[dictionary, lemma].append(len(self.senses))
            self.senses.append(sense)
        return self._numbers[key]

"""The phrases that a user gives as examples of a word's senses."""

from contextlib import suppress
from dataclasses import replace

import numpy as np

from lexshift.corpus.concordance import Concordance
from lexshift.corpus.corpus import Corpus
from lexshift.errors import InputError

_USES_A_PHRASE = 10


def check_example(corpus: Corpus, word: str, phrase: str) -> None:
    if word not in Concordance.of(corpus, phrase).word.split(" "):
        raise InputError(f"The example {phrase!r} does not have the word {word!r}. Give a phrase that has.")
    if not uses_in(corpus, word, phrase):
        raise InputError(f"The text does not have the example {phrase!r}. Give a phrase that it has.")


def uses_in(corpus: Corpus, word: str, phrase: str) -> list[tuple[int, int]]:
    """A few random uses of the word that stand in the phrase. The text may since have lost it."""
    with suppress(InputError):  # the corpus lacks one of its words
        found = Concordance.of(corpus, phrase)
        if word in (words := found.word.split(" ")):
            some = found.uses.select(np.random.default_rng(0).permutation(len(found))[:_USES_A_PHRASE])
            return replace(some, positions=some.positions + words.index(word)).spots()
    return []

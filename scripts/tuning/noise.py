"""Show a sentence as a scholar's corpus might have it, and put strange words in some of its places."""

import random
import re
from collections import defaultdict
from collections.abc import Iterable
from types import SimpleNamespace

from sentences import Sentence, Word

from lexshift.encoders.passages import Passage

_MISREADINGS = {"s": "f", "v": "u", "u": "v", "j": "i", "i": "y", "e": "c", "h": "b", "m": "rn", "n": "u"}
_JOINS_LEFT = re.compile(r"[.,;:!?)%]|'\w|n't")
_ALL_LEMMAS, _LOWER_CASE = 0.05, 0.12  # shares of the sentences
_LATIN_LEMMAS = 0.4  # since Latin corpora often have nothing else


class Noise:
    def __init__(self, sentences: list[Sentence], settings: SimpleNamespace) -> None:
        self._settings, self._strangers = settings, defaultdict(list)
        for words in sentences:
            for word in words:
                if word.is_labelled and word.tag != "NAME" and " " not in word.form:
                    self._strangers[word.dictionary, word.tag].append(word)

    def __call__(self, sentence: Sentence, chance: random.Random) -> tuple[Sentence, list[str]]:
        """The sentence as it is shown, and the lemma that each place shows.

        A word that stands in another's place keeps the other's sense. So the network learns that a word in a
        strange place has none of its usual senses, which is how a new sense looks.
        """
        share = _LATIN_LEMMAS if sentence[0].dictionary == "lewis-short" else _ALL_LEMMAS
        has_lemmas, is_lower = chance.random() < share, chance.random() < _LOWER_CASE
        words, lemmas = [], []
        for word in sentence:
            shown = word
            if word.is_labelled and word.tag != "NAME" and chance.random() < self._settings.swapped:
                shown = chance.choice(self._strangers.get((word.dictionary, word.tag), [word]))
            form = shown.form
            if word.tag != "NAME" and (has_lemmas or chance.random() < self._settings.lemmatised):
                form = shown.lemma.replace("_", " ") or form
            form = misread(form, chance, self._settings.misread)
            words.append(word._replace(form=form.lower() if is_lower or has_lemmas else form))
            lemmas.append(shown.lemma)
        return words, lemmas


def misread(form: str, chance: random.Random, share: float) -> str:
    """This share of the longer words get a wrong letter."""
    if len(form) <= 3 or chance.random() >= share:
        return form
    at = chance.randrange(len(form))
    return form[:at] + _MISREADINGS.get(form[at], form[at] * 2) + form[at + 1 :]


def written(words: Iterable[Word]) -> tuple[str, list[tuple[int, int]]]:
    """The words as running text, and where each stands in it."""
    text, spans = "", []
    for word in words:
        text += " " * (bool(text) and not _JOINS_LEFT.match(word.form) and not text.endswith(("(", "'")))
        spans.append((len(text), len(text) + len(word.form)))
        text += word.form
    return text, spans


def labelled_passages(sentences: list[Sentence]) -> list[Passage]:
    """Each word that has a label, in its sentence as it is written."""
    passages = []
    for words in sentences:
        text, spans = written(words)
        passages += [
            Passage(text, *span) for span, word in zip(spans, words, strict=True) if word.is_labelled
        ]
    return passages

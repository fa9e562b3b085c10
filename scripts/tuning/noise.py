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
_ALL_LEMMAS, _LOWER_CASE, _OLD = 0.05, 0.1, 0.12  # shares of the sentences
_LATIN_LEMMAS = 0.4  # since Latin corpora often have nothing else
# Today's letters, and what older texts often have in their place.
_OLD_SPELLINGS = {
    "da": "å:aa v:w i:j",
    "de": "ei:ey t:th k:c z:c ier:ir ss:ß",
    "en": "u:v v:u j:i i:y or:our ed:d",
    "es": "j:x cu:qu z:ç i:y b:v á:a ó:o í:i",
    "fi": "v:w ks:x k:c t:d aa:a ää:ä ii:ij uu:u ä:e",
    "fr": "ai:oi i:y ê:es ô:os é:e v:u j:i",
    "it": "zi:ti v:u",
    "la": "v:u j:i ae:e",
    "nl": "ij:y aa:ae s:sch k:ck",
    "pt": "f:ph t:th i:y l:ll",
    "ru": "е:ѣ ии:іи ие:іе ия:ія ого:аго ф:ѳ",
    "sv": "v:w v:f ä:e k:ck t:dt",
}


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
        shown = [
            chance.choice(self._strangers.get((word.dictionary, word.tag), [word]))
            if word.is_labelled and word.tag != "NAME" and chance.random() < self._settings.swapped
            else word
            for word in sentence
        ]
        plain = [own.form if own.tag == "NAME" else own.lemma.replace("_", " ") or own.form for own in shown]
        language = sentence[0].dictionary.rpartition("-")[2]
        forms = worn([own.form for own in shown], plain, language, chance, self._settings)
        words = [word._replace(form=form) for word, form in zip(sentence, forms, strict=True)]
        return words, [own.lemma for own in shown]


def worn(
    forms: list[str], lemmas: list[str], language: str, chance: random.Random, settings: SimpleNamespace
) -> list[str]:
    """The words as a corpus might have them: as lemmas, in lower case, in old spelling or misread."""
    has_lemmas = chance.random() < (_LATIN_LEMMAS if language == "la" else _ALL_LEMMAS)
    words = [
        lemma if has_lemmas or chance.random() < settings.lemmatised else form
        for form, lemma in zip(forms, lemmas, strict=True)
    ]
    if chance.random() < _LOWER_CASE:
        words = [word.lower() for word in words]
    if chance.random() < _OLD:
        for usual, old in (pair.split(":") for pair in _OLD_SPELLINGS.get(language, "").split()):
            share = chance.choice((0, 0.3, 0.9))
            words = [word.replace(usual, old, 1) if chance.random() < share else word for word in words]
    return [_misread(word, chance) if chance.random() < settings.misread else word for word in words]


def _misread(form: str, chance: random.Random) -> str:
    """A longer word gets a wrong letter."""
    if len(form) <= 3:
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

"""Dictionaries' citations as sentences, of which one word has a label."""

import random
import re
from collections import defaultdict
from collections.abc import Iterable

import simplemma
from citations import Citation
from inventory import Inventory, Sense
from labelled import unmet_citations
from sentences import Sentence, Word, some

_FORM = re.compile(r"\w+(?:-\w+)*(?:'(?:s|t|ll|re|ve|d)\b|'(?=\w))?|[,.;:!?]")
_REACH = 14  # words to each side
_SENSES, _CITATIONS = 3, 2  # of a group, and of each of its senses


def groups(
    dictionary: str, cited: Iterable[Citation], left_out: set[str], inventory: Inventory, words: int
) -> list[list[Sentence]]:
    """So many words of citations. Each group has several senses of one lemma, to be learnt side by side."""
    found, chance = defaultdict(lambda: defaultdict(list)), random.Random(0)
    cited = list(cited)
    left_out = left_out | {own.lemma for own in unmet_citations(cited)}
    for own in chance.sample(cited, len(cited)):
        if own.definition and own.lemma not in left_out:
            found[own.lemma][own.sense].append(own)
    made = [group for senses in found.values() for group in _of_lemma(list(senses.values()))]
    chosen = some(made, words, chance, lambda group: sum(len(_sides(own)) for own in group))
    return [[_sentence(dictionary, own, inventory) for own in group] for group in chosen]


def _of_lemma(senses: list[list[Citation]]) -> Iterable[list[Citation]]:
    while len(senses := sorted(filter(None, senses), key=len, reverse=True)) > 1:
        yield [own for sense in senses[:_SENSES] for own in sense[:_CITATIONS]]
        senses[:_SENSES] = [sense[_CITATIONS:] for sense in senses[:_SENSES]]


def _sides(cited: Citation) -> list[str | None]:
    """The forms around the word, which stands as None."""
    before, after = _FORM.findall(cited.text[: cited.start + 1])[:-1], _FORM.findall(cited.text[cited.end :])
    return [*before[-_REACH:], None, *after[:_REACH]]


def _sentence(dictionary: str, cited: Citation, inventory: Inventory) -> Sentence:
    language = dictionary.rpartition("-")[2]
    definition = cited.definition if language == "la" else f"{cited.lemma}: {cited.definition}"
    sense = Sense(definition, language != "fr", cited.sense[0])
    number = inventory.number(dictionary, cited.lemma, cited.sense, sense)
    word = Word(cited.text[cited.start : cited.end], cited.lemma, cited.tag, number, dictionary=dictionary)
    return [
        Word(form, simplemma.lemmatize(form, language), dictionary=dictionary) if form else word
        for form in _sides(cited)
    ]

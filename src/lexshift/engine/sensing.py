"""Which uses show a word's senses: the model's sample, or the user's labels and example phrases."""

import numpy as np

from lexshift.corpus.corpus import Corpus
from lexshift.corpus.uses import Uses
from lexshift.engine.inventory import Inventory
from lexshift.errors import InputError
from lexshift.labels.examples import uses_in
from lexshift.labels.shares import Shares
from lexshift.labels.store import Annotations, normal_label
from lexshift.labels.summary import majority
from lexshift.senses.sensed import NONE, Sensed


def by_model(inventory: Inventory, annotations: Annotations, word: str) -> Sensed:
    """Senses that the user gave one name are one. A label that is a sense's name or number confirms it."""
    senses = inventory.of(word)
    parts = Shares.of_senses(senses, annotations).parts
    places = {number: place for place, part in enumerate(parts, 1) for number in part.numbers}
    labels = np.array([places.get(number, 0) for number in senses.numbers.tolist()])
    aliases = [[*map(str, part.numbers), part.name] for part in parts]
    meant = {NONE: 0} | {normal_label(text): at for at, own in enumerate(aliases, 1) for text in own}
    given = {spot: meant[label] for spot, label in labels_of(annotations, word).items() if label in meant}
    names, known = [part.label or part.name for part in parts], senses.uses.select(labels > 0)
    return Sensed(inventory.table(), word, names, known, labels[labels > 0], False, given, aliases)


def learnt(inventory: Inventory, annotations: Annotations, word: str) -> Sensed:
    """The senses are in the order of their names, so that a further label gives none another number."""
    corpus, labels = inventory.corpus, labels_of(annotations, word)
    examples = {
        spot: sense
        for phrase, sense in annotations.examples_of(word).items()
        for spot in uses_in(corpus, word, phrase)
    }
    known = {spot: label for spot, label in sorted((examples | labels).items()) if label != NONE}
    if not known:
        raise InputError(
            f"{word!r} has no labels to learn from. Label a few uses of each sense in a sheet from "
            f'`lexshift uses`, or give phrases, as in --word {word} --example "NAME=some phrase".'
        )
    numbers = {name: number for number, name in enumerate([NONE, *sorted(set(known.values()))])}
    periods, positions = np.array(list(known), np.int64).T
    uses, senses = (
        Uses(corpus.whole, periods.astype(np.int32), positions),
        np.array([*map(numbers.get, known.values())]),
    )
    given = {spot: numbers[label] for spot, label in labels.items()}
    return Sensed(inventory.table(), word, list(numbers)[1:], uses, senses, True, given)


def can_learn(corpus: Corpus, annotations: Annotations, word: str) -> bool:
    """Whether any of the word's examples and labels shows a sense in this corpus."""
    examples = (phrase for phrase, sense in annotations.examples_of(word).items() if sense != NONE)
    return any(uses_in(corpus, word, phrase) for phrase in examples) or any(
        label != NONE for label in labels_of(annotations, word).values()
    )


def labels_of(annotations: Annotations, word: str) -> dict[tuple[int, int], str]:
    """The label that most annotators gave, by the use's period and position."""
    if not (columns := annotations.labels_of(word)):
        return {}
    finder, ids = annotations.finder(word), {use for column in columns.values() for use in column}
    spots = zip(finder.concordance.uses.spots(), finder.ids, strict=True)
    return {spot: label for spot, use in spots if use in ids and (label := majority(use, columns))}

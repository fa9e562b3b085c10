"""Have the teachers read unlabelled sentences. Their vectors are the answers that the pupils aim at."""

import random
from collections import defaultdict
from pathlib import Path
from types import SimpleNamespace
from typing import NamedTuple

import regex
import simplemma
import texts
import torch
from network import Network
from packing import Packed, packed_passages
from teacher import DIMENSIONS
from torch import Tensor
from torch.nn.functional import normalize
from training import in_batches, kept, made_ahead, save

from lexshift.encoders.base import TAGS
from lexshift.encoders.passages import Passage
from lexshift.progress import progress

WORD = regex.compile(r"([\p{Han}\p{Hiragana}\p{Katakana}]{1,2}|[\p{L}\p{M}]+)")
"""A text that is split at it has its words at the odd places."""

_SHORTEST_STRANGER = 5  # letters; shorter words are mostly function words
_CHARACTERS_A_PIECE = 4
_SAMPLED_BATCHES = 4
_LEMMATISED = {"bg", "cs", "da", "de", "en", "es", "fi", "fr", "it", "la", "nb", "nl", "pl", "pt", "ru", "sv"}


class Example(NamedTuple):
    """A sentence whose words' answers begin at the row `first`."""

    language: str
    text: str
    first: int


class Reading(NamedTuple):
    """`lemmas` has each language's, for the words that differ from them."""

    examples: list[Example]
    lemmas: dict[str, dict[str, str]]


def in_batches_of_text(examples: list[Example], pieces: int) -> list[list[Example]]:
    return in_batches(examples, pieces * _CHARACTERS_A_PIECE, lambda own: len(own.text))


@torch.no_grad()
def write(name: str, data: Path, work: Path, settings: SimpleNamespace) -> None:
    """The folder `name` gets a file for each batch, with each word's unit vector and its classes' chances."""
    (folder := work / name).mkdir(exist_ok=True)
    reading = kept(work / f"{name}.pickle", lambda: _reading(data, settings))
    batches = in_batches_of_text(reading.examples, settings.batch_pieces)
    teachers = [
        Network(**own, numbers=settings.numbers, device=settings.device, tuning=work / f"{teacher}.npz")
        for teacher, own in settings.teachers.items()
    ]

    def prepared(number: int) -> list[Packed]:
        passages = [Passage(text, *w.span()) for _, text, _ in batches[number] for w in WORD.finditer(text)]
        return [packed_passages(teacher.tokeniser, passages) for teacher in teachers]

    def outputs(batch: list[Packed]) -> Tensor:
        return torch.stack(
            [teacher.outputs(own) for teacher, own in zip(teachers, batch, strict=True)], dim=1
        )

    sample = range(min(_SAMPLED_BATCHES, len(batches)))
    joined = kept(
        folder / "joining.pickle", lambda: _Joining(torch.cat([outputs(prepared(n)) for n in sample]))
    )
    left = [number for number in range(len(batches)) if not (folder / f"{number:06}.pt").exists()]
    with progress("Reading", len(left)) as advance:
        for number, batch in zip(left, made_ahead(prepared, left, settings.workers), strict=True):
            save(joined(outputs(batch)).half().cpu(), folder / f"{number:06}.pt")
            advance(1)


class _Joining:
    """The teachers' vectors are set side by side, and the main directions of a sample of them are kept."""

    def __init__(self, outputs: Tensor) -> None:
        vectors, tags = outputs.split([DIMENSIONS, len(TAGS)], dim=2)
        vectors = vectors[tags.softmax(dim=2).mean(dim=1).argmax(dim=1) < TAGS.index("NAME")]
        self._centres = vectors.mean(dim=0)
        vectors = normalize(vectors - self._centres, dim=2).flatten(1)
        self._axes = torch.linalg.eigh(vectors.T @ vectors).eigenvectors.flip(1)[:, :DIMENSIONS]

    def __call__(self, outputs: Tensor) -> Tensor:
        vectors, tags = outputs.split([DIMENSIONS, len(TAGS)], dim=2)
        vectors = normalize(normalize(vectors - self._centres, dim=2).flatten(1) @ self._axes)
        return torch.cat([vectors, tags.softmax(dim=2).mean(dim=1)], dim=1)


def _reading(data: Path, settings: SimpleNamespace) -> Reading:
    examples, forms, first = [], defaultdict(set), 0
    for language, text in _with_strangers(texts.chosen(data, settings.characters), settings):
        if words := WORD.findall(text):
            examples.append(Example(language, text, first))
            forms[language].update(words)
            first += len(words)
    lemmas = {
        language: {
            form: lemma for form in sorted(own) if (lemma := simplemma.lemmatize(form, language)) != form
        }
        for language, own in forms.items()
        if language in _LEMMATISED
    }
    return Reading(examples, lemmas)


def _with_strangers(found: list[tuple[str, str]], settings: SimpleNamespace) -> list[tuple[str, str]]:
    """Some words give their places to others with the same ending, to show how a new sense looks."""
    strangers, chance = defaultdict(list), random.Random(settings.seed)
    for language, text in found:
        for word in WORD.findall(text):
            if len(word) >= _SHORTEST_STRANGER:
                strangers[language, word[-1], word.islower()].append(word)

    def shown(language: str, word: str) -> str:
        is_swapped = len(word) >= _SHORTEST_STRANGER and chance.random() < settings.strangers
        return chance.choice(strangers[language, word[-1], word.islower()]) if is_swapped else word

    return [(own, WORD.sub(lambda word, own=own: shown(own, word[0]), text)) for own, text in found]

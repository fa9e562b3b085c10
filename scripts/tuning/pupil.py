"""Tune an encoder that ships, so that it gives the words of unlabelled text the teachers' vectors."""

import random
from collections import Counter
from pathlib import Path
from types import SimpleNamespace
from typing import NamedTuple

import simplemma
import torch
from answers import WORD
from network import Network
from noise import misread
from teacher import DIMENSIONS
from torch import Tensor
from torch.nn.functional import cross_entropy, normalize
from training import in_batches, report, starting_weights, train

from lexshift.encoders.base import TAGS
from lexshift.encoders.passages import Passage

_AMPLE = 30  # uses; those of a commoner word count less
_OF_CLASS = {"NAME": 0.3, "OTHER": 0.03}
_VECTOR_WEIGHT, _TAG_WEIGHT = 8, 0.5
_STARTING_BATCHES = 60
_CHARACTERS_A_PIECE = 4
_LEMMATISED = {"bg", "da", "de", "en", "es", "fi", "fr", "it", "la", "nl", "pt", "ru", "sv"}
_ALL_LEMMAS, _LATIN_LEMMAS, _LOWER_CASE, _OLD = 0.06, 0.5, 0.1, 0.15  # shares of the sentences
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


class Example(NamedTuple):
    """A sentence whose words' aims begin at the row `first`."""

    language: str
    text: str
    first: int


class Imitation(torch.nn.Module):
    """The loss of each batch. The pupil is shown a worse copy of a sentence than the teachers were."""

    def __init__(self, network: Network, work: Path, settings: SimpleNamespace) -> None:
        super().__init__()
        self._network, self._settings, chance = network, settings, random.Random(settings.seed)
        sources, self._aims, self._tags = _answers([work / name for name in settings.answers])
        self._weights = _weights([own for source in sources for own in source], self._tags)
        self.batches = []
        for _ in range(settings.passes):
            sized = zip(sources, settings.answers.values(), strict=True)
            met = [own for source, share in sized for own in chance.sample(source, int(share * len(source)))]
            most = settings.batch_pieces * _CHARACTERS_A_PIECE
            self.batches += in_batches(chance.sample(met, len(met)), most, lambda own: len(own.text))[:-1]
        size = network.config["hidden_size"]
        self.vectors, self.tagger = torch.nn.Linear(size, DIMENSIONS), torch.nn.Linear(size, len(TAGS))

    @property
    def head(self) -> dict[str, Tensor]:
        parts = self.vectors, self.tagger
        return {
            f"head.{name}": torch.cat([getattr(own, name) for own in parts]) for name in ("weight", "bias")
        }

    @torch.no_grad()
    def start(self) -> None:
        """Begin the head as the ridge regression of the answers on the states."""
        found = map(self._states, range(len(self.batches))[-_STARTING_BATCHES:])
        states, rows = map(torch.cat, zip(*found, strict=True))
        for own, aims in ((self.vectors, self._aims), (self.tagger, self._tags)):
            own.weight.copy_(starting_weights(states, aims[rows].float(), ridge=0.3))
            own.bias.copy_(-own.weight @ states.mean(dim=0))

    def forward(self, step: int) -> dict[str, Tensor]:
        states, rows = self._states(step)
        weights = self._weights[rows].clamp(min=self._settings.least_weight)
        cosines = (normalize(self.vectors(states)) * self._aims[rows]).sum(dim=1)
        return {
            "vectors": _VECTOR_WEIGHT * (1 - cosines) @ weights / weights.sum(),
            "tags": _TAG_WEIGHT * cross_entropy(self.tagger(states), self._tags[rows].float()),
        }

    def _states(self, step: int) -> tuple[Tensor, Tensor]:
        """The last layer for some of the batch's words, by their weights, and the rows of their aims."""
        passages, rows, chance = [], [], random.Random(f"{self._settings.seed} {step}")
        for example in self.batches[step]:
            parts = WORD.split(example.text)
            parts[1::2] = _worn(parts[1::2], example.language, chance, self._settings)
            text, start = "".join(parts), 0
            for at, part in enumerate(parts):
                row = example.first + at // 2
                if at % 2 and chance.random() * self._settings.least_weight < self._weights[row]:
                    passages.append(Passage(text, start, start + len(part)))
                    rows.append(row)
                start += len(part)
        return self._network.words(passages), torch.tensor(rows)


def tune(name: str, work: Path, settings: SimpleNamespace) -> None:
    torch.manual_seed(settings.seed)
    network = Network(**settings.network, numbers=settings.numbers)
    network.thaw(settings.frozen, settings.rank, work / f"{settings.start}.npz")
    lesson = Imitation(network, work, settings)
    train(lesson, network, len(lesson.batches), settings, work / f"{name}-layers.pt")
    network.write(file := work / f"{name}.npz", lesson.head)
    report({"megabytes": file.stat().st_size / 1e6})


def _answers(folders: list[Path]) -> tuple[list[list[Example]], Tensor, Tensor]:
    """Each folder's sentences, and for all their words a unit vector and the chances of the classes.

    Where several teachers have read a text, their vectors are joined, and the main directions are kept.
    """
    sources, outputs, first = [], [], 0
    for folder in folders:
        sources.append([])
        for sentences, own in map(torch.load, sorted(folder.glob("*.pt"))):
            outputs.append(own)
            for language, text in sentences:
                sources[-1].append(Example(language, text, first))
                first += len(WORD.findall(text))
    teachers = min(own.shape[1] for own in outputs)
    outputs = torch.cat([own[:, :teachers] for own in outputs])
    vectors, tags = outputs.split([DIMENSIONS, len(TAGS)], dim=2)
    tags = tags.float().softmax(dim=2).mean(dim=1)
    is_content = tags.argmax(dim=1) < TAGS.index("NAME")
    vectors = normalize(vectors.float() - vectors[is_content].float().mean(dim=0), dim=2).flatten(1)
    axes = torch.linalg.eigh(vectors[is_content].T @ vectors[is_content]).eigenvectors.flip(1)[:, :DIMENSIONS]
    return sources, normalize(vectors @ axes).half(), tags.half()


def _weights(examples: list[Example], tags: Tensor) -> Tensor:
    """What each use teaches: less if its word is common, a name or a function word."""
    words = [(own.language, word.lower()) for own in examples for word in WORD.findall(own.text)]
    counts, of_class = Counter(words), torch.tensor([_OF_CLASS.get(tag, 1.0) for tag in TAGS])
    return (_AMPLE / torch.tensor([counts[word] for word in words])).sqrt().clamp(max=1) * (
        tags.float() @ of_class
    )


def _worn(words: list[str], language: str, chance: random.Random, settings: SimpleNamespace) -> list[str]:
    """The words as a corpus might have them: as lemmas, in lower case, in old spelling or misread."""
    if language in _LEMMATISED and chance.random() < (_LATIN_LEMMAS if language == "la" else _ALL_LEMMAS):
        words = [simplemma.lemmatize(word, language) for word in words]
    if chance.random() < _LOWER_CASE:
        words = [word.lower() for word in words]
    if chance.random() < _OLD:
        for usual, old in (pair.split(":") for pair in _OLD_SPELLINGS.get(language, "").split()):
            share = chance.choice((0, 0.3, 0.9))
            words = [word.replace(usual, old, 1) if chance.random() < share else word for word in words]
    return [misread(word, chance, settings.misread) for word in words]

"""Tune an encoder that ships, so that it gives the words of unlabelled text the teachers' vectors."""

import random
from itertools import accumulate
from pathlib import Path
from types import SimpleNamespace
from typing import NamedTuple

import numpy as np
import torch
from answers import WORD, in_batches_of_text
from network import Network
from noise import worn
from packing import Packed, packed_passages
from teacher import DIMENSIONS
from torch import Tensor
from torch.nn.functional import cross_entropy, normalize
from training import load, report, starting_batches, starting_weights, train

from lexshift.encoders.base import TAGS
from lexshift.encoders.passages import Passage

_OF_CLASS = {"NAME": 0.3, "OTHER": 0.1}  # what a word of this class teaches, where others teach 1
_VECTOR_WEIGHT, _DIFFERENCE_WEIGHT, _TAG_WEIGHT = 4, 8, 0.5
_STARTING_PIECES = 60_000


class Batch(NamedTuple):
    """`rows` has where each word's answers are, and `lemmas` a number that the uses of one lemma share."""

    texts: Packed
    context_depth: int
    rows: np.ndarray
    lemmas: np.ndarray


class Imitation(torch.nn.Module):
    """The loss of each batch. The pupil is shown a worse copy of a sentence than the teachers were."""

    def __init__(self, network: Network, work: Path, settings: SimpleNamespace) -> None:
        super().__init__()
        self._network, self._settings, chance = network, settings, random.Random(settings.seed)
        examples, self._lemmas = load(work / f"{settings.answers}.pickle")
        files = sorted((work / settings.answers).glob("*.pt"))
        self._answers = torch.cat([torch.load(file, map_location=network.device) for file in files])
        self._of_class = torch.tensor([_OF_CLASS.get(tag, 1.0) for tag in TAGS], device=network.device)
        examples = [own for own in examples for _ in range(settings.repeated.get(own.language, 1))]
        self.batches = []
        while len(self.batches) < settings.steps:
            chance.shuffle(examples)
            self.batches += in_batches_of_text(examples, settings.batch_pieces)[:-1]
        del self.batches[settings.steps :]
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
        batches = starting_batches(self, _STARTING_PIECES, self._settings)
        states = torch.cat([self._network(own.texts, own.context_depth) for own in batches])
        answers = self._answers_at(np.concatenate([own.rows for own in batches]))
        for own, aims in zip((self.vectors, self.tagger), answers, strict=True):
            own.weight.copy_(starting_weights(states, aims, ridge=0.3))
            own.bias.copy_(-own.weight @ states.mean(dim=0))

    def batch(self, step: int) -> Batch:
        passages, rows, lemmas, numbers = [], [], [], {}
        chance = random.Random(f"{self._settings.seed} {step}")
        for language, text, first in self.batches[step]:
            parts, known = WORD.split(text), self._lemmas.get(language, {})
            own = [known.get(form, form) for form in parts[1::2]]
            parts[1::2] = worn(parts[1::2], own, language, chance, self._settings)
            shown, ends = "".join(parts), list(accumulate(map(len, parts)))
            passages += [Passage(shown, *span) for span in zip(ends[:-1:2], ends[1::2], strict=True)]
            rows += range(first, first + len(own))
            lemmas += [numbers.setdefault((language, lemma), len(numbers)) for lemma in own]
        texts = packed_passages(self._network.tokeniser, passages)
        return Batch(texts, chance.choice(self._settings.context_depths), np.array(rows), np.array(lemmas))

    def forward(self, batch: Batch, _: int) -> dict[str, Tensor]:
        """A use counts less if its lemma is common.

        Most of a vector tells which word it is, but lexshift compares the uses of one word. So an error that
        all of a lemma's uses share counts less than one in which they differ.
        """
        states, (aims, tags) = self._network(batch.texts, batch.context_depth), self._answers_at(batch.rows)
        lemmas, counts = (
            torch.as_tensor(own, device=states.device)
            for own in (batch.lemmas, np.bincount(batch.lemmas)[batch.lemmas])
        )
        errors, weights = normalize(self.vectors(states)) - aims, tags @ self._of_class / counts.sqrt()
        shared = (
            torch.zeros_like(errors).index_add(0, lemmas, errors).index_select(0, lemmas) / counts[:, None]
        )
        differences = (errors - shared).square().sum(dim=1) * counts / (counts - 1).clamp(min=1)
        return {
            "vectors": _VECTOR_WEIGHT * errors.square().sum(dim=1) @ weights / weights.sum(),
            "differences": _DIFFERENCE_WEIGHT * differences @ weights / (weights * (counts > 1)).sum(),
            "tags": _TAG_WEIGHT * cross_entropy(self.tagger(states), tags),
        }

    def _answers_at(self, rows: np.ndarray) -> tuple[Tensor, ...]:
        return self._answers[rows].float().split([DIMENSIONS, len(TAGS)], dim=1)


def tune(name: str, _: Path, work: Path, settings: SimpleNamespace) -> None:
    torch.manual_seed(settings.seed)
    network = Network(**settings.network, numbers=settings.numbers, device=settings.device)
    network.thaw(settings.frozen, settings.rank, settings.start and work / f"{settings.start}.npz")
    lesson = Imitation(network, work, settings)
    train(lesson, network, settings, work / f"{name}-layers.pt")
    network.write(file := work / f"{name}.npz", lesson.head)
    report({"megabytes": file.stat().st_size / 1e6})

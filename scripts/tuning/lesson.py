"""What a teacher learns: that a use lies near its sense's definition and its sense's other uses."""

import random
from types import SimpleNamespace
from typing import NamedTuple

import numpy as np
import torch
from definitions import Definitions
from inventory import Inventory
from likeness import Comparisons, Pairs
from network import Network
from noise import Noise, written
from packing import Packed, packed_passages
from sentences import Sentence, Word, sense_weights
from torch import Tensor
from torch.nn.functional import cross_entropy, normalize
from training import in_batches, starting_batches, starting_weights

from lexshift.encoders.base import TAGS
from lexshift.encoders.passages import Passage

_SHARPNESS = 20
_HEAD_SCALE = 4  # a large head moves slowly, and one that moves fast learns the tuning's own words
_SWAPPED_WEIGHT, _TAG_WEIGHT, _AMONG_ALL_WEIGHT = 0.25, 0.3, 0.2
_UNLABELLED_TAGGED, _UNTAGGED = 0.1, -100
_STARTING_PIECES = 40_000
_PIECES_A_WORD = 1.4


class Choices(NamedTuple):
    """The uses at `rows` have definitions, and `right` has the place of each one's in `senses`.

    `rivals` pairs places in `rows` with the places of all their lemmas' senses.
    """

    rows: np.ndarray
    senses: np.ndarray
    right: np.ndarray
    rivals: np.ndarray


class Batch(NamedTuple):
    texts: Packed
    weights: np.ndarray
    tags: np.ndarray
    comparisons: Comparisons
    choices: Choices


class Lesson(torch.nn.Module):
    """The loss of each batch of these sentences, with the small maps that only the tuning needs.

    The sentences of a group are met together.
    """

    def __init__(
        self,
        network: Network,
        groups: list[list[Sentence]],
        inventory: Inventory,
        definitions: Definitions,
        settings: SimpleNamespace,
    ) -> None:
        super().__init__()
        self._network, self._inventory, self._settings = network, inventory, settings
        sentences, chance = [own for group in groups for own in group], random.Random(settings.seed)
        self._weights, self._noise = sense_weights(sentences, inventory), Noise(sentences, settings)
        passes = (chance.sample(groups, len(groups)) for _ in range(settings.passes))
        met = (sentence for own in passes for group in own for sentence in group)
        self.batches = in_batches(met, settings.batch_pieces, lambda own: _PIECES_A_WORD * len(own) + 2)[:-1]
        size = network.config["hidden_size"]
        sizes = {"definitions": len(definitions.change), "pairs": size}
        self.maps = torch.nn.ModuleDict({name: torch.nn.Linear(size, own) for name, own in sizes.items()})
        labelled = (word for words in sentences for word in words if word.is_labelled)
        self.pairs = Pairs(inventory, labelled, size, memory=len(self.batches) // (2 * settings.passes))
        self.definitions, self.tagger = definitions, torch.nn.Linear(size, len(TAGS))

    @torch.no_grad()
    def start(self) -> None:
        """Begin the map to the definitions as their ridge regression on the untuned states."""
        batches = starting_batches(self, _STARTING_PIECES, self._settings)
        states = torch.cat([self._network(own.texts)[own.choices.rows] for own in batches])
        senses = np.concatenate([own.choices.senses[own.choices.right] for own in batches])
        aims = self.definitions(torch.as_tensor(senses, device=states.device))
        self.maps["definitions"].weight.copy_(starting_weights(states, aims, ridge=0.5))
        scales = (states.std(0).median() / states.std(0)).clamp(max=2)  # some dimensions may be 0
        self.maps["pairs"].weight.copy_(torch.diag(_HEAD_SCALE * scales))
        for own in (*self.maps.values(), self.tagger):
            own.bias.copy_(-own.weight @ states.mean(dim=0))

    def batch(self, step: int) -> Batch:
        """The labelled words and a few others. A use is a word, and the lemma that was shown in its place."""
        passages, uses, chance = [], [], random.Random(f"{self._settings.seed} {step}")
        for words, lemmas in (self._noise(sentence, chance) for sentence in self.batches[step]):
            text, places = written(words)
            for word, lemma, place in zip(words, lemmas, places, strict=True):
                if word.is_labelled or (word.tag and chance.random() < _UNLABELLED_TAGGED):
                    passages.append(Passage(text, *place))
                    uses.append((word, lemma))
        weights = [
            self._weights.get(w.label, 0) if lemma == w.lemma else _SWAPPED_WEIGHT for w, lemma in uses
        ]
        return Batch(
            packed_passages(self._network.tokeniser, passages),
            np.float32(weights),
            np.array([TAGS.index(word.tag) if word.tag else _UNTAGGED for word, _ in uses]),
            self.pairs.comparisons(uses, step),
            self._choices(uses),
        )

    def forward(self, batch: Batch, step: int) -> dict[str, Tensor]:
        states = self._network(batch.texts)
        weights, tags = (torch.as_tensor(own, device=states.device) for own in (batch.weights, batch.tags))
        vectors = normalize(self.maps["pairs"](states))
        return {
            "pairs": self._settings.pair_weight * self.pairs(vectors, batch.comparisons, weights, step),
            "tags": _TAG_WEIGHT * cross_entropy(self.tagger(states), tags, ignore_index=_UNTAGGED),
            **self._of_definitions(states, batch.choices, weights),
        }

    def _choices(self, uses: list[tuple[Word, str]]) -> Choices:
        columns, rows, right, rivals = {}, [], [], []
        for row, (word, lemma) in enumerate(uses):
            if word.sense is not None:
                senses = word.sense, *self._inventory.of.get((word.dictionary, lemma), ())
                rivals += [(len(rows), columns.setdefault(sense, len(columns))) for sense in senses]
                rows.append(row)
                right.append(columns[word.sense])
        return Choices(*map(np.array, (rows, list(columns), right, rivals)))

    def _of_definitions(self, states: Tensor, choices: Choices, weights: Tensor) -> dict[str, Tensor]:
        rows, senses, right, rivals = (torch.as_tensor(own, device=states.device) for own in choices)
        vectors, aims = (
            normalize(self.maps["definitions"](states.index_select(0, rows))),
            self.definitions(senses),
        )
        logits = _SHARPNESS * vectors @ aims.T
        is_rival = torch.zeros_like(logits, dtype=torch.bool)
        is_rival[rivals[:, 0], rivals[:, 1]] = True
        losses = {
            "among_own": cross_entropy(logits.masked_fill(~is_rival, -1e4), right, reduction="none"),
            "among_all": _AMONG_ALL_WEIGHT * cross_entropy(logits, right, reduction="none"),
            # The definitions are held still here, or they would all drift to one point.
            "distance": 1 - (vectors * aims.detach()[right]).sum(dim=1),
        }
        return {name: values @ weights[rows] / weights[rows].sum() for name, values in losses.items()}

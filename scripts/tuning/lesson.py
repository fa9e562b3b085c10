"""What the teacher learns: that a use lies near its sense's definition and its sense's other uses."""

import random
from types import SimpleNamespace

import torch
from definitions import Definitions
from inventory import Inventory
from likeness import Pairs
from network import Network
from noise import Noise, written
from sentences import Sentence, sense_weights
from torch import Tensor
from torch.nn.functional import cross_entropy, normalize
from training import in_batches, starting_weights

from lexshift.encoders.base import TAGS
from lexshift.encoders.passages import Passage

_SHARPNESS = 20
_HEAD_SCALE = 4  # a large head moves slowly, and one that moves fast learns the tuning's own words
_SWAPPED_WEIGHT, _TAG_WEIGHT, _PAIR_WEIGHT = 0.25, 0.3, 3
_UNLABELLED_TAGGED = 0.1
_STARTING_BATCHES = 40
_PIECES_A_WORD = 1.4


class Lesson(torch.nn.Module):
    """The loss of each batch of these sentences, with the small maps that only the tuning needs."""

    def __init__(
        self,
        network: Network,
        sentences: list[Sentence],
        inventory: Inventory,
        definitions: Definitions,
        settings: SimpleNamespace,
    ) -> None:
        super().__init__()
        self._network, self._inventory, self._seed = network, inventory, settings.seed
        self._weights, self._noise = sense_weights(sentences, inventory), Noise(sentences, settings)
        self.batches = in_batches(sentences, settings.batch_pieces, lambda own: _PIECES_A_WORD * len(own) + 2)
        size = network.config["hidden_size"]
        sizes = {"definitions": len(definitions.change), "pairs": size}
        self.maps = torch.nn.ModuleDict({name: torch.nn.Linear(size, own) for name, own in sizes.items()})
        self.definitions, self.pairs = definitions, Pairs(inventory)
        self.tagger = torch.nn.Linear(size, len(TAGS))

    @torch.no_grad()
    def start(self) -> None:
        """Begin the map to the definitions as their ridge regression on the untuned states."""
        found = [self._states(step) for step in range(len(self.batches))[-_STARTING_BATCHES:]]
        states, words = torch.cat([own for own, _ in found]), [word for _, own in found for word, _ in own]
        rows = [row for row, word in enumerate(words) if word.sense is not None]
        aims = self.definitions(torch.tensor([words[row].sense for row in rows]))
        self.maps["definitions"].weight.copy_(starting_weights(states[rows], aims, ridge=0.5))
        scales = (states.std(0).median() / states.std(0)).clamp(max=2)  # some dimensions may be 0
        self.maps["pairs"].weight.copy_(torch.diag(_HEAD_SCALE * scales))
        for own in (*self.maps.values(), self.tagger):
            own.bias.copy_(-own.weight @ states.mean(dim=0))

    def forward(self, step: int) -> dict[str, Tensor]:
        states, uses = self._states(step)
        weights = torch.tensor(
            [self._weights.get(w.label, 0.0) if lemma == w.lemma else _SWAPPED_WEIGHT for w, lemma in uses]
        )
        losses = {"pairs": _PAIR_WEIGHT * self.pairs(normalize(self.maps["pairs"](states)), uses, weights)}
        if tagged := [row for row, (word, _) in enumerate(uses) if word.tag]:
            tags = torch.tensor([TAGS.index(uses[row][0].tag) for row in tagged])
            losses["tags"] = _TAG_WEIGHT * cross_entropy(self.tagger(states[tagged]), tags)
        if defined := [row for row, (word, _) in enumerate(uses) if word.sense is not None]:
            losses |= self._of_definitions(states[defined], [uses[row] for row in defined], weights[defined])
        return losses

    def _states(self, step: int) -> tuple[Tensor, list]:
        """The last layer for the labelled words and a few others, and each with the lemma that was shown."""
        passages, uses, chance = [], [], random.Random(f"{self._seed} {step}")
        for words, lemmas in (self._noise(sentence, chance) for sentence in self.batches[step]):
            text, places = written(words)
            own = [
                at
                for at, word in enumerate(words)
                if word.is_labelled or (word.tag and chance.random() < _UNLABELLED_TAGGED)
            ]
            passages += [Passage(text, *places[at]) for at in own]
            uses += [(words[at], lemmas[at]) for at in own]
        return self._network.words(passages), uses

    def _of_definitions(self, states: Tensor, uses: list, weights: Tensor) -> dict[str, Tensor]:
        vectors = normalize(self.maps["definitions"](states))
        choices = [
            {word.sense, *self._inventory.of.get((word.dictionary, lemma), ())} for word, lemma in uses
        ]
        columns = {sense: column for column, sense in enumerate(sorted(set().union(*choices)))}
        is_choice = torch.zeros(len(uses), len(columns), dtype=torch.bool)
        for row, own in enumerate(choices):
            is_choice[row, [columns[sense] for sense in own]] = True
        right = torch.tensor([columns[word.sense] for word, _ in uses])
        aims = self.definitions(torch.tensor(list(columns)))
        logits = _SHARPNESS * vectors @ aims.T
        losses = {
            "among_own": cross_entropy(logits.masked_fill(~is_choice, -1e4), right, reduction="none"),
            "among_all": 0.3 * cross_entropy(logits, right, reduction="none"),
            # The definitions are held still here, or they would all drift to one point.
            "distance": 1 - (vectors * aims[right].detach()).sum(dim=1),
        }
        return {name: values @ weights / weights.sum() for name, values in losses.items()}

"""Tune the network's layers, so that a use lies near its sense's definition and its sense's other uses."""

import random
import time
from collections.abc import Callable
from pathlib import Path
from types import SimpleNamespace

import torch
from definitions import Definitions
from network import Network
from noise import Noise, written
from pairs import Pairs
from sentences import Sentence
from torch import Tensor
from torch.nn.functional import cross_entropy, normalize
from wordnet import WordNet

from lexshift.encoders.base import TAGS
from lexshift.encoders.passages import Passage
from lexshift.progress import progress

_SHARPNESS = 20
_HEAD_SCALE = 4  # a large head moves slowly, and one that moves fast learns the tuning's own words
_SWAPPED_WEIGHT, _TAG_WEIGHT, _PAIR_WEIGHT, _TEACHER_WEIGHT = 0.25, 0.3, 3, 8
_FEWEST_TAUGHT = 30  # in a batch; fewer words must not weigh as much as many
_UNLABELLED_TAGGED = 0.1
_WARMING, _COOLING = 0.04, 0.7  # shares of the steps
_STEPS_A_CHECKPOINT = 50
_PIECES_A_WORD = 1.25


class Lesson(torch.nn.Module):
    """The loss of a batch of sentences, with the small maps that only the tuning needs."""

    def __init__(
        self, network: Network, definitions: Definitions, wordnet: WordNet, weights: dict, taught: Tensor
    ) -> None:
        super().__init__()
        self._network, self._wordnet, self._weights, self._taught = network, wordnet, weights, taught
        size = network.config["hidden_size"]
        sizes = {"definitions": len(definitions.change), "pairs": size, "teacher": taught.shape[1]}
        self.maps = torch.nn.ModuleDict({name: torch.nn.Linear(size, own) for name, own in sizes.items()})
        self.definitions, self.pairs, self.tagger = definitions, Pairs(), torch.nn.Linear(size, len(TAGS))

    def states(self, shown: list[tuple[Sentence, list[str]]], chance: random.Random) -> tuple[Tensor, list]:
        """The last layer for the words with an aim and a few others, and each with the lemma shown."""
        passages, uses = [], []
        for words, lemmas in shown:
            text, places = written(words)
            own = [
                at
                for at, word in enumerate(words)
                if word.is_labelled
                or word.taught is not None
                or (word.tag and chance.random() < _UNLABELLED_TAGGED)
            ]
            passages += [Passage(text, *places[at]) for at in own]
            uses += [(words[at], lemmas[at]) for at in own]
        return self._network.words(passages), uses

    @torch.no_grad()
    def start(self, batches: list[list[Sentence]]) -> None:
        """Begin each map as the ridge regression of its aims on the untuned states."""
        found = [self.states([(s, [w.lemma for w in s]) for s in own], random.Random(0)) for own in batches]
        states, words = torch.cat([own for own, _ in found]), [word for _, own in found for word, _ in own]
        for name, field, aims in (
            ("definitions", "sense", self.definitions),
            ("teacher", "taught", self._aims),
        ):
            if rows := [row for row, word in enumerate(words) if getattr(word, field) is not None]:
                centred = states[rows] - states[rows].mean(dim=0)
                spread = centred.T @ centred
                ridge = 0.5 * spread.diagonal().median() * torch.eye(len(spread))
                own = aims(torch.tensor([getattr(words[row], field) for row in rows]))
                weight = torch.linalg.solve(spread + ridge, centred.T @ own).T
                self.maps[name].weight.copy_(weight / weight.std() * 0.05)  # a scale that suits the rate
        scales = (states.std(0).median() / states.std(0)).clamp(max=2)  # some dimensions may be 0
        self.maps["pairs"].weight.copy_(torch.diag(_HEAD_SCALE * scales))
        for own in (*self.maps.values(), self.tagger):
            own.bias.copy_(-own.weight @ states.mean(dim=0))

    def forward(self, shown: list[tuple[Sentence, list[str]]], chance: random.Random) -> dict[str, Tensor]:
        states, uses = self.states(shown, chance)
        tags = cross_entropy(self.tagger(states), torch.tensor([TAGS.index(word.tag) for word, _ in uses]))
        weights = torch.tensor(
            [self._weights.get(w.label, 0.0) if lemma == w.lemma else _SWAPPED_WEIGHT for w, lemma in uses]
        )
        losses = {"tags": _TAG_WEIGHT * tags}
        losses["pairs"] = _PAIR_WEIGHT * self.pairs(normalize(self.maps["pairs"](states)), uses, weights)
        if defined := [row for row, (word, _) in enumerate(uses) if word.sense is not None]:
            losses |= self._of_definitions(states[defined], [uses[row] for row in defined], weights[defined])
        if taught := [row for row, (word, _) in enumerate(uses) if word.taught is not None]:
            aims = self._aims(torch.tensor([uses[row][0].taught for row in taught]))
            cosines = (normalize(self.maps["teacher"](states[taught])) * aims).sum(dim=1)
            losses["teacher"] = _TEACHER_WEIGHT * (1 - cosines).sum() / max(len(taught), _FEWEST_TAUGHT)
        return losses

    def _aims(self, rows: Tensor) -> Tensor:
        return self._taught[rows].float()

    def _of_definitions(self, states: Tensor, uses: list, weights: Tensor) -> dict[str, Tensor]:
        vectors = normalize(self.maps["definitions"](states))
        choices = [{word.sense, *self._wordnet.senses.get(lemma, ())} for word, lemma in uses]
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


def batches_of(sentences: list[Sentence], settings: SimpleNamespace) -> list[list[Sentence]]:
    batches, room = [], 0.0
    for sentence in sentences:
        if room <= 0:
            batches.append([])
            room = settings.batch_pieces
        batches[-1].append(sentence)
        room -= _PIECES_A_WORD * len(sentence) + 2
    return batches


def train(
    lesson: Lesson,
    network: Network,
    sentences: list[Sentence],
    settings: SimpleNamespace,
    checkpoint: Path,
    report: Callable[[dict[str, float], int], None],
) -> None:
    """It goes on from the checkpoint if there is one, with the batches that it would have had."""
    batches, noise = batches_of(sentences, settings), Noise(sentences, settings)
    groups = [(network.changes.values(), settings.rate), (lesson.parameters(), settings.head_rate)]
    optimiser = torch.optim.AdamW(
        [{"params": list(own), "lr": rate} for own, rate in groups],
        betas=(0.9, 0.98),
        weight_decay=0,
        fused=True,
    )
    done, seconds, recent = 0, 0.0, []
    if checkpoint.exists():
        saved = restore(network, checkpoint)
        lesson.load_state_dict(saved["lesson"])
        optimiser.load_state_dict(saved["optimiser"])
        done, seconds = saved["step"], saved["seconds"]
    else:
        lesson.start(batches[-40:])
    began = time.process_time() - seconds
    with progress("Tuning the layers", len(batches) - done) as advance:
        for step, batch in enumerate(batches[done:], done + 1):
            share = step / len(batches)
            for group, (_, rate) in zip(optimiser.param_groups, groups, strict=True):
                group["lr"] = rate * min(share / _WARMING, 1, (1 - share) / _COOLING + 0.01)
            chance = random.Random(f"{settings.seed} {step}")
            losses = lesson([noise(sentence, chance) for sentence in batch], chance)
            optimiser.zero_grad()
            sum(losses.values()).backward()
            torch.nn.utils.clip_grad_norm_(network.changes.values(), 1, error_if_nonfinite=True)
            optimiser.step()
            recent.append({name: loss.item() for name, loss in losses.items()})
            if step % _STEPS_A_CHECKPOINT == 0 or step == len(batches):
                seconds = time.process_time() - began
                parts = {
                    "changes": network.changes,
                    "lesson": lesson.state_dict(),
                    "optimiser": optimiser.state_dict(),
                }
                torch.save(parts | {"step": step, "seconds": seconds}, checkpoint.with_suffix(".part"))
                checkpoint.with_suffix(".part").replace(checkpoint)
                means = {f"loss_{name}": sum(r.get(name, 0) for r in recent) / len(recent) for name in losses}
                report(means | {"cpu_seconds": seconds, "share_done": share}, step)
                recent = []
            advance(1)


@torch.no_grad()
def restore(network: Network, checkpoint: Path) -> dict:
    saved = torch.load(checkpoint, weights_only=True)
    for name, values in saved["changes"].items():
        network.changes[name].copy_(values)
    return saved

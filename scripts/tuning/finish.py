"""Make one small head of what the tuning learnt, and write the encoder's file."""

from collections.abc import Callable
from pathlib import Path

import numpy as np
import torch
from layers import Lesson
from network import Network
from noise import passages_of
from sentences import Sentence

from lexshift.encoders.passages import Passage
from lexshift.encoders.tuning import tuned_weights, write_tuning

_DIM = 128


@torch.no_grad()
def write_encoder(file: Path, lesson: Lesson, network: Network, base: Network, some: list[Sentence]) -> None:
    """The head joins the maps for pairs and for definitions, and keeps the main directions of some uses.

    Its last outputs are the classes of words.
    """
    passages, words = passages_of(some)
    states = network.states([own for own, word in zip(passages, words, strict=True) if word.is_labelled])
    centre = states.mean(dim=0)
    centred, maps = states - centre, (lesson.head.weight, lesson.map.weight)
    joined = torch.cat([own / (centred @ own.T).norm(dim=1).mean() for own in maps])
    weight = torch.linalg.svd(centred @ joined.T, full_matrices=False).Vh[:_DIM] @ joined
    head = {
        "head.weight": torch.cat([weight, lesson.tagger.weight]),
        "head.bias": torch.cat([-weight @ centre, lesson.tagger.bias]),
    }
    write_tuning(file, _arrays(base.weights), _arrays(network.tuned | head))


def reader(file: Path, base: Network) -> Callable[[list[Passage]], np.ndarray]:
    """The function that gives the head's outputs, with the weights as the file has rounded them."""
    weights = tuned_weights(file, _arrays(base.weights))
    base.weights = {name: torch.from_numpy(values) for name, values in weights.items()}
    return lambda passages: base.states(passages).numpy() @ weights["head.weight"].T + weights["head.bias"]


def _arrays(weights: dict[str, torch.Tensor]) -> dict[str, np.ndarray]:
    return {name: values.detach().numpy() for name, values in weights.items()}

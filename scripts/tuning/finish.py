"""Make one small head of what the tuning learnt, and write the encoder's file."""

from pathlib import Path
from types import SimpleNamespace

import numpy as np
import torch
from layers import Lesson
from network import Network
from noise import passages_of
from sentences import Sentence

from lexshift.encoders.tuning import write_tuning

_DIM = 128


@torch.no_grad()
def write_encoder(
    file: Path, lesson: Lesson, network: Network, some: list[Sentence], settings: SimpleNamespace
) -> None:
    """The head joins the lesson's maps in the settings' shares, and keeps the main directions of some uses.

    Its last outputs are the classes of words.
    """
    labelled = [passage for passage, word in zip(*passages_of(some), strict=True) if word.is_labelled]
    states = network.states(labelled, settings.window)
    centre = states.mean(dim=0)
    centred, maps = states - centre, [(lesson.maps[name].weight, own) for name, own in settings.head.items()]
    joined = torch.cat([own * share**0.5 / (centred @ own.T).norm(dim=1).mean() for own, share in maps])
    weight = torch.linalg.svd(centred @ joined.T, full_matrices=False).Vh[:_DIM] @ joined
    head = {
        "head.weight": torch.cat([weight, lesson.tagger.weight]),
        "head.bias": torch.cat([-weight @ centre, lesson.tagger.bias]),
    }
    write_tuning(file, _arrays(network.changes), _arrays(head))


def _arrays(weights: dict[str, torch.Tensor]) -> dict[str, np.ndarray]:
    return {name: values.detach().numpy() for name, values in weights.items()}

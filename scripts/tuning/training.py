"""The loop that tunes a network, for the teacher and for its pupils. It can be killed and started again."""

import gc
import pickle
import time
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from types import SimpleNamespace
from typing import TypeVar

import mlflow
import torch
from network import Network
from torch import Tensor
from torch.utils.data import DataLoader

from lexshift.files import atomic
from lexshift.progress import progress

_WARMING, _COOLING = 0.04, 0.7  # shares of the steps
_SECONDS_A_CHECKPOINT = 30
_STARTING_SIZE = 0.05  # of a map's weights, which suits their rate

Item = TypeVar("Item")


def report(figures: dict[str, float], step: int = 0) -> None:
    mlflow.log_metrics(figures, step)
    print(step, *(f"{name} {value:.3f}" for name, value in figures.items()), sep="  ", flush=True)


def in_batches(items: Iterable[Item], most: float, size: Callable[[Item], float]) -> list[list[Item]]:
    """A batch ends with the item that brings its size up to `most`."""
    batches, room = [], 0.0
    for item in items:
        if room <= 0:
            batches.append([])
            room = most
        batches[-1].append(item)
        room -= size(item)
    return batches


def starting_batches(lesson: torch.nn.Module, pieces: int, settings: SimpleNamespace) -> list:
    """The lesson's last batches, with about so many pieces in all. Its first weights are fitted on them."""
    return [lesson.batch(-1 - step) for step in range(-(-pieces // settings.batch_pieces))]


def starting_weights(states: Tensor, aims: Tensor, ridge: float) -> Tensor:
    """A map's first weights: the ridge regression of its aims on the states."""
    centred = states - states.mean(dim=0)
    spread = centred.T @ centred
    spread += ridge * spread.diagonal().median() * torch.eye(len(spread), device=spread.device)
    weights = torch.linalg.solve(spread, centred.T @ aims).T
    return weights / weights.std() * _STARTING_SIZE


def made_ahead(make: Callable[[int], Item], numbers: Sequence[int], workers: int) -> Iterable[Item]:
    """What `make` gives for each number. Other processes work ahead, or a GPU would wait for its texts."""
    gc.freeze()  # or each process would copy all the sentences as it collects its garbage
    return DataLoader(numbers, batch_size=None, collate_fn=make, num_workers=workers)


def train(lesson: torch.nn.Module, network: Network, settings: SimpleNamespace, checkpoint: Path) -> None:
    """Take a step for each of `lesson.batches`.

    `lesson.start()` sets the lesson's own weights, and `lesson(lesson.batch(step), step)` gives the losses.
    """
    steps = len(lesson.to(network.device).batches)
    groups = [(network.changes.values(), settings.rate), (lesson.parameters(), settings.head_rate)]
    optimiser = torch.optim.AdamW(
        [{"params": list(own), "lr": rate} for own, rate in groups],
        betas=(0.9, 0.98),
        weight_decay=0,
        fused=True,
    )
    done, seconds, recent = 0, 0.0, []
    if checkpoint.exists():
        saved = _restore(lesson, network, checkpoint)
        optimiser.load_state_dict(saved["optimiser"])
        done, seconds = saved["step"], saved["seconds"]
    else:
        lesson.start()
    began = time.monotonic() - seconds
    with progress("Tuning the layers", steps - done) as advance:
        for step, batch in enumerate(
            made_ahead(lesson.batch, range(done, steps), settings.workers), done + 1
        ):
            share = step / steps
            for group, (_, rate) in zip(optimiser.param_groups, groups, strict=True):
                group["lr"] = rate * min(share / _WARMING, 1, (1 - share) / _COOLING + 0.01)
            losses = lesson(batch, step - 1)
            optimiser.zero_grad()
            sum(losses.values()).backward()
            torch.nn.utils.clip_grad_norm_(network.changes.values(), 1, error_if_nonfinite=True)
            optimiser.step()
            recent.append({name: loss.detach() for name, loss in losses.items()})
            if time.monotonic() - began > seconds + _SECONDS_A_CHECKPOINT or step == steps:
                seconds = time.monotonic() - began
                parts = {"lesson": lesson.state_dict(), "optimiser": optimiser.state_dict()}
                parts |= {"changes": network.changes, "step": step, "seconds": seconds}
                save(parts, checkpoint)
                means = {
                    f"loss_{name}": sum(own[name] for own in recent).item() / len(recent) for name in losses
                }
                report(means | {"seconds": seconds, "share_done": share}, step)
                recent = []
            advance(1)


@torch.no_grad()
def _restore(lesson: torch.nn.Module, network: Network, checkpoint: Path) -> dict:
    saved = torch.load(checkpoint, map_location=network.device)
    lesson.load_state_dict(saved["lesson"])
    for name, values in saved["changes"].items():
        network.changes[name].copy_(values)
    return saved


def kept(file: Path, make: Callable[[], Item]) -> Item:
    """What takes minutes to make is made once."""
    if not file.exists():
        with atomic(file) as draft:
            draft.write_bytes(pickle.dumps(make()))
    return load(file)


def load(file: Path) -> object:
    return pickle.loads(file.read_bytes())


def save(value: object, file: Path) -> None:
    with atomic(file) as draft, draft.open("wb") as stream:
        torch.save(value, stream)

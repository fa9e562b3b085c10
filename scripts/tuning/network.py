"""A BERT, XLM-R or MPNet in PyTorch, cut to what tuning needs."""

import json
from pathlib import Path

import numpy as np
import torch
from huggingface_hub import snapshot_download
from packing import Packed
from safetensors.torch import load_file
from tokenizers import Tokenizer
from torch import Tensor
from torch.nn import functional

from lexshift.encoders import families
from lexshift.encoders.manifest import CONFIG, TOKENISER, WEIGHTS
from lexshift.encoders.tuning import DOWN, UP, read_tuning, tuned_weights, write_tuning

_WORDS = "embeddings.word_embeddings.weight"


def base_folder(base: str, commit: str) -> Path:
    return Path(snapshot_download(base, revision=commit, allow_patterns=[CONFIG, TOKENISER, WEIGHTS]))


class Network:
    """The first `depth` layers of a base, as the file `tuning` changes them if one is given.

    `numbers` is the type that it computes in. What is being tuned is kept in `changes`, as float32.
    """

    def __init__(
        self,
        base: str,
        commit: str,
        depth: int,
        numbers: str = "float32",
        device: str = "cpu",
        tuning: Path | None = None,
    ) -> None:
        folder = base_folder(base, commit)
        self.config, self.depth, self.device = json.loads((folder / CONFIG).read_text()), depth, device
        self.tokeniser = Tokenizer.from_file(str(folder / TOKENISER))
        self.tokeniser.no_padding()
        self.tokeniser.no_truncation()
        arrays = {families.as_berts(name): own.numpy() for name, own in load_file(folder / WEIGHTS).items()}
        arrays = tuned_weights(tuning, arrays) if tuning else arrays
        self._type, self._distances = getattr(torch, numbers), arrays.get(families.DISTANCES)
        self._places = self._placed(families.place_embeddings(self.config, arrays))
        self._weights = {name: self._placed(own) for name, own in arrays.items()}
        self.changes: dict[str, Tensor] = {}

    def thaw(self, frozen: int, rank: int | None, start: Path | None = None) -> None:
        """Let the layers above the first `frozen` change: wholly, or by matrices of this rank (LoRA).

        The changes begin as those of the tuning `start`, if one is given.
        """
        starts, changes = tuple(f"encoder.layer.{layer}." for layer in range(frozen, self.depth)), {}
        for name, weight in self._weights.items():
            if name.startswith(starts) and rank and weight.ndim == 2:
                changes[name + DOWN] = torch.randn(rank, weight.shape[1]) / weight.shape[1] ** 0.5
                changes[name + UP] = torch.zeros(rank, weight.shape[0])
            elif name.startswith(starts):
                changes[name] = torch.zeros(weight.shape)
        if start:
            changes = {
                name: torch.from_numpy(own) for name, own in read_tuning(start).items() if name in changes
            }
        self.changes = {name: own.to(self.device).requires_grad_() for name, own in changes.items()}

    def write(self, file: Path, head: dict[str, Tensor]) -> None:
        parts = ({name: own.numpy(force=True) for name, own in part.items()} for part in (self.changes, head))
        write_tuning(file, *parts)

    def __call__(self, texts: Packed, context_depth: int | None = None) -> Tensor:
        """A row for each word: the mean of its pieces' states after the last layer.

        Above `context_depth`, a piece attends to its window as it was left there. That gives a word what it
        has in `lexshift.encoders.graph`, where the other pieces go no further.
        """
        pieces, places, windows, wanted, owners, sizes = map(self._placed, texts)
        states = self._normal(
            (self._weights[_WORDS][pieces] + self._places[places]).to(self._type), "embeddings"
        )
        biases = torch.where(windows[:, :, None] == windows[:, None], 0, -torch.inf)[:, None].to(self._type)
        if self._distances is not None:
            distances = self._placed(families.distance_biases(self._distances, pieces.shape[1]))
            biases = biases + distances.to(self._type)
        for layer in range(self.depth):
            if context_depth is None or layer <= context_depth:
                context = states
            name = f"encoder.layer.{layer}"
            states = self._passed_on(self._attended(states, context, biases, name), states, name)
        states = states.flatten(0, 1).index_select(0, wanted).float()
        return states.new_zeros(len(sizes), states.shape[1]).index_add(0, owners, states) / sizes[:, None]

    def outputs(self, texts: Packed, context_depth: int | None = None) -> Tensor:
        """What the tuning's head makes of each word."""
        head = self._weights["head.weight"], self._weights["head.bias"]
        return functional.linear(self(texts, context_depth), *head)

    def _attended(self, states: Tensor, context: Tensor, biases: Tensor, name: str) -> Tensor:
        parts = (
            self._linear(own, f"{name}.attention.self.{part}")
            .unflatten(2, (self.config["num_attention_heads"], -1))
            .transpose(1, 2)
            for part, own in (("query", states), ("key", context), ("value", context))
        )
        return functional.scaled_dot_product_attention(*parts, biases).transpose(1, 2).flatten(2)

    def _passed_on(self, attended: Tensor, states: Tensor, name: str) -> Tensor:
        """The part of a layer that follows attention."""
        added = self._linear(attended, f"{name}.attention.output.dense")
        states = self._normal(states + added, f"{name}.attention.output")
        wide = functional.gelu(self._linear(states, f"{name}.intermediate.dense"))
        return self._normal(states + self._linear(wide, f"{name}.output.dense"), f"{name}.output")

    def _linear(self, states: Tensor, name: str) -> Tensor:
        return functional.linear(states, self._weight(f"{name}.weight"), self._weight(f"{name}.bias"))

    def _normal(self, states: Tensor, name: str) -> Tensor:
        scale, shift = (self._weight(f"{name}.LayerNorm.{part}") for part in ("weight", "bias"))
        return functional.layer_norm(states, scale.shape, scale, shift, self.config["layer_norm_eps"])

    def _weight(self, name: str) -> Tensor:
        weight = self._weights[name]
        if name + UP in self.changes:
            weight = weight.addmm(self.changes[name + UP].T, self.changes[name + DOWN])
        elif name in self.changes:
            weight = weight + self.changes[name]
        return weight.to(self._type)

    def _placed(self, array: np.ndarray) -> Tensor:
        return torch.as_tensor(array, device=self.device)

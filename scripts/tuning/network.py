"""A BERT, XLM-R or MPNet in PyTorch, cut to what tuning needs: it pads nothing, and ends on wanted pieces."""

import json
from collections.abc import Sequence
from itertools import groupby
from pathlib import Path
from typing import NamedTuple

import torch
from huggingface_hub import snapshot_download
from safetensors.torch import load_file
from tokenizers import Tokenizer
from torch import Tensor
from torch.nn import functional

from lexshift.encoders import families
from lexshift.encoders.manifest import CONFIG, TOKENISER, WEIGHTS
from lexshift.encoders.passages import Passage
from lexshift.encoders.pieces import Framing, windows
from lexshift.encoders.tuning import DOWN, UP, read_tuning, tuned_weights, write_tuning
from lexshift.progress import progress

_SENTENCES_A_BATCH = 32
_WHOLE_SENTENCE = 64  # pieces to each side of a word
_WORDS = "embeddings.word_embeddings.weight"


def base_folder(base: str, commit: str) -> Path:
    return Path(snapshot_download(base, revision=commit, allow_patterns=[CONFIG, TOKENISER, WEIGHTS]))


class _Asking(NamedTuple):
    """The rows of each text's wanted pieces, and of all its pieces, both padded to one length."""

    queries: Tensor
    is_asked: Tensor
    keys: Tensor
    biases: Tensor


class Network:
    """The first `depth` layers of a base, as the file `tuning` changes them if one is given.

    Only the wanted pieces go on above the first `context_depth`; see `lexshift.encoders.graph`.
    `numbers` is the type that it computes in. What is being tuned is kept in `changes`, as float32.
    """

    def __init__(
        self,
        base: str,
        commit: str,
        depth: int,
        context_depth: int,
        numbers: str = "float32",
        tuning: Path | None = None,
    ) -> None:
        folder = base_folder(base, commit)
        self.config, self._depth = json.loads((folder / CONFIG).read_text()), depth
        self._context_depth = context_depth
        self.tokeniser = Tokenizer.from_file(str(folder / TOKENISER))
        self.tokeniser.no_padding()
        self.tokeniser.no_truncation()
        arrays = {families.as_berts(name): own.numpy() for name, own in load_file(folder / WEIGHTS).items()}
        arrays = tuned_weights(tuning, arrays) if tuning else arrays
        self._type, self._words = getattr(torch, numbers), torch.from_numpy(arrays.pop(_WORDS))
        self._places = torch.from_numpy(families.place_embeddings(self.config, arrays))
        self._distances = arrays.get(families.DISTANCES)
        self.head = {name: torch.from_numpy(arrays[name]) for name in arrays if name.startswith("head.")}
        self._weights = {name: torch.from_numpy(own).to(self._type) for name, own in arrays.items()}
        self.changes: dict[str, Tensor] = {}

    def thaw(self, frozen: int, rank: int | None, start: Path | None = None) -> None:
        """Let the layers above the first `frozen` change: wholly, or by matrices of this rank (LoRA).

        The changes begin as those of the tuning `start`, if one is given.
        """
        starts = tuple(f"encoder.layer.{layer}." for layer in range(frozen, self._depth))
        for name, weight in self._weights.items():
            if name.startswith(starts) and rank and weight.ndim == 2:
                self.changes[name + DOWN] = torch.randn(rank, weight.shape[1]) / weight.shape[1] ** 0.5
                self.changes[name + UP] = torch.zeros(rank, weight.shape[0])
            elif name.startswith(starts):
                self.changes[name] = torch.zeros(weight.shape)
        former = read_tuning(start) if start else {}
        for name, change in self.changes.items():
            if name in former:
                change[: len(former[name])] = torch.from_numpy(former[name])  # its rank may be lower
            change.requires_grad_()

    def write(self, file: Path, head: dict[str, Tensor]) -> None:
        parts = ({name: own.detach().numpy() for name, own in part.items()} for part in (self.changes, head))
        write_tuning(file, *parts)

    def __call__(self, texts: list[list[int]], wanted: Tensor) -> Tensor:
        """The wanted pieces' states after the last layer.

        The texts lie end to end, and `wanted` counts through all of them, text by text.
        """
        lengths = [len(text) for text in texts]
        states = self._words[[piece for text in texts for piece in text]]
        states = states + torch.cat([self._places[:length] for length in lengths])
        states = self._normal(states.to(self._type), "embeddings")
        runs = [(length, len(list(own)), self._biases(length)) for length, own in groupby(lengths)]
        names = [f"encoder.layer.{layer}" for layer in range(self._depth)]
        for name in names[: self._context_depth]:
            states = self._passed_on(self._attention(states, runs, f"{name}.attention.self"), states, name)
        context, states, asking = states, states[wanted], self._asking(lengths, wanted)
        for name in names[self._context_depth :]:
            attended = self._attention_to(context, states, asking, f"{name}.attention.self")
            states = self._passed_on(attended, states, name)
        return states.float()

    def words(self, passages: Sequence[Passage], reach: int = _WHOLE_SENTENCE) -> Tensor:
        """A row for each passage: the mean of its word's pieces."""
        found = sorted(
            windows(self.tokeniser, passages, Framing.wide(reach)), key=lambda window: len(window.ids)
        )
        wanted, owners, start = [], [], 0
        for window in found:
            for number, pieces in window.words.items():
                wanted += [start + piece for piece in pieces]
                owners += [number] * len(pieces)
            start += len(window.ids)
        owner, states = torch.tensor(owners), self([window.ids for window in found], torch.tensor(wanted))
        sizes = owner.bincount()[:, None]
        return torch.zeros(len(sizes), states.shape[1]).index_add(0, owner, states) / sizes

    @torch.no_grad()
    def states(self, passages: Sequence[Passage], reach: int) -> Tensor:
        """`words` for any number of passages. A network that has a head gives the head's outputs."""
        order = sorted(range(len(passages)), key=lambda n: (len(passages[n].text), passages[n].text))
        sentences = [list(own) for _, own in groupby(order, lambda n: passages[n].text)]
        rows = []
        with progress("Encoding", len(passages)) as advance:
            for start in range(0, len(sentences), _SENTENCES_A_BATCH):
                some = [passages[n] for own in sentences[start : start + _SENTENCES_A_BATCH] for n in own]
                own = self.words(some, reach)
                rows.append(own @ self.head["head.weight"].T + self.head["head.bias"] if self.head else own)
                advance(len(some))
        return torch.cat(rows)[torch.tensor(order).argsort()]

    def _attention(self, states: Tensor, runs: list[tuple[int, int, Tensor | None]], name: str) -> Tensor:
        """Each run of texts of one length is taken together, so sorted texts are the fastest."""
        sizes, heads = [length * count for length, count, _ in runs], self.config["num_attention_heads"]
        # On texts as short as these, attention is faster in float32.
        parts = [self._linear(states, f"{name}.{p}").float().split(sizes) for p in ("query", "key", "value")]
        attended = []
        for (length, count, biases), *own in zip(runs, *parts, strict=True):
            own = [part.view(count, length, heads, -1).transpose(1, 2) for part in own]
            mixed = functional.scaled_dot_product_attention(*own, biases)
            attended.append(mixed.transpose(1, 2).flatten(2).flatten(0, 1))
        return torch.cat(attended).to(self._type)

    def _asking(self, lengths: list[int], wanted: Tensor) -> _Asking:
        sizes, places = torch.tensor(lengths), torch.arange(max(lengths))
        starts = sizes.cumsum(0) - sizes
        texts = torch.searchsorted(starts, wanted, right=True) - 1
        is_asked = torch.arange((counts := texts.bincount(minlength=len(sizes))).max()) < counts[:, None]
        queries = torch.zeros(is_asked.shape, dtype=torch.long).masked_scatter(
            is_asked, torch.arange(len(wanted))
        )
        biases = torch.where(is_piece := places < sizes[:, None], 0, -torch.inf)[:, None, None]
        if self._distances is not None:
            biases = biases + self._biases(len(places))[0][:, (wanted - starts[texts])[queries]].transpose(
                0, 1
            )
        return _Asking(queries, is_asked, (starts[:, None] + places) * is_piece, biases)

    def _attention_to(self, context: Tensor, states: Tensor, asking: _Asking, name: str) -> Tensor:
        parts = (
            ("query", states, asking.queries),
            ("key", context, asking.keys),
            ("value", context, asking.keys),
        )
        heads = self.config["num_attention_heads"]
        padded = (
            functional.embedding(rows, self._linear(own, f"{name}.{part}").float())
            .unflatten(2, (heads, -1))
            .transpose(1, 2)
            for part, own, rows in parts
        )
        mixed = functional.scaled_dot_product_attention(*padded, asking.biases)
        return mixed.transpose(1, 2).flatten(2)[asking.is_asked].to(self._type)

    def _passed_on(self, attended: Tensor, states: Tensor, name: str) -> Tensor:
        """The part of a layer that follows attention."""
        added = self._linear(attended, f"{name}.attention.output.dense")
        states = self._normal(states + added, f"{name}.attention.output")
        wide = functional.gelu(self._linear(states, f"{name}.intermediate.dense"))
        return self._normal(states + self._linear(wide, f"{name}.output.dense"), f"{name}.output")

    def _biases(self, length: int) -> Tensor | None:
        if self._distances is None:
            return None
        return torch.from_numpy(families.distance_biases(self._distances, length))

    def _linear(self, states: Tensor, name: str) -> Tensor:
        weight = f"{name}.weight"
        mapped = functional.linear(states, self._weight(weight), self._weight(f"{name}.bias"))
        if weight + UP not in self.changes:
            return mapped
        down, up = (self.changes[weight + part].to(self._type) for part in (DOWN, UP))
        return mapped.addmm_(states @ down.T, up)

    def _normal(self, states: Tensor, name: str) -> Tensor:
        scale, shift = (self._weight(f"{name}.LayerNorm.{part}") for part in ("weight", "bias"))
        return functional.layer_norm(states, scale.shape, scale, shift, self.config["layer_norm_eps"])

    def _weight(self, name: str) -> Tensor:
        weight = self._weights[name]
        return weight + self.changes[name].to(self._type) if name in self.changes else weight

"""A BERT in PyTorch, cut to what tuning needs: no padding, and a last layer for the wanted pieces alone."""

import json
from collections.abc import Sequence
from itertools import groupby
from pathlib import Path

import torch
from huggingface_hub import snapshot_download
from safetensors.torch import load_file
from tokenizers import Tokenizer
from torch import Tensor
from torch.nn import functional

from lexshift.encoders.passages import Passage
from lexshift.encoders.pieces import windows
from lexshift.progress import progress

_SENTENCES_A_BATCH = 16
_WHOLE_SENTENCE, _REACH = 64, 12  # pieces to each side of a word


class Network:
    """`weights` has the base's names. Those above the first `frozen` layers take gradients."""

    def __init__(self, base: str, commit: str | None, depth: int, frozen: int) -> None:
        files = ["config.json", "tokenizer.json", "model.safetensors"]
        folder = Path(snapshot_download(base, revision=commit, allow_patterns=files))
        self.config = json.loads((folder / "config.json").read_text())
        self.tokeniser = Tokenizer.from_file(str(folder / "tokenizer.json"))
        self.tokeniser.no_padding()
        self.tokeniser.no_truncation()
        self.weights, self.depth = load_file(folder / "model.safetensors"), depth
        starts = tuple(f"encoder.layer.{layer}." for layer in range(frozen, depth))
        self.tuned = {n: w.requires_grad_() for n, w in self.weights.items() if n.startswith(starts)}

    def __call__(self, texts: list[list[int]], wanted: Tensor) -> Tensor:
        """The wanted pieces' states after the last layer.

        The texts lie end to end, and `wanted` counts through all of them.
        """
        lengths, weights = [len(text) for text in texts], self.weights
        states = weights["embeddings.word_embeddings.weight"][[piece for text in texts for piece in text]]
        places = torch.cat([torch.arange(length) for length in lengths])
        states = states + weights["embeddings.position_embeddings.weight"][places]
        states = self._normal(states + weights["embeddings.token_type_embeddings.weight"][0], "embeddings")
        for layer in range(self.depth):
            name = f"encoder.layer.{layer}"
            attended = self._attention(states, lengths, f"{name}.attention.self")
            if layer == self.depth - 1:
                states, attended = states[wanted], attended[wanted]
            added = self._linear(attended, f"{name}.attention.output.dense")
            states = self._normal(states + added, f"{name}.attention.output")
            wide = functional.gelu(self._linear(states, f"{name}.intermediate.dense"))
            states = self._normal(states + self._linear(wide, f"{name}.output.dense"), f"{name}.output")
        return states

    def _attention(self, states: Tensor, lengths: list[int], name: str) -> Tensor:
        """Neighbouring texts of one length are taken together, so sorted texts are the fastest."""
        runs, counts = torch.tensor(lengths).unique_consecutive(return_counts=True)
        sizes, heads = (runs * counts).tolist(), self.config["num_attention_heads"]
        parts = [self._linear(states, f"{name}.{part}").split(sizes) for part in ("query", "key", "value")]
        attended = []
        for length, count, *own in zip(runs.tolist(), counts.tolist(), *parts, strict=True):
            own = [part.view(count, length, heads, -1).transpose(1, 2) for part in own]
            attended.append(
                functional.scaled_dot_product_attention(*own).transpose(1, 2).flatten(2).flatten(0, 1)
            )
        return torch.cat(attended)

    def _linear(self, states: Tensor, name: str) -> Tensor:
        return functional.linear(states, self.weights[f"{name}.weight"], self.weights[f"{name}.bias"])

    def _normal(self, states: Tensor, name: str) -> Tensor:
        scale, shift = (self.weights[f"{name}.LayerNorm.{part}"] for part in ("weight", "bias"))
        return functional.layer_norm(states, scale.shape, scale, shift, self.config["layer_norm_eps"])

    def words(self, passages: Sequence[Passage], reach: int = _WHOLE_SENTENCE) -> Tensor:
        """A row for each passage: the mean of its word's pieces."""
        found = sorted(windows(self.tokeniser, passages, reach), key=lambda window: len(window.ids))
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
    def states(self, passages: Sequence[Passage]) -> Tensor:
        """`words` for any number of passages, in the windows that the finished encoder reads."""
        order = sorted(range(len(passages)), key=lambda n: (len(passages[n].text), passages[n].text))
        sentences = [list(own) for _, own in groupby(order, lambda n: passages[n].text)]
        states = torch.zeros(len(passages), self.config["hidden_size"])
        with progress("Encoding", len(passages)) as advance:
            for start in range(0, len(sentences), _SENTENCES_A_BATCH):
                some = [n for own in sentences[start : start + _SENTENCES_A_BATCH] for n in own]
                states[some] = self.words([passages[n] for n in some], _REACH)
                advance(len(some))
        return states

"""An encoder's top layers, tuned to tell a word's senses apart.

Only the word's own pieces pass through the tuned layers. They attend to the sentence as the untouched encoder
has it, so a sentence is encoded once however long the tuning takes, and minutes on a CPU are enough.
"""

from typing import Any

import torch
from torch import Tensor
from torch.nn import functional

from lexshift.encoders.network import States

TUNED_LAYERS, RANK, DIM = 4, 8, 96
_AVERAGED_LAYERS = 3
_SPELLING_SHARE = 0.5  # of the word's embedding, which all its uses share, is taken out
_DROPOUT = 0.2

_ROLES = ("query", "key", "value", "merge", "attention_norm")
_ATTENTION = {  # by the name of the layers' class, where each has those parts
    "MPNetLayer": ("attn.q", "attn.k", "attn.v", "attn.o", "LayerNorm"),
    "XLMRobertaLayer": ("self.query", "self.key", "self.value", "output.dense", "output.LayerNorm"),
}


def layers_read(depth: int) -> tuple[int, ...]:
    """The layers whose states `TunedLayers` takes: the embeddings, and the one under each tuned layer."""
    return (0, *range(depth - TUNED_LAYERS, depth))


class TunedLayers(torch.nn.Module):
    """Low-rank changes to a model's top layers, and a projection of their mean to `DIM` dimensions.

    It takes over the model's last layer, whose states for the other pieces nothing needs.
    """

    def __init__(self, model: Any) -> None:
        super().__init__()
        layers, config = model.encoder.layer, model.config
        self.layers = torch.nn.ModuleList(
            _Layer(layer, config.num_attention_heads) for layer in layers[-TUNED_LAYERS:]
        )
        self.projection = torch.nn.Parameter(torch.zeros(config.hidden_size, DIM))
        self._position_bias = getattr(model.encoder, "compute_position_bias", None)  # only MPNet has one
        del layers[-1]

    def forward(self, states: States) -> Tensor:
        return self.unprojected(states) @ self.projection

    def unprojected(self, states: States) -> Tensor:
        texts, places = states.is_pooled.nonzero(as_tuple=True)
        is_seen = states.is_text[texts]
        if self.training:  # so that no single word of the context is relied on
            is_seen = is_seen & (torch.rand(is_seen.shape) > _DROPOUT) | states.is_pooled[texts]
        bias = torch.where(is_seen, 0.0, -torch.inf)[:, None]
        if self._position_bias:
            bias = bias + self._position_bias(states.values[0, :1])[0, :, places].transpose(0, 1)
        embedded, pieces = states.values[:2, texts, places].float()
        outputs = []
        for layer, context in zip(self.layers, states.values[1:], strict=True):
            outputs.append(pieces := layer(pieces, context[texts].float(), bias))
        vectors = torch.stack(outputs[-_AVERAGED_LAYERS:]).mean(dim=0) - _SPELLING_SHARE * embedded
        sums = vectors.new_zeros(len(states.is_pooled), vectors.shape[1]).index_add(0, texts, vectors)
        return sums / states.is_pooled.sum(dim=1, keepdim=True)


class _Layer(torch.nn.Module):
    """A transformer layer for single pieces, each with the states of its own sentence."""

    def __init__(self, layer: Any, heads: int) -> None:
        super().__init__()
        parts = map(layer.attention.get_submodule, _ATTENTION[type(layer).__name__])
        # In a plain dictionary, the encoder's own weights are no parameters of ours.
        self._fixed = dict(zip(_ROLES, parts, strict=True)) | {"output_norm": layer.output.LayerNorm}
        self._heads = heads
        self.query, self.merge = _Changed(self._fixed["query"]), _Changed(self._fixed["merge"])
        self.widen, self.narrow = _Changed(layer.intermediate.dense), _Changed(layer.output.dense)

    def forward(self, pieces: Tensor, context: Tensor, bias: Tensor) -> Tensor:
        fixed, shape = self._fixed, (self._heads, -1, pieces.shape[1])
        queries = self.query(pieces).view(len(pieces), self._heads, -1)
        # The key and value matrices are applied on the piece's side, once, and not to all of its context.
        sought = torch.einsum("phd,hde->phe", queries, fixed["key"].weight.view(shape))
        attention = (sought @ context.mT / queries.shape[2] ** 0.5 + bias).softmax(dim=2)
        values = torch.einsum("phe,hde->phd", attention @ context, fixed["value"].weight.view(shape))
        pieces = fixed["attention_norm"](
            pieces + self._thinned(self.merge(values.flatten(1) + fixed["value"].bias))
        )
        added = self._thinned(self.narrow(functional.gelu(self.widen(pieces))))
        return torch.as_tensor(fixed["output_norm"](pieces + added))

    def _thinned(self, values: Tensor) -> Tensor:
        return functional.dropout(values, _DROPOUT, self.training)


class _Changed(torch.nn.Module):
    """A linear map that stays as it is, plus one of low rank that is learnt (LoRA; Hu et al. 2021)."""

    def __init__(self, linear: Any) -> None:
        super().__init__()
        self._fixed = linear.forward
        self.down = torch.nn.Parameter(torch.randn(linear.in_features, RANK) / linear.in_features**0.5)
        self.up = torch.nn.Parameter(torch.zeros(RANK, linear.out_features))

    def forward(self, values: Tensor) -> Tensor:
        change = functional.dropout(values, _DROPOUT, self.training) @ self.down @ self.up
        return torch.as_tensor(self._fixed(values) + change)

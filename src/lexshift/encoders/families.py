"""How XLM-R and MPNet differ from BERT, whose names and layers the graph is written in."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from lexshift.encoders.base import Vectors

DISTANCES = "encoder.relative_attention_bias.weight"
"""MPNet alone has these weights: for each head, a bias on attention by the distance between two pieces."""

_RENAMED = {
    "roberta.": "",
    "attention.attn.q.": "attention.self.query.",
    "attention.attn.k.": "attention.self.key.",
    "attention.attn.v.": "attention.self.value.",
    "attention.attn.o.": "attention.output.dense.",
    "attention.LayerNorm.": "attention.output.LayerNorm.",
}
_EXACT, _BUCKETS, _FARTHEST = 8, 16, 128  # of MPNet's distances in one direction


def as_berts(name: str) -> str:
    for theirs, ours in _RENAMED.items():
        name = name.replace(theirs, ours)
    return name


def place_embeddings(config: Mapping[str, Any], weights: Mapping[str, Vectors]) -> Vectors:
    """What is added to a piece's embedding at each place of a window."""
    first = 0 if config["model_type"] == "bert" else config["pad_token_id"] + 1
    places, kinds = (
        weights["embeddings.position_embeddings.weight"],
        "embeddings.token_type_embeddings.weight",
    )
    return np.asarray(places[first:] + weights[kinds][0] if kinds in weights else places[first:])


def distance_biases(weights: Vectors, length: int) -> Vectors:
    """MPNet's biases for a window, in the shape (1, heads, pieces, pieces). Far distances share buckets."""
    ahead = np.arange(length) - np.arange(length)[:, None]
    size = np.abs(ahead)
    far = _EXACT + np.log2(np.maximum(size, _EXACT) / _EXACT) / np.log2(_FARTHEST / _EXACT) * (
        _BUCKETS - _EXACT
    )
    buckets = np.where(size < _EXACT, size, np.minimum(far.astype(int), _BUCKETS - 1)) + _BUCKETS * (
        ahead > 0
    )
    return np.ascontiguousarray(weights[buckets].transpose(2, 0, 1)[None])

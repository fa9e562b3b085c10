"""A vector for each of WordNet's senses, for its uses to aim at.

Passing 117,000 definitions through a network would cost more than the tuning. So each word piece is passed
once, a definition is a weighted sum of its pieces, and the tuning learns what to make of those sums.
"""

import numpy as np
import torch
from network import Network
from scipy.sparse import csr_array
from torch import Tensor
from torch.nn.functional import normalize
from wordnet import WordNet

from lexshift.progress import progress

_BATCH = 256
_FIELDS = 45


def described(wordnet: WordNet, name: str) -> Tensor:
    """Three vectors for each sense: of its words and definition, of broader senses, and of related ones."""
    network, synsets = Network(name, None, 6, 6), wordnet.synsets
    names = _counts(network, [" ".join(synset.words[:4]).replace("_", " ") for synset in synsets])
    texts = _counts(network, [synset.definition for synset in synsets])
    totals = (names + texts).sum(axis=0)
    pieces, (first, last) = np.flatnonzero(totals), network.tokeniser.encode("").ids
    vectors = torch.zeros(len(totals), network.config["hidden_size"])
    with progress("Encoding the definitions' pieces", len(pieces)) as advance, torch.no_grad():
        for some in np.array_split(pieces, len(pieces) // _BATCH + 1):
            states = network([[first, piece, last] for piece in some], torch.arange(3 * len(some)))
            vectors[some] = states.view(len(some), 3, -1).mean(dim=1)
            advance(len(some))
    vectors = normalize(vectors - vectors[pieces].mean(dim=0))
    vectors *= torch.from_numpy(1 / (1 + totals / (0.001 * totals.sum()))).float()[
        :, None
    ]  # `of` tells little
    own = _centred(0.6 * _centred(names @ vectors.numpy()) + _centred(texts @ vectors.numpy()))
    up, across = (_links([getattr(s, kind) for s in synsets]) for kind in ("broader", "related"))
    broader = _centred(up @ (own + 0.7 * (up @ (own + 0.7 * (up @ own)))))
    return torch.from_numpy(np.stack([own, broader, across @ own], axis=1)).half()


class Definitions(torch.nn.Module):
    """Unit vectors of senses. They start as a plain sum of what `described` gives."""

    def __init__(self, parts: Tensor, wordnet: WordNet) -> None:
        super().__init__()
        self._parts, self._fields = parts, torch.tensor([synset.field for synset in wordnet.synsets])
        self.shares = torch.nn.Parameter(torch.tensor([1.0, 0.5, 0.4]))
        self.change = torch.nn.Parameter(torch.zeros(parts.shape[2], parts.shape[2]))
        self.fields = torch.nn.Parameter(torch.zeros(_FIELDS, parts.shape[2]))

    def forward(self, senses: Tensor) -> Tensor:
        vectors = self.shares @ self._parts[senses].float()
        return normalize(vectors + vectors @ self.change + self.fields[self._fields[senses]])


def _counts(network: Network, texts: list[str]) -> csr_array:
    rows = [text.ids for text in network.tokeniser.encode_batch(texts, add_special_tokens=False)]
    return _matrix(rows, network.tokeniser.get_vocab_size())


def _links(rows: list[list[int]]) -> csr_array:
    """The matrix that takes the mean of the senses that each row names."""
    return _matrix(rows, len(rows)) * np.float32([1 / max(1, len(row)) for row in rows])[:, None]


def _matrix(rows: list[list[int]], width: int) -> csr_array:
    columns = [column for row in rows for column in row]
    starts = np.cumsum([0, *map(len, rows)])
    return csr_array((np.ones(len(columns), np.float32), columns, starts), (len(rows), width))


def _centred(vectors: np.ndarray) -> np.ndarray:
    vectors = vectors - vectors.mean(axis=0) * vectors.any(axis=1, keepdims=True)
    return vectors / np.maximum(np.linalg.norm(vectors, axis=1, keepdims=True), 1e-9)

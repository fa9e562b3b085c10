"""A vector for each of WordNet's senses, for its uses to aim at."""

import numpy as np
import torch
from network import Network
from scipy.sparse import csr_array
from torch import Tensor
from torch.nn.functional import normalize
from wordnet import WordNet

from lexshift.progress import progress

_BATCH, _LONGEST = 128, 32  # definitions, and the pieces of each
_FIELDS = 45


@torch.no_grad()
def described(wordnet: WordNet, network: Network) -> Tensor:
    """Three vectors for each sense: of its words and definition, of broader senses, and of related ones."""
    synsets = wordnet.synsets
    texts = [f"{', '.join(own.words[:3])}: {own.definition}".replace("_", " ") for own in synsets]
    pieces = [[*own.ids[:-1][:_LONGEST], own.ids[-1]] for own in network.tokeniser.encode_batch(texts)]
    order = np.argsort([len(own) for own in pieces], kind="stable")
    own = np.zeros((len(synsets), network.config["hidden_size"]), np.float32)
    with progress("Encoding the definitions", len(order)) as advance:
        for some in np.array_split(order, len(order) // _BATCH + 1):
            lengths = [len(pieces[sense]) for sense in some]
            states = network([pieces[sense] for sense in some], torch.arange(sum(lengths)))
            own[some] = torch.stack([part.mean(dim=0) for part in states.split(lengths)])
            advance(len(some))
    own = _centred(own)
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


def _links(rows: list[list[int]]) -> csr_array:
    """The matrix that takes the mean of the senses that each row names."""
    shares = np.float32([1 / len(row) for row in rows for _ in row])
    starts = np.cumsum([0, *map(len, rows)])
    return csr_array((shares, [sense for row in rows for sense in row], starts), (len(rows), len(rows)))


def _centred(vectors: np.ndarray) -> np.ndarray:
    vectors = vectors - vectors.mean(axis=0) * vectors.any(axis=1, keepdims=True)
    return vectors / np.maximum(np.linalg.norm(vectors, axis=1, keepdims=True), 1e-9)

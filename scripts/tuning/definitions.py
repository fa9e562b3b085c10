"""A vector for each sense, for its uses to aim at."""

import numpy as np
import torch
from inventory import Inventory
from network import Network
from packing import packed
from scipy.sparse import csr_array
from sklearn.linear_model import Ridge
from torch import Tensor
from torch.nn.functional import normalize
from wordnet import WordNet

from lexshift.encoders.pieces import Window
from lexshift.progress import progress

_BATCH, _LONGEST = 1024, 40  # definitions, and the pieces of each
_FIELDS = 45  # of WordNet; the senses of other dictionaries share one more
_BRIDGE = 6000  # definitions


def described(inventory: Inventory, wordnet: WordNet, english: Network, multilingual: Network) -> Tensor:
    """Three vectors for each sense: of its definition, of broader senses, and of related ones.

    Only WordNet has links, so other senses have their definition's three times. Definitions in other
    languages are mapped to the English ones' space, by a regression on some that both networks have read.
    """
    texts = np.array([sense.definition for sense in inventory.senses], object)
    is_english = np.array([sense.is_english for sense in inventory.senses])
    own = np.zeros((len(texts), english.config["hidden_size"]), np.float32)
    own[is_english] = _centred(_read(texts[is_english], english))
    bridge = np.random.default_rng(0).permutation(np.flatnonzero(is_english))[:_BRIDGE]
    mapping = Ridge().fit(_centred(_read(texts[bridge], multilingual)), own[bridge])
    own[~is_english] = _centred(mapping.predict(_centred(_read(texts[~is_english], multilingual))))
    linked, parts = own[: len(wordnet.synsets)], np.stack([own] * 3, axis=1)
    up, across = (_links([getattr(s, kind) for s in wordnet.synsets]) for kind in ("broader", "related"))
    parts[: len(linked), 1] = _centred(up @ (linked + 0.7 * (up @ (linked + 0.7 * (up @ linked)))))
    parts[: len(linked), 2] = across @ linked
    return torch.from_numpy(parts).half()


class Definitions(torch.nn.Module):
    """Unit vectors of senses. They start as a plain sum of what `described` gives."""

    def __init__(self, parts: Tensor, wordnet: WordNet) -> None:
        super().__init__()
        fields = [synset.field for synset in wordnet.synsets]
        fields += [_FIELDS] * (len(parts) - len(fields))
        self.register_buffer("_parts", parts, persistent=False)
        self.register_buffer("_fields", torch.tensor(fields), persistent=False)
        self.shares = torch.nn.Parameter(torch.tensor([1.0, 0.5, 0.4]))
        self.change = torch.nn.Parameter(torch.zeros(parts.shape[2], parts.shape[2]))
        self.fields = torch.nn.Parameter(torch.zeros(_FIELDS + 1, parts.shape[2]))

    def forward(self, senses: Tensor) -> Tensor:
        vectors = self.shares @ self._parts[senses].float()
        return normalize(vectors + vectors @ self.change + self.fields.index_select(0, self._fields[senses]))


@torch.no_grad()
def _read(texts: np.ndarray, network: Network) -> np.ndarray:
    vectors = []
    with progress("Encoding definitions", len(texts)) as advance:
        for start in range(0, len(texts), _BATCH):
            encoded = network.tokeniser.encode_batch(list(texts[start : start + _BATCH]))
            pieces = [[*own.ids[:-1][:_LONGEST], own.ids[-1]] for own in encoded]
            vectors.append(network(packed(Window(own, {n: range(len(own))}) for n, own in enumerate(pieces))))
            advance(len(pieces))
    return torch.cat(vectors).numpy(force=True)


def _links(rows: list[list[int]]) -> csr_array:
    """The matrix that takes the mean of the senses that each row names."""
    shares = np.float32([1 / len(row) for row in rows for _ in row])
    starts = np.cumsum([0, *map(len, rows)])
    return csr_array((shares, [sense for row in rows for sense in row], starts), (len(rows), len(rows)))


def _centred(vectors: np.ndarray) -> np.ndarray:
    vectors = vectors - vectors.mean(axis=0) * vectors.any(axis=1, keepdims=True)
    return vectors / np.maximum(np.linalg.norm(vectors, axis=1, keepdims=True), 1e-9)

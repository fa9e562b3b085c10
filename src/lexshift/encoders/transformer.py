"""A BERT-like model as an encoder."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import numpy as np
from filelock import FileLock

from lexshift.corpus.uses import Uses
from lexshift.encoders import weights
from lexshift.encoders.base import Encoder, Vectors
from lexshift.encoders.passages import Passage, passages_of
from lexshift.encoders.store import Store, text_key
from lexshift.encoders.tuning import Tuning, shipped_tuning
from lexshift.errors import InputError
from lexshift.files import digest

WINDOW = 20
_MARKED_WINDOW = 60  # XL-LEXEME was tuned on 128 pieces
_CHARACTERS_A_PIECE = 16  # ample; the rest of a very long sentence is never tokenised
_TUNED_CUT, _PLAIN_CUT = 0.3, 0.2
_CHUNK_USES = 1024


@dataclass(frozen=True)
class Transformer(Encoder):
    """A use is the mean of its word's pieces at middle layers, with the same form of the word in every use.

    Parameters
    ----------
    name : a model on the Hugging Face hub, or a folder.
    layer : the one layer to read, counted from 1. By default a recommended encoder's tuned layers are read,
        and of any other the layer two thirds of the way up.
    window : the pieces to keep on each side of the word.
    marks_word : XL-LEXEME's manner: the word as written stands between `<t>` and `</t>`, and all the pieces
        of the last layer are averaged.
    """

    name: str
    layer: int | None = None
    window: int | None = None
    marks_word: bool = False

    @property
    def is_centred(self) -> bool:
        return self.marks_word  # such models are tuned for the cosine

    @property
    def is_projected(self) -> bool:
        return self.tuning is not None

    @property
    def identity(self) -> str:
        return digest(weights.version_of(self.name), self.layer, *self._manner)

    @property
    def cut(self) -> float:
        return _TUNED_CUT if self.tuning or self.marks_word else _PLAIN_CUT

    @property
    def memory(self) -> int:
        return 3 * 2**30

    @cached_property
    def tuning(self) -> Tuning | None:
        return None if self.marks_word or self.layer else shipped_tuning(self.name)

    @cached_property
    def layers(self) -> tuple[int, ...]:
        depth = weights.read_config(self.name, self._folder)["num_hidden_layers"]
        if self.layer and self.layer > depth:
            raise InputError(f"layer is {self.layer}, but the encoder {self.name} has only {depth} layers.")
        if self.tuning:
            return (self.tuning.depth,)
        return (self.layer or (depth if self.marks_word else max(1, round(2 * depth / 3))),)

    def prepare(self) -> None:
        _ = self.layers

    def encode(self, uses: Uses) -> Vectors:
        chunks = []
        for start in range(0, len(uses), _CHUNK_USES):
            passages = passages_of(uses.select(slice(start, start + _CHUNK_USES)))
            # Runs with other seeds want many of the same uses, so they take turns.
            with FileLock(
                uses.corpus.scratch / f"encoding-{digest(uses.corpus.text_digest, self.name)}.lock"
            ):
                chunks.append(self.encode_passages(passages, self.layers))
        return np.concatenate(chunks)

    def encode_passages(self, passages: Sequence[Passage], layers: Sequence[int]) -> Vectors:
        """One row for each passage. Each batch is stored as it ends, so a kill loses little."""
        texts = [self.text(passage) for passage in passages]
        keys = [text_key(*text) for text in texts]
        # In the hub's cache, a folder is named after its commit.
        version = self._version if self._version != self.name else f"{self.name}@{self._folder.name}"
        store = Store(digest(version, list(layers), *self._manner))
        known = store.read(keys)
        if lacking := {key: text for key, text in zip(keys, texts, strict=True) if key not in known}:
            from lexshift.encoders.network import load

            network, lacking_keys = load(self._folder, version, max(layers), self.tuning), list(lacking)
            pieces = [network.pieces(*t, self._window, pools_all=self.marks_word) for t in lacking.values()]
            for batch, vectors in network.run(pieces, layers):
                # Rounded as the store rounds them, so that it makes no difference where a vector came from.
                found = dict(zip((lacking_keys[i] for i in batch), vectors.astype(np.float16), strict=True))
                store.write(found)
                known |= found
        return np.array([known[key] for key in keys], np.float32)

    def text(self, passage: Passage) -> tuple[str, str, str]:
        """What the network is shown: the word, and the text before and after it."""
        left, match, right, word = passage.tidied(_CHARACTERS_A_PIECE * self._window)
        return left, f"<t> {match} </t>" if self.marks_word else word, right

    @property
    def _manner(self) -> tuple[object, ...]:
        """What decides a text's vector, besides the model and its layers."""
        return self._window, self.marks_word, self.tuning and self.tuning.digest

    @property
    def _window(self) -> int:
        return self.window or (_MARKED_WINDOW if self.marks_word else WINDOW)

    @cached_property
    def _folder(self) -> Path:
        return weights.folder_of(self.name)

    @cached_property
    def _version(self) -> str:
        return weights.version_of(self.name)

"""What the encoders that run a network share: each passage is encoded once, and then read from disk."""

from abc import abstractmethod
from collections.abc import Iterator, Sequence

import numpy as np
from filelock import FileLock

from lexshift.corpus.uses import Uses
from lexshift.encoders.base import Encoder, Vectors
from lexshift.encoders.passages import Passage
from lexshift.encoders.store import Store, text_key
from lexshift.files import digest

_CHUNK_USES = 4096


class StoredEncoder(Encoder):
    @property
    def is_costly(self) -> bool:
        return True

    @property
    def store_name(self) -> str:
        """Changes whenever the vectors of the same passage would."""
        return self.identity

    def encode(self, uses: Uses) -> Vectors:
        """One row for each use. Uses that are given together can share their sentences' passes."""
        order, vectors = np.lexsort((uses.positions, uses.periods)), np.empty((len(uses), 0), np.float32)
        # Runs with other seeds want many of the same uses, so they take turns.
        lock = FileLock(
            uses.corpus.scratch / f"encoding-{digest(uses.corpus.text_digest, self.identity)}.lock"
        )
        for start in range(0, len(order), _CHUNK_USES):
            chunk = order[start : start + _CHUNK_USES]
            with lock:
                rows = self.encode_passages(self.passages(uses.select(chunk)))
            vectors = vectors if start else np.empty((len(uses), rows.shape[1]), np.float32)
            vectors[chunk] = rows
        return vectors

    def encode_passages(self, passages: Sequence[Passage]) -> Vectors:
        """One row for each passage. Each batch is stored as it ends, so a kill loses little."""
        keys = [text_key(*passage) for passage in passages]
        with Store(self.store_name) as store:
            known = store.read(keys)
            if lacking := {
                key: passage for key, passage in zip(keys, passages, strict=True) if key not in known
            }:
                lacking_keys = list(lacking)
                for batch, vectors in self._run(list(lacking.values())):
                    # Rounded as the store rounds them, so that it does not matter where a vector came from.
                    found = dict(
                        zip((lacking_keys[i] for i in batch), vectors.astype(np.float16), strict=True)
                    )
                    store.write(found)
                    known |= found
        return np.array([known[key] for key in keys], np.float32)

    @abstractmethod
    def passages(self, uses: Uses) -> list[Passage]:
        """What the network is shown for each use."""

    @abstractmethod
    def _run(self, passages: Sequence[Passage]) -> Iterator[tuple[list[int], Vectors]]:
        """For each batch, the indices of its passages and their vectors."""

"""What the encoders that run a network share: each passage is encoded once, and then read from disk."""

from abc import abstractmethod
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from typing import NamedTuple

import numpy as np

from lexshift.corpus.uses import Uses
from lexshift.encoders.base import Encoder, Vectors
from lexshift.encoders.passages import Passage
from lexshift.encoders.store import Store, text_key
from lexshift.progress import Advance, unseen

_CHUNK_USES = 4096

Batches = Iterator[tuple[list[int], Vectors]]


class Helpers(NamedTuple):
    """So many workers elsewhere, and what has them do `StoredEncoder.run`."""

    workers: int
    run: Callable[["StoredEncoder", Sequence[Passage]], Batches]


_helpers: ContextVar[Helpers | None] = ContextVar("helpers", default=None)


@contextmanager
def spread_over(helpers: Helpers) -> Iterator[None]:
    """In this block, networks run on the helpers. The vectors are still stored here."""
    token = _helpers.set(helpers)
    try:
        yield
    finally:
        _helpers.reset(token)


class StoredEncoder(Encoder):
    @property
    def is_costly(self) -> bool:
        return True

    def encode(self, uses: Uses, advance: Advance = unseen) -> Vectors:
        """One row for each use. Uses that are given together can share their sentences' passes."""
        order, vectors = np.lexsort((uses.positions, uses.periods)), np.empty((len(uses), 0), np.float32)
        size = _CHUNK_USES * (helpers.workers if (helpers := _helpers.get()) else 1)
        for start in range(0, len(order), size):
            chunk = order[start : start + size]
            rows = self.encode_passages(self.passages(uses.select(chunk)), advance)
            vectors = vectors if start else np.empty((len(uses), rows.shape[1]), np.float32)
            vectors[chunk] = rows
        return vectors

    def encode_passages(self, passages: Sequence[Passage], advance: Advance = unseen) -> Vectors:
        """One row for each passage. Each batch is stored as it ends, so a kill loses little."""
        keys = [text_key(*passage) for passage in passages]
        with Store(self.store_name) as store:
            known = store.read(keys)
            lacking = {key: passage for key, passage in zip(keys, passages, strict=True) if key not in known}
            if lacking:
                lacking_keys, run = (
                    list(lacking),
                    helpers.run if (helpers := _helpers.get()) else type(self).run,
                )
                for batch, vectors in run(self, list(lacking.values())):
                    # Rounded as the store rounds them, so that it does not matter where a vector came from.
                    found = dict(
                        zip((lacking_keys[i] for i in batch), vectors.astype(np.float16), strict=True)
                    )
                    store.write(found)
                    known |= found
                    advance(len(batch))
        advance(len(keys) - len(lacking))
        return np.array([known[key] for key in keys], np.float32)

    def encode_as(self, uses: Uses, others: Uses) -> Vectors:
        forms = (other.text[other.start : other.end] for other in self.passages(others))
        return self.encode_alone(list(map(Passage.showing, self.passages(uses), forms)))

    def encode_alone(self, passages: Sequence[Passage]) -> Vectors:
        """What `encode` gives, for words in text that is in no corpus."""
        return self.encode_passages(passages)

    @abstractmethod
    def passages(self, uses: Uses) -> list[Passage]:
        """What the network is shown for each use."""

    @abstractmethod
    def run(self, passages: Sequence[Passage]) -> Batches:
        """For each batch, the indices of its passages and their vectors."""

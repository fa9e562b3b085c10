"""Vectors on disk, by text and encoder, so that no use is encoded twice."""

import hashlib
import json
import os
import sqlite3
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from lexshift.errors import InputError

_VERSION = 1
_WAIT_SECONDS = 600

Row = NDArray[np.float16]


def text_key(*parts: str) -> bytes:
    return hashlib.sha256(json.dumps(parts).encode()).digest()[:16]


class Store:
    """One encoder's vectors, in an SQLite file that holds no text. It is safe to delete."""

    def __init__(self, name: str) -> None:
        from platformdirs import user_cache_path

        folder = Path(os.environ.get("LEXSHIFT_CACHE") or user_cache_path("lexshift"))
        self.path = folder / f"use-vectors-{_VERSION}" / f"{name}.sqlite"

    def read(self, keys: Sequence[bytes]) -> dict[bytes, Row]:
        """Those of the vectors that are stored."""
        with self._connected() as database:
            found = (
                database.execute("SELECT * FROM vectors WHERE key = ?", [key]).fetchone() for key in keys
            )
            return {key: np.frombuffer(vector, "<f2") for key, vector in filter(None, found)}

    def write(self, vectors: dict[bytes, Row]) -> None:
        with self._connected() as database:
            rows = [(key, vector.astype("<f2").tobytes()) for key, vector in vectors.items()]
            database.executemany("INSERT OR IGNORE INTO vectors VALUES (?, ?)", rows)

    @contextmanager
    def _connected(self) -> Iterator[sqlite3.Connection]:
        try:
            self.path.parent.mkdir(parents=True, exist_ok=True)
            with closing(sqlite3.connect(self.path, _WAIT_SECONDS)) as database, database:
                database.execute("CREATE TABLE IF NOT EXISTS vectors (key BLOB PRIMARY KEY, vector BLOB)")
                yield database
        except (sqlite3.Error, OSError) as error:
            raise InputError(
                f"The cache of vectors {self.path} cannot be used: {error}. If it is damaged, delete it. "
                "Otherwise set LEXSHIFT_CACHE to a folder with room that you can write to."
            ) from None

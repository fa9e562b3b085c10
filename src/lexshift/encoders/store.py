"""Vectors on disk, by text and encoder, so that no use is encoded twice."""

import hashlib
import sqlite3
import zlib
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Self

import numpy as np
from numpy.typing import NDArray

from lexshift.errors import InputError
from lexshift.files import cache_folder

_VERSION = 2
_WAIT_SECONDS = 600

Row = NDArray[np.float16]


def text_key(text: str, start: int, end: int) -> bytes:
    return hashlib.sha256(f"{start} {end} {text}".encode(errors="replace")).digest()[:16]


class Store:
    """One encoder's vectors, in an SQLite file that holds no text. It is safe to delete."""

    def __init__(self, name: str) -> None:
        self.path = cache_folder() / f"use-vectors-{_VERSION}" / f"{name}.sqlite"

    def __enter__(self) -> Self:
        with self._explained():
            self.path.parent.mkdir(parents=True, exist_ok=True)
            self._database = sqlite3.connect(self.path, _WAIT_SECONDS)
            self._database.execute(
                "CREATE TABLE IF NOT EXISTS vectors (key BLOB PRIMARY KEY, vector BLOB, checksum INTEGER)"
            )
        return self

    def __exit__(self, *error: object) -> None:
        self._database.close()

    def read(self, keys: Sequence[bytes]) -> dict[bytes, Row]:
        """Those of the vectors that are stored. A damaged one counts as absent, and so is encoded again."""
        with self._explained():
            found = [
                self._database.execute("SELECT * FROM vectors WHERE key = ?", [k]).fetchone() for k in keys
            ]
        return {
            key: np.frombuffer(vector, "<f2")
            for key, vector, checksum in filter(None, found)
            if isinstance(vector, bytes) and zlib.crc32(key + vector) == checksum
        }

    def write(self, vectors: dict[bytes, Row]) -> None:
        rows = [(key, vector.astype("<f2").tobytes()) for key, vector in vectors.items()]
        with self._explained(), self._database:
            self._database.executemany(
                "INSERT OR REPLACE INTO vectors VALUES (?, ?, ?)",
                [(key, vector, zlib.crc32(key + vector)) for key, vector in rows],
            )

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except (sqlite3.Error, OSError) as error:
            raise InputError(
                f"The cache of vectors {self.path} cannot be used: {error}. If it is damaged, delete it. "
                "Otherwise set LEXSHIFT_CACHE to a folder with room that you can write to."
            ) from None

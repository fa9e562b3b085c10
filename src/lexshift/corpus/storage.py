"""A corpus's folder: its format, and reading files that must all come from the same write."""

import io
import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import DTypeLike, NDArray

from lexshift.errors import DamagedError
from lexshift.files import MANIFEST, Format, atomic

FORMAT = Format("lexshift corpus", 1)


class Files:
    """The files that a folder held when it was opened. Each is mapped into memory when first wanted."""

    def __init__(self, path: Path, *, verify: bool) -> None:
        self.path = path.resolve()
        self.manifest = FORMAT.open(path, verify=verify)
        self._mapped: dict[str, NDArray[np.uint8]] = {}

    def __iter__(self) -> Iterator[str]:
        return iter([*self.manifest.files, MANIFEST])

    def array(self, name: str, dtype: DTypeLike = "u1") -> NDArray[Any]:
        if name not in self._mapped:
            self.hold(name)
        return self._mapped[name].view(dtype)

    def json(self, name: str) -> Any:
        return json.loads(self.array(name).tobytes())

    def npy(self, name: str) -> NDArray[Any]:
        return np.asarray(np.load(io.BytesIO(self.array(name).data)))

    def hold(self, *names: str) -> None:
        """Map these files, which keeps them readable when their folder is replaced or deleted."""
        import pyarrow  # its maps, unlike Python's, keep no file open; a corpus may have thousands

        found = {}
        try:
            for name in set(names).difference(self._mapped):
                with pyarrow.memory_map(bytes(self.path / name)) as file:
                    found[name] = np.frombuffer(file.read_buffer(), np.uint8)
            # The manifest is read last, so a write that came in between shows too.
            is_same = not found or self.manifest.checksum.encode() in (self.path / MANIFEST).read_bytes()
        except FileNotFoundError:
            is_same = False
        if not is_same:
            raise replaced(self.path)
        self._mapped |= found

    def copy_to(self, folder: Path) -> None:
        self.hold(*self)
        with atomic(folder) as draft:
            draft.mkdir()
            for name in self:
                (draft / name).write_bytes(self.array(name).data)
            FORMAT.read(draft)  # a file that was overwritten in place must not pass for the original


def replaced(path: Path) -> DamagedError:
    return DamagedError(f"The corpus in {path} was replaced or removed while in use. Open it again.")

"""Arrays that are worked out from a corpus alone, such as the chance test, and then kept."""

import shutil
import tempfile
import weakref
from collections.abc import Callable, Mapping
from functools import wraps
from pathlib import Path
from typing import Any, TypeVar, cast

import numpy as np
from numpy.typing import NDArray

from lexshift.files import Draft, Format, digest, temporary_prefix

FORMAT = Format("lexshift derived arrays", 1)

Arrays = Mapping[str, NDArray[Any]]
_Work = TypeVar("_Work", bound=Callable[..., object])


class Derived:
    """Each set of arrays is made by the first process that asks for it, and stored in `scratch`."""

    def __init__(self, checksum: str, scratch: Path | None) -> None:
        self._checksum, self._scratch = checksum, scratch
        self._known: dict[str, Arrays] = {}

    @property
    def scratch(self) -> Path:
        """The folder that was given, or else a temporary one that lasts as long as this object."""
        if self._scratch is None:
            self._scratch = Path(tempfile.mkdtemp(prefix=temporary_prefix()))
            weakref.finalize(self, shutil.rmtree, self._scratch, ignore_errors=True)
        return self._scratch

    def get(self, kind: str, recipe: object, make: Callable[[], Arrays]) -> Arrays:
        """`recipe` is all that decides the arrays besides the corpus, with a revision of their method."""
        name = self._name(kind, recipe)
        if name not in self._known:
            folder = self.scratch / name
            FORMAT.write_once(folder, lambda draft: _write(make(), draft))
            self._known[name] = _read(folder)
        return self._known[name]

    def has(self, kind: str, recipe: object) -> bool:
        return (name := self._name(kind, recipe)) in self._known or (self.scratch / name).exists()

    def save(self, folder: Path) -> None:
        """Store all that have been asked for, so that a saved result need not make them again."""
        for name, arrays in self._known.items():
            with FORMAT.write(folder / name) as draft:
                _write(arrays, draft)

    def load(self, folder: Path) -> None:
        self._known |= {saved.name: _read(saved) for saved in folder.glob("*")}

    def _name(self, kind: str, recipe: object) -> str:
        return f"{kind}-{digest(self._checksum, recipe)}"


def once_a_corpus(work: _Work) -> _Work:
    """Keep a function's answer in memory for as long as its first argument, a corpus, is in use.

    It is for work that is too quick to store and too slow to repeat for each word.
    """
    known = weakref.WeakKeyDictionary[object, dict[object, object]]()

    @wraps(work)
    def remembered(corpus: object, *arguments: object) -> object:
        if arguments not in (own := known.setdefault(corpus, {})):
            own[arguments] = answer = work(corpus, *arguments)
            if isinstance(answer, np.ndarray):
                answer.setflags(write=False)  # all callers share it
        return own[arguments]

    return cast(_Work, remembered)


def _write(arrays: Arrays, draft: Draft) -> None:
    for name, values in arrays.items():
        np.save(draft.path / f"{name}.npy", values)


def _read(folder: Path) -> Arrays:
    return {file.stem: np.load(file) for file in folder.glob("*.npy")}

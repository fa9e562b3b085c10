"""The saved results that the workbench has open."""

import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import lru_cache
from pathlib import Path

from flask import abort

from lexshift.api.result import Result, load
from lexshift.errors import LexshiftError
from lexshift.files import MANIFEST, unmap
from lexshift.server.guards import inside
from lexshift.server.studies import saved_results
from lexshift.views.page import live_entry, live_page

_OPEN_RESULTS = 4


class Shelf:
    def __init__(self, folder: Path) -> None:
        self._folder, self._loading, self._newest = folder, threading.Lock(), (0, "")
        self._loaded = lru_cache(_OPEN_RESULTS)(self._load)

    @contextmanager
    def opened(self, name: str) -> Iterator[Result]:
        """The result as it is on disk now. One request at a time reads it."""
        if name not in saved_results(self._folder):
            abort(404, f"There is no saved result called {name}. The first page lists those that there are.")
        with self._loading:
            result, lock = self._loaded(name, self._written(name))
        with lock:
            yield result

    def open_newest(self) -> None:
        """Check and load the result that is likeliest to be asked for, while the user looks at the list."""

        def prepare(name: str) -> None:
            with suppress(LexshiftError, OSError), self.opened(name) as result:  # a request will say why
                live_page(result, "/")
                live_entry(result, result.table.word[0], None)  # the first of any word's views is the slowest

        with suppress(OSError, ValueError):  # there is none, or it is being replaced
            if (
                newest := max((self._written(own), own) for own in saved_results(self._folder))
            ) != self._newest:
                self._newest = newest
                threading.Thread(target=prepare, args=[newest[1]], daemon=True).start()

    def _written(self, name: str) -> int:
        return (self._folder / name / MANIFEST).stat().st_mtime_ns

    def _load(self, name: str, written: int) -> tuple[Result, threading.Lock]:
        result = load(path := inside(self._folder, name))
        if sys.platform == "win32":  # or else no command could save over it
            unmap(path.resolve())
        return result, threading.Lock()

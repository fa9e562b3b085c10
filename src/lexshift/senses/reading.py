"""Give senses to more of a word's uses than those that show them, and keep what was read."""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple
from zipfile import BadZipFile

import numpy as np

from lexshift.corpus.derived import Arrays
from lexshift.corpus.splits import Ids
from lexshift.corpus.uses import Uses
from lexshift.errors import InputError, counted, warn
from lexshift.files import atomic
from lexshift.progress import foretelling, part_of, progress
from lexshift.senses.classifier import Classifier, Guesses, views_of
from lexshift.senses.definitions import definition_vector
from lexshift.uses.shares import is_counted
from lexshift.uses.table import UseTable

REVISION = 2
_AMPLE_USES, _FEWEST_IN_PERIOD = 1000, 30
_OTHER_USES, _MOST_TOGETHER = 600, 20_000


class Lesson(NamedTuple):
    """The uses that show a word's senses, the number of the sense of each, and definitions by number."""

    uses: Uses
    numbers: Ids
    definitions: Mapping[int, list[str]] = {}


def ample(every: Uses) -> Ids:
    """The indices of so many random uses of each period that more would hardly change a share."""
    order = _shuffled(every)[is_counted(every)[_shuffled(every)]]
    if len(order) <= _AMPLE_USES:
        return order
    most = max(_FEWEST_IN_PERIOD, _AMPLE_USES // len(periods := np.unique(every.periods)))
    return np.concatenate([order[every.periods[order] == period][:most] for period in periods])


def guessed(table: UseTable, lesson: Lesson, every: Uses, rows: Ids) -> tuple[Guesses, Classifier]:
    """The guesses for some rows of all of a word's uses. None depends on which others are read with it."""
    word, others, parts = int(every.words[0]), every.select(_shuffled(every)[:_OTHER_USES]), []
    defined = {number: definition_vector(table, word, own) for number, own in lesson.definitions.items()}
    with progress(work := f"Finding the sense of {counted(len(rows), 'use')}", 1) as advance:
        advance = part_of(foretelling(advance, work), 1 / len(rows))
        for start in range(0, len(rows), _MOST_TOGETHER):
            views = views_of(table, every.select(rows[start : start + _MOST_TOGETHER]), advance)
            if not start:  # by now most of the uses that it needs are encoded
                known = views_of(table, lesson.uses) if len(lesson.uses) else views.select(rows[:0])
                classifier = Classifier(
                    known, lesson.numbers, views_of(table, others), table.encoder.cut, defined
                )
            parts.append(classifier.guess(views))
    return Guesses._make(map(np.concatenate, zip(*parts, strict=True))), classifier


class Readings:
    """The latest reading of each word under the model's senses and under the user's, by a file's name.

    They lie in `memory`, and in `folder` if there is one. Each has a `recipe`, a hash of all that decides it.
    """

    def __init__(self, memory: dict[str, Arrays], folder: Path | None) -> None:
        self._memory, self._folder = memory, folder

    @property
    def state(self) -> object:
        """It differs whenever any process has read more."""
        sizes = [(name, str(own["recipe"]), len(own["rows"])) for name, own in self._memory.items()]
        return sizes, [(file.name, file.stat().st_size) for file in self._files()]

    @property
    def words(self) -> set[int]:
        return {int(name.partition("-")[0]) for name in (*self._memory, *(f.name for f in self._files()))}

    def get(self, word: int, source: str, recipe: str) -> Arrays | None:
        found = (own for own in self._versions(f"{word}-{source}.npz") if own["recipe"] == recipe)
        return max(found, key=lambda own: len(own["rows"]), default=None)

    def put(self, word: int, source: str, recipe: str, arrays: Arrays) -> Arrays:
        self._memory[name := f"{word}-{source}.npz"] = arrays = {**arrays, "recipe": np.array(recipe)}
        try:
            if self._folder:
                _write(arrays, self._folder / name)
        except (OSError, InputError):
            warn(f"{self._folder} cannot be written to, so the next command will read these uses again.")
        return arrays

    def copy_to(self, folder: Path) -> None:
        for name in {*self._memory, *(file.name for file in self._files())}:
            for arrays in self._versions(name):
                _write(arrays, folder / name)

    def _files(self) -> list[Path]:
        return sorted(self._folder.glob("[0-9]*-*.npz")) if self._folder else []

    def _versions(self, name: str) -> Iterator[Arrays]:
        if self._folder:  # a damaged file is only work to do again
            with (
                suppress(OSError, ValueError, EOFError, BadZipFile),
                (self._folder / name).open("rb") as file,
            ):
                yield dict(np.load(file))
        if name in self._memory:
            yield self._memory[name]


def _write(arrays: Arrays, path: Path) -> None:
    with atomic(path) as draft, draft.open("wb") as file:
        np.savez(file, allow_pickle=False, **arrays)


def _shuffled(every: Uses) -> Ids:
    return np.random.default_rng(0).permutation(len(every))

"""The file that keeps a user's annotations. No run writes to it, and a label takes one line, for git."""

import json
from collections import Counter
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Self

from pydantic import BaseModel, ConfigDict, ValidationError

from lexshift.errors import DamagedError, InputError
from lexshift.files import write_text

FORMAT, VERSION = "lexshift annotations", 1
_FEWEST_NAMED, _LEAST_NAMED_SHARE = 3, 2 / 3

Columns = dict[str, dict[str, str]]
"""Labels, by the name of their column and then by `Use.id`."""


class Annotations(BaseModel):
    """`labels` has each word's `Columns`. `names` has, by word and use, the name of the use's sense.

    A sense's number may change with the next run, so its name is kept with the uses that it had.
    """

    model_config = ConfigDict(extra="forbid")

    format: str = FORMAT
    version: int = VERSION
    labels: dict[str, Columns] = {}
    names: dict[str, dict[str, str]] = {}

    @classmethod
    def read(cls, path: Path | None) -> Self:
        """What the file holds; nothing if there is no file yet."""
        if path is None or not path.exists():
            return cls()
        try:
            stored = json.loads(path.read_bytes())
            is_newer = stored["format"] == FORMAT and stored["version"] > VERSION
            annotations = None if is_newer else cls.model_validate(stored)
        except (ValueError, KeyError, TypeError, ValidationError) as error:
            line = f", line {error.lineno}," if isinstance(error, json.JSONDecodeError) else ""
            raise DamagedError(
                f"{path}{line} is damaged, or holds no {FORMAT}. Mend it, or restore an earlier copy."
            ) from None
        if annotations is None:
            raise InputError(
                f"{path} has format version {stored['version']}, and this lexshift reads up to {VERSION}. "
                "Upgrade lexshift."
            )
        return annotations

    def write(self, path: Path) -> None:
        write_text(path, json.dumps(self.model_dump(), indent=1, ensure_ascii=False, sort_keys=True) + "\n")

    def add(self, labels: Mapping[str, Columns], source: object, *, replace: bool) -> None:
        """Take in labels by word. One that contradicts a stored label of its column needs `replace`."""
        cells = [
            (self.labels.setdefault(word, {}).setdefault(column, {}), use, label)
            for word, columns in labels.items()
            for column, by_use in columns.items()
            for use, label in by_use.items()
        ]
        clashes = [(use, kept[use], label) for kept, use, label in cells if kept.get(use, label) != label]
        if clashes and not replace:
            use, old, new = clashes[0]
            raise InputError(
                f"{source} contradicts {len(clashes):,} of the labels taken earlier: {use} was {old!r}, "
                f"and is now {new!r}. To correct them, add --replace; if they are another's, --by NAME."
            )
        for kept, use, label in cells:
            kept[use] = label

    def name_of(self, word: str, uses: Iterable[str]) -> str:
        """The name that the user gave to most of these uses' sense, or ''."""
        named = self.names.get(word, {})
        counts = Counter(named[use] for use in uses if use in named)
        name, count = counts.most_common(1)[0] if counts else ("", 0)
        return name if count >= max(_FEWEST_NAMED, _LEAST_NAMED_SHARE * counts.total()) else ""


def beside(folder: Path) -> Path:
    """Where a saved result's annotations are: outside it, so that they outlive it."""
    folder = folder.resolve()
    return folder.with_name(f"{folder.name}.annotations.json")

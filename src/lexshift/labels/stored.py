"""The file of a user's annotations: sorted JSON with one label a line, which suits git.

A saved result has the file twice. `DIR/annotations.json` travels with the folder, and
`DIR.annotations.json` beside it outlives the folder. Either may be edited by hand.
"""

import json
import re
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Self

from filelock import SoftFileLock, Timeout
from pydantic import BaseModel, ConfigDict, ValidationError

from lexshift.errors import DamagedError, InputError, LexshiftError
from lexshift.files import MANIFEST, digest, file_digest, write_text
from lexshift.labels.reviews import Reviews

FORMAT, VERSION = "lexshift annotations", 3
IN_RESULT = "annotations.json"
_LAST_WRITTEN = ".annotations.checksum"  # shows which of a result's two files has been edited since
_TRAILING_COMMA = re.compile(r",(?=\s*\n\s*\})")  # what deleting an object's last line leaves
_PATIENCE_SECONDS = 300

Columns = dict[str, dict[str, str]]
"""Labels, by the name of their column and then by their use."""


class Stored(BaseModel):
    """Each use is given by its `Anchor` or, if it comes from version 1, by its former id.

    Attributes
    ----------
    labels : each word's `Columns`.
    names : by word and use, the name of the use's sense. A sense's number may change with the next run, so
        its name is kept with the uses that it had.
    learnt : the words whose senses are learnt from their labels, each with its example phrases, if any.
    definitions : for such words, the texts that define senses. Version 2 has none.
    unlearnt : for such words, whether the learning is undone for now. Version 2 has none.
    senses : by word, its own senses in the order of their keys in the workbench. '' is one that was removed.
    reviews : by word, each reader's judgement of its call. Version 2 has neither these nor `senses`.
    sheets : for a hash of each sheet that was taken, the name of its annotator.
    """

    model_config = ConfigDict(extra="forbid")

    format: str = FORMAT
    version: int = VERSION
    labels: dict[str, Columns] = {}
    names: dict[str, dict[str, str]] = {}
    learnt: dict[str, dict[str, str]] = {}
    definitions: dict[str, dict[str, str]] = {}
    unlearnt: dict[str, bool] = {}
    senses: dict[str, list[str]] = {}
    reviews: dict[str, Reviews] = {}
    sheets: dict[str, str] = {}

    @classmethod
    def read(cls, path: Path) -> Self:
        """What the file holds, or nothing if there is none. Of a result's two files, an edited one counts."""
        found = [file for file in copies_of(path) if file.exists()]
        with suppress(FileNotFoundError):
            last_written = path.with_name(_LAST_WRITTEN).read_text()
            found = [file for file in found if _checksum(path, file) != last_written] or found[:1]
        stored = cls()
        for file in reversed(found):
            stored.update(cls._read_file(file))
        return stored

    def write(self, path: Path) -> None:
        """The caller holds the `lock`."""
        content = json.loads(json.dumps(self.model_dump() | {"version": VERSION}, sort_keys=True))
        # The format comes first, since a reader of texts knows the file by its start.
        text = json.dumps({"format": content["format"]} | content, indent=1, ensure_ascii=False) + "\n"
        files = sorted(copies_of(path), key=Path.exists, reverse=True)
        for file in files:
            is_new = not file.exists()
            write_text(file, text)
            if is_new:
                shutil.copymode(files[0], file)
        if len(files) > 1:
            write_text(path.with_name(_LAST_WRITTEN), _checksum(path, path))

    def update(self, other: "Stored") -> None:
        """Take in all of `other`, whose labels win where the two differ."""
        for word, columns in other.labels.items():
            for column, labels in columns.items():
                self.labels.setdefault(word, {}).setdefault(column, {}).update(labels)
        for part in ("names", "learnt", "definitions", "reviews"):
            for word, texts in getattr(other, part).items():
                getattr(self, part).setdefault(word, {}).update(texts)
        for part in ("unlearnt", "senses", "sheets"):
            getattr(self, part).update(getattr(other, part))

    @classmethod
    def _read_file(cls, path: Path) -> Self:
        try:
            stored = json.loads(_TRAILING_COMMA.sub("", path.read_text("utf-8-sig")))
            if not (stored["format"] == FORMAT and stored["version"] > VERSION):
                return cls.model_validate(stored)
        except (ValueError, KeyError, TypeError, RecursionError, ValidationError) as error:
            line = f", line {error.lineno}," if isinstance(error, json.JSONDecodeError) else ""
            raise DamagedError(
                f"{path}{line} is damaged, or holds no {FORMAT}. Mend it, or restore an earlier copy."
            ) from None
        raise InputError(
            f"{path} has format version {stored['version']}, and this lexshift reads up to {VERSION}. "
            "Upgrade lexshift."
        )


def copies_of(path: Path) -> list[Path]:
    """The file itself and, if it is a saved result's, the one beside the result's folder."""
    folder = path.parent
    is_of_result = path.name == IN_RESULT and (folder.name != "annotations" or (folder / MANIFEST).exists())
    return [path, folder.with_name(f"{folder.name}.{IN_RESULT}")] if is_of_result else [path]


@contextmanager
def lock(path: Path) -> Iterator[None]:
    """Keep other writers out. The lock lies outside the file's folder, which a save replaces."""
    held = SoftFileLock(
        path.parent.with_name(f".{path.parent.name}.lock"), _PATIENCE_SECONDS, is_singleton=True
    )
    try:
        with held:
            yield
    except Timeout:
        raise LexshiftError(
            f"Another command is writing {path}. If none is running, remove {held.lock_file}."
        ) from None


def _checksum(path: Path, file: Path) -> str:
    """It covers the result's place too, so after a move both files count."""
    return digest(str(path), file_digest(file))

"""The rule for every file that a user asks for: it replaces only lexshift's own, unedited output.

lexshift recognises its output by a hash of the file's name and content, which it notes in the user's cache.
"""

import json
import os
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

from lexshift.errors import InputError
from lexshift.files import MANIFEST, cache_folder, digest, file_digest


def source_hashes(sources: Iterable[object]) -> list[str]:
    """What identifies those of the `sources` that are paths. The hashes can be stored, and reveal no path."""
    paths = [Path(source) for source in sources if isinstance(source, str | os.PathLike) and source]
    return sorted({own for path in paths for own in _hashes(path.resolve())})


@dataclass(frozen=True)
class Outputs:
    """With `overwrite`, any file may be replaced but an input. `sources` are the inputs' `source_hashes`."""

    overwrite: bool = False
    sources: Sequence[str] = ()

    def check(self, *paths: Path | None) -> None:
        """Refuse a path that must not, or cannot, be written. Call this before any long work."""
        seen = set()
        for path in filter(None, paths):
            if (real := path.resolve()) in seen:
                raise InputError(f"{path} is given twice. Give each output a name of its own.")
            seen.add(real)
            folder = next(parent for parent in real.parents if parent.exists())
            if (
                path.is_dir()
                or not folder.is_dir()
                or not os.access(path if path.exists() else folder, os.W_OK)
            ):
                raise InputError(
                    f"{path} cannot be written. Give the name of a file in a folder that you can write to."
                )
            if path.exists() and not path.is_file():  # a pipe or a device holds nothing that could be lost
                continue
            is_ours = not (real.exists() and real.stat().st_size) or _receipt(real).exists()
            folders = (own for parent in real.parents for own in _hashes(parent) if not is_ours)
            if {*self.sources}.intersection([*_hashes(real), *folders]) or _is_sealed(real):
                raise InputError(f"{path} is an input, and would be overwritten. Choose another name.")
            if not (is_ours or self.overwrite):
                raise InputError(
                    f"{path} was not written by lexshift, or has been edited since. "
                    "Choose another name, or add --overwrite to replace it."
                )

    @contextmanager
    def writing(self, *paths: Path, is_corpus: bool = False) -> Iterator[None]:
        """Check the paths before the block writes them, and afterwards note that they are lexshift's.

        Unless they are meant to be read as a corpus, `is_output` knows them from then on.
        """
        self.check(*paths)
        yield
        for path in filter(Path.is_file, paths):
            with suppress(OSError):  # without the receipt, the next run asks for --overwrite
                (receipt := _receipt(path.resolve())).parent.mkdir(parents=True, exist_ok=True)
                receipt.touch()
                if not is_corpus:
                    _place_note(path).touch()


def is_output(file: Path) -> bool:
    """Whether lexshift wrote this table, page or figure where it lies, and nobody has edited it since."""
    with suppress(OSError):
        return _place_note(file).exists() and _receipt(file.resolve()).exists()
    return False


def _place_note(file: Path) -> Path:
    """It spares `is_output` the hashing of every text."""
    return cache_folder() / "outputs" / digest(str(file.resolve()))


def _receipt(file: Path) -> Path:
    return cache_folder() / "outputs" / digest(file.name, file_digest(file))


def _hashes(path: Path) -> list[str]:
    """A file is also known by its name and size, in case it has been moved together with its result."""
    return [digest(str(path)), *([digest(path.name, path.stat().st_size)] if path.is_file() else [])]


def _is_sealed(file: Path) -> bool:
    """Whether the file is part of a result, or of another folder that lexshift has stored."""
    for folder in file.parents:
        with suppress(OSError, ValueError, KeyError, TypeError, AttributeError):
            manifest = json.loads((folder / MANIFEST).read_bytes())
            names = {MANIFEST, *manifest["files"]}
            if manifest["format"].startswith("lexshift ") and file.relative_to(folder).as_posix() in names:
                return True
    return False

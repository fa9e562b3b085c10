"""Stored files: each appears whole or not at all, states its format, and shows when it is damaged.

Anything larger than one file is a *sealed folder*: its `manifest.json` names the format and its version
and holds a checksum of every other file.
"""

import errno
import hashlib
import json
import math
import os
import shutil
import socket
import tempfile
import uuid
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal, Protocol
from weakref import WeakSet

import psutil
from filelock import FileLock
from platformdirs import user_cache_path

from lexshift.errors import DamagedError, InputError, LexshiftError

MANIFEST = "manifest.json"
Verify = bool | Literal["if newer"]
"""Whether to check files against their checksums. `"if newer"` checks those written since the manifest."""
_NO_ROOM = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)
_HOST = hashlib.sha256(socket.gethostname().encode()).hexdigest()[:8]
_FORMER = ".draft-former"


class Mapper(Protocol):
    """What keeps the files of the folder `path` mapped into memory."""

    path: Path

    def unmap(self) -> None: ...


mappers = WeakSet[Mapper]()


def digest(*values: object) -> str:
    """A short, stable hash of JSON-like values."""
    return hashlib.sha256(json.dumps(values, sort_keys=True).encode()).hexdigest()[:20]


def file_digest(path: Path) -> str:
    with path.open("rb") as stream:
        return hashlib.file_digest(stream, "sha256").hexdigest()


def remove(path: Path) -> None:
    if path.is_dir() and not path.is_symlink():
        shutil.rmtree(path, ignore_errors=True)
    else:
        path.unlink(missing_ok=True)


def cache_folder() -> Path:
    """Where lexshift keeps what belongs to the user, and to no one result or project."""
    return Path(os.environ.get("LEXSHIFT_CACHE") or user_cache_path("lexshift"))


def temporary_prefix(parent: Path | None = None) -> str:
    """The prefix for a temporary folder of this process. Those that killed processes left are removed."""
    _remove_abandoned(parent or Path(tempfile.gettempdir()), "lexshift")
    return f"lexshift-{_HOST}-{os.getpid()}-"


def unmap(*folders: Path) -> None:
    """Close this process's maps of the files in these folders. Windows renames no folder that has any."""
    for mapper in list(mappers):
        if any(map(mapper.path.is_relative_to, folders)):
            mapper.unmap()


def restore(path: Path) -> None:
    """Put a folder back that had just stepped aside for its successor when the process was killed."""
    if not path.exists():
        path = path.resolve()
        for shelter in _abandoned(path.parent, _FORMER):
            with suppress(OSError):  # it may be another folder's
                (shelter / path.name).rename(path)
                shelter.rmdir()


@contextmanager
def atomic(path: Path) -> Iterator[Path]:
    """Yield a draft path beside `path`; what is written there, file or folder, replaces `path` on success.

    What is replaced passes its permissions on.
    """
    path = path.resolve()
    path.parent.mkdir(parents=True, exist_ok=True)
    restore(path)
    _remove_abandoned(path.parent, ".draft")
    draft = _draft_name(path)
    try:
        yield draft
        _keep_permissions(path, draft)
        _put_in_place(draft, path)
    except OSError as error:
        if error.errno in _NO_ROOM:  # a failed copy would name its source
            raise _no_room(path, error.errno) from None
        if type(error) is OSError and error.errno is None:  # as NumPy reports a short write
            raise LexshiftError(f"Cannot write {path}: {error}. If the disk is full, make room.") from None
        raise
    finally:
        remove(draft)


def write_text(path: Path, text: str) -> None:
    if path.exists() and not path.is_file():  # a pipe or device cannot be replaced, and a folder must not be
        path.write_bytes(text.encode())
        return
    with atomic(path) as draft:
        draft.write_bytes(text.encode())


def write_json(path: Path, value: object) -> None:
    write_text(path, json.dumps(value, indent=1, ensure_ascii=False, allow_nan=False) + "\n")


@dataclass(frozen=True)
class Draft:
    """A sealed folder being written: put files in `path`, and JSON-like facts in `facts`."""

    path: Path
    facts: dict[str, Any]


@dataclass(frozen=True)
class Manifest:
    """What a sealed folder says of itself. `files` has each file's checksum, and `checksum` covers all."""

    version: int
    facts: dict[str, Any]
    files: dict[str, str]
    checksum: str


@dataclass(frozen=True)
class Format:
    """One kind of sealed folder. Raise `version` when its layout changes, and keep reading the old one."""

    name: str
    version: int

    @contextmanager
    def write(self, folder: Path) -> Iterator[Draft]:
        with atomic(folder) as path:
            path.mkdir()
            _keep_permissions(folder, path)  # before any text is in it
            draft = Draft(path, {})
            yield draft
            if any(map(_is_cut_short, path.glob("*.npy"))):
                raise _no_room(folder)
            files = {
                file.relative_to(path).as_posix(): file_digest(file)
                for file in sorted(path.rglob("*"))
                if file.is_file() and file != path / MANIFEST
            }
            manifest = {"format": self.name, "version": self.version, "facts": draft.facts, "files": files}
            write_json(path / MANIFEST, {**manifest, "checksum": digest(manifest)})

    def write_once(self, folder: Path, fill: Callable[[Draft], object]) -> None:
        """Write the folder unless it is there and whole. Other processes wait for the one that writes."""
        with FileLock(folder.with_name(f"{folder.name}.lock")):
            if not self.is_whole(folder):
                with self.write(folder) as draft:
                    fill(draft)

    def read(self, folder: Path, *, verify: Verify = True) -> dict[str, Any]:
        """The folder's facts; see `open`."""
        return self.open(folder, verify=verify).facts

    def open(self, folder: Path, *, verify: Verify = True) -> Manifest:
        """The folder's manifest, once its format and, if `verify`, every checksum have been checked."""
        manifest = self._manifest(folder)
        since = (folder / MANIFEST).stat().st_mtime_ns if verify == "if newer" else -math.inf
        for name, expected in manifest["files"].items() if verify else ():
            file = folder / name
            if not file.is_file() or (file.stat().st_mtime_ns >= since and file_digest(file) != expected):
                raise DamagedError(f"{file} is missing or damaged. Restore it, or make it again.")
        return Manifest(manifest["version"], manifest["facts"], manifest["files"], digest(manifest))

    def amend(self, folder: Path, **facts: object) -> None:
        """Change some of a stored folder's facts, and nothing else."""
        (manifest := self._manifest(folder))["facts"].update(facts)
        write_json(folder / MANIFEST, {**manifest, "checksum": digest(manifest)})

    def is_whole(self, folder: Path) -> bool:
        try:
            self.read(folder)
        except InputError:
            return False
        return True

    def _manifest(self, folder: Path) -> dict[str, Any]:
        restore(folder)
        path = folder / MANIFEST
        try:
            manifest: dict[str, Any] = json.loads(path.read_bytes())
            name, version = manifest["format"], int(manifest["version"])
        except (FileNotFoundError, NotADirectoryError):
            raise DamagedError(f"{folder} holds no {self.name}: it has no {MANIFEST}.") from None
        except (ValueError, KeyError, TypeError):
            raise DamagedError(f"{path} is damaged. Restore it, or make the {self.name} again.") from None
        if name != self.name:
            raise InputError(f"{folder} holds a {name}, not a {self.name}.")
        if version > self.version:
            raise InputError(
                f"{folder} has format version {version}, and this lexshift reads up to {self.version}. "
                "Upgrade lexshift."
            )
        if manifest.pop("checksum", None) != digest(manifest):
            raise DamagedError(f"{path} is damaged. Restore it, or make the {self.name} again.")
        return manifest


def _no_room(path: Path, code: int = errno.ENOSPC) -> OSError:
    return OSError(code, os.strerror(code), str(path))


def _is_cut_short(array: Path) -> bool:
    """`numpy.save` raises nothing if the disk fills during its last buffer."""
    from numpy.lib import format as npy

    with array.open("rb") as stream:
        npy.read_magic(stream)
        shape, _, dtype = npy.read_array_header_1_0(stream)
        return bool(array.stat().st_size < stream.tell() + math.prod(shape) * dtype.itemsize)


def _draft_name(path: Path, kind: str = ".draft") -> Path:
    # The real suffix stays last, because some writers choose a format by it.
    return path.with_name(f"{kind}-{_HOST}-{os.getpid()}-{uuid.uuid4().hex[:8]}{path.suffix}")


def _put_in_place(draft: Path, path: Path) -> None:
    if draft.is_dir():
        unmap(draft, path)
    try:
        if draft.is_dir() and path.is_dir():
            _replace_folder(draft, path)
        else:
            draft.replace(path)
    except PermissionError as error:
        raise InputError(
            f"{path} cannot be replaced ({error.strerror}), and is as it was. If a spreadsheet or another "
            "program has it open, or a file in it, close that and try again."
        ) from None


def _replace_folder(draft: Path, path: Path) -> None:
    """A rename cannot replace a full folder, so the old one first steps aside, where `restore` finds it."""
    (shelter := _draft_name(path, _FORMER)).mkdir()
    try:
        path.rename(shelter / path.name)
        draft.rename(path)
    except BaseException:
        if draft.exists() and (shelter / path.name).exists():
            (shelter / path.name).rename(path)
        raise
    finally:
        if path.exists():
            remove(shelter.rename(_draft_name(path)))  # half of a folder must never be put back


def _keep_permissions(old: Path, new: Path) -> None:
    with suppress(OSError):  # there may be no old one, and some file systems have no permissions
        for inner in new.iterdir() if new.is_dir() and old.is_dir() else ():
            _keep_permissions(old / inner.name, inner)
        if old.is_dir() == new.is_dir() and not new.is_symlink():
            shutil.copymode(old, new)
            if hasattr(os, "chown"):
                os.chown(new, -1, old.stat().st_gid)


def _remove_abandoned(folder: Path, kind: str) -> None:
    for path in _abandoned(folder, kind):
        with suppress(OSError):
            remove(path)


def _abandoned(folder: Path, kind: str) -> list[Path]:
    """A killed process leaves its drafts and temporary folders behind. Other hosts' may still be in use."""
    found, prefix = [], f"{kind}-{_HOST}-"
    for path in folder.glob(f"{prefix}*"):
        with suppress(ValueError, OverflowError, OSError, psutil.AccessDenied):
            if not _is_running(int(path.name.removeprefix(prefix).partition("-")[0])):
                found.append(path)
    return found


def _is_running(pid: int) -> bool:
    with suppress(psutil.NoSuchProcess):
        return psutil.Process(pid).status() != psutil.STATUS_ZOMBIE
    return False

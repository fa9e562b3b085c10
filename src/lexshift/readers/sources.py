"""Find the files in a folder or zip archive, and open them as bytes, whatever their compression."""

import bz2
import gzip
import io
import lzma
import re
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from pathlib import Path, PurePosixPath
from typing import IO, Any

from lexshift.errors import InputError
from lexshift.progress import Advance
from lexshift.readers import limits
from lexshift.readers.remarks import Remarks

# Compression is told by content, because browsers and people rename and unpack files freely.
_DECOMPRESSORS: dict[bytes, Callable[[IO[bytes]], Any]] = {
    rb"\x1f\x8b": gzip.open,
    rb"BZh[1-9](1AY&SY|\x17rE8P)": bz2.open,
    rb"\xfd7zXZ\x00": lzma.open,
}
_COMPRESSED = re.compile(r"\.(gz|bz2|xz)$", re.IGNORECASE)
_ABOUT_THE_CORPUS = re.compile(
    r"(read_?me|licen[cs]e|copying)([-_][a-z]{2,6})?(\.\w+)*|(changelog|citation)(\.md|\.cff)?"
    r"|thumbs\.db|desktop\.ini|~\$.*|.*\.dvc",
    re.IGNORECASE,
)
_DAMAGE = (OSError, EOFError, zlib.error, lzma.LZMAError, zipfile.BadZipFile)


class NotTextError(InputError):
    """A file that holds no text for us. Named by the user it is an error; in a folder it is passed over."""

    def __init__(self, file: object, reason: str, remedy: str) -> None:
        super().__init__(f"{file} {reason}. {remedy}")
        self.reason = reason


@dataclass(frozen=True)
class File:
    """`name` is relative to the source, and may be stored; `place` is for messages."""

    name: str
    place: str
    packed_size: int
    open_packed: Callable[[], IO[bytes]]
    remarks: Remarks

    def __str__(self) -> str:
        return self.place

    @property
    def suffix(self) -> str:
        return PurePosixPath(_COMPRESSED.sub("", self.name)).suffix.lower()

    @contextmanager
    def open(self) -> Iterator[IO[bytes]]:
        """The unpacked bytes. Reading them raises `InputError` if they are damaged or too many."""
        with _refusing_damage(self.place):
            packed: Any = self.open_packed()
        with packed:
            with _refusing_damage(self.place):
                magic = packed.peek(10)
            unpack = next((way for start, way in _DECOMPRESSORS.items() if re.match(start, magic)), None)
            with io.BufferedReader(_Guarded(unpack(packed) if unpack else packed, packed, self)) as stream:
                yield stream


def stem(name: str) -> str:
    return PurePosixPath(_COMPRESSED.sub("", name)).stem


def single_file(path: Path, remarks: Remarks, advance: Advance | None = None, name: str = "") -> File:
    def open_packed() -> IO[bytes]:
        return io.BufferedReader(_Metered(path, advance))

    with _refusing_damage(str(path)):
        return File(name or path.name, str(path), path.stat().st_size, open_packed, remarks)


def is_collection(path: Path) -> bool:
    return path.is_dir() or path.suffix.lower() == ".zip"


def size_of(source: Path) -> int:
    with _refusing_damage(str(source)):
        return sum(path.stat().st_size for path in _paths(source, set()))


def files_in(source: Path, remarks: Remarks, advance: Advance | None = None) -> Iterator[File]:
    """A source's files, sorted by name. Each must be read before the next is asked for."""
    for path in _paths(source, set()):
        name = path.name if path == source else path.relative_to(source).as_posix()
        file = single_file(path, remarks, advance, name)
        members = _members(file, "" if path == source else f"{name}/") if is_collection(path) else [file]
        for member in members:
            if is_collection(source) and _ABOUT_THE_CORPUS.fullmatch(PurePosixPath(member.name).name):
                remarks.add("Passed over, as not part of the text", member.name)
            else:
                yield member


def check_expansion(place: object, packed: int, unpacked: int) -> None:
    allowed = max(packed * limits.MAX_EXPANSION_RATIO, limits.FREE_EXPANSION_BYTES)
    if unpacked > min(allowed, limits.MAX_EXPANDED_BYTES):
        raise InputError(
            f"{place} unpacks to more than {limits.MAX_EXPANSION_RATIO} times its size or "
            f"{limits.MAX_EXPANDED_BYTES / 2**30:.0f} GiB, which real text does not. "
            "If you trust it, unpack it yourself, or save it as plain text."
        )


def _paths(path: Path, above: set[Path]) -> Iterator[Path]:
    if not path.is_dir():
        yield path
    elif path.resolve() not in above:  # a link may lead back up
        with _refusing_damage(str(path)):
            children = sorted(path.iterdir(), key=lambda child: child.name)
        for child in children:
            if not _is_hidden(child.name):
                yield from _paths(child, above | {path.resolve()})


def _members(file: File, prefix: str) -> Iterator[File]:
    with _refusing_damage(file.place):
        packed = file.open_packed()
    with packed:
        with _refusing_damage(file.place):
            archive = zipfile.ZipFile(packed)
        check_expansion(file, file.packed_size, sum(member.file_size for member in archive.infolist()))
        for member in sorted(archive.infolist(), key=lambda member: member.filename.split("/")):
            name = member.filename.replace("\\", "/").removeprefix("./").lstrip("/")
            if name and not name.endswith("/") and not any(map(_is_hidden, name.split("/"))):
                opener = partial(archive.open, member)
                yield File(prefix + name, f"{file}/{name}", member.compress_size, opener, file.remarks)


def _is_hidden(name: str) -> bool:
    return (name.startswith(".") and name != "..") or name == "__MACOSX"


@contextmanager
def _refusing_damage(place: str) -> Iterator[None]:
    try:
        yield
    except InputError:
        raise
    except (FileNotFoundError, NotADirectoryError) as error:
        raise InputError(f"{error.filename or place} does not exist. Check the path.") from None
    except IsADirectoryError:
        raise InputError(f"{place} is a folder. Name a file in it.") from None
    except PermissionError:
        raise InputError(f"{place} may not be read. Check its permissions.") from None
    except RuntimeError:  # how zipfile reports a password, or a method that it lacks
        raise InputError(f"{place} is encrypted or packed in a rare way. Unpack it first.") from None
    except (*_DAMAGE, ValueError) as error:
        raise InputError(f"{place} is cut short or damaged ({error}). Copy or download it again.") from None


class _Metered(io.FileIO):
    """A file that reports how much of it has been read."""

    def __init__(self, path: Path, advance: Advance | None) -> None:
        super().__init__(path)
        self._advance = advance

    def readinto(self, buffer: Any, /) -> int:
        size = super().readinto(buffer) or 0
        if self._advance:
            self._advance(size)
        return size


class _Guarded(io.RawIOBase):
    """Unpacked bytes, weighed against the packed bytes read so far, so that a bomb is stopped early."""

    def __init__(self, stream: IO[bytes], packed: IO[bytes], file: File) -> None:
        self._stream, self._packed, self._file, self._position = stream, packed, file, 0

    def readable(self) -> bool:
        return True

    def seekable(self) -> bool:
        return self._stream.seekable()

    def seek(self, offset: int, whence: int = 0, /) -> int:
        self._position = self._stream.seek(offset, whence)
        return self._position

    def tell(self) -> int:
        return self._position

    def readinto(self, buffer: Any, /) -> int:
        with _refusing_damage(self._file.place):
            data = self._stream.read(len(buffer))
        self._position += len(data)
        if self._file.packed_size:  # a pipe has no size
            check_expansion(self._file, min(self._packed.tell(), self._file.packed_size), self._position)
        buffer[: len(data)] = data
        return len(data)

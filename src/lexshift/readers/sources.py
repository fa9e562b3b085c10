"""Find the files in a folder or zip archive, and read their bytes, unpacked."""

import io
import re
import zipfile
from collections.abc import Callable, Container, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from functools import partial
from pathlib import Path, PurePosixPath
from typing import IO, Any

from lexshift.errors import InputError
from lexshift.files import MANIFEST
from lexshift.outputs import is_output
from lexshift.progress import Advance
from lexshift.readers.limits import FREE_DOCUMENT_BYTES, check_expansion
from lexshift.readers.remarks import Remarks
from lexshift.readers.zip_names import member_names

CHUNK_BYTES = 1 << 16

# smart_open goes by a file's suffix. A pipe has none, and browsers unpack a file without renaming it,
# so the suffix that it is given is the one that the first bytes stand for.
_PACKED = re.compile(rb"(?P<gz>\x1f\x8b)|(?P<bz2>BZh[1-9])|(?P<xz>\xfd7zXZ)|(?P<zst>\(\xb5/\xfd|P\*M\x18)")
_PACKED_SUFFIX = re.compile(r"\.(gz|bz2|xz|zst)$", re.IGNORECASE)
_LONG_WINDOW = {"options": {100: 31}}  # zstd's `window_log_max`: Reddit's dumps use a window of 2 GiB
_BAG = "bagit.txt"
_OUTSIDE_PAYLOAD = "Passed over, as a BagIt bag has its texts in the folder data"
_OUR_FORMAT = re.compile(rb'\{\s*"format": "lexshift ')
_ABOUT_THE_CORPUS = re.compile(
    r"(read_?me|licen[cs]e|copying)([-_][a-z]{2,6})?(\.\w+)*|(changelog|citation)(\.md|\.cff)?"
    r"|(codebook|documentation|manual|manifest|datasheet|checksums|(md5|sha\d+)sums?)(\.(txt|md|rst))?|mimetype"
    r"|(bagit|bag-info|(tag)?manifest-(md5|sha\d+))\.txt|.*\.(md5|sha\d+|sfv)"
    r"|thumbs\.db|desktop\.ini|~\$.*|.*\.dvc",
    re.IGNORECASE,
)


class NotTextError(InputError):
    """A file that holds no text. It is an error if the user named it, and is passed over in a folder."""

    def __init__(self, file: object, reason: str, remedy: str) -> None:
        super().__init__(f"{file} {reason}. {remedy}")
        self.reason = reason


@dataclass(frozen=True)
class File:
    """A file on disk or in an archive. `name` is its path inside the source; messages show `place`."""

    name: str
    place: str
    packed_size: int
    open_packed: Callable[[], IO[bytes]]
    remarks: Remarks

    def __str__(self) -> str:
        return self.place

    @property
    def suffix(self) -> str:
        """The suffix that tells the format: `.csv` for `speeches.CSV.gz`."""
        return PurePosixPath(_PACKED_SUFFIX.sub("", self.name)).suffix.lower()

    @contextmanager
    def open(self) -> Iterator[IO[bytes]]:
        """The unpacked bytes, for a library that seeks in them. Any failure becomes an `InputError`."""
        with explaining(self), self.open_packed() as packed:
            yield _unpacked(packed)

    @contextmanager
    def package(self, kind: str) -> Iterator[dict[str, "File"]]:
        """The files inside a document that is a zip archive, such as Word's, by their names."""
        with self.open() as stream:
            if not zipfile.is_zipfile(stream):
                raise NotTextError(self, f"is not {kind}, or is locked or damaged", "Save or copy it again.")
            with zipfile.ZipFile(stream) as archive:
                size = sum(member.file_size for member in archive.infolist())
                check_expansion(self, self.packed_size, size, FREE_DOCUMENT_BYTES)
                yield {
                    name: File(self.name, f"{self}/{name}", 0, partial(archive.open, name), self.remarks)
                    for name in archive.namelist()
                }

    def chunks(self) -> Iterator[bytes]:
        """The unpacked bytes in order. A file that unpacks to far too many is stopped early."""
        with explaining(self), self.open_packed() as packed:
            stream, size = _unpacked(packed), 0
            while chunk := stream.read(CHUNK_BYTES):
                if self.packed_size:  # a pipe has no size
                    check_expansion(self, min(packed.tell(), self.packed_size), size := size + len(chunk))
                yield chunk


def stem(name: str) -> str:
    """A file's name without its suffixes: `speeches` for `speeches.csv.gz`."""
    return PurePosixPath(_PACKED_SUFFIX.sub("", name)).stem


def single_file(path: Path, remarks: Remarks, advance: Advance | None = None, name: str = "") -> File:
    """The file at `path`. `advance` is told how many bytes have been read."""

    def open_packed() -> IO[bytes]:
        raw = _Metered(path)
        raw.advance = advance
        return io.BufferedReader(raw)

    with explaining(path):
        return File(name or path.name, str(path), path.stat().st_size, open_packed, remarks)


def is_collection(path: Path) -> bool:
    return path.is_dir() or path.suffix.lower() == ".zip"


def files_in(source: Path, remarks: Remarks, advance: Advance | None = None) -> Iterator[File]:
    """A source's files, sorted by name. Each must be read before the next is asked for."""
    for path in _paths(source, set(), remarks):
        name = path.name if path == source else path.relative_to(source).as_posix()
        file = single_file(path, remarks, advance, name)
        members = _members(file, "" if path == source else f"{name}/") if is_collection(path) else [file]
        for member in members:
            if is_collection(source) and _ABOUT_THE_CORPUS.fullmatch(PurePosixPath(member.name).name):
                remarks.add("Passed over, as not part of the text", member.name)
            else:
                yield member


def _unpacked(packed: Any) -> Any:
    if not (start := _PACKED.match(packed.peek(10))):
        return packed
    from smart_open.compression import compression_wrapper  # unlike `open`, it knows no web addresses

    options = _LONG_WINDOW if start.lastgroup == "zst" else None
    return compression_wrapper(packed, "rb", f".{start.lastgroup}", compression_kwargs=options)


def _paths(path: Path, above: set[Path], remarks: Remarks) -> Iterator[Path]:
    if not path.is_dir():
        yield path
    elif path.resolve() not in above:  # a link may lead back up
        with explaining(path):
            children = sorted(path.iterdir(), key=lambda child: child.name)
        is_bag = (path / _BAG).is_file() and (path / "data").is_dir()
        for child in children:
            if _is_hidden(child.name):
                continue
            if _is_our_own(child):
                remarks.tell("Passed over, as lexshift itself saved it", child.name)
            elif is_bag and child.name != "data":
                remarks.tell(_OUTSIDE_PAYLOAD, child.name)
            else:
                yield from _paths(child, above | {path.resolve()}, remarks)


def _is_our_own(path: Path) -> bool:
    """Whether this is a saved result, its labels or an output, which users may keep beside their texts."""
    stated = path if path.name.endswith(".annotations.json") else path / MANIFEST
    with suppress(OSError), stated.open("rb") as stream:
        return bool(_OUR_FORMAT.match(stream.read(100)))
    return is_output(path)


def _members(file: File, prefix: str) -> Iterator[File]:
    with explaining(file), file.open_packed() as packed, zipfile.ZipFile(packed) as archive:
        check_expansion(file, file.packed_size, sum(member.file_size for member in archive.infolist()))
        names, code_page = member_names(members := archive.infolist())
        if code_page:
            remark = f"The names inside were read as {code_page} (if that is wrong, unpack the archive first)"
            file.remarks.add(remark, file.name)
        names = [name.replace("\\", "/").removeprefix("./").lstrip("/") for name in names]
        bags = {name.removesuffix(_BAG) for name in names if name.rpartition("/")[2] == _BAG}
        for name, member in sorted(zip(names, members, strict=True), key=lambda pair: pair[0].split("/")):
            if not name or name.endswith("/") or any(map(_is_hidden, name.split("/"))):
                continue
            if bags and _is_outside_payload(name, bags):
                file.remarks.tell(_OUTSIDE_PAYLOAD, prefix + name)
            else:
                opener = partial(archive.open, member)
                yield File(prefix + name, f"{file}/{name}", member.compress_size, opener, file.remarks)


def _is_outside_payload(name: str, bags: Container[str]) -> bool:
    starts = [0, *(slash.end() for slash in re.finditer("/", name))]
    return any(name[:start] in bags and not name.startswith("data/", start) for start in starts)


def _is_hidden(name: str) -> bool:
    return (name.startswith(".") and name != "..") or name == "__MACOSX"


@contextmanager
def explaining(place: object) -> Iterator[None]:
    """Turn a failure to read `place` into an `InputError` that says what to do."""
    try:
        yield
    except (InputError, MemoryError):
        raise
    except (FileNotFoundError, NotADirectoryError) as error:
        raise InputError(f"{error.filename or place} does not exist. Check the path.") from None
    except (IsADirectoryError, PermissionError) as error:
        raise InputError(f"{place} cannot be opened ({error.strerror}). Name a file you may read.") from None
    except RuntimeError:  # how zipfile reports a password, or a method that it lacks
        raise InputError(f"{place} is encrypted or packed in a rare way. Unpack it first.") from None
    except Exception as error:  # on a damaged file, the libraries raise nearly anything
        raise InputError(
            f"{place} is cut short or damaged ({str(error)[:100].strip()}). "
            "Copy or download it again. If its suffix is wrong, rename it or use --format."
        ) from None


class _Metered(io.FileIO):
    """A file that tells `advance` how much of it has been read."""

    advance: Advance | None

    def readinto(self, buffer: Any, /) -> int:
        size = super().readinto(buffer) or 0
        if self.advance:
            self.advance(size)
        return size

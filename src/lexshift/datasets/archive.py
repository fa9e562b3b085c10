"""Unpack zip archives from anywhere, without trusting their names or sizes."""

import errno
import lzma
import stat
import zipfile
import zlib
from pathlib import Path, PureWindowsPath

from lexshift.errors import DamagedError, InputError
from lexshift.files import atomic, file_digest
from lexshift.progress import progress
from lexshift.readers.limits import FREE_EXPANSION_BYTES, MAX_EXPANDED_BYTES, MAX_EXPANSION_RATIO

MAX_MEMBERS = 100_000
# What zipfile raises for an archive that is damaged, or that needs a password.
_UNREADABLE = (zipfile.BadZipFile, zlib.error, lzma.LZMAError, EOFError, ValueError, RuntimeError, OSError)
_DISK_FAULTS = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG, errno.EIO, errno.EACCES, errno.EROFS)
_REMEDY = "Get a new copy from its publisher."


def unpack(archive: Path, folder: Path, where: str, sha256: str | None = None) -> str:
    """Unpack all of `archive` as `folder`, or nothing, and return its sha256. Messages call it `where`."""
    refuse_web_page(archive, where)
    found = file_digest(archive)
    if sha256 and found != sha256.lower():
        raise DamagedError(
            f"{where} has sha256 {found}, but the card expects {sha256}. "
            "Get the archive that the card means, or correct source.sha256."
        )
    try:
        with zipfile.ZipFile(archive) as opened, atomic(folder) as draft:
            members = opened.infolist()
            size = sum(member.file_size for member in members)  # zipfile never gives more than is declared
            _check_size(len(members), size, archive.stat().st_size, where)
            _check_names(members, where)
            draft.mkdir()
            with progress(f"Unpacking {where}", size) as advance:
                for member in members:
                    opened.extract(member, draft)
                    advance(member.file_size)
    except _UNREADABLE as error:
        if isinstance(error, InputError) or getattr(error, "errno", None) in _DISK_FAULTS:
            raise
        raise DamagedError(f"Cannot unpack {where}: {error}. {_REMEDY}") from None
    return found


def refuse_web_page(path: Path, where: str) -> None:
    """Servers and proxies often answer with an error or login page, and call it a success."""
    with path.open("rb") as stream:
        start = stream.read(512).removeprefix(b"\xef\xbb\xbf").lstrip().lower()
    if start.startswith((b"<!doctype", b"<html", b"<head", b"<?xml")):
        raise InputError(f"{where} is a web page, not the data. Open the address in a browser to see why.")


def _check_size(members: int, size: int, packed: int, where: str) -> None:
    remedy = "If you trust it, unpack it yourself and give the folder."
    if members > MAX_MEMBERS:
        raise InputError(f"{where} holds {members:,} files, and the limit is {MAX_MEMBERS:,}. {remedy}")
    if size > min(MAX_EXPANDED_BYTES, max(FREE_EXPANSION_BYTES, MAX_EXPANSION_RATIO * packed)):
        raise InputError(
            f"{where} would expand from {packed:,} to {size:,} bytes, and the limits are "
            f"{MAX_EXPANSION_RATIO:,} times its size and {MAX_EXPANDED_BYTES:,} bytes. {remedy}"
        )


def _check_names(members: list[zipfile.ZipInfo], where: str) -> None:
    """Refuse paths that leave the folder, links and repeated names. zipfile would alter them silently."""
    for member in members:
        member.filename = member.filename.replace("\\", "/")  # as some Windows programs write them
        path = PureWindowsPath(member.filename)  # which knows drives too
        if path.anchor or ".." in path.parts:
            raise InputError(f"{where} is unsafe: {member.filename!r} leads out of its folder. {_REMEDY}")
        if stat.S_ISLNK(member.external_attr >> 16):
            raise InputError(f"{where} is unsafe: {member.filename!r} is a link. {_REMEDY}")
    files = [member.filename for member in members if not member.is_dir()]
    if len(set(files)) < len(files):
        raise InputError(f"{where} holds two files of one name. {_REMEDY}")

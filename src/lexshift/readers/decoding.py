"""Turn a file's bytes into text, as a stream: UTF-8, or else the encoding that chardet names."""

import codecs
import io
import re
from collections.abc import Iterable, Iterator
from itertools import chain, islice

from lexshift.errors import InputError, counted
from lexshift.readers import limits
from lexshift.readers.options import Reading
from lexshift.readers.sources import File, NotTextError

_SAMPLE_CHUNKS = 16
_CONVERT = "Convert it to plain text or a table, or unpack it if it is an archive."
_TAR_MARK = slice(257, 262)
_EMPTY_CELL = r"(?<![^\t\n])\0(?![^\t\r\n])"
"""Some databases write a zero byte for a missing value."""
_DECLARED = re.compile(
    rb"""\s*<.{0,1024}?\b(?:encoding|charset)\s*=\s*["']?([\w-]+)""", re.DOTALL | re.IGNORECASE
)
_PLAIN_START = re.compile(rb"\A(?:[\t-\r -~]{4})*")
"""chardet weighs only the start of what it is shown, and plain ASCII says nothing about an encoding."""
_SHIFT = b"\x1b$"
"""ISO 2022 writes Japanese and Korean in the bytes of ASCII, after this escape."""
_BAD = "\udfff"
"""Stands for a byte that could not be decoded. It is half a character, so no valid text holds it."""
codecs.register_error("lexshift", lambda error: (_BAD * (error.end - error.start), error.end))


def blocks(file: File, reading: Reading | None = None) -> Iterator[str]:
    """The text in pieces that may end anywhere, with `\\n` for every kind of line end.

    `reading` is None for files that the reading options do not apply to, such as word lists.
    """
    line, replaced, first, encoding = 1, 0, "", ""
    line_ends = io.IncrementalNewlineDecoder(None, translate=True)
    for codec, block in _decoded(file, reading):
        if reading and codec not in (encoding, "ascii"):
            file.remarks.found("Encoding", encoding := codec)
        # Files that were joined keep their byte-order marks inside, and DOS ended files with Ctrl-Z.
        text = line_ends.decode(block).replace("\ufeff", "").replace("\x1a", "")
        if "\0" in text and "\0" in (text := re.sub(_EMPTY_CELL, "", text)):
            line += text.count("\n", 0, text.index("\0"))
            raise InputError(f"{file}, line {line}: zero bytes, so it is damaged or not text. {_CONVERT}")
        if _BAD in text:
            where = "line " + str(line + text.count("\n", 0, text.index(_BAD)))
            if not (reading and reading.replace_bad_bytes):
                flags = ", name its encoding with --encoding, or go on with --replace-bad-bytes"
                raise InputError(
                    f"{file}, {where}: a byte is not valid {codec.upper()}. "
                    f"Mend the line and save the file as UTF-8{flags if reading else ''}."
                )
            first = first or where
            replaced += text.count(_BAD)
            text = text.replace(_BAD, "\ufffd")
        line += text.count("\n")
        yield text
    if replaced:
        count = f"{counted(replaced, 'byte')}, the first on {first}"
        file.remarks.add("Bad bytes were replaced", f"{file.name} ({count})")


def lines(text: Iterable[str], place: object) -> Iterator[str]:
    """The lines in blocks of text, without their ends."""
    unfinished: list[str] = []
    size, number = 0, 1
    for block in text:
        first, *others = block.split("\n")
        unfinished.append(first)
        limits.check_record(size := size + len(first), place, number)
        if others:
            yield "".join(unfinished)
            yield from others[:-1]
            unfinished, size, number = others[-1:], len(others[-1]), number + len(others)
    if size:
        yield "".join(unfinished)


def start(text: Iterator[str], size: int) -> str:
    """The next blocks, joined, up to the one that makes them `size` characters long."""
    joined = io.StringIO()
    while joined.tell() < size and (block := next(text, None)) is not None:
        joined.write(block)
    return joined.getvalue()


def whole(text: Iterable[str], place: object) -> str:
    """The blocks of a file that must be held in memory at once, joined."""
    joined = io.StringIO()
    for block in text:
        joined.write(block)
        limits.check_record(joined.tell(), place, 1)
    return joined.getvalue()


def _decoded(file: File, reading: Reading | None) -> Iterator[tuple[str, str]]:
    """Yield pairs of encoding and text. The encoding is chosen at the first chunk that is not plain ASCII."""
    chunks, named, declared = file.chunks(), reading.encoding if reading else None, None
    for number, chunk in enumerate(chunks):
        declared = declared if number else _declared(chunk)
        if not named and chunk.isascii() and b"\0" not in chunk and _SHIFT not in chunk:
            yield "ascii", chunk.decode()
            continue
        sample = [chunk, *islice(chunks, _SAMPLE_CHUNKS - 1)]
        encoding = _encoding_of(re.sub(_EMPTY_CELL.encode(), b"", b"".join(sample)), file, reading, declared)
        if number == 0 and chunk[_TAR_MARK] == b"ustar" and b"\0" in chunk:
            raise NotTextError(file, "is a tar archive", "Unpack it, or pack its files as a zip archive.")
        if encoding is None and number == 0:
            raise NotTextError(file, "is not text", _CONVERT)
        encoding = encoding or "utf-8"  # Text that turns binary is damaged, and `blocks` finds the line.
        try:
            "a".encode(encoding)  # Unlike a look-up, this refuses codecs such as base64.
            for text in codecs.iterdecode(chain(sample, chunks), encoding, "lexshift"):
                yield encoding, text
        except (LookupError, UnicodeError):
            raise InputError(
                f"{file} cannot be read with --encoding {encoding}. Name one such as cp1250 or utf-16-le."
            ) from None


def _declared(start: bytes) -> str | None:
    """The encoding that XML or HTML declares, unless it is a UTF, which editors leave in place on saving."""
    try:
        name = codecs.lookup(found[1].decode()).name if (found := _DECLARED.match(start)) else "utf"
    except LookupError:
        return None
    return None if name.startswith("utf") else "cp1252" if name in ("iso8859-1", "ascii") else name


def _encoding_of(sample: bytes, file: File, reading: Reading | None, declared: str | None) -> str | None:
    """The name of the sample's encoding, or None if the sample is not text."""
    text, named = sample.decode(errors="lexshift"), reading.encoding if reading else None
    faults = text.count(_BAD) + text.count("\0") + sample.count(_SHIFT)
    # UTF-8 with a few bad bytes stays UTF-8, so that the message can give the line of the first.
    if not named and faults <= len(text) - text.count(_BAD) - len(text.encode("ascii", "ignore")):
        return "utf-8"
    import chardet

    era = chardet.EncodingEra.ALL if _SHIFT in sample else chardet.EncodingEra.MODERN_WEB
    guess = chardet.detect(_PLAIN_START.sub(b"", sample), encoding_era=era, compat_names=False)["encoding"]
    if guess in ("utf-8-sig", "utf-16", "utf-32"):  # These have a byte-order mark.
        return guess
    if guess and not (named or declared):
        remark = f"Not UTF-8, so read as {guess.replace('cp125', 'Windows-125')}"
        remedy = "save as UTF-8 or use --encoding" if reading else "save as UTF-8"
        file.remarks.add(f"{remark} (if that is wrong, {remedy})", file.name)
    return named or declared or guess

"""From bytes to blocks and lines of text, in one pass: encodings, line ends, and files that are not text."""

import codecs
import io
import re
from collections.abc import Iterable, Iterator
from typing import IO

from lexshift.errors import InputError
from lexshift.readers import limits
from lexshift.readers.sources import File, NotTextError

BLOCK_SIZE = 1 << 16

_MARKS = {  # UTF-32's little-endian mark begins with UTF-16's
    codecs.BOM_UTF32_LE: "utf-32",
    codecs.BOM_UTF32_BE: "utf-32",
    codecs.BOM_UTF16_LE: "utf-16",
    codecs.BOM_UTF16_BE: "utf-16",
    codecs.BOM_UTF8: "utf-8-sig",
}
_CONTROLS = bytes([*range(8), *range(14, 26), *range(28, 32)])
_OTHER_FORMATS = (b"%PDF-", b"PK\x03\x04", b"{\\rtf", b"\x89PNG", b"\xff\xd8\xff", b"\xd0\xcf\x11\xe0")
_CONVERT = "Give plain text or a table: convert it, or unpack it if it is an archive."


def blocks(stream: IO[bytes], file: File, encoding: str | None = None) -> Iterator[str]:
    """The text in pieces that end anywhere, with `\\n` for every kind of line end."""
    data = stream.read(BLOCK_SIZE)
    encoding = next((name for mark, name in _MARKS.items() if data.startswith(mark)), encoding)
    encoding = encoding or _unmarked_utf16(data)
    if not encoding and _is_binary(data):
        raise NotTextError(file, "is not text", _CONVERT)
    decoder = _decoder(encoding or "utf-8")
    line_ends = io.IncrementalNewlineDecoder(None, translate=True)
    undecided, line = encoding is None, 1
    while True:
        following = stream.read(BLOCK_SIZE)
        try:
            text = decoder.decode(data, final=not following)
        except UnicodeError as error:
            if undecided and isinstance(error, UnicodeDecodeError) and _is_western(error.object):
                # All before was ASCII, which reads the same in both, so nothing needs reading again.
                file.remarks.add("Not UTF-8, so read as Windows-1252 (--encoding names another)", file.name)
                data, undecided, encoding = error.object, False, "cp1252"
                decoder = _decoder(encoding)
                text = decoder.decode(data)
            else:
                raise _undecodable(file, error, line, encoding) from None
        undecided = undecided and text.isascii()
        # Files that were joined keep their byte-order marks inside, and DOS ended files with Ctrl-Z.
        text = line_ends.decode(text, final=not following).replace("\ufeff", "").replace("\x1a", "")
        if "\0" in text:
            line += text.count("\n", 0, text.index("\0"))
            raise InputError(f"{file}, line {line}: zero bytes, so it is damaged or not text. {_CONVERT}")
        line += text.count("\n")
        if text:
            yield text
        if not following:
            return
        data = following


def lines(text: Iterable[str], place: object) -> Iterator[str]:
    """The lines in blocks of text, without their ends."""
    unfinished: list[str] = []
    size, number = 0, 1
    for block in text:
        first, *others = block.split("\n")
        unfinished.append(first)
        size += len(first)
        check_record(size, place, number)
        if others:
            yield "".join(unfinished)
            yield from others[:-1]
            unfinished, size, number = others[-1:], len(others[-1]), number + len(others)
    if size:
        yield "".join(unfinished)


def check_record(size: int, place: object, line: int) -> None:
    if size > limits.MAX_RECORD_CHARS:
        raise InputError(
            f"{place}, line {line}: a record of more than {limits.MAX_RECORD_CHARS:,} characters. "
            "Look for an unclosed quote, or split the record."
        )


def _decoder(encoding: str) -> codecs.IncrementalDecoder:
    try:
        "a".encode(encoding)  # unlike a look-up, this refuses codecs such as base64
    except (LookupError, ValueError):
        raise InputError(f"Unknown --encoding {encoding!r}. Give one such as utf-8 or cp1250.") from None
    return codecs.getincrementaldecoder(encoding)()


def _unmarked_utf16(data: bytes) -> str | None:
    """Spaces, digits and line ends have a zero byte, always on the same side."""
    even, odd = data[::2].count(0), data[1::2].count(0)
    if max(even, odd) < max(len(data) / 40, 10 * min(even, odd), 2):
        return None
    encoding = "utf-16-be" if even > odd else "utf-16-le"
    return None if _is_binary(data.decode(encoding, "ignore").encode()) else encoding


def _is_binary(data: bytes) -> bool:
    controls = len(data) - len(data.translate(None, _CONTROLS))
    return data.startswith(_OTHER_FORMATS) or data.count(0, 0, 1024) > 8 or controls > 2 + len(data) / 50


def _is_western(data: bytes) -> bool:
    """In Windows-1252 text accents stand among ASCII letters; other alphabets give runs of high bytes."""
    high = len(re.findall(rb"[\x80-\xff]", data))
    in_runs = sum(map(len, re.findall(rb"[\xc0-\xff]{3,}|[\x80-\xff]{4,}", data)))
    valid_utf8 = sum(len(char.encode()) for char in data.decode("utf-8", "ignore") if not char.isascii())
    undefined = re.search(rb"[\x81\x8d\x8f\x90\x9d]", data)
    return not undefined and in_runs <= high / 4 and valid_utf8 <= high / 4


def _undecodable(file: File, error: UnicodeError, line: int, encoding: str | None) -> InputError:
    from charset_normalizer import from_bytes

    guess = None
    if isinstance(error, UnicodeDecodeError):
        line += error.object.count(b"\n", 0, error.start)
        if encoding is None and error.object[: error.start].isascii():
            guess = from_bytes(error.object).best()
    hint = f" (it may be {guess.encoding})" if guess else ""
    return InputError(
        f"{file}, line {line}: the bytes are not valid {encoding or 'UTF-8'}. "
        f"Name the encoding with --encoding{hint}, or save the whole file as UTF-8."
    )

"""Word vectors in word2vec's formats, text and binary, and in GloVe's, which has no header."""

import re
import tempfile
from collections.abc import Iterator
from itertools import chain
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from lexshift.errors import InputError, counted
from lexshift.files import temporary_prefix
from lexshift.readers import decoding
from lexshift.readers.remarks import Remarks, quoted
from lexshift.readers.sources import File, explaining, single_file

VectorEntry = tuple[str, str, NDArray[np.float32]]
"""A vector's place in the file (for messages), its key, and its numbers."""

_HEADER = re.compile(r"\s*([0-9]{1,12})[ \t]+([0-9]{1,6})\s*")
_NUMBER = re.compile(r"[-+]?(\d+[.,]?\d*|\.\d+)(e[-+]?\d+)?|[-+]?(nan|inf)", re.IGNORECASE)
_FOREIGN = {
    b"\x80": "a pickle, as gensim's own files are, and lexshift never opens those",
    b"\xba\x16\x4f\x2f": "a fastText model, not its .vec file",
    b"\x93NUMPY": "a NumPy array, which has no words",
}


def read_vectors(path: Path) -> tuple[list[str], NDArray[np.float32]]:
    """A file's keys, and their vectors as rows. Of a repeated key, the first vector is kept."""
    file = single_file(path, Remarks())
    start = next(file.chunks(), b"")
    for magic, kind in _FOREIGN.items():
        if start.startswith(magic):
            raise InputError(f"{file} is {kind}. Load it yourself, and pass gensim KeyedVectors.")
    first_line, _, body = start.partition(b"\n")
    header = _HEADER.fullmatch(first_line.decode("latin-1"))
    entries = _text(file)
    if header and _is_binary(body, int(header[2])):
        entries = _binary(file, int(header[1]), int(header[2]))
    places: dict[str, str] = {}
    rows = bytearray()
    for place, key, vector in entries:
        if not np.isfinite(vector).all():
            raise InputError(
                f"{file}, {place}: the vector of {quoted(key)} holds NaN or infinity. Remove it."
            )
        if key in places:
            file.remarks.add(
                f"{file} repeats keys, and their first vectors are used",
                f"{quoted(key)} ({places[key]} and {place})",
            )
        else:
            places[key] = place
            rows += vector.tobytes()
    if not rows:
        raise InputError(f"{file} holds no vectors. Each line must have a word and then its numbers.")
    file.remarks.warn()
    return list(places), np.frombuffer(rows, np.float32).reshape(len(places), -1)


def _is_binary(body: bytes, size: int) -> bool:
    """Judge by the first vector, which is ASCII in a text file. Names such as `early.bin.txt` mislead."""
    first = body.lstrip().partition(b"\n")[0].decode("latin-1").split()[1:]
    is_text = len(first) >= size and all(map(_NUMBER.fullmatch, first[-size:]))
    numbers = body.partition(b" ")[2][: 4 * size]
    return not is_text and bool(re.search(rb"[^\s -~]", numbers))


def _text(file: File) -> Iterator[VectorEntry]:
    numbered = enumerate(decoding.lines(decoding.blocks(file), file), 1)
    lines: Iterator[tuple[int, str]] = ((number, _spaced(line)) for number, line in numbered if line.strip())
    if (first := next(lines, None)) is None:
        return
    if header := _HEADER.fullmatch(first[1]):
        size = int(header[2])
    else:
        cells, lines = first[1].split(" ")[1:], chain([first], lines)
        size = next((n for n, cell in enumerate(reversed(cells)) if not _NUMBER.fullmatch(cell)), len(cells))
    n_rows = 0
    for number, line in lines:
        key, *cells = line.rsplit(" ", size)
        # A key may have spaces, as `ice cream` does, but a fraction at its end is a number too many.
        is_long = " " in key and re.search(r" [-+]?\d*\.\d+(e[-+]?\d+)?$", key, re.IGNORECASE)
        try:
            if len(cells) < size or is_long or not size:
                raise ValueError
            with np.errstate(over="ignore"):
                vector = np.array(cells, np.float32)
        except ValueError:
            raise InputError(
                f"{file}, line {number}: {quoted(line, 40)} is not a word and {size or 'its'} numbers, with "
                "spaces between them and decimal points. Mend or remove the line."
            ) from None
        n_rows += 1
        yield f"line {number}", key, vector
    if header and n_rows != int(header[1]):
        raise InputError(
            f"{file}, line {first[0]}: the header says {counted(int(header[1]), 'vector')}, but {n_rows:,} "
            "follow. Copy the file again if it is cut short, or else correct the header."
        )


def _spaced(line: str) -> str:
    """Reduce spaces and tabs to single spaces. A no-break space stays, since fastText has it as a key."""
    return (re.sub("[ \t]+", " ", line) if "\t" in line or "  " in line else line).rstrip(" ")


def _binary(file: File, n_rows: int, size: int) -> Iterator[VectorEntry]:
    from gensim.models import KeyedVectors

    # gensim opens only paths, and tells packing by the name, so it is given an unpacked copy.
    with tempfile.TemporaryDirectory(prefix=temporary_prefix()) as folder, explaining(file):
        with (copy := Path(folder, "vectors")).open("wb") as stream:
            stream.writelines(file.chunks())
        if not 0 < n_rows * (4 * size + 1) < copy.stat().st_size:  # gensim would allocate them all first
            raise EOFError(f"its header names {counted(n_rows, 'vector')}")
        loaded = KeyedVectors.load_word2vec_format(copy, binary=True, unicode_errors="replace")
    for key, row in loaded.key_to_index.items():
        yield f"vector {row + 1}", key, loaded.vectors[row]

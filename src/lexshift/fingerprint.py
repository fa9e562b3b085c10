"""Hashes of source files. Results that are quick to compute are computed again when their code changes.

Training is slow, so a built-in model's runs do not depend on these hashes: see `engine.revisions`.
"""

from collections.abc import Iterable
from functools import cache
from pathlib import Path

from lexshift.files import digest, file_digest


@cache
def fingerprint(*packages: str) -> str:
    """A hash of these packages of lexshift, with their templates: `fingerprint("readers", "corpus")`."""
    files = [file for package in packages for file in (Path(__file__).parent / package).rglob("*")]
    return fingerprint_of(file for file in files if file.is_file() and "__pycache__" not in file.parts)


def fingerprint_of(files: Iterable[Path]) -> str:
    return digest(sorted(map(file_digest, files)))

"""Where on this machine the encoders lie that were given as folders.

A result knows its encoder by an identity, since a path holds only on one machine and for a while.
"""

from contextlib import suppress
from pathlib import Path

from lexshift.files import cache_folder, digest, write_text


def remember(identity: str, folder: Path) -> None:
    if remembered(identity) != folder.resolve():
        with suppress(OSError, UnicodeError):  # then the folder must be given again
            write_text(_note(identity), str(folder.resolve()))


def remembered(identity: str) -> Path | None:
    """The folder that was last given, which may since have gone."""
    with suppress(OSError, UnicodeError):
        return Path(_note(identity).read_text("utf-8"))
    return None


def _note(identity: str) -> Path:
    return cache_folder() / "encoder-folders" / digest(identity)

"""Downloads, with progress and retries. Only a file that its user accepts is kept."""

import time
from collections.abc import Callable
from contextlib import ExitStack
from pathlib import Path
from typing import TypeVar
from urllib.parse import urlsplit

from lexshift.errors import DamagedError, InputError, LexshiftError
from lexshift.files import atomic, digest
from lexshift.progress import Advance, note, progress

RETRY_WAITS_SECONDS = (1.0, 3.0, 9.0)
TIMEOUT_SECONDS = 30.0

Result = TypeVar("Result")


def file_name(url: str) -> str:
    return urlsplit(url).path.rpartition("/")[2] or "download"


def download(url: str, downloads: Path, use: Callable[[Path], Result], offline: str) -> Result:
    """Return `use(file)` for the file at `url`, which is kept in `downloads` and downloaded only once.

    `use` raises `InputError` to refuse the file, or `DamagedError` if another try may give a better one.
    `offline` tells the user how to do without the download.
    """
    path = downloads / f"{digest(url)[:8]}-{file_name(url)}"
    if path.is_file():
        try:
            return use(path)
        except InputError:
            note(f"The earlier download of {url} cannot be used; getting it again.")
    waits = list(RETRY_WAITS_SECONDS)
    while True:
        try:
            with atomic(path) as draft:
                _transfer(url, draft)
                return use(draft)
        except (_Interrupted, DamagedError) as error:
            if not waits:
                kind = DamagedError if isinstance(error, DamagedError) else LexshiftError
                raise kind(f"{error} {offline}") from None
            note(f"The download of {url} failed; trying again.")
            time.sleep(waits.pop(0))
        except InputError as error:
            raise InputError(f"{error} {offline}") from None


class _Interrupted(LexshiftError):
    """A failure of the network or the server, which may pass."""


def _transfer(url: str, path: Path) -> None:
    import pooch
    import requests

    try:
        with ExitStack() as stack:
            bar = _Bar(f"Downloading {url}", stack)
            pooch.HTTPDownloader(bar, chunk_size=1 << 16, timeout=TIMEOUT_SECONDS)(url, str(path), None)
    except requests.HTTPError as error:
        status = error.response.status_code
        kind = _Interrupted if status >= 500 or status in (408, 429) else InputError
        raise kind(
            f"Could not download {url}: the server answered {status} {error.response.reason}."
        ) from None
    except requests.exceptions.ChunkedEncodingError:
        raise DamagedError(f"The download of {url} was cut short. Try again later.") from None
    except requests.exceptions.SSLError:
        raise InputError(f"Could not download {url}: no secure connection could be made.") from None
    except requests.RequestException:
        raise _Interrupted(f"Could not download {url}: no answer. Check the connection.") from None


class _Bar:
    """What pooch expects of a progress bar. It sets `total` before the first update."""

    def __init__(self, description: str, stack: ExitStack) -> None:
        self.total = 0
        self._description, self._stack = description, stack
        self._advance: Advance | None = None

    def update(self, amount: int) -> None:
        if self._advance is None:
            self._advance = self._stack.enter_context(progress(self._description, self.total or None))
        self._advance(amount)

    def reset(self) -> None:
        """pooch ends with a reset and an update by the total, which has been counted already."""
        self._advance = lambda amount: None

    def close(self) -> None:
        self._stack.close()

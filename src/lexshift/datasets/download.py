"""Download a file once, with progress and retries."""

import sys
from collections.abc import Callable
from importlib.metadata import version
from pathlib import Path
from typing import TypeVar
from urllib.parse import urlsplit

from lexshift.errors import InputError, LexshiftError
from lexshift.files import digest
from lexshift.progress import note

RETRIES = 3
TIMEOUT_SECONDS = 30.0

Content = TypeVar("Content")


def file_name(url: str) -> str:
    return urlsplit(url).path.rpartition("/")[2] or "download"


def download(url: str, downloads: Path, read: Callable[[Path], Content], offline: str) -> Content:
    """Return `read(file)` for the file at `url`, which is kept in `downloads` unless `read` refuses it.

    `offline` ends every message, and tells the user how to do without the download.
    """
    import pooch
    import requests

    name = f"{digest(url)[:8]}-{file_name(url)}"
    cache = pooch.Pooch(downloads, "", registry={name: None}, urls={name: url}, retry_if_failed=RETRIES)
    headers = {"User-Agent": f"lexshift/{version('lexshift')}"}  # Some hosts refuse the default one.
    transfer = pooch.HTTPDownloader(sys.stderr.isatty(), 1 << 16, headers=headers, timeout=TIMEOUT_SECONDS)
    if not (downloads / name).exists():
        note(f"Downloading {url}")
    try:
        return read(Path(cache.fetch(name, downloader=transfer)))
    except requests.RequestException as error:
        raise LexshiftError(f"Could not download {url}: {error}. {offline}") from None
    except InputError as error:
        (downloads / name).unlink(missing_ok=True)
        raise InputError(f"{error} Running the command again downloads it afresh. {offline}") from None

"""Datasets: cards, downloads, benchmark layouts and planted change.

A card (`card`) is fetched (`fetch`), then prepared (`prepare`) into a `Dataset` (`dataset`).
"""

from pathlib import Path


def template_folder() -> Path:
    """The folder with the built-in cards and the pipeline's files: in the wheel, or else the checkout."""
    package = Path(__file__).resolve().parent.parent
    return package / "template" if (package / "template").is_dir() else package.parent.parent

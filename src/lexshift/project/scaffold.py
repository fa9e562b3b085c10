"""A new project, from the same files as lexshift's own."""

import shutil
import subprocess
from pathlib import Path

from lexshift.datasets import template_folder
from lexshift.errors import InputError, LexshiftError, listed
from lexshift.files import atomic

TEMPLATE = (
    ".dvc/.gitignore",
    ".dvc/config",
    ".dvc/plots",
    ".dvcignore",
    ".gitattributes",
    ".gitignore",
    "corpora/README.md",
    "data",
    "data.dvc",
    "MLproject",
    "params.yaml",
    "dvc.yaml",
)
"""`pyproject.toml` puts these in the wheel."""


def create_project(folder: Path) -> None:
    """Copy the pipeline's files to `folder`, and make it a git repository. Nothing is overwritten."""
    if folder.exists() and not folder.is_dir():
        raise InputError(f"{folder} is a file. Give a new or empty folder.")
    if taken := [name for name in TEMPLATE if (folder / name).exists() or (folder / name).is_symlink()]:
        raise InputError(f"{folder} already has {listed(taken)}. Give a new or empty folder.")
    if not shutil.which("git"):
        raise LexshiftError("A project needs git, which is not installed. Install it, and try again.")
    folder.mkdir(parents=True, exist_ok=True)
    git = subprocess.run(["git", "init", "--quiet"], cwd=folder, capture_output=True, text=True)
    if git.returncode:
        raise LexshiftError(f"`git init` failed in {folder}: {git.stderr.strip()}")
    for name in TEMPLATE:
        original = template_folder() / name
        for file in sorted(original.glob("[!.]*")) if original.is_dir() else [original]:
            with atomic(folder / file.relative_to(template_folder())) as draft:
                shutil.copyfile(file, draft)  # not its mode: the installation may be read-only

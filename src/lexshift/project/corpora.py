"""`lexshift data add`: a user's text becomes a dataset, versioned by DVC and named in `params.yaml`."""

import io
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Sequence
from itertools import count
from pathlib import Path
from typing import Any

from ruamel.yaml import YAML
from ruamel.yaml.representer import SafeRepresenter

from lexshift.datasets.card import Card, Source, check_name, list_cards, make_card, write_card
from lexshift.datasets.fetch import CORPORA, fetch, own_text_digests
from lexshift.datasets.prepare import prepare
from lexshift.errors import InputError, LexshiftError
from lexshift.files import atomic, temporary_prefix, write_text
from lexshift.progress import note
from lexshift.project.folders import Project


def add_corpus(project: Project, name: str, sources: Sequence[Path], given: dict[str, Any]) -> Path:
    """Add or update a dataset, and return its card. `given` holds card keys; an update keeps the others."""
    if project.cards is None:
        raise InputError(f"{project.root} is in no project. Make one with `lexshift init DIR`, and go there.")
    check_name(name)
    home = project.root / CORPORA / name
    sources = [_source(source, home) for source in sources]
    earlier = _earlier_card(project, name)
    keys = earlier.model_dump(exclude={"name", "source"}, exclude_unset=True) if earlier else {}
    params = _params_listing(project, name)
    as_given = make_card(name, **keys | given, source={"paths": list(map(str, sources))})
    if "reading" in given:
        reading = as_given.reading.with_files(lambda path: _source(Path(path), home))
    else:
        reading = as_given.reading.with_files(lambda path: _latest(project.root / path, sources, home))
    as_given = as_given.model_copy(update={"reading": reading})
    _try_reading(project, as_given)

    places = _places(sources, [*map(Path, reading.files.values())], home)
    paths = [places[source].relative_to(project.root).as_posix() for source in sources]
    reading = reading.with_files(lambda path: places[Path(path)].relative_to(project.root))
    card = as_given.model_copy(update={"source": Source(paths=tuple(paths)), "reading": reading})
    if any(file != place for file, place in places.items()) and not _holds_same_text(project, card, as_given):
        with atomic(home) as draft:
            for file, place in places.items():
                if not (copy := draft / place.relative_to(home)).exists():  # a sheet may lie in a source
                    _copy(file, copy)
            if home.exists() and not _is_committed(project, name):
                _set_aside(project, name)
    if (added := _dvc(project, "add", f"{CORPORA}/{name}")).returncode:
        raise LexshiftError(f"`dvc add {CORPORA}/{name}` failed: {added.stderr.strip()}")
    path = write_card(card, project.cards)
    write_text(project.params, params)
    return path


def _source(given: Path, home: Path) -> Path:
    # A link keeps its own name, which may date the text or name its period.
    source = given.resolve() if given.name in ("", "..") else given.parent.resolve() / given.name
    if not source.exists():
        raise InputError(f"{given} does not exist. Check the path.")
    if source.resolve() in home.parents:
        raise InputError(f"{given} holds the project's own {CORPORA} folder. Give the text's own folder.")
    return source


def _latest(kept: Path, sources: Sequence[Path], home: Path) -> Path:
    """The dataset's copy of a metadata sheet or word list, or a newer one in one of the source folders."""
    for source, place in zip(sources, _source_places(sources, home), strict=True):
        if kept.is_relative_to(place) and (new := source / kept.relative_to(place)).is_file():
            return new
    return kept


def _earlier_card(project: Project, name: str) -> Card | None:
    for card in list_cards(project.cards):
        if card.name.lower() == name.lower():
            if card.name != name or not card.source.paths:
                raise InputError(f"There is already a dataset named {card.name}. Choose another name.")
            return card
    return None


def _try_reading(project: Project, card: Card) -> None:
    with tempfile.TemporaryDirectory(prefix=temporary_prefix()) as folder:
        fetch(card, project.root, Path(folder, "source"), project.downloads)
        corpus = prepare(card, project.root, Path(folder, "source"), Path(folder, "dataset")).corpus
        sizes = zip(corpus.periods, corpus.counts.sum(axis=1), strict=True)
        note("Read " + ", ".join(f"{period} ({tokens:,} tokens)" for period, tokens in sizes))


def _places(sources: Sequence[Path], others: Sequence[Path], home: Path) -> dict[Path, Path]:
    """The path under `home` of each source, and of each other file that is read, such as a metadata sheet."""
    in_place = all(source.is_relative_to(home) for source in sources)
    places = dict(zip(sources, sources if in_place else _source_places(sources, home), strict=True))
    for file in others:
        if folder := next((source for source in sources if file.is_relative_to(source)), None):
            places[file] = places[folder] / file.relative_to(folder)
        elif in_place and file.is_relative_to(home):
            places[file] = file
        else:
            free = (home / "_".join([*["reading"] * number, file.name]) for number in count())
            places[file] = next(place for place in free if place not in places.values())
    return places


def _source_places(sources: Sequence[Path], home: Path) -> list[Path]:
    """A distinct path for each source, even if two share a name, as early/text.txt and late/text.txt do."""
    for depth in (1, 2):
        places = [home.joinpath(*source.parts[1:][-depth:]) for source in sources]
        if len({str(place).lower() for place in places}) == len(places):
            return places
    return [home / str(number) / source.name for number, source in enumerate(sources, 1)]


def _holds_same_text(project: Project, card: Card, as_given: Card) -> bool:
    if not all((project.root / path).exists() for path in (*card.source.paths, *card.reading.files.values())):
        return False
    return own_text_digests(card, project.root) == own_text_digests(as_given, project.root)


def _copy(source: Path, target: Path) -> None:
    target.parent.mkdir(parents=True, exist_ok=True)
    if source.is_dir():  # hidden files are never read
        target.mkdir()
        for child in source.glob("[!.]*"):
            _copy(child, target / child.name)
    else:
        shutil.copyfile(source, target)


def _is_committed(project: Project, name: str) -> bool:
    """Whether `git checkout` and `dvc checkout` can bring the present text back."""
    pointer = f"{CORPORA}/{name}.dvc"
    git = subprocess.run(
        ["git", "status", "--porcelain", "--ignored", "--", pointer], cwd=project.root, capture_output=True
    )
    return not (git.returncode or git.stdout or _dvc(project, "status", "--quiet", pointer).returncode)


def _set_aside(project: Project, name: str) -> None:
    corpora = project.root / CORPORA
    kept = next(path for number in count(1) if not (path := corpora / f"{name}.before-{number}").exists())
    (corpora / name).rename(kept)
    note(f"The earlier text was not committed, so it is kept in {kept}. Remove it when you are sure.")


def _dvc(project: Project, *arguments: str) -> subprocess.CompletedProcess[str]:
    command = [sys.executable, "-m", "dvc", *arguments]
    return subprocess.run(command, cwd=project.root, capture_output=True, text=True)


def _params_listing(project: Project, name: str) -> str:
    """The text of `params.yaml` with this dataset in its list, and its comments kept."""
    is_listed = name.lower() in map(str.lower, project.settings().datasets)
    text = project.params.read_bytes().decode()
    if is_listed:
        return text
    yaml, edited = YAML(), io.StringIO(newline="\r\n" if "\r\n" in text else "\n")
    yaml.preserve_quotes, yaml.width = True, sys.maxsize
    yaml.indent(mapping=2, sequence=4, offset=2)
    yaml.representer.add_representer(type(None), SafeRepresenter.represent_none)  # `null`, not a blank
    params = yaml.load(text.replace("\r\n", "\n")) or {}
    if not isinstance(params.get("datasets"), list):
        raise InputError(f"{project.params} needs datasets as a list, such as `datasets: [sotu]`. Add it.")
    params["datasets"].append(name)
    yaml.dump(params, edited)
    return edited.getvalue()

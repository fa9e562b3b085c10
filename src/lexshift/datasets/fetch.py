"""The first step: gather a card's text, targets and gold in one sealed folder.

The folder holds `text/`, and those of `targets.json`, `binary.json` and `graded.json` that the dataset has.
A user's own text stays where it is, and only its hash is recorded.
"""

import csv
import shutil
from collections.abc import Callable
from importlib import metadata
from pathlib import Path

from lexshift.datasets.archive import refuse_web_page, unpack
from lexshift.datasets.benchmarks import SEMEVAL, SEMEVAL_GOLD
from lexshift.datasets.card import Card
from lexshift.datasets.download import download, file_name
from lexshift.datasets.layout import Layout, files_in, layout_tops
from lexshift.errors import InputError, listed, warn
from lexshift.files import Draft, Format, digest, file_digest, remove, write_json
from lexshift.progress import note
from lexshift.readers.usage import usage_tops
from lexshift.readers.wordlists import read_labels, read_values, read_words

FORMAT = Format("lexshift source", 1)
CORPORA = "corpora"
_READERS: dict[str, Callable[[Path], object]] = {
    "targets": read_words,
    "binary": read_labels,
    "graded": read_values,
}


def source_digest(card: Card, root: Path, fetched: Path | None = None, home: Path | None = None) -> str:
    """A hash of the card and of the local files that it reads. Missing files are no error.

    A licensed or offline copy under `corpora/` counts only if `fetched`, the folder of the last fetch, is
    given. That folder records the copy's hash, so a clone that has pulled it gets the same digest.
    See `fetch` for `home`.
    """
    source, untracked = card.source, _root_of_text(card, root, home)
    keys = card.model_dump(mode="json", exclude={"source": {"folder"}})  # which may be an absolute path
    named = (*_named_lists(card).values(), *card.reading.files.values())
    files = [_path_digest(root / path) for path in (*source.paths, *named)]
    if source.folder:
        files.append(_layout_digest(untracked / source.folder, card))
    if source.package:
        files.append(metadata.version(source.package))
    copy = (_copy_digest(card, untracked) or _recorded_copy(card, fetched)) if fetched else None
    return digest(keys, files, copy)


def fetch(
    card: Card, root: Path, folder: Path, downloads: Path, home: Path | None = None, *, with_text: bool = True
) -> None:
    """Write the sealed `folder`. The card's paths start at `root`; downloads are kept in `downloads`.

    `home` is the real project if `root` is DVC's temporary copy, which lacks what git and DVC do not track.
    Without `with_text`, licensed files are checked and hashed, but not copied.
    """
    untracked = _root_of_text(card, root, home)
    with FORMAT.write(folder) as draft:
        for role in _READERS:  # first, so that a mistake in a list costs no download
            if isinstance(given := getattr(card, role), str):
                _store_list(draft, role, _existing(root / given, card))
            elif given is not None:
                write_json(draft.path / f"{role}.json", given)
        draft.facts["origin"] = card.source.url or card.source.form
        draft.facts["copy"] = _copy_digest(card, untracked)
        if card.source.paths:
            draft.facts["own_text"] = own_text_digests(card, root)
        elif card.source.package:
            _fetch_sotu(draft)
        elif card.source.form:
            _fetch_licensed(card, untracked, draft, downloads, with_text)
        else:
            _fetch_layout(card, untracked, draft, downloads)


def own_text_digests(card: Card, root: Path) -> list[str | None]:
    paths = (*card.source.paths, *card.reading.files.values()) if card.source.paths else ()
    return [_path_digest(_existing(root / path, card)) for path in paths]


def _fetch_sotu(draft: Draft) -> None:
    # Importing the package would import pandas, for what is a copy of files.
    data = Path(str(metadata.distribution("sotu").locate_file("sotu/data")))
    with (data / "metadata.csv").open(encoding="utf-8", newline="") as stream:
        addresses = [row["fileid"] for row in csv.DictReader(stream) if row["is_sotu"] == "True"]
    for address in addresses:  # such as 1790-Washington-1, which dates the document and names it
        _copy(data / "speeches" / f"{address}.txt", draft.path / "text/addresses" / f"{address}.txt")
    draft.facts["text"] = ["text/addresses"]


def _fetch_licensed(card: Card, root: Path, draft: Draft, downloads: Path, with_text: bool) -> None:
    source = card.source
    folder = _licensed_folder(card, root)
    if missing := [name for name in source.files if not (folder / name).is_file()]:
        raise InputError(
            f"{card.name} needs a licence. Fill in the form at {source.form}, "
            f"then put {' and '.join(missing)} in {folder}."
        )
    if (folder / "targets.txt").is_file():
        _store_list(draft, "targets", folder / "targets.txt")
    if (folder / "gold.txt").is_file():
        _store_list(draft, "binary", folder / "gold.txt")
    elif (url := source.gold_url) and card.binary is None:

        def store_gold(file: Path) -> None:
            refuse_web_page(file, url)
            _store_list(draft, "binary", file, where=url)

        download(url, downloads, store_gold, f"To work offline, save it as {folder / 'gold.txt'}.")
    for name in source.files if with_text else ():
        _copy(folder / name, draft.path / "text" / name)
    draft.facts["text"] = [f"text/{name}" for name in source.files]


def _fetch_layout(card: Card, root: Path, draft: Draft, downloads: Path) -> None:
    source, unpacked = card.source, draft.path / "unpacked"
    local = _existing(root / source.folder, card) if source.folder else _offline_copy(card, root)
    where = str(local or source.url)

    def open_archive(archive: Path) -> Layout:
        draft.facts["sha256"] = unpack(archive, unpacked, where, source.sha256)
        return source.find_layout(unpacked, where)

    if local is None:
        offline = f"To work offline, put the archive or its folder in {root / CORPORA / card.real_name}."
        layout = download(where, downloads, open_archive, offline)
    else:
        if source.url:
            note(f"Using {local} in place of the download.")
        layout = source.find_layout(local) if local.is_dir() else open_archive(local)

    for role, path in layout.lists.items():
        inside = path.is_relative_to(unpacked)
        _store_list(draft, role, path, f"{where}: {path.relative_to(unpacked)}" if inside else None)
    text = layout.text(card.reading.layer, where)
    for period, files in text.items():
        for name, file in files.items():
            _copy(file, draft.path / "text" / period / name)
    remove(unpacked)
    draft.facts["text"] = [f"text/{period}" for period in text]
    if (card.benchmark or card.stand_in_for) in SEMEVAL and not (draft.path / "binary.json").exists():
        warn(
            f"{where} has no truth/binary.txt, so there will be no accuracy. The gold is published at "
            f"{SEMEVAL_GOLD}: put it in truth/, or name it under `binary` and `graded` in the card."
        )


def _store_list(draft: Draft, role: str, file: Path, where: str | None = None) -> None:
    """Store a word list, unless the card gave its own. Errors name `where` in place of a temporary file."""
    target = draft.path / f"{role}.json"
    try:
        if not target.exists():
            write_json(target, _READERS[role](file))
    except InputError as error:
        raise InputError(str(error).replace(str(file), where or str(file))) from None


def _copy(file: Path, target: Path) -> None:
    target.parent.mkdir(parents=True, exist_ok=True)
    shutil.copyfile(file, target)


def _existing(path: Path, card: Card) -> Path:
    if not path.exists():
        raise InputError(
            f"{card.name} reads {path}, which does not exist. Restore it (`dvc pull`), or correct the card."
        )
    return path


def _named_lists(card: Card) -> dict[str, str]:
    return {role: path for role in _READERS if isinstance(path := getattr(card, role), str)}


def _root_of_text(card: Card, root: Path, home: Path | None) -> Path:
    """`root` if it has the card's folder, licensed files or offline copy; otherwise `home`."""
    if home is None or home == root:
        return root
    has_text = (root / card.source.folder).exists() if card.source.folder else _copy_digest(card, root)
    return root if has_text else home


def _homes(card: Card, root: Path) -> list[Path]:
    """Where a copy may be. Several cards of one benchmark, such as tokens and lemmas, can share one."""
    return [root / CORPORA / name for name in (card.real_name, card.benchmark) if name]


def _licensed_folder(card: Card, root: Path) -> Path:
    homes = _homes(card, root)
    return next(
        (home for home in homes if any((home / name).exists() for name in card.source.files)), homes[0]
    )


def _offline_copy(card: Card, root: Path) -> Path | None:
    """The folder or archive that the user has put in place of the download."""
    archive = root / CORPORA / file_name(card.source.url or "")
    for home in (*_homes(card, root), archive.with_suffix("")):
        if layout_tops(home) or usage_tops(home):
            return home
        archives = sorted(home.glob("[!.]*.zip"))
        if len(archives) > 1:
            raise InputError(
                f"{home} holds several archives: {listed([a.name for a in archives])}. Keep one."
            )
        if archives:
            return archives[0]
    return archive if archive.is_file() else None


def _copy_digest(card: Card, root: Path) -> str | None:
    """The hash of the licensed files or the offline copy, if they are there."""
    if card.source.form:
        folder = _licensed_folder(card, root)
        text = [_path_digest(folder / name) for name in card.source.files]
        lists = [_path_digest(folder / name) for name in ("targets.txt", "gold.txt")]
        return digest(text, lists) if all(text) else None
    copy = _offline_copy(card, root) if card.source.url else None
    return _layout_digest(copy, card) if copy else None


def _recorded_copy(card: Card, fetched: Path) -> str | None:
    try:
        facts = FORMAT.read(fetched, verify=False)
    except InputError:
        return None
    return facts["copy"] if facts["origin"] == (card.source.url or card.source.form) else None


def _layout_digest(path: Path, card: Card) -> str | None:
    if not path.is_dir():
        return _path_digest(path)
    layout = card.source.find_layout(path)
    parts = {**layout.text(card.reading.layer, str(path)), "lists": layout.lists}
    return digest(
        {part: {name: file_digest(file) for name, file in files.items()} for part, files in parts.items()}
    )


def _path_digest(path: Path) -> str | None:
    if path.is_dir():
        return digest({name: file_digest(file) for name, file in files_in(path).items()})
    return file_digest(path) if path.is_file() else None

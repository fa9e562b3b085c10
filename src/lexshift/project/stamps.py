"""The pipeline's first stage: check the settings, and write the stamps on which the other stages depend.

A stamp is a small file that changes exactly when a stage must run again. It identifies code by a revision or
a hash. So `dvc.yaml` need not name any source file, and also works with an installed lexshift.
"""

import json
from contextlib import suppress
from pathlib import Path

from lexshift.datasets.card import Card, check_name, load_card
from lexshift.datasets.fetch import source_digest
from lexshift.datasets.prepare import reading_code
from lexshift.engine.jobs import code_of
from lexshift.engine.registry import model_name
from lexshift.engine.settings import read_params
from lexshift.errors import DamagedError, InputError, warn
from lexshift.files import MANIFEST, Format, digest, remove, write_json
from lexshift.fingerprint import fingerprint
from lexshift.project import imports
from lexshift.project.evaluate import evaluation_stamp
from lexshift.project.folders import WITHHELD, Project
from lexshift.project.runner import anchor_labels, prepared_dataset

_VERSION = 1
_SEALED_FOLDERS = ("sources/*", "datasets/*", "runs/*/*/*", "records/*/*")


def check(project: Project) -> None:
    settings, listed = project.settings(), read_params(project.params)
    datasets, models, _ = (_names(project, listed, key) for key in ("datasets", "models", "thresholds"))
    cards = {name: _card(project, name) for name in datasets}
    _refuse_repeats(project, datasets, [card.name for card in cards.values()])
    _refuse_repeats(project, models, list(map(model_name, models)))
    settings.prepare()
    _remove_damaged(project)
    for name, card in cards.items():
        anchor_labels(project, name)
        if card.source.is_withheld and (project.datasets / name / WITHHELD).exists():
            with suppress(InputError):  # a clone may lack the files, and needs them only to compute more
                prepared_dataset(project, card)

    stamps = {"evaluation": evaluation_stamp(settings)}
    stamps["report"] = stamps["evaluation"] | {"page": fingerprint("explain")}
    imported = [file for card in cards.values() for file in imports.files(project, card.name)]
    stamps["evaluation"]["imported"] = {
        f"{file.parent.name}/{file.name}": digest(imports.Answers.read(file).model_dump())
        for file in imported
    }
    for spelling, name in zip(models, settings.models, strict=True):
        stamps[f"models/{spelling}"] = {**settings.describe(name), "code": code_of(settings, name)}
    for name, card in cards.items():
        source = source_digest(card, project.root, project.sources / name, project.home)
        stamps[f"datasets/{name}"] = {"source": source, "code": reading_code()}
    for name, stamp in stamps.items():
        write_json(project.artifacts / "stamps" / f"{name}.json", {"version": _VERSION, **stamp})


def _names(project: Project, listed: dict[str, object], key: str) -> list[str]:
    """A list exactly as `params.yaml` has it. DVC knows no defaults, and names its stages by this list."""
    names = listed.get(key)
    if not isinstance(names, list) or not names:
        raise InputError(f"{project.params}: the pipeline needs {key} as a list of names, in brackets.")
    return names


def _card(project: Project, name: str) -> Card:
    try:
        check_name(name)
        card = load_card(name, project.cards)
    except InputError as error:
        raise InputError(f"{project.params}, datasets: {error}") from None
    if card.source.folder == str(Path(name).absolute()):
        raise InputError(
            f"{project.params}: the folder {name} has no card. "
            f"Write data/{name}.yaml with `source: {{folder: ./{name}}}`."
        )
    return card


def _refuse_repeats(project: Project, spellings: list[str], names: list[str]) -> None:
    for place, name in enumerate(names):
        if name in names[:place]:
            raise InputError(f"{project.params} lists {name} twice. Remove {spellings[place]!r}.")


def _remove_damaged(project: Project) -> None:
    """Make DVC rebuild damaged outputs. DVC itself trusts any file whose size and time are unchanged."""
    for pattern in _SEALED_FOLDERS:
        for manifest in project.artifacts.glob(f"{pattern}/{MANIFEST}"):
            if _is_damaged(manifest):
                warn(f"{manifest.parent} is damaged, and is made again.")
                remove(manifest.parent)


def _is_damaged(manifest: Path) -> bool:
    try:
        stated = json.loads(manifest.read_bytes())
        Format(stated["format"], stated["version"]).read(manifest.parent)
    except (DamagedError, ValueError, KeyError, TypeError):
        return True
    return False

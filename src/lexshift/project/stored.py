"""Open the results that the pipeline or `lexshift run` has stored. Nothing here trains."""

import json
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path

from lexshift.change.search import Search
from lexshift.corpus.corpus import Corpus
from lexshift.datasets.dataset import Dataset
from lexshift.engine.analysis import Analysis, inventory_of
from lexshift.engine.cache import INDEX
from lexshift.engine.findings import Findings
from lexshift.engine.jobs import RunIndex, file_name, plan
from lexshift.engine.registry import model_name
from lexshift.engine.settings import Settings
from lexshift.errors import DamagedError, InputError, unknown
from lexshift.files import Verify, write_json
from lexshift.migrations import settings as former
from lexshift.migrations.runs import with_first_revisions
from lexshift.outputs import source_hashes
from lexshift.project.folders import Project
from lexshift.senses.inventory import Inventory
from lexshift.senses.relocating import relocated

_NOTE_VERSION = 2
_PLAIN_THRESHOLD = "mu-sigma"
_BEST_EVIDENCE = ("contextual", "twec", "ensemble", "tr-all", "op")


@dataclass(frozen=True)
class _Stored:
    """A model's runs on a dataset. Of `settings`, only the thresholds and the search are used."""

    dataset: Path
    index: RunIndex
    settings: Settings


def remember(project: Project, dataset: str, folder: Path, index: RunIndex, settings: Settings) -> None:
    """Store which runs `lexshift run` used last. They depend on its flags, so `params.yaml` cannot tell."""
    note = {
        "version": _NOTE_VERSION,
        "dataset": folder.name,
        "index": index.model_dump(),
        "settings": settings.model_dump(mode="json", include={"thresholds", "search_min_count"}),
    }
    write_json(project.local / "latest" / dataset / f"{file_name(index.settings['model'])}.json", note)


def stored_result(
    project: Project, dataset: str, model: str | None = None, *, latest: bool = True, verify: Verify = True
) -> Findings:
    """The pipeline's result on a dataset. If there is none and `latest` is set, that of `lexshift run`.

    Without `model`, the model whose vectors explain words best is chosen: see `_BEST_EVIDENCE`.
    """
    name, wanted = _stored_name(project, dataset), model and model_name(model)
    found = [*_of_pipeline(project, name), *(_of_latest_runs(project, name) if latest else ())]
    for stored in sorted(found, key=lambda stored: _preference(stored.index)):
        index, settings = stored.index, stored.settings
        if wanted and wanted != index.settings["model"]:
            continue
        with suppress(DamagedError):  # another model's files may be whole
            data = Dataset.open(stored.dataset, project.scratch, verify=verify)
            if data.corpus.digest == index.corpus:  # or else the text has changed since
                corpus, search = data.corpus.hold(), Search(settings.search_min_count)
                senses = _inventory(project, corpus, found)
                analysis = Analysis.open(corpus, data.targets, search, index, project.cache(), senses)
                # The pipeline's page may rest only on what DVC tracks.
                shown = findings_of(data, analysis, settings, project.annotations(name) if latest else None)
                return replace(shown, sources=source_hashes(project.inputs))
    raise InputError(
        f"{name} has no finished runs of {wanted or 'any model'}. "
        f"Run `dvc repro`, or `lexshift run {name} --model {wanted or 'twec'}`."
    )


def findings_of(
    data: Dataset, analysis: Analysis, settings: Settings, annotations: Path | None = None
) -> Findings:
    """An analysis under the threshold that we recommend among those of the experiment."""
    if not (threshold := analysis.recommended(settings.thresholds)):
        note = f"None of the thresholds asked for applies here, so {_PLAIN_THRESHOLD} is shown."
        analysis = replace(analysis, notes=[*analysis.notes, note])
    return Findings(analysis, threshold or _PLAIN_THRESHOLD, data.label, data.credit, annotations)


def _inventory(project: Project, corpus: Corpus, found: list[_Stored]) -> Inventory:
    """The senses that another model found in the same text or, if there is none, the way to find them."""
    for stored in found:
        with suppress(DamagedError):
            if Corpus(stored.dataset / "corpus", verify=False).text_digest == corpus.text_digest and (
                inventory := inventory_of(corpus, project.cache(), stored.index)
            ):
                return relocated(inventory)
    return Inventory(corpus, project.settings().sense_finder())


def _preference(index: RunIndex) -> tuple[int, bool]:
    return [*_BEST_EVIDENCE, index.settings["model"]].index(index.settings["model"]), not index.vectors


def _of_pipeline(project: Project, dataset: str) -> Iterator[_Stored]:
    folder, settings = project.dataset_folder(dataset), project.settings()
    exports = project.artifacts.glob(f"runs/{dataset}/[!.]*/{INDEX}")
    indexes = [RunIndex.model_validate_json(file.read_bytes()) for file in exports]
    by_model = {index.settings["model"]: index for index in indexes}
    for name in settings.models:
        with suppress(DamagedError, KeyError):
            yield _Stored(folder, by_model.get(name) or _first_index(folder, settings, name), settings)


def _of_latest_runs(project: Project, dataset: str) -> Iterator[_Stored]:
    for file in sorted((project.local / "latest" / dataset).glob("[!.]*.json")):
        with suppress(ValueError, KeyError, TypeError):  # the next `lexshift run` writes it again
            note = json.loads(file.read_bytes())
            folder, stored = project.local / "datasets" / note["dataset"], note["settings"]
            settings = Settings(**stored | {"sections": former.sections(stored.get("sections", {}))})
            index = _first_index(folder, settings, file.stem) if note["version"] == 1 else note["index"]
            yield _Stored(folder, RunIndex.model_validate(index), settings)


def _first_index(folder: Path, settings: Settings, name: str) -> RunIndex:
    """The index of runs that the first release trained. That release stored none."""
    data = Dataset.open(folder, verify=False)
    return RunIndex.of(with_first_revisions(plan(data.corpus, data.targets, settings, name)), settings, name)


def _stored_name(project: Project, dataset: str) -> str:
    """The dataset's name as its folders spell it."""
    folders = [*project.local.glob("latest/[!.]*"), *project.datasets.glob("[!.]*")]
    names = {folder.name.lower(): folder.name for folder in folders}
    if dataset.lower() not in names:
        others = f" {unknown('dataset', dataset, sorted(names.values()))}" if names else ""
        raise InputError(
            f"Nothing has been trained on {dataset!r} in {project.root}: "
            f"run `dvc repro` or `lexshift run {dataset}` first.{others}"
        )
    return names[dataset.lower()]

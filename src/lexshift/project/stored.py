"""Findings from training that is already done, by the pipeline or by `lexshift run`."""

import json
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from lexshift.datasets.dataset import Dataset
from lexshift.engine.findings import Findings, gather
from lexshift.engine.jobs import plan
from lexshift.engine.settings import Settings
from lexshift.errors import InputError, unknown
from lexshift.files import write_json
from lexshift.models import ENSEMBLE, MODELS, model_name
from lexshift.project.evaluate import obstacle
from lexshift.project.folders import Project
from lexshift.scoring.calibration import check_comparable
from lexshift.scoring.search import Search
from lexshift.scoring.thresholds import Threshold

_VERSION = 1
_PREFERRED = ("twec", ENSEMBLE, "tr-all", "op", *MODELS)  # the registry lists the baselines last


@dataclass(frozen=True)
class Training:
    """The model `name` at `settings` on a prepared dataset. Its runs may or may not be in the store."""

    dataset_folder: Path
    settings: Settings
    name: str


def remember(project: Project, dataset: str, training: Training) -> None:
    """Note what `lexshift run` last trained, since its flags are in no `params.yaml`."""
    write_json(
        project.local / "latest" / dataset / f"{training.name}.json",
        {
            "version": _VERSION,
            "dataset": training.dataset_folder.name,
            "settings": training.settings.model_dump(mode="json"),
        },
    )


def of_last_runs(project: Project, dataset: str) -> Iterator[Training]:
    for file in sorted((project.local / "latest" / dataset).glob("[!.]*.json")):
        try:
            note = json.loads(file.read_bytes())
            if note["version"] == _VERSION:
                folder = project.local / "datasets" / note["dataset"]
                yield Training(folder, Settings.model_validate(note["settings"]), model_name(file.stem))
        except (ValueError, KeyError, TypeError):  # the next `lexshift run` writes it again
            continue


def of_pipeline(project: Project, dataset: str) -> list[Training]:
    folder, settings = project.artifacts / "datasets" / dataset, project.settings()
    return [Training(folder, settings, name) for name in settings.models] if folder.is_dir() else []


def stored_name(project: Project, dataset: str) -> str:
    """The name under which this dataset's work is kept."""
    folders = [*project.local.glob("latest/[!.]*"), *project.artifacts.glob("datasets/[!.]*")]
    names = {folder.name.lower(): folder.name for folder in folders}
    if dataset.lower() not in names:
        others = f" {unknown('dataset', dataset, sorted(names.values()))}" if names else ""
        raise InputError(
            f"Nothing has been trained on {dataset!r} in {project.root}: "
            f"give `dvc repro` or `lexshift run {dataset}` first.{others}"
        )
    return names[dataset.lower()]


def best_findings(project: Project, trainings: Sequence[Training]) -> Findings | None:
    """Those of the most telling model whose runs are all in the store."""
    store, datasets = project.store(), dict[Path, Dataset]()
    for training in sorted(trainings, key=lambda training: _PREFERRED.index(training.name)):
        folder, name = training.dataset_folder, training.name
        if not folder.is_dir():
            continue
        dataset = datasets[folder] = datasets.get(folder) or Dataset.open(folder, project.scratch)
        grid = plan(dataset.corpus, dataset.targets, training.settings, name)
        if not all(store.has(job) for jobs in grid for job in jobs):
            continue
        findings = gather(
            dataset.label,
            dataset.corpus,
            store.runs(grid, name),
            store.spaces(grid),
            targets=dataset.targets,
            threshold=_threshold(dataset, name),
            search=Search(),
            settings=training.settings.describe(name),
        )
        return replace(findings, notes=[*findings.notes, *filter(None, [dataset.credit])])
    return None


def _threshold(dataset: Dataset, name: str) -> Threshold:
    """`calibrated` where the model and the corpus allow it."""
    calibrated, gaussian = Threshold.parse("calibrated"), Threshold.parse("mu-sigma")
    try:
        check_comparable(dataset.corpus)
    except InputError:
        return gaussian
    return gaussian if obstacle(calibrated, dataset, name) else calibrated

"""Records and pages, kept under `.lexshift/` so that the pipeline and `lexshift run` make each only once."""

import shutil
from contextlib import suppress
from pathlib import Path

from filelock import FileLock

from lexshift.change.thresholds import Threshold
from lexshift.datasets.dataset import Dataset
from lexshift.engine.analysis import analyse
from lexshift.engine.jobs import file_name
from lexshift.engine.result import Result
from lexshift.engine.settings import Settings
from lexshift.errors import InputError
from lexshift.files import atomic, digest
from lexshift.progress import note
from lexshift.project import imports
from lexshift.project.evaluate import Pool, evaluation_stamp, write_record
from lexshift.project.folders import Project
from lexshift.project.records import FORMAT


def record_of(
    project: Project, dataset: Dataset, result: Result, settings: Settings, pool: Pool = ()
) -> Path:
    """The folder of the result's record, which is written unless it is there. See `write_record`."""
    if not any(Threshold.parse(name).is_pooled for name in settings.thresholds) or len(pool) < 2:
        pool = ()
    version = digest([_version(*pair) for pair in ((dataset, result), *pool)], evaluation_stamp(settings))
    folder = (
        project.local / "records" / f"{dataset.name}-{file_name(result.settings['model'])[:40]}-{version}"
    )
    with FileLock(folder.with_suffix(".lock")):
        if not FORMAT.is_whole(folder):
            note(f"Applying the thresholds to {result.settings['model']} on {dataset.name}")
            write_record(dataset, result, settings.thresholds, folder, pool)
    return folder


def evaluate_pipeline(project: Project) -> None:
    """Write `artifacts/records`: one record for each dataset and each model or imported system."""
    settings, cache = project.settings(), project.cache()
    pools: dict[str, list[tuple[Dataset, Result]]] = {}
    for data in map(project.dataset, settings.datasets):
        results = dict(zip(settings.models, analyse(data.corpus, data.targets, settings, cache), strict=True))
        for file in imports.files(project, data.name):
            results[f"imported-{file.stem}"] = imports.Answers.read(file).result(data, settings)
        for name, result in results.items():
            pools.setdefault(name, []).append((data, result))
    with atomic(project.records) as draft:
        for name, pool in pools.items():
            for data, result in pool:
                shutil.copytree(record_of(project, data, result, settings, pool), draft / data.name / name)


def keep_page(project: Project, key: str, result: Result) -> None:
    """Write the page that goes with the MLflow run `key`, unless it is there."""
    if not project.page(key).exists():
        with suppress(InputError):  # no threshold applies, and the record has said why
            result.report(project.page(key))


def _version(dataset: Dataset, result: Result) -> list[object]:
    """The scores count too, since a run with several threads is not repeatable."""
    assert result.index is not None
    described = dataset.digest, dataset.corpus.checksum, dataset.label, dataset.benchmark, dataset.planted
    return [described, result.index.model_dump(), [float(run.scores.sum()) for run in result.runs]]

"""Log records: a parent run for the model, and a nested run for each threshold, each only once."""

import filecmp
import shutil
import subprocess
import tempfile
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from lexshift.progress import progress
from lexshift.project.folders import Project
from lexshift.project.records import Entry, Record
from lexshift.project.tracking.store import FORMAT_TAG, FORMAT_VERSION, KEY_TAG, RECORD_TAG, Store, open_store

if TYPE_CHECKING:
    from mlflow.entities import Run

_PARENT_TAG = "mlflow.parentRunId"


def log_records(project: Project, folders: Sequence[Path]) -> dict[str, str]:
    """Log what the store lacks of these records, and return every entry's run id by its key."""
    run_ids: dict[str, str] = {}
    origin = _origin(project)
    with open_store(project) as store, store.lock, progress("Logging to MLflow", len(folders)) as advance:
        for folder in folders:
            record = Record.read(folder)
            found = store.search(f"tags.`{RECORD_TAG}` = '{record.model.key}'")
            runs = {run.data.tags.get(KEY_TAG): run for run in sorted(found, key=_is_finished)}
            tags = {**origin, RECORD_TAG: record.model.key, FORMAT_TAG: FORMAT_VERSION}
            for entry in (record.model, *record.thresholds):
                run_ids[entry.key] = _log_entry(store, entry, folder, tags, runs.get(entry.key))
                tags[_PARENT_TAG] = run_ids[record.model.key]
            advance(1)
    return run_ids


def log_launch(
    project: Project, launcher: str, records: Sequence[Record], run_ids: Mapping[str, str]
) -> None:
    """Give the run that `mlflow run` started the headline figures, and links to the full runs."""
    from mlflow.entities import Metric, RunTag
    from mlflow.utils.time import get_current_time_millis

    metrics = {}
    for record in records:
        prefix = f"{record.model.params['model']}/" if len(records) > 1 else ""
        honest = [entry for entry in record.thresholds if entry.tags["oracle"] == "false"]
        figures = (honest[0] if honest else record.model).metrics
        for name in ("cosine_targets_mean", "accuracy", "f1", "spearman", "share_changed"):
            if name in figures:
                metrics[prefix + name] = figures[name]
    with open_store(project) as store:
        links = [
            f"- [{record.model.name}](#/experiments/{store.experiment_id}/runs/{run_ids[record.model.key]})"
            for record in records
        ]
        tags = {
            "lexshift.runs": ",".join(run_ids[record.model.key] for record in records),
            "mlflow.note.content": "\n".join(
                ["The figures here are the first threshold's, oracles aside. All results:", "", *links]
            ),
        }
        now = get_current_time_millis()
        store.client.log_batch(
            launcher,
            metrics=[Metric(name, value, now, 0) for name, value in metrics.items()],
            tags=[RunTag(*tag) for tag in tags.items()],
            synchronous=True,
        )


def _log_entry(store: Store, entry: Entry, folder: Path, tags: dict[str, str], run: "Run | None") -> str:
    """Make the entry's run, or complete the one that a killed command left."""
    from mlflow.entities import Metric, Param

    client = store.client
    if run is None:
        all_tags = {**entry.tags, **tags, KEY_TAG: entry.key}
        run = client.create_run(store.experiment_id, tags=all_tags, run_name=entry.name)
    elif run.data.tags.get(_PARENT_TAG) != tags.get(_PARENT_TAG):  # the user has deleted its first parent
        client.set_tag(run.info.run_id, _PARENT_TAG, tags.get(_PARENT_TAG))
    run_id = str(run.info.run_id)
    if _is_finished(run):
        if _has_lost_artifacts(run, entry, folder):
            _log_artifacts(store, run_id, entry, folder)
        return run_id

    # MLflow drops a point that it already has with the same time, so a second try doubles none.
    time = run.info.start_time
    series = {**{name: [value] for name, value in entry.metrics.items()}, **entry.series}
    client.log_batch(
        run_id,
        metrics=[
            Metric(name, value, time, step)
            for name in sorted(series)
            for step, value in enumerate(series[name])
        ],
        params=[Param(*param) for param in entry.params.items()],
        synchronous=True,
    )
    _log_artifacts(store, run_id, entry, folder)
    client.set_terminated(run_id)
    return run_id


def _log_artifacts(store: Store, run_id: str, entry: Entry, folder: Path) -> None:
    if entry.artifacts:
        with tempfile.TemporaryDirectory(prefix="lexshift-") as named:
            for name, file in entry.artifacts.items():
                shutil.copyfile(folder / file, Path(named, name))
            store.client.log_artifacts(run_id, named)


def _has_lost_artifacts(run: "Run", entry: Entry, folder: Path) -> bool:
    """Whether files that are kept on this machine are missing or altered."""
    from mlflow.utils.file_utils import local_file_uri_to_path

    if not run.info.artifact_uri.startswith("file:"):
        return False
    kept = Path(local_file_uri_to_path(run.info.artifact_uri))
    return not all(
        (kept / name).is_file() and filecmp.cmp(folder / file, kept / name, shallow=False)
        for name, file in entry.artifacts.items()
    )


def _is_finished(run: "Run") -> bool:
    return bool(run.info.status == "FINISHED")


def _origin(project: Project) -> dict[str, str]:
    """MLflow's own tags for where a run came from."""
    tags = {"mlflow.source.name": "lexshift", "mlflow.source.type": "LOCAL"}
    if shutil.which("git"):
        head = subprocess.run(["git", "rev-parse", "HEAD"], cwd=project.home, capture_output=True, text=True)
        if head.returncode == 0:
            tags["mlflow.source.git.commit"] = head.stdout.strip()
    return tags

"""Read tracked runs back."""

import tempfile
from collections.abc import Collection
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING

from lexshift.errors import DamagedError
from lexshift.project.folders import Project
from lexshift.project.tracking.store import (
    FORMAT_TAG,
    FORMAT_VERSION,
    KEY_TAG,
    RECORD_TAG,
    database_file,
    explained,
    open_store,
    tracking_uri,
)

if TYPE_CHECKING:
    from mlflow import MlflowClient
    from mlflow.entities import Run


@dataclass(frozen=True)
class TrackedRun:
    """A record's entry as MLflow has it.

    Attributes
    ----------
    parent_key : the key of a threshold's model run; None for that run itself.
    metrics : each metric's value; for a series, its last.
    end_time : milliseconds since 1970.
    """

    run_id: str
    key: str
    parent_key: str | None
    name: str
    params: dict[str, str]
    tags: dict[str, str]
    metrics: dict[str, float]
    end_time: int
    client: "MlflowClient" = field(repr=False, compare=False)

    def series(self, name: str) -> list[float]:
        """A metric's values by step; none if the run lacks it."""
        if name not in self.metrics:
            return []
        with explained(self.client.tracking_uri):
            by_step = {point.step: point.value for point in self.client.get_metric_history(self.run_id, name)}
        return [by_step[step] for step in sorted(by_step)]

    def artifact_text(self, name: str) -> str:
        with explained(self.client.tracking_uri), tempfile.TemporaryDirectory(prefix="lexshift-") as folder:
            if name not in {file.path for file in self.client.list_artifacts(self.run_id)}:
                raise DamagedError(
                    f"The MLflow run {self.name!r} has no {name}. "
                    "To restore it, repeat the `dvc repro` or `lexshift run` that made it."
                )
            return Path(self.client.download_artifacts(self.run_id, name, folder)).read_bytes().decode()


def finished_runs(project: Project, keys: Collection[str] | None = None) -> list[TrackedRun]:
    """lexshift's finished, undeleted runs, or those with these keys: one a key, oldest first."""
    database = database_file(tracking_uri(project))
    if database and not database.exists():  # a question should leave no store behind
        return []
    with open_store(project) as store:
        found = store.search(f"attributes.status = 'FINISHED' AND tags.`{FORMAT_TAG}` = '{FORMAT_VERSION}'")
        runs = {run.data.tags[KEY_TAG]: _tracked(run, store.client) for run in found}
    wanted = runs.keys() if keys is None else set(keys)
    return [run for key, run in runs.items() if key in wanted]


def _tracked(run: "Run", client: "MlflowClient") -> TrackedRun:
    tags = run.data.tags
    return TrackedRun(
        run_id=run.info.run_id,
        key=tags[KEY_TAG],
        parent_key=tags[RECORD_TAG] if tags[RECORD_TAG] != tags[KEY_TAG] else None,
        name=run.info.run_name,
        params=dict(run.data.params),
        tags=dict(tags),
        metrics=dict(run.data.metrics),
        end_time=run.info.end_time,
        client=client,
    )

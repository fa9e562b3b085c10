"""Read tracked runs back."""

import json
from collections.abc import Collection
from dataclasses import dataclass, field
from functools import cached_property

from mlflow import MlflowClient
from mlflow.entities import Run

from lexshift.errors import DamagedError
from lexshift.migrations.mlflow_runs import series_names, upgraded_tags
from lexshift.project.folders import Project
from lexshift.project.tracking.address import Address, explained
from lexshift.project.tracking.artifacts import SERIES, Artifacts
from lexshift.project.tracking.store import FORMAT_TAG, KEY_TAG, RECORD_TAG, Store, exists, open_store


@dataclass(frozen=True)
class TrackedRun:
    """A record's entry as MLflow has it.

    Attributes
    ----------
    parent_key : the key of a threshold's model run; None for the model run itself.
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
    client: MlflowClient = field(repr=False, compare=False)
    artifacts: Artifacts = field(repr=False, compare=False)

    def series(self, name: str) -> list[float]:
        """One of the run's arrays, which is empty if the run has none of that name."""
        return self._series.get(name, [])

    def artifact_text(self, name: str) -> str:
        with explained(self.client.tracking_uri):
            content = self.artifacts.read(name)
        if content is None:
            raise DamagedError(
                f"The MLflow run {self.name!r} has no {name}. To restore it, run `lexshift refill`."
            )
        return content.decode()

    @cached_property
    def _series(self) -> dict[str, list[float]]:
        with explained(self.client.tracking_uri):
            if self.tags[FORMAT_TAG] == "1" and self.artifacts.read(SERIES) is None:
                return {name: self._steps(name) for name in series_names(self.metrics)}
        return dict(json.loads(self.artifact_text(SERIES)))

    def _steps(self, name: str) -> list[float]:
        by_step = {point.step: point.value for point in self.client.get_metric_history(self.run_id, name)}
        return [by_step[step] for step in sorted(by_step)]


def finished_runs(project: Project, keys: Collection[str] | None = None) -> list[TrackedRun]:
    """lexshift's finished, undeleted runs, or those with these keys. Each key has one, oldest first."""
    if not exists(address := Address.of(project)):
        return []
    with open_store(project, address) as store:
        found = store.search("attributes.status = 'FINISHED'")
        runs = {run.data.tags[KEY_TAG]: _tracked(run, store) for run in found}
    return [run for key, run in runs.items() if keys is None or key in keys]


def _tracked(run: Run, store: Store) -> TrackedRun:
    tags = run.data.tags
    return TrackedRun(
        run_id=run.info.run_id,
        key=tags[KEY_TAG],
        parent_key=tags[RECORD_TAG] if tags[RECORD_TAG] != tags[KEY_TAG] else None,
        name=run.info.run_name,
        params=dict(run.data.params),
        tags=upgraded_tags(run.data.params, tags, run.data.metrics),
        metrics=dict(run.data.metrics),
        end_time=run.info.end_time,
        client=store.client,
        artifacts=store.artifacts(run),
    )

"""Read tracked runs back."""

from collections.abc import Collection
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from lexshift.errors import DamagedError
from lexshift.project.folders import Project
from lexshift.project.tracking.address import Address, explained
from lexshift.project.tracking.artifacts import Artifacts
from lexshift.project.tracking.store import KEY_TAG, RECORD_TAG, Store, exists, open_store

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
    artifacts: Artifacts = field(repr=False, compare=False)
    _fetched: dict[str, list[float]] = field(default_factory=dict, repr=False, compare=False)

    def series(self, name: str) -> list[float]:
        """A metric's values by step; none if the run lacks it."""
        if name in self.metrics and name not in self._fetched:
            with explained(self.client.tracking_uri):
                by_step = {
                    point.step: point.value for point in self.client.get_metric_history(self.run_id, name)
                }
            self._fetched[name] = [by_step[step] for step in sorted(by_step)]
        return self._fetched.get(name, [])

    def artifact_text(self, name: str) -> str:
        with explained(self.client.tracking_uri):
            content = self.artifacts.read(name)
        if content is None:
            raise DamagedError(
                f"The MLflow run {self.name!r} has no {name}. To restore it, run `lexshift refill`."
            )
        return content.decode()


def finished_runs(project: Project, keys: Collection[str] | None = None) -> list[TrackedRun]:
    """lexshift's finished, undeleted runs, or those with these keys: one a key, oldest first."""
    if not exists(address := Address.of(project)):
        return []
    with open_store(project, address) as store:
        found = store.search("attributes.status = 'FINISHED'")
        runs = {run.data.tags[KEY_TAG]: _tracked(run, store) for run in found}
    wanted = runs.keys() if keys is None else set(keys)
    return [run for key, run in runs.items() if key in wanted]


def _tracked(run: "Run", store: Store) -> TrackedRun:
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
        client=store.client,
        artifacts=store.artifacts(run),
    )

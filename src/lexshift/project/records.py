"""A record: one model's evaluation on one dataset, in the shape in which it is tracked.

Records hold no time and no path, so the same experiment always gives the same bytes.
"""

from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Protocol, Self, TypeVar

from pydantic import BaseModel

from lexshift.files import Format
from lexshift.migrations.records import upgraded

FORMAT = Format("lexshift record", 3)

OF_THRESHOLD = {"accuracy": "Accuracy", "precision": "Precision", "recall": "Recall", "f1": "F1"}
OF_MODEL = {"spearman": "Spearman", "ari": "ARI"}
"""The keys and printed names of the metrics that compare verdicts, or a model itself, with the gold."""

GIVEN = "as-given"
"""The one threshold of a system that was imported as labels."""
CONSTANT_ANSWERS = ("all changed", "all stable")

_NOT_OF_THE_MODEL = ("dataset", "data_hash", "model", "threshold", "pooled_over")


class RecordEntry(BaseModel):
    """What one tracked run holds. Two entries with the same `key` are the same result.

    `series` are arrays, which are logged as one artifact. `artifacts` maps the name of each other artifact to
    a file beside the record.
    """

    key: str
    name: str
    params: dict[str, str]
    tags: dict[str, str]
    metrics: dict[str, float]
    series: dict[str, list[float]]
    artifacts: dict[str, str]


class Record(BaseModel):
    """The parent entry for the model, and a child for each threshold. `runs` has the training runs' keys."""

    model: RecordEntry
    thresholds: list[RecordEntry]
    runs: list[str]

    @property
    def entries(self) -> list[RecordEntry]:
        return [self.model, *self.thresholds]

    @classmethod
    def read(cls, folder: Path) -> Self:
        manifest = FORMAT.open(folder)
        return cls.model_validate(upgraded(manifest.facts, manifest.version))


class _HasTags(Protocol):
    @property
    def tags(self) -> Mapping[str, str]: ...


_Run = TypeVar("_Run", bound=_HasTags)


def recommended(thresholds: Iterable[_Run]) -> _Run | None:
    """The threshold with the chance test, or else a calibrated one, or else the first that is no oracle."""
    return max(
        (run for run in thresholds if run.tags["oracle"] == "false"),
        key=lambda run: [run.tags.get(tag) == "true" for tag in ("tests_chance", "calibrated")],
        default=None,
    )


def model_params(params: Mapping[str, str]) -> tuple[tuple[str, str], ...]:
    """Those of an entry's params that configure its model."""
    return tuple(sorted(item for item in params.items() if item[0] not in _NOT_OF_THE_MODEL))


def model_labels(entries: Sequence[Mapping[str, str]]) -> list[str]:
    """Labels such as `tri dim=50`: each entry's model, and the parameters that vary among its entries."""
    shared: dict[str, set[tuple[str, str]]] = {}
    for params in entries:
        shared[params["model"]] = shared.get(params["model"], set(params.items())) & set(params.items())
    labels = []
    for params in entries:
        own = [f"{k}={v}" for k, v in model_params(params) if (k, v) not in shared[params["model"]]]
        labels.append(" ".join([params["model"], *own]))
    return labels

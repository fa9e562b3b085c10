"""A record: one model's evaluation on one dataset, in the shape in which it is tracked.

Records hold no time and no path, so the same experiment always gives the same bytes.
"""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Self

from pydantic import BaseModel

from lexshift.files import Format

FORMAT = Format("lexshift record", 2)
"""Version 1 lacks `Record.runs` and the table of words."""

OF_THRESHOLD = {"accuracy": "Accuracy", "precision": "Precision", "recall": "Recall", "f1": "F1"}
OF_MODEL = {"spearman": "Spearman", "ari": "ARI"}
"""The metrics that rate a threshold's labels, or a model itself, against gold; and their names for people."""

GIVEN = "as-given"
"""The one threshold of a system that was imported as labels."""
CONSTANT_ANSWERS = ("all changed", "all stable")
RESERVED_NAMES = ("Dataset", "Figure", "Best", *OF_THRESHOLD, *OF_MODEL, "spearman_calibrated")
"""Keys of `metrics.json`, where they stand beside the models' names."""

_NOT_OF_THE_MODEL = ("dataset", "data_hash", "model", "threshold", "pooled_over")


class Entry(BaseModel):
    """What one tracked run holds. Two entries with the same `key` are the same result.

    `series` are metrics with steps, from 0. `artifacts` maps an artifact's name to a file beside the record.
    """

    key: str
    name: str
    params: dict[str, str]
    tags: dict[str, str]
    metrics: dict[str, float]
    series: dict[str, list[float]]
    artifacts: dict[str, str]


class Record(BaseModel):
    """The parent entry for the model, and a child for each threshold. `runs` holds the runs' keys."""

    model: Entry
    thresholds: list[Entry]
    runs: list[str] = []

    @property
    def entries(self) -> list[Entry]:
        return [self.model, *self.thresholds]

    @classmethod
    def read(cls, folder: Path) -> Self:
        return cls.model_validate(FORMAT.read(folder))


def model_params(params: Mapping[str, str]) -> tuple[tuple[str, str], ...]:
    """Those of an entry's params that configure its model."""
    return tuple(sorted(item for item in params.items() if item[0] not in _NOT_OF_THE_MODEL))


def model_labels(entries: Sequence[Mapping[str, str]]) -> list[str]:
    """For each entry's params, its model with the parameters in which that model's entries differ."""
    shared: dict[str, set[tuple[str, str]]] = {}
    for params in entries:
        shared[params["model"]] = shared.get(params["model"], set(params.items())) & set(params.items())
    return [
        " ".join(
            [
                name,
                *(
                    f"{key}={value}"
                    for key, value in model_params(params)
                    if (key, value) not in shared[name]
                ),
            ]
        )
        for params in entries
        for name in [params["model"]]
    ]

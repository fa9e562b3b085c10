"""A record: one model's evaluation on one dataset, in the shape in which it is tracked.

Records hold no time and no path, so the same experiment always gives the same bytes.
"""

from pathlib import Path
from typing import Self

from pydantic import BaseModel

from lexshift.files import Format

FORMAT = Format("lexshift record", 1)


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
    """The parent entry for the model, and a child for each threshold."""

    model: Entry
    thresholds: list[Entry]

    @classmethod
    def read(cls, folder: Path) -> Self:
        return cls.model_validate(FORMAT.read(folder))

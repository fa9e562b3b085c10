"""Records of versions 1 and 2."""

from typing import Any

from lexshift.migrations.mlflow_runs import upgraded_tags


def upgraded(facts: dict[str, Any], version: int) -> dict[str, Any]:
    """Version 1 lacks the keys of the training runs, and both lack tags that describe a threshold."""
    if version > 2:
        return facts
    thresholds = [
        entry | {"tags": upgraded_tags(entry["params"], entry["tags"], entry["metrics"])}
        for entry in facts["thresholds"]
    ]
    return {"runs": [], **facts, "thresholds": thresholds}

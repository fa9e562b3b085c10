"""MLflow runs whose `lexshift.format` tag is 1."""

import math
import re
from collections.abc import Iterable, Mapping

_NOTE_OF_EXPERIMENT = re.compile(r"\*\*\[Show the runs\].*one for each threshold\.")
_SERIES = re.compile(r"factor|\w+_by_\w+")
_LEVEL = r"(:[\d.e-]+)?"

CHANCE_REVISION_TAG = "chance_revision"


def has_outdated_figures(
    tags: Mapping[str, str], logged: Mapping[str, float], current: Mapping[str, float]
) -> bool:
    """Whether the chance test of lexshift 0.1 gave this run other figures than today's gives.

    Most such runs have the same figures, and stay. For the others, a new MLflow run takes over the key.
    """
    shared = (logged.keys() & current.keys()) - {"training_seconds"}
    return CHANCE_REVISION_TAG not in tags and not all(
        math.isclose(logged[k], current[k], abs_tol=1e-4) for k in shared
    )


def series_names(metrics: Iterable[str]) -> list[str]:
    """The metrics that hold an array as their steps. Later formats keep arrays in an artifact."""
    return list(filter(_SERIES.fullmatch, metrics))


def upgraded_tags(
    params: Mapping[str, str], tags: Mapping[str, str], metrics: Iterable[str]
) -> dict[str, str]:
    """A run's tags, with those that describe its threshold worked out where they are missing."""
    if not (threshold := params.get("threshold")):
        return dict(tags)
    is_calibrated = bool(re.fullmatch("(calibrated|confirmed)" + _LEVEL, threshold))
    # Cosines were logged for just the models that score by similarity.
    is_similarity = not is_calibrated and any(name.startswith("cosine_") for name in metrics)
    return {
        "calibrated": str(is_calibrated).lower(),
        "tests_chance": str(bool(re.fullmatch("confirmed" + _LEVEL, threshold))).lower(),
        "cut_is": "similarity" if is_similarity else "score",
        **tags,
    }


def users_description(description: str) -> str:
    """An experiment's description, without the paragraph that the first release put there."""
    return _NOTE_OF_EXPERIMENT.sub("", description)

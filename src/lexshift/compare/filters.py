"""Choose among tracked runs by dataset, model, threshold and parameter."""

from collections.abc import Sequence
from contextlib import suppress
from importlib.metadata import entry_points
from importlib.util import find_spec

from lexshift.change.threshold_names import parse_threshold
from lexshift.errors import InputError, listed, unknown
from lexshift.project.records import GIVEN
from lexshift.project.tracking.query import TrackedRun

_ENTRY_PARAMS = {"dataset", "data_hash", "model"}


def select(
    runs: Sequence[TrackedRun],
    datasets: Sequence[str] = (),
    models: Sequence[str] = (),
    thresholds: Sequence[str] = (),
    params: Sequence[str] = (),
) -> list[TrackedRun]:
    """The runs that pass every filter; several values for one key are alternatives.

    A model's parent run has no threshold, and passes that filter. So do labels that were imported.
    """
    runs = [run for run in runs if run.params.keys() >= _ENTRY_PARAMS]
    if not runs:
        raise InputError(
            "MLflow holds no finished runs of lexshift yet. Make some with `lexshift run` or `dvc repro`. "
            "If you have, run this command in that project's folder and with the same MLflow experiment, "
            "or run `lexshift refill` if its database was lost."
        )
    chosen = runs
    for key, texts in {"dataset": datasets, "model": models, "threshold": thresholds}.items():
        whole = {run.params.get(key) for run in runs}  # an imported system's name may hold a comma
        names = [name.strip() for text in texts for name in ([text] if text in whole else text.split(","))]
        if wanted := {_tracked_name(runs, key, name) for name in names}:
            wanted |= {GIVEN} if key == "threshold" else set()
            chosen = [run for run in chosen if key not in run.params or run.params[key] in wanted]
    for key, values in _assignments(params).items():
        _check_parameter(runs, key, values)
        chosen = [run for run in chosen if _passes(run, key, values)]
    if not any("threshold" in run.params for run in chosen) and (thresholds or not chosen):
        raise InputError("No finished run passes all of these filters together. Leave one out.")
    return chosen


def _tracked_name(runs: Sequence[TrackedRun], key: str, name: str) -> str:
    """The name as MLflow has it, which may differ in case, or in a threshold's spelling (μ-σ)."""
    known = sorted({run.params[key] for run in runs if key in run.params})
    by_case = {tracked.lower(): tracked for tracked in known}
    match = name if name in known else by_case.get(name.lower())
    if match is None and key == "threshold" and not _is_plug_in(name):
        with suppress(InputError):
            match = parse_threshold(name).name
    if match is None or match not in known:
        raise unknown(f"tracked {key}", name, known)
    return match


def _is_plug_in(name: str) -> bool:
    """Whether parsing this threshold could import a user's package, which a comparison never does."""
    package = name.partition(":")[0].partition(".")[0]
    is_installed = ":" in name and package.isidentifier() and find_spec(package) is not None
    return is_installed or name.lower() in map(str.lower, entry_points(group="lexshift.thresholds").names)


def _assignments(texts: Sequence[str]) -> dict[str, list[str]]:
    values: dict[str, list[str]] = {}
    for text in texts:
        key, _, value = map(str.strip, text.partition("="))
        if not key or not value:
            raise InputError(f"--param {text!r} should be KEY=VALUE, as in dim=100 or dwe.tau=50.")
        values.setdefault(key, []).append(value)
    return values


def _parameters(run: TrackedRun) -> dict[str, str]:
    """The run's parameters, each under two keys: `tau` and `dwe.tau`."""
    return {f"{run.params['model']}.{key}": value for key, value in run.params.items()} | dict(run.params)


def _check_parameter(runs: Sequence[TrackedRun], key: str, values: Sequence[str]) -> None:
    tracked = [_parameters(run) for run in runs]
    found = sorted({params[key] for params in tracked if key in params})
    if not found:
        keys = {name for params in tracked for name in params if ("." in name) == ("." in key)}
        raise unknown("parameter", key, sorted(keys))
    for value in values:
        if not any(_same(key, value, candidate) for candidate in found):
            raise InputError(f"No finished run has {key}={value}. Choose from: {listed(found, 30)}.")


def _passes(run: TrackedRun, key: str, values: Sequence[str]) -> bool:
    found = _parameters(run).get(key)
    if found is None:  # `dwe.tau` filters no other model, and a threshold's parameter filters no model run
        return "." in key or (key in ("threshold", "pooled_over") and "threshold" not in run.params)
    return any(_same(key, value, found) for value in values)


def _same(key: str, asked: str, tracked: str) -> bool:
    if key.endswith("data_hash"):
        return tracked.startswith(asked.removeprefix("@"))
    return same_value(asked, tracked)


def same_value(asked: str, tracked: str) -> bool:
    """Whether two spellings are one value of a parameter, as 50 and 50.0 are."""
    try:
        return float(asked) == float(tracked)
    except ValueError:
        return asked.lower().replace("null", "none") == tracked.lower()

"""Tracked runs, arranged as the tables need them: by data, by set-up and by threshold."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace

from lexshift.datasets.benchmarks import BENCHMARKS
from lexshift.files import digest
from lexshift.models import ENSEMBLE
from lexshift.project.tracking.query import TrackedRun

PAPER_THRESHOLDS = ("mu-sigma", "mu", "mu+sigma")
ORACLE = "optimal (oracle)"
BASELINES = ("frequency", "count", "collocation", "majority")

_MODEL_ORDER = ("tri", "dwe", "twec", "op", "tr", "tr-all", ENSEMBLE, *BASELINES)
_BENCHMARK_ORDER = sorted(BENCHMARKS, key=lambda name: (name == "diacr-ita", "latin" in name))  # the paper's
_NOT_OF_THE_MODEL = ("dataset", "data_hash", "model", "threshold", "pooled_over")
_SHORT_HASH = 8


@dataclass(frozen=True)
class Data:
    """One version of a dataset."""

    name: str
    version: str
    label: str
    benchmark: str = field(compare=False)  # a card may declare it later
    stand_in: bool
    planted: bool


@dataclass(frozen=True)
class Setup:
    """A model with all its parameters. The label shows those in which it differs from others of its name."""

    model: str
    params: tuple[tuple[str, str], ...]
    label: str = field(default="", compare=False)


class Results:
    """`models` holds the parent runs, and `runs` their children by the threshold's label.

    Of runs that differ only in the code that made them, the latest is kept.
    """

    def __init__(self, tracked: Iterable[TrackedRun]) -> None:
        ordered = sorted(tracked, key=lambda run: (run.end_time, run.key))
        parents = {run.key: run for run in ordered if "threshold" not in run.params}
        children = [run for run in ordered if run.parent_key in parents]
        data = _labelled_data({_data(run) for run in reversed(parents.values())})
        setups = _labelled_setups({_setup(run) for run in parents.values()})
        thresholds = _threshold_labels({_threshold(run) for run in children})
        self.datasets, self.setups = list(data.values()), list(setups.values())
        self.thresholds = list(thresholds.values())
        self.pools = {label: pool for (_, pool), label in thresholds.items() if pool}
        self.models = {(data[_data(run)], setups[_setup(run)]): run for run in parents.values()}
        self.runs = {
            (data[_data(run)], setups[_setup(run)], thresholds[_threshold(run)]): run for run in children
        }

    def any_run(self, data: Data) -> TrackedRun:
        """For what every run knows of its dataset."""
        return next(self.models[data, setup] for setup in self.setups if (data, setup) in self.models)

    @property
    def with_gold(self) -> list[Data]:
        """The datasets with binary gold."""
        return [data for data in self.datasets if "gold_words" in self.any_run(data).metrics]

    def figure(self, data: Data, setup: Setup, threshold: str | None, metric: str) -> float | None:
        """A metric of the threshold's run, or for None of the model's."""
        run = self.runs.get((data, setup, threshold)) if threshold else self.models.get((data, setup))
        return run.metrics.get(metric) if run else None

    def average(
        self, datasets: Sequence[Data], setups: Sequence[Setup], threshold: str | None, metric: str
    ) -> float | None:
        """The plain mean; None if a figure is missing, or a dataset or a model is there in two versions."""
        if len({d.name for d in datasets}) < len(datasets) or len({s.model for s in setups}) < len(setups):
            return None
        figures = [self.figure(data, setup, threshold, metric) for data in datasets for setup in setups]
        found = [figure for figure in figures if figure is not None]
        return sum(found) / len(found) if found and len(found) == len(figures) else None


def _data(run: TrackedRun) -> Data:
    tags, flags = run.tags, (run.tags[flag] == "true" for flag in ("stand_in", "planted"))
    benchmark = tags.get("benchmark", "")
    return Data(run.params["dataset"], run.params["data_hash"], tags["dataset_label"], benchmark, *flags)


def _setup(run: TrackedRun) -> Setup:
    params = sorted((key, value) for key, value in run.params.items() if key not in _NOT_OF_THE_MODEL)
    return Setup(run.params["model"], tuple(params))


def _threshold(run: TrackedRun) -> tuple[str, str]:
    name = run.params["threshold"] + " (oracle)" * (run.tags.get("oracle") == "true")
    return name, run.params.get("pooled_over", "")


def _labelled_data(datasets: set[Data]) -> dict[Data, Data]:
    versions = Counter(name for name, _ in {(data.name, data.version) for data in datasets})
    ordered = sorted(datasets, key=lambda d: (_place(d.benchmark, _BENCHMARK_ORDER), d.label, d.version))
    return {
        data: replace(data, label=f"{data.label} @{data.version[:_SHORT_HASH]}")
        if versions[data.name] > 1
        else data
        for data in ordered
    }


def _labelled_setups(setups: set[Setup]) -> dict[Setup, Setup]:
    labelled = {}
    for setup in sorted(setups, key=lambda s: (_place(s.model, _MODEL_ORDER), s.model, _natural(s.params))):
        shared = set.intersection(*(set(other.params) for other in setups if other.model == setup.model))
        own = [f"{key}={value}" for key, value in setup.params if (key, value) not in shared]
        labelled[setup] = replace(setup, label=" ".join([setup.model, *own]))
    return labelled


def _threshold_labels(thresholds: set[tuple[str, str]]) -> dict[tuple[str, str], str]:
    """A threshold that was pooled over different datasets is several thresholds."""
    pools = Counter(name for name, _ in thresholds)
    ordered = sorted(thresholds, key=lambda t: (t[0] == ORACLE, _place(t[0], PAPER_THRESHOLDS), t))
    return {
        (name, pool): f"{name} @{digest(pool)[:_SHORT_HASH]}" if pools[name] > 1 else name
        for name, pool in ordered
    }


def _place(name: str, order: Sequence[str]) -> int:
    return order.index(name) if name in order else len(order)


def _natural(params: Iterable[tuple[str, str]]) -> list[tuple[str, float, str]]:
    """An order in which dim=50 comes before dim=100."""
    is_number = re.compile(r"-?\d+(\.\d*)?(e[+-]?\d+)?").fullmatch
    return [(key, float(value) if is_number(value) else float("inf"), value) for key, value in params]

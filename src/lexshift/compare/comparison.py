"""MLflow's runs as DataFrames, labelled and in the order that the tables show them."""

import re
from collections.abc import Callable, Iterable, Sequence
from typing import Any

import pandas as pd

from lexshift.datasets.benchmarks import BENCHMARKS
from lexshift.files import digest
from lexshift.project.records import GIVEN, OF_MODEL, OF_THRESHOLD, model_labels, model_params
from lexshift.project.tracking.query import TrackedRun
from lexshift.views.tables import Cell

PAPER_THRESHOLDS = ("mu-sigma", "mu", "mu+sigma")
BASELINES = ("frequency", "count", "collocation", "majority")

_MODEL_ORDER = ("tri", "dwe", "twec", "op", "tr", "tr-all", "contextual", "ensemble", *BASELINES)
_BENCHMARK_ORDER = sorted(BENCHMARKS, key=lambda name: (name == "diacr-ita", "latin" in name))  # the paper's
_OPTIONAL_METRICS = ("gold_words", "gold_changed", "accuracy_std", "share_changed", *OF_THRESHOLD, *OF_MODEL)


class Comparison:
    """The runs to compare. Of those that differ only in the code that made them, the latest is kept.

    Each row of a frame is a run: its metrics, the columns of `_describe`, and the labels `dataset`, `model`
    and `threshold`. A label tells versions apart: `sotu @813f9d75`, `tri dim=50`, `optimal (oracle)`.

    Attributes
    ----------
    model_runs, threshold_runs : MLflow's parent runs, and their children.
    datasets, models, thresholds : one run for each label.
    with_gold, with_graded : the datasets that have binary gold, and those that have a Spearman.
    """

    def __init__(self, tracked: Iterable[TrackedRun]) -> None:
        latest_last = sorted(tracked, key=lambda run: (run.end_time, run.key))
        parents = {run.key for run in latest_last if "threshold" not in run.params}
        runs = pd.DataFrame(_describe(run) for run in latest_last if (run.parent_key or run.key) in parents)
        # A dataset's card may have named its benchmark only after the first runs were logged.
        runs["benchmark"] = runs.groupby(["dataset", "version"]).benchmark.transform("last")
        _add_labels(runs)
        runs = runs.drop_duplicates(["dataset", "model", "threshold"], keep="last")
        runs = _with_given_labels(runs)
        self.order = {
            "dataset": _ordered(runs, "dataset", lambda run: _place(run.benchmark, _BENCHMARK_ORDER)),
            "model": _ordered(runs, "model", _model_order),
            "threshold": _ordered(runs, "threshold", _threshold_order),
        }
        runs = self._sorted(runs, *self.order)
        metrics = pd.DataFrame([run.metrics for run in runs.run], runs.index)
        runs = runs.join(metrics.reindex(columns=metrics.columns.union(_OPTIONAL_METRICS)))
        self.model_runs, self.threshold_runs = runs[runs.threshold == ""], runs[runs.threshold != ""]
        self.datasets = self.model_runs.drop_duplicates("dataset")
        self.models = self._sorted(self.model_runs.drop_duplicates("model"), "model")
        self.thresholds = self._sorted(self.threshold_runs.drop_duplicates("threshold"), "threshold")
        self.with_gold = self.datasets.dropna(subset="gold_words")
        self.with_graded = self.model_runs.dropna(subset="spearman").drop_duplicates("dataset")

    def pivot(
        self, rows: pd.DataFrame, index: list[str], columns: list[str], cell: Callable[[Any], Cell | None]
    ) -> pd.DataFrame:
        """`DataFrame.pivot` of `cell(row)`. Labels keep their order, and others follow as they come."""
        if rows.empty:
            return pd.DataFrame()
        labels = rows[index + columns].apply(self._ranked).assign(cell=list(map(cell, rows.itertuples())))
        return labels.pivot(index=index, columns=columns, values="cell").sort_index().sort_index(axis=1)

    def _sorted(self, rows: pd.DataFrame, *keys: str) -> pd.DataFrame:
        return rows.sort_values(list(keys), key=self._ranked)

    def _ranked(self, labels: pd.Series) -> pd.Series:
        order = dict.fromkeys([*self.order.get(labels.name, ()), *labels])
        return labels.astype(pd.CategoricalDtype(list(order), ordered=True))


def average(
    rows: pd.DataFrame, over: str, members: pd.DataFrame, by: list[str], figures: list[str]
) -> pd.DataFrame:
    """The mean of `figures` over the `members`, which are datasets or models, for each group `by`.

    A group that lacks a member gets no mean. If a member is there in two versions, no group gets a mean.
    A shuffled dataset is a control, and has no part in a mean over datasets.
    """
    members = members[~members.is_shuffled] if over == "dataset" else members
    groups = rows[rows[over].isin(members[over])].dropna(subset=figures).groupby(by, sort=False)[figures]
    is_whole = (groups.size() == len(members)) & members[f"{over}_name"].is_unique
    return groups.mean()[is_whole].reset_index()


def _describe(run: TrackedRun) -> dict[str, object]:
    threshold = run.params.get("threshold", "")
    return {
        "run": run,
        "dataset": run.tags["dataset_label"],
        "dataset_name": run.params["dataset"],
        "version": run.params["data_hash"],
        "benchmark": run.tags.get("benchmark", ""),
        "model_name": run.params["model"],
        "params": model_params(run.params),
        "threshold_name": threshold,
        "pool": run.params.get("pooled_over", ""),
        "is_given": threshold == GIVEN,
        **{
            f"is_{tag}": run.tags.get(tag) == "true"
            for tag in ("stand_in", "shuffled", "oracle", "calibrated")
        },
    }


def _add_labels(runs: pd.DataFrame) -> None:
    has_versions = runs.groupby("dataset_name").version.transform("nunique") > 1
    runs["dataset"] += (" @" + runs.version.str[:8]).where(has_versions, "")
    has_pools = runs.groupby("threshold_name").pool.transform("nunique") > 1
    runs["threshold"] = runs.threshold_name + runs.is_oracle.map({True: " (oracle)", False: ""})
    runs["threshold"] += (" @" + runs.pool.map(digest).str[:8]).where(has_pools, "")
    runs["model"] = model_labels([run.params for run in runs.run])


def _with_given_labels(runs: pd.DataFrame) -> pd.DataFrame:
    """Repeat imported labels under each threshold of their dataset, to test them against each model."""
    columns = ["threshold", "threshold_name", "pool"]
    others = runs[(runs.threshold != "") & ~runs.is_oracle & ~runs.is_given]
    is_spread = runs.is_given & runs.dataset.isin(others.dataset)
    copies = runs[is_spread].drop(columns=columns).merge(others[["dataset", *columns]].drop_duplicates())
    return pd.concat([runs[~is_spread], copies], ignore_index=True) if len(copies) else runs


def _ordered(runs: pd.DataFrame, label: str, key: Callable[[Any], Any]) -> list[str]:
    alphabetical = runs.drop_duplicates(label).sort_values(label).itertuples()
    return [getattr(run, label) for run in sorted(alphabetical, key=key)]


def _place(name: str, order: Sequence[str]) -> int:
    return order.index(name) if name in order else len(order)


def _threshold_order(run: Any) -> tuple[object, ...]:
    return run.is_oracle, _place(run.threshold_name, PAPER_THRESHOLDS), run.threshold_name, run.pool


def _model_order(run: Any) -> tuple[object, ...]:
    """The paper's models first, and dim=50 before dim=100."""
    is_number = re.compile(r"-?\d+(\.\d*)?(e[+-]?\d+)?").fullmatch
    params = [(key, float(value if is_number(value) else "inf"), value) for key, value in run.params]
    return _place(run.model_name, _MODEL_ORDER), run.model_name, params

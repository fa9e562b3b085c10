"""`metrics.json`, which DVC shows: the best result first, and then every figure."""

from typing import Any

import pandas as pd

from lexshift.compare.comparison import Comparison, average
from lexshift.project.records import GIVEN, OF_MODEL


def dvc_metrics(comparison: Comparison) -> dict[str, Any]:
    """DVC joins nested keys with dots and sorts capitals first, so `Best.model` leads its tables."""
    nested: dict[str, Any] = {}

    def add(name: str, runs: pd.DataFrame, metric: str, *labels: str) -> None:
        for *outer, last, value in runs[[*labels, metric]].dropna().itertuples(index=False):
            inner = nested.setdefault(name, {})
            for key in outer:
                inner = inner.setdefault(key, {})
            inner[last] = _as_in_csv(value)

    runs = comparison.threshold_runs
    for metric in ("accuracy", "f1"):
        add(metric, runs, metric, "dataset", "model", "threshold")
    for metric in OF_MODEL:
        add(metric, comparison.model_runs, metric, "dataset", "model")
    add("spearman_calibrated", runs[runs.is_calibrated], "spearman", "dataset", "model")
    add("share_changed", runs[runs.accuracy.isna()], "share_changed", "dataset", "model", "threshold")
    return ({"Best": found} if (found := best(comparison)) else {}) | nested


def best(comparison: Comparison) -> dict[str, str | float]:
    """The model and threshold with the highest mean accuracy, oracles aside; without labels, by Spearman."""
    rivals = comparison.threshold_runs[~comparison.threshold_runs.is_oracle]
    rivals = rivals.assign(threshold=rivals.threshold.mask(rivals.is_given, GIVEN))
    rivals = rivals.drop_duplicates(["dataset", "model", "threshold"])
    for metric, runs, datasets, labels in (
        ("accuracy", rivals, comparison.with_gold, ["model", "threshold"]),
        ("spearman", comparison.model_runs, comparison.with_graded, ["model"]),
    ):
        if len(means := average(runs, "dataset", datasets, labels, [metric])):
            winner = means.loc[means[metric].round(9).idxmax()]
            return {label: winner[label] for label in labels} | {metric: _as_in_csv(winner[metric])}
    return {}


def _as_in_csv(value: float) -> float:
    return float(f"{value:.6g}")

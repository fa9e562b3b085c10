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

    cuts = comparison.threshold_runs
    for metric in ("accuracy", "f1"):
        add(metric, cuts, metric, "dataset", "model", "threshold")
    for metric in OF_MODEL:
        add(metric, comparison.model_runs, metric, "dataset", "model")
    add("spearman_calibrated", cuts[cuts.is_calibrated], "spearman", "dataset", "model")
    return _one_figure_a_model(comparison) | ({"Best": found} if (found := best(comparison)) else {}) | nested


def best(comparison: Comparison) -> dict[str, str | float]:
    """The model and threshold with the highest mean accuracy, oracles aside; without labels, by Spearman."""
    honest = comparison.threshold_runs[~comparison.threshold_runs.is_oracle]
    honest = honest.assign(threshold=honest.threshold.mask(honest.is_given, GIVEN))
    for metric, runs, datasets, labels in (
        (
            "accuracy",
            honest.drop_duplicates(["dataset", "model", "threshold"]),
            comparison.with_gold,
            ["model", "threshold"],
        ),
        ("spearman", comparison.model_runs, comparison.with_graded, ["model"]),
    ):
        if len(means := average(runs, "dataset", datasets, labels, [metric])):
            winner = means.loc[means[metric].round(9).idxmax()]
            return {label: winner[label] for label in labels} | {metric: _as_in_csv(winner[metric])}
    return {}


def _one_figure_a_model(comparison: Comparison) -> dict[str, str | float]:
    """The first threshold's accuracy, or else Spearman. Only where there is no gold at all, the cosine."""
    datasets, runs = comparison.with_gold, comparison.threshold_runs
    if len(datasets) and len(runs):
        threshold = comparison.thresholds.threshold.iloc[0]
        runs, metric, name = runs[runs.threshold == threshold], "accuracy", f"{threshold} accuracy"
    elif len(comparison.with_graded):
        datasets, runs, metric, name = comparison.with_graded, comparison.model_runs, "spearman", "spearman"
    else:
        datasets, runs = comparison.datasets.query("targets > 0"), comparison.model_runs
        name = metric = "cosine_targets_mean" if len(datasets) else "cosine_dictionary_mean"
        datasets = datasets if len(datasets) else comparison.datasets
    kinds = {"planted": datasets.is_planted.sum(), "stand-in": datasets.is_stand_in.sum()}
    mean_of = ", ".join([f"mean of {len(datasets)}", *(f"{n} {kind}" for kind, n in kinds.items() if n)])
    means = average(runs.assign(value=runs.get(metric)), "dataset", datasets, ["model"], ["value"])
    return {
        "Dataset": datasets.dataset.iloc[0] if len(datasets) == 1 else mean_of,
        "Figure": name,
        **{row.model: round(row.value, 3) for row in means.itertuples()},
    }


def _as_in_csv(value: float) -> float:
    return float(f"{value:.6g}")

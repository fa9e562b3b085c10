"""Compare the models on each dataset: confidence intervals, and a paired test of every two models."""

from collections.abc import Sequence
from itertools import combinations
from typing import Any

import numpy as np
import pandas as pd

from lexshift.compare import statistics
from lexshift.compare.comparison import Comparison
from lexshift.project.records import CONSTANT_ANSWERS

SPEARMAN, CALIBRATED_SPEARMAN = "Spearman", "Spearman, calibrated"
PAIR = ["dataset", "criterion", "higher", "lower", "difference", "p", "corrected_p", "verdict"]

_BEATEN = "Below its column's best beyond noise (paired test, Holm's correction, 5%)."
_FEWEST_FOR_SPEARMAN = 5
_STANDING = ["dataset", "threshold", "model", "value", "std", "low", "high", "note"]


def standings_and_pairs(comparison: Comparison) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Two frames, with the columns `_STANDING` and `PAIR`.

    A `value` is the accuracy of its `threshold`, or a correlation where that is one of the two Spearmans.
    """
    standings, pairs = [], []
    for data in comparison.datasets.itertuples():
        models = comparison.model_runs[comparison.model_runs.dataset == data.dataset]
        children = comparison.threshold_runs[comparison.threshold_runs.dataset == data.dataset]
        gold = np.array(data.run.series("label_by_word"))
        tests = {
            name: _by_accuracy(runs, gold)
            for name in comparison.thresholds.threshold
            if len(gold) and len(runs := children[children.threshold == name])
        }
        tests[SPEARMAN] = _by_spearman(models)
        # Calibrated thresholds differ in their labels but not in their scores, so any one will do.
        tests[CALIBRATED_SPEARMAN] = _by_spearman(children[children.is_calibrated].drop_duplicates("model"))
        for criterion, (figures, p_values) in tests.items():
            value = figures.value
            tested = corrected_pairs(
                data.dataset, criterion, [(a, b, value[a] - value[b], p) for (a, b), p in p_values.items()]
            )
            pairs += tested
            beaten = {
                lower
                for _, _, higher, lower, *_, verdict in tested
                if verdict != "noise" and value[higher] >= value.max() - 1e-9
            }
            for model, *values in figures.reindex(columns=["value", "std", "low", "high"]).itertuples():
                standings.append((data.dataset, criterion, model, *values, _BEATEN * (model in beaten)))
    return pd.DataFrame(standings, columns=_STANDING), pd.DataFrame(pairs, columns=PAIR)


def corrected_pairs(dataset: str, criterion: str, tests: Sequence[tuple[Any, ...]]) -> list[tuple[Any, ...]]:
    """Rows of `PAIR` for tests that are corrected together. A test is (higher, lower, difference, p)."""
    rows, corrected = [], statistics.holm(np.array([test[-1] for test in tests]))
    for (higher, lower, gap, p), holm in zip(tests, corrected, strict=True):
        outcome = "noise" if holm > statistics.LEVEL else "beyond noise"
        rows.append((dataset, criterion, higher, lower, abs(round(gap, 12)), p, holm, outcome))
    return rows


_Tested = tuple[pd.DataFrame, dict[tuple[str, str], float]]  # figures by model, and p-values by pair


def _by_accuracy(runs: pd.DataFrame, gold: np.ndarray) -> _Tested:
    correct = {row.model: np.array(row.run.series("accuracy_by_word")) for row in runs.itertuples()}
    correct |= zip(CONSTANT_ANSWERS, (gold, 1 - gold), strict=True)
    figures = pd.DataFrame({"value": {model: words.mean() for model, words in correct.items()}})
    figures.update(runs.set_index("model").accuracy.rename("value"))  # to the last digit as MLflow has it
    figures["std"] = runs.set_index("model").accuracy_std
    figures[["low", "high"]] = [
        statistics.interval(statistics.resampled_accuracy(c)) for c in correct.values()
    ]
    if runs.is_oracle.any():
        return figures, {}
    pairs = _pairs(figures.value)
    p = statistics.sign_flip_p(np.array([correct[a] - correct[b] for a, b in pairs]))
    return figures, dict(zip(pairs, p, strict=True))


def _by_spearman(runs: pd.DataFrame) -> _Tested:
    runs = runs.dropna(subset="spearman").set_index("model")
    figures = pd.DataFrame({"value": runs.spearman, "std": runs.get("spearman_std")})
    gold = np.array(runs.run.iloc[0].series("gold_by_word") if len(runs) else [])
    if len(gold) < _FEWEST_FOR_SPEARMAN:
        return figures, {}
    scores = {
        m: np.reshape(run.series("score_by_seed_and_word"), (-1, len(gold))) for m, run in runs.run.items()
    }
    resampled = {model: statistics.resampled_spearman(rows, gold) for model, rows in scores.items()}
    figures[["low", "high"]] = list(map(statistics.interval, resampled.values()))
    value = figures.value
    return figures, {
        (a, b): statistics.bootstrap_p(value[a] - value[b], resampled[a] - resampled[b], len(gold))
        for a, b in _pairs(value)
    }


def _pairs(values: pd.Series) -> list[tuple[str, str]]:
    """Every two models, the higher first."""
    return list(combinations(values.round(9).sort_values(ascending=False, kind="stable").index, 2))

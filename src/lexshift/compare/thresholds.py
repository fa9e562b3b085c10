"""Compare the thresholds: a paired test of every two, for each model and for all models together."""

from itertools import combinations

import numpy as np
import pandas as pd

from lexshift.change.run import Floats
from lexshift.compare import statistics
from lexshift.compare.comparison import BASELINES, Comparison
from lexshift.compare.standings import PAIR, corrected_pairs

ALL_MODELS, ALL_DATASETS = "all models", "all datasets"

_Gaps = dict[tuple[str, str], Floats]  # for two thresholds, the first's accuracy less the second's, by word


def threshold_pairs(comparison: Comparison) -> pd.DataFrame:
    """A frame with the columns `PAIR`, whose criterion is a model. Oracles take no part."""
    runs = comparison.threshold_runs.dropna(subset="accuracy")
    runs = runs[~runs.is_oracle & ~runs.is_given]
    pairs, of_datasets = [], []
    for dataset, its_runs in runs.groupby("dataset", sort=False):
        rows = {model: _gaps(runs) for model, runs in its_runs.groupby("model", sort=False)}
        models = [rows[model] for model in its_runs.model[~its_runs.model_name.isin(BASELINES)].unique()]
        of_datasets.append(_mean(models))
        pairs += _tested(dataset, rows | ({ALL_MODELS: of_datasets[-1]} if len(models) > 1 else {}))
    if len(of_datasets) > 1 and comparison.with_gold.dataset_name.is_unique:
        shared = [pair for pair in of_datasets[0] if all(pair in gaps for gaps in of_datasets)]
        joined = {pair: np.concatenate([gaps[pair] for gaps in of_datasets]) for pair in shared}
        pairs += _tested(ALL_DATASETS, {ALL_MODELS: joined})
    return pd.DataFrame(pairs, columns=PAIR)


def _gaps(runs: pd.DataFrame) -> _Gaps:
    correct = {row.threshold: np.array(row.run.series("accuracy_by_word")) for row in runs.itertuples()}
    return {(a, b): correct[a] - correct[b] for a, b in combinations(correct, 2)}


def _mean(models: list[_Gaps]) -> _Gaps:
    """Each pair's mean differences, over the models that have both of its thresholds."""
    pairs = dict.fromkeys(pair for gaps in models for pair in gaps)
    return {pair: np.mean([gaps[pair] for gaps in models if pair in gaps], axis=0) for pair in pairs}


def _tested(dataset: str, rows: dict[str, _Gaps]) -> list[tuple[object, ...]]:
    if not (everything := [gap for gaps in rows.values() for gap in gaps.values()]):
        return []
    p_values, pairs = iter(statistics.sign_flip_p(np.array(everything))), []
    for model, gaps in rows.items():
        tests = [
            (*(pair if gap.mean() > -1e-12 else pair[::-1]), float(gap.mean()), next(p_values))
            for pair, gap in gaps.items()
        ]
        pairs += corrected_pairs(dataset, model, tests)
    return pairs

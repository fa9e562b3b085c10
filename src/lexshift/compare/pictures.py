"""Which figures there are, and what each is drawn from."""

import io
from collections.abc import Iterator

import numpy as np
import pandas as pd

from lexshift.compare import captions, statistics
from lexshift.compare.comparison import BASELINES, Comparison
from lexshift.compare.standings import CALIBRATED_SPEARMAN, SPEARMAN
from lexshift.files import digest
from lexshift.views import figures
from lexshift.views.figures import Picture
from lexshift.views.histogram import Distribution, axis_label

_HISTOGRAMS_A_FIGURE = 12
_FACTORS = {"mu-sigma": 1, "mu": 0, "mu+sigma": -1}


def pictures(comparison: Comparison, standings: pd.DataFrame, curves: pd.DataFrame) -> Iterator[Picture]:
    accuracy = comparison.threshold_runs.dropna(subset="accuracy")
    oracles = accuracy[accuracy.is_oracle]

    def picture(name: str, files: dict[str, bytes]) -> Picture:
        return Picture(name, captions.of_figure(name), files)

    if len(accuracy):
        gold = comparison.with_gold
        panels = [_panel(comparison, accuracy, gold)]
        if panels[0][1].model.nunique() < accuracy.model.nunique():  # some model lacks a dataset
            panels += [_panel(comparison, accuracy, gold.loc[[index]]) for index in gold.index]
        panels = [panel for panel in panels if len(panel[1])]
        thresholds = list(comparison.thresholds.threshold)
        yield picture(
            "accuracy_by_threshold", figures.threshold_bars(panels, thresholds, set(oracles.threshold))
        )
    if len(curves):
        models = comparison.models[comparison.models.model.isin(curves.model)]
        baselines = set(models.model[models.model_name.isin(BASELINES)])
        marked = standings.assign(factor=standings.threshold.map(_FACTORS))[
            [*curves.columns[:3], "low", "high"]
        ]
        curves = curves.merge(marked, how="left")
        yield picture(
            "accuracy_by_factor", figures.factor_curves(curves, oracles, list(models.model), baselines)
        )
    kinds = standings.threshold.map({SPEARMAN: "own scores", CALIBRATED_SPEARMAN: "calibrated"})
    if len(correlations := standings.assign(kind=kinds).dropna(subset="kind")):
        yield picture("spearman", figures.correlations(correlations, comparison.order["model"]))
    yield from _histograms(comparison)


def _panel(
    comparison: Comparison, accuracy: pd.DataFrame, gold: pd.DataFrame
) -> tuple[str, pd.DataFrame, float]:
    """The mean over these datasets, for each model and threshold that has them all. See `threshold_bars`."""
    runs = accuracy[accuracy.dataset.isin(gold.dataset) & gold.dataset_name.is_unique]
    bars = []
    for (model, threshold), group in runs.groupby(["model", "threshold"], sort=False):
        if len(group) == len(gold):
            correct = [np.array(run.series("accuracy_by_word")) for run in group.run]
            bars.append((model, threshold, group.accuracy.mean(), *statistics.interval_of_mean(correct)))
    frame = pd.DataFrame(bars, columns=["model", "threshold", "accuracy", "low", "high"])
    frame = frame.sort_values("model", key=lambda models: models.map(comparison.order["model"].index))
    title = f"Accuracy {'averaged over' if len(gold) > 1 else 'on'} {', '.join(gold.dataset)}"
    return title, frame, (gold.gold_changed / gold.gold_words).mean()


def _histograms(comparison: Comparison) -> Iterator[Picture]:
    runs = comparison.threshold_runs[~comparison.threshold_runs.is_given]
    for data in comparison.datasets.itertuples():
        models = runs[runs.dataset == data.dataset].groupby("model", sort=False)
        panels = [_histogram(model, its_runs) for model, its_runs in models]
        is_alone = (comparison.datasets.dataset_name == data.dataset_name).sum() == 1
        name = f"histograms_{data.dataset_name}" + ("" if is_alone else f"_{digest(data.dataset)[:8]}")
        for page, start in enumerate(range(0, len(panels), _HISTOGRAMS_A_FIGURE), 1):
            files = figures.histograms(panels[start : start + _HISTOGRAMS_A_FIGURE])
            yield Picture(
                name + f"_{page}" * (page > 1), captions.of_figure("histograms", data.dataset), files
            )


def _histogram(model: str, runs: pd.DataFrame) -> Distribution:
    """A histogram of the model's own scores, unless all its thresholds calibrate them."""
    runs = runs if runs.is_calibrated.all() else runs[~runs.is_calibrated]
    run, is_calibrated = runs.run.iloc[0], bool(runs.is_calibrated.iloc[0])
    scores = pd.read_csv(
        io.StringIO(run.artifact_text("scores.tsv")), sep="\t", usecols=["score"]
    ).score.dropna()
    is_similarity = run.tags["cut_is"] == "similarity"
    values = (1 - scores if is_similarity else scores).to_numpy()
    cuts = dict(zip(runs.threshold, runs.cut, strict=True))
    return Distribution(model, values, cuts, axis_label(is_similarity, is_calibrated))

"""Tables of agreement with gold."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import pandas as pd

from lexshift.compare.comparison import PAPER_THRESHOLDS, Comparison, average
from lexshift.compare.standings import CALIBRATED_SPEARMAN, SPEARMAN
from lexshift.project.records import CONSTANT_ANSWERS, OF_MODEL, OF_THRESHOLD
from lexshift.views.tables import Cell, Table, number, short

_ORACLE = "The oracle picks its cut by the gold labels, so it is an upper bound, and is not tested."
_GIVEN = "A system that gave labels has the same figure under every threshold."
_INTERVALS = "In brackets, the 95% bootstrap interval over the words."
_BY_THRESHOLD = ["dataset", "model"], ["threshold"]


def gold_tables(comparison: Comparison, standings: pd.DataFrame) -> Iterator[Table]:
    thresholds, pivot = comparison.thresholds, comparison.pivot
    accuracy, notes = standings[standings.threshold.isin(thresholds.threshold)], _notes(thresholds)
    given = [_GIVEN] if comparison.threshold_runs.is_given.any() else []
    notes += given

    papers = thresholds[thresholds.is_oracle | (thresholds.threshold == PAPER_THRESHOLDS[0])]
    rows = accuracy[accuracy.threshold.isin(papers.threshold)]
    cells = pivot(rows, ["model"], ["dataset", "threshold"], _with_deviation)
    yield Table(
        "accuracy",
        "Accuracy (the paper's Tables 6 and 7)",
        cells,
        [_noise(rows, papers), *_notes(papers), *given],
    )

    rows = standings[standings.dataset.isin(comparison.with_gold.dataset)]
    cells = pivot(rows[rows.threshold != CALIBRATED_SPEARMAN], *_BY_THRESHOLD, _with_deviation)
    title = "Accuracy by threshold, and Spearman's correlation"
    yield Table("accuracy_by_threshold", title, cells, [_noise(accuracy, thresholds), *notes])

    cells = pivot(accuracy, *_BY_THRESHOLD, _with_interval)
    yield Table("accuracy_intervals", "Accuracy, with intervals", cells, [_INTERVALS, *notes])

    kinds = standings.threshold.map({SPEARMAN: "scores", CALIBRATED_SPEARMAN: "calibrated"})
    rows = standings.assign(kind=kinds).dropna(subset="kind").sort_values("threshold")
    cells = pivot(rows, ["model"], ["dataset", "kind"], _with_interval)
    note = f"The mean over the runs, for the models' own scores and for calibrated ones. {_INTERVALS}"
    yield Table("spearman", "Spearman's correlation with the graded gold", cells, [note])

    runs = comparison.threshold_runs.dropna(subset="f1")
    parts = [
        runs.assign(metric=name, value=runs[key], std=runs.get(f"{key}_std"), note="")
        for key, name in OF_THRESHOLD.items()
        if key != "accuracy"
    ]
    cells = pivot(pd.concat(parts), ["dataset", "model"], ["threshold", "metric"], _with_deviation)
    note = "Mean ± deviation over the runs. Precision is 0 where no word is called changed."
    yield Table("f1", "Precision, recall and F1 of the changed words", cells, [note, *notes])

    for key in sorted(OF_MODEL.keys() - {"spearman"}):  # which has its intervals above
        runs = comparison.model_runs.dropna(subset=key)
        rows = runs.assign(value=runs[key], std=runs.get(f"{key}_std"), note="")
        cells = pivot(rows, ["model"], ["dataset"], _with_deviation)
        yield Table(key, OF_MODEL[key], cells, ["Mean ± deviation over the runs."])

    if len(comparison.with_gold) > 1:
        rows = average(accuracy, "dataset", comparison.with_gold, ["model", "threshold"], ["value"])
        rows = rows[rows.threshold.isin(rows.threshold[~rows.model.isin(CONSTANT_ANSWERS)])]
        cells = pivot(rows, ["model"], ["threshold"], lambda row: _rival(number(row.value), row))
        title = "Accuracy averaged over the datasets (the paper's Figure 2)"
        note = f"The mean over {', '.join(comparison.with_gold.dataset)}; blank where one is missing."
        yield Table("accuracy_averaged", title, cells, [note, *notes])


def differences(pairs: pd.DataFrame) -> Table:
    note = (
        "Models and constant answers are tested in pairs, with Holm's correction in each row, at 5%. "
        "A difference that is not listed is noise: these target words are too few to separate the two. "
        "The oracle is not tested."
    )
    title = "Which differences are more than noise"
    return Table("differences", title, _pair_cells(pairs), [note], stub="criterion")


def threshold_differences(pairs: pd.DataFrame) -> Table:
    note = (
        "Thresholds are tested in pairs, with Holm's correction in each row, at 5%. A difference that is not "
        "listed is noise. For all models, a word's accuracy is its mean over those that have both "
        "thresholds, baselines aside. The oracle is not tested."
    )
    return Table(
        "threshold_differences", "Which thresholds differ by more than noise", _pair_cells(pairs), [note]
    )


def _pair_cells(pairs: pd.DataFrame) -> dict[Any, dict[str, Cell]]:
    rows = {}
    for key, tested in pairs.groupby(["dataset", "criterion"], sort=False):
        real = tested[tested.verdict != "noise"].groupby("higher", sort=False).lower
        noise = int((tested.verdict == "noise").sum())
        text = "; ".join(f"{higher} > {', '.join(lower)}" for higher, lower in real)
        rows[key] = {
            "noise": Cell(f"{noise} of {len(tested)}", {"pairs": noise, "out of": len(tested)}),
            "beyond noise": Cell(text or "none", has_names=True),
        }
    return rows


def factor_curves(comparison: Comparison) -> pd.DataFrame:
    """The accuracy of mu - k sigma for each dataset, model and factor k."""
    points = [
        (row.dataset, row.model, *point)
        for row in comparison.model_runs.itertuples()
        for point in zip(row.run.series("factor"), row.run.series("accuracy_by_factor"), strict=True)
    ]
    return pd.DataFrame(points, columns=["dataset", "model", "factor", "accuracy"])


def by_factor(comparison: Comparison, curves: pd.DataFrame) -> Table:
    shown = curves[curves.factor.isin([k / 2 for k in range(-4, 5)])]
    oracles = comparison.threshold_runs.query("is_oracle").merge(
        shown[["dataset", "model"]].drop_duplicates()
    )
    rows = [
        shown.assign(group="k", heading=shown.factor.map("{:g}".format)),
        oracles.assign(group="", heading=oracles.threshold),
    ]
    cells = comparison.pivot(
        pd.concat(rows), ["dataset", "model"], ["group", "heading"], lambda row: number(row.accuracy)
    )
    notes = ["k = 1 is mu-sigma, 0 is mu, and -1 is mu+sigma.", *_notes(oracles[:1])]
    return Table("accuracy_by_factor", "Accuracy of mu - k sigma", cells, notes)


def _with_deviation(row: Any) -> Cell:
    return _rival(number(row.value, row.std, row.note), row)


def _with_interval(row: Any) -> Cell:
    if pd.isna(row.low):
        return _rival(number(row.value, note=row.note), row)
    text = f"{short(row.value)} [{short(row.low)}, {short(row.high)}]"
    return _rival(Cell(text, {"": row.value, "low": row.low, "high": row.high}, row.note), row)


def _rival(cell: Cell, row: Any) -> Cell:
    """An oracle has read the gold, so its figure is never marked as the best."""
    return replace(cell, competes="(oracle)" not in row.threshold)


def _noise(accuracy: pd.DataFrame, thresholds: pd.DataFrame) -> str:
    tested = accuracy[accuracy.threshold.isin(thresholds.threshold[~thresholds.is_oracle])]
    note = "Mean ± deviation over the runs."
    if len(tested):
        margin = short((tested.high - tested.low).median() / 2)
        note += (
            f" Over the words, an accuracy's 95% interval is about ±{margin}."
            " A gap to the best of a column is noise unless it is marked."
        )
    return note


def _notes(thresholds: pd.DataFrame) -> list[str]:
    pooled = thresholds[thresholds.pool != ""].itertuples()
    pools = [f"{row.threshold} is fitted on {row.pool.replace(',', ', ')}." for row in pooled]
    return [_ORACLE, *pools] if thresholds.is_oracle.any() else pools

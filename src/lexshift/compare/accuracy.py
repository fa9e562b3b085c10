"""Tables of agreement with gold."""

from collections.abc import Iterator
from typing import Any

import pandas as pd

from lexshift.compare.comparison import PAPER_THRESHOLDS, Comparison, average
from lexshift.compare.standings import CALIBRATED_SPEARMAN, CONSTANT_ANSWERS, SPEARMAN
from lexshift.render.tables import Cell, Table, number, short

_ORACLE = "The oracle picks its cut by the gold labels: it is no result, and is not tested."
_INTERVALS = "In brackets, the 95% bootstrap interval over the words."
_BY_THRESHOLD = ["dataset", "model"], ["threshold"]


def gold_tables(comparison: Comparison, standings: pd.DataFrame) -> Iterator[Table]:
    thresholds, pivot = comparison.thresholds, comparison.pivot
    accuracy, notes = standings[standings.threshold.isin(thresholds.threshold)], _notes(thresholds)

    papers = thresholds[thresholds.is_oracle | (thresholds.threshold == PAPER_THRESHOLDS[0])]
    rows = accuracy[accuracy.threshold.isin(papers.threshold)]
    cells = pivot(rows, ["model"], ["dataset", "threshold"], _with_deviation)
    yield Table(
        "accuracy", "Accuracy (the paper's Tables 6 and 7)", cells, [_noise(rows, papers), *_notes(papers)]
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

    if len(comparison.with_gold) > 1:
        rows = average(accuracy, "dataset", comparison.with_gold, ["model", "threshold"], ["value"])
        rows = rows[rows.threshold.isin(rows.threshold[~rows.model.isin(CONSTANT_ANSWERS)])]
        cells = pivot(rows, ["model"], ["threshold"], lambda row: number(row.value))
        title = "Accuracy averaged over the datasets (the paper's Figure 2)"
        note = f"The mean over {', '.join(comparison.with_gold.dataset)}; blank where one is missing."
        yield Table("accuracy_averaged", title, cells, [note, *notes])


def differences(pairs: pd.DataFrame) -> Table:
    rows = {}
    for key, tested in pairs.groupby(["dataset", "criterion"], sort=False):
        real = tested[tested.verdict != "noise"].groupby("higher", sort=False).lower
        noise = int((tested.verdict == "noise").sum())
        rows[key] = {
            "noise": Cell(f"{noise} of {len(tested)}", {"pairs": noise, "out of": len(tested)}),
            "beyond noise": Cell("; ".join(f"{a} > {', '.join(lower)}" for a, lower in real) or "none"),
        }
    note = (
        "Models and constant answers are tested in pairs, with Holm's correction in each row, at 5%. "
        "A difference that is not listed is noise: these words cannot tell the two apart. "
        "The oracle is not tested. Every pair's p-value is in csv/pairs.csv."
    )
    return Table("differences", "Which differences are more than noise", rows, [note], stub="criterion")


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
    return number(row.value, row.std, row.note)


def _with_interval(row: Any) -> Cell:
    if pd.isna(row.low):
        return number(row.value, note=row.note)
    text = f"{short(row.value)} [{short(row.low)}, {short(row.high)}]"
    return Cell(text, {"": row.value, "low": row.low, "high": row.high}, row.note)


def _noise(accuracy: pd.DataFrame, thresholds: pd.DataFrame) -> str:
    tested = accuracy[accuracy.threshold.isin(thresholds.threshold[~thresholds.is_oracle])]
    note = "Mean ± deviation over the runs."
    if len(tested):
        margin = short((tested.high - tested.low).median() / 2)
        note += (
            f" Over the words, an accuracy's 95% interval is about ±{margin}."
            " A gap to the best of a column is noise unless it is starred."
        )
    return note


def _notes(thresholds: pd.DataFrame) -> list[str]:
    pooled = thresholds[thresholds.pool != ""].itertuples()
    pools = [f"{row.threshold} is fitted on {row.pool.replace(',', ', ')}." for row in pooled]
    return [_ORACLE, *pools] if thresholds.is_oracle.any() else pools

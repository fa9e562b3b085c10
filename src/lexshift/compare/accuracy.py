"""Tables of agreement with gold."""

from collections.abc import Sequence

import numpy as np

from lexshift.compare.contests import ALL_CHANGED, ALL_STABLE, CALIBRATED_SPEARMAN, SPEARMAN, Contests
from lexshift.compare.results import ORACLE, Data, Results, Setup
from lexshift.compare.table import Cell, Column, Table, number, short

_SPREAD = "Mean ± deviation over the runs."
_ORACLE = "The oracle picks its cut by the gold labels: it is no result, and is not tested."
_INTERVALS = "In brackets, the 95% bootstrap interval over the words."
_SHOWN_FACTORS = np.arange(-4, 5) / 2


def as_in_the_paper(results: Results, contests: Contests) -> Table:
    thresholds = [name for name in ("mu-sigma", ORACLE) if name in results.thresholds]
    table = Table(
        "accuracy",
        "Accuracy (the paper's Tables 6 and 7)",
        [f"{_SPREAD} {_noise(results, contests, thresholds)}", *_threshold_notes(results, thresholds)],
    )
    columns = {(data.label, name): (data, name) for data in results.with_gold for name in thresholds}
    for setup in results.setups:
        cells = {c: _accuracy(results, contests, data, setup, name) for c, (data, name) in columns.items()}
        table.add(setup.label, cells)
    for label in (ALL_CHANGED, ALL_STABLE):
        table.add(label, {c: contests[key].plain_cell(label) for c, key in columns.items()})
    return table


def by_threshold(results: Results, contests: Contests) -> Table:
    notes = [
        f"{_SPREAD} {_noise(results, contests, results.thresholds)}",
        *_threshold_notes(results, results.thresholds),
    ]
    table = Table("accuracy_by_threshold", "Accuracy by threshold, and Spearman's correlation", notes)
    for data in results.with_gold:
        for setup in results.setups:
            cells = {("", t): _accuracy(results, contests, data, setup, t) for t in results.thresholds}
            correlation = number(
                *(results.figure(data, setup, None, m) for m in ("spearman", "spearman_std"))
            )
            cells["", SPEARMAN] = contests[data, SPEARMAN].marked(setup.label, correlation)
            table.add(setup.label, cells, data.label)
        for label in (ALL_CHANGED, ALL_STABLE):
            cells = {("", t): contests[data, t].plain_cell(label) for t in results.thresholds}
            table.add(label, cells, data.label)
    return table


def averaged(results: Results) -> Table:
    datasets = results.with_gold
    notes = [
        f"The mean over {', '.join(data.label for data in datasets)}; blank where one is missing.",
        *_threshold_notes(results, results.thresholds),
    ]
    table = Table("accuracy_averaged", "Accuracy averaged over the datasets (the paper's Figure 2)", notes)
    for setup in results.setups if len(datasets) > 1 else ():
        means = {t: results.average(datasets, [setup], t, "accuracy") for t in results.thresholds}
        table.add(setup.label, {("", name): number(mean) for name, mean in means.items()})
    if table.rows:
        changed = float(np.mean([changed_share(results, data) for data in datasets]))
        for label, value in ((ALL_CHANGED, changed), (ALL_STABLE, 1 - changed)):
            table.add(label, dict.fromkeys(table.columns, number(value)))
    return table


def with_intervals(results: Results, contests: Contests) -> Table:
    notes = [_INTERVALS, *_threshold_notes(results, results.thresholds)]
    table = Table("accuracy_intervals", "Accuracy, with intervals", notes)
    for data in results.with_gold:
        for label in (*(setup.label for setup in results.setups), ALL_CHANGED, ALL_STABLE):
            cells = {("", t): contests[data, t].interval_cell(label) for t in results.thresholds}
            table.add(label, cells, data.label)
    return table


def spearman(results: Results, contests: Contests) -> Table:
    notes = [f"The mean over the runs, for the models' own scores and for calibrated ones. {_INTERVALS}"]
    table = Table("spearman", "Spearman's correlation with the graded gold", notes)
    for setup in results.setups:
        cells: dict[Column, Cell | None] = {}
        for data in results.datasets:
            for heading, criterion in (("scores", SPEARMAN), ("calibrated", CALIBRATED_SPEARMAN)):
                cells[data.label, heading] = contests[data, criterion].interval_cell(setup.label)
        table.add(setup.label, cells)
    return table


Curves = dict[tuple[Data, Setup], dict[float, float]]


def factor_curves(results: Results) -> Curves:
    """The accuracy of mu - k sigma, by k."""
    curves = {}
    for data in results.with_gold:
        for setup in results.setups:
            if (run := results.models.get((data, setup))) and (factors := run.series("factor")):
                curves[data, setup] = dict(zip(factors, run.series("accuracy_by_factor"), strict=True))
    return curves


def by_factor(results: Results, curves: Curves) -> Table:
    notes = ["k = 1 is mu-sigma, 0 is mu, and -1 is mu+sigma.", *_threshold_notes(results, [ORACLE])]
    table = Table("accuracy_by_factor", "Accuracy of mu - k sigma", notes)
    for (data, setup), curve in curves.items():
        cells = {("k", f"{factor:g}"): number(curve.get(factor)) for factor in _SHOWN_FACTORS}
        cells["", ORACLE] = number(results.figure(data, setup, ORACLE, "accuracy"))
        table.add(setup.label, cells, data.label)
    return table


def changed_share(results: Results, data: Data) -> float:
    metrics = results.any_run(data).metrics
    return metrics["gold_changed"] / metrics["gold_words"]


def _accuracy(results: Results, contests: Contests, data: Data, setup: Setup, threshold: str) -> Cell | None:
    cell = number(*(results.figure(data, setup, threshold, m) for m in ("accuracy", "accuracy_std")))
    return contests[data, threshold].marked(setup.label, cell)


def _noise(results: Results, contests: Contests, thresholds: Sequence[str]) -> str:
    held = [contests[data, name] for data in results.with_gold for name in thresholds if name != ORACLE]
    widths = [high - low for contest in held for low, high in contest.intervals.values()]
    if not widths:
        return ""
    return (
        f"Over the words, an accuracy's 95% interval is about ±{short(float(np.median(widths)) / 2)}. "
        "A gap to the best of a column is noise unless it is starred."
    )


def _threshold_notes(results: Results, thresholds: Sequence[str]) -> list[str]:
    pools = [(name, results.pools[name].replace(",", ", ")) for name in thresholds if name in results.pools]
    has_oracle = ORACLE in thresholds and ORACLE in results.thresholds
    return [*[_ORACLE] * has_oracle, *(f"{name} is fitted on {pool}." for name, pool in pools)]

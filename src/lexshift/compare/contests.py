"""The models on one dataset by one criterion: each one's interval, and which differences are noise."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from itertools import combinations
from typing import NamedTuple

import numpy as np

from lexshift.compare import statistics
from lexshift.compare.results import ORACLE, Data, Results
from lexshift.compare.table import Cell, Table, number, short
from lexshift.project.tracking.query import TrackedRun
from lexshift.scoring.run import Floats

SPEARMAN, CALIBRATED_SPEARMAN = "Spearman", "Spearman, calibrated"
ALL_CHANGED, ALL_STABLE = "all changed", "all stable"

_WORSE = "Below its column's best beyond noise (paired test, Holm's correction, 5%)."
_FEWEST_FOR_SPEARMAN = 5


class Pair(NamedTuple):
    better: str
    worse: str
    difference: float
    p: float
    corrected_p: float

    @property
    def is_noise(self) -> bool:
        return self.corrected_p > statistics.LEVEL


@dataclass(frozen=True)
class Contest:
    """By the rows' labels."""

    values: Mapping[str, float]
    intervals: Mapping[str, tuple[float, float]]
    pairs: list[Pair]

    def marked(self, label: str, cell: Cell | None) -> Cell | None:
        best = max(self.values.values(), default=0) - 1e-9
        beaten = (p.worse == label and self.values[p.better] >= best and not p.is_noise for p in self.pairs)
        return replace(cell, note=_WORSE) if cell and any(beaten) else cell

    def plain_cell(self, label: str) -> Cell | None:
        return self.marked(label, number(self.values.get(label)))

    def interval_cell(self, label: str) -> Cell | None:
        if label not in self.intervals:
            return self.plain_cell(label)
        value, (low, high) = self.values[label], self.intervals[label]
        text = f"{short(value)} [{short(low)}, {short(high)}]"
        return self.marked(label, Cell(text, {"": value, "low": low, "high": high}))


Contests = Mapping[tuple[Data, str], Contest]
"""By dataset and criterion, which is a threshold's label for its accuracy, or a kind of Spearman."""


def hold_contests(results: Results) -> Contests:
    contests = {}
    for data in results.datasets:
        raw = {s.label: run for s in results.setups if (run := results.models.get((data, s)))}
        calibrated: dict[str, TrackedRun] = {}
        labels = (
            np.array(results.any_run(data).series("label_by_word")) if data in results.with_gold else None
        )
        for threshold in results.thresholds:
            runs = {s.label: run for s in results.setups if (run := results.runs.get((data, s, threshold)))}
            if threshold.startswith("calibrated"):  # the level changes the labels, but not the scores
                calibrated |= runs
            if labels is not None:
                contests[data, threshold] = _by_accuracy(runs, labels, tested=threshold != ORACLE)
        contests[data, SPEARMAN] = _by_spearman(raw)
        contests[data, CALIBRATED_SPEARMAN] = _by_spearman(calibrated)
    return contests


def differences(contests: Contests) -> Table:
    table = Table(
        "differences",
        "Which differences are more than noise",
        [
            "Models and constant answers are tested in pairs, with Holm's correction in each row, at 5%. "
            "A difference that is not listed is noise: these words cannot tell the two apart. "
            "The oracle is not tested. Every pair's p-value is in csv/pairs.csv."
        ],
        stub="criterion",
    )
    for (data, criterion), contest in contests.items():
        beaten: dict[str, list[str]] = {}
        for pair in contest.pairs:
            if not pair.is_noise:
                beaten.setdefault(pair.better, []).append(pair.worse)
        noise = sum(pair.is_noise for pair in contest.pairs)
        found = "; ".join(f"{better} > {', '.join(worse)}" for better, worse in beaten.items())
        if contest.pairs:
            cells = {
                ("", "noise"): Cell(
                    f"{noise} of {len(contest.pairs)}", {"pairs": noise, "out of": len(contest.pairs)}
                ),
                ("", "beyond noise"): Cell(found or "none"),
            }
            table.add(criterion, cells, data.label)
    return table


def _by_accuracy(runs: Mapping[str, TrackedRun], labels: Floats, *, tested: bool) -> Contest:
    correct = {label: np.array(run.series("accuracy_by_word")) for label, run in runs.items()}
    if runs and len(labels):
        correct |= {ALL_CHANGED: labels, ALL_STABLE: 1 - labels}
    values = {label: float(row.mean()) for label, row in correct.items()}
    intervals = {k: statistics.interval(statistics.resampled_accuracy(row)) for k, row in correct.items()}
    pairs = _pairs(values) if tested else []
    p = (
        statistics.sign_flip_p(np.array([correct[a] - correct[b] for a, b in pairs]))
        if pairs
        else np.empty(0)
    )
    return Contest(values, intervals, _corrected(pairs, values, p))


def _by_spearman(runs: Mapping[str, TrackedRun]) -> Contest:
    values = {label: run.metrics["spearman"] for label, run in runs.items() if "spearman" in run.metrics}
    gold = np.array(runs[next(iter(values))].series("gold_by_word") if values else [])
    if len(gold) < _FEWEST_FOR_SPEARMAN:
        return Contest(values, {}, [])
    resampled = {
        label: statistics.resampled_spearman(
            np.reshape(runs[label].series("score_by_seed_and_word"), (-1, len(gold))), gold
        )
        for label in values
    }
    pairs = _pairs(values)
    p = [
        statistics.bootstrap_p(values[a] - values[b], resampled[a] - resampled[b], len(gold))
        for a, b in pairs
    ]
    intervals = {label: statistics.interval(row) for label, row in resampled.items()}
    return Contest(values, intervals, _corrected(pairs, values, np.array(p)))


def _pairs(values: Mapping[str, float]) -> list[tuple[str, str]]:
    return list(combinations(sorted(values, key=lambda label: -round(values[label], 9)), 2))


def _corrected(pairs: list[tuple[str, str]], values: Mapping[str, float], p: Floats) -> list[Pair]:
    return [
        Pair(a, b, round(values[a] - values[b], 12), float(plain), float(corrected))
        for (a, b), plain, corrected in zip(pairs, p, statistics.holm(p), strict=True)
    ]

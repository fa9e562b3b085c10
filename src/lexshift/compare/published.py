"""Tables that set the paper's data, parameters and figures beside ours."""

import json
import tomllib
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import replace
from functools import cache
from importlib.resources import files
from typing import Any

from lexshift.compare.comparison import Comparison, average
from lexshift.compare.description import figures_of
from lexshift.compare.filters import same_value
from lexshift.views.tables import Cell, Table, count, number, share, short

_SOURCE = "Published: Cassotti, Basile, de Gemmis and Semeraro 2020. The difference is ours less theirs."
_AVERAGE = "average"
_Rows = dict[Any, dict[Any, Cell | None]]


@cache
def paper() -> dict[str, Any]:
    return tomllib.loads(files(__package__).joinpath("published.toml").read_text(encoding="utf-8"))


def departures(model: str, params: Iterable[tuple[str, str]]) -> dict[str, object]:
    """The paper's value of each of the model's parameters that has another value in `params`."""
    ours, theirs = dict(params), paper()["parameters"].get(model, {})
    return {
        key: value for key, value in theirs.items() if key in ours and not same_value(ours[key], str(value))
    }


def corpora(comparison: Comparison) -> Table:
    rows: _Rows = {}
    for data in comparison.datasets.itertuples():
        periods, published = json.loads(data.run.tags["periods"]), paper()["corpora"].get(data.benchmark, [])
        for index, period in enumerate(periods):
            tokens = data.run.metrics[f"tokens_{index + 1}"]
            rows[data.dataset, period] = {"tokens": count(tokens)}
            if len(published) == len(periods):
                theirs = published[index]
                millions, difference = theirs["millions"], tokens / 1e6 - theirs["millions"]
                rows[data.dataset, period] |= {
                    ("published", "corpus"): Cell(theirs["name"]),
                    ("published", "period"): Cell(theirs["period"], note=theirs.get("error", "")),
                    ("published", "tokens"): Cell(f"{millions}M", {"": round(millions * 1e6)}),
                    "difference": Cell(f"{difference:+z.1f}M", {"": round(difference * 1e6)}),
                }
    return Table("corpora", "Corpora (the paper's Tables 1 and 2)", rows, stub="period")


def parameters(comparison: Comparison) -> Table:
    rows: _Rows = {}
    notes = {}
    for run in comparison.models.itertuples():
        rows[run.model] = {"parameters": Cell(_assignments(run.params)) if run.params else None}
        if run.model_name in paper()["parameters"]:
            theirs = _assignments(departures(run.model_name, run.params).items())
            rows[run.model]["the paper has"] = Cell(theirs or "the same")
        notes[run.model] = _error("parameters", run.model_name)
    return Table("parameters", "Parameters (the paper's Table 3)", rows, row_notes=notes)


def classes(comparison: Comparison) -> Table:
    rows: _Rows = {}
    for data in comparison.with_gold.itertuples():
        ours = data.gold_changed / data.gold_words
        rows[data.dataset] = {
            "words": count(data.gold_words),
            "stable": share(1 - ours),
            "changed": share(ours),
        }
        if theirs := paper()["changed"].get(data.benchmark):
            rows[data.dataset] |= {
                ("published", "stable"): share(1 - theirs),
                ("published", "changed"): share(theirs, _error("changed", data.benchmark)),
                "difference": Cell(f"{ours - theirs:+z.0%}", {"": ours - theirs}),
            }
    return Table("classes", "Class balance (the paper's Table 8)", rows, stub="dataset")


def published_accuracy(comparison: Comparison) -> Table:
    rows: _Rows = defaultdict(dict)
    notes = {}
    for run in comparison.threshold_runs.dropna(subset="accuracy").itertuples():
        if run.threshold_name in ("mu-sigma", "optimal"):
            ours, key = number(run.accuracy, run.accuracy_std), (run.dataset, run.model)
            rows[key] |= _beside(run.threshold, ours, run.threshold_name, run.model_name, run.benchmark)
            notes[key] = _departure_note([run])
    return Table("published_accuracy", "Accuracy beside the paper's Tables 6 and 7", rows, [_SOURCE], notes)


def published_cosines(comparison: Comparison) -> Table:
    benchmarks = comparison.datasets[comparison.datasets.benchmark.isin(list(paper()["changed"]))]
    sections = [
        (data.dataset, data.benchmark, benchmarks.loc[[data.Index]]) for data in benchmarks.itertuples()
    ]
    if sorted(benchmarks.benchmark) == sorted(paper()["changed"]):
        stand_ins = ", with a stand-in" if benchmarks.is_stand_in.any() else ""
        sections.append((f"average of the five{stand_ins}", _AVERAGE, benchmarks))
    rows: _Rows = {}
    notes: dict[Any, str] = {}
    for section, column, datasets in sections:
        models = comparison.model_runs[comparison.model_runs.dataset == datasets.dataset.iloc[0]]
        notes |= {(section, run.model): _departure_note([run]) for run in models.itertuples()}
        notes[section, _AVERAGE] = _departure_note(models.itertuples())
        rows |= {(section, label): {} for label in (*models.model, _AVERAGE)}
        for population in ("targets", "dictionary"):
            runs = figures_of(comparison.model_runs, f"cosine_{population}")
            means = average(runs, "dataset", datasets, ["model", "model_name"], ["mean", "std"])
            for row in means.itertuples():
                ours = number(row.mean, row.std)
                rows[section, row.model] |= _beside(population, ours, population, row.model_name, column)
            papers = sorted(paper()[population].keys() - {_AVERAGE})
            means = means[means.model_name.isin(papers)]
            if sorted(means.model_name) == papers:
                ours = number(*means[["mean", "std"]].mean())
                rows[section, _AVERAGE] |= _beside(population, ours, population, _AVERAGE, column)
    title = "Cosine similarity beside the paper's Tables 4 and 5"
    return Table("published_cosine", title, rows, [_SOURCE], notes)


def _beside(heading: str, ours: Cell, table: str, row: str, column: str) -> dict[Any, Cell | None]:
    """Cells for our value, the paper's value and their difference. There are none if the paper has none."""
    if not (theirs := paper()[table].get(row, {}).get(column)):
        return {}
    difference = ours.numbers[""] - theirs[0]
    return {
        (heading, "ours"): ours,
        (heading, "published"): replace(number(*theirs), note=_error(table, row, column)),
        (heading, "diff."): Cell(short(difference, "+"), {"": difference}),
    }


def _error(*place: str) -> str:
    return str(paper()["errors"].get(" ".join(place), ""))


def _departure_note(runs: Iterable[Any]) -> str:
    ours = {
        (key, dict(run.params)[key]): None for run in runs for key in departures(run.model_name, run.params)
    }
    return f"Not the paper's configuration: {_assignments(ours)}." if ours else ""


def _assignments(params: Iterable[tuple[str, object]]) -> str:
    return ", ".join(f"{key}={value}" for key, value in params)

"""The paper's figures beside ours."""

import tomllib
from collections.abc import Sequence
from functools import cache
from importlib.resources import files
from typing import Any

from lexshift.compare.cosines import cosine_cell
from lexshift.compare.results import ORACLE, Data, Results, Setup
from lexshift.compare.table import Cell, Column, Table, number, short

_SOURCE = "Published: Cassotti, Basile, de Gemmis and Semeraro 2020. The difference is ours less theirs."
_AVERAGE = "average"


@cache
def paper() -> dict[str, Any]:
    return tomllib.loads(files(__package__).joinpath("published.toml").read_text(encoding="utf-8"))


def departures(setup: Setup) -> dict[str, object]:
    """The paper's value of each parameter in which this set-up differs from it."""
    ours, theirs = dict(setup.params), paper()["parameters"][setup.model]
    return {
        key: value
        for key, value in theirs.items()
        if key in ours and ours[key] != str(value) and not _equal_numbers(ours[key], value)
    }


def published_accuracy(results: Results) -> Table:
    table = Table("published_accuracy", "Accuracy beside the paper's Tables 6 and 7", [_SOURCE])
    for data in _benchmarks(results):
        for setup in _paper_setups(results):
            cells: dict[Column, Cell | None] = {}
            for heading, key in (("mu-sigma", "mu-sigma"), (ORACLE, "optimal")):
                ours = number(
                    *(results.figure(data, setup, heading, m) for m in ("accuracy", "accuracy_std"))
                )
                cells |= _beside(heading, ours, key, setup.model, data.benchmark)
            table.add(setup.label, cells, data.label, _departure_note([setup]))
    return table


def published_cosines(results: Results) -> Table:
    table = Table("published_cosine", "Cosine similarity beside the paper's Tables 4 and 5", [_SOURCE])
    benchmarks, setups = _benchmarks(results), _paper_setups(results)
    sections = [(data.label, data.benchmark, [data]) for data in benchmarks]
    if sorted(data.benchmark for data in benchmarks) == sorted(paper()["changed"]):
        stand_ins = ", with a stand-in" * any(data.stand_in for data in benchmarks)
        sections.append((f"average of the five{stand_ins}", _AVERAGE, benchmarks))
    for section, column, datasets in sections:
        present = [setup for setup in setups if (datasets[0], setup) in results.models]
        for label, row, members in [
            *((s.label, s.model, [s]) for s in present),
            (_AVERAGE, _AVERAGE, present),
        ]:
            cells: dict[Column, Cell | None] = {}
            for population in ("targets", "dictionary"):
                models = paper()[population].keys() - {_AVERAGE}
                chosen = [setup for setup in members if setup.model in models]
                is_whole = row != _AVERAGE or {setup.model for setup in chosen} == models
                ours = cosine_cell(results, datasets, chosen, population) if is_whole else None
                cells |= _beside(population, ours, population, row, column)
            table.add(label, cells, section, _departure_note(members))
    return table


def _benchmarks(results: Results) -> list[Data]:
    return [data for data in results.datasets if data.benchmark in paper()["changed"]]


def _paper_setups(results: Results) -> list[Setup]:
    return [setup for setup in results.setups if setup.model in paper()["parameters"]]


def _beside(heading: str, ours: Cell | None, key: str, row: str, column: str) -> dict[Column, Cell | None]:
    theirs = paper()[key].get(row, {}).get(column)
    cells: list[Cell | None] = [None] * 3
    if ours and theirs and (published := number(*theirs)):
        error, difference = paper()["errors"].get(f"{key} {row} {column}", ""), ours.numbers[""] - theirs[0]
        cells = [
            ours,
            Cell(published.text, published.numbers, error),
            Cell(short(difference, "+"), {"": difference}),
        ]
    return {(heading, name): cell for name, cell in zip(("ours", "published", "diff."), cells, strict=True)}


def _departure_note(setups: Sequence[Setup]) -> str:
    own = dict.fromkeys(f"{key}={dict(setup.params)[key]}" for setup in setups for key in departures(setup))
    return f"Not the paper's configuration: {', '.join(own)}." if own else ""


def _equal_numbers(text: str, value: object) -> bool:
    try:
        return float(text) == value
    except ValueError:
        return False

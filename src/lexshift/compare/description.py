"""Tables that need no model to be right: the data, the parameters, and what was called changed."""

import json
from collections.abc import Sequence

from lexshift.compare.accuracy import changed_share
from lexshift.compare.published import departures, paper
from lexshift.compare.results import Data, Results
from lexshift.compare.table import Cell, Table, count, share, words


def corpora(results: Results) -> Table:
    table = Table("corpora", "Corpora (the paper's Tables 1 and 2)", stub="period")
    for data in results.datasets:
        run = results.any_run(data)
        periods, published = json.loads(run.tags["periods"]), paper()["corpora"].get(data.benchmark, [])
        for index, period in enumerate(periods):
            tokens = run.metrics[f"tokens_{index + 1}"]
            cells = {("", "tokens"): count(tokens)}
            if len(published) == len(periods):
                theirs = published[index]
                millions, difference = theirs["millions"], tokens / 1e6 - theirs["millions"]
                cells |= {
                    ("published", "corpus"): Cell(theirs["name"]),
                    ("published", "period"): Cell(theirs["period"], note=theirs.get("error", "")),
                    ("published", "tokens"): Cell(f"{millions}M", {"": round(millions * 1e6)}),
                    ("", "difference"): Cell(f"{difference:+z.1f}M", {"": round(difference * 1e6)}),
                }
            table.add(period, cells, data.label)
    return table


def parameters(results: Results) -> Table:
    table = Table("parameters", "Parameters (the paper's Table 3)")
    for setup in results.setups:
        published = paper()["parameters"].get(setup.model)
        cells = {("", "parameters"): words(f"{key}={value}" for key, value in setup.params)}
        if published is not None:
            changed = (f"{key}={value}" for key, value in departures(setup).items())
            cells["", "the paper has"] = words(changed) or Cell("the same")
        table.add(setup.label, cells, note=paper()["errors"].get(f"parameters {setup.model}", ""))
    return table


def classes(results: Results) -> Table:
    table = Table("classes", "Class balance (the paper's Table 8)", stub="dataset")
    for data in results.with_gold:
        changed = changed_share(results, data)
        cells = {
            ("", "words"): count(results.any_run(data).metrics["gold_words"]),
            ("", "stable"): share(1 - changed),
            ("", "changed"): share(changed),
        }
        if theirs := paper()["changed"].get(data.benchmark):
            cells |= {
                ("published", "stable"): share(1 - theirs),
                ("published", "changed"): share(
                    theirs, paper()["errors"].get(f"changed {data.benchmark}", "")
                ),
                ("", "difference"): Cell(f"{changed - theirs:+z.0%}", {"": changed - theirs}),
            }
        table.add(data.label, cells)
    return table


def called_changed(results: Results) -> Table:
    table = Table("called_changed", "Share of the words called changed")
    for data in results.datasets:
        for setup in results.setups:
            shares = {t: results.figure(data, setup, t, "share_changed") for t in results.thresholds}
            table.add(setup.label, {("", name): share(value) for name, value in shares.items()}, data.label)
    return table


def most_changed(results: Results, datasets: Sequence[Data]) -> Table:
    table = Table("most_changed", "Words that moved most")
    thresholds = sorted(results.thresholds, key=lambda name: not name.startswith("calibrated"))
    for data in datasets:
        for setup in results.setups:
            if name := next((name for name in thresholds if (data, setup, name) in results.runs), None):
                ranked = json.loads(results.runs[data, setup, name].tags.get("most_changed", "[]"))
                note = "" if name.startswith("calibrated") else "By raw scores, not corrected for frequency."
                table.add(setup.label, {("", "most changed first"): words(ranked)}, data.label, note)
    return table

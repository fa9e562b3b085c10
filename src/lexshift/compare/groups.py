"""Cosine and accuracy by frequency band and by part-of-speech tag."""

from collections.abc import Mapping

from lexshift.compare.results import Results
from lexshift.compare.table import Table, count, number
from lexshift.project.metrics import tag_of_key
from lexshift.scoring.evaluation import FREQUENCY_BANDS

_NOTES = {
    "band": "A band is a word's number of uses in the period that has fewer.",
    "tag": "A word counts under its commonest tag; the twelve largest tags are kept.",
}
_NAMES = {"band": "frequency band", "tag": "part of speech"}


def cosine_by(results: Results, kind: str) -> Table:
    table = Table(f"cosine_by_{kind}", f"Cosine similarity by {_NAMES[kind]}", [_NOTES[kind]])
    sources = {words: (None, f"cosine_{words}/{kind}/") for words in ("dictionary", "targets")}
    return _filled(table, results, kind, sources)


def accuracy_by(results: Results, kind: str) -> Table:
    notes = [f"{_NOTES[kind]} Mind how few words some groups hold."]
    table = Table(f"accuracy_by_{kind}", f"Accuracy by {_NAMES[kind]}", notes)
    return _filled(table, results, kind, {name: (name, f"accuracy/{kind}/") for name in results.thresholds})


def _filled(
    table: Table, results: Results, kind: str, sources: Mapping[str, tuple[str | None, str]]
) -> Table:
    """`sources` gives each group of columns its threshold, or None, and the start of its metrics' keys."""
    keys = {key for run in (*results.models.values(), *results.runs.values()) for key in run.metrics}
    columns = {}
    for heading, (threshold, prefix) in sources.items():
        found = (
            key[len(prefix) : -len("_mean")]
            for key in keys
            if key.startswith(prefix) and key.endswith("_mean")
        )
        for group in FREQUENCY_BANDS if kind == "band" else sorted(found):
            columns[heading, tag_of_key(group)] = threshold, prefix + group
    for data in results.datasets:
        for setup in results.setups:
            cells = {
                column: number(*(results.figure(data, setup, t, key + end) for end in ("_mean", "_std")))
                for column, (t, key) in columns.items()
            }
            table.add(setup.label, cells, data.label)
        sizes = {
            column: max(results.figure(data, setup, t, f"{key}_words") or 0 for setup in results.setups)
            for column, (t, key) in columns.items()
        }
        table.add(
            "words (at most)", {column: count(size or None) for column, size in sizes.items()}, data.label
        )
    return table

"""The report's files, in a folder that may hold a user's files too."""

import hashlib
import json
from collections.abc import Mapping, Sequence
from pathlib import Path

from lexshift.compare import figures
from lexshift.compare.accuracy import Curves
from lexshift.compare.contests import Contests
from lexshift.compare.latex import document, latex
from lexshift.compare.plain import csv, markdown, rows_as_csv
from lexshift.compare.results import Results
from lexshift.compare.table import Table
from lexshift.files import atomic, file_digest, write_json

INDEX = ".lexshift-report.json"
"""What was written last time, with checksums: nothing else is ever deleted."""

_VERSION = 1


def write_report(
    out: Path, results: Results, tables: Sequence[Table], contests: Contests, curves: Curves
) -> None:
    pictures = figures.draw(results, curves)
    texts = {
        "report.md": "\n".join(
            [
                "# Results\n",
                *map(markdown, tables),
                *(f"![{name.replace('_', ' ')}](figures/{name}.png)\n" for name in pictures),
            ]
        ),
        "report.tex": document(tables, list(pictures)),
        "metrics.json": json.dumps(_headline(results), indent=1, ensure_ascii=False) + "\n",
        **_plots(results, curves),
    }
    for table in tables:
        texts[f"markdown/{table.name}.md"] = markdown(table)
        texts[f"csv/{table.name}.csv"] = csv(table)
        texts[f"latex/{table.name}.tex"] = latex(table)
    if pairs := [
        (data.label, criterion, *pair, "noise" if pair.is_noise else "beyond noise")
        for (data, criterion), contest in contests.items()
        for pair in contest.pairs
    ]:
        header = "dataset", "criterion", "higher", "lower", "difference", "p", "corrected_p", "verdict"
        texts["csv/pairs.csv"] = rows_as_csv(header, pairs)
    files = {name: text.encode() for name, text in texts.items()}
    for name, forms in pictures.items():
        files |= {f"figures/{name}.{suffix}": content for suffix, content in forms.items()}
    _replace_own_files(out, files)


def _headline(results: Results) -> dict[str, str | float]:
    """One figure a model, because `dvc metrics show` puts them all on one line, capitals first."""
    datasets, threshold, metric = results.with_gold, next(iter(results.thresholds), None), "accuracy"
    if not datasets or not threshold:
        threshold, metric = None, "cosine_targets_mean"
        datasets = [data for data in results.datasets if results.any_run(data).metrics["targets"]]
        if not datasets:
            datasets, metric = results.datasets, "cosine_dictionary_mean"
    kinds = {"planted": sum(d.planted for d in datasets), "stand-in": sum(d.stand_in for d in datasets)}
    mean_of = ", ".join([f"mean of {len(datasets)}", *(f"{n} {kind}" for kind, n in kinds.items() if n)])
    means = {setup.label: results.average(datasets, [setup], threshold, metric) for setup in results.setups}
    return {
        "Dataset": datasets[0].label if len(datasets) == 1 else mean_of,
        "Figure": f"{threshold} accuracy" if threshold else metric,
        **{label: round(mean, 3) for label, mean in means.items() if mean is not None},
    }


def _plots(results: Results, curves: Curves) -> dict[str, str]:
    """For `dvc plots`, which needs them to exist even when they are empty."""
    by_threshold = [
        (data.label, setup.label, name, accuracy)
        for data in results.with_gold
        for setup in results.setups
        for name in results.thresholds
        if (accuracy := results.figure(data, setup, name, "accuracy")) is not None
    ]
    by_factor = [(d.label, s.label, *point) for (d, s), curve in curves.items() for point in curve.items()]
    return {
        "plots/accuracy.csv": rows_as_csv(("dataset", "model", "threshold", "accuracy"), by_threshold),
        "plots/accuracy_by_factor.csv": rows_as_csv(("dataset", "model", "factor", "accuracy"), by_factor),
    }


def _replace_own_files(out: Path, files: Mapping[str, bytes]) -> None:
    for name, checksum in _written_before(out).items():
        path = out / name
        is_ours = path.resolve().is_relative_to(out.resolve()) and path.is_file()
        if name not in files and is_ours and file_digest(path) == checksum:  # an edited one is the user's
            path.unlink()
    checksums = {name: hashlib.sha256(content).hexdigest() for name, content in sorted(files.items())}
    write_json(out / INDEX, {"version": _VERSION, "files": checksums})
    for name, content in files.items():
        with atomic(out / name) as draft:
            draft.write_bytes(content)


def _written_before(out: Path) -> dict[str, str]:
    try:
        return dict(json.loads((out / INDEX).read_bytes())["files"])
    except (FileNotFoundError, ValueError, KeyError, TypeError):
        return {}

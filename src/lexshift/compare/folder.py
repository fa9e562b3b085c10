"""The tables and figures as files, in a folder that may hold a user's files too."""

import hashlib
import json
from collections.abc import Mapping, Sequence
from pathlib import Path

import pandas as pd

from lexshift.compare.comparison import BASELINES, Comparison, average
from lexshift.files import atomic, file_digest, write_json
from lexshift.render import figures
from lexshift.render.latex import document, latex
from lexshift.render.sheets import sheet
from lexshift.render.tables import Table

INDEX = ".lexshift-report.json"
"""What was written last time, with checksums: nothing else is ever deleted."""

_VERSION = 1


def write_folder(
    out: Path, comparison: Comparison, tables: Sequence[Table], pairs: pd.DataFrame, curves: pd.DataFrame
) -> None:
    accuracy = comparison.threshold_runs.dropna(subset="accuracy")
    pictures = _pictures(comparison, accuracy, curves)
    markdown = {f"markdown/{table.name}.md": table.markdown() for table in tables}
    links = [f"![{name.replace('_', ' ')}](figures/{name}.png)\n" for name in pictures]
    texts = {
        **markdown,
        **{f"csv/{table.name}.csv": table.csv() for table in tables},
        **{f"latex/{table.name}.tex": latex(table) for table in tables},
        "report.md": "\n".join(["# Results\n", *markdown.values(), *links]),
        "report.tex": document(tables, list(pictures)),
        "metrics.json": json.dumps(_headline(comparison), indent=1, ensure_ascii=False) + "\n",
        # `dvc plots` needs these two even when they are empty.
        "plots/accuracy.csv": sheet(accuracy[["dataset", "model", "threshold", "accuracy"]], ","),
        "plots/accuracy_by_factor.csv": sheet(curves, ","),
    }
    if len(pairs):
        texts["csv/pairs.csv"] = sheet(pairs, ",")
    files = {name: text.encode() for name, text in texts.items()}
    for name, forms in pictures.items():
        files |= {f"figures/{name}.{suffix}": content for suffix, content in forms.items()}
    _replace_own_files(out, files)


def _pictures(
    comparison: Comparison, accuracy: pd.DataFrame, curves: pd.DataFrame
) -> dict[str, dict[str, bytes]]:
    gold, oracles, pictures = comparison.with_gold, accuracy[accuracy.is_oracle], {}

    def panel(datasets: pd.DataFrame) -> tuple[str, pd.DataFrame, float]:
        means = average(accuracy, "dataset", datasets, ["model", "threshold"], ["accuracy"])
        means = means.pivot(index="model", columns="threshold", values="accuracy")
        means = means.reindex(index=comparison.models.model, columns=comparison.thresholds.threshold)
        title = f"Accuracy {'averaged over' if len(datasets) > 1 else 'on'} {', '.join(datasets.dataset)}"
        return title, means.dropna(how="all"), (datasets.gold_changed / datasets.gold_words).mean()

    if len(accuracy):
        panels = [panel(gold)]
        if len(panels[0][1]) < accuracy.model.nunique():  # some model cannot be averaged over the datasets
            panels += [panel(gold.loc[[index]]) for index in gold.index]
        filled = [panel for panel in panels if len(panel[1])]
        pictures["accuracy_by_threshold"] = figures.threshold_bars(filled, set(oracles.threshold))
    if len(curves):
        models = comparison.models[comparison.models.model.isin(curves.model)]
        baselines = set(models.model[models.model_name.isin(BASELINES)])
        pictures["accuracy_by_factor"] = figures.factor_curves(curves, oracles, list(models.model), baselines)
    return pictures


def _headline(comparison: Comparison) -> dict[str, str | float]:
    """One figure a model, because `dvc metrics show` puts them all on one line, capitals first."""
    datasets, runs = comparison.with_gold, comparison.threshold_runs
    if len(datasets) and len(runs):
        threshold = comparison.thresholds.threshold.iloc[0]
        runs, metric, name = runs[runs.threshold == threshold], "accuracy", f"{threshold} accuracy"
    else:
        datasets, runs = comparison.datasets.query("targets > 0"), comparison.model_runs
        name = metric = "cosine_targets_mean" if len(datasets) else "cosine_dictionary_mean"
        datasets = datasets if len(datasets) else comparison.datasets
    kinds = {"planted": datasets.is_planted.sum(), "stand-in": datasets.is_stand_in.sum()}
    mean_of = ", ".join([f"mean of {len(datasets)}", *(f"{n} {kind}" for kind, n in kinds.items() if n)])
    means = average(runs.assign(value=runs.get(metric)), "dataset", datasets, ["model"], ["value"])
    return {
        "Dataset": datasets.dataset.iloc[0] if len(datasets) == 1 else mean_of,
        "Figure": name,
        **{row.model: round(row.value, 3) for row in means.itertuples()},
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

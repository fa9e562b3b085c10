"""Tables of what the models measured and found: cosines, groups of words, and the words called changed."""

import json

import pandas as pd

from lexshift.change.evaluation import FREQUENCY_BANDS
from lexshift.compare.comparison import BASELINES, Comparison, average
from lexshift.project.metrics import tag_of_key
from lexshift.views.tables import Cell, Table, count, number, share

_GROUPS = {
    "band": ("frequency band", "A band is a word's number of uses in the period that has fewer."),
    "tag": ("part of speech", "A word counts under its commonest tag; the twelve largest tags are kept."),
}


def figures_of(runs: pd.DataFrame, key: str) -> pd.DataFrame:
    """The runs that have the metric `KEY_mean`, with the columns mean, std and words."""
    columns = {end: runs.get(f"{key}_{end}") for end in ("mean", "std", "words")}
    labels = [
        "dataset",
        "dataset_name",
        "benchmark",
        "is_shuffled",
        "model",
        "model_name",
        "params",
        "threshold",
    ]
    return runs[labels].assign(**columns).dropna(subset="mean")


def cosines(comparison: Comparison, population: str, papers_table: int) -> Table:
    runs = figures_of(comparison.model_runs, f"cosine_{population}")
    datasets, everyone = runs.drop_duplicates("dataset"), runs.drop_duplicates("model")
    models, rows = everyone[~everyone.model_name.isin(BASELINES)], [runs]
    if len(datasets) > 1:
        rows.append(
            average(runs, "dataset", datasets, ["model"], ["mean", "std"]).assign(dataset="model average")
        )
    if len(models) > 1:
        rows.append(
            average(runs, "model", models, ["dataset"], ["mean", "std"]).assign(model="dataset average")
        )
    return Table(
        f"cosine_{population}",
        f"Cosine similarity of the {population} (the paper's Table {papers_table})",
        comparison.pivot(pd.concat(rows), ["model"], ["dataset"], lambda row: number(row.mean, row.std)),
        ["Mean ± deviation over the words. Only full rows and columns are averaged."],
        {"dataset average": "Without the baselines."} if len(models) < len(everyone) else {},
    )


def by_group(comparison: Comparison, kind: str) -> list[Table]:
    """Cosine and accuracy by frequency band or by part-of-speech tag."""
    name, note = _GROUPS[kind]
    tags = comparison.model_runs.columns.str.extract(r"/tag/(.*)_mean$")[0].dropna()
    groups = list(FREQUENCY_BANDS) if kind == "band" else sorted(set(tags))
    if not groups:
        return []

    def cells(runs: pd.DataFrame, metric: str, heading: str) -> pd.DataFrame:
        rows = pd.concat(figures_of(runs, f"{metric}/{kind}/{g}").assign(group=tag_of_key(g)) for g in groups)
        if heading:
            rows["threshold"] = heading
        sizes = rows.groupby(["dataset", "threshold", "group"], sort=False).words.max().reset_index()
        return pd.concat([rows, sizes.assign(model="words (at most)")])

    def pivot(*parts: pd.DataFrame) -> pd.DataFrame:
        return comparison.pivot(
            pd.concat(parts),
            ["dataset", "model"],
            ["threshold", "group"],
            lambda row: count(row.words) if pd.isna(row.mean) else number(row.mean, row.std),
        )

    cosine = pivot(*(cells(comparison.model_runs, f"cosine_{of}", of) for of in ("dictionary", "targets")))
    accuracy = pivot(cells(comparison.threshold_runs, "accuracy", ""))
    return [
        Table(f"cosine_by_{kind}", f"Cosine similarity by {name}", cosine, [note]),
        Table(
            f"accuracy_by_{kind}",
            f"Accuracy by {name}",
            accuracy,
            [f"{note} Some groups hold very few words."],
        ),
    ]


def called_changed(comparison: Comparison) -> Table:
    runs = comparison.threshold_runs.dropna(subset="share_changed")
    cells = comparison.pivot(runs, ["dataset", "model"], ["threshold"], lambda row: share(row.share_changed))
    return Table("called_changed", "Share of the words called changed", cells)


def most_changed(threshold_runs: pd.DataFrame) -> Table:
    rows, notes = {}, {}
    for key, runs in threshold_runs.groupby(["dataset", "model"], sort=False):
        chosen = runs.loc[runs.is_calibrated.idxmax()]  # a calibrated one, or else the first
        if words := json.loads(chosen.run.tags.get("most_changed", "[]")):
            rows[key] = {"most changed first": Cell(", ".join(words))}
        notes[key] = "" if chosen.is_calibrated else "By raw scores, not corrected for frequency."
    return Table("most_changed", "Words that moved most", rows, row_notes=notes)

"""Which tables there are, and which of them a terminal shows."""

from collections.abc import Collection, Sequence
from pathlib import Path

from lexshift.compare import accuracy, description, published
from lexshift.compare.comparison import PAPER_THRESHOLDS, Comparison
from lexshift.compare.filters import select
from lexshift.compare.standings import standings_and_pairs
from lexshift.errors import InputError
from lexshift.progress import note
from lexshift.project.folders import Project
from lexshift.project.tracking.query import finished_runs
from lexshift.render.tables import Table

_MOST_DATASETS_IN_FULL = 2
_FIRST = (  # the paper's tables in its order; the others follow as they are made
    *("corpora", "parameters", "cosine_targets", "cosine_dictionary", "accuracy", "classes"),
    *("accuracy_averaged", "published_cosine", "published_accuracy"),
)


def publish(
    project: Project,
    out: Path | None,
    keys: Collection[str] | None = None,
    *,
    datasets: Sequence[str] = (),
    models: Sequence[str] = (),
    thresholds: Sequence[str] = (),
    params: Sequence[str] = (),
    everything: bool = False,
) -> None:
    """Print the main tables, or `everything`, and write all tables and figures in `out`.

    They are made from the finished runs in MLflow, or those with these `keys`, that pass the filters.
    `params` are `KEY=VALUE`. The same runs give the same bytes.
    """
    if out and out.exists() and not out.is_dir():
        raise InputError(f"{out} is a file. Give --out a folder.")
    comparison = Comparison(select(finished_runs(project, keys), datasets, models, thresholds, params))
    standings, pairs = standings_and_pairs(comparison)
    curves = accuracy.factor_curves(comparison)
    made = [
        published.corpora(comparison),
        published.parameters(comparison),
        published.classes(comparison),
        published.published_cosines(comparison),
        published.published_accuracy(comparison),
        description.cosines(comparison, "targets", papers_table=4),
        description.cosines(comparison, "dictionary", papers_table=5),
        *accuracy.gold_tables(comparison, standings),
        accuracy.differences(pairs),
        accuracy.by_factor(comparison, curves),
        *description.by_group(comparison, "band"),
        *description.by_group(comparison, "tag"),
        description.called_changed(comparison),
        description.most_changed(comparison.threshold_runs),
    ]
    tables = {table.name: table for table in made if not table.cells.empty}
    tables = {name: tables[name] for name in _FIRST if name in tables} | tables
    if out:  # first, so that a closed pipe costs no file
        from lexshift.compare.folder import write_folder

        write_folder(out, comparison, list(tables.values()), pairs, curves)
    for table in tables.values() if everything else _summary(comparison, tables):
        table.print()
    if out:
        note(f"All {len(tables)} tables are in {out / 'report.md'}, and beside it as CSV and LaTeX.")
    elif not everything:
        note(f"--all prints all {len(tables)} tables; --out DIR writes them, with the figures.")


def _summary(comparison: Comparison, tables: dict[str, Table]) -> list[Table]:
    """About a screen, with the accuracy last, where the eye is when a long command ends."""
    names = ["cosine_targets" if "cosine_targets" in tables else "cosine_dictionary", "most_changed"]
    gold = comparison.with_gold.dataset
    if len(gold) > _MOST_DATASETS_IN_FULL and PAPER_THRESHOLDS[0] in comparison.order["threshold"]:
        names += ["published_accuracy", "accuracy_averaged", "accuracy"]
    else:
        names += ["published_cosine", "published_accuracy", "accuracy_by_threshold"]
    if not comparison.model_runs.dropna(subset="spearman").dataset.isin(gold).all():
        names.append("spearman")  # graded gold alone
    without_gold = comparison.threshold_runs[~comparison.threshold_runs.dataset.isin(gold)]
    shown = tables | {"most_changed": description.most_changed(without_gold)}
    return [shown[name] for name in names if name in shown and len(shown[name].cells)] or [tables["corpora"]]

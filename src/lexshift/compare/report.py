"""Which tables there are, and which of them a terminal shows."""

from collections.abc import Collection, Sequence
from pathlib import Path

from lexshift.compare import accuracy, captions, description, pictures, published
from lexshift.compare.comparison import PAPER_THRESHOLDS, Comparison
from lexshift.compare.filters import select
from lexshift.compare.folder import write_folder
from lexshift.compare.headline import best
from lexshift.compare.standings import standings_and_pairs
from lexshift.compare.thresholds import threshold_pairs
from lexshift.errors import InputError, printable
from lexshift.progress import note
from lexshift.project.folders import Project
from lexshift.project.records import OF_MODEL
from lexshift.project.tracking.query import finished_runs
from lexshift.views.tables import Table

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
    everything: bool = False,
    overwrite: bool = False,
    **filters: Sequence[str],
) -> None:
    """Print the main tables, or with `everything` all of them, and write all tables and figures in `out`.

    They are made from the finished runs in MLflow, or those with these `keys`, that pass the `filters` of
    `select`. The same runs give the same bytes.
    """
    if out and out.exists() and not out.is_dir():
        raise InputError(f"{out} is a file. Give --out a folder.")
    comparison = Comparison(select(finished_runs(project, keys), **filters))
    standings, pairs = standings_and_pairs(comparison)
    curves, of_thresholds = accuracy.factor_curves(comparison), threshold_pairs(comparison)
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
        accuracy.threshold_differences(of_thresholds),
        accuracy.by_factor(comparison, curves),
        *description.by_group(comparison, "band"),
        *description.by_group(comparison, "tag"),
        description.called_changed(comparison),
        description.most_changed(comparison.threshold_runs),
    ]
    tables = {table.name: table for table in made if not table.cells.empty}
    tables = {name: tables[name] for name in _FIRST if name in tables} | tables
    if out:
        for table in tables.values():
            table.caption = captions.of_table(table.name) or table.caption
        tests = {"csv/pairs.csv": pairs, "csv/threshold_pairs.csv": of_thresholds}
        plotted = comparison.threshold_runs[["dataset", "model", "threshold", "accuracy"]].dropna()
        sheets = {path: frame for path, frame in tests.items() if len(frame)}
        sheets |= {"plots/accuracy.csv": plotted, "plots/accuracy_by_factor.csv": curves}  # DVC needs these
        figures = list(pictures.pictures(comparison, standings, curves))
        write_folder(out, comparison, list(tables.values()), figures, sheets, overwrite)
    shown = tables.values() if everything else _summary(comparison, tables)
    print("".join(table.for_terminal() for table in shown) + _winner(comparison), end="", flush=True)
    if out:
        note(f"All {len(tables)} tables are in {out / 'report.md'}, and beside it as CSV and LaTeX.")
    elif not everything:
        note(f"--all prints all {len(tables)} tables; --out DIR writes them, with the figures.")


def _winner(comparison: Comparison) -> str:
    if len(comparison.threshold_runs) < 2 or not (found := best(comparison)):
        return ""
    *labels, (metric, value) = found.items()
    winner = printable(" with ".join(str(name) for _, name in labels))
    return f"Highest mean {metric}, oracles aside: {winner}, {value:.3f}.\n"


def _summary(comparison: Comparison, tables: dict[str, Table]) -> list[Table]:
    """The main tables, which fill about a screen. Accuracy comes last, so that it stays in view."""
    names = ["cosine_targets" if "cosine_targets" in tables else "cosine_dictionary", "most_changed"]
    gold = comparison.with_gold.dataset
    if len(gold) > _MOST_DATASETS_IN_FULL and PAPER_THRESHOLDS[0] in comparison.order["threshold"]:
        names += ["published_accuracy", "accuracy_averaged", "accuracy"]
    else:
        names += ["published_cosine", "published_accuracy", "accuracy_by_threshold"]
    if not comparison.with_graded.dataset.isin(gold).all():  # graded gold alone
        names = [*(name for name in names if len(gold) or "cosine" not in name), "spearman"]
    names += OF_MODEL.keys() - {"spearman"}
    without_gold = comparison.threshold_runs[~comparison.threshold_runs.dataset.isin(gold)]
    shown = tables | {"most_changed": description.most_changed(without_gold)}
    return [shown[name] for name in names if name in shown and len(shown[name].cells)] or [tables["corpora"]]

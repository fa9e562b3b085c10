"""Which tables there are, and which of them a terminal shows."""

from collections.abc import Collection, Sequence
from pathlib import Path

from lexshift.compare import accuracy, description, groups
from lexshift.compare.contests import Contests, differences, hold_contests
from lexshift.compare.cosines import cosines
from lexshift.compare.filters import select
from lexshift.compare.published import published_accuracy, published_cosines
from lexshift.compare.results import Results
from lexshift.compare.table import Table
from lexshift.compare.terminal import print_tables
from lexshift.errors import InputError
from lexshift.progress import note
from lexshift.project.folders import Project
from lexshift.project.tracking.query import finished_runs

_MOST_DATASETS_IN_FULL = 2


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
    results = Results(select(finished_runs(project, keys), datasets, models, thresholds, params))
    contests, curves = hold_contests(results), accuracy.factor_curves(results)
    tables = {table.name: table for table in _tables(results, contests, curves) if table.rows}
    if out:  # first, so that a closed pipe costs no file
        from lexshift.compare.folder import write_report

        write_report(out, results, list(tables.values()), contests, curves)
    print_tables(tables.values() if everything else _summary(results, tables))
    if out:
        note(f"All {len(tables)} tables are in {out / 'report.md'}, and beside it as CSV and LaTeX.")
    elif not everything:
        note(f"--all prints all {len(tables)} tables; --out DIR writes them, with the figures.")


def _tables(results: Results, contests: Contests, curves: accuracy.Curves) -> list[Table]:
    """The paper's, in its order, and then ours."""
    return [
        description.corpora(results),
        description.parameters(results),
        cosines(results, "targets"),
        cosines(results, "dictionary"),
        accuracy.as_in_the_paper(results, contests),
        description.classes(results),
        accuracy.averaged(results),
        published_cosines(results),
        published_accuracy(results),
        accuracy.by_threshold(results, contests),
        accuracy.with_intervals(results, contests),
        accuracy.spearman(results, contests),
        differences(contests),
        accuracy.by_factor(results, curves),
        *(make(results, kind) for kind in ("band", "tag") for make in (groups.cosine_by, groups.accuracy_by)),
        description.called_changed(results),
        description.most_changed(results, results.datasets),
    ]


def _summary(results: Results, tables: dict[str, Table]) -> list[Table]:
    """About a screen, with the accuracy last, where the eye is when a long command ends."""
    names = ["cosine_targets" if "cosine_targets" in tables else "cosine_dictionary", "most_changed"]
    if len(results.with_gold) > _MOST_DATASETS_IN_FULL and "mu-sigma" in results.thresholds:
        names += ["published_accuracy", "accuracy_averaged", "accuracy"]
    else:
        names += ["published_cosine", "published_accuracy", "accuracy_by_threshold"]
    without_gold = [data for data in results.datasets if data not in results.with_gold]
    if any(data in without_gold and "spearman" in run.metrics for (data, _), run in results.models.items()):
        names.append("spearman")  # graded gold alone
    shown = tables | {"most_changed": description.most_changed(results, without_gold)}
    return [shown[name] for name in names if name in shown and shown[name].rows] or [tables["corpora"]]

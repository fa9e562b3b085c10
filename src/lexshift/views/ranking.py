"""A ranking on the terminal."""

from typing import Any

from rich import box
from rich.console import Console
from rich.table import Table
from rich.text import Text

from lexshift.change.chance import CANNOT_TELL
from lexshift.change.verdicts import count_unjudged
from lexshift.engine.findings import Findings
from lexshift.errors import counted, listed, printable
from lexshift.progress import note
from lexshift.views.findings import print_findings

_LISTED_WORDS = 12


def print_ranking(result: Findings, top: int, *, with_words: bool, statistics: bool = False) -> None:
    """The leading words on standard output, if `with_words`, and a summary on standard error.

    Where the senses gave the verdict, they are shown in place of the table, unless `statistics` asks for it.
    """
    table, settings = result.table, result.settings
    if with_words and "moved" in table and not statistics:
        print_findings(result, top if settings["searched"] else len(table))
    elif with_words:
        rows = top if settings["searched"] else len(table)
        Console().print(_table(result, rows))
        for word, warning in zip(table.word[:rows], table.get("warning", ()), strict=False):
            if warning:
                note(printable(f"* {word}: {warning}."))
    changed = "differ" if result.corpus.group_by else "changed"
    how = f"{settings['model']}, {result.threshold}, {counted(settings['runs'], 'run')}"
    note(printable(f"{table.changed.sum():,} of {len(table):,} words {changed}, {result.title} ({how})."))
    if unjudged := count_unjudged(table):
        note(
            f"{unjudged:,} of the {len(table):,} could not be judged."
            + " Each row's warning says why." * ("warning" in table)
        )
    for heading, words in _turnover(result):
        if words:
            note(printable(f"{heading}: {listed(words, _LISTED_WORDS)}"))
    for sentence in result.notes:
        note(printable(sentence))


def _turnover(result: Findings) -> list[tuple[str, list[str]]]:
    appeared, vanished, periods = result.ranking.appeared, result.ranking.vanished, result.corpus.periods
    if not result.corpus.group_by:
        return [("Appeared", list(appeared.word)), ("Vanished", list(vanished.word))]
    if len(periods) == 2:
        return [
            (f"Only in {periods[1]}", list(appeared.word)),
            (f"Only in {periods[0]}", list(vanished.word)),
        ]
    return [(f"Only in {group}", list(appeared.word[appeared.period == group])) for group in periods]


def _table(result: Findings, rows: int) -> Table:
    periods, data = result.corpus.periods, result.table.head(rows).copy()
    counts = {f"count_{number}": (name, "{:,}") for number, name in enumerate(periods, 1)}
    if len(periods) > 2:  # a column for each would not fit
        data["uses"], counts = data[list(counts)].sum(axis=1), {"uses": ("uses", "{:,}")}
    if "change_earliest" in data:
        earliest, latest = data.change_earliest, data.change_latest
        data["interval"] = (earliest + " to " + latest).where(earliest != latest)
    columns = {  # column: its heading, and its format
        "similarity": ("similarity", "{:.2f}"),
        "score": ("score", "{:.3g}"),
        "moved": ("moved", "{:.2f}"),
        "chance_q": ("chance q", "{:.2g}"),
        "changed_share": ("runs agreeing", "{:.0%}"),
        **counts,
        "kind": ("senses", "{}"),
        "change_period": ("since", "{}"),
        "interval": ("90% interval", "{}"),
        "change_until": ("back in", "{}"),
        "stands_apart": ("stands apart", "{}"),
    }
    shown = {name: column for name, column in columns.items() if name in data and data[name].notna().any()}
    if "moved" in shown and data.moved.dropna().equals(data.score[data.moved.notna()].clip(0)):
        del shown["moved"]  # which is the score, unless another distance was asked for
    call = "differs" if result.corpus.group_by else "changed"
    table = Table("word", call, box=box.SIMPLE_HEAD, pad_edge=False, collapse_padding=True)
    for heading, _ in shown.values():
        table.add_column(Text(printable(heading)), justify="right", overflow="fold")
    table.columns[0].overflow = "fold"
    for row in data.to_dict("records"):
        if not row["changed"] and "changed_share" in row:
            row["changed_share"] = 1 - row["changed_share"]
        verdict = "yes" if row["changed"] else "no" if row["score"] == row["score"] else "no score"
        verdict = "unknown" if row.get("kind") == "unknown" else verdict
        warning = row.get("warning") or ""
        verdict = CANNOT_TELL if warning.startswith(CANNOT_TELL) else verdict + " *" * bool(warning)
        cells = [_cell(row[name], form) for name, (_, form) in shown.items()]
        table.add_row(Text(printable(row["word"]), "bold" if row["changed"] else ""), verdict, *cells)
    return table


def _cell(value: Any, form: str) -> Text:
    return Text(printable(form.format(value)) if value == value and value is not None else "")

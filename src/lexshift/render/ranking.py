"""A ranking on the terminal."""

from typing import Any

from rich import box
from rich.console import Console
from rich.table import Table
from rich.text import Text

from lexshift.engine.result import Result
from lexshift.errors import counted, listed, printable
from lexshift.progress import note
from lexshift.render.selection import as_read

_LISTED_WORDS = 12


def print_ranking(result: Result, top: int, *, with_table: bool) -> None:
    """The leading rows on standard output, if `with_table`, and a summary on standard error."""
    table, settings = result.table, result.settings
    if with_table:
        rows = top if settings["searched"] else len(table)
        Console().print(_table(result, rows))
        for word, warning in zip(table.word[:rows], table.get("warning", ()), strict=False):
            if warning:
                note(printable(f"* {word}: {warning}."))
    changed, appeared, vanished = "changed", "Appeared", "Vanished"
    if result.corpus.group_by:
        first, *_, last = map(printable, result.periods)
        changed, appeared, vanished = "differ", f"Only in {last}", f"Only in {first}"
    note(
        f"{result.ranking.changed.sum():,} of {len(table):,} words {changed}, {printable(result.title)} "
        f"({settings['model']}, {settings['threshold']}, {counted(settings['runs'], 'run')})."
    )
    for heading, words in ((appeared, result.appeared), (vanished, result.vanished)):
        if len(words):
            note(f"{heading}: {listed([printable(word) for word in words.word], _LISTED_WORDS)}")
    for sentence in result.ranking.notes:
        note(printable(sentence))


def _table(result: Result, rows: int) -> Table:
    periods = result.corpus.periods
    data = result.table.head(rows).assign(**as_read(result).head(rows))
    significance = "q" if result.settings["searched"] else "p"
    columns = {  # column: its heading, and its format
        "similarity": ("similarity", "{:.2f}"),
        "score": ("score", "{:.3g}"),
        significance: (significance, "{:.2g}"),
        "chance_q": ("chance q", "{:.2g}"),
        "changed_share": ("runs agreeing", "{:.0%}"),
        "count_1": (periods[0], "{:,}"),
        f"count_{len(periods)}": (periods[-1], "{:,}"),
        "kind": ("senses", "{}"),
        "since": ("since", "{}"),
    }
    if "anywhere_score" in data:  # with many periods, people are shown the change wherever it lies
        data["uses"] = data.filter(regex=r"^count_").sum(axis=1)
        columns = {
            "score": ("score", "{:.3g}"),
            "chance_q": ("chance q", "{:.2g}"),
            "uses": ("uses", "{:,}"),
            "kind": ("senses", "{}"),
            "since": ("since", "{}"),
            "interval": ("90% interval", "{}"),
        }
    shown = {name: column for name, column in columns.items() if name in data and data[name].notna().any()}
    call = "differs" if result.corpus.group_by else "changed"
    table = Table("word", call, box=box.SIMPLE_HEAD, pad_edge=False, collapse_padding=True)
    for heading, _ in shown.values():
        table.add_column(Text(printable(heading)), justify="right", overflow="fold")
    table.columns[0].overflow = "fold"
    for row in data.to_dict("records"):
        if not row["changed"]:
            row["changed_share"] = 1 - row["changed_share"]
        verdict = "yes" if row["changed"] else "no" if row["score"] == row["score"] else "no score"
        warning = row.get("warning") or ""
        verdict = "cannot tell" if warning.startswith("cannot tell") else verdict + " *" * bool(warning)
        cells = [_cell(row[name], form) for name, (_, form) in shown.items()]
        table.add_row(Text(printable(row["word"]), "bold" if row["changed"] else ""), verdict, *cells)
    return table


def _cell(value: Any, form: str) -> Text:
    return Text(printable(form.format(value)) if value == value and value is not None else "")

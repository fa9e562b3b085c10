"""What came and what went, in words, on the terminal."""

from rich.console import Console
from rich.padding import Padding
from rich.text import Text

from lexshift.change.verdicts import is_unjudged
from lexshift.engine.findings import Findings
from lexshift.errors import listed, printable
from lexshift.views.senses import Told, date, finding, headline, how_many

_WORDS_IN_FULL, _LISTED_WORDS = 5, 12
_NOT_CALLED = {"grammar": "Another part of speech or grammar", "name": "A name"}


def print_findings(result: Findings, top: int) -> None:
    """The leading called words, the first few with their sentences, and then those that were not called."""
    console, table, accounts = Console(highlight=False), result.table, result.accounts
    called = table.word[table.changed == 1].tolist()
    for place, word in enumerate(called[:top]):
        title = Text(printable(word), "bold")
        if not (senses := accounts.get(word)):
            console.print(title)
        elif place < _WORDS_IN_FULL or not result.settings["searched"]:
            said = (
                (printable(f" {headline(senses)}."), "not bold"),
                (f" Read: {how_many(senses)}.", "not bold dim"),
            )
            console.print(title + Text.assemble(*said))
            for told in finding(senses):
                _print_in_full(console, told)
            console.print()
        else:
            names = (own.label if own else "…" for own in senses.turning)
            between = " against " if result.corpus.group_by else " → "
            console.print(Text.assemble(title, printable(f"  {between.join(names)}{date(senses)}")))
    if len(called) > top:
        console.print(f"… and {len(called) - top:,} more, which --top, --out and --report give.")
    others = {heading: table.kind == kind for kind, heading in _NOT_CALLED.items()}
    if not result.settings["searched"]:
        others["Too little change to call"] = table.kind == "same"
    for heading, rows in others.items():
        if rows.any():
            most = _LISTED_WORDS if result.settings["searched"] else len(table)
            console.print(Text(printable(f"{heading}: {listed(table.word[rows].tolist(), most)}")))
    shown = table.word.isin(called[:top]) | (is_unjudged(table) & (not result.settings["searched"]))
    for word, warning in zip(table.word[shown], table.warning[shown], strict=True):
        if warning:
            console.print(Text(printable(f"* {word}: {warning}.")))


def _print_in_full(console: Console, told: Told) -> None:
    name = Text.assemble((f"{told.verb}  ", "dim"), printable(told.name), (f"  {told.shares}", "dim"))
    before, word, after = map(printable, (told.example.before, told.example.word, told.example.after))
    sentence = Text.assemble(
        before, (word, "underline"), after, (printable(f" ({told.example.source})"), "dim")
    )
    console.print(Padding(name, (0, 0, 0, 2), expand=False))
    if told.definition:
        console.print(Padding(Text(printable(f"Perhaps: {told.definition}")), (0, 0, 0, 8), expand=False))
    console.print(Padding(sentence, (0, 0, 0, 8), expand=False))

"""`lexshift data`."""

from pathlib import Path
from typing import Annotated, Any

import typer

from lexshift.cli import options as flag
from lexshift.progress import note

app = typer.Typer(help="List, fetch and add datasets.", no_args_is_help=True)

Name = Annotated[str, typer.Argument(help="The dataset's name.", show_default=False)]


@app.command("list")
def list_() -> None:
    """Show the datasets that `lexshift run` and params.yaml can name."""
    from lexshift.datasets.card import list_cards
    from lexshift.project.folders import Project

    cards = list_cards(Project.find().cards)
    width = max(len(card.name) for card in cards)
    for card in cards:
        source = card.source
        origin = "download" if source.url else "licence form" if source.form else "built in"
        if source.paths or source.folder:
            origin = "your text"
        print(f"{card.name:{width}}  {origin:12}  {card.title}".rstrip())


@app.command()
def fetch(name: Name) -> None:
    """Download and read a dataset now, so that later commands need no network."""
    from lexshift.datasets.card import load_card
    from lexshift.project.folders import Project
    from lexshift.project.runner import prepared_dataset

    project = Project.find()
    dataset, _ = prepared_dataset(project, load_card(name, project.cards))
    print(f"{dataset.label}: {len(dataset.targets)} targets, {len(dataset.binary)} with gold labels")
    for period, tokens in zip(dataset.corpus.periods, dataset.corpus.counts.sum(axis=1), strict=True):
        print(f"  {period}: {tokens:,} tokens")


@app.command()
@flag.with_shared_flags
def add(
    name: Name,
    sources: flag.Sources,
    targets: Annotated[Path | None, typer.Option(help="A file of words to score.")] = None,
    gold: Annotated[Path | None, typer.Option(help="A file of words and labels; 1 is changed.")] = None,
    graded: Annotated[Path | None, typer.Option(help="A file of words and degrees of change.")] = None,
    plant: Annotated[bool, typer.Option("--plant", help="Plant changes, to have gold.")] = False,
    *,
    reading: flag.Flags,
) -> None:
    """Make your text a dataset of this project. Given again, it updates the text.

    An update keeps the card's targets, gold and way of reading, unless you give new ones.
    """
    from lexshift.project.corpora import add_corpus
    from lexshift.project.folders import Project
    from lexshift.readers.wordlists import read_labels, read_values, read_words

    keys: dict[str, Any] = {
        "reading": reading or None,
        "targets": targets and read_words(targets),
        "binary": gold and read_labels(gold),
        "graded": graded and read_values(graded),
        "plant": {} if plant else None,
    }
    given = {key: value for key, value in keys.items() if value is not None}
    card = add_corpus(Project.find(), name, sources, given)
    note(
        f"Wrote {card}, and listed {name} in params.yaml. The text is in corpora/{name}.\n"
        "Run `dvc repro`, then commit, so that this version can be brought back."
    )

"""`lexshift uses` and `lexshift annotate`: read a word's sentences, and label them."""

import shutil
import sys
from pathlib import Path
from typing import Annotated, Literal

import typer

from lexshift.cli import options as flag
from lexshift.cli.explain import From, ModelName, open_source, stressed
from lexshift.errors import InputError, as_typed, counted, listed, printable
from lexshift.progress import note

_WHICH, _OUTPUT = "Which uses", "Output"


def uses(
    words: Annotated[list[str], typer.Argument(help="Words, or phrases in quotes.", show_default=False)],
    source: From,
    model: ModelName = None,
    period: Annotated[list[str] | None, flag.option(_WHICH, "Only this period. Repeatable.")] = None,
    sense: Annotated[
        list[str] | None, flag.option(_WHICH, "Only this sense, by number or name. Repeatable.")
    ] = None,
    where: Annotated[
        list[str] | None, flag.option(_WHICH, "A condition such as country=FRA. Repeatable.")
    ] = None,
    sample: Annotated[int | None, flag.option(_WHICH, "This many random uses of each period.", min=1)] = None,
    seed: Annotated[int, flag.option(_WHICH, "The sample's seed; 0 by default.", min=0)] = 0,
    senses: Annotated[
        bool, flag.option(_WHICH, "Give every use a sense, not just those read so far. Slower.", "--senses")
    ] = False,
    only_counted: Annotated[
        bool, flag.option(_WHICH, "Only the uses that the senses' shares count.", "--counted")
    ] = False,
    label: Annotated[list[str] | None, flag.option(_WHICH, "Only uses with this label. Repeatable.")] = None,
    doubtful: Annotated[
        int | None, flag.option(_WHICH, "This many unlabelled uses, whose sense is the least sure.", min=1)
    ] = None,
    check: Annotated[
        int | None, flag.option(_WHICH, "This many random uses to label, for the error rate.", min=1)
    ] = None,
    sort: Annotated[
        Literal["left", "right", "date"] | None,
        flag.option(_OUTPUT, "Sort by the neighbours on a side, or by date."),
    ] = None,
    blind: Annotated[
        bool, flag.option(_OUTPUT, "For labelling: shuffled, without period, source or sense.", "--blind")
    ] = False,
    out: Annotated[Path | None, flag.option(_OUTPUT, "Write to this .tsv, .csv or .xlsx file.")] = None,
    usage_layout: Annotated[
        Path | None, flag.option(_OUTPUT, "Write to this new folder, for the DURel annotation tool.")
    ] = None,
    overwrite: flag.Overwrite = False,
) -> None:
    """Show every use of a word or phrase in its sentence: a concordance."""
    from lexshift.views.concordance import aligned
    from lexshift.views.sheets import sheet
    from lexshift.views.table_files import one_line_each

    # Checking every file of a large corpus would take longer than the answer.
    table = open_source(source, model, verify="if newer").uses(
        words,
        period=period or (),
        sense=sense or (),
        where=where or (),
        senses=senses,
        counted=only_counted,
        sort=sort,
        sample=sample,
        seed=seed,
        blind=blind,
        doubtful=doubtful,
        check=check,
        label=label or (),
        out=out,
        usage_layout=usage_layout,
        overwrite=overwrite,
    )
    if out or usage_layout:
        note(
            f"Wrote {counted(len(table), 'use')} to {listed([path for path in (out, usage_layout) if path])}"
        )
        if out and (blind or check):
            note(
                f"Fill in its column `label`, then run `lexshift annotate {as_typed(out, '--from', source)}`."
            )
        return
    if sys.stdout.isatty():
        print(*aligned(table, shutil.get_terminal_size().columns, stressed), sep="\n")
    else:
        print(sheet(one_line_each(table), for_spreadsheets=False), end="", flush=True)
    note(f"{counted(len(table), 'use')}.")


def annotate(
    source: From,
    sheet: Annotated[
        Path | None,
        typer.Argument(metavar="[FILE]", help="A sheet from `lexshift uses`, labelled.", show_default=False),
    ] = None,
    model: ModelName = None,
    columns: Annotated[
        str | None,
        typer.Option(help="The columns of labels, if they are not named label, label_2 and so on."),
    ] = None,
    by: Annotated[str, typer.Option(help="Whose labels these are, to keep them apart from another's.")] = "",
    replace: Annotated[
        bool, typer.Option("--replace", help="Correct labels that were taken earlier.")
    ] = False,
    gold: Annotated[
        Path | None, typer.Option(help="Write gold for `lexshift run` to this .tsv file.")
    ] = None,
    word: Annotated[str | None, typer.Option(help="The word that is named, taught or unlearnt.")] = None,
    name: Annotated[
        list[str] | None,
        typer.Option(
            metavar="NUMBERS=NAME", help="Name a model's sense, or merge some: 2,3=mood. Repeatable."
        ),
    ] = None,
    learn: Annotated[
        bool, typer.Option("--learn", help="Learn these senses from the labels, and give one to every use.")
    ] = False,
    unlearn: Annotated[
        bool, typer.Option("--unlearn", help="Go back to the model's senses. All that you gave stays.")
    ] = False,
    example: Annotated[
        list[str] | None,
        typer.Option(
            metavar="NAME=PHRASE", help="A phrase that has a sense of yours, to learn from. Repeatable."
        ),
    ] = None,
    definition: Annotated[
        list[str] | None,
        typer.Option(metavar="NAME=TEXT", help="What a sense of yours means, to learn from. Repeatable."),
    ] = None,
    overwrite: flag.Overwrite = False,
) -> None:
    """Take back your own sense labels, and show what they say. Without FILE, show those taken so far."""
    from lexshift.views.senses import source as source_of

    teaches = learn or example or definition
    if (name or example or definition) and not word:
        raise InputError("Say which word's senses these are, as in --word climate --name 1=weather.")
    if word and not (name or teaches or unlearn):
        raise InputError(
            "--word goes with --name, --example, --definition, --learn or --unlearn, as in --word climate "
            "--name 1=weather."
        )
    if unlearn and teaches:
        raise InputError("--unlearn undoes --learn, --example and --definition. Give it without them.")
    examples, definitions = _by_sense("--example", example or []), _by_sense("--definition", definition or [])
    result, words = open_source(source, model), [word] if word else []
    if word and unlearn:
        result.unlearn(word)
    if word and name:
        result.name_senses(word, _names(name))
        now = [f"{own.number}={own.label}" for own in result.senses(word).names.values()]
        note(printable(f"Named the senses of {word}, in {result.annotations}: {'; '.join(now)}."))
    if sheet or gold or not word:
        named = [column for column in (columns or "").split(",") if column.strip()]
        summaries = result.annotate(
            sheet,
            columns=named,
            by=by,
            replace=replace,
            unlearn=unlearn and not word,
            gold=gold,
            overwrite=overwrite,
        )
        print(*summaries.values(), sep="\n\n")
        words = words or list(summaries)
    if sheet:
        note(f"The labels are in {result.annotations}. Keep that file safe, in git if you can.")
    if gold:
        note(f"Wrote {gold}. Name it under `targets`, `binary` and `graded` in a card, for `lexshift run`.")
    if unlearn:
        note(
            printable(
                f"The senses of {listed(words)} are the model's. All that you gave is kept for --learn."
            )
        )
    learnt = (own for own in result.accounts.learnt_words if sheet and own in words)  # they have new labels
    for own in words if teaches else filter(result.accounts.get, learnt):
        senses = result.learn(own, examples, definitions).senses
        found = ", ".join(f"{sense.label} {sum(sense.counts):,}" for sense in senses.parts)
        print(printable(f"{own}: {found}. {source_of(senses)}"))
        stored = result.accounts.annotations
        for option, texts in (
            ("example", stored.examples_of(own)),
            ("definition", stored.definitions_of(own)),
        ):
            for text, sense in texts.items():
                note(printable(f"It has the {option} {sense}={text}"))
        typed = as_typed(own, "--from", source)
        note(f"`lexshift senses {typed}` gives their history.")
        note(f"To check them, label the sheet of `lexshift uses {typed} --check 30 --out check.xlsx`.")
        note(f"To learn better, label the sheet of `lexshift uses {typed} --doubtful 30 --out next.xlsx`.")


def _by_sense(option: str, assignments: list[str]) -> dict[str, list[str]]:
    texts: dict[str, list[str]] = {}
    for assignment in assignments:
        name, sign, text = assignment.partition("=")
        if not (sign and text.strip()):
            raise InputError(f"{option} {assignment!r} is not a sense's name and a text. Write 'NAME=TEXT'.")
        texts.setdefault(name, []).append(text.strip())
    return texts


def _names(assignments: list[str]) -> dict[int, str]:
    names: dict[int, str] = {}
    for text in assignments:
        numbers, sign, name = text.partition("=")
        if not sign or not all(number.strip().isdecimal() for number in numbers.split(",")):
            raise InputError(f"--name {text!r} is not numbers and a name. Write 1=weather, or 2,3=mood.")
        for number in map(int, numbers.split(",")):
            if names.setdefault(number, name) != name:
                raise InputError(f"--name calls sense {number} {names[number]!r} and {name!r}. Keep one.")
    return names

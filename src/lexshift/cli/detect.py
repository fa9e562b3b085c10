"""`lexshift detect`."""

import sys
from pathlib import Path
from typing import Annotated

import typer

from lexshift.cli import options as flag
from lexshift.progress import note

_SEARCH, _OUTPUT = "Searching the dictionary", "Output"


@flag.with_shared_flags
def detect(
    sources: flag.Sources,
    targets: Annotated[
        Path | None, typer.Option(help="A file of words to score, in place of the dictionary.")
    ] = None,
    out: Annotated[
        Path | None, flag.option(_OUTPUT, "Write every row to this .tsv, .csv or .xlsx file.")
    ] = None,
    report: Annotated[Path | None, flag.option(_OUTPUT, "Write a self-contained HTML page.")] = None,
    title: Annotated[str | None, flag.option(_OUTPUT, "The corpus's name, for the page's heading.")] = None,
    save: Annotated[
        Path | None, flag.option(_OUTPUT, "Keep the result in this folder, for `explain`.")
    ] = None,
    top: Annotated[int, flag.option(_OUTPUT, "Words of the dictionary that a terminal shows.", min=1)] = 30,
    stop_words: Annotated[Path | None, flag.option(_SEARCH, "A file of words to leave out.")] = None,
    tags: Annotated[str | None, flag.option(_SEARCH, "Parts of speech to keep, as in NOUN,VERB.")] = None,
    keep_names: Annotated[bool, flag.option(_SEARCH, "Rank likely names too.", "--keep-names")] = False,
    keep_noise: Annotated[
        bool, flag.option(_SEARCH, "Rank numbers, letters and words of few documents too.", "--keep-noise")
    ] = False,
    attested: Annotated[
        Path | None, flag.option(_SEARCH, "Known changes, to rate the ranking against.")
    ] = None,
    senses: Annotated[
        bool, flag.option(_OUTPUT, "Under a static model, find the senses of the words shown.", "--senses")
    ] = False,
    glosses: flag.Glosses = None,
    statistics: Annotated[
        bool, flag.option(_OUTPUT, "Show the table of scores, in place of the senses.", "--statistics")
    ] = False,
    overwrite: flag.Overwrite = False,
    jobs: flag.Jobs = None,
    *,
    training: flag.Flags,
    reading: flag.Flags,
) -> None:
    """Find the senses that came or went, in the whole dictionary or among the targets."""
    from lexshift.api.detection import DEFAULTS, detecting
    from lexshift.change.search import Search
    from lexshift.engine.inputs import word_list
    from lexshift.engine.saving import check_free
    from lexshift.engine.settings import parse_assignments
    from lexshift.readers.wordlists import read_words
    from lexshift.views.ranking import print_ranking
    from lexshift.views.sheets import sheet
    from lexshift.views.table_files import write_table

    outputs = flag.checked_outputs(
        [out, report], [*sources, targets, stop_words, attested, glosses], reading, overwrite
    )
    if save:
        check_free(save, sheet, overwrite)
    known_changes = read_words(attested) if attested else None
    assigned = parse_assignments(training.get("set", ()))
    settings = DEFAULTS.with_flags(training | {"senses": senses}, assigned)
    kept_tags = tuple(tag.strip() for tag in tags.split(",")) if tags else ()
    search = Search(
        settings.search_min_count, word_list(stop_words, "stop_words"), kept_tags, keep_names, keep_noise
    )
    with detecting(
        sources, reading, word_list(targets, "targets"), search, settings, top * senses, glosses, jobs
    ) as result:
        result.name, result.sources = title or "", outputs.sources
        if save:
            result.save(save, overwrite=overwrite)
            note(f"Saved to {save}")
        if out:
            with outputs.writing(out):
                write_table(result.table, out)
            note(f"Wrote {out}")
        if report:
            result.report(report, overwrite=overwrite)
            note(f"Wrote {report}")
        if not out and not sys.stdout.isatty():
            print(sheet(result.table, for_spreadsheets=False), end="", flush=True)
    print_ranking(result, top, with_words=sys.stdout.isatty(), statistics=statistics)
    if known_changes:
        rated = result.evaluate(known_changes)
        note(
            "Against the attested changes: "
            + ", ".join(f"{name.replace('_', ' ')} {value:.3f}" for name, value in rated.items())
        )

"""`lexshift plant`."""

from pathlib import Path
from typing import Annotated

from lexshift.cli import options as flag

_PLANTING = "Planting"
_MODELS = "tri,dwe,twec,op,tr-all,ensemble"
_THRESHOLDS = "mu-sigma,mu,calibrated,confirmed,optimal"


@flag.with_shared_flags
def plant(
    sources: flag.Sources,
    words: Annotated[int, flag.option(_PLANTING, "Targets in each planted set; 40 by default.")] = 40,
    changed: Annotated[
        str, flag.option(_PLANTING, "Shares of the targets to change; 0.15,0.4,0.65 by default.")
    ] = "0.15,0.4,0.65",
    strength: Annotated[
        str, flag.option(_PLANTING, "The weakest and strongest change; 0.2,0.9 by default.")
    ] = "0.2,0.9",
    sets: Annotated[int, flag.option(_PLANTING, "Planted sets for each share; 1 by default.", min=1)] = 1,
    out: Annotated[
        Path | None, flag.option(_PLANTING, "Write each word's verdicts to a .tsv, .csv or .xlsx file.")
    ] = None,
    overwrite: flag.Overwrite = False,
    jobs: flag.Jobs = None,
    *,
    training: flag.Flags,
    reading: flag.Flags,
) -> None:
    """Plant changes of meaning in your own text, and see how well each model finds them."""
    from lexshift.api.reading import read_corpus, with_targets
    from lexshift.change.threshold_names import parse_threshold
    from lexshift.datasets.planting import parse_plantings
    from lexshift.engine.settings import Settings, parse_assignments
    from lexshift.engine.trial import accuracy_table, strength_table, trial
    from lexshift.views.table_files import write_table

    outputs = flag.checked_outputs([out], sources, reading, overwrite)
    defaults = Settings().updated({"models": _MODELS, "thresholds": _THRESHOLDS, "runs": 1})
    settings = defaults.with_flags(training, parse_assignments(training.get("set", ())))
    plantings = parse_plantings(words, changed, strength, sets, settings.seed)
    for name in settings.thresholds:
        parse_threshold(name).check({"dictionary", "gold", "datasets"}, words)

    calls = trial(with_targets(read_corpus(sources, **reading), [])[0], plantings, settings, jobs)
    if out:
        with outputs.writing(out):
            write_table(calls, out)
    tables = {
        "Accuracy on planted targets, by the share that changed": accuracy_table(calls),
        "Share of planted targets called changed, by strength": strength_table(calls),
    }
    for title, table in tables.items():
        shown = table.rename(columns={"optimal": "optimal (oracle)"}).rename_axis(columns=None)
        print(f"{title}\n{shown.to_string(float_format='%.2f')}\n")

"""The flags that several commands share. A flag that is not given changes no setting."""

from collections.abc import Callable, Sequence
from functools import wraps
from inspect import Parameter, Signature, signature
from pathlib import Path
from typing import Annotated, Any

import typer
from pydantic.fields import FieldInfo

from lexshift.outputs import Outputs, source_hashes
from lexshift.readers.options import Reading, reading_options

Flags = dict[str, Any]


def option(panel: str, text: str, *names: str, **more: Any) -> Any:
    return typer.Option(*names, help=text, rich_help_panel=panel, show_default=False, **more)


Sources = Annotated[
    list[Path], typer.Argument(help="Files or folders: one a period, or dated ones.", show_default=False)
]
Jobs = Annotated[
    int | None, option("Speed", "Runs at a time; by default what fits the machine.", envvar="LEXSHIFT_JOBS")
]
Scheduler = Annotated[
    str | None,
    option("Speed", "A Dask scheduler's address, to train on its workers.", envvar="LEXSHIFT_SCHEDULER"),
]
Glosses = Annotated[
    Path | None,
    typer.Option(help="A sheet of definitions, or a WordNet, to suggest one for each sense."),
]
By = Annotated[str | None, typer.Option(metavar="COLUMN", help="A metadata column, such as country.")]
Norms = Annotated[Path | None, typer.Option(help="A list of words with their valence.")]
Overwrite = Annotated[
    bool,
    option("Output", "Replace a file that lexshift did not write, or that was edited since.", "--overwrite"),
]

_M = "Model"
_TRAINING: Flags = {
    "model": Annotated[
        str | None,
        option(
            _M, "contextual, tri, dwe, twec, op, tr, tr-all, ensemble, a baseline, or package.module:Class."
        ),
    ],
    "threshold": Annotated[
        str | None,
        option(_M, "Such as confirmed, calibrated, mu-sigma, fixed:0.7 or package.module:function."),
    ],
    "encoder": Annotated[
        str | None,
        option(
            _M,
            "auto, english, multilingual, careful-english, careful, corpus, a model or a folder.",
            metavar="NAME",
        ),
    ],
    "measure": Annotated[str | None, option(_M, "cosine, neighbourhood or move.")],
    # A string, because `mlflow run` passes an empty string for a parameter that it was not given.
    "runs": Annotated[str | None, option(_M, "How many seeds to train a static model with.", metavar="N")],
    "seed": Annotated[int | None, option(_M, "The first run's seed.")],
    "dim": Annotated[int | None, option(_M, "The vectors' dimensions.")],
    "window": Annotated[int | None, option(_M, "Context words to each side.")],
    "epochs": Annotated[int | None, option(_M, "Passes over the text.")],
    "min_count": Annotated[int | None, option(_M, "The uses that a word needs, unless it is a target.")],
    "set": Annotated[
        list[str] | None,
        option(_M, "Any key of params.yaml, as in dwe.tau=50. Repeatable.", metavar="KEY=VALUE"),
    ],
    "threads": Annotated[
        int | None, option("Speed", "Threads in a word2vec run. Above 1, not bit-repeatable.")
    ],
}


def _reading_flag(name: str, field: FieldInfo) -> Any:
    described = option(
        "Reading the text", (field.description or "").replace("`", ""), f"--{name.replace('_', '-')}"
    )
    kind = bool if field.annotation is bool else list[str] if field.default == () else str
    return Annotated[kind | None, described]


_GROUPS = {
    "training": _TRAINING,
    "reading": {name: _reading_flag(name, field) for name, field in Reading.model_fields.items()},
}


def with_shared_flags(command: Callable[..., None]) -> Callable[..., None]:
    """Turn a command's parameters `training` and `reading` into those groups of flags.

    The command then gets, in each, a dictionary of the group's flags that were given.
    """
    own = signature(command).parameters
    groups = {name: flags for name, flags in _GROUPS.items() if name in own}

    @wraps(command)
    def expanded(**arguments: Any) -> None:
        for group, flags in groups.items():
            values = {name: arguments.pop(name) for name in flags}
            arguments[group] = {name: value for name, value in values.items() if value not in (None, "")}
        command(**arguments)

    added = [
        Parameter(name, Parameter.KEYWORD_ONLY, default=None, annotation=kind)
        for flags in groups.values()
        for name, kind in flags.items()
    ]
    expanded.__signature__ = Signature([*(p for p in own.values() if p.name not in groups), *added])  # type: ignore[attr-defined]
    return expanded


def checked_outputs(
    paths: Sequence[Path | None], inputs: Sequence[Path | None], reading: Flags, overwrite: bool
) -> Outputs:
    """Find out now, not after the training, that a file cannot be written."""
    outputs = Outputs(overwrite, source_hashes([*inputs, *reading_options(reading).files.values()]))
    outputs.check(*paths)
    return outputs

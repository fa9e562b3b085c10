"""The command line. Commands parse, call and print; they import what they call only when they run."""

import errno
import os
import signal
import sys
import warnings
from typing import Annotated, NoReturn

import typer

from lexshift.cli import (
    compare,
    data,
    detect,
    explain,
    init,
    label,
    plant,
    preview,
    run,
    senses,
    serve,
    spellings,
    stage,
    tracked,
    uses,
)
from lexshift.errors import InputError, LexshiftError, LexshiftWarning
from lexshift.files import temporary_prefix
from lexshift.progress import note

app = typer.Typer(no_args_is_help=True, add_completion=False, pretty_exceptions_enable=False)
app.command()(detect.detect)
app.command()(serve.serve)
app.command()(preview.preview)
app.command()(explain.explain)
app.command()(senses.senses)
app.command()(uses.uses)
app.command()(uses.annotate)
app.command()(spellings.spellings)
app.command()(explain.plot)
app.command()(explain.report)
app.command()(plant.plant)
app.command()(run.run)
app.command()(compare.compare)
app.command()(compare.answers)
app.command("import")(tracked.import_answers)
app.command()(tracked.refill)
app.command()(label.label)
app.command()(label.score)
app.command()(init.init)
app.add_typer(data.app, name="data")
app.add_typer(stage.app, name="stage", hidden=True)

_PATH_MISTAKES = (FileNotFoundError, FileExistsError, IsADirectoryError, NotADirectoryError, PermissionError)


def _print_version(asked: bool) -> None:
    if asked:
        from importlib.metadata import version

        print(version("lexshift"))
        raise typer.Exit


@app.callback()
def _lexshift(
    version: Annotated[
        bool, typer.Option("--version", callback=_print_version, help="Print the version.")
    ] = False,
) -> None:
    """Find the words whose meaning changed between periods of text."""


def main() -> None:
    """Run a command. What the user can put right ends in one message, not a traceback."""
    _show_warnings_plainly()
    temporary_prefix()  # clears what a killed command left
    for ending in {signal.SIGTERM, getattr(signal, "SIGHUP", signal.SIGTERM)}:
        if signal.getsignal(ending) != signal.SIG_IGN:  # as it is under nohup
            signal.signal(ending, lambda number, _: sys.exit(128 + number))  # so that drafts are cleared away
    for stream in (sys.stdout, sys.stderr):
        stream.reconfigure(encoding="utf-8", errors="backslashreplace")  # type: ignore[union-attr]
    try:
        app(prog_name="lexshift")
    except LexshiftError as error:
        _fail(str(error), 2 if isinstance(error, InputError) else 1)
    except MemoryError:
        _fail("Out of memory. Finished runs are kept; lower --jobs or --dim, or raise --min-count.", 1)
    except _PATH_MISTAKES as error:
        _fail(f"{error.filename}: {error.strerror}. Check the path.", 2)
    except OSError as error:
        if error.errno not in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG, errno.EROFS):
            raise
        _fail(
            f"Cannot write {error.filename or 'a file'}: {os.strerror(error.errno)}. "
            "Finished work is kept: make room, and run the same command again.",
            1,
        )


def _fail(message: str, code: int) -> NoReturn:
    note(f"Error: {message}")
    sys.exit(code)


def _show_warnings_plainly() -> None:
    usual = warnings.formatwarning

    def plain(
        message: Warning | str, category: type[Warning], filename: str, lineno: int, line: str | None = None
    ) -> str:
        ours = issubclass(category, LexshiftWarning)
        return f"Warning: {message}\n" if ours else usual(message, category, filename, lineno, line)

    warnings.formatwarning = plain

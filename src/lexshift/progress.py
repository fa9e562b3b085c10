"""Progress and notes on standard error: a bar on a terminal, an occasional line in a log."""

import os
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar

from rich.console import Console
from rich.progress import BarColumn, Progress, TaskProgressColumn, TextColumn, TimeRemainingColumn

from lexshift.errors import counted

Advance = Callable[[float], None]

PROVISIONAL = "Provisional: "

_LOG_INTERVAL_SECONDS = float(os.environ.get("LEXSHIFT_LOG_SECONDS", 20))  # the workbench wants more lines
_SECONDS_TO_FORETELL, _SHARE_TO_FORETELL = 5, 0.01  # before both, one pause would pass for the pace
_console = Console(stderr=True, markup=False, highlight=False, emoji=False, soft_wrap=True)
_listener: ContextVar[Advance | None] = ContextVar("listener", default=None)


def note(message: str) -> None:
    _console.print(message)


def provisionally(finding: str) -> None:
    """Tell what unfinished work has found. The workbench keeps the latest such note in view."""
    note(PROVISIONAL + finding)


def unseen(amount: float) -> None:
    """The `Advance` of work whose progress nobody is shown."""


@contextmanager
def progress(description: str, total: float | None) -> Iterator[Advance]:
    """Show one task; the function yielded adds to the amount done. `total` is None where it is unknown."""
    if listener := _listener.get():
        yield lambda amount: listener(amount / total if total else 0)
    elif _console.is_terminal:
        columns = TextColumn("{task.description}", markup=False), BarColumn(), TaskProgressColumn()
        with Progress(
            *columns, TimeRemainingColumn(), console=_console, transient=True, redirect_stdout=False
        ) as bar:
            task = bar.add_task(description, total=total)
            yield lambda amount: bar.advance(task, amount)
    else:
        yield _log_lines(description, total)


@contextmanager
def redirected(listener: Advance) -> Iterator[None]:
    """Hide the progress of tasks in this block, and pass each step's share of its task to `listener`."""
    token = _listener.set(listener)
    try:
        yield
    finally:
        _listener.reset(token)


def part_of(advance: Advance, share: float) -> Advance:
    """The `Advance` of a part of the work, which is given shares of that part."""
    return lambda done: advance(done * share)


def foretelling(advance: Advance, work: str) -> Advance:
    """`advance`, for shares of the whole. Once its pace shows that the work is long, a note says how long."""
    began, done, has_told = None, 0.0, False

    def timed(share: float) -> None:
        nonlocal began, done, has_told
        advance(share)
        if began is None:  # the first step also loads a network
            began = time.monotonic()
            return
        done, seconds = done + share, time.monotonic() - began
        if not has_told and seconds > _SECONDS_TO_FORETELL and done >= _SHARE_TO_FORETELL:
            has_told = True
            if minutes := round(seconds / done / 60):
                note(f"{work} will take about {counted(minutes, 'minute')}. It can be stopped and resumed.")

    return timed


def _log_lines(description: str, total: float | None) -> Advance:
    done, last_line = 0.0, time.monotonic()
    note(description)

    def advance(amount: float) -> None:
        nonlocal done, last_line
        done += amount
        if time.monotonic() - last_line > _LOG_INTERVAL_SECONDS:
            last_line = time.monotonic()
            note(f"{description}: {done / total:.0%}" if total else f"{description}: {done:,.0f}")

    return advance

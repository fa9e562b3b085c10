"""Progress and notes on standard error: a bar on a terminal, an occasional line in a log."""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar

from rich.console import Console
from rich.progress import BarColumn, Progress, TaskProgressColumn, TextColumn, TimeRemainingColumn

Advance = Callable[[float], None]

_LOG_INTERVAL_SECONDS = 20
_console = Console(stderr=True, markup=False, highlight=False, emoji=False, soft_wrap=True)
_listener: ContextVar[Advance | None] = ContextVar("listener", default=None)


def note(message: str) -> None:
    _console.print(message)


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

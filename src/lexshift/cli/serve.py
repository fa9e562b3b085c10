"""`lexshift serve`."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from tempfile import NamedTemporaryFile
from threading import Thread, Timer
from typing import Annotated

import typer

from lexshift.files import remove, temporary_prefix
from lexshift.progress import note

_SIGNPOST_SECONDS = 120


def serve(
    folder: Annotated[
        Path, typer.Argument(metavar="[DIR]", help="Where texts and results are kept.")
    ] = Path(),
    port: Annotated[
        int, typer.Option(help="By default, any that is free.", min=0, max=65535, show_default=False)
    ] = 0,
    no_browser: Annotated[bool, typer.Option("--no-browser", help="Only print the address.")] = False,
) -> None:
    """Open a workbench in the browser: load texts, search them, read, label, and take figures away."""
    import webbrowser

    from lexshift.server.app import workbench

    server, address = workbench(folder, port)
    print(address, flush=True)
    note("Keep this address to yourself: it opens your texts. Ctrl-C closes the workbench.")
    with server, ExitStack() as stack:
        if not no_browser:
            try:
                signpost = stack.enter_context(_signpost(address))
                Thread(target=webbrowser.open, args=[signpost.as_uri()], daemon=True).start()
            except OSError:
                note("Open that address in your browser.")
        server.serve_forever()


@contextmanager
def _signpost(address: str) -> Iterator[Path]:
    """A private page that leads to the address, since other users can see a browser's arguments.

    A confined browser, such as Ubuntu's, sees neither the temporary folder nor hidden files. So the page lies
    in the home folder, for as long as a browser may take to start.
    """
    home = Path.home()
    with NamedTemporaryFile(prefix=temporary_prefix(home), suffix=".html", dir=home, delete=False) as file:
        file.write(f'<meta http-equiv="refresh" content="0; url={address}">'.encode())
    page = Path(file.name)
    (timer := Timer(_SIGNPOST_SECONDS, remove, [page])).start()
    try:
        yield page
    finally:
        timer.cancel()
        remove(page)

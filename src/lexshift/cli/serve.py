"""`lexshift serve`."""

from pathlib import Path
from tempfile import NamedTemporaryFile
from threading import Thread
from typing import Annotated

import typer

from lexshift.files import temporary_prefix
from lexshift.progress import note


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
    # Other users can see a command's arguments, so the browser is given a private file that leads there.
    with server, NamedTemporaryFile(prefix=temporary_prefix(), mode="w", suffix=".html") as signpost:
        print(f'<meta http-equiv="refresh" content="0; url={address}">', file=signpost, flush=True)
        if not no_browser:
            Thread(target=webbrowser.open, args=[Path(signpost.name).as_uri()], daemon=True).start()
        server.serve_forever()

"""What keeps everyone else out of the workbench, and the workbench inside its folder."""

import secrets
from pathlib import Path

from flask import Flask, Response, abort, request

from lexshift.errors import InputError

LOOPBACK = "127.0.0.1"

_HEADERS = {
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "X-Frame-Options": "DENY",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Cache-Control": "no-store",
}


def guard(app: Flask, key: str) -> None:
    """Every address begins with the key. A cookie would also be sent to any other server on this machine."""

    @app.before_request
    def refuse_strangers() -> None:
        host, port = request.headers.get("Host", ""), request.environ["SERVER_PORT"]
        if host not in (f"{LOOPBACK}:{port}", f"localhost:{port}"):  # a name that an attacker points at us
            abort(403, "The workbench answers only at the address that `lexshift serve` printed.")
        if request.headers.get("Origin", f"http://{host}") != f"http://{host}":
            abort(403, "The workbench takes requests only from its own pages.")
        if not secrets.compare_digest(request.path.split("/")[1].encode(), key.encode()):
            abort(403, "This address lacks the workbench's key. Open the one that `lexshift serve` printed.")

    @app.after_request
    def add_headers(response: Response) -> Response:
        response.headers.update(_HEADERS)
        return response


def inside(folder: Path, name: str) -> Path:
    """The file or folder with this name, unless it or any link in it leads out of `folder`."""
    try:
        path = folder / name
        reached = (
            [path, *(own for own in path.rglob("*") if own.is_symlink())] if _is_in(path, folder) else [path]
        )
        is_inside = all(_is_in(own, folder) for own in reached)
    except (ValueError, OSError, RuntimeError):  # a name that no file can have, or links in a circle
        is_inside = False
    if not is_inside:
        raise InputError(f"{name} leads out of the workbench's folder. Upload it, or copy it there.")
    return path


def _is_in(path: Path, folder: Path) -> bool:
    return path.resolve().is_relative_to(folder)

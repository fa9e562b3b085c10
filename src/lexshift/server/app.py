"""The workbench's server."""

import logging
import secrets
import traceback
from functools import partial
from pathlib import Path

from flask import Blueprint, Flask, Response
from pydantic import ValidationError
from werkzeug.exceptions import HTTPException
from werkzeug.serving import BaseWSGIServer, make_server

from lexshift.errors import InputError, LexshiftError, invalid
from lexshift.server import home, labels, results, texts, uploads
from lexshift.server.form import said
from lexshift.server.guards import LOOPBACK, guard
from lexshift.server.shelf import Shelf

_MOST_REQUEST_BYTES = 2**20  # for all but an upload


def workbench(folder: Path, port: int) -> tuple[BaseWSGIServer, str]:
    """A server that is listening, and its address with a new key. The port 0 is any that is free."""
    if not folder.is_dir():
        raise InputError(f"{folder} is not a folder. Name the one that holds your texts, or is to hold them.")
    app, key = Flask(__name__, static_folder=None), secrets.token_urlsafe(24)
    app.config["MAX_CONTENT_LENGTH"] = _MOST_REQUEST_BYTES
    guard(app, key)
    keyed = Blueprint("keyed", __name__, url_prefix=f"/{key}")
    shelf = Shelf(folder := folder.resolve())
    first_page = home.routes(folder, shelf), uploads.routes(folder), texts.routes(folder)
    for routes in (*first_page, results.routes(shelf), labels.routes(shelf)):
        keyed.register_blueprint(routes)
    app.register_blueprint(keyed)
    app.register_error_handler(Exception, partial(_as_message, folder))
    logging.getLogger("werkzeug").setLevel(logging.ERROR)  # each line of its log would have the key
    server = make_server(LOOPBACK, port, app, threaded=True)
    return server, f"http://{LOOPBACK}:{server.port}/{key}/"


def _as_message(folder: Path, error: Exception) -> Response:
    """Plain text, so that nothing in a message can be taken for a page."""
    if isinstance(error, HTTPException):
        return Response(error.description, error.code, mimetype="text/plain")
    if isinstance(error, LexshiftError | ValidationError | OSError):
        fault = invalid(error, "The form", ()) if isinstance(error, ValidationError) else error
        return Response(said(fault, folder)["text"], 400, mimetype="text/plain")
    traceback.print_exception(error)  # Flask's own log would also have the address, and so the key
    message = f"lexshift failed ({error!r}). What was stored is safe. Please report this as a fault."
    return Response(message, 500, mimetype="text/plain")

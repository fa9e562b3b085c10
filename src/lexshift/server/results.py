"""The routes that show one saved result: its page, its words and their uses, and downloads."""

import io
import json
import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal

from flask import Blueprint, Response, request, send_file
from pydantic import BaseModel

from lexshift.engine.saving import renew_sheet
from lexshift.files import temporary_prefix
from lexshift.server.shelf import Shelf
from lexshift.views.history import TABLES
from lexshift.views.page import live_entry, live_page
from lexshift.views.reviews import accepted_for_print
from lexshift.views.sheets import sheet
from lexshift.views.table_files import check_suffix, write_table

if TYPE_CHECKING:
    import pandas as pd

PREFIX = "/result/<path:name>/-"

_ROWS_A_PAGE, _USES_A_STEP, _MOST_VALUES = 50, 40, 2000
_DOWNLOADS = ", ".join(["report", "accepted", "uses", "figure", *TABLES])


class Which(BaseModel):
    """The keywords of `Result.uses` that a page can give."""

    word: str
    period: list[str] | str = []
    sense: list[str] | str = []
    label: list[str] | str = []
    where: list[str] | str = []
    sort: Literal["left", "right", "date"] | None = None
    counted: bool = False


def routes(shelf: Shelf) -> Blueprint:
    views, opened = Blueprint("results", __name__, url_prefix=PREFIX), shelf.opened

    @views.get("/")
    def page(name: str) -> str:
        with opened(name) as result:
            return live_page(result, home="../" * (name.count("/") + 3))

    @views.get("/word")
    def word(name: str) -> dict[str, Any]:
        with opened(name) as result:
            typed, by = request.args["word"], request.args.get("by")
            history = result.history(typed, by=by) if "history" in request.args else None
            renew_sheet(result, sheet)
            return live_entry(result, typed, history)

    @views.get("/uses")
    def uses(name: str) -> dict[str, Any]:
        start = max(0, request.args.get("start", 0, int))
        with opened(name) as result:
            table = result.uses(**_which(), rows=slice(start, start + _ROWS_A_PAGE))
        return {"total": table.attrs["total"], "rows": rows_of(table)}

    @views.get("/passage")
    def passage(name: str) -> dict[str, Any]:
        with opened(name) as result:
            return result.passage(request.args["word"], request.args["use"])._asdict()

    @views.get("/values")
    def values(name: str) -> list[str]:
        with opened(name) as result:
            periods, column = range(len(result.periods)), request.args["column"]
            found = {value for period in periods for value in result.corpus.metadata(period, column)}
        return sorted(found - {""}, key=str.casefold)[:_MOST_VALUES]

    @views.post("/read")
    def read(name: str) -> dict[str, int]:
        """One step of reading a word amply, so that other requests get their turn in between."""
        word, start = request.args["word"], max(0, request.args.get("start", 0, int))
        with opened(name) as result:
            unread = result.accounts.unread(result.accounts.of(word))
            result.analysis.inventory.table().of(unread.select(slice(start, start + _USES_A_STEP)))
            if (done := min(start + _USES_A_STEP, len(unread))) == len(unread):
                result.accounts.read_amply(word)
        return {"done": done}

    @views.get(f"/download/<any({_DOWNLOADS}):what>.<any(html, csv, xlsx, tex, pdf, svg, png):kind>")
    def download(name: str, what: str, kind: str) -> Response:
        typed, by = request.args.get("word", ""), request.args.get("by")
        with opened(name) as result, tempfile.TemporaryDirectory(prefix=temporary_prefix()) as scratch:
            writers: dict[str, Callable[[Path], object]] = {
                "report": result.report,
                "accepted": lambda out: write_table(
                    accepted_for_print(result) if kind == "tex" else result.accepted, out
                ),
                "uses": lambda out: write_table(result.uses(**_which()), out),
                "figure": lambda out: result.plot(typed, out, show=request.args.getlist("show"), by=by),
            }
            write = writers.get(
                what, lambda out: write_table(getattr(result.history(typed, by=by), what), out)
            )
            file = Path(scratch, f"{what}.{kind}")
            if what not in ("report", "figure"):
                check_suffix(file)
            write(file)
            content = io.BytesIO(file.read_bytes())
        return send_file(content, "application/octet-stream", as_attachment=True, download_name=file.name)

    return views


def _which() -> dict[str, Any]:
    return dict(Which.model_validate({name: value for name, value in request.args.items() if value}))


def rows_of(table: "pd.DataFrame") -> list[Any]:
    return list(json.loads(table.to_json(orient="records")))

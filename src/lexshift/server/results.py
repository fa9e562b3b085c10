"""The routes of one saved result: its page, its words and their uses, the user's labels, and downloads."""

import io
import json
import sys
import tempfile
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import lru_cache
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal

from flask import Blueprint, Response, abort, request, send_file
from pydantic import BaseModel

from lexshift.api.result import Result, load
from lexshift.files import MANIFEST, temporary_prefix, unmap
from lexshift.labels.agreement import RIGHT, WRONG
from lexshift.server.guards import inside
from lexshift.server.studies import saved_results
from lexshift.views.history import TABLES
from lexshift.views.page import live_entry, live_page
from lexshift.views.senses import source
from lexshift.views.table_files import check_suffix, write_table

if TYPE_CHECKING:
    import pandas as pd

_ROWS_A_PAGE, _USES_A_STEP = 50, 40
_OPEN_RESULTS = 4
_DOWNLOADS = ", ".join(["report", "uses", "figure", *TABLES])


class Which(BaseModel):
    """The keywords of `Result.uses` that a page can give."""

    word: str
    period: list[str] | str = []
    sense: list[str] | str = []
    label: list[str] | str = []
    where: list[str] | str = []
    sort: Literal["left", "right", "date"] | None = None
    doubtful: int | None = None
    shuffled: bool = False
    seed: int = 0
    counted: bool = False
    check: int | None = None


class Label(BaseModel):
    word: str
    use: str
    label: str
    by: str = ""


class Names(BaseModel):
    word: str
    names: dict[int, str]


def routes(folder: Path) -> Blueprint:
    views = Blueprint("results", __name__, url_prefix="/result/<path:name>/-")

    @lru_cache(_OPEN_RESULTS)
    def loaded(name: str, written: int) -> tuple[Result, threading.Lock]:
        result = load(path := inside(folder, name))
        if sys.platform == "win32":  # or else no command could save over it
            unmap(path.resolve())
        return result, threading.Lock()

    @contextmanager
    def opened(name: str) -> Iterator[Result]:
        """The result as it is on disk now. One request at a time reads it."""
        if name not in saved_results(folder):
            abort(404, f"There is no saved result called {name}. The first page lists those that there are.")
        result, lock = loaded(name, (folder / name / MANIFEST).stat().st_mtime_ns)
        with lock:
            yield result

    @views.get("/")
    def page(name: str) -> str:
        with opened(name) as result:
            return live_page(result, home="../" * (name.count("/") + 3))

    @views.get("/word")
    def word(name: str) -> dict[str, Any]:
        with opened(name) as result:
            typed, by = request.args["word"], request.args.get("by")
            return live_entry(
                result, typed, result.history(typed, by=by) if "history" in request.args else None
            )

    @views.get("/uses")
    def uses(name: str) -> dict[str, Any]:
        start = max(0, request.args.get("start", 0, int))
        with opened(name) as result:
            table = result.uses(**_which(), rows=slice(start, start + _ROWS_A_PAGE))
        return {"total": table.attrs["total"], "rows": _rows(table)}

    @views.get("/passage")
    def passage(name: str) -> dict[str, Any]:
        with opened(name) as result:
            return result.passage(request.args["word"], request.args["use"])._asdict()

    @views.get("/first")
    def first(name: str) -> list[Any]:
        with opened(name) as result:
            table = result.history(request.args["word"]).first
        return _rows(table.assign(confirming=RIGHT, rejecting=WRONG))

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

    @views.post("/label")
    def label(name: str) -> dict[str, str]:
        with opened(name) as result:
            return {"before": result.label(**dict(Label.model_validate(request.json)))}

    @views.post("/names")
    def names(name: str) -> dict[str, str]:
        with opened(name) as result:
            result.name_senses(**dict(Names.model_validate(request.json)))
        return {}

    @views.post("/learn")
    def learn(name: str) -> dict[str, str]:
        with opened(name) as result:
            return {"said": source(result.learn(request.args["word"]).senses)}

    @views.post("/unlearn")
    def unlearn(name: str) -> dict[str, str]:
        with opened(name) as result:
            result.unlearn(request.args["word"])
        return {"said": "The senses are the model's again. Your labels are kept."}

    @views.get(f"/download/<any({_DOWNLOADS}):what>.<any(html, csv, xlsx, tex, pdf, svg, png):kind>")
    def download(name: str, what: str, kind: str) -> Response:
        typed, by = request.args.get("word", ""), request.args.get("by")
        with opened(name) as result, tempfile.TemporaryDirectory(prefix=temporary_prefix()) as scratch:
            writers: dict[str, Callable[[Path], object]] = {
                "report": result.report,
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


def _rows(table: "pd.DataFrame") -> list[Any]:
    return list(json.loads(table.to_json(orient="records")))

"""The routes of the workbench's first page, and of starting, stopping, renaming and removing studies."""

from pathlib import Path
from typing import Any

from flask import Blueprint, request

from lexshift.server.form import RESULTS, Study, as_file_name
from lexshift.server.shelf import Shelf
from lexshift.server.studies import Studies
from lexshift.server.uploads import MOST_UPLOAD_BYTES
from lexshift.views.templates import home_page


def routes(folder: Path, shelf: Shelf) -> Blueprint:
    home, studies = Blueprint("home", __name__), Studies(folder)

    @home.get("/")
    def page() -> str:
        return home_page(str(folder), MOST_UPLOAD_BYTES)

    @home.get("/studies")
    def listing() -> list[dict[str, Any]]:
        shelf.open_newest()
        return studies.listed()

    @home.post("/command")
    def command() -> dict[str, str]:
        study = Study.model_validate(request.json)
        return {"command": study.command(folder), "place": f"{RESULTS}/{as_file_name(study.title)}"}

    @home.post("/start")
    def start() -> list[dict[str, Any]]:
        study, asked = Study.model_validate(request.json), request.args
        studies.start(study, replace="replace" in asked, labels_of=asked.get("labels", ""))
        return studies.listed()

    @home.post("/<any(stop, remove, rename):act>")
    def manage(act: str) -> list[dict[str, Any]]:
        getattr(studies, act)(request.args["place"], *([request.args["name"]] if act == "rename" else []))
        return studies.listed()

    return home

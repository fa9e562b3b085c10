"""The routes by which people label uses, settle their differences, name senses and review calls."""

from typing import Any

from flask import Blueprint, request
from pydantic import BaseModel

from lexshift.corpus.concordance import Concordance
from lexshift.engine.listing import Selection, listing
from lexshift.errors import InputError
from lexshift.labels.agreement import CHECK, RIGHT, SETTLED, WRONG
from lexshift.labels.reviews import Mark
from lexshift.labels.store import column_of
from lexshift.server.results import PREFIX, rows_of
from lexshift.server.shelf import Shelf
from lexshift.views.page import live_reviews
from lexshift.views.senses import source

_ROUND_USES = 30


class Label(BaseModel):
    word: str
    use: str
    label: str
    by: str = ""


class Names(BaseModel):
    word: str
    names: dict[int, str]


class Renaming(BaseModel):
    word: str
    old: str
    new: str


class Review(BaseModel):
    word: str
    review: Mark
    note: str = ""
    by: str = ""


def routes(shelf: Shelf) -> Blueprint:
    labels = Blueprint("labels", __name__, url_prefix=PREFIX)

    @labels.get("/annotator")
    def annotator(name: str) -> dict[str, str]:
        """The column of the labels of the person `by`."""
        if (column := column_of(request.args["by"].strip())) in (column_of(""), SETTLED, CHECK):
            raise InputError("Type your name, so that your labels are kept apart from other people's.")
        return {"column": column}

    @labels.get("/round/<any(random, doubtful, disputed):kind>")
    def take_uses(name: str, kind: str) -> list[Any]:
        selection = {
            "random": Selection(check=_ROUND_USES, blind=True, by=request.args.get("by", "")),
            "doubtful": Selection(doubtful=_ROUND_USES),
            "disputed": Selection(disputed=True),
        }[kind]
        with shelf.opened(name) as result:
            return rows_of(listing(result.accounts, [request.args["word"]], selection))

    @labels.get("/first")
    def first(name: str) -> dict[str, Any]:
        with shelf.opened(name) as result:
            uses = result.history(word := request.args["word"]).first
            return {"uses": rows_of(uses), "checked": rows_of(result.uses(word, label=[RIGHT, WRONG]))}

    @labels.post("/label")
    def label(name: str) -> dict[str, Any]:
        with shelf.opened(name) as result:
            asked = Label.model_validate(request.json)
            word = Concordance.spelling(result.corpus, asked.word)
            # `Result.label` would learn the word again for the saved sheet, which can wait for its view.
            before = result.accounts.annotations.set_label(word, asked.use, asked.label, asked.by)
            return {"before": before, "own": result.accounts.annotations.senses_of(word)}

    @labels.post("/names")
    def names(name: str) -> dict[str, str]:
        with shelf.opened(name) as result:
            result.name_senses(**dict(Names.model_validate(request.json)))
        return {}

    @labels.post("/rename")
    def rename(name: str) -> dict[str, str]:
        with shelf.opened(name) as result:
            result.rename_sense(**dict(Renaming.model_validate(request.json)))
        return {}

    @labels.post("/learn")
    def learn(name: str) -> dict[str, str]:
        with shelf.opened(name) as result:
            return {"said": source(result.learn(request.args["word"]).senses)}

    @labels.post("/unlearn")
    def unlearn(name: str) -> dict[str, str]:
        with shelf.opened(name) as result:
            result.unlearn(request.args["word"])
        return {"said": "The senses are the model's again. Your labels are kept."}

    @labels.post("/review")
    def review(name: str) -> dict[str, Any]:
        with shelf.opened(name) as result:
            result.review(**dict(own := Review.model_validate(request.json)))
            return live_reviews(result, own.word)

    return labels

"""A reader's own judgement of a call. It stands beside the model's verdict, and never alters it."""

from collections.abc import Mapping
from typing import TYPE_CHECKING, Literal, get_args

from pydantic import BaseModel, ConfigDict

from lexshift.corpus.corpus import Corpus

if TYPE_CHECKING:
    import pandas as pd

Mark = Literal["real", "topic", "spelling", "error", ""]
MARKS: tuple[Mark, ...] = get_args(Mark)[:-1]
DISPUTED = "disputed"


class Review(BaseModel):
    """`periods` are those of the result that was reviewed, since a later run may have others."""

    model_config = ConfigDict(extra="forbid")

    review: Mark
    note: str = ""
    by: str = ""
    periods: list[str] = []


Reviews = dict[str, Review]
"""One word's reviews, by the `column_key` of each reviewer's name."""


def with_reviews(table: "pd.DataFrame", reviews: Mapping[str, Reviews], corpus: Corpus) -> "pd.DataFrame":
    """The ranking with the columns `review` and `note`, once any word has either."""
    import pandas as pd

    if not reviews:
        return table
    cells = {corpus.find(word): review_cells(own, corpus) for word, own in reviews.items()}
    cells.pop(None, None)
    rows = [cells.get(corpus.find(word), ("", "")) for word in table.word]
    return table.join(pd.DataFrame(rows, table.index, ["review", "note"], "str"))


def review_cells(reviews: Reviews, corpus: Corpus) -> tuple[str, str]:
    """The mark on which the reviewers agree, or `DISPUTED`; and their notes, which then give each mark."""
    marks, notes = {own.review for own in reviews.values()} - {""}, []
    for own in reviews.values():
        is_stale = own.periods and own.periods != list(corpus.periods)
        said = ", ".join(filter(None, [own.review * (len(marks) > 1), own.note]))
        said = f"{said} (reviewed for {', '.join(own.periods)})".strip() if is_stale else said
        notes.append(f"{own.by}: {said}" if said and own.by and len(reviews) > 1 else said)
    return DISPUTED if len(marks) > 1 else "".join(marks), "; ".join(filter(None, notes))

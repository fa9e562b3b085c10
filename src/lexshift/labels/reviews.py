"""A reader's own judgement of a call. It stands beside the model's verdict, and never alters it."""

from collections.abc import Mapping
from typing import TYPE_CHECKING, Literal, get_args

from pydantic import BaseModel, ConfigDict

from lexshift.corpus.corpus import Corpus

if TYPE_CHECKING:
    import pandas as pd

Mark = Literal["real", "topic", "spelling", "error", ""]
MARKS: tuple[Mark, ...] = get_args(Mark)[:-1]


class Review(BaseModel):
    """`periods` are those of the result that was reviewed, since a later run may have others."""

    model_config = ConfigDict(extra="forbid")

    review: Mark
    note: str = ""
    by: str = ""
    periods: list[str] = []


def with_reviews(table: "pd.DataFrame", reviews: Mapping[str, Review], corpus: Corpus) -> "pd.DataFrame":
    """The ranking with the columns `review` and `note`, once any word has either."""
    import pandas as pd

    if not reviews:
        return table
    cells = {}
    for word, own in reviews.items():
        is_stale = own.periods and own.periods != list(corpus.periods)
        stale = f" (reviewed for {', '.join(own.periods)})" if is_stale else ""
        cells[corpus.find(word)] = own.review, (own.note + stale).strip()
    cells.pop(None, None)
    rows = [cells.get(corpus.find(word), ("", "")) for word in table.word]
    return table.join(pd.DataFrame(rows, table.index, ["review", "note"], "str"))

"""The data of a result. `lexshift.Result` adds the public methods, which only call functions of this."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any, cast

from lexshift.change.run import Ids
from lexshift.change.threshold_names import parse_threshold
from lexshift.corpus.corpus import Corpus
from lexshift.engine.analysis import Analysis
from lexshift.engine.ranking import Ranking, rank
from lexshift.labels.finder import Finder
from lexshift.labels.reviews import with_reviews
from lexshift.labels.store import Annotations
from lexshift.labels.stored import copies_of
from lexshift.outputs import Outputs, source_hashes
from lexshift.senses.accounts import Accounts
from lexshift.senses.reading import Readings

if TYPE_CHECKING:
    import pandas as pd

READ = "read-senses"


@dataclass(repr=False, eq=False)
class Findings:
    """An analysis, and the threshold that decides on it.

    Attributes
    ----------
    name, credit : the corpus's name if it has one, and whose text it is.
    annotations : the file of the user's labels, once the result is stored.
    stored_ranking : the ranking, if it need not be worked out.
    sources : the `source_hashes` of the files that it was made from, which no output may replace.
    warnings : those that were given while it was made. They name files, so no page for others has them.
    sheet_table : the `table` that the saved sheet was last checked against, which takes a while.
    """

    analysis: Analysis
    threshold: str
    name: str = ""
    credit: str = ""
    annotations: Path | None = None
    stored_ranking: Ranking | None = None
    sources: Sequence[str] = ()
    warnings: Sequence[str] = ()
    sheet_table: "pd.DataFrame | None" = field(default=None, init=False)

    @cached_property
    def ranking(self) -> Ranking:
        return self.stored_ranking or rank(self.analysis, parse_threshold(self.threshold))

    def outputs(self, overwrite: bool, *inputs: object) -> Outputs:
        """The rule for files that are written from this result, and from these further inputs."""
        labels = copies_of(self.annotations) if self.annotations else []
        return Outputs(overwrite, [*self.sources, *source_hashes([*labels, *inputs])])

    @property
    def table(self) -> "pd.DataFrame":
        accounts = self.accounts
        if "table" not in self._latest:
            table = accounts.added_to(self.ranking.table)
            self._latest["table"] = with_reviews(table, accounts.annotations.reviews, self.corpus)
        return cast("pd.DataFrame", self._latest["table"])

    @property
    def corpus(self) -> Corpus:
        return self.analysis.corpus

    @property
    def settings(self) -> dict[str, Any]:
        return (
            {"searched": not self.analysis.targets} | self.analysis.settings | {"threshold": self.threshold}
        )

    @property
    def title(self) -> str:
        first, *between, last = self.corpus.periods
        if self.name or not between:
            return self.name or f"{first} against {last}"
        return (
            f"{len(between) + 2} groups by {self.corpus.group_by}"
            if self.corpus.group_by
            else f"{first} to {last}"
        )

    @property
    def notes(self) -> list[str]:
        return [*self.ranking.notes, *filter(None, [self.credit])]

    @property
    def accounts(self) -> Accounts:
        """The words' senses, with all that any process has stored or read by now."""
        files, folder = copies_of(self.annotations) if self.annotations else [], None
        if self.annotations:  # a result keeps its readings, and a project has a scratch folder for them
            is_saved = len(files) > 1
            folder = (
                self.annotations.parent / READ
                if is_saved
                else self.corpus.scratch / f"{READ}-{self.corpus.checksum}"
            )
        inventory = self.analysis.inventory
        said = {file: file.read_bytes() for file in files if file.exists()}
        found = len(inventory.found.senses), dict(inventory.definitions)
        state = folder, said, found, Readings(inventory.readings, folder).state
        if self._latest.get("state") != state:
            annotations = Annotations(self.annotations, self.corpus, self._finders)
            self._latest.clear()
            self._latest.update(state=state, accounts=Accounts(inventory, annotations, folder))
        return cast(Accounts, self._latest["accounts"])

    @cached_property
    def _latest(self) -> dict[str, Any]:
        return {}

    @cached_property
    def _finders(self) -> dict[str, Finder]:
        return {}


def why_unranked(found: Findings, ids: Ids) -> list[str]:
    """For each of these words, the sentence that says why the table would lack it."""
    if not found.settings["searched"]:
        return ["It is not among the chosen words."] * len(ids)
    reasons = found.analysis.search.why_left_out(found.corpus, ids)
    return [reason or "The model or the search's filters passed it over." for reason in reasons]

"""The data of a result. `lexshift.Result` adds the public methods, which only call functions of this."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from lexshift.change.run import Ids
from lexshift.change.threshold_names import parse_threshold
from lexshift.change.verdicts import is_glanced
from lexshift.corpus.corpus import Corpus
from lexshift.corpus.suggestions import id_of
from lexshift.engine.analysis import Analysis
from lexshift.engine.inspection import Inspection
from lexshift.engine.ranking import Ranking, rank
from lexshift.explain.evidence import explain_all
from lexshift.explain.explanation import Explanation
from lexshift.labels.finder import Finder
from lexshift.labels.stored import copies_of
from lexshift.outputs import Outputs, source_hashes

if TYPE_CHECKING:
    import pandas as pd


@dataclass(repr=False, eq=False)
class Findings:
    """An analysis, and the threshold that decides on it.

    Attributes
    ----------
    name, credit : the corpus's name if it has one, and whose text it is.
    annotations : the file of the user's labels, once the result is stored.
    stored_ranking : the ranking, if it need not be worked out.
    sources : the `source_hashes` of the files that it was made from, which no output may replace.
    """

    analysis: Analysis
    threshold: str
    name: str = ""
    credit: str = ""
    annotations: Path | None = None
    stored_ranking: Ranking | None = None
    sources: Sequence[str] = ()

    @cached_property
    def ranking(self) -> Ranking:
        return self.stored_ranking or rank(self.analysis, parse_threshold(self.threshold))

    def outputs(self, overwrite: bool, *inputs: object) -> Outputs:
        """The rule for files that are written from this result, and from these further inputs."""
        labels = copies_of(self.annotations) if self.annotations else []
        return Outputs(overwrite, [*self.sources, *source_hashes([*labels, *inputs])])

    @property
    def table(self) -> "pd.DataFrame":
        return self.ranking.table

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
    def inspection(self) -> Inspection:
        return Inspection(self.analysis.inventory, self.annotations, self._finders)

    @cached_property
    def _finders(self) -> dict[str, Finder]:
        return {}


def explanations(found: Findings, words: Sequence[str]) -> list[Explanation]:
    """The evidence for any words of the corpus, with their senses if those have been found.

    A word that a search only glanced at gets the full look now.
    """
    ids = np.array([id_of(found.corpus, word) for word in words], np.int64)
    glanced = set(found.table.word[is_glanced(found.table)])
    found.analysis.inventory.find(
        found.corpus.words[word] for word in ids if found.corpus.words[word] in glanced
    )
    explained = explain_all(found.corpus, found.analysis.spaces, found.table, ids)
    return [
        replace(
            e,
            notes=[*found.corpus.spelling_notes(word), *[reason] * (not e.row), *e.notes],
            senses=found.analysis.inventory.get(word.strip()),
        )
        for word, e, reason in zip(words, explained, why_unranked(found, ids), strict=True)
    ]


def why_unranked(found: Findings, ids: Ids) -> list[str]:
    """For each of these words, the sentence that says why the table would lack it."""
    if not found.settings["searched"]:
        return ["It is not among the chosen words."] * len(ids)
    reasons = found.analysis.search.why_left_out(found.corpus, ids)
    return [reason or "The model or the search's filters passed it over." for reason in reasons]

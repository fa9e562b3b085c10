"""What a word's labels show: shares by period, whether those differ, agreement, and gold."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Self

import numpy as np

from lexshift.corpus.splits import Split
from lexshift.corpus.uses import Uses
from lexshift.datasets.usage_gold import gold_of_senses
from lexshift.errors import InputError, counted, listed, printable, warn
from lexshift.files import write_text
from lexshift.labels.agreement import NONE, UNDECIDED, Agreement, agreements, difference, majority, of_senses
from lexshift.labels.store import LABEL
from lexshift.senses.accounts import Accounts, among
from lexshift.senses.classifier import Guesses
from lexshift.senses.senses import Name, Sense, Senses
from lexshift.views.sheets import sheet

if TYPE_CHECKING:
    import pandas as pd

_FEWEST_FOR_GOLD = 5


@dataclass(frozen=True, repr=False)
class Summary:
    """One word's labels. Print it to read it.

    Attributes
    ----------
    senses : the labelled uses, with their labels as senses.
    table : a DataFrame with `label`, `period`, `uses`, `labelled`, `share` and its 95% `low` and `high`.
    p : the chance of shares that differ as much between the periods, if the period made no difference.
    agreement : for each pair of columns, the `uses` that both label, the share labelled the `same`, `kappa`.
    ari, compared : the adjusted Rand index with the model's senses, and the uses that it rests on.
    binary, graded : gold for the first period against the last; None if either has under five labels.
    undecided, elsewhere : uses left out, as their labels are tied or `?`, and as this corpus lacks them.
    """

    word: str
    senses: Senses
    p: float
    by_document: bool
    agreement: list[Agreement]
    ari: float
    compared: int
    binary: int | None
    graded: float | None
    undecided: int
    elsewhere: int

    @classmethod
    def of(cls, accounts: Accounts, word: str) -> Self | None:
        """None if the word has no labels."""
        if not (columns := accounts.annotations.labels_of(word)):
            return None
        from sklearn.metrics import adjusted_rand_score  # a second, which most words' views are spared

        finder, corpus = accounts.annotations.finder(word), accounts.corpus
        ids = {use for column in of_senses(columns).values() for use in column}
        found = {at: majority(use, columns) for at, use in enumerate(finder.ids) if use in ids}
        labels = {at: label for at, label in found.items() if label}
        labelled = finder.concordance.select(np.array(list(labels), np.int64))
        names = {at: Name(at, own, own) for at, own in enumerate(sorted(set(labels.values()) - {NONE}), 1)}
        known = {name.key: at for at, name in names.items()}
        numbers = np.array([known.get(label, 0) for label in labels.values()], np.int64)
        sure, split = (
            Guesses(numbers, np.ones(len(numbers)), np.ones(len(numbers))),
            Split(1, len(corpus.periods)),
        )
        senses = Senses(corpus, word, "labels", labelled.uses, numbers, names, sure, numbers, "", split)
        pairs = [
            pair for pair in zip(numbers, _models(accounts, word, labelled.uses), strict=False) if pair[1] > 0
        ]
        binary = graded = None
        if min(senses.sampled[0], senses.sampled[-1]) >= _FEWEST_FOR_GOLD:
            binary, graded = gold_of_senses(
                *({s.key: s.counts[end] for s in senses.parts} for end in (0, -1))
            )
        return cls(
            word,
            senses,
            *difference(list(zip(labelled, labels.values(), strict=True))),
            agreement=list(agreements(columns, [finder.ids[at] for at in found])),
            ari=float(adjusted_rand_score(*zip(*pairs, strict=True))) if len(pairs) > 1 else np.nan,
            compared=len(pairs),
            binary=binary,
            graded=graded,
            undecided=len(found) - len(labels),
            elsewhere=len(ids) - len(found),
        )

    @property
    def table(self) -> "pd.DataFrame":
        import pandas as pd

        periods, totals = self.senses.periods, self.senses.sampled
        rows = [
            (part.label, *row)
            for part in self._commonest_first
            for row in zip(periods, part.counts, totals, part.shares, part.low, part.high, strict=True)
        ]
        return pd.DataFrame(rows, columns=["label", "period", "uses", "labelled", "share", "low", "high"])

    @property
    def findings(self) -> Iterator[str]:
        """All but the shares, as sentences."""
        yield "The shares hold for the periods only if these uses are random, as doubtful ones are not."
        if np.isfinite(self.p):
            verdict = "differ beyond chance" if self.p <= 0.05 else "do not differ beyond chance"
            shuffled = "whole documents" if self.by_document else "single uses, as the documents are too few"
            yield f"The shares {verdict} (p = {max(self.p, 1e-4):.2g}, by shuffling {shuffled})."
        for first, second, uses, same, kappa in self.agreement:
            beyond = f" (Cohen’s kappa {kappa:.2f})" if np.isfinite(kappa) else ""
            pair = f"{_annotator(first)} and {_annotator(second)}"
            yield f"{pair} agree on {same:.0%} of {counted(uses, 'use')}{beyond}."
        if np.isfinite(self.ari):
            yield (
                f"Against the model’s senses, on {counted(self.compared, 'use')}, the adjusted Rand index is "
                f"{self.ari:.2f} (1 is the same division, 0 is chance)."
            )
        if self.undecided:
            yield f"Left out: {counted(self.undecided, 'use')} whose labels are tied or {UNDECIDED!r}."
        if self.elsewhere:
            yield f"Kept, but unused: labels of {counted(self.elsewhere, 'use')} not in this corpus."

    def __repr__(self) -> str:
        parts, totals = self._commonest_first, self.senses.sampled
        lines = [f"{self.word}: your labels of {counted(sum(totals), 'use')}, with 95% intervals"]
        width = max((len(part.label) for part in parts), default=0)
        for at, (period, total) in enumerate(zip(self.senses.periods, totals, strict=True)):
            lines += [f"  {period}"] * bool(total)
            for part in parts if total else ():
                interval = f"({part.low[at]:.0%} to {part.high[at]:.0%})"
                count = f"{part.counts[at]:>{len(str(total))}} of {total}"
                lines.append(f"    {part.label:{width}}  {count}  {part.shares[at]:4.0%}  {interval}")
        return "\n".join(map(printable, [*lines, *self.findings]))

    @property
    def _commonest_first(self) -> list[Sense]:
        return sorted(self.senses.parts, key=lambda part: (-sum(part.counts), part.label))


def summaries(accounts: Accounts, words: Sequence[str] | None) -> dict[str, Summary]:
    """Those of these words, or else of all that have labels."""
    words = words or accounts.annotations.labelled_words
    if not (found := {word: own for word in words if (own := Summary.of(accounts, word))}):
        raise InputError(
            f"{accounts.annotations.path} has no labels of this corpus's words. Write a sheet with "
            "`lexshift uses WORD --sample 50 --blind --out sheet.xlsx`, label it, and give it to "
            "`lexshift annotate`."
        )
    return found


def write_gold(summaries: Mapping[str, Summary], path: Path) -> None:
    """A table for a card's `targets`, `binary` and `graded`."""
    import pandas as pd

    if path.suffix.lower() != ".tsv":
        raise InputError(f"The gold cannot be written to {path}. Give it a .tsv file of its own.")
    rows = [(word, own.binary, own.graded) for word, own in summaries.items() if own.binary is not None]
    lacking = [word for word, own in summaries.items() if own.binary is None]
    reason = f"Gold needs {_FEWEST_FOR_GOLD} labelled uses in both the first and the last period"
    if not rows:
        raise InputError(f"{reason}, and no word has them. Label more uses.")
    if lacking:
        warn(f"{reason}, so these words have none: {listed(lacking)}.")
    write_text(path, sheet(pd.DataFrame(rows, columns=["word", "binary", "graded"]), for_spreadsheets=False))


def _annotator(column: str) -> str:
    """A person's name, or else that of their column."""
    return (
        name.capitalize()
        if (name := column.removeprefix(f"{LABEL}_")).isalpha() and name != column
        else column
    )


def _models(accounts: Accounts, word: str, uses: Uses) -> list[int]:
    """The model's sense of each of these uses, or 0; none if it has not found the word's senses."""
    if not accounts.inventory.get(word):
        return []
    try:
        senses = accounts.by_model(word, among(uses))
    except InputError as error:  # the labels stand without the encoder
        warn(f"The labels of {word!r} are compared only on the uses that the model has read. {error}")
        senses = accounts.by_model(word)
    return list(np.append(senses.numbers, 0)[senses.rows_of(uses)].tolist())

"""What a word's labels show: shares by period, whether those differ, agreement, and gold."""

import warnings
from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import combinations, islice
from typing import TYPE_CHECKING, NamedTuple, Self

import numpy as np

from lexshift.corpus.concordance import Concordance
from lexshift.corpus.corpus import Corpus
from lexshift.corpus.uses import Uses
from lexshift.corpus.wording import Use
from lexshift.datasets.usage_gold import gold_of_senses
from lexshift.errors import counted, printable
from lexshift.labels.shares import Shares
from lexshift.labels.stored import Columns

if TYPE_CHECKING:
    import pandas as pd

UNDECIDED = "?"
SHUFFLES = 9999
_FEWEST_DOCUMENTS = 5  # in each period, for documents to be shuffled whole
FEWEST_FOR_GOLD = 5


class Agreement(NamedTuple):
    """Two columns on the `uses` that both label: the share with the `same` label, and Cohen's kappa."""

    first: str
    second: str
    uses: int
    same: float
    kappa: float


@dataclass(frozen=True, repr=False)
class Summary:
    """One word's labels. Print it to read it.

    Attributes
    ----------
    table : a DataFrame with `label`, `period`, `uses`, `labelled`, `share` and its 95% `low` and `high`.
    p : the chance of shares that differ as much between the periods, if the period made no difference.
    agreement : for each pair of columns, the `uses` that both label, the share labelled the `same`, `kappa`.
    ari, compared : the adjusted Rand index with the model's senses, and the uses that it rests on.
    binary, graded : gold for the first period against the last; None if either has under five labels.
    undecided, elsewhere : uses left out, as their labels are tied or `?`, and as this corpus lacks them.
    """

    word: str
    shares: Shares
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
    def of(
        cls, corpus: Corpus, word: str, columns: Columns, senses_of: Callable[[Uses], Sequence[str]]
    ) -> Self:
        """`senses_of` gives the model's sense of each use, or ''."""
        from sklearn.metrics import adjusted_rand_score

        ids = {use for column in columns.values() for use in column}
        concordance = Concordance.of(corpus, word)
        places = list(islice((index for index, use in enumerate(concordance) if use.id in ids), len(ids)))
        uses = list(concordance := concordance.select(np.array(places, np.int64)))
        labels = [majority(use.id, columns) for use in uses]
        labelled = [(use, label) for use, label in zip(uses, labels, strict=True) if label]
        shares = Shares.of_labels(corpus.periods, labelled)
        pairs = list(filter(all, zip(labels, senses_of(concordance.uses), strict=True)))
        binary = graded = None
        if min(shares.totals[0], shares.totals[-1]) >= FEWEST_FOR_GOLD:
            binary, graded = gold_of_senses(
                *({p.name: p.counts[end] for p in shares.parts} for end in (0, -1))
            )
        return cls(
            word,
            shares,
            *difference(labelled),
            agreement=list(_agreements(columns, [use.id for use in uses])),
            ari=float(adjusted_rand_score(*zip(*pairs, strict=True))) if len(pairs) > 1 else np.nan,
            compared=len(pairs),
            binary=binary,
            graded=graded,
            undecided=len(uses) - len(labelled),
            elsewhere=len(ids) - len(uses),
        )

    @property
    def table(self) -> "pd.DataFrame":
        import pandas as pd

        periods, totals = self.shares.periods, self.shares.totals
        rows = [
            (part.name, *row)
            for part in self.shares.parts
            for row in zip(periods, part.counts, totals, part.shares, part.low, part.high, strict=True)
        ]
        return pd.DataFrame(rows, columns=["label", "period", "uses", "labelled", "share", "low", "high"])

    @property
    def findings(self) -> Iterator[str]:
        """All but the shares, as sentences."""
        if np.isfinite(self.p):
            verdict = "differ beyond chance" if self.p <= 0.05 else "do not differ beyond chance"
            shuffled = "whole documents" if self.by_document else "single uses, as the documents are too few"
            yield f"The shares {verdict} (p = {max(self.p, 1e-4):.2g}, by shuffling {shuffled})."
        for first, second, uses, same, kappa in self.agreement:
            beyond = f" (Cohen’s kappa {kappa:.2f})" if np.isfinite(kappa) else ""
            yield f"{first} and {second} agree on {same:.0%} of {counted(uses, 'use')}{beyond}."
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
        lines = [f"{self.word}: your labels of {counted(sum(self.shares.totals), 'use')}, with 95% intervals"]
        width = max((len(part.name) for part in self.shares.parts), default=0)
        for at, (period, total) in enumerate(zip(self.shares.periods, self.shares.totals, strict=True)):
            lines += [f"  {period}"] * bool(total)
            for part in self.shares.parts if total else ():
                interval = f"({part.low[at]:.0%} to {part.high[at]:.0%})"
                count = f"{part.counts[at]:>{len(str(total))}} of {total}"
                lines.append(f"    {part.name:{width}}  {count}  {part.shares[at]:4.0%}  {interval}")
        return "\n".join(map(printable, [*lines, *self.findings]))


def difference(labelled: Sequence[tuple[Use, str]]) -> tuple[float, bool]:
    """The p-value of chi-squared under shuffled periods, and whether documents were shuffled whole.

    A document's uses tend to share a sense, so they are not independent evidence.
    """
    documents = {(use.period, use.document, use.date) for use, _ in labelled}
    per_period = Counter(period for period, _, _ in documents)
    if len(per_period) < 2:
        return np.nan, False
    by_document = min(per_period.values()) >= _FEWEST_DOCUMENTS
    keys = [(use.period, *((use.document, use.date) if by_document else (use.id,))) for use, _ in labelled]
    units = {key: index for index, key in enumerate(dict.fromkeys(keys))}
    senses = np.unique([label for _, label in labelled], return_inverse=True)[1]
    counts = np.zeros((len(units), senses.max() + 1))
    np.add.at(counts, (np.array([units[key] for key in keys]), senses), 1)
    periods = np.unique([key[0] for key in units], return_inverse=True)[1]

    orders = np.tile(periods.astype(np.int16), (1 + SHUFFLES, 1))
    orders[1:] = np.random.default_rng(0).permuted(orders[1:], axis=1)
    chi_squared = np.zeros(len(orders))
    for period in range(len(per_period)):
        seen = (orders == period) @ counts
        expected = seen.sum(axis=1, keepdims=True) * counts.sum(axis=0) / counts.sum()
        chi_squared += ((seen - expected) ** 2 / expected).sum(axis=1)
    return float(np.mean(chi_squared >= chi_squared[0] - 1e-9)), by_document


def majority(use: str, columns: Columns) -> str:
    """The label that most columns give; '' for a tie."""
    votes = Counter(column[use] for column in columns.values() if column.get(use, UNDECIDED) != UNDECIDED)
    (label, most), (_, second) = [*votes.most_common(2), ("", 0), ("", 0)][:2]
    return label if most > second else ""


def _agreements(columns: Mapping[str, Mapping[str, str]], ids: Sequence[str]) -> Iterator[Agreement]:
    from sklearn.metrics import cohen_kappa_score

    for first, second in combinations(sorted(columns), 2):
        pairs = [(columns[first].get(use, UNDECIDED), columns[second].get(use, UNDECIDED)) for use in ids]
        if pairs := [pair for pair in pairs if UNDECIDED not in pair]:
            with warnings.catch_warnings(action="ignore"):  # with one label throughout, kappa is NaN
                kappa = float(cohen_kappa_score(*zip(*pairs, strict=True)))
            yield Agreement(first, second, len(pairs), float(np.mean([a == b for a, b in pairs])), kappa)

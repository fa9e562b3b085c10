"""Whose documents had a sense first, against how much they spoke."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

import numpy as np

from lexshift.corpus.concordance import document_years
from lexshift.corpus.corpus import Corpus
from lexshift.corpus.where import value_key
from lexshift.explain.timeline import Series
from lexshift.readers.dates import span
from lexshift.senses.attestation import Attestation
from lexshift.senses.senses import Senses

if TYPE_CHECKING:
    import pandas as pd

_EARLY_SHARE, _FEWEST_EARLY = 0.2, 10
_FEWEST_TO_LEAD, _CLEAR_LEAD, _LEVEL = 3, 3, 0.05


def document_values(corpus: Corpus, column: str) -> list[list[str]]:
    """Each period's documents' values. Those that differ only in case or spacing get one spelling."""
    spellings: dict[str, str] = {}
    periods = (corpus.whole.metadata(period, column) for period in range(len(corpus.periods)))
    return [[spellings.setdefault(value_key(value), value) for value in own] for own in periods]


def leaders(senses: Senses, number: int, attested: Attestation, by: str) -> "pd.DataFrame":
    """A row for each value that uses the sense, with those that lead first.

    A document counts once, however often it has the sense. The early ones are those from its first sure use
    until it took hold, but at most the first fifth, with all others of their last year. `expected` is how
    many of them a value would have by the number and the length of its documents of those years. `lead` is
    the signed root of the log-likelihood ratio between the two.
    """
    import pandas as pd
    from scipy.special import ndtri, rel_entr

    text = _documents(senses, number, by)
    is_dated = text.year[text.uses > 0].notna().all()
    text["time"] = text.year if is_dated else text.period

    def time_of(period: int, document: int) -> float:
        return float(document_years(senses.corpus.whole, period)[document] if is_dated else period)

    start, end = (
        time_of(*next(own.places())[:2]) for own in (attested.sure, attested.took_hold or attested.sure)
    )
    having = text[(text.uses > 0) & (text.time >= start)].sort_values("time", kind="stable")
    early = min((having.time < end).sum() or len(having), int(_EARLY_SHARE * len(having)))
    then = text[text.time.between(start, having.time[: max(_FEWEST_EARLY, early)].max())]
    then = then.assign(has_it=then.uses > 0, chance=_chances(then.tokens.to_numpy(), (then.uses > 0).sum()))
    table = having.groupby("value").agg(first=("time", "first"), uses=("uses", "sum"))
    sums = then.groupby("value").agg(
        early_documents=("has_it", "sum"),
        early_uses=("uses", "sum"),
        expected=("chance", "sum"),
        n=("uses", "size"),
    )
    table = table.join(sums.reindex(table.index, fill_value=0)).drop(index="", errors="ignore")
    seen, expected, n = table.early_documents, table.expected, table.n
    deviance = 2 * (rel_entr(seen, expected) + rel_entr(n - seen, (n - expected).clip(lower=1e-9)))
    lead = np.sign(seen - expected) * np.sqrt(deviance.clip(lower=0))
    table = table.assign(
        first=[span(int(at), int(at)) if is_dated else senses.periods[int(at)] for at in table["first"]],
        lead=lead,
        led=(seen >= _FEWEST_TO_LEAD) & (lead >= max(_CLEAR_LEAD, -ndtri(_LEVEL / max(1, len(sums))))),
        per_million=1e6 * table.uses / text.groupby("value").tokens.sum(),
    ).astype({"led": int})
    columns = ["first", "early_documents", "early_uses", "expected", "lead", "led", "uses", "per_million"]
    return pd.DataFrame(table.sort_values(["lead", "uses"], ascending=False, kind="stable")[columns])


def rates_by_period(senses: Senses, number: int, by: str, named: Sequence[str]) -> dict[str, Series]:
    """The sense's uses per million words of each of these values and of all others, with intervals."""
    from scipy.special import gammaincinv

    text, size, lines = _documents(senses, number, by), len(senses.periods), {}
    for name, own in [
        *((value, text.value == value) for value in named),
        ("all others", ~text.value.isin(named)),
    ]:
        counts, tokens = (np.bincount(text.period, values * own, size) for values in (text.uses, text.tokens))
        scale = 1e6 / np.where(tokens > 0, tokens, np.nan)
        low, high = (
            np.where(counts > 0, gammaincinv(np.maximum(counts, 1), 0.025), 0),
            gammaincinv(counts + 1, 0.975),
        )
        lines[name] = Series(counts * scale, low * scale, high * scale, counts.astype(np.int64))
    return lines


def _documents(senses: Senses, number: int, by: str) -> "pd.DataFrame":
    """Each document that counts, with its `value`, `period`, `year`, `tokens` and `uses` of the sense."""
    import pandas as pd

    corpus, members, tables = (
        senses.corpus,
        senses.uses.select(senses.is_counted & (senses.numbers == number)),
        [],
    )
    for period, values in enumerate(document_values(corpus, by)):
        size = len(tokens := corpus.document_sizes(period))
        uses = np.bincount(members.documents[members.periods == period], minlength=size)
        columns = {
            "value": values[:size],
            "year": document_years(corpus, period),
            "tokens": tokens,
            "uses": uses,
        }
        tables.append(pd.DataFrame(columns).assign(period=period))
    return pd.concat(tables, ignore_index=True)


def _chances(tokens: np.ndarray, found: int) -> np.ndarray:
    """Each document's chance to have the sense, at the one rate at which so many of them would."""
    from scipy.optimize import brentq

    if not 0 < found < np.count_nonzero(tokens):
        return (tokens > 0) * float(found > 0)
    log_rate = brentq(lambda x: -np.expm1(-np.exp(x) * tokens).sum() - found, -40, 5)
    return np.asarray(-np.expm1(-np.exp(log_rate) * tokens))

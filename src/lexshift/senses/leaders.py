"""Who used a sense first and most, against how much they spoke."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

import numpy as np

from lexshift.corpus.concordance import document_years
from lexshift.explain.timeline import Series
from lexshift.senses.attestation import date_of
from lexshift.senses.sensed import Sensed
from lexshift.senses.shares import document_values, heading, values_of

if TYPE_CHECKING:
    import pandas as pd

    from lexshift.senses.attestation import Attestation

_EARLY_SHARE, _FEWEST_EARLY = 0.2, 10


def spoken(sensed: Sensed, by: str) -> "pd.DataFrame":
    """Each document's `value`, `period`, `year` and `tokens`."""
    import pandas as pd

    corpus, values = sensed.corpus.whole, document_values(sensed.uses, by)
    return pd.concat(
        pd.DataFrame(
            {
                "value": own,
                "period": period,
                "year": document_years(corpus, period),
                "tokens": corpus.document_sizes(period),
            }
        )
        for period, own in enumerate(values)
    )


def leaders(sensed: Sensed, sense: int, attested: "Attestation", by: str) -> "pd.DataFrame":
    """A row for each value that uses the sense, with those that lead first.

    The early uses are those until the sense took hold, but at most its first fifth, with all others of their
    last year. `expected` is what a value would have of them by its share of the text of those years, and
    `lead` the signed root of the log-likelihood ratio between the two, which chance keeps under 2 or 3.
    """
    import pandas as pd
    from scipy.special import xlogy

    order = sensed.in_time
    rows = order[np.flatnonzero(order == attested.sure[0])[0] :]
    rows = rows[sensed.senses[rows] == sense]
    text, clock = spoken(sensed, by), "year" if np.isfinite(sensed.years[rows]).all() else "period"
    times = (sensed.years if clock == "year" else sensed.uses.periods)[rows]
    early = min(attested.early_uses or len(rows), int(_EARLY_SHARE * len(rows)))
    until = times[min(len(rows), max(_FEWEST_EARLY, early)) - 1]
    uses = pd.DataFrame(
        {"value": values_of(sensed.uses.select(rows), by), "row": rows, "early": times <= until}
    )
    table = uses.groupby("value").agg(row=("row", "first"), uses=("row", "size"), early_uses=("early", "sum"))
    then = text[text[clock].between(times[0], until)].groupby("value").tokens.sum()
    seen, expected = table.early_uses, (uses.early.sum() * then / then.sum()).reindex(table.index).fillna(0)
    deviance = 2 * (xlogy(seen, seen / expected.clip(lower=1e-9)) - seen + expected)
    table = table.assign(
        first=[date_of(sensed, row) for row in table.row],
        expected=expected,
        lead=np.sign(seen - expected) * np.sqrt(deviance.clip(lower=0)),
        per_million=1e6 * table.uses / text.groupby("value").tokens.sum(),
    )
    table = table.drop(index="", errors="ignore").sort_values(
        ["lead", "uses"], ascending=False, kind="stable"
    )
    columns = ["first", "early_uses", "expected", "lead", "uses", "per_million"]
    return table[columns].rename_axis(heading(sensed, by)).reset_index()


def rates_by_period(sensed: Sensed, sense: int, by: str, named: Sequence[str]) -> dict[str, Series]:
    """The sense's uses per million words of each of these values and of all others, with intervals."""
    from scipy.special import gammaincinv

    uses, text, size = (
        sensed.uses.select(sensed.senses == sense),
        spoken(sensed, by),
        len(sensed.corpus.periods),
    )
    values, lines = np.array(values_of(uses, by)), {}
    for name, own in [
        *((value, [value]) for value in named),
        ("all others", text.value[~text.value.isin(named)]),
    ]:
        counts = np.bincount(uses.periods[np.isin(values, own)], minlength=size)
        tokens = np.bincount(text.period, text.tokens * text.value.isin(own), size)
        scale = 1e6 / np.where(tokens > 0, tokens, np.nan)
        low = np.where(counts > 0, gammaincinv(np.maximum(counts, 1), 0.025), 0)
        lines[name] = Series(counts * scale, low * scale, gammaincinv(counts + 1, 0.975) * scale, counts)
    return lines

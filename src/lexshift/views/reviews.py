"""What a reader's reviews come to: how many of the calls were real, and those as a table for an article."""

from typing import TYPE_CHECKING

from lexshift.engine.findings import Findings
from lexshift.errors import counted
from lexshift.views.senses import finding, headline, how_many

if TYPE_CHECKING:
    import pandas as pd

_OF_A_SENSE = ("sense", "shares", "example", "source")


def tally(found: Findings) -> str:
    """A sentence on the calls that have been reviewed, or '' if none has."""
    calls = found.table[found.table.changed == 1]
    marks = [mark for mark in calls.get("review", ()) if mark]
    if not marks:
        return ""
    real = marks.count("real")
    others = [f"{mark}: {marks.count(mark):,}" for mark in sorted(set(marks) - {"real"})]
    return (
        f"Of {counted(len(calls), 'call')}, {len(marks):,} {'has' if len(marks) == 1 else 'have'} been "
        f"reviewed, and {real:,} of those ({real / len(marks):.0%}) {'is' if real == 1 else 'are'} real"
        + (f" ({', '.join(others)})." if others else ".")
    )


def accepted(found: Findings) -> "pd.DataFrame":
    """A row for each word that was marked as a real change, with the senses that fell and rose."""
    import pandas as pd

    table, rows = found.table, []
    for row in table[table.review == "real"].to_dict("records") if "review" in table else ():
        rows.append(
            cells := {"word": row["word"], "compared": ", ".join(found.corpus.periods), "note": row["note"]}
        )
        if senses := found.accounts.get(row["word"]):
            whose = ", in senses learnt from a reader" * (senses.source == "learnt")
            cells |= {"change": headline(senses), "counted_from": how_many(senses) + whose}
            for told in finding(senses):
                side = "later" if told.is_later else "earlier"
                own = told.name, told.shares, told.example.text, told.example.source
                cells |= {f"{side}_{name}": cell for name, cell in zip(_OF_A_SENSE, own, strict=True)}
    of_senses = (f"{side}_{name}" for side in ("earlier", "later") for name in _OF_A_SENSE)
    columns = ["word", "compared", "change", *of_senses, "counted_from", "note"]
    return pd.DataFrame(rows, columns=columns, dtype=object).fillna("").astype("str")


def accepted_for_print(found: Findings) -> "pd.DataFrame":
    """`accepted` with a row for each sense, which fits the width of a page."""
    import pandas as pd

    rows = [
        (row["word"], name, f"{shares}, from {row['counted_from']}", f"{example} ({source})")
        if name
        else (row["word"], row["change"], "", "")
        for row in accepted(found).to_dict("records")
        for side in ("earlier", "later")
        for name, shares, example, source in [[row[f"{side}_{part}"] for part in _OF_A_SENSE]]
        if name or (side == "later" and not row["earlier_sense"])
    ]
    periods = found.corpus.periods  # among more, each share names its own
    shares = f"share in {' and '.join(periods)}" if len(periods) == 2 else "share of the uses"
    return pd.DataFrame(rows, columns=["word", "sense", shares, "example"], dtype="str")

"""Saved results of the versions 1 and 2.

Version 1 kept no runs. Version 2 had two verdicts for many periods, of which its `anywhere_` columns were
the one that people were shown. No stored value is dropped: a column that today's tables lack keeps its name.
"""

from typing import Any

Columns = dict[str, Any]

_NOT_IN_VERSION_1: dict[str, Any] = {
    "runs": 0,
    "targets": [],
    "search": {},
    "scores_dictionary": True,
    "method": "",
}
_OF_THE_ENDS = ("similarity", "score", "changed", "score_std", "changed_share", "chance_p", "chance_q")
_SHOWN = {
    "anywhere_score": "score",
    "anywhere_changed": "changed",
    "anywhere_period": "change_period",
    "anywhere_earliest": "change_earliest",
    "anywhere_latest": "change_latest",
    "anywhere_chance_q": "chance_q",
}


def upgraded(
    version: int, facts: dict[str, Any], table: Columns, periods: int
) -> tuple[dict[str, Any], Columns]:
    """A result's facts and its table's columns, as the current version has them."""
    if version >= 3:
        return facts, table
    rule = f"the threshold {facts['settings']['threshold']} of lexshift 0.1 called it so"
    facts = _NOT_IN_VERSION_1 | facts | {"rule": rule, "is_calibrated": "q" in table, "credit": ""}
    facts["across_splits"] = periods == 2 or "anywhere_score" in table
    if "anywhere_score" in table:
        ends = {f"ends_{name}": table.pop(name) for name in (*_OF_THE_ENDS, "change_period") if name in table}
        shown = {name: table.pop(former) for former, name in _SHOWN.items()}
        # The stored cuts are on the scale of the ends' scores.
        return facts | {"cuts": {}}, {"word": table.pop("word")} | shown | table | ends
    if periods > 2:
        facts["notes"].append(
            "This result is of lexshift 0.1, and compares only the first period with the last."
        )
    return facts, table

"""What a figure of words over time shows: its panels, and the numbers of their lines."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache

import numpy as np
import pandas as pd

from lexshift.corpus.concordance import Concordance
from lexshift.engine.findings import Findings
from lexshift.errors import InputError, listed, unknown, warn
from lexshift.explain import timeline
from lexshift.explain.evidence import rows_of
from lexshift.explain.timeline import Series
from lexshift.senses.leaders import rates_by_period
from lexshift.senses.senses import Senses
from lexshift.views.history import History
from lexshift.views.senses import how_many
from lexshift.views.style import COLOURS
from lexshift.views.summary import Summary

Histories = Callable[[str], History]

USUAL_PANELS = ("senses", "labels", "lean", "frequency", "similarity")
PANELS = (*USUAL_PANELS, "leaders", "breadth", "valence")
_MOST_LINES, _MOST_NAMED = len(COLOURS), 4
_FEW_OF_NONE = 0.05
_INTERVALS = "Bars are 95% intervals."


@dataclass(frozen=True)
class Panel:
    """`lines` are by their names in the legend. `note` explains the ranges, under the figure.

    `looks` are the lines' places among the colours, if those are not in order.
    """

    kind: str
    title: str
    lines: dict[str, Series]
    note: str
    looks: Sequence[int] = ()


def panels(result: Findings, words: Sequence[str], show: Sequence[str], history: Histories) -> list[Panel]:
    for kind in show:
        if kind not in PANELS:
            raise unknown("panel", kind, PANELS)
    found = {each.word: each for each in (Concordance.of(result.corpus, word) for word in words)}
    if not 0 < len(found) <= _MOST_LINES:
        raise InputError(f"A figure shows 1 to {_MOST_LINES} words, not {len(found)}. Make several figures.")
    history, drawn = cache(history), list[Panel]()
    for word in found:
        drawn += _of_senses(result, word, show, history)
    drawn += [*_of_tone(list(found), show, history), *_of_words(result, found, show or USUAL_PANELS)]
    if lacking := [kind for kind in show if kind not in {panel.kind for panel in drawn}]:
        remedies = {
            "leaders": "That needs a sense that came after the corpus begins.",
            "valence": "That needs English text, or --norms.",
            "labels": "Label some uses, and take them back with `lexshift annotate`.",
            "lean": "That needs three periods, and a single word with five uses on both sides of a date.",
            "similarity": "That needs a single word with five uses, and a vector of its own, in two periods.",
        }
        raise InputError(f"This result has no {lacking[0]} of {listed(list(found))}. {remedies[lacking[0]]}")
    return drawn


def _of_senses(result: Findings, word: str, show: Sequence[str], history: Histories) -> Iterator[Panel]:
    if "senses" in show or (not show and result.accounts.get(word)):
        senses = history(word).senses
        source = "learnt from your labels" if senses.source == "learnt" else "by the model"
        yield _of_shares("senses", f"Senses of “{word}”, {source}, in {how_many(senses)}", senses)
    if "labels" in (show or USUAL_PANELS) and (own := Summary.of(result.accounts, word)) and own.senses.parts:
        yield _of_shares("labels", f"Senses of “{word}”, as labelled", own.senses)
    if "leaders" in show and len((told := history(word)).leaders) and told.by:
        for number in (number for number, attested in told.attestations.items() if attested.took_hold):
            lines = rates_by_period(
                told.senses, number, told.by, told.leading[number].index[:_MOST_NAMED].tolist()
            )
            title = f"Who led “{word}” as {told.senses.names[number].label}: uses per million words"
            yield Panel("leaders", title, lines, _INTERVALS)


def _of_tone(words: list[str], show: Sequence[str], history: Histories) -> Iterator[Panel]:
    titles = {"breadth": "How varied the uses are", "valence": "How pleasant the contexts are"}
    for kind in (kind for kind in titles if kind in show):
        if lines := {word: own.series for word in words if (own := history(word).trends.get(kind))}:
            yield Panel(kind, f"{titles[kind]}, above those of ordinary words", lines, _INTERVALS)


def _of_words(result: Findings, words: dict[str, Concordance], show: Sequence[str]) -> Iterator[Panel]:
    corpus = result.corpus
    if "frequency" in show:
        lines = {word: timeline.frequency(corpus, concordance.uses) for word, concordance in words.items()}
        yield Panel("frequency", "Uses per million words", lines, _INTERVALS)
    ids = {word: found for word in words if (found := corpus.find(word)) is not None}
    if "lean" in show and len(corpus.periods) > 2:
        chosen = np.array(list(ids.values()), np.int64)
        leans = zip(
            ids,
            timeline.timelines(corpus, chosen, rows_of(corpus, result.ranking.table, chosen)[2]),
            strict=True,
        )
        if lines := {f"{word}, towards {own.side}": own.lean for word, own in leans if own}:
            yield Panel(
                "lean", "How far the documents lean to one side of the word’s split", lines, _INTERVALS
            )
    cosines = {
        w: timeline.similarity(corpus, result.analysis.spaces, ids[w]) for w in ids if "similarity" in show
    }
    if similar := {word: (own.from_start, corpus.periods[own.start]) for word, own in cosines.items() if own}:
        starts = {start for _, start in similar.values()}
        title = (
            f"Similarity to its use in {min(starts)}" if len(starts) == 1 else "Similarity to its first use"
        )
        lines = {w if len(starts) == 1 else f"{w}, to {start}": own for w, (own, start) in similar.items()}
        note = (
            "Pale bands hold 95% of the words with like counts: below its band, a word moved unusually far."
        )
        yield Panel("similarity", title, lines, note)


def numbers(panels: Sequence[Panel], periods: Sequence[str]) -> pd.DataFrame:
    rows = [
        (panel.title, name, period, uses, value, low, high)
        for panel in panels
        for name, line in panel.lines.items()
        for period, value, low, high, uses in zip(periods, *line, strict=True)
    ]
    return pd.DataFrame(rows, columns=["panel", "line", "period", "uses", "value", "low", "high"])


def _of_shares(kind: str, title: str, senses: Senses) -> Panel:
    """A sense keeps the look of its number, as on the page. A few uses of none need no line."""
    parts = [own for own in senses.parts if own.number or max(np.nan_to_num(own.shares)) >= _FEW_OF_NONE]
    if len(parts) > _MOST_LINES:
        warn(f"Only the {_MOST_LINES} commonest of {len(parts)} senses are drawn.")
        parts = sorted(parts, key=lambda own: -sum(own.counts))[:_MOST_LINES]
    lines = {
        own.caption: Series(
            np.array(own.shares), np.array(own.low), np.array(own.high), np.array(senses.sampled)
        )
        for own in parts
    }
    looks = [own.number - 1 for own in parts] if senses.size <= _MOST_LINES else []
    return Panel(kind, title, lines, _INTERVALS, looks)

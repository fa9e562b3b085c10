"""The geometry of the report's figures: x in percent and y in pixels, so text keeps its size on a phone."""

import textwrap
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import pairwise
from math import ceil, isfinite
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from lexshift.change.run import Floats
from lexshift.explain.explanation import Explanation
from lexshift.explain.timeline import FEW_USES
from lexshift.senses.senses import Name, Senses
from lexshift.views.senses import in_period

if TYPE_CHECKING:
    import pandas as pd

_LEAST_REACH = 0.3  # of the axis of leans, so that noise does not fill it
_MOST_TICKS, _TICK_CHARS, _LEGEND_CHARS = 24, 16, 40
_LEAST_LABELLED_PIXELS = 15


class Bar(NamedTuple):
    """`called` is the height of the part that stands for words that are called changed."""

    x: float
    width: float
    height: float
    label: str
    called: float = 0


class Tick(NamedTuple):
    at: float
    label: str


@dataclass(frozen=True)
class Histogram:
    bars: list[Bar]
    ticks: list[Tick]
    cuts: list[Tick]
    marks: list[tuple[Tick, bool]]


def histogram(
    scored: "pd.DataFrame", background: Floats, cuts: Mapping[str, float], height: int
) -> Histogram:
    """The scores of the table's rows. If there is a `background`, it makes the bars, and they are marks."""
    cuts = {name: cut for name, cut in cuts.items() if isfinite(cut)}
    values = background if len(background) else scored.score.to_numpy()
    is_called = np.zeros(len(values)) if len(background) else scored.changed.to_numpy()
    shown = np.concatenate([values, scored.score, list(cuts.values())])
    margin = np.ptp(shown) / 50 or 0.5
    low, high = shown.min() - margin, shown.max() + margin

    def x(value: float) -> float:
        return round(float(100 * (value - low) / (high - low)), 2)

    # The applied cut falls on an edge between two bars.
    step = (high - low) / np.clip(2 * len(values) ** 0.5, 8, 70)
    cut = next(iter(cuts.values()), high)
    bins, places, counts = np.unique(np.ceil((values - cut) / step), return_inverse=True, return_counts=True)
    bars = []
    for index, count, called in zip(bins, counts, np.bincount(places, is_called), strict=True):
        start, end = max(low, cut + (index - 1) * step), min(high, cut + index * step)
        tall, part = (round(max(1.5, height * n / counts.max()), 1) if n else 0 for n in (count, called))
        label = f"{start:.3g} to {end:.3g}: {count:,}" + f", of which {called:,.0f} called" * bool(called)
        bars.append(Bar(x(start), round(0.88 * (x(end) - x(start)), 2), tall, label, part))
    rows = scored.itertuples() if len(background) else ()
    return Histogram(
        bars,
        [Tick(x(value), f"{value:g}".replace("-", "−")) for value in _round_values(low, high)],
        [Tick(x(value), name) for name, value in cuts.items()],
        [(Tick(x(row.score), row.word), bool(row.changed)) for row in rows],
    )


class Dot(NamedTuple):
    """A period's lean, with the two ends of its interval."""

    x: float
    y: float
    top: float
    bottom: float
    label: str
    is_weak: bool
    period: int


@dataclass(frozen=True)
class TimelineChart:
    """`zero` is the y of no lean. `shaded` is the x and the width of the second side of the word's split."""

    periods: list[Tick]
    zero: float
    dots: list[Dot]
    line: list[tuple[Dot, Dot]]
    rates: list[Bar]
    shaded: tuple[float, float] | None


def timeline_chart(explanation: Explanation, top: int, bottom: int, rate_height: int) -> TimelineChart:
    usages, split, slot = explanation.periods, explanation.split, 100 / len(explanation.periods)
    xs = [round(slot * (period + 0.5), 2) for period in range(len(usages))]
    lean = np.array(explanation.timeline.lean[:3]) if explanation.timeline else np.empty((3, 0))
    reach = np.nanmax(np.abs(lean), initial=_LEAST_REACH)
    ys = np.round((top + bottom) / 2 - lean / reach * (bottom - top) / 2, 1).T.tolist()
    dots = [
        Dot(xs[t], y, high, low, f"{usages[t].period}: {lean[0, t]:.2f}", usages[t].count < FEW_USES, t)
        for t, (y, low, high) in enumerate(ys)
        if isfinite(y)
    ]
    most = max(usage.per_million for usage in usages) or 1
    return TimelineChart(
        _ticks(xs, [usage.period for usage in usages]),
        (top + bottom) / 2,
        dots,
        [] if explanation.in_groups else list(pairwise(dots)),
        [
            Bar(
                round(x - slot / 4, 2),
                round(slot / 2, 2),
                round(rate_height * usage.per_million / most, 1),
                usage.rate,
            )
            for x, usage in zip(xs, usages, strict=True)
        ],
        split and (round(slot * split.start, 2), round(slot * (split.stop - split.start), 2)),
    )


class Block(NamedTuple):
    """One sense in one period. `share` is written on it, if it has room."""

    part: int
    colour: str
    period: int
    x: float
    width: float
    y: float
    height: float
    share: str
    label: str
    is_weak: bool


@dataclass(frozen=True)
class SharesChart:
    """`legend` has a sense's colour and its whole name, in lines that fit a phone."""

    periods: list[Tick]
    totals: list[Tick]
    blocks: list[Block]
    legend: list[tuple[str, str]]


def shares_chart(senses: Senses, top: int, bottom: int) -> SharesChart:
    """A column for each period, with its senses stacked from the bottom."""
    slot, totals, blocks = 100 / len(senses.periods), senses.sampled, []
    xs, width = [round(slot * (t + 0.5), 2) for t in range(len(totals))], round(0.8 * slot, 2)
    for period, (x, total) in enumerate(zip(xs, totals, strict=True)):
        y = float(bottom)
        for index, part in enumerate(senses.parts):
            if part.counts[period]:
                y -= (height := (bottom - top) * part.shares[period])
                share = f"{part.shares[period]:.0%}" * (height >= _LEAST_LABELLED_PIXELS)
                label = f"{part.caption}. {in_period(senses, part, period)}"
                box = round(x - width / 2, 2), width, round(y, 1), round(height, 1)
                blocks.append(Block(index, colour(part), period, *box, share, label, total < FEW_USES))
    legend = [
        ("" if row else colour(part), line)
        for part in senses.parts
        for row, line in enumerate(textwrap.wrap(part.caption, _LEGEND_CHARS, break_on_hyphens=False))
    ]
    return SharesChart(_ticks(xs, senses.periods), _ticks(xs, list(map(str, totals))), blocks, legend)


def colour(sense: Name) -> str:
    """Its class in the page's style. It follows the number, so a sense keeps it here and in the figures."""
    return f"s{(sense.number - 1) % 8}" if sense.number else "none"


def _ticks(xs: Sequence[float], labels: Sequence[str]) -> list[Tick]:
    """The page's script hides those that have no room."""
    step = ceil(len(xs) / _MOST_TICKS)
    return [
        Tick(x, _shortened(label, _TICK_CHARS)) for x, label in zip(xs[::step], labels[::step], strict=True)
    ]


def _shortened(text: str, size: int) -> str:
    return text if len(text) <= size else text[: size - 1] + "…"


def _round_values(low: float, high: float) -> list[float]:
    """At most seven multiples of 1, 2 or 5 times a power of ten."""
    power = 10 ** np.floor(np.log10((high - low) / 7))
    step = next(power * factor for factor in (1, 2, 5, 10) if (high - low) / (power * factor) <= 7)
    return [float(step * index) for index in range(ceil(low / step), int(high // step) + 1)]

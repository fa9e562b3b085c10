"""The geometry of the report's figures: x in percent and y in pixels, so text keeps its size on a phone."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import pairwise
from math import ceil, isfinite
from typing import NamedTuple

import numpy as np

from lexshift.annotation.shares import Part, Shares
from lexshift.change.run import Floats
from lexshift.explain.explanation import FEW_USES, Explanation

_GUTTER = 3  # for the figures on a timeline's left
_MOST_TICKS, _TICK_CHARS, _LEGEND_CHARS = 24, 16, 42
_LEAST_LABELLED_PIXELS = 15


class Bar(NamedTuple):
    x: float
    width: float
    height: float
    label: str
    stressed: bool = False


class Tick(NamedTuple):
    at: float
    label: str


@dataclass(frozen=True)
class Histogram:
    bars: list[Bar]
    ticks: list[Tick]
    cuts: list[Tick]
    marks: list[Tick]


def histogram(
    values: Floats, cuts: Mapping[str, float], marks: Mapping[str, float], height: int
) -> Histogram:
    """`marks` are single words, shown under the axis. Bars beyond the first cut are stressed."""
    cuts = {name: cut for name, cut in cuts.items() if isfinite(cut)}
    shown = np.concatenate([values, [*cuts.values(), *marks.values()]])
    margin = np.ptp(shown) / 50 or 0.5
    low, high = shown.min() - margin, shown.max() + margin

    def x(value: float) -> float:
        return round(float(100 * (value - low) / (high - low)), 2)

    # The applied cut falls on an edge, so that no bar is half changed.
    step = (high - low) / np.clip(2 * len(values) ** 0.5, 8, 70)
    cut = next(iter(cuts.values()), high)
    bins, counts = np.unique(np.ceil((values - cut) / step), return_counts=True)
    bars = []
    for index, count in zip(bins, counts, strict=True):
        start, end = max(low, cut + (index - 1) * step), min(high, cut + index * step)
        label = f"{start:.3g} to {end:.3g}: {count:,}"
        tall = round(max(1.5, height * count / counts.max()), 1)
        bars.append(Bar(x(start), round(0.88 * (x(end) - x(start)), 2), tall, label, index > 0))
    return Histogram(
        bars,
        [Tick(x(value), f"{value:g}".replace("-", "−")) for value in _round_values(low, high)],
        [Tick(x(value), name) for name, value in cuts.items()],
        [Tick(x(value), word) for word, value in marks.items()],
    )


class Dot(NamedTuple):
    x: float
    y: float
    label: str
    is_weak: bool


@dataclass(frozen=True)
class TimelineChart:
    """`change` is the x of the change point; a line is its segments, as x1, y1, x2, y2."""

    periods: list[Tick]
    grid: list[Tick]
    dots: list[Dot]
    line: list[tuple[float, ...]]
    typical: list[tuple[float, ...]]
    rates: list[Bar]
    change: float | None


def timeline_chart(explanation: Explanation, top: int, bottom: int, rate_height: int) -> TimelineChart:
    usages, timeline = explanation.periods, None if explanation.in_groups else explanation.timeline
    slot = (100 - _GUTTER) / len(usages)
    xs = [round(_GUTTER + slot * (period + 0.5), 2) for period in range(len(usages))]
    own, usual = (list(timeline.from_start), list(timeline.typical)) if timeline else ([], [])
    if timeline:
        own[timeline.start] = usual[timeline.start] = 1
    floor = min([0, *(np.floor(2 * value) / 2 for value in own if isfinite(value))])

    def y(value: float) -> float:
        return round(top + (bottom - top) * (1 - max(value, floor)) / (1 - floor), 1)

    def segments(values: list[float]) -> list[tuple[float, ...]]:
        points = [(xs[period], y(value)) for period, value in enumerate(values) if isfinite(value)]
        return [(*a, *b) for a, b in pairwise(points)]

    most = max(usage.per_million for usage in usages) or 1
    return TimelineChart(
        _ticks(xs, [usage.period for usage in usages]),
        [Tick(y(value), f"{value:g}") for value in (1, 0.5, 0)] if timeline else [],
        [
            Dot(xs[t], y(value), f"{usages[t].period}: {value:.2f}", usages[t].count < FEW_USES)
            for t, value in enumerate(own)
            if isfinite(value)
        ],
        segments(own),
        segments(usual),
        [
            Bar(
                round(x - slot / 4, 2),
                round(slot / 2, 2),
                round(rate_height * usage.per_million / most, 1),
                usage.rate,
            )
            for x, usage in zip(xs, usages, strict=True)
        ],
        round(_GUTTER + slot * explanation.change, 2) if explanation.change >= 0 else None,
    )


class Block(NamedTuple):
    """One sense in one period. `share` is written on it, if it has room."""

    part: int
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
    periods: list[Tick]
    totals: list[Tick]
    blocks: list[Block]
    legend: list[str]


def shares_chart(shares: Shares, top: int, bottom: int) -> SharesChart:
    """A column for each period, with its senses stacked from the bottom."""
    slot = 100 / len(shares.periods)
    xs, width, blocks = (
        [round(slot * (t + 0.5), 2) for t in range(len(shares.periods))],
        round(0.8 * slot, 2),
        [],
    )
    for period, (x, total) in enumerate(zip(xs, shares.totals, strict=True)):
        y = float(bottom)
        for index, part in enumerate(shares.parts):
            if part.counts[period]:
                y -= (height := (bottom - top) * part.shares[period])
                share = f"{part.shares[period]:.0%}" * (height >= _LEAST_LABELLED_PIXELS)
                label = f"{part.caption}. {part_in_period(shares, part, period)}"
                box = round(x - width / 2, 2), width, round(y, 1), round(height, 1)
                blocks.append(Block(index, period, *box, share, label, total < FEW_USES))
    legend = [_shortened(part.caption, _LEGEND_CHARS) for part in shares.parts]
    return SharesChart(_ticks(xs, shares.periods), _ticks(xs, list(map(str, shares.totals))), blocks, legend)


def part_in_period(shares: Shares, part: Part, period: int) -> str:
    return (
        f"{shares.periods[period]}: {part.counts[period]} of {shares.totals[period]}, "
        f"{part.shares[period]:.0%} (95% interval {part.low[period]:.0%} to {part.high[period]:.0%})"
    )


def _ticks(xs: Sequence[float], labels: Sequence[str]) -> list[Tick]:
    """The page's script hides those that have no room."""
    step = ceil(len(xs) / _MOST_TICKS)
    return [
        Tick(x, _shortened(label, _TICK_CHARS)) for x, label in zip(xs[::step], labels[::step], strict=True)
    ]


def _shortened(text: str, size: int) -> str:
    """A list loses whole items."""
    return text if len(text) <= size else text[: size - 1].rsplit(", ", 1)[0] + "…"


def _round_values(low: float, high: float) -> list[float]:
    """At most seven multiples of 1, 2 or 5 times a power of ten."""
    power = 10 ** np.floor(np.log10((high - low) / 7))
    step = next(power * factor for factor in (1, 2, 5, 10) if (high - low) / (power * factor) <= 7)
    return [float(step * index) for index in range(ceil(low / step), int(high // step) + 1)]

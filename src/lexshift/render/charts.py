"""The geometry of the report's figures: x in percent and y in pixels, so text keeps its size on a phone."""

from collections.abc import Mapping
from dataclasses import dataclass
from itertools import pairwise
from math import ceil, isfinite
from typing import NamedTuple

import numpy as np

from lexshift.explain.explanation import Explanation
from lexshift.scoring.run import Floats

_GUTTER = 3  # for the figures on a timeline's left
_WIDE_CHARS, _NARROW_CHARS = 100, 42  # the room for labels along an axis


class Bar(NamedTuple):
    x: float
    width: float
    height: float
    label: str
    stressed: bool = False


class Tick(NamedTuple):
    at: float
    label: str
    on_phones: bool = True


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


@dataclass(frozen=True)
class TimelineChart:
    """`change` is the x of the change point; a line is its segments, as x1, y1, x2, y2."""

    periods: list[Tick]
    grid: list[Tick]
    dots: list[tuple[float, float, str]]
    line: list[tuple[float, ...]]
    typical: list[tuple[float, ...]]
    rates: list[Bar]
    change: float | None


def timeline_chart(explanation: Explanation, top: int, bottom: int, rate_height: int) -> TimelineChart:
    usages, timeline = explanation.periods, explanation.timeline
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

    longest = max(len(usage.period) for usage in usages) + 2
    every = ceil(len(usages) * longest / _WIDE_CHARS)
    on_phones = every * ceil(len(usages) * longest / _NARROW_CHARS / every)
    most = max(usage.per_million for usage in usages) or 1
    return TimelineChart(
        [Tick(xs[t], usages[t].period, t % on_phones == 0) for t in range(0, len(usages), every)],
        [Tick(y(value), f"{value:g}") for value in (1, 0.5, 0)] if timeline else [],
        [
            (xs[t], y(value), f"{usages[t].period}: {value:.2f}")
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
        round(_GUTTER + slot * timeline.change, 2) if timeline and timeline.change >= 0 else None,
    )


def _round_values(low: float, high: float) -> list[float]:
    """At most seven multiples of 1, 2 or 5 times a power of ten."""
    power = 10 ** np.floor(np.log10((high - low) / 7))
    step = next(power * factor for factor in (1, 2, 5, 10) if (high - low) / (power * factor) <= 7)
    return [float(step * index) for index in range(ceil(low / step), int(high // step) + 1)]

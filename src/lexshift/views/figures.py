"""The figures of a comparison, each as image files by suffix."""

import io
import math
from collections.abc import Collection, Sequence
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from matplotlib import style
from matplotlib.figure import Figure
from matplotlib.lines import Line2D

from lexshift.views.histogram import Distribution
from lexshift.views.names import proper
from lexshift.views.style import COLOURS, STYLE, wrapped

_HATCHES = ("", "..", "xx")
_DASHES = ("-", "-.", ":")
_ORACLE_AT = 3.0  # on the axis of k, past the curves


class Picture(NamedTuple):
    name: str
    caption: str
    files: dict[str, bytes]


@style.context(["default", STYLE])
def threshold_bars(
    panels: Sequence[tuple[str, pd.DataFrame, float]], thresholds: Sequence[str], oracles: Collection[str]
) -> dict[str, bytes]:
    """The paper's Figure 2. A panel is a title, its bars, and the share of the words that changed.

    The bars are a frame with the columns model, threshold, accuracy, low and high.
    """
    most = max(bars.model.nunique() * (bars.threshold.nunique() + 1) for _, bars, _ in panels)
    across = 2 if len(panels) > 2 and most <= 30 else 1  # or they would not fit on a page
    width, down = float(np.clip(0.15 * most, 5 / across**0.5, 22)), math.ceil(len(panels) / across)
    figure = Figure((2 + width * across, 3 * down), layout="constrained")
    legend: dict[str, Any] = {}
    for index, (title, bars, changed) in enumerate(panels, 1):
        plot = figure.add_subplot(down, across, index)
        names = [name for name in thresholds if name in set(bars.threshold)]
        models = list(bars.model.unique())
        step = 0.8 / max(len(names), 2)
        for place, name in enumerate(names):
            round_, colour = divmod(thresholds.index(name), len(COLOURS))
            look: dict[str, Any] = {"fc": COLOURS[colour], "ec": "white", "hatch": _HATCHES[round_ % 3]}
            if name in oracles:
                look = {"fc": "white", "ec": "#999999", "hatch": "////"}
            own = bars[bars.threshold == name]
            x = own.model.map(models.index) + (place - (len(names) - 1) / 2) * step
            legend[name] = plot.bar(x, own.accuracy, step, linewidth=0.6, **look)
            plot.vlines(x, own.low, own.high, color="#222222", linewidth=0.8)
        lines = [plot.axhline(y, c="black", lw=0.8, ls=d) for y, d in ((1 - changed, "--"), (changed, ":"))]
        room = max(10, int(11 * width / len(models)))  # characters under one model's bars
        ticks = ["\n".join(_wrapped(word, room) for word in label.split()) for label in models]
        plot.set_xticks(range(len(models)), ticks)
        plot.set(ylabel="accuracy", ylim=(0, 1.02), xlim=(-0.6, len(models) - 0.4))
        plot.grid(axis="y", color="#E5E5E5")
        plot.set_title(_wrapped(title, int(width * 11)))
    names = [name for name in thresholds if name in legend]
    labels = [_wrapped(name, 28) for name in (*names, "all stable", "all changed")]
    figure.legend([*map(legend.__getitem__, names), *lines], labels, loc="outside right upper")
    return _saved(figure)


@style.context(["default", STYLE])
def factor_curves(
    curves: pd.DataFrame, oracles: pd.DataFrame, models: Sequence[str], baselines: Collection[str]
) -> dict[str, bytes]:
    """A panel for each dataset and a curve for each of the `models`, with the oracle's accuracy as a star.

    Both frames have the columns dataset, model and accuracy. `oracles` has threshold too, and `curves` has
    factor and, wherever there is an interval, low and high.
    """
    looks: dict[str, dict[str, Any]] = {}
    for index, model in enumerate(models):
        round_, colour = divmod(index, len(COLOURS))
        looks[model] = {"c": COLOURS[colour], "ls": "--" if model in baselines else _DASHES[round_ % 3]}
    datasets = curves.groupby("dataset", sort=False)
    across, down = min(len(datasets), 2), math.ceil(len(datasets) / 2)
    height = max(3.4, 2.7 * down, 0.22 * len(models) + 1)
    figure = Figure((7 if across == 1 else 9, height), layout="constrained")
    ticks = {-2.0: "−2", -1: "−1\nμ+σ", 0: "0\nμ", 1: "1\nμ−σ", 2: "2"}
    handles = [Line2D([], [], **look) for look in looks.values()]
    if len(oracles):
        ticks[_ORACLE_AT] = "oracle"
        handles.append(Line2D([], [], color="#555555", marker="*", linestyle=""))
    for index, (dataset, points) in enumerate(datasets, 1):
        plot = figure.add_subplot(down, across, index)
        for model, curve in points.groupby("model", sort=False):
            plot.plot(curve.factor, curve.accuracy, linewidth=1.3, **looks[model])
            beside = curve.factor + 0.3 * _shift(models, model)
            plot.vlines(beside, curve.low, curve.high, color=looks[model]["c"], linewidth=0.8, alpha=0.6)
        for best in oracles[(oracles.dataset == dataset) & oracles.model.isin(models)].itertuples():
            x = _ORACLE_AT + 0.6 * _shift(models, best.model)
            plot.plot(x, best.accuracy, "*", color=looks[best.model]["c"], markersize=7)
        plot.set_xticks(list(ticks), list(ticks.values()))
        plot.set(xlabel="k in μ−kσ", ylabel="accuracy", ylim=(0, 1.04))
        plot.set_title(_wrapped(dataset, 45))
        plot.grid(color="#E5E5E5")
    labels = [_wrapped(label, 28) for label in (*models, *oracles.threshold[:1])]
    figure.legend(handles, labels, loc="outside right upper")
    return _saved(figure)


@style.context(["default", STYLE])
def correlations(points: pd.DataFrame, order: Sequence[str]) -> dict[str, bytes]:
    """A panel for each dataset, from the columns dataset, model, kind (of score), value, low and high."""
    datasets, kinds = points.groupby("dataset", sort=False), list(points.kind.unique())
    models = [model for model in order if model in set(points.model)]
    across, down = min(len(datasets), 2), math.ceil(len(datasets) / 2)
    figure = Figure((7 if across == 1 else 9, down * (1 + 0.3 * len(models))), layout="constrained")
    for index, (dataset, rows) in enumerate(datasets, 1):
        plot = figure.add_subplot(down, across, index)
        for kind, own in rows.groupby("kind", sort=False):
            y, place = own.model.map(models.index) + 0.6 * _shift(kinds, kind), kinds.index(kind)
            plot.hlines(y, own.low, own.high, color=COLOURS[place], linewidth=1)
            plot.plot(own.value, y, "os"[place], color=COLOURS[place], markersize=4)
        plot.axvline(0, color="black", linewidth=0.8)
        plot.set_yticks(range(len(models)), [_wrapped(model, 28) for model in models])
        plot.set(xlabel="Spearman's correlation", xlim=(-1.02, 1.02), ylim=(len(models) - 0.5, -0.5))
        plot.set_title(_wrapped(dataset, 45))
        plot.grid(axis="x", color="#E5E5E5")
    handles = [Line2D([], [], color=COLOURS[n], marker="os"[n], markersize=4) for n in range(len(kinds))]
    figure.legend(handles, kinds, loc="outside right upper")
    return _saved(figure)


@style.context(["default", STYLE])
def histograms(panels: Sequence[Distribution]) -> dict[str, bytes]:
    across, down = min(len(panels), 3), math.ceil(len(panels) / 3)
    figure = Figure((max(7, 2.6 * across), 2.1 * down + 0.5), layout="constrained")
    thresholds = list(dict.fromkeys(name for panel in panels for name in panel.cuts))
    legend: dict[str, Any] = {}
    for index, panel in enumerate(panels, 1):
        panel.draw(plot := figure.add_subplot(down, across, index), thresholds)
        plot.set_title(f"{_wrapped(panel.title, 30)}: {panel.gaussian}")
        lines, labels = plot.get_legend_handles_labels()
        legend |= dict(zip(labels, lines, strict=True))
    figure.legend(legend.values(), list(legend), loc="outside lower center", ncols=min(len(legend), 6))
    return _saved(figure)


def _shift(names: Sequence[str], name: str) -> float:
    """A different offset between -0.5 and 0.5 for each name, so that equal marks do not hide each other."""
    return (names.index(name) + 0.5) / len(names) - 0.5


def _saved(figure: Figure) -> dict[str, bytes]:
    """The figure in each format. Dates and versions are left out, so that its bytes are repeatable."""
    left_out = {
        "png": ["Software"],
        "svg": ["Date", "Creator"],
        "pdf": ["CreationDate", "Creator", "Producer"],
    }
    files = {}
    for suffix, keys in left_out.items():
        figure.savefig(stream := io.BytesIO(), format=suffix, dpi=150, metadata=dict.fromkeys(keys))
        figure.set_layout_engine(None)  # laid out already
        files[suffix] = stream.getvalue()
    return files


def _wrapped(text: str, width: int) -> str:
    return wrapped(proper(text), width)

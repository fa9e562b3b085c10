"""Figures of accuracy, each as image files by suffix."""

import io
import math
from collections.abc import Collection, Sequence
from typing import Any

import numpy as np
import pandas as pd
from matplotlib import style
from matplotlib.figure import Figure
from matplotlib.lines import Line2D

from lexshift.render.style import COLOURS, STYLE, wrapped

_HATCHES = ("", "..", "xx")
_DASHES = ("-", "-.", ":")
_ORACLE_AT = 3.0  # on the axis of k, past the curves


@style.context(["default", STYLE])
def threshold_bars(
    panels: Sequence[tuple[str, pd.DataFrame, float]], oracles: Collection[str]
) -> dict[str, bytes]:
    """The paper's Figure 2. A panel is a title, accuracies (models by thresholds) and the share changed."""
    bars = max(len(accuracy) * (accuracy.shape[1] + 1) for _, accuracy, _ in panels)
    width = float(np.clip(2 + 0.17 * bars, 7.5, 24))
    figure = Figure((width, 3.6 * len(panels)), layout="constrained")
    for index, (title, accuracy, changed) in enumerate(panels, 1):
        plot = figure.add_subplot(len(panels), 1, index)
        names = list(accuracy.dropna(how="all", axis=1))
        step, handles = 0.8 / max(len(names), 2), []
        for place, name in enumerate(names):
            round_, colour = divmod(accuracy.columns.get_loc(name), len(COLOURS))
            look: dict[str, Any] = {"fc": COLOURS[colour], "ec": "white", "hatch": _HATCHES[round_ % 3]}
            if name in oracles:
                look = {"fc": "white", "ec": "#555555", "hatch": "////"}
            x = np.arange(len(accuracy)) + (place - (len(names) - 1) / 2) * step
            handles.append(plot.bar(x, accuracy[name], step, linewidth=0.6, **look))
        lines = [plot.axhline(y, c="black", lw=0.8, ls=d) for y, d in ((1 - changed, "--"), (changed, ":"))]
        labels = [wrapped(name, 28) for name in (*names, "all stable", "all changed")]
        plot.legend([*handles, *lines], labels, loc="upper left", bbox_to_anchor=(1, 1))
        room = max(10, int(11 * (width - 2.5) / len(accuracy)))  # characters under one model's bars
        ticks = ["\n".join(wrapped(word, room) for word in label.split()) for label in accuracy.index]
        plot.set_xticks(range(len(accuracy)), ticks)
        plot.set(ylabel="accuracy", ylim=(0, 1.02), xlim=(-0.6, len(accuracy) - 0.4))
        plot.grid(axis="y", color="#E5E5E5")
        plot.set_title(wrapped(title, int(width * 10)))
    return _saved(figure)


@style.context(["default", STYLE])
def factor_curves(
    curves: pd.DataFrame, oracles: pd.DataFrame, models: Sequence[str], baselines: Collection[str]
) -> dict[str, bytes]:
    """A panel for each dataset and a curve for each of the `models`, with the oracle's accuracy as a star.

    Both frames have the columns dataset, model and accuracy; `curves` has factor, and `oracles` threshold.
    """
    looks: dict[str, dict[str, Any]] = {}
    for index, model in enumerate(models):
        round_, colour = divmod(index, len(COLOURS))
        looks[model] = {"c": COLOURS[colour], "ls": "--" if model in baselines else _DASHES[round_ % 3]}
    datasets = curves.groupby("dataset", sort=False)
    across, down = min(len(datasets), 2), math.ceil(len(datasets) / 2)
    height = max(3.8, 2.9 * down, 0.22 * len(models) + 1)
    figure = Figure((7.5 if across == 1 else 10, height), layout="constrained")
    ticks = {-2.0: "-2", -1: "-1\nmu+sigma", 0: "0\nmu", 1: "1\nmu-sigma", 2: "2"}
    handles = [Line2D([], [], **look) for look in looks.values()]
    if len(oracles):
        ticks[_ORACLE_AT] = "oracle"
        handles.append(Line2D([], [], color="#555555", marker="*", linestyle=""))
    for index, (dataset, points) in enumerate(datasets, 1):
        plot = figure.add_subplot(down, across, index)
        for model, curve in points.groupby("model", sort=False):
            plot.plot(curve.factor, curve.accuracy, linewidth=1.3, **looks[model])
        for best in oracles[(oracles.dataset == dataset) & oracles.model.isin(models)].itertuples():
            shift = 0.6 * ((models.index(best.model) + 0.5) / len(models) - 0.5)  # or equal ones would hide
            plot.plot(_ORACLE_AT + shift, best.accuracy, "*", color=looks[best.model]["c"], markersize=7)
        plot.set_xticks(list(ticks), list(ticks.values()))
        plot.set(xlabel="k in mu - k sigma", ylabel="accuracy", ylim=(0, 1.04))
        plot.set_title(wrapped(dataset, 45))
        plot.grid(color="#E5E5E5")
    labels = [wrapped(label, 28) for label in (*models, *oracles.threshold[:1])]
    figure.legend(handles, labels, loc="outside right upper")
    return _saved(figure)


def _saved(figure: Figure) -> dict[str, bytes]:
    png, svg = io.BytesIO(), io.BytesIO()
    figure.savefig(png, format="png", dpi=150, metadata={"Software": None})
    figure.set_layout_engine("none")  # laid out already
    figure.savefig(svg, format="svg", metadata={"Date": None, "Creator": None})
    return {"png": png.getvalue(), "svg": svg.getvalue()}

"""The figures, each as PNG and SVG."""

import io
import math
import textwrap
from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib import style
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D

from lexshift.compare.accuracy import Curves, changed_share
from lexshift.compare.results import BASELINES, ORACLE, Data, Results, Setup
from lexshift.errors import printable

# Told apart by the colour-blind too.
_COLOURS = ("#0072B2", "#E69F00", "#009E73", "#D55E00", "#CC79A7", "#56B4E9", "#000000", "#999933", "#882255")
_HATCHES = ("", "..", "xx")
_DASHES = ("-", "-.", ":")
_STYLE = {
    "svg.hashsalt": "lexshift",  # or the ids are random
    "text.parse_math": False,
    "font.size": 9,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.titlelocation": "left",
    "axes.titlesize": 10,
    "axes.axisbelow": True,
    "legend.frameon": False,
}
_ORACLE_AT = 3.0  # on the axis of k, past the curves


def draw(results: Results, curves: Curves) -> dict[str, dict[str, bytes]]:
    """By name and by suffix. Without gold there are none."""
    with style.context(["default", _STYLE]):
        figures = {
            "accuracy_by_threshold": _by_threshold(results),
            "accuracy_by_factor": _by_factor(results, curves),
        }
        return {name: _saved(figure) for name, figure in figures.items() if figure}


def _saved(figure: Figure) -> dict[str, bytes]:
    png, svg = io.BytesIO(), io.BytesIO()
    figure.savefig(png, format="png", dpi=150, metadata={"Software": None})
    figure.set_layout_engine("none")  # laid out already
    figure.savefig(svg, format="svg", metadata={"Date": None, "Creator": None})
    return {"png": png.getvalue(), "svg": svg.getvalue()}


def _by_threshold(results: Results) -> Figure | None:
    """The paper's Figure 2. Where a model cannot be averaged over the datasets, each gets a panel too."""

    gold = results.with_gold
    panels = [gold] if (averaged := {setup for setup, _ in _means(results, gold)}) else []
    present = [{setup for setup, _ in _means(results, [data])} for data in gold]
    if any(setups - averaged for setups in present):
        panels += [[data] for data, setups in zip(gold, present, strict=True) if setups]
    if not panels:
        return None
    width = float(np.clip(2 + 0.17 * len(results.setups) * (len(results.thresholds) + 1), 7.5, 24))
    figure = Figure((width, 3.6 * len(panels)), layout="constrained")
    for index, datasets in enumerate(panels, 1):
        _bars(figure.add_subplot(len(panels), 1, index), results, datasets, int(width * 10))
    return figure


def _means(results: Results, datasets: Sequence[Data]) -> dict[tuple[Setup, str], float]:
    return {
        (setup, name): mean
        for setup in results.setups
        for name in results.thresholds
        if (mean := results.average(datasets, [setup], name, "accuracy")) is not None
    }


def _bars(plot: Axes, results: Results, datasets: Sequence[Data], title_width: int) -> None:
    means = _means(results, datasets)
    setups = list(dict.fromkeys(setup for setup, _ in means))
    names = [name for name in results.thresholds if any((setup, name) in means for setup in setups)]
    step, handles = 0.8 / max(len(names), 2), []
    for index, name in enumerate(names):
        round_, colour = divmod(results.thresholds.index(name), len(_COLOURS))
        look = (
            ("white", "#555555", "////")
            if name == ORACLE
            else (_COLOURS[colour], "white", _HATCHES[round_ % 3])
        )
        places = [place for place, setup in enumerate(setups) if (setup, name) in means]
        heights = [means[setups[place], name] for place in places]
        x = np.array(places) + (index - (len(names) - 1) / 2) * step
        handles.append(
            plot.bar(x, heights, step, color=look[0], edgecolor=look[1], hatch=look[2], linewidth=0.6)
        )
    changed = float(np.mean([changed_share(results, data) for data in datasets]))
    lines = [
        plot.axhline(y, color="black", linewidth=0.8, linestyle=d)
        for y, d in ((1 - changed, "--"), (changed, ":"))
    ]
    labels = [*names, "all stable", "all changed"]
    plot.legend([*handles, *lines], labels, loc="upper left", bbox_to_anchor=(1, 1))
    plot.set_xticks(range(len(setups)), [printable(setup.label).replace(" ", "\n") for setup in setups])
    plot.set(ylabel="accuracy", ylim=(0, 1.02), xlim=(-0.6, len(setups) - 0.4))
    plot.grid(axis="y", color="#E5E5E5")
    over = ", ".join(data.label for data in datasets)
    plot.set_title(_wrapped(f"Accuracy {'averaged over' if len(datasets) > 1 else 'on'} {over}", title_width))


def _by_factor(results: Results, curves: Curves) -> Figure | None:
    datasets = list(dict.fromkeys(data for data, _ in curves))
    setups = [setup for setup in results.setups if any((data, setup) in curves for data in datasets)]
    if not datasets:
        return None
    lines: dict[Setup, tuple[str, Any]] = {
        setup: (
            _COLOURS[i % len(_COLOURS)],
            "--" if setup.model in BASELINES else _DASHES[i // len(_COLOURS) % 3],
        )
        for i, setup in enumerate(setups)
    }
    across = min(len(datasets), 2)
    down = math.ceil(len(datasets) / across)
    height = max(3.8, 2.9 * down, 0.22 * len(setups) + 1)
    figure = Figure((7.5 if across == 1 else 10, height), layout="constrained")
    has_oracle = ORACLE in results.thresholds
    for index, data in enumerate(datasets, 1):
        plot = figure.add_subplot(down, across, index)
        for place, (setup, (colour, dashes)) in enumerate(lines.items()):
            if curve := curves.get((data, setup)):
                plot.plot(list(curve), list(curve.values()), color=colour, linestyle=dashes, linewidth=1.3)
            if (best := results.figure(data, setup, ORACLE, "accuracy")) is not None:
                spread = 0.6 * ((place + 0.5) / len(lines) - 0.5)  # so that equal ones do not hide each other
                plot.plot(_ORACLE_AT + spread, best, "*", color=colour, markersize=7)
        ticks = {-2: "-2", -1: "-1\nmu+sigma", 0: "0\nmu", 1: "1\nmu-sigma", 2: "2"}
        plot.set_xticks([*ticks, *[_ORACLE_AT] * has_oracle], [*ticks.values(), *["oracle"] * has_oracle])
        plot.set(xlabel="k in mu - k sigma", ylabel="accuracy", ylim=(0, 1.04))
        plot.set_title(_wrapped(data.label, 45))
        plot.grid(color="#E5E5E5")
    handles = [
        Line2D([], [], color=c, linestyle=d, label=_wrapped(s.label, 28)) for s, (c, d) in lines.items()
    ]
    star = Line2D([], [], color="#555555", marker="*", linestyle="", label=ORACLE)
    figure.legend(handles=handles + [star] * has_oracle, loc="outside right upper")
    return figure


def _wrapped(text: str, width: int) -> str:
    return textwrap.fill(printable(text), width, break_on_hyphens=False)

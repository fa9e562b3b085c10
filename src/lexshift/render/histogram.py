"""The distribution of scores, with its fitted Gaussian and the thresholds' cuts."""

import math
import textwrap
from collections.abc import Mapping
from pathlib import Path

import numpy as np

from lexshift.scoring.run import Floats

_CUT_COLOURS = ("#D55E00", "#009E73", "#CC79A7", "#E69F00", "#000000")  # told apart by the colour-blind too


def save_histogram(path: Path, values: Floats, cuts: Mapping[str, float], *, title: str, axis: str) -> None:
    from matplotlib.figure import Figure
    from matplotlib.ticker import MaxNLocator

    # Fixed margins, because a layout engine would draw each of these many pictures twice.
    title = textwrap.fill(title, 75)
    figure = Figure(figsize=(8, 4))
    figure.subplots_adjust(left=0.09, right=0.72, bottom=0.13, top=0.9 - 0.05 * title.count("\n"))
    plot = figure.subplots()
    bins = int(np.clip(2 * len(values) ** 0.5, 5, 60))
    mean, deviation = values.mean(), values.std()
    are_equal = deviation <= 1e-9 * abs(mean)  # or differ by rounding, too little to divide into bins
    span = (mean - 0.5, mean + 0.5) if are_equal else None
    _, edges, _ = plot.hist(values, bins, range=span, color="#A6CEE3", edgecolor="white")
    if not are_equal:
        x = np.linspace(mean - 3 * deviation, mean + 3 * deviation, 200)
        density = np.exp(-(((x - mean) / deviation) ** 2) / 2) / (deviation * np.sqrt(2 * np.pi))
        words = density * len(values) * (edges[1] - edges[0])
        digits = max(0, 1 - math.floor(math.log10(deviation)))
        plot.plot(x, words, color="#0072B2", label=f"Gaussian\n{mean:.{digits}f} ± {deviation:.{digits}f}")
    for index, (name, cut) in enumerate(cuts.items()):
        round_, colour = divmod(index, len(_CUT_COLOURS))
        label = textwrap.fill(name, 24)
        plot.axvline(cut, color=_CUT_COLOURS[colour], linestyle=("--", ":", "-.")[round_ % 3], label=label)
    plot.set_title(title, parse_math=False, loc="left")
    plot.set(xlabel=axis, ylabel="words")
    plot.yaxis.set_major_locator(MaxNLocator("auto", integer=True, steps=[1, 2, 5, 10]))
    plot.spines[["top", "right"]].set_visible(False)
    plot.legend(frameon=False, loc="upper left", bbox_to_anchor=(1, 1), fontsize=9)
    figure.savefig(path, dpi=100, metadata={"Software": None})

"""The distribution of scores, with its fitted Gaussian and the thresholds' cuts."""

from collections.abc import Mapping
from pathlib import Path

import numpy as np

from lexshift.change.run import Floats

_CUT_COLOURS = ("#D55E00", "#009E73", "#CC79A7", "#E69F00", "#000000")  # told apart by the colour-blind too


def save_histogram(path: Path, values: Floats, cuts: Mapping[str, float], *, title: str, axis: str) -> None:
    from matplotlib.figure import Figure

    figure = Figure(figsize=(7.5, 4))
    figure.subplots_adjust(left=0.09, right=0.72, bottom=0.13, top=0.9)
    plot = figure.subplots()
    bins = int(np.clip(2 * len(values) ** 0.5, 5, 60))
    _, edges, _ = plot.hist(values, bins, color="#A6CEE3", edgecolor="white")
    mean, deviation = values.mean(), values.std()
    if deviation > 0:
        x = np.linspace(mean - 3 * deviation, mean + 3 * deviation, 200)
        density = np.exp(-(((x - mean) / deviation) ** 2) / 2) / (deviation * np.sqrt(2 * np.pi))
        words = density * len(values) * (edges[1] - edges[0])
        plot.plot(x, words, color="#0072B2", label=f"Gaussian {mean:.2g} ± {deviation:.2g}")
    for index, (name, cut) in enumerate(cuts.items()):
        round_, colour = divmod(index, len(_CUT_COLOURS))
        plot.axvline(cut, color=_CUT_COLOURS[colour], linestyle=("--", ":", "-.")[round_ % 3], label=name)
    plot.set_title(title, parse_math=False, loc="left")
    plot.set(xlabel=axis, ylabel="words")
    plot.spines[["top", "right"]].set_visible(False)
    plot.legend(frameon=False, loc="upper left", bbox_to_anchor=(1, 1), fontsize=9)
    figure.savefig(path, dpi=100, metadata={"Software": None})

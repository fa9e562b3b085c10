"""The distribution of scores, with its fitted Gaussian and the thresholds' cuts."""

import math
import textwrap
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from lexshift.change.run import Floats
from lexshift.views.names import proper

_CUT_COLOURS = ("#D55E00", "#009E73", "#CC79A7", "#E69F00", "#000000")  # told apart by the colour-blind too


@dataclass(frozen=True)
class Distribution:
    title: str
    values: Floats
    cuts: Mapping[str, float]
    axis: str

    @property
    def is_flat(self) -> bool:
        """Whether the values differ only by rounding errors, which are too small to divide into bins."""
        return bool(self.values.std() <= 1e-9 * abs(self.values.mean()))

    @property
    def gaussian(self) -> str:
        digits = 2 if self.is_flat else max(0, 1 - math.floor(math.log10(self.values.std())))
        return f"{self.values.mean():.{digits}f} ± {self.values.std():.{digits}f}"

    def draw(self, plot: Axes, thresholds: Sequence[str]) -> None:
        """A cut's line style follows its place in `thresholds`, so that several plots can share a legend."""
        values, mean, deviation = self.values, self.values.mean(), self.values.std()
        bins = int(np.clip(2 * len(values) ** 0.5, 5, 60))
        heights, edges = np.histogram(values, bins, (mean - 0.5, mean + 0.5) if self.is_flat else None)
        plot.stairs(heights, edges, fill=True, color="#A6CEE3")
        if not self.is_flat:
            x = np.linspace(mean - 3 * deviation, mean + 3 * deviation, 200)
            density = np.exp(-(((x - mean) / deviation) ** 2) / 2) / (deviation * np.sqrt(2 * np.pi))
            plot.plot(x, density * len(values) * (edges[1] - edges[0]), color="#0072B2", label="Gaussian")
        for name, cut in self.cuts.items():
            round_, colour = divmod(thresholds.index(name), len(_CUT_COLOURS))
            label = textwrap.fill(proper(name), 24)
            plot.axvline(
                cut, color=_CUT_COLOURS[colour], linestyle=("--", ":", "-.")[round_ % 3], label=label
            )
        plot.set(xlabel=self.axis, ylabel="words")
        plot.xaxis.set_major_locator(MaxNLocator(5, steps=[1, 2, 5, 10]))
        plot.yaxis.set_major_locator(MaxNLocator(4, integer=True, steps=[1, 2, 5, 10]))
        plot.ticklabel_format(axis="x", scilimits=(-2, 4))  # or the labels of tiny scores overlap
        plot.spines[["top", "right"]].set_visible(False)


def axis_label(is_similarity: bool, is_calibrated: bool, measure: str = "") -> str:
    if is_similarity:
        return f"{measure} similarity (changed below a cut)".strip()
    return "calibrated " * is_calibrated + "score (changed above a cut)"


def save_histogram(path: Path, values: Floats, cuts: Mapping[str, float], *, title: str, axis: str) -> None:
    # Fixed margins and a fixed place for the title, or each of these many pictures would be laid out twice.
    histogram = Distribution(textwrap.fill(title, 75), values, cuts, axis)
    figure = Figure(figsize=(8, 4))
    figure.subplots_adjust(left=0.09, right=0.72, bottom=0.13, top=0.9 - 0.05 * histogram.title.count("\n"))
    plot = figure.subplots()
    histogram.draw(plot, list(cuts))
    plot.set_title(histogram.title, parse_math=False, loc="left", y=1)
    lines, labels = plot.get_legend_handles_labels()
    labels = [f"{label}\n{histogram.gaussian}" if label == "Gaussian" else label for label in labels]
    plot.legend(lines, labels, frameon=False, loc="upper left", bbox_to_anchor=(1, 1), fontsize=9)
    figure.savefig(path, dpi=100, metadata={"Software": None})

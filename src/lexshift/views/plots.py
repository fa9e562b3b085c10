"""Figures of words over time, for print: their senses' shares, their frequency and their similarity."""

import warnings
from collections.abc import Sequence
from math import ceil
from pathlib import Path
from typing import Any

import numpy as np
from matplotlib import style
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import PercentFormatter

from lexshift.engine.findings import Findings
from lexshift.errors import InputError, warn
from lexshift.explain.timeline import FEW_USES, Series
from lexshift.files import atomic
from lexshift.views.panels import Histories, Panel, numbers, panels
from lexshift.views.style import COLOURS, STYLE, wrapped
from lexshift.views.table_files import SUFFIXES, write_table

_METADATA: dict[str, dict[str, Any]] = {  # without dates, so that the same figure is the same bytes
    ".pdf": {"CreationDate": None},
    ".svg": {"Date": None},
    ".png": {},
}
_FOR_PRINT = {"pdf.fonttype": 42, "svg.fonttype": "none", "font.size": 8, "axes.titlesize": 9}
_MARKERS = "os^DvPX<>"  # so that lines differ in black and white too
_WIDTH_INCHES, _PANEL_INCHES, _AXIS_CHARS = 6.5, 1.9, 66
_LOG_SCALE_RATIO = 20


def write_plot(
    result: Findings, words: Sequence[str], path: Path, show: Sequence[str], title: str, history: Histories
) -> None:
    """Draw the panels named in `show`, or else the usual ones, as PDF, SVG or PNG; or write their numbers."""
    if (suffix := path.suffix.lower()) not in (*_METADATA, *SUFFIXES):
        raise InputError(
            f"{path}: a figure is written as .pdf, .svg or .png, and its numbers as .tsv, .csv, .xlsx or "
            ".tex. Choose one of those."
        )
    drawn = panels(result, words, show, history)
    if suffix in SUFFIXES:
        return write_table(numbers(drawn, result.corpus.periods), path)
    with style.context(["default", STYLE, _FOR_PRINT]), warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        figure = draw(result, drawn, title)
        with atomic(path) as draft:
            figure.savefig(draft, format=suffix[1:], dpi=300, metadata=_METADATA[suffix])
    if suffix != ".svg" and any("missing from" in str(warning.message) for warning in caught):
        warn(
            f"The font lacks some letters of {path}. Write an .svg file, whose text your viewer's fonts draw."
        )
    return None


def draw(result: Findings, panels: Sequence[Panel], title: str = "") -> Figure:
    """The panels under each other. Groups have no order, so their points are not joined."""
    periods, are_groups = result.corpus.periods, bool(result.corpus.group_by)
    heights = [
        max(_PANEL_INCHES, 0.4 + 0.19 * len("\n".join(_legend(panel)).split("\n"))) for panel in panels
    ]
    figure = Figure((_WIDTH_INCHES, sum(heights) + 0.5 + 0.25 * bool(title)), layout="constrained")
    plots = figure.subplots(len(panels), squeeze=False, height_ratios=heights)[:, 0]
    words = [name for panel in panels if panel.kind == "frequency" for name in panel.lines]
    for plot, panel in zip(plots, panels, strict=True):
        handles = []
        for index, (name, line) in enumerate(panel.lines.items()):
            places = np.arange(len(periods)) + (index - (len(panel.lines) - 1) / 2) * min(
                0.06, 0.4 / len(panel.lines)
            )
            word = name if name in words else name.rpartition(", to")[0]  # a word keeps its look
            look = (
                words.index(word)
                if panel.kind in ("lean", "similarity", "breadth", "valence") and word in words
                else (panel.looks or range(len(panel.lines)))[index]
            )
            handles.append(_draw_line(plot, places, line, look, panel.kind == "similarity", not are_groups))
        plot.legend(handles, _legend(panel), loc="upper left", bbox_to_anchor=(1, 1))
        plot.set_title(wrapped(panel.title, 70))
        _scale(plot, panel)
        _name_periods(plot, periods, every_one=are_groups)
    notes = [*dict.fromkeys(panel.note for panel in panels)]
    if any((np.isfinite(s.values) & (s.uses < FEW_USES)).any() for p in panels for s in p.lines.values()):
        notes.append(f"Hollow points rest on fewer than {FEW_USES} uses.")
    figure.supxlabel(wrapped(" ".join(filter(None, notes)), 118), x=0.01, ha="left", fontsize=7, color="0.35")
    if title:
        figure.suptitle(wrapped(title, 80), x=0.01, ha="left", fontsize=10)
    return figure


def _legend(panel: Panel) -> list[str]:
    return [wrapped(name, 24) for name in panel.lines]


def _draw_line(plot: Axes, places: Any, line: Series, look: int, as_band: bool, is_joined: bool) -> Any:
    colour, marker, size = COLOURS[look], _MARKERS[look], 4.5 if len(places) <= 30 else 2.5
    has_value = np.isfinite(line.values)
    is_solid = has_value & (line.uses >= FEW_USES)
    plot.vlines(
        places, line.low, line.high, colour, lw=size if as_band else 0.9, alpha=0.25 if as_band else 0.7
    )
    if is_joined:  # dotted wherever one end is weak or missing
        plot.plot(places[has_value], line.values[has_value], color=colour, lw=0.9, ls=":")
        plot.plot(places, np.where(is_solid, line.values, np.nan), color=colour, lw=1.4)
    point: dict[str, Any] = {"marker": marker, "color": colour, "ms": size, "ls": "", "clip_on": False}
    point["in_layout"] = False  # an unclipped line without points would count as lying in the corner
    plot.plot(places[~is_solid], line.values[~is_solid], mfc="white", **point)
    return plot.plot(places[is_solid], line.values[is_solid], **point)[0]


def _scale(plot: Axes, panel: Panel) -> None:
    plot.grid(axis="y", color="0.92", lw=0.6)
    peaks = [np.nanmax(line.values, initial=0) for line in panel.lines.values()]
    if panel.kind in ("senses", "labels"):
        plot.set(ylim=(-0.04, 1.04), ylabel="share of uses")
        plot.yaxis.set_major_formatter(PercentFormatter(1))
    elif panel.kind == "similarity":
        plot.set(ylim=(min(0, plot.get_ylim()[0]), 1.04), ylabel="cosine")
    elif panel.kind in ("lean", "breadth", "valence"):
        plot.axhline(0, color="0.6", lw=0.6)
        plot.set(ylabel=panel.kind)
    elif panel.kind == "frequency" and max(peaks) > _LOG_SCALE_RATIO * min(peaks):
        plot.set_yscale("symlog", linthresh=1)  # logarithmic, but with room for 0
        plot.yaxis.set_major_formatter("{x:,.0f}")
        plot.set(ylim=(0, 1.5 * plot.get_ylim()[1]), ylabel="logarithmic scale")
    else:
        plot.set_ylim(bottom=0)


def _name_periods(plot: Axes, periods: Sequence[str], every_one: bool) -> None:
    names = [wrapped(period, 14) for period in periods]
    crowding = len(names) * (2 + max(len(line) for name in names for line in name.split("\n"))) / _AXIS_CHARS
    step = ceil(len(names) / 36) if every_one else ceil(crowding)
    upright: dict[str, Any] = {"rotation": 90} if every_one and crowding > 1 else {}
    plot.set_xticks(range(0, len(names), step), names[::step], **upright)
    plot.set_xlim(-0.4, len(names) - 0.6)

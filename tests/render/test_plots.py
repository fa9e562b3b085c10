from itertools import pairwise
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import pytest
from render.topics import result_of, topic_corpus
from scipy.stats import chi2

import lexshift
from lexshift.errors import InputError
from lexshift.explain.timeline import frequency
from lexshift.models import TRI
from lexshift.views.panels import panels
from lexshift.views.plots import draw


def test_each_format_is_written_and_text_stays_text(mice, command):
    mice.name_senses("mouse", {1: "$x_ <b>"})
    for suffix, start in (("pdf", b"%PDF"), ("png", b"\x89PNG"), ("svg", b"<?xml")):
        command("plot", "mouse", "grey mouse", "--out", f"mouse.{suffix}", "--title", "Mice")
        assert Path(f"mouse.{suffix}").read_bytes().startswith(start)
    texts = set(ElementTree.parse("mouse.svg").getroot().itertext())
    assert {
        "Mice",
        "$x_ <b>",
        "grey mouse",
        "Uses per million words",
        "Similarity to its use in 1900",
    } <= texts


def test_the_panels_hold_the_results_own_figures(mice):
    senses, rates, cosines = panels(mice, ["mouse"], (), mice.history)
    found, row = mice.history("mouse").senses.senses, mice.table.set_index("word").loc["mouse"]
    assert [(list(s.values), list(s.low), list(s.high)) for s in senses.lines.values()] == [
        (sense.shares, sense.low, sense.high) for sense in found
    ]
    sizes = mice.corpus.counts.sum(axis=1)
    assert rates.lines["mouse"].values == pytest.approx(1e6 * np.array([row.count_1, row.count_2]) / sizes)
    own = cosines.lines["mouse"]
    assert own.values == pytest.approx([1, row.similarity], abs=1e-5) and own.values[1] < own.low[1]


def test_no_panel_overlaps_another_or_leaves_the_figure(mice):
    figure = draw(mice, panels(mice, ["mouse", "farma"], (), mice.history), "A title")
    figure.draw_without_rendering()
    boxes = [plot.get_tightbbox() for plot in figure.axes]
    assert all(figure.bbox.contains(*corner) for box in boxes for corner in box.corners())
    assert all(upper.y0 >= lower.y1 for upper, lower in pairwise(boxes)) and len(boxes) == 3


def test_points_of_few_uses_are_hollow(tmp_path):
    planted = {"mouse": [("farm", 40), ("farm", 9), ("bank", 40)]}
    result = result_of(topic_corpus(tmp_path / "c", [300] * 3, planted), TRI(dim=50))
    figure = draw(result, panels(result, ["mouse"], (), lambda word: None))
    for plot in figure.axes:
        assert [list(line.get_xdata()) for line in plot.lines if line.get_mfc() == "white"] == [[1]]
    assert "fewer than 20 uses" in figure.get_supxlabel()


def test_the_interval_of_a_frequency_is_poissons_and_wider_for_a_bursty_word(tmp_path):
    for period in ("early", "late"):
        (tmp_path / period).mkdir()
        for number in range(20):
            (tmp_path / period / f"{number}.txt").write_text(
                f"even {'burst ' if not number else 'other '}" * 2
            )
    corpus = lexshift.read_corpus(tmp_path / "early", tmp_path / "late")
    even, other, burst = (frequency(corpus, corpus.uses(word)) for word in ("even", "other", "burst"))
    assert [even.low[0], even.high[0]] == pytest.approx(chi2.ppf([0.025, 0.975], [80, 82]) / 2 / 80 * 1e6)
    assert other.low[0] < other.values[0] < other.high[0]
    assert burst.high[0] > 1.4 * chi2.ppf(0.975, 6) / 2 / 80 * 1e6


@pytest.mark.parametrize(
    ("out", "show", "message"),
    [
        ("a.jpg", (), "written as .pdf"),
        ("a.pdf", "labels", "has no labels of mouse"),
        ("a.pdf", "sense", "'senses'"),
    ],
)
def test_a_mistake_is_named(mice, out, show, message):
    with pytest.raises(InputError, match=message):
        mice.plot("mouse", out, show=show)
    assert not Path(out).exists()

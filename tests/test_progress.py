"""What a user is told of how long work will take."""

from types import SimpleNamespace

import pytest

from lexshift import progress

STEADY = [(second, 1 / 600) for second in range(600)]


@pytest.mark.parametrize(
    ("steps", "expected"),
    [
        pytest.param(STEADY, ["10 minutes"], id="steady work"),
        pytest.param([(300 + at, share) for at, share in STEADY], ["10 minutes"], id="a slow download"),
        pytest.param(
            [(0, 0), (6, 1e-5), *((7 + at, 1 / 60) for at in range(60))], ["7 minutes"], id="an early pause"
        ),
        pytest.param([(second, 1 / 20) for second in range(20)], [], id="short work"),
    ],
)
def test_the_time_is_foretold_once_and_from_enough_of_the_work(steps, expected, monkeypatch):
    clock, notes, shown = SimpleNamespace(), [], []
    monkeypatch.setattr(progress, "time", clock)
    monkeypatch.setattr(progress, "note", notes.append)
    advance = progress.foretelling(shown.append, "Reading")
    for second, share in steps:
        clock.monotonic = lambda now=second: now
        advance(share)
    assert notes == [f"Reading will take about {time}. It can be stopped and resumed." for time in expected]
    assert shown == [share for _, share in steps]

"""What the benchmarks share."""

import os
import platform
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

from lexshift.change.threshold_names import parse_threshold
from lexshift.corpus import Corpus
from lexshift.engine.analysis import analyse
from lexshift.engine.cache import RunCache
from lexshift.engine.settings import Settings

FIVE_MODELS = ("tri", "dwe", "twec", "op", "tr")


def seconds(work: Callable[..., object], *arguments: object, **keywords: object) -> float:
    return timed(work, *arguments, **keywords)[1]


def timed(work: Callable[..., Any], *arguments: object, **keywords: object) -> tuple[Any, float]:
    start = time.perf_counter()
    result = work(*arguments, **keywords)
    return result, time.perf_counter() - start


def label(
    corpus: Corpus, targets: list[str], settings: Settings, name: str, folder: Path, workers: int = 1
) -> None:
    """Take one model the whole way that an experiment does: train, store, load and apply a threshold."""
    settings = settings.updated({"models": name})
    (result,) = analyse(corpus, targets, settings, RunCache(folder), workers=workers)
    result.verdicts(parse_threshold("mu-sigma"))


def hardware() -> str:
    from lexshift.kernels.simd import LANES

    cpuinfo = Path("/proc/cpuinfo")
    names = (
        [line.split(": ")[1] for line in cpuinfo.read_text().splitlines() if "model name" in line]
        if cpuinfo.exists()
        else []
    )
    return f"{names[0] if names else platform.processor()}, {os.cpu_count()} cores, {32 * LANES}-bit vectors"


def show(*cells: object) -> None:
    print(" | ".join(f"{cell:.3g}" if isinstance(cell, float) else str(cell) for cell in cells), flush=True)

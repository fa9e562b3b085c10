"""Time and memory as the text grows.

python benchmarks/scale.py growth UN_DEBATES   # a tenth of the speeches against all of them
python benchmarks/scale.py large               # 250M generated tokens, one epoch; needs 15 GB of disk
"""

import multiprocessing
import sys
import tempfile
import threading
import time
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import numpy as np
import psutil
from common import FIVE_MODELS, hardware, label, seconds, show

from lexshift.corpus import Corpus
from lexshift.corpus.read import build_corpus
from lexshift.engine.settings import Settings
from lexshift.progress import progress
from lexshift.readers.options import Reading

MODELS = (*FIVE_MODELS, "tr-all")
DIACR_ITA_TOKENS = (52_200_000, 196_500_000)


def in_own_process(work: Callable[..., float], *arguments: object) -> tuple[float, float, float]:
    """The seconds that `work` returns, and its peak GB with and without the files that it maps."""
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        return pool.submit(_watched, work, *arguments).result()


def _watched(work: Callable[..., float], *arguments: object) -> tuple[float, float, float]:
    process, private = psutil.Process(), [0]

    def watch() -> None:
        while True:
            memory = process.memory_info()
            private[0] = max(private[0], memory.rss - memory.shared)
            time.sleep(0.05)

    threading.Thread(target=watch, daemon=True).start()
    elapsed = work(*arguments)
    status = dict(line.split(":") for line in Path("/proc/self/status").read_text().splitlines())
    return elapsed, int(status["VmHWM"].split()[0]) * 1024 / 1e9, private[0] / 1e9


def encode(sources: list[Path], folder: Path, reading: Reading) -> float:
    return seconds(build_corpus, sources, folder, reading)


def run_model(folder: Path, name: str, flags: dict[str, int]) -> float:
    """Each model starts from the encoded text, so its time includes the counting."""
    with tempfile.TemporaryDirectory() as scratch:
        corpus = Corpus(folder, scratch=Path(scratch), verify=False)
        targets = [corpus.words[word] for word in np.argsort(-corpus.counts.min(axis=0))[200:2200:50]]
        flags = {} if name in ("tri", "dwe") else flags  # DWE's sweeps do not read the text, so they all stay
        settings = Settings(models=(name,), runs=1).with_flags(flags, {})
        return seconds(label, corpus, targets, settings, name, Path(scratch, "runs"))


def describe(folder: Path) -> None:
    counts = Corpus(folder, verify=False).counts.sum(axis=0)
    show(f"{counts.sum():,} tokens", f"{len(counts):,} words", f"{(counts >= 5).sum():,} with 5 uses")


def growth(debates: Path, folder: Path) -> None:
    import gzip

    sizes = {"tenth": 10, "whole": 1}
    figures = {}
    for size, step in sizes.items():
        source = folder / f"{size}.jsonl"
        with source.open("wb") as stream:
            for file in sorted(debates.glob("*.jsonl.gz")):
                stream.writelines(gzip.decompress(file.read_bytes()).splitlines(keepends=True)[::step])
        reading = Reading(periods="1946-1989,1990-2024")
        figures[size] = {"reading": in_own_process(encode, [source], folder / size, reading)}
        describe(folder / size)
        if size == "tenth":  # so that nothing is compiled while it is timed
            for name in ("tri", "dwe", "tr"):
                in_own_process(run_model, folder / size, name, {"epochs": 1})
        figures[size] |= {name: in_own_process(run_model, folder / size, name, {}) for name in MODELS}
    show("step", "s, tenth", "s, whole", "ratio", "private GB, tenth", "private GB, whole", "peak GB, whole")
    for name, small in figures["tenth"].items():
        big = figures["whole"][name]
        show(name, small[0], big[0], big[0] / small[0], small[2], big[2], big[1])


def generate(path: Path, tokens: int, random: np.random.Generator) -> None:
    """Independent draws from a double power law (Gerlach and Altmann 2013), so new words keep coming.

    Independent words form more distinct pairs than real text does, so this is hard on the count models.
    """
    core, tail = 15_000, 0.77
    core_share = np.log(core) / (np.log(core) + 1 / tail)
    with path.open("w") as stream, progress(f"Generating {path.name}", tokens) as advance:
        for _ in range(tokens // 100_000):
            chance = random.random((4_000, 25))
            rare = core * ((1 - chance) / (1 - core_share)) ** (-1 / tail)
            ranks = np.where(chance < core_share, core ** (chance / core_share), np.minimum(rare, 1e15))
            stream.write(
                ("w%d " * 24 + "w%d\n") * len(ranks) % tuple(ranks.astype(np.int64).ravel().tolist())
            )
            advance(ranks.size)


def large(folder: Path) -> None:
    random, sources = np.random.default_rng(0), [folder / "early.txt", folder / "late.txt"]
    for source, tokens in zip(sources, DIACR_ITA_TOKENS, strict=True):
        generate(source, tokens, random)
    show("step", "s", "peak GB", "of which private")
    show("reading", *in_own_process(encode, sources, folder / "corpus", Reading(tokenized=True)))
    for name in MODELS:
        show(name, *in_own_process(run_model, folder / "corpus", name, {"epochs": 1}))
    describe(folder / "corpus")


if __name__ == "__main__":
    show(hardware())
    with tempfile.TemporaryDirectory() as temporary:
        match sys.argv[1:]:
            case ["growth", debates]:
                growth(Path(debates), Path(temporary))
            case ["large"]:
                large(Path(temporary))
            case _:
                sys.exit(__doc__)

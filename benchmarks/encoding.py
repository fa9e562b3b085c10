"""How fast the encoders scan a dictionary, on one core and in CPU seconds.

    python benchmarks/encoding.py speed [--langchange PYTHON]
    python benchmarks/encoding.py memory
    python benchmarks/encoding.py spearman DATASET --langchange PYTHON --uses 5

In a scan, all sentences of `sotu` are put in one random order, and each word of the dictionary takes its
first 20 uses of each period. `speed` times a random part of those sentences, with all the uses that are
wanted from them. The encoders start loaded and with an empty cache, and take turns. The baseline is the work
of lexshift 0.1's default: a pass a use through nine layers of XLM-R, in PyTorch. It leaves out that encoder's
tuned layers, and so is a little faster than it was.

PYTHON is the interpreter of an environment that has the package `langchange`.
"""

import argparse
import json
import os
import resource
import subprocess
import tempfile
import time
from pathlib import Path

import numpy as np
import pandas as pd
from common import hardware, show

from lexshift.change.evaluation import spearman
from lexshift.corpus.corpus import Corpus
from lexshift.corpus.splits import DICTIONARY_MIN_COUNT, smaller_counts
from lexshift.corpus.uses import Uses
from lexshift.datasets.card import load_card
from lexshift.datasets.dataset import Dataset
from lexshift.encoders import bases, runtime
from lexshift.encoders.base import unit
from lexshift.encoders.manifest import manifests
from lexshift.encoders.transformer import Transformer
from lexshift.encoders.tuned import Tuned
from lexshift.models.contextual import Contextual
from lexshift.project.folders import Project
from lexshift.project.runner import prepared_dataset
from lexshift.uses.distances import distance
from lexshift.uses.sampling import common_words, sample_uses

BASELINE = "XLM-R, a pass a use, in PyTorch"
TURNS, SENTENCES_A_TURN, SLOW_USES_A_TURN, LANGCHANGE_USES = 2, 400, 100, 32
LANGCHANGE_MODEL = "sentence-transformers/all-MiniLM-L6-v2"  # the base of the encoder `english`
LANGCHANGE = """
import json, logging, sys, time
from languagechange.models.representation.contextualized import BERT
from languagechange.usages import TargetUsage
logging.disable()
model = BERT(sys.argv[1], device="cpu")
uses = [TargetUsage(text, [start, end]) for text, start, end in json.load(sys.stdin)]
began = time.process_time()
vectors = model.encode(uses)
print(json.dumps([time.process_time() - began, vectors.tolist()]))
"""


def scan(corpus: Corpus, size: int) -> list[Uses]:
    """The uses of a scan of the dictionary, in parts of so many random sentences."""
    words = common_words(corpus, len(corpus.words) - 100)  # all but the function words
    uses = corpus.uses_of_any(words[smaller_counts(corpus)[words] >= DICTIONARY_MIN_COUNT])
    _, sentences = np.unique(uses.sentences * len(corpus.periods) + uses.periods, return_inverse=True)
    random = np.random.default_rng(0)
    table = pd.DataFrame({"word": uses.words, "period": uses.periods, "sentence": sentences})
    table["turn"] = random.permutation(sentences.max() + 1)[sentences]
    table = table.sort_values("turn").groupby(["word", "period"]).head(size)
    show(
        "the scan",
        f"{table.word.nunique():,} words",
        f"{len(table):,} uses",
        f"{table.sentence.nunique():,} sentences",
    )
    order = random.permutation(table.sentence.unique())
    parts = np.split(order, range(SENTENCES_A_TURN, len(order), SENTENCES_A_TURN))
    return [uses.select(table.index[table.sentence.isin(part)].to_numpy()) for part in parts]


def speed(parts: list[Uses], python: str | None) -> None:
    ways = {
        name: Tuned(manifests()[name]) for name in ("english", "multilingual", "careful-english", "careful")
    }
    ways = {BASELINE: Transformer(manifests()["careful"].base, layer=9)} | ways
    seconds, done = dict.fromkeys(ways, 0.0), dict.fromkeys(ways, 0)
    for turn, uses in enumerate(parts[:TURNS]):
        few = uses.select(np.random.default_rng(0).permutation(len(uses))[:SLOW_USES_A_TURN])
        for name, encoder in ways.items():
            encoder.encode(parts[-1].select(slice(turn, turn + 1)))  # loads the network
            own = few if name == BASELINE else uses  # a use costs the baseline the same in any company
            began = time.process_time()
            encoder.encode(own)
            seconds[name] += time.process_time() - began
            done[name] += len(own)
    if python:
        name = f"langchange, {LANGCHANGE_MODEL}"
        seconds[name], done[name] = langchange(python, few.select(slice(LANGCHANGE_USES)))[0], LANGCHANGE_USES
    show("", "uses a second", "times the baseline")
    for name in seconds:
        show(
            name, done[name] / seconds[name], done[name] / seconds[name] * seconds[BASELINE] / done[BASELINE]
        )


def profile(uses: Uses, folder: Path) -> None:
    """The share of all the time, from the corpus to the cache, that ONNX Runtime spends in each operator."""
    for manifest in (manifests()[name] for name in ("english", "multilingual")):
        profiled = runtime.Runtime(manifest, bases.fetched(manifest), "cpu", folder / manifest.name)
        runtime.loaded = lambda *given, profiled=profiled: profiled
        began = time.perf_counter()
        Tuned(manifest).encode(uses)
        total = time.perf_counter() - began
        events = pd.json_normalize(json.loads(Path(profiled.session.end_profiling()).read_text()))
        shares = events.groupby("args.op_name").dur.sum().nlargest(4) / 1e6 / total
        show(manifest.name, *(f"{operator} {share:.0%}" for operator, share in shares.items()))


def memory(parts: list[Uses], name: str) -> None:
    show("uses", "peak MB")
    done = 0
    for number, uses in enumerate(parts[:8], 1):
        done += len(Tuned(manifests()[name]).encode(uses))
        if number in (1, 2, 4, 8):
            show(done, resource.getrusage(resource.RUSAGE_SELF).ru_maxrss // 1024)


def langchange(python: str, uses: Uses) -> tuple[float, np.ndarray]:
    """The CPU seconds that the package takes, and its vectors. Its cache is in a new home folder."""
    from huggingface_hub.constants import HF_HUB_CACHE

    given = json.dumps([(use.sentence, use.start, use.end) for use in uses])
    with tempfile.TemporaryDirectory() as home:
        environment = os.environ | {"HOME": home, "XDG_CACHE_HOME": home, "HF_HUB_CACHE": HF_HUB_CACHE}
        command = [python, "-c", LANGCHANGE, LANGCHANGE_MODEL]
        output = subprocess.check_output(command, input=given, text=True, env=environment, cwd=home)
    seconds, vectors = json.loads(output.splitlines()[-1])
    return seconds, unit(np.array(vectors, np.float32))


def rank(data: Dataset, size: int, python: str | None) -> None:
    """Spearman from the same few uses, since `langchange` is too slow on a CPU for all of them."""
    words = np.array([data.corpus.find(word) for word in data.graded])
    uses = Uses.joined([sample_uses(data.corpus, word, size) for word in words])
    found = {
        name: Contextual(encoder=name).table(data.corpus).of(uses) for name in ("english", "careful-english")
    }
    if python:
        found[f"langchange, {LANGCHANGE_MODEL}"] = langchange(python, uses)[1]
    for name, vectors in found.items():
        rows = (np.flatnonzero(uses.words == word) for word in words)
        scores = np.array([distance(vectors[own], uses.periods[own], own, "apd+prt") for own in rows])
        show(name, spearman(scores, np.array(list(data.graded.values()))))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("task", choices=["speed", "memory", "spearman"])
    parser.add_argument("dataset", nargs="?", default="sotu")
    parser.add_argument("--uses", type=int, default=20, help="of each word in each period")
    parser.add_argument("--encoder", default="english", choices=manifests(), help="for `memory`")
    parser.add_argument("--langchange", metavar="PYTHON")
    asked = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        os.environ.update(OMP_NUM_THREADS="1", LEXSHIFT_DEVICE="cpu", LEXSHIFT_CACHE=folder)
        data, _ = prepared_dataset(Project(Path.cwd()), load_card(asked.dataset, None))
        show(hardware())
        if asked.task == "spearman":
            return rank(data, asked.uses, asked.langchange)
        parts = scan(data.corpus, asked.uses)
        if asked.task == "memory":
            return memory(parts, asked.encoder)
        speed(parts, asked.langchange)
        return profile(parts[TURNS], Path(folder))


if __name__ == "__main__":
    main()

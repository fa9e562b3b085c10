"""The encoders' speed beside a former release's: `python benchmarks/encoding.py beside CHECKOUT`.

CHECKOUT is a folder with that release's `src/`. Each trial is a process of its own that is held to one core
or two, and starts with an empty cache of vectors. Run nothing else meanwhile. It needs Linux.

    uses ENCODER  Uses a second in a scan of `sotu`: all sentences are put in one random order, and each
                  word of the dictionary takes its first 20 uses of each period. Some of those sentences are
                  timed, with all the uses that are wanted from them. The network is loaded beforehand.
    search        Seconds on the clock for a first search of `sotu`, and until its first provisional findings.
"""

import os
import subprocess
import sys
import tempfile
import time
from contextlib import redirect_stderr
from io import StringIO
from pathlib import Path

import numpy as np
import pandas as pd
from common import hardware, show

import lexshift
from lexshift.corpus.corpus import Corpus
from lexshift.corpus.splits import DICTIONARY_MIN_COUNT, smaller_counts
from lexshift.corpus.uses import Uses
from lexshift.datasets.card import load_card
from lexshift.encoders.manifest import manifests
from lexshift.encoders.tuned import Tuned
from lexshift.project.folders import Project
from lexshift.project.runner import prepared_dataset
from lexshift.uses.sampling import common_words

HERE = Path(__file__).parents[1]
USES_A_PERIOD, SENTENCES = 20, 2000


def scan(corpus: Corpus) -> Uses:
    words = common_words(corpus, len(corpus.words) - 100)  # all but the function words
    uses = corpus.uses_of_any(np.sort(words[smaller_counts(corpus)[words] >= DICTIONARY_MIN_COUNT]))
    _, sentences = np.unique(uses.sentences * len(corpus.periods) + uses.periods, return_inverse=True)
    random = np.random.default_rng(0)
    table = pd.DataFrame({"word": uses.words, "period": uses.periods, "sentence": sentences})
    table["turn"] = random.permutation(sentences.max() + 1)[sentences]
    table = table.sort_values("turn").groupby(["word", "period"]).head(USES_A_PERIOD)
    some = random.permutation(table.sentence.unique())[:SENTENCES]
    return uses.select(table.index[table.sentence.isin(some)].to_numpy())


def uses(corpus: Corpus, name: str) -> None:
    encoder, wanted = Tuned(manifests()[name]), scan(corpus)
    encoder.encode(wanted.select(slice(1)))
    began = time.perf_counter()
    encoder.encode(wanted)
    print(len(wanted) / (time.perf_counter() - began))


class Watch(StringIO):
    first_findings = np.nan

    def write(self, text: str) -> int:
        if "Provisional" in text and np.isnan(self.first_findings):
            self.first_findings = time.perf_counter()
        return len(text)


def search(corpus: Corpus) -> None:
    began = time.perf_counter()
    with redirect_stderr(watch := Watch()):
        lexshift.detect(corpus)
    print(time.perf_counter() - began, watch.first_findings - began)


def trial(checkout: Path, cores: int, *task: str) -> list[float]:
    environment = {key: value for key, value in os.environ.items() if not key.endswith("_NUM_THREADS")}
    output = subprocess.check_output(
        [sys.executable, __file__, *task],
        env=environment | {"PYTHONPATH": str(checkout.resolve() / "src"), "LEXSHIFT_DEVICE": "cpu"},
        preexec_fn=lambda: os.sched_setaffinity(0, sorted(os.sched_getaffinity(0))[:cores]),
    )
    return list(map(float, output.split()))


def beside(former: Path) -> None:
    show(hardware())
    show("uses a second", "before", "now", "times as many")
    for name in manifests():
        [before], [now] = (trial(checkout, 1, "uses", name) for checkout in (former, HERE))
        show(name, round(before), round(now), now / before)
    show("a first search", "seconds", "first findings", "share of the time before")
    before, _ = trial(former, 1, "search")
    show("before, on one core", round(before))
    for cores in (1, 2):
        seconds, first = trial(HERE, cores, "search")
        show(f"now, on {cores}", round(seconds), round(first), seconds / before)


if __name__ == "__main__":
    match sys.argv[1:]:
        case ["beside", checkout]:
            beside(Path(checkout))
        case ["uses" | "search" as task, *arguments]:
            with tempfile.TemporaryDirectory() as folder:
                addresses, _ = prepared_dataset(Project(Path(folder)), load_card("sotu", HERE / "data"))
                os.environ["LEXSHIFT_CACHE"] = folder
                {"uses": uses, "search": search}[task](addresses.corpus, *arguments)
        case _:
            sys.exit(__doc__)

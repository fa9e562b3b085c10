"""The figures of the default search in docs/senses.md: `python benchmarks/search.py PART DATA [ARGUMENT...]`.

DATA is a folder with `un-debates/YEAR.jsonl.gz`, `latinise/` and `brown-masc/`. The parts are the functions
in `PARTS`. Only `cost` and `scale` start with an empty cache of vectors.
"""

import os
import resource
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
import pandas as pd
from chance import FIRST_SEED, SCRATCH, called, calls_of_search, debates, random_halves, texts, with_senses
from common import hardware, show
from ruamel.yaml import YAML

import lexshift
from lexshift.change.evaluation import spearman
from lexshift.compare.statistics import interval, resampled_spearman
from lexshift.corpus import Corpus
from lexshift.datasets.card import load_card
from lexshift.encoders.runtime import Runtime
from lexshift.project.folders import Project
from lexshift.project.runner import prepared_dataset

KNOWN = Path(__file__).with_name("known_changes.yaml")
CLEARLY_MOVED, STABLE = 0.3, 0.1


def real_text(data: Path, name: str) -> Corpus:
    if name == "sotu":
        return prepared_dataset(Project(Path(SCRATCH.name)), load_card("sotu", None))[0].corpus
    years = [*range(1960, 1967), *range(2015, 2022)]
    files = [data / "un-debates" / f"{year}.jsonl.gz" for year in years]
    return lexshift.read_corpus(*files, periods="1960-1966,2015-2021")


def gold(data: Path, part: str = "test") -> None:
    """A search of brown-masc, against people's senses. A word that it does not rank counts as ordinary."""
    folder = data / "brown-masc"
    table = lexshift.detect(*sorted(folder.glob("*.conllu*")), layer="lemma", jobs=1).table
    words = pd.read_csv(folder / "gold.tsv", sep="\t").query("part == @part")
    found = table.set_index("word").reindex(words.word)
    scores, calls = found.score.fillna(found.score.median()).to_numpy(), found.changed.eq(1).to_numpy()
    graded, moved = words.graded.to_numpy(), words.moved.to_numpy()
    show("words", len(words), "ranked", found.score.count(), "calls in all", table.changed.sum())
    show("Spearman", spearman(scores, graded), *interval(resampled_spearman(scores[None], graded)))
    show("clearly moved", (moved >= CLEARLY_MOVED).sum(), "called", calls[moved >= CLEARLY_MOVED].sum())
    show("calls", calls.sum(), "stable", (moved[calls] < STABLE).sum())


def halves(data: Path, *names: str) -> None:
    for name in names or texts(data):
        table = texts(data)[name]
        splits = (random_halves(name, table, seed) for seed in range(FIRST_SEED, FIRST_SEED + 10))
        for split, corpus in enumerate(splits):
            show(name, split, sorted(calls_of_search(corpus)))


def planted(data: Path, *names: str) -> None:
    show("corpus", "planted", "found", "other calls")
    for name in names or texts(data):
        for seed in range(FIRST_SEED, FIRST_SEED + 3):
            corpus, senses = with_senses(random_halves(name, texts(data)[name], seed), seed)
            calls = called(lexshift.detect(corpus, jobs=1).table)
            show(name, len(senses), len(calls & senses), len(calls - senses))


def known(data: Path, name: str) -> None:
    """The first thirty calls in `sotu` or the `debates`, and what became of the known changes."""
    result = lexshift.detect(real_text(data, name), jobs=1)
    table, words = result.table.set_index("word"), YAML(typ="safe").load(KNOWN)[name].split()
    show("words", len(table), *(f"{kind} {count}" for kind, count in table.kind.value_counts().items()))
    for row in table[table.changed == 1].head(30).itertuples():
        show(row.Index, row.kind, row.moved, row.earlier_sense, row.later_sense)
    turnover = {*result.appeared.word, *result.vanished.word}
    fates = table.kind.reindex(words).fillna(dict.fromkeys(turnover, "came or went")).fillna("not judged")
    show("known changes called", int(table.changed.reindex(words).sum()), "of", len(words))
    for fate, own in fates.groupby(fates):
        show(fate, " ".join(own.index))


def _counting_pieces() -> list[int]:
    pieces, of_batch = [], Runtime._of_batch

    def counted(runtime: Runtime, batch: list) -> object:
        pieces.append(sum(len(window.ids) for window in batch))
        return of_batch(runtime, batch)

    os.environ["LEXSHIFT_CACHE"], Runtime._of_batch = tempfile.mkdtemp(dir=SCRATCH.name), counted
    return pieces


def cost(data: Path) -> None:
    """CPU seconds of `sotu` under twec, under the default, and under the default again."""
    pieces, corpus = _counting_pieces(), real_text(data, "sotu")
    show(hardware())
    lexshift.detect(
        debates(data, [1946, 1947]), every=1, model="twec", runs=1, jobs=1
    )  # compiles the kernels
    for name, model in (("twec", "twec"), ("default", None), ("again", None)):
        start, before = time.process_time(), sum(pieces)
        lexshift.detect(Corpus(corpus.path), model=model, jobs=1)
        show(name, f"{time.process_time() - start:.0f} s", f"{sum(pieces) - before:,} pieces")


def scale(data: Path, nth: str = "1", save: str = "") -> None:
    """The cost of a search of every nth speech of the debates, by decade. Others read its result."""
    pieces, years = _counting_pieces(), range(1946, 2025)
    files = [data / "un-debates" / f"{year}.jsonl.gz" for year in years]
    sources, start = files if nth == "1" else [debates(data, years)[:: int(nth)]], time.process_time()
    result = lexshift.detect(*sources, every=10, jobs=1)
    show(result, f"{np.sum(result.corpus.sizes):,} tokens", f"{sum(pieces):,} pieces")
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 2**20
    show(f"{time.process_time() - start:.0f} s", f"{peak:.2f} GB")
    if save:
        result.save(save)


PARTS = {part.__name__: part for part in (gold, halves, planted, known, cost, scale)}

if __name__ == "__main__":
    if len(sys.argv) < 3 or sys.argv[1] not in PARTS:
        sys.exit(__doc__)
    with SCRATCH:
        PARTS[sys.argv[1]](Path(sys.argv[2]), *sys.argv[3:])

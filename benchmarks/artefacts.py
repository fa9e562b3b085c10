"""The figures of docs/artefacts.md: `python benchmarks/artefacts.py PART DATA [MODEL]`.

DATA is a folder with `un-debates/YEAR.jsonl.gz`. The parts are the functions in `PARTS`.
"""

import re
import string
import sys
import time
from pathlib import Path

import numpy as np
import pandas as pd
from chance import FIRST_SEED, SCRATCH, calls_of_search, debates, with_senses
from common import show

import lexshift
from lexshift.api.reading import with_targets
from lexshift.corpus import Corpus
from lexshift.corpus.copies import copied_sentences

MODEL = sys.argv[3] if len(sys.argv) > 3 else None
SEEDS = range(FIRST_SEED, FIRST_SEED + 5)


def halves(data: Path, seed: int) -> pd.DataFrame:
    """The debates of 1982 and 1983, split at random by speech, so that nothing changed."""
    table = debates(data, range(1982, 1984))[["text"]]
    return table.assign(year=1 + np.random.default_rng(seed).permutation(len(table)) % 2)


def misread(text: str, random: np.random.Generator) -> str:
    letters = np.array(list(text))
    wrong = np.char.isalpha(letters) & (random.random(len(letters)) < 0.03)
    letters[wrong] = random.choice(list(string.ascii_lowercase), wrong.sum())
    return "".join(letters)


def reprinted(table: pd.DataFrame, random: np.random.Generator) -> pd.DataFrame:
    speeches = table[table.year == 2].sample(3, random_state=random)
    copies = [speeches.assign(text=[misread(text, random) for text in speeches.text]) for _ in range(10)]
    return pd.concat([table, *copies])


def long_s(table: pd.DataFrame, random: np.random.Generator) -> pd.DataFrame:
    is_scanned = table.year == random.integers(1, 3)
    return table.assign(
        text=table.text.mask(is_scanned, table.text.str.replace(r"s(?=[a-z])", "f", regex=True))
    )


def half_of_long_s(table: pd.DataFrame, random: np.random.Generator) -> pd.DataFrame:
    scanned = [re.sub(r"s(?=[a-z])", lambda _: "sf"[random.random() < 0.5], text) for text in table.text]
    return table.assign(text=table.text.mask(table.year == 1, np.array(scanned, object)))


def u_and_i(table: pd.DataFrame, random: np.random.Generator) -> pd.DataFrame:
    is_old = table.year == random.integers(1, 3)
    return table.assign(text=table.text.mask(is_old, table.text.str.translate(str.maketrans("vjVJ", "uiUI"))))


def calls_in(*text: object, **reading: str) -> set[str]:
    return calls_of_search(with_targets(lexshift.read_corpus(*text, **reading), [])[0], MODEL, runs=1)


def calls(data: Path) -> None:
    for design in (reprinted, long_s, half_of_long_s, u_and_i):
        for seed in SEEDS:
            table = design(halves(data, seed), np.random.default_rng(seed))
            show(design.__name__, seed, sorted(calls_in(table, periods="1,2")))


def small(data: Path) -> None:
    """Halves of ten speeches, some 35,000 tokens, each."""
    tables = (halves(data, seed).groupby("year").head(10) for seed in range(FIRST_SEED, FIRST_SEED + 20))
    show("calls in each split", [len(calls_in(t, periods="1,2")) for t in tables])


def doubled(data: Path) -> None:
    show("seed", "share doubled", "planted", "found", "other calls")
    for seed in SEEDS:
        corpus, senses = with_senses(lexshift.read_corpus(halves(data, seed), periods="1,2"), seed)
        early, late = (_documents(corpus, period) for period in (0, 1))
        for share in (0, 0.4):
            text = early, pd.concat([late, late.sample(frac=share, random_state=seed)])
            found = calls_in(*text, sentences="lines")
            show(seed, share, len(senses), len(found & senses), len(found - senses))


def _documents(corpus: Corpus, period: int) -> pd.DataFrame:
    sentences = pd.DataFrame(corpus.sentence(period, at) for at in range(len(corpus.offsets(period)) - 1))
    return sentences.groupby("document", sort=False).text.agg("\n".join).to_frame()


def cost(data: Path) -> None:
    show("tokens", "CPU seconds to read", "to find copies", "share copied")
    for years in (range(1982, 1987), range(1946, 2025)):
        files, start = [data / "un-debates" / f"{year}.jsonl.gz" for year in years], time.process_time()
        corpus, read = lexshift.read_corpus(*files, every=len(years) // 2), time.process_time()
        copies, found = copied_sentences(corpus), time.process_time()
        copied = sum(np.diff(corpus.offsets(period)) @ own for period, own in enumerate(copies))
        show(int(corpus.sizes.sum()), read - start, found - read, float(copied / corpus.sizes.sum()))


PARTS = {part.__name__: part for part in (calls, small, doubled, cost)}

if __name__ == "__main__":
    if len(sys.argv) not in (3, 4) or sys.argv[1] not in PARTS:
        sys.exit(__doc__)
    with SCRATCH:
        PARTS[sys.argv[1]](Path(sys.argv[2]))

"""The figures of docs/measurements.md: `python benchmarks/artefacts.py PART DATA [MODEL]`.

DATA is a folder with `un-debates/YEAR.jsonl.gz`, `drama/` and `latinise/`.
The parts are the functions in `PARTS`.
"""

import re
import shutil
import string
import sys
import tempfile
import time
from functools import partial
from pathlib import Path
from timeit import timeit

import numpy as np
import pandas as pd
from chance import FIRST_SEED, SCRATCH, addresses, calls_of_search, debates, with_senses
from common import show

import lexshift
from lexshift.api.reading import with_targets
from lexshift.corpus import Corpus
from lexshift.corpus.copies import copied_sentences
from lexshift.corpus.languages import foreign_documents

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
    """A random tenth of all the debates, and then all. The time is the least of three, since it is noisy."""
    table, seconds = debates(data, range(1946, 2025))[["year", "text"]], []
    show("tokens", "CPU seconds to read", "to find copies", "to find other languages", "share copied")
    for part in (table.sample(frac=0.1, random_state=FIRST_SEED), table):
        start = time.process_time()
        corpus = lexshift.read_corpus(part, every=40, as_is=True)
        times = [time.process_time() - start]
        for find in (copied_sentences, foreign_documents):
            # Opened anew, so that nothing is remembered from the last time.
            fresh = (Corpus(corpus.path, verify=False) for _ in range(3))
            times.append(min(timeit(partial(find, own), timer=time.process_time, number=1) for own in fresh))
        copied = sum(np.diff(corpus.offsets(p)) @ own for p, own in enumerate(copied_sentences(corpus)))
        show(int(corpus.sizes.sum()), *times, float(copied / corpus.sizes.sum()))
        seconds.append(times[1] / corpus.sizes.sum())
    show("times the cost of copies, for ten times the text", 10 * seconds[1] / seconds[0])


def strays(data: Path) -> None:
    """Whole collections, in which there is no stray, and then each with pieces of the next one."""
    with tempfile.TemporaryDirectory() as folder:
        for language in ("german", "french"):
            shutil.unpack_archive(data / "drama" / f"{language}.tar.xz", Path(folder, language))
        latin = {"metadata": data / "latinise" / "latinise_metadata_2024.csv", "tokenized": True}
        corpora = {
            name: lexshift.read_corpus(source, periods=periods, as_is=True, **more)
            for name, source, periods, more in (
                ("German", Path(folder, "german"), "1500-1849,1850-2030", {}),
                ("debates", debates(data, range(1946, 2025)), "1946-1989,1990-2024", {}),
                ("French", Path(folder, "french"), "1500-1749,1750-2030", {}),
                ("Latin", data / "latinise" / "texts.zip", "700BC-1BC,1-2020", latin),
                ("sotu", addresses(), "1790-1899,1900-2030", {}),
            )
        }
    show("text", "documents taken for strays", "pieces of 90 tokens: its own, of 4,000", "others, of 200")
    random, names = np.random.default_rng(FIRST_SEED), list(corpora)
    for name, other in zip(names, ["French", "German", "Latin", "French", "French"], strict=True):
        own, foreign = _pieces(corpora[name], 4000, random), _pieces(corpora[other], 200, random)
        mixed = lexshift.read_corpus(own, foreign, as_is=True, tokenized=True)
        found = np.bincount([stray.period for stray in foreign_documents(mixed)], minlength=2)
        show(name, len(foreign_documents(corpora[name])), *found.tolist())


def _pieces(corpus: Corpus, count: int, random: np.random.Generator) -> pd.DataFrame:
    tokens = np.concatenate([corpus.tokens(period) for period in range(len(corpus.periods))])
    rows = tokens[random.integers(len(tokens) - 90, size=count)[:, None] + np.arange(90)]
    return pd.DataFrame({"text": [" ".join(corpus.words[word] for word in row) for row in rows]})


PARTS = {part.__name__: part for part in (calls, small, doubled, cost, strays)}

if __name__ == "__main__":
    if len(sys.argv) not in (3, 4) or sys.argv[1] not in PARTS:
        sys.exit(__doc__)
    with SCRATCH:
        PARTS[sys.argv[1]](Path(sys.argv[2]))

"""The figures of docs/measurements.md: `python benchmarks/history.py PART DATA`.

DATA is a folder with `un-debates/YEAR.jsonl.gz`. The parts are the functions in `PARTS`. `security` and
`cost` take, in place of DATA, a saved search of all the debates by decade.
"""

import os
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
import pandas as pd
from chance import FIRST_SEED, SCRATCH, debates
from common import hardware, show

import lexshift
from lexshift.corpus import Corpus
from lexshift.corpus.edit import edited
from lexshift.senses.attestation import date_of
from lexshift.senses.tone import english_norms
from lexshift.uses.sampling import ordinary_words

FAST = {"encoder": "english", "jobs": 1}  # as after a search of the dictionary
FOLDER = Path(SCRATCH.name)


def cost(saved: Path, word: str = "environment") -> None:
    """The processor time for the senses of all uses with an empty cache, and the wait for a question."""
    os.environ["LEXSHIFT_CACHE"] = tempfile.mkdtemp(dir=FOLDER)
    result = lexshift.load(saved := shutil.copytree(saved, FOLDER / "result"))
    encoding, start = _timing(type(result.analysis.inventory.table().encoder), "encode"), time.process_time()
    show(hardware(), f"{len(result.history(word).senses.uses):,} uses")
    show(f"{time.process_time() - start:.1f} s", f"of which encoding {sum(encoding):.1f} s")
    question = ["senses", word, "--from", saved, "--by", "country"]
    for arguments in (["senses", "--help"], question, question):
        start = time.perf_counter()
        subprocess.run([sys.executable, "-m", "lexshift", *arguments], check=True, capture_output=True)
        show(*arguments[:2], f"{time.perf_counter() - start:.1f} s")


def security(saved: Path) -> None:
    """The Council's share against that of its phrase."""
    result = lexshift.load(saved)
    senses = result.history("security").senses
    uses = senses.uses
    is_council = np.array([*result.corpus.words, ""])[uses.around(np.array([1]))[:, 0]] == "council"
    councils = [own for own in senses.senses if is_council[senses.numbers == own.number].mean() > 0.5]
    show("the Council", *(own.label for own in councils))
    exact = pd.Series(is_council[senses.is_counted]).groupby(uses.periods[senses.is_counted]).mean()
    show("largest gap in a decade", np.abs(np.sum([own.shares for own in councils], axis=0) - exact).max())


def _timing(owner: type, name: str) -> list[float]:
    seconds, work = [], getattr(owner, name)

    def timed(*arguments: object) -> object:
        start, done = time.process_time(), work(*arguments)
        seconds.append(time.process_time() - start)
        return done

    setattr(owner, name, timed)
    return seconds


def _planted(corpus: Corpus, changes: list[tuple[object, int]]) -> Corpus:
    """Each of some uses becomes a word."""
    edits = {}
    for period in range(len(corpus.periods)):
        places = [uses.positions[uses.periods == period] for uses, _ in changes]
        edits[period] = (
            np.concatenate(places),
            np.repeat([word for _, word in changes], list(map(len, places))),
        )
    return edited(corpus, edits, Path(tempfile.mkdtemp(dir=FOLDER), "corpus"))


PLANTINGS = {  # a word, and the one whose uses it takes over
    "window": "debt", "garden": "poverty", "island": "dialogue", "river": "commitment", "mountain": "reform",
    "door": "conflict", "bridge": "crisis", "ship": "treaty", "fruit": "election", "wind": "resources",
}  # fmt: skip


def planted(data: Path, encoder: str = "auto") -> None:
    """From a known year, a word replaces another: in three countries, and six years later in all."""
    corpus = lexshift.read_corpus(debates(data, range(1980, 2004)), every=4, as_is=True)
    random, changes, truth = np.random.default_rng(FIRST_SEED), [], {}
    for word, donor in PLANTINGS.items():
        uses, year = corpus.uses(donor), int(random.integers(1986, 1993))
        about = pd.DataFrame({"year": int(use.date), "country": use.metadata["country"]} for use in uses)
        first = list(about[about.year.between(year, year + 1)].country.value_counts().index[:3])
        is_taken = (about.year >= year) & about.country.isin(first)
        is_taken |= (about.year >= year + 6) & (
            random.random(len(uses)) < 150 / (about.year >= year + 6).sum()
        )
        changes.append((uses.select(is_taken.to_numpy()), corpus.find(word)))
        truth[word] = year, first, set(changes[-1][0].spots())
    result = lexshift.detect(_planted(corpus, changes), targets=list(PLANTINGS), encoder=encoder, jobs=1)
    show("word", "year", "first sure use", "known countries among the first three")
    for word, (year, first, spots) in truth.items():
        history = result.history(word, by="country")
        is_planted = np.array([spot in spots for spot in history.senses.uses.spots()])
        senses = [s for s in history.attestations if is_planted[history.senses.numbers == s].mean() > 0.5]
        if sense := max(senses, key=lambda s: (history.senses.numbers == s).sum(), default=0):
            leaders = history.leading[sense].index[:3]
            show(word, year, date_of(history.attestations[sense].sure), leaders.isin(first).sum())
        else:
            show(word, year, "no sense")


def tone(data: Path) -> None:
    """Planted directions, and then the directions in random halves."""
    table, random = debates(data, range(1981, 1984)), np.random.default_rng(FIRST_SEED)
    corpus = lexshift.read_corpus(
        table.assign(year=1 + random.permutation(len(table)) % 2), periods="1,2", as_is=True
    )

    def late(word: str, count: int | None) -> object:
        return corpus.uses(word, 1).select(random.permutation(corpus.counts[1, corpus.find(word)])[:count])

    near = (uses := late("progress", None)).around(np.array([2]))[:, 0] >= 0
    worse = type(uses)(corpus, uses.periods[near][::3], uses.positions[near][::3] + 2)
    changes = [(late(donor, 25), corpus.find("dialogue")) for donor in ("debt", "island", "food", "weapons")]
    changes += [(worse, corpus.find("terrible"))]
    result = lexshift.detect(_planted(corpus, changes), targets=["dialogue", "progress"], **FAST)
    show("broadened", result.history("dialogue").trends["breadth"].direction)
    show("worsened", result.history("progress").trends["valence"].direction, english_norms()["terrible"])
    words = [corpus.words[word] for word in ordinary_words(corpus, 120)[20:]]
    result = lexshift.detect(corpus, targets=words, **FAST)
    trends = pd.DataFrame(
        {kind: own.direction for kind, own in result.history(word).trends.items()} for word in words
    )
    show(f"of {len(words)} words in random halves, with a direction", *trends.ne(0).sum().items())


PARTS = {part.__name__: part for part in (security, cost, planted, tone)}

if __name__ == "__main__":
    if len(sys.argv) < 3 or sys.argv[1] not in PARTS:
        sys.exit(__doc__)
    with SCRATCH:
        PARTS[sys.argv[1]](Path(sys.argv[2]), *sys.argv[3:])

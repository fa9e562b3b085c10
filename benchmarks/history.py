"""The figures of docs/history.md: `python benchmarks/history.py PART DATA`.

DATA is a folder with `un-debates/YEAR.jsonl.gz`. The parts are the functions in `PARTS`. `labels` reads the
dataset `dwug-en`, or the one that is named after DATA, from the project in the current folder. `security`
and `cost` take, in place of DATA, a saved search of all the debates by decade.
"""

import os
import subprocess
import sys
import tempfile
import time
from collections import Counter
from pathlib import Path

import numpy as np
import pandas as pd
from chance import FIRST_SEED, SCRATCH, debates
from common import hardware, show
from sklearn.metrics import f1_score

import lexshift
from lexshift.corpus import Corpus
from lexshift.corpus.edit import edited
from lexshift.datasets.card import load_card
from lexshift.models import Contextual
from lexshift.project.folders import Project
from lexshift.project.runner import prepared_dataset
from lexshift.senses.sensed import Sensed
from lexshift.senses.tone import english_norms
from lexshift.uses.sampling import ordinary_words

LABELS_A_SENSE = 5
FAST = {"encoder": "english", "jobs": 1}  # as after a search of the dictionary
FOLDER = Path(SCRATCH.name)


def cost(saved: Path, word: str = "environment") -> None:
    """The processor time for the senses of all uses with an empty cache, and the wait for a question."""
    os.environ["LEXSHIFT_CACHE"] = tempfile.mkdtemp(dir=FOLDER)
    sensed = lexshift.load(saved).history(word).sensed
    encoding, start = _timing(type(sensed.table.encoder), "encode"), time.process_time()
    show(hardware(), f"{len(sensed.senses):,} uses")
    show(f"{time.process_time() - start:.1f} s", f"of which encoding {sum(encoding):.1f} s")
    question = ["senses", word, "--from", saved, "--by", "country"]
    for arguments in (["senses", "--help"], question, question):
        start = time.perf_counter()
        subprocess.run([sys.executable, "-m", "lexshift", *arguments], check=True, capture_output=True)
        show(*arguments[:2], f"{time.perf_counter() - start:.1f} s")


def security(saved: Path) -> None:
    """The Council's share against that of its phrase, and two senses that are learnt."""
    result = lexshift.load(saved)
    sensed = result.history("security").sensed
    words = np.array([*result.corpus.words, ""])[sensed.uses.around(np.array([-1, 1]))]
    is_council = words[:, 1] == "council"
    councils = [
        sense for sense in np.unique(sensed.senses) if is_council[sensed.senses == sense].mean() > 0.5
    ]
    show("the Council", *(sensed.names[sense - 1] for sense in councils if sense))
    shares = result.history("security").shares.query("sense in @councils").groupby("period").share.sum()
    exact = pd.Series(is_council).groupby(sensed.uses.periods).mean()
    show("largest gap in a decade", np.abs(shares.to_numpy() - exact.to_numpy()).max())
    for seed in range(FIRST_SEED, FIRST_SEED + 5):
        names, random = ("food", "human"), np.random.default_rng(seed)
        rows = [random.permutation(np.flatnonzero(words[:, 0] == name))[:LABELS_A_SENSE] for name in names]
        guesses = _learnt(sensed.table, "security", sensed.uses, rows).senses
        show("F1", *(f"{n} {f1_score(words[:, 0] == n, guesses == at):.2f}" for at, n in enumerate(names, 1)))


def _timing(owner: type, name: str) -> list[float]:
    seconds, work = [], getattr(owner, name)

    def timed(*arguments: object) -> object:
        start, done = time.process_time(), work(*arguments)
        seconds.append(time.process_time() - start)
        return done

    setattr(owner, name, timed)
    return seconds


def _learnt(table: object, word: str, uses: object, rows: list[np.ndarray]) -> Sensed:
    labels, known = (
        np.repeat(1 + np.arange(len(rows)), list(map(len, rows))),
        uses.select(np.concatenate(rows)),
    )
    given = dict(zip(known.spots(), labels.tolist(), strict=True))
    return Sensed(table, word, list(map(str, range(len(rows)))), known, labels, True, given)


def labels(_: Path, name: str = "dwug-en") -> None:
    """Five human labels of each sense that has ten uses, in five draws, for words with two such senses."""
    dataset, rows = prepared_dataset(Project(Path.cwd()), load_card(name, None))[0], []
    table = Contextual().settled(dataset.corpus).table(dataset.corpus)
    for word, gold in dataset.clusters.items():
        senses = [
            own for own, count in Counter(gold.values()).items() if own >= 0 and count >= 2 * LABELS_A_SENSE
        ]
        uses = dataset.corpus.uses(word)
        truth = np.array(
            [senses.index(own) + 1 if (own := gold.get(use.id)) in senses else 0 for use in uses]
        )
        for seed in range(5) if len(senses) > 1 else ():
            random = np.random.default_rng(seed)
            known = [
                random.permutation(np.flatnonzero(truth == at + 1))[:LABELS_A_SENSE]
                for at in range(len(senses))
            ]
            sensed = _learnt(table, dataset.corpus.words[uses.words[0]], uses, known)
            is_tested = (truth > 0) & (sensed.by_person < 0)
            rows.append((word, np.mean((sensed.senses != truth)[is_tested]), sensed.error_rate))
    found = pd.DataFrame(rows, columns=["word", "true", "reported"])
    show(
        name,
        f"{found.word.nunique()} words",
        "error: true",
        found.true.mean(),
        "reported",
        found.reported.mean(),
    )
    show("mean gap for one word and draw", (found.true - found.reported).abs().mean())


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
        is_planted = np.array([spot in spots for spot in history.sensed.uses.spots()])
        senses = [s for s in history.attestations if is_planted[history.sensed.senses == s].mean() > 0.5]
        if sense := max(senses, key=lambda s: (history.sensed.senses == s).sum(), default=0):
            leaders = history.leading[sense].country[:3]
            show(word, year, history.attestations[sense].first[0].date, leaders.isin(first).sum())
        else:
            show(word, year, "no sense")


def tone(data: Path) -> None:
    """Planted directions and a planted replacement, and then the directions in random halves."""
    table, random = debates(data, range(1981, 1984)), np.random.default_rng(FIRST_SEED)
    corpus = lexshift.read_corpus(
        table.assign(year=1 + random.permutation(len(table)) % 2), periods="1,2", as_is=True
    )

    def late(word: str, count: int | None) -> object:
        return corpus.uses(word, 1).select(random.permutation(corpus.counts[1, corpus.find(word)])[:count])

    near = (uses := late("progress", None)).around(np.array([2]))[:, 0] >= 0
    worse = type(uses)(corpus, uses.periods[near][::3], uses.positions[near][::3] + 2)
    changes = [(late(donor, 25), corpus.find("dialogue")) for donor in ("debt", "island", "food", "weapons")]
    changes += [(worse, corpus.find("terrible")), (late("poverty", None), corpus.find("spirit"))]
    result = lexshift.detect(_planted(corpus, changes), targets=["dialogue", "progress", "spirit"], **FAST)
    show("broadened", result.history("dialogue").trends["breadth"].direction)
    show("worsened", result.history("progress").trends["valence"].direction, english_norms()["terrible"])
    show("poverty replaced by spirit", [own.rivals for own in result.history("spirit").rivalries.values()])
    words = [corpus.words[word] for word in ordinary_words(corpus, 120)[20:]]
    result = lexshift.detect(corpus, targets=words, **FAST)
    trends = pd.DataFrame(
        {kind: own.direction for kind, own in result.history(word).trends.items()} for word in words
    )
    show(f"of {len(words)} words in random halves, with a direction", *trends.ne(0).sum().items())


PARTS = {part.__name__: part for part in (security, cost, labels, planted, tone)}

if __name__ == "__main__":
    if len(sys.argv) < 3 or sys.argv[1] not in PARTS:
        sys.exit(__doc__)
    with SCRATCH:
        PARTS[sys.argv[1]](Path(sys.argv[2]), *sys.argv[3:])

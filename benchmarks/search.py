"""The figures of the default search: `python benchmarks/search.py PART DATA [ARGUMENT...]`.

DATA is a folder with `un-debates/YEAR.jsonl.gz`, `latinise/`, `drama/` and `brown-masc/`. The parts are the
functions in `PARTS`. Only `scale` starts with an empty cache of vectors.
"""

import os
import resource
import shutil
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
import pandas as pd
from chance import FIRST_SEED, SCRATCH, called, calls_of_search, debates, random_halves, texts, with_senses
from common import show
from labelled import unmet_lemmas
from ruamel.yaml import YAML

import lexshift
from lexshift.change.evaluation import spearman
from lexshift.compare.statistics import interval, resampled_spearman
from lexshift.corpus import Corpus
from lexshift.datasets.card import load_card
from lexshift.encoders.runtime import Runtime
from lexshift.models import Contextual
from lexshift.progress import unseen
from lexshift.project.folders import Project
from lexshift.project.runner import prepared_dataset
from lexshift.uses.gauge import gauge_of
from lexshift.uses.scan import Scan
from lexshift.uses.votes import best_splits

KNOWN = Path(__file__).with_name("known_changes.yaml")
CARDS = Path(__file__).parents[1] / "data"
PLAYS = {"german": "1730-1800,1870-1930", "french": "1600-1680,1780-1920"}
CLEARLY_MOVED, STABLE = 0.3, 0.1


def real_text(data: Path, name: str) -> Corpus:
    if name in ("sotu", "sotu-lemmas"):
        card = load_card("sotu", CARDS)
        reading = card.reading.model_copy(update={"lemmatize": "en"}) if "-" in name else card.reading
        project = Project(Path(SCRATCH.name))
        return prepared_dataset(project, card.model_copy(update={"reading": reading}))[0].corpus
    if name in PLAYS:
        shutil.unpack_archive(data / "drama" / f"{name}.tar.xz", folder := Path(SCRATCH.name, name))
        return lexshift.read_corpus(folder, periods=PLAYS[name], lemmatize="auto")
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
    """The fate of the known changes in a `real_text`, and the calls to read: the first 40, and 20 by lot."""
    result = lexshift.detect(real_text(data, name), jobs=1)
    table, corpus = result.table.set_index("word"), result.corpus
    ids = {word: corpus.find(word) for word in YAML(typ="safe").load(KNOWN)[name.partition("-")[0]].split()}
    words = [word if own is None else corpus.words[own] for word, own in ids.items()]
    show("words", len(table), *(f"{kind} {count}" for kind, count in table.kind.value_counts().items()))
    calls = table[table.changed == 1]
    for row in pd.concat([calls[:40], calls[40:].sample(frac=1, random_state=0)[:20]]).itertuples():
        show(row.Index, row.kind, row.moved, row.earlier_sense, row.later_sense)
    turnover = {*result.appeared.word, *result.vanished.word}
    fates = table.kind.reindex(words).fillna(dict.fromkeys(turnover, "came or went")).fillna("not judged")
    show("known changes called", int(table.changed.reindex(words).sum()), "of", len(words))
    for fate, own in fates.groupby(fates):
        show(fate, " ".join(own.index))


def steady(data: Path, name: str = "sotu") -> None:
    """A hundred words that a search judged, as a list: as they are, and with another seed."""
    corpus = real_text(data, name)
    search = lexshift.detect(corpus, jobs=1).table.set_index("word").query("kind != 'unknown'")
    words = sorted(search.sample(100, random_state=0).index)
    listed, reseeded = (
        lexshift.detect(corpus, targets=words, seed=seed, jobs=1).table.set_index("word").loc[words]
        for seed in (0, 1)
    )
    for what, other in (("search", search.loc[words]), ("another seed", reseeded)):
        for word in listed.index[listed.changed != other.changed]:
            show(
                what, word, *listed.loc[word, ["score", "chance_q"]], *other.loc[word, ["score", "chance_q"]]
            )
        show(what, "differs on", int((listed.changed != other.changed).sum()), "of", len(words))


def store(data: Path, file: str) -> None:
    """Write the vectors of `tests/uses/test_real_vectors.py`: of the development words that no tuning met."""
    corpus = lexshift.read_corpus(*sorted((data / "brown-masc").glob("*.conllu*")), layer="lemma")
    gold = pd.read_csv(data / "brown-masc" / "gold.tsv", sep="\t", keep_default_na=False)
    words = gold.word[gold.word.str.rpartition("_")[0].isin(unmet_lemmas(data, "dev"))]
    ids, table = np.sort(list(map(corpus.find, words))), Contextual().table(corpus)
    (scan := Scan(table, ids, best_splits(corpus), 40, 0)).look(ids, 40, unseen)
    uses, vectors = scan.seen
    arrays = {
        "judge": np.rint(vectors * 127).astype(np.int8),
        "judge_classes": table.encoder.tagged(uses)[1].argmax(axis=1).astype(np.int8),
        "judge_gauge": np.array(gauge_of(table)),
    }
    places = {"periods": uses.periods, "documents": uses.documents}
    np.savez_compressed(file, words=np.array(corpus.words)[uses.words], **places, **arrays)


def _counting_pieces() -> list[int]:
    pieces, of_batch = [], Runtime._of_batch

    def counted(runtime: Runtime, batch: list) -> object:
        pieces.append(sum(len(window.ids) for window in batch))
        return of_batch(runtime, batch)

    os.environ["LEXSHIFT_CACHE"], Runtime._of_batch = tempfile.mkdtemp(dir=SCRATCH.name), counted
    return pieces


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


PARTS = {part.__name__: part for part in (gold, halves, planted, known, steady, store, scale)}

if __name__ == "__main__":
    if len(sys.argv) < 3 or sys.argv[1] not in PARTS:
        sys.exit(__doc__)
    with SCRATCH:
        PARTS[sys.argv[1]](Path(sys.argv[2]), *sys.argv[3:])

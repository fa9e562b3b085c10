"""The search against people's senses, on vectors that `benchmarks/search.py store` made."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import roc_auc_score

from lexshift.change.meaning import judged
from lexshift.corpus.builder import Passage, encode
from lexshift.corpus.splits import NO_WORDS
from lexshift.encoders.base import TAGS, Encoder
from lexshift.progress import unseen
from lexshift.uses import survey
from lexshift.uses.found import Found
from lexshift.uses.gauge import Gauge
from lexshift.uses.table import UseTable

STORED = dict(np.load(Path(__file__).with_name("real_vectors.npz")))


@dataclass(frozen=True)
class Stored(Encoder):
    """Each use is a sentence by itself, and `rows` has its place in the file."""

    identity: str = ""
    rows: tuple = ()
    cut, is_costly, is_centred, weighs_capitals = 0.2, True, True, True

    def _of(self, uses, name):
        return STORED[name][[self.rows[p][at] for p, at in zip(uses.periods, uses.positions, strict=True)]]

    def encode(self, uses, advance=unseen):
        return self._of(uses, self.identity).astype(np.float32)

    def tagged(self, uses, advance=unseen):
        return self.encode(uses), np.eye(len(TAGS))[self._of(uses, f"{self.identity}_classes")]


@pytest.fixture
def search(tmp_path, monkeypatch):
    monkeypatch.setattr(survey, "FEW_WORDS", 0)
    monkeypatch.setattr(
        survey, "gauge_of", lambda table, *_: Gauge(*STORED[f"{table.encoder.identity}_gauge"])
    )

    def run(periods):
        uses = pd.DataFrame({"period": periods, "document": STORED["documents"] * 2 + STORED["periods"]})
        uses = uses.assign(word=STORED["words"]).sort_values(["period", "document"])
        documents = uses.groupby(["period", "document"]).word
        text = (
            Passage(str(period), str(name), own.to_numpy()[:, None].tolist())
            for (period, name), own in documents
        )
        corpus = encode(text, tmp_path / "corpus")
        rows, ids = tuple(tuple(own.index) for _, own in uses.groupby("period")), np.arange(len(corpus.words))
        table = UseTable(corpus, Stored("judge", rows))
        own = survey.Surveyor(table, 40, Stored.cut, "moved", 0).survey(NO_WORDS, ids, (), unseen)
        found = judged(corpus, Found.of_tables(corpus, own.clusters, own.profiles, own.judgements), ids)
        return pd.DataFrame({"score": found.moved, "called": found.has_changed}, corpus.words)

    return run


def test_a_search_finds_the_words_whose_senses_people_saw_move(search, shared_data):
    gold = pd.read_csv(shared_data / "brown-masc" / "gold.tsv", sep="\t", index_col="word")
    found = search(STORED["periods"]).join(gold.moved)
    moved, stable = found[found.moved >= 0.3], found[found.moved < 0.1]
    auc = roc_auc_score([1] * len(moved) + [0] * len(stable), [*moved.score, *stable.score])
    assert (len(moved), len(stable)) == (17, 48)
    assert moved.called.sum() >= 12 and stable.called.sum() <= 5 and auc >= 0.87


def test_it_calls_none_of_them_when_the_documents_are_dealt_by_lot(search):
    documents = STORED["documents"] * 2 + STORED["periods"]
    assert not search(np.random.default_rng(0).integers(2, size=documents.max() + 1)[documents]).called.any()

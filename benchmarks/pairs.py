"""How well the cosine of two uses agrees with people: `python benchmarks/pairs.py DATA ENCODER [SET...]`.

`pair_sets.py` has the sets. The AUC is how often a pair with one meaning lies nearer than a pair with two,
and the Spearman is given where people graded the pairs. Intervals are 95%, by the bootstrap over lemmas.
In the control, each word's vectors are dealt to its uses by lot, so only a word's breadth can still count.
"""

import sys
import tempfile
from pathlib import Path

import numpy as np
import pandas as pd
from common import show
from pair_sets import SETS, Pair
from scipy.stats import spearmanr
from sklearn.metrics import roc_auc_score

import lexshift
from lexshift.compare.statistics import interval
from lexshift.corpus.uses import Uses
from lexshift.models import Contextual

_ONE_MEANING, _TWO_MEANINGS = 3.5, 2.5  # at least, and at most


def vectors_of(pairs: list[Pair], encoder: str) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The vectors of the distinct uses, each one's lemma, and the two rows of each pair."""
    rows = {use: None for pair in pairs for use in ((pair.lemma, *pair.first), (pair.lemma, *pair.second))}
    rows = {use: row for row, use in enumerate(rows)}
    lines = ["lemma\tgrouping\tidentifier\tcontext\tindexes_target_token"]
    # The pairs have no periods, so the uses are dealt into two.
    lines += [
        f"{w}\t{1 + row % 2}\t{row}\t{text}\t{start}:{end}" for (w, text, start, end), row in rows.items()
    ]
    with tempfile.TemporaryDirectory() as folder:
        (file := Path(folder, "data/all/uses.csv")).parent.mkdir(parents=True)
        file.write_text("\n".join(lines) + "\n", "utf-8")
        corpus = lexshift.read_corpus(folder)
    uses = Uses.joined([corpus.uses(word) for word in {corpus.find(use[0]) for use in rows}])
    uses = uses.select(uses.is_marked)
    vectors = Contextual(encoder=encoder).table(corpus).of(uses)[np.argsort([int(use.id) for use in uses])]
    assert len(vectors) == len(rows)
    places = [[rows[pair.lemma, *use] for use in (pair.first, pair.second)] for pair in pairs]
    return vectors, np.array([use[0] for use in rows]), np.array(places)


def auc(cosines: np.ndarray, alike: np.ndarray) -> float:
    is_clear = (alike >= _ONE_MEANING) | (alike <= _TWO_MEANINGS)
    return roc_auc_score(alike[is_clear] >= _ONE_MEANING, cosines[is_clear])


def measure(name: str, pairs: list[Pair], encoder: str) -> None:
    vectors, lemmas, places = vectors_of(pairs, encoder)
    random, dealt = np.random.default_rng(0), np.arange(len(vectors))
    for own in pd.Series(lemmas).groupby(lemmas).indices.values():
        dealt[own] = random.permutation(own)
    real, control = (own[places].prod(axis=1).sum(axis=1) for own in (vectors, vectors[dealt]))
    alike = np.array([pair.alike for pair in pairs])
    groups = list(pd.Series(alike).groupby(lemmas[places[:, 0]]).indices.values())
    draws = [
        np.concatenate([groups[g] for g in random.integers(len(groups), size=len(groups))])
        for _ in range(500)
    ]
    figures = {"AUC": auc} | ({"Spearman": lambda *own: spearmanr(*own)[0]} if len(set(alike)) > 2 else {})
    for what, figure in figures.items():
        low, high = interval(np.array([figure(real[draw], alike[draw]) for draw in draws]))
        found = f"{figure(real, alike):.3f} [{low:.2f}, {high:.2f}]"
        show(name, encoder, f"{len(pairs):,} pairs", what, found, "control", figure(control, alike))


if __name__ == "__main__":
    if len(sys.argv) < 3:
        sys.exit(__doc__)
    for name in sys.argv[3:] or SETS:
        measure(name, SETS[name](Path(sys.argv[1])), sys.argv[2])

"""How well the cosine of two uses agrees with people's judgement of them, on the CoMeDi task's pairs.

    python benchmarks/pairs.py FOLDER ENCODER...    # a folder with uses.tsv and labels.tsv

The interval is 95%, by the bootstrap over lemmas.
"""

import argparse
import csv
import tempfile
from pathlib import Path

import numpy as np
import pandas as pd
from common import show
from scipy.stats import spearmanr

import lexshift
from lexshift.compare.statistics import interval
from lexshift.corpus.uses import Uses
from lexshift.models import Contextual


def read(file: Path) -> pd.DataFrame:
    return pd.read_csv(file, sep="\t", quoting=csv.QUOTE_NONE, keep_default_na=False)


def in_usage_layout(uses: pd.DataFrame, folder: Path) -> Path:
    """The pairs have no periods, so the uses are dealt into two."""
    uses = uses.rename(columns={"indices_target_token": "indexes_target_token"})
    uses = uses.assign(grouping=1 + np.arange(len(uses)) % 2, identifier=uses.lemma + ":" + uses.identifier)
    (folder / "data/all").mkdir(parents=True)
    rows = [uses.columns, *uses.astype(str).to_numpy()]
    (folder / "data/all/uses.csv").write_text("".join("\t".join(row) + "\n" for row in rows), "utf-8")
    return folder


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("folder", type=Path)
    parser.add_argument("encoders", nargs="+")
    asked = parser.parse_args()
    labels = read(asked.folder / "labels.tsv")
    with tempfile.TemporaryDirectory() as folder:
        corpus = lexshift.read_corpus(in_usage_layout(read(asked.folder / "uses.tsv"), Path(folder)))
    uses = Uses.joined([corpus.uses(lemma) for lemma in labels.lemma.unique()])
    uses = uses.select(uses.is_marked)
    rows = {use.id: row for row, use in enumerate(uses)}
    first, second = ((labels.lemma + ":" + labels[f"identifier{n}"]).map(rows).to_numpy(int) for n in (1, 2))
    groups, random = list(labels.groupby("lemma").indices.values()), np.random.default_rng(0)
    draws = [
        np.concatenate([groups[g] for g in random.integers(len(groups), size=len(groups))])
        for _ in range(500)
    ]
    gold = labels.median_cleaned.to_numpy()
    for encoder in asked.encoders:
        model = Contextual(encoder=encoder).settled(corpus)
        vectors = model.table(corpus).of(uses)
        cosines = (vectors[first] * vectors[second]).sum(axis=1)
        low, high = interval(np.array([spearmanr(cosines[draw], gold[draw])[0] for draw in draws]))
        show(
            model.encoder,
            f"{spearmanr(cosines, gold)[0]:.3f} [{low:.2f}, {high:.2f}]",
            f"{len(gold):,} pairs",
        )


if __name__ == "__main__":
    main()

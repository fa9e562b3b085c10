"""A usage benchmark beside its control: `python benchmarks/shuffled.py FOLDER_OR_ZIP [KEY=VALUE...]`.

In the control, the sentences are dealt to the periods by lot. A score that still follows the gold there
measures how many senses a word has, and not how it changed.
"""

import sys
import tempfile
from pathlib import Path

import numpy as np
from common import show

import lexshift
from lexshift.change.evaluation import binary_metrics, spearman
from lexshift.compare.statistics import interval, resampled_spearman
from lexshift.corpus.read import build_corpus
from lexshift.datasets.usage_gold import read_usage_gold
from lexshift.engine.settings import parse_assignments
from lexshift.readers.options import Reading
from lexshift.uses.evaluation import sense_metrics


def main(source: Path, params: dict) -> None:
    gold = read_usage_gold(source, lexshift.read_corpus(source), Reading())
    graded = np.array(list(gold.graded.values()))
    with tempfile.TemporaryDirectory() as folder:
        control = build_corpus([source], Path(folder, "corpus"), shuffled=True)
        for name, text in (("real", source), ("shuffled", control)):
            result = lexshift.detect(text, params=params, jobs=1)
            found = result.table.set_index("word")
            scores = found.score.reindex(gold.graded).fillna(0).to_numpy()
            reach = interval(resampled_spearman(scores[None], graded))
            show(
                name,
                "Spearman",
                spearman(scores, graded),
                *reach,
                "calls",
                found.changed.sum(),
                "of",
                len(found),
            )
            if name == "real" and gold.binary:
                calls = found.changed.reindex(gold.binary).eq(1).to_numpy()
                show(name, binary_metrics(calls, np.array(list(gold.binary.values()), bool)))
            if name == "real" and gold.clusters:
                show(name, sense_metrics(result.corpus, result.analysis.runs[0].clusters, gold.clusters))


if __name__ == "__main__":
    if len(sys.argv) < 2:
        sys.exit(__doc__)
    main(Path(sys.argv[1]), parse_assignments(sys.argv[2:]))

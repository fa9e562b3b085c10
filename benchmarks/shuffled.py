"""A usage benchmark beside its control: `python benchmarks/shuffled.py FOLDER_OR_ZIP [KEY=VALUE...]`.

In the control, each word's uses are dealt to the periods by lot. A score that still follows the gold there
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
from lexshift.datasets.usage_gold import read_usage_gold
from lexshift.engine.settings import parse_assignments
from lexshift.readers.options import Reading
from lexshift.readers.remarks import Remarks
from lexshift.readers.sources import files_in
from lexshift.readers.usage import COLUMNS, part_of, table
from lexshift.uses.evaluation import agreements


def write_shuffled(source: Path, folder: Path) -> None:
    random = np.random.default_rng(0)
    for file in files_in(source, Remarks()):
        if found := part_of(file.name, "uses"):
            rows = [row for _, row in table(file, ["grouping"])]
            for row, period in zip(rows, random.permutation([row["grouping"] for row in rows]), strict=True):
                row.update(grouping=period, date="")
            lines = [COLUMNS, *([row.get(column, "") for column in COLUMNS] for row in rows)]
            (path := folder / "data" / found["folder"] / "uses.csv").parent.mkdir(parents=True)
            path.write_text("".join("\t".join(line) + "\n" for line in lines), "utf-8")


def main(source: Path, params: dict) -> None:
    gold = read_usage_gold(source, lexshift.read_corpus(source), Reading())
    graded = np.array(list(gold.graded.values()))
    with tempfile.TemporaryDirectory() as folder:
        write_shuffled(source, Path(folder))
        for name, text in (("real", source), ("shuffled", folder)):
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
                words = list(agreements(result.corpus, result.analysis.runs[0].clusters, gold.clusters))
                several = [word.ari for word in words if word.has_several]
                others = [word.is_split for word in words if not word.has_several]
                show(
                    name,
                    "ARI",
                    float(np.mean(several)),
                    len(several),
                    "others split",
                    sum(others),
                    len(others),
                )


if __name__ == "__main__":
    if len(sys.argv) < 2:
        sys.exit(__doc__)
    main(Path(sys.argv[1]), parse_assignments(sys.argv[2:]))

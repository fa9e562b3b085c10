"""How well scores and senses agree with people, and with planted senses.

    python benchmarks/senses.py gold DATASET --set contextual.encoder=corpus   # a card's name, or a folder
    python benchmarks/senses.py planted DATASET
    python benchmarks/senses.py taught FOLDER   # in the usage layout, with clusters; see `sense_sets.py`

`taught` plays a user who labels as those people did; `teaching.py` has its trials.
Runs are kept under `.lexshift/` in the current folder.
"""

import argparse
from pathlib import Path

import numpy as np
import pandas as pd
from common import show
from teaching import show_teaching

from lexshift.change.evaluation import binary_metrics, spearman
from lexshift.change.threshold_names import parse_threshold
from lexshift.compare.statistics import interval, resampled_accuracy, resampled_spearman
from lexshift.datasets.card import load_card
from lexshift.datasets.dataset import Dataset
from lexshift.engine.analysis import Analysis, analyse
from lexshift.engine.settings import Settings, parse_assignments
from lexshift.errors import InputError
from lexshift.project.folders import Project
from lexshift.project.runner import prepared_dataset
from lexshift.uses.evaluation import Gold, sense_metrics

THRESHOLDS = ("mu-sigma", "mu", "mu+sigma", "calibrated", "confirmed", "senses", "optimal")


def with_interval(value: float, resampled: np.ndarray) -> str:
    return "{:.3f} [{:.2f}, {:.2f}]".format(value, *interval(resampled))


def show_scores(data: Dataset, result: Analysis) -> None:
    if data.graded:
        scores = result.verdicts(parse_threshold("mu")).scores[:, list(map(data.targets.index, data.graded))]
        scores = np.where(np.isnan(scores), np.nanmedian(scores), scores)
        gold = np.array(list(data.graded.values()))
        mean = np.mean([spearman(row, gold) for row in scores])
        show("Spearman", with_interval(mean, resampled_spearman(scores, gold)), f"{len(gold)} words")
    gold = np.array(list(data.binary.values()), bool)
    for name in THRESHOLDS if data.binary else ():
        try:
            labels = result.verdicts(parse_threshold(name), gold=data.binary)
        except InputError:  # such as `senses` under a static model
            continue
        changed = labels.changed[:, list(map(data.targets.index, data.binary))]
        correct, f1 = (
            (changed == gold).mean(axis=0),
            np.mean([binary_metrics(c, gold)["f1"] for c in changed]),
        )
        show(name, with_interval(correct.mean(), resampled_accuracy(correct)), f"F1 {f1:.2f}")
    if data.binary:
        show("changed in the gold", f"{gold.sum()} of {len(gold)}")


def show_senses(result: Analysis, gold: Gold) -> None:
    if not gold or (clusters := result.runs[0].clusters) is None:
        return
    words = pd.DataFrame(sense_metrics(result.corpus, clusters, {word: gold[word]}) for word in gold)
    for name in words.columns.drop("dynamics", errors="ignore"):
        values = words[name].dropna().to_numpy()
        show(name, with_interval(values.mean(), resampled_accuracy(values)), f"{len(values)} words")
    show("dynamics", sense_metrics(result.corpus, clusters, gold).get("dynamics", np.nan))


def planted_senses(data: Dataset, original: Dataset) -> Gold:
    """Planting leaves no mark, so a use is known for the word's own by its neighbours in the original."""

    def neighbours(dataset: Dataset, word: str) -> list[tuple[str, ...]]:
        rows = dataset.corpus.uses(word).around(np.array([-2, -1, 1, 2])).tolist()
        return [tuple(dataset.corpus.words[other] for other in row if other >= 0) for row in rows]

    gold = {}
    for word in data.targets:
        own, uses = (
            set(neighbours(original, word)),
            zip(data.corpus.uses(word), neighbours(data, word), strict=True),
        )
        gold[word] = {use.id: int(data.binary[word] and near not in own) for use, near in uses}
    return gold


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("task", choices=["gold", "planted", "taught"])
    parser.add_argument("paths", nargs="+")
    parser.add_argument("--set", action="append", default=[], metavar="KEY=VALUE")
    asked = parser.parse_args()
    if asked.task == "taught":
        encoder = parse_assignments(asked.set).get("contextual.encoder", "auto")
        for path in asked.paths:
            show_teaching(Path(path), encoder)
        return
    project, settings = Project(Path.cwd()), Settings(models=("contextual",), runs=1)
    settings = settings.updated(parse_assignments(asked.set))
    for name in asked.paths:
        card = load_card(name, None)
        data, _ = prepared_dataset(project, card)
        senses = data.clusters
        if asked.task == "planted":
            original, _ = prepared_dataset(
                project, card.model_copy(update={"plant": None, "name": "original"})
            )
            senses = planted_senses(data, original)
        for result in analyse(data.corpus, data.targets, settings, project.cache(), workers=1):
            show(data.name, result.settings["model"], result.settings.get("encoder", ""))
            show_scores(data, result)
            show_senses(result, senses)


if __name__ == "__main__":
    main()

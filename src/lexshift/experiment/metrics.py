"""The figures of a record. Their keys are MLflow's metric keys, which docs/experiments.md lists."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray

from lexshift.change.evaluation import FREQUENCY_BANDS, binary_metrics, frequency_bands, spearman
from lexshift.change.run import Floats, Ids, Run, dictionary, smaller_count
from lexshift.change.verdicts import Subjects, Verdicts
from lexshift.corpus.corpus import Corpus
from lexshift.datasets.dataset import Dataset

FACTORS = np.arange(-25, 26) / 10
"""The k of `mu - k sigma` at which accuracy is recorded."""

_MOST_TAGS = 12


@dataclass
class Figures:
    metrics: dict[str, float] = field(default_factory=dict)
    series: dict[str, list[float]] = field(default_factory=dict)

    def add_by_seed(self, name: str, values: Sequence[float] | Floats) -> None:
        self.metrics |= {name: float(np.mean(values)), f"{name}_std": float(np.std(values))}
        self.series[f"{name}_by_seed"] = list(map(float, values))


def dataset_figures(dataset: Dataset) -> Figures:
    tokens = {f"tokens_{period}": float(row.sum()) for period, row in enumerate(dataset.corpus.counts, 1)}
    gold = (
        {"gold_words": len(dataset.binary), "gold_changed": sum(dataset.binary.values())}
        if dataset.binary
        else {}
    )
    return Figures({**tokens, "targets": len(dataset.targets), **gold})


def cosine_figures(dataset: Dataset, runs: Sequence[Run], *, of_dictionary: bool) -> Figures:
    """The mean and deviation over words, each taken in every run and then averaged, as the paper does."""
    corpus, figures = dataset.corpus, Figures()
    populations = {"targets": Subjects.of_targets(corpus, dataset.targets).ids}
    if of_dictionary:
        ids = populations["dictionary"] = dictionary(corpus, runs[0])
        for group, members in _groups(corpus, ids):
            populations[f"dictionary/{group}"] = ids[members]
    for name, ids in populations.items():
        cosines = [values[np.isfinite(values)] for values in (run.cosines_of(ids) for run in runs)]
        if all(map(len, cosines)):
            figures.metrics |= {
                f"cosine_{name}_mean": float(np.mean([values.mean() for values in cosines])),
                f"cosine_{name}_std": float(np.mean([values.std() for values in cosines])),
                f"cosine_{name}_words": len(cosines[0]),
            }
    return figures


def factor_figures(dataset: Dataset, runs: Sequence[Run]) -> Figures:
    """Accuracy of `mu - k sigma` for each k in `FACTORS`."""
    if not dataset.binary:
        return Figures()
    ids = Subjects.of_targets(dataset.corpus, dataset.targets).ids
    places, gold = _gold_places(dataset)
    accuracies = []
    for run in runs:
        scores = run.scores_of(ids)
        if np.isfinite(scores).sum() < 3:
            return Figures()
        cuts = np.nanmean(scores) + FACTORS * np.nanstd(scores)
        accuracies.append(((scores[places] > cuts[:, None]) == gold).mean(axis=1))
    return Figures(
        {}, {"factor": FACTORS.tolist(), "accuracy_by_factor": np.mean(accuracies, axis=0).tolist()}
    )


def threshold_figures(dataset: Dataset, verdicts: Verdicts, cuts: Floats) -> Figures:
    figures = Figures()
    figures.add_by_seed("cut", cuts)
    figures.add_by_seed("share_changed", verdicts.changed.mean(axis=1))
    if dataset.binary:
        places, gold = _gold_places(dataset)
        by_seed = [binary_metrics(changed[places], gold) for changed in verdicts.changed]
        for name in by_seed[0]:
            figures.add_by_seed(name, [metrics[name] for metrics in by_seed])
        correct = (verdicts.changed[:, places] == gold).mean(axis=0)
        figures.series["accuracy_by_word"] = correct.tolist()  # what intervals and paired tests resample
        for group, members in _groups(dataset.corpus, verdicts.subjects.ids[places]):
            figures.metrics |= {
                f"accuracy/{group}_mean": correct[members].mean(),
                f"accuracy/{group}_words": members.sum(),
            }
    if dataset.graded:
        _add_spearman(figures, verdicts.scores[:, _places(dataset, dataset.graded)], dataset)
    return figures


def _add_spearman(figures: Figures, scores: Floats, dataset: Dataset) -> None:
    gold = np.array(list(dataset.graded.values()))
    correlations = [value for row in scores if (value := spearman(row, gold)) is not None]
    if len(correlations) == len(scores):
        figures.add_by_seed("spearman", correlations)
        filled = np.where(np.isnan(scores), np.nanmedian(scores, axis=1, keepdims=True), scores)
        figures.series |= {"score_by_seed_and_word": filled.ravel().tolist(), "gold_by_word": gold.tolist()}


def _places(dataset: Dataset, words: dict[str, int] | dict[str, float]) -> Ids:
    place_of = {word: place for place, word in enumerate(dataset.targets)}
    return np.array([place_of[word] for word in words], np.int64)


def _gold_places(dataset: Dataset) -> tuple[Ids, NDArray[np.bool_]]:
    return _places(dataset, dataset.binary), np.array(list(dataset.binary.values()), bool)


def _groups(corpus: Corpus, ids: Ids) -> Iterator[tuple[str, NDArray[np.bool_]]]:
    """The frequency bands and the commonest tags among these words, each with its members."""
    bands = frequency_bands(smaller_count(corpus, ids))
    yield from ((f"band/{band}", bands == band) for band in FREQUENCY_BANDS if band in bands)
    # MLflow allows few characters in a key.
    tags = np.array([re.sub(r"[^\w-]", "_", corpus.tag(word))[:40] if word >= 0 else "" for word in ids])
    names, sizes = np.unique(tags[tags != ""], return_counts=True)
    yield from ((f"tag/{tag}", tags == tag) for tag in names[np.argsort(-sizes, kind="stable")[:_MOST_TAGS]])

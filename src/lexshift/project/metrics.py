"""The metrics and arrays of a record, under the MLflow keys that docs/experiments.md lists."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray

from lexshift.change.evaluation import FREQUENCY_BANDS, binary_metrics, frequency_bands, spearman
from lexshift.change.run import Floats, Ids, Run, dictionary
from lexshift.change.verdicts import Verdicts
from lexshift.change.words import Words
from lexshift.corpus.corpus import Corpus
from lexshift.corpus.splits import smaller_counts
from lexshift.datasets.dataset import Dataset
from lexshift.uses.evaluation import sense_metrics

FACTORS = np.arange(-25, 26) / 10
"""The k of `mu - k sigma` at which accuracy is recorded."""

_MOST_TAGS = 12
_LONGEST_TAG = 28  # characters; even after escaping, such a tag fits in an MLflow key


@dataclass
class Figures:
    metrics: dict[str, float] = field(default_factory=dict)
    series: dict[str, list[float]] = field(default_factory=dict)

    def add_by_seed(self, name: str, values: Sequence[float] | Floats) -> None:
        self.metrics |= {name: float(np.mean(values)), f"{name}_std": float(np.std(values))}
        self.series[f"{name}_by_seed"] = list(map(float, values))

    def __or__(self, other: "Figures") -> "Figures":
        return Figures(self.metrics | other.metrics, self.series | other.series)


def dataset_figures(dataset: Dataset) -> Figures:
    tokens = {f"tokens_{period}": float(row.sum()) for period, row in enumerate(dataset.corpus.counts, 1)}
    figures = Figures({**tokens, "targets": len(dataset.targets)})
    if dataset.binary:
        figures.metrics |= {"gold_words": len(dataset.binary), "gold_changed": sum(dataset.binary.values())}
        figures.series["label_by_word"] = list(map(float, dataset.binary.values()))
    return figures


def cosine_figures(dataset: Dataset, runs: Sequence[Run], *, of_dictionary: bool) -> Figures:
    """The cosines' mean and deviation over words. As in the paper, each is then averaged over the runs."""
    corpus, figures = dataset.corpus, Figures()
    populations = {"targets": Words.of_targets(corpus, dataset.targets).ids}
    if of_dictionary:
        populations["dictionary"] = dictionary(corpus, runs[0])
    for name, ids in list(populations.items()):
        populations |= {f"{name}/{group}": ids[members] for group, members in _groups(corpus, ids)}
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
    ids = Words.of_targets(dataset.corpus, dataset.targets).ids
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
        figures.series["accuracy_by_word"] = correct.tolist()  # for intervals and paired tests
        for group, members in _groups(dataset.corpus, verdicts.words.ids[places]):
            figures.metrics |= {
                f"accuracy/{group}_mean": correct[members].mean(),
                f"accuracy/{group}_words": members.sum(),
            }
    if verdicts.threshold.is_calibrated:  # only such a threshold ranks the words differently from the model
        figures |= spearman_figures(dataset, verdicts.scores)
    return figures


def spearman_figures(dataset: Dataset, scores: Floats) -> Figures:
    """`scores` has the shape (runs, targets). The bootstrap intervals resample the series."""
    figures = Figures()
    if not dataset.graded:
        return figures
    scores, gold = scores[:, _places(dataset, dataset.graded)], np.array(list(dataset.graded.values()), float)
    correlations = [value for row in scores if (value := spearman(row, gold)) is not None]
    if len(correlations) == len(scores):
        figures.add_by_seed("spearman", correlations)
        filled = np.where(np.isnan(scores), np.nanmedian(scores, axis=1, keepdims=True), scores)
        figures.series |= {"score_by_seed_and_word": filled.ravel().tolist(), "gold_by_word": gold.tolist()}
    return figures


def sense_figures(dataset: Dataset, runs: Sequence[Run]) -> Figures:
    """How the senses agree with those that people gave to the uses; see `sense_metrics`."""
    figures = Figures()
    found = [run.clusters for run in runs if run.clusters is not None and dataset.clusters]
    by_seed = [sense_metrics(dataset.corpus, clusters, dataset.clusters) for clusters in found]
    for name in by_seed[0] if by_seed else ():
        figures.add_by_seed(name, [metrics[name] for metrics in by_seed if name in metrics])
    return figures


def tag_of_key(text: str) -> str:
    """A tag as the corpus has it, from its spelling in a metric's key."""
    return re.sub(r"\.([0-9a-f]+)_", lambda match: chr(int(match[1], 16)), text)


def _tag_in_key(tag: str) -> str:
    """MLflow allows few characters in a key, and tags such as `$,` and `$.` must stay apart."""
    return re.sub(r"[^\w-]", lambda match: f".{ord(match[0]):x}_", tag[:_LONGEST_TAG])


def _places(dataset: Dataset, words: dict[str, int] | dict[str, float]) -> Ids:
    place_of = {word: place for place, word in enumerate(dataset.targets)}
    return np.array([place_of[word] for word in words], np.int64)


def _gold_places(dataset: Dataset) -> tuple[Ids, NDArray[np.bool_]]:
    return _places(dataset, dataset.binary), np.array(list(dataset.binary.values()), bool)


def _groups(corpus: Corpus, ids: Ids) -> Iterator[tuple[str, NDArray[np.bool_]]]:
    """The frequency bands and the commonest tags among these words, each with its members."""
    bands = frequency_bands(smaller_counts(corpus)[ids])
    yield from ((f"band/{band}", bands == band) for band in FREQUENCY_BANDS if band in bands)
    tags = np.array([_tag_in_key(corpus.tag(word)) if word >= 0 else "" for word in ids], str)
    names, sizes = np.unique(tags[tags != ""], return_counts=True)
    if sizes.sum() > 1:  # a lone word with an underscore does not make a text tagged
        commonest = names[np.argsort(-sizes, kind="stable")[:_MOST_TAGS]]
        yield from ((f"tag/{tag}", tags == tag) for tag in commonest)

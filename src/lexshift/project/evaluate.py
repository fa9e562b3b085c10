"""Apply every threshold to a model's finished runs, and write the record. Nothing here trains."""

import json
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from threadpoolctl import threadpool_limits

from lexshift.change.run import Floats
from lexshift.change.threshold_names import parse_threshold
from lexshift.change.thresholds import Fixed, Threshold
from lexshift.change.verdicts import Verdicts
from lexshift.change.words import Words
from lexshift.datasets.dataset import Dataset
from lexshift.engine.analysis import Analysis
from lexshift.engine.ranking import table_of
from lexshift.engine.registry import built_in
from lexshift.engine.settings import Settings
from lexshift.errors import InputError, warn
from lexshift.files import Draft, digest
from lexshift.fingerprint import fingerprint
from lexshift.migrations.mlflow_runs import CHANCE_REVISION_TAG
from lexshift.project import metrics
from lexshift.project.records import GIVEN, Record, RecordEntry
from lexshift.uses import votes
from lexshift.views.histogram import axis_label, save_histogram
from lexshift.views.sheets import sheet

EVALUATION_REVISION = "c24c60ae56c87ce14d85"
"""Part of every MLflow run's key. Change it only when a figure that is already logged would change."""

AS_GIVEN = Fixed(GIVEN, 0.5)

_WORD_TABLE = "words.json"
_NAMED_WORDS = 7
_LONGEST_NAMED_WORD = 200  # MLflow limits a tag's length

Pool = Sequence[tuple[Dataset, Analysis]]


def evaluation_stamp(settings: Settings) -> dict[str, Any]:
    """Everything that a record depends on, apart from its dataset and its runs."""
    return {
        "thresholds": [[name, parse_threshold(name).revision] for name in settings.thresholds],
        "search_min_count": settings.search_min_count,
        "code": fingerprint("project", "engine", "change", "uses", "senses", "views"),
    }


def write_record(
    draft: Draft, dataset: Dataset, analysis: Analysis, thresholds: Sequence[str], pool: Pool = ()
) -> Record:
    """`pool` is the same model on every dataset of the experiment, for the `:pooled` thresholds."""
    with_targets = [(data, other) for data, other in pool if data.targets and dataset.targets]
    with_targets = [(data, other) for data, other in with_targets if data.shuffled == dataset.shuffled]
    pool = with_targets or [(dataset, analysis)]
    with threadpool_limits(1):  # on such small matrices, more threads only wait for each other
        decided = _apply_thresholds(dataset, analysis, thresholds, [_target_scores(*pair) for pair in pool])
    parent = _model_entry(dataset, analysis)
    histograms = _draw_histograms(parent.name, analysis, decided, draft.path)
    children = []
    for index, (threshold, verdicts) in enumerate(decided.items()):
        files = {"scores.tsv": f"scores-{index}.tsv", _WORD_TABLE: f"words-{index}.json"}
        files["histogram.png"], table = histograms[threshold], table_of(analysis, verdicts)
        (draft.path / files["scores.tsv"]).write_bytes(sheet(table).encode())
        (draft.path / files[_WORD_TABLE]).write_bytes(_word_table(dataset, table).encode())
        figures = metrics.threshold_figures(dataset, verdicts, _as_shown(analysis, threshold, verdicts.cuts))
        children.append(_threshold_entry(parent, threshold, verdicts, figures, pool, files))
        children[-1].tags["cut_is"] = "similarity" if _is_similarity(analysis, threshold) else "score"
    assert analysis.index is not None
    runs = list(dict.fromkeys(key for keys in analysis.index.keys for key in keys))
    record = Record(model=parent, thresholds=children, runs=runs)
    draft.facts.update(record.model_dump())
    return record


def _apply_thresholds(
    dataset: Dataset, analysis: Analysis, thresholds: Sequence[str], pool: Sequence[Floats]
) -> dict[Threshold, Verdicts]:
    """Thresholds that do not apply are skipped, since one list of them serves all datasets and models."""
    decided, offers = {}, analysis.offers | {"datasets"} | ({"gold"} if dataset.binary else set())
    asked = [AS_GIVEN] if _has_only_labels(analysis) else map(parse_threshold, thresholds)
    for threshold in map(analysis.applied, asked):
        if not threshold.needs <= offers:
            continue
        try:
            decided[threshold] = analysis.verdicts(threshold, pool if dataset.targets else (), dataset.binary)
        except InputError as error:  # the other thresholds' results are still worth having
            warn(f"{dataset.name}, {analysis.settings['model']}: {error}")
    return decided


def _has_only_labels(analysis: Analysis) -> bool:
    return analysis.settings.get("imported") == "labels"


def _word_table(dataset: Dataset, table: pd.DataFrame) -> str:
    """The words with their gold, in the JSON that MLflow's UI shows as a table."""
    columns = {name: column.tolist() for name, column in table.items()}
    golds: dict[str, Mapping[str, float]] = {"gold": dataset.binary, "gold_graded": dataset.graded}
    first = {name: columns[name] for name in ("word", "changed")}
    first |= {name: list(map(gold.get, columns["word"])) for name, gold in golds.items() if gold}
    columns = first | {"score": columns["score"]} | columns

    def cell(value: object) -> object:
        return (float(f"{value:.6g}") if np.isfinite(value) else None) if isinstance(value, float) else value

    rows = [list(map(cell, row)) for row in zip(*columns.values(), strict=True)]
    return json.dumps({"columns": list(columns), "data": rows}, ensure_ascii=False)


def _target_scores(dataset: Dataset, analysis: Analysis) -> Floats:
    ids = Words.of_targets(dataset.corpus, dataset.targets).ids
    return np.array([run.scores_of(ids) for run in analysis.runs])


def _model_entry(dataset: Dataset, analysis: Analysis) -> RecordEntry:
    index = analysis.index
    assert index is not None
    params = {"dataset": dataset.name, "data_hash": dataset.digest, **index.settings}
    if analysis.search.min_count and not dataset.targets:
        params["search_min_count"] = analysis.search.min_count
    tags = {
        "role": "model",
        "code": digest(index.revision, EVALUATION_REVISION),
        "dataset_label": dataset.label,
        "periods": json.dumps(dataset.corpus.periods, ensure_ascii=False),
        "benchmark": dataset.benchmark,
        "stand_in": str(dataset.stand_in).lower(),
        "planted": str(dataset.planted).lower(),
        **({"shuffled": "true"} if dataset.shuffled else {}),
    }
    identity = {key: value for key, value in params.items() if key not in index.defaults}
    if params["model"] not in built_in():  # a changed default of a user's model shows only in its scores
        identity["scores"] = digest(analysis.runs[0].scores.tolist())
    if analysis.runs[0].clusters is not None:  # senses also depend on the exact text and on the witness
        identity["runs"] = index.keys
    if len(dataset.corpus.periods) > 2:  # the scores and the dates follow the words' splits
        identity["splits"] = votes.REVISION
    figures = metrics.dataset_figures(dataset) | metrics.sense_figures(dataset, analysis.runs)
    if not _has_only_labels(analysis):
        figures |= metrics.factor_figures(dataset, analysis.runs)
        figures |= metrics.spearman_figures(dataset, _target_scores(dataset, analysis))
    if not index.is_combined:  # the members' cosines have different scales
        figures |= metrics.cosine_figures(dataset, analysis.runs, of_dictionary=analysis.scores_dictionary)
    return RecordEntry(
        key=digest(identity, tags),
        name=f"{dataset.label} / {params['model']}",
        params={key: str(value) for key, value in params.items()},
        tags=tags,
        metrics=figures.metrics,
        series=figures.series,
        artifacts={},
    )


def _threshold_entry(
    parent: RecordEntry,
    threshold: Threshold,
    verdicts: Verdicts,
    figures: metrics.Figures,
    pool: Pool,
    files: dict[str, str],
) -> RecordEntry:
    params = {"threshold": threshold.name}
    if "datasets" in threshold.needs:
        params["pooled_over"] = ",".join(sorted(f"{data.name}@{data.digest[:8]}" for data, _ in pool))
    tags = {
        "role": "threshold",
        "oracle": str(threshold.is_oracle).lower(),
        "calibrated": str(threshold.is_calibrated).lower(),
        "tests_chance": str(threshold.tests_chance).lower(),
        "mlflow.loggedArtifacts": json.dumps([{"path": _WORD_TABLE, "type": "table"}]),
        "most_changed": json.dumps(_most_changed(verdicts), ensure_ascii=False),
    }
    if threshold.tests_chance:
        tags[CHANCE_REVISION_TAG] = str(votes.REVISION)
    # The figures by band and tag are many, and the same for every threshold.
    inherited = {key: value for key, value in parent.metrics.items() if "/" not in key}
    series = {key: values for key, values in parent.series.items() if key == "spearman_by_seed"}
    if threshold.is_calibrated:  # it ranks the words anew, so it has a Spearman of its own
        inherited, series = {key: value for key, value in inherited.items() if "spearman" not in key}, {}
    return RecordEntry(
        key=digest(parent.key, params, *filter(None, [threshold.revision])),
        name=f"{parent.name} / {threshold.name}" + (" (oracle)" if threshold.is_oracle else ""),
        params=parent.params | params,
        tags=parent.tags | tags,
        metrics=inherited | figures.metrics,
        series=series | figures.series,
        artifacts=files,
    )


def _most_changed(verdicts: Verdicts) -> list[str]:
    """The words with the highest scores, or no words if all scores are equal."""
    scores = verdicts.scores.mean(axis=0)
    ranked = [place for place in np.argsort(-scores, kind="stable") if np.isfinite(scores[place])]
    if len(ranked) > 1 and np.ptp(scores[ranked]) == 0:
        return []
    return [verdicts.words.spellings[place][:_LONGEST_NAMED_WORD] for place in ranked[:_NAMED_WORDS]]


def _is_similarity(analysis: Analysis, threshold: Threshold) -> bool:
    return analysis.runs[0].from_similarity and not threshold.is_calibrated


def _as_shown(analysis: Analysis, threshold: Threshold, scores: Floats) -> Floats:
    """Cuts and histograms show the similarity if the model has one, as the paper does."""
    return 1 - scores if _is_similarity(analysis, threshold) else scores


def _draw_histograms(
    name: str, analysis: Analysis, decided: dict[Threshold, Verdicts], folder: Path
) -> dict[Threshold, str]:
    """One picture for the thresholds that cut the raw scores, and one for those that standardise them."""
    files = {t: "histogram-calibrated.png" if t.is_calibrated else "histogram.png" for t in decided}
    title = f"{name}: " + (f"mean of {len(analysis.runs)} runs" if len(analysis.runs) > 1 else "one run")
    for file in dict.fromkeys(files.values()):
        first, *_ = drawn = [threshold for threshold in decided if files[threshold] == file]
        values = _as_shown(analysis, first, decided[first].scores).mean(axis=0)
        cuts = {
            t.name + " (oracle)" * t.is_oracle: float(_as_shown(analysis, t, decided[t].cuts).mean())
            for t in drawn
        }
        measure = analysis.settings.get("measure", "")
        axis = axis_label(_is_similarity(analysis, first), first.is_calibrated, measure)
        save_histogram(folder / file, values[np.isfinite(values)], cuts, title=title, axis=axis)
    return files

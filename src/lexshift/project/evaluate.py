"""Apply every threshold to a model's finished runs, and write the record. Nothing here trains."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from lexshift.datasets.dataset import Dataset
from lexshift.engine.findings import choose_subjects
from lexshift.engine.jobs import recipe
from lexshift.engine.settings import Settings
from lexshift.errors import InputError, warn
from lexshift.files import digest
from lexshift.fingerprint import fingerprint
from lexshift.models import ENSEMBLE, MODELS
from lexshift.project.metrics import (
    cosine_figures,
    dataset_figures,
    factor_figures,
    spearman_figures,
    threshold_figures,
)
from lexshift.project.records import FORMAT, Entry, Record
from lexshift.render.histogram import save_histogram
from lexshift.render.sheets import sheet
from lexshift.scoring.labels import Subjects, Verdicts, judge
from lexshift.scoring.run import Floats, Run
from lexshift.scoring.search import Search
from lexshift.scoring.thresholds import Threshold

_NAMED_WORDS = 7
_LONGEST_NAMED_WORD = 200  # MLflow limits a tag's length


@dataclass(frozen=True)
class Trained:
    """The finished runs of the model `name` on a dataset."""

    dataset: Dataset
    name: str
    runs: list[Run]


def evaluation_code() -> str:
    return fingerprint("project.evaluate", "project.metrics", follow=("scoring", "render"))


def obstacle(threshold: Threshold, dataset: Dataset, name: str) -> str | None:
    """Why this threshold cannot be applied, as far as that is known before training."""
    if threshold.is_oracle and not dataset.binary:
        return f"{threshold.name} needs gold labels, and {dataset.name} has none"
    if threshold.needs_dictionary and not _scores_dictionary(dataset, name):
        return f"{threshold.name} needs the dictionary's scores, which tr-all has and {name} has not"
    return None


def write_record(trained: Trained, settings: Settings, folder: Path, pool: Sequence[Trained] = ()) -> Record:
    """`pool` is the same model on every dataset of the experiment, for the `:pooled` thresholds."""
    pool = [member for member in pool if member.dataset.targets] if trained.dataset.targets else []
    verdicts = _apply_thresholds(trained, settings, pool)
    with FORMAT.write(folder) as draft:
        parent = _model_entry(trained, settings)
        histograms = _draw_histograms(trained, settings, verdicts, draft.path)
        children = []
        for index, (threshold, verdict) in enumerate(verdicts.items()):
            files = {"scores.tsv": f"scores-{index}.tsv", "histogram.png": histograms[threshold]}
            (draft.path / files["scores.tsv"]).write_bytes(
                sheet(verdict.table(trained.dataset.corpus)).encode()
            )
            children.append(_threshold_entry(parent, trained, threshold, verdict, pool or [trained], files))
        record = Record(model=parent, thresholds=children)
        draft.facts.update(record.model_dump())
    return record


def _scores_dictionary(dataset: Dataset, name: str) -> bool:
    return name == ENSEMBLE or MODELS[name].scores_dictionary or not dataset.targets


def _apply_thresholds(
    trained: Trained, settings: Settings, pool: Sequence[Trained]
) -> dict[Threshold, Verdicts]:
    dataset = trained.dataset
    subjects, _ = choose_subjects(dataset.corpus, trained.runs, dataset.targets, Search())
    pooled_scores = list(map(_target_scores, pool))
    verdicts = {}
    for threshold in map(Threshold.parse, settings.thresholds):
        if obstacle(threshold, dataset, trained.name):
            continue
        gold = dataset.binary if threshold.is_oracle else None
        try:
            verdicts[threshold] = judge(
                dataset.corpus, trained.runs, subjects, threshold, pool=pooled_scores, oracle_gold=gold
            )
        except InputError as error:  # the other thresholds' results are still worth having
            warn(f"{dataset.name}, {trained.name}: {error}")
    return verdicts


def _target_scores(trained: Trained) -> Floats:
    ids = Subjects.of_targets(trained.dataset.corpus, trained.dataset.targets).ids
    return np.array([run.scores_of(ids) for run in trained.runs])


def _model_entry(trained: Trained, settings: Settings) -> Entry:
    dataset, name = trained.dataset, trained.name
    params = {"dataset": dataset.name, "data_hash": dataset.digest, **settings.describe(name)}
    tags = {
        "role": "model",
        "code": digest(recipe(settings, name)["code"], evaluation_code()),
        "dataset_label": dataset.label,
        "periods": json.dumps(dataset.corpus.periods, ensure_ascii=False),
        "benchmark": dataset.benchmark,
        "stand_in": str(dataset.stand_in).lower(),
        "planted": str(dataset.planted).lower(),
    }
    figures = dataset_figures(dataset) | factor_figures(dataset, trained.runs)
    figures |= spearman_figures(dataset, _target_scores(trained), with_scores=True)
    if name != ENSEMBLE:  # its members' cosines have different scales
        figures |= cosine_figures(dataset, trained.runs, of_dictionary=_scores_dictionary(dataset, name))
    return Entry(
        key=digest(params, tags),
        name=f"{dataset.label} / {name}",
        params={key: str(value) for key, value in params.items()},
        tags=tags,
        metrics=figures.metrics,
        series=figures.series,
        artifacts={},
    )


def _threshold_entry(
    parent: Entry,
    trained: Trained,
    threshold: Threshold,
    verdicts: Verdicts,
    pool: Sequence[Trained],
    files: dict[str, str],
) -> Entry:
    params = {"threshold": threshold.name}
    if threshold.population == "pooled":
        params["pooled_over"] = ",".join(sorted(f"{m.dataset.name}@{m.dataset.digest[:8]}" for m in pool))
    figures = threshold_figures(trained.dataset, verdicts, _as_shown(trained, threshold, verdicts.cuts))
    tags = {
        "role": "threshold",
        "oracle": str(threshold.is_oracle).lower(),
        "most_changed": json.dumps(_most_changed(verdicts), ensure_ascii=False),
    }
    # The figures by band and tag are many, and the same for every threshold.
    inherited = {
        key: value for key, value in parent.metrics.items() if "/" not in key and "spearman" not in key
    }
    return Entry(
        key=digest(parent.key, params),
        name=f"{parent.name} / {threshold.name}" + (" (oracle)" if threshold.is_oracle else ""),
        params=parent.params | params,
        tags=parent.tags | tags,
        metrics=inherited | figures.metrics,
        series=figures.series,
        artifacts=files,
    )


def _most_changed(verdicts: Verdicts) -> list[str]:
    """The head of the ranking; nothing where all scores are equal."""
    scores = verdicts.scores.mean(axis=0)
    ranked = [place for place in np.argsort(-scores, kind="stable") if np.isfinite(scores[place])]
    if len(ranked) > 1 and np.ptp(scores[ranked]) == 0:
        return []
    return [verdicts.subjects.words[place][:_LONGEST_NAMED_WORD] for place in ranked[:_NAMED_WORDS]]


def _as_shown(trained: Trained, threshold: Threshold, scores: Floats) -> Floats:
    """Cuts and histograms speak of similarity wherever there is one, as the paper does."""
    return 1 - scores if trained.runs[0].from_similarity and threshold.rule != "calibrated" else scores


def _draw_histograms(
    trained: Trained, settings: Settings, verdicts: dict[Threshold, Verdicts], folder: Path
) -> dict[Threshold, str]:
    """One picture for the thresholds that cut the raw scores, and one for those that standardise them."""
    files = {t: "histogram-calibrated.png" if t.rule == "calibrated" else "histogram.png" for t in verdicts}
    has_vectors = "measure" in settings.describe(trained.name)
    similarity = f"{settings.measure if has_vectors else 'cosine'} similarity (changed below a cut)"
    for file in dict.fromkeys(files.values()):
        drawn = [threshold for threshold in verdicts if files[threshold] == file]
        values = _as_shown(trained, drawn[0], verdicts[drawn[0]].scores).mean(axis=0)
        cuts = {
            t.name + " (oracle)" * t.is_oracle: float(_as_shown(trained, t, verdicts[t].cuts).mean())
            for t in drawn
        }
        is_similarity = trained.runs[0].from_similarity and drawn[0].rule != "calibrated"
        score = "calibrated score" if drawn[0].rule == "calibrated" else "score"
        axis = similarity if is_similarity else f"{score} (changed above a cut)"
        runs = f"mean of {len(trained.runs)} runs" if len(trained.runs) > 1 else "one run"
        title = f"{trained.dataset.label}, {trained.name}: {runs}"
        save_histogram(folder / file, values[np.isfinite(values)], cuts, title=title, axis=axis)
    return files

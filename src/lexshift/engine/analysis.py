"""`analyse`: the one way from a corpus to results. Every command that trains goes through it."""

from collections.abc import Sequence
from dataclasses import replace

from lexshift.change.calibration import check_comparable
from lexshift.change.ensemble import combine
from lexshift.change.run import smaller_count
from lexshift.change.search import Search
from lexshift.change.thresholds import Threshold
from lexshift.change.verdicts import Words
from lexshift.corpus.corpus import Corpus
from lexshift.engine.cache import RunCache
from lexshift.engine.executor import train
from lexshift.engine.inventory import Inventory
from lexshift.engine.jobs import RunIndex, plan
from lexshift.engine.result import Result
from lexshift.engine.settings import Settings
from lexshift.errors import InputError
from lexshift.progress import note

_PLAIN_THRESHOLD = "mu-sigma"


def analyse(
    corpus: Corpus,
    targets: Sequence[str],
    settings: Settings,
    cache: RunCache,
    *,
    strict: bool = False,
    search: Search | None = None,
    workers: int | None = None,
    scheduler: str | None = None,
) -> list[Result]:
    """Give a result for each model of `settings`, training the runs that `cache` lacks.

    Parameters
    ----------
    targets : the words to label. Without any, the dictionary is searched.
    strict : whether every threshold must apply. If one cannot, the work is refused before any training.
        Otherwise it is left out, as befits settings that serve several datasets.
    search : the filters of a search that the user asked for.
    workers, scheduler : how many runs to train at a time, or the Dask cluster to train them on.
    """
    thresholds = list(map(Threshold.parse, settings.thresholds))
    if strict and (any(t.needs_dictionary for t in thresholds) if targets else search):
        settings = _scoring_dictionary(settings)
    search = search or Search(settings.search_min_count)
    plans = {name: plan(corpus, targets, settings, name, search) for name in settings.models}
    indexes = [RunIndex.of(jobs, settings, name) for name, jobs in plans.items()]
    if any(index.is_combined for index in indexes):  # members are combined by their calibrated scores
        check_comparable(corpus)
    for threshold in thresholds if strict else ():
        _check(threshold, corpus, targets, search, any(index.scores_dictionary for index in indexes))
        threshold.check_senses(any(map(settings.finds_senses, settings.models)))

    jobs = [job for runs in plans.values() for members in runs for job in members]
    train(jobs, cache, workers=workers, scheduler=scheduler)
    results = [open_result(corpus, targets, index, cache, thresholds, search) for index in indexes]
    finder = settings.sense_finder()
    return [replace(result, inventory_=result.inventory_ or Inventory(corpus, finder)) for result in results]


def open_result(
    corpus: Corpus,
    targets: Sequence[str],
    index: RunIndex,
    cache: RunCache,
    thresholds: Sequence[Threshold],
    search: Search,
) -> Result:
    """The result of finished runs, under the first of `thresholds` that applies, calibrated ones first."""

    def applies(threshold: Threshold) -> bool:
        try:
            threshold.check_stands_alone()
            _check(threshold, corpus, targets, search, index.scores_dictionary)
            threshold.check_senses(any(run.clusters is not None for run in members[0]))
        except InputError:
            return False
        return True

    members = [[cache.run(key) for key in keys] for keys in index.keys]
    shown = next(
        filter(applies, sorted(thresholds, key=lambda t: (not t.tests_chance, not t.is_calibrated))), None
    )
    settings = {"threshold": shown.name if shown else _PLAIN_THRESHOLD, "searched": not targets}
    return Result(
        title=f"{corpus.periods[0]} against {corpus.periods[-1]}",
        corpus=corpus,
        settings=index.settings | settings,
        spaces=cache.spaces(index.vectors[0]) if index.vectors else [],
        runs=[combine(corpus, runs) if index.is_combined else runs[0] for runs in members],
        targets=list(targets),
        search=search,
        scores_dictionary=index.scores_dictionary,
        notes=[]
        if shown
        else [f"None of the thresholds asked for applies here; {_PLAIN_THRESHOLD} is shown."],
        method=index.method,
        index=index,
        inventory_=Inventory.of_runs(corpus, cache, index),
    )


def _scoring_dictionary(settings: Settings) -> Settings:
    """Put each model that scores only targets in the place of its variant that scores all words."""
    for name in settings.models:
        replaced, variant = settings.for_dictionary(name)
        if variant not in settings.models:
            note(f"{name} scores only targets, and the dictionary is needed here: using {variant}.")
            settings = replaced
        elif variant != name:
            note(f"{name} scores only targets: see {variant} for the thresholds that need the dictionary.")
    return settings


def _check(
    threshold: Threshold, corpus: Corpus, targets: Sequence[str], search: Search, scores_dictionary: bool
) -> None:
    """Refuse a threshold that cannot apply, as far as that can be known before training."""
    ids = Words.of_targets(corpus, targets).ids if targets else search.candidates(corpus)[0]
    threshold.check(int((smaller_count(corpus, ids) > 0).sum()), scores_dictionary=scores_dictionary)
    if threshold.is_calibrated:
        check_comparable(corpus)

"""`analyse`: the one way from a corpus to a model's runs. Every command that trains goes through it."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, Self

from lexshift.change.calibration import check_comparable
from lexshift.change.ensemble import combine
from lexshift.change.measures import Measure
from lexshift.change.run import Floats, Run
from lexshift.change.search import Search
from lexshift.change.threshold_names import parse_threshold
from lexshift.change.thresholds import Need, Threshold
from lexshift.change.verdicts import Verdicts, apply_threshold
from lexshift.change.words import Words
from lexshift.corpus.corpus import Corpus
from lexshift.corpus.splits import smaller_counts
from lexshift.engine.cache import RunCache
from lexshift.engine.executor import train
from lexshift.engine.jobs import RunIndex, plan
from lexshift.engine.settings import Settings
from lexshift.errors import InputError
from lexshift.migrations.runs import comparing_all_periods
from lexshift.migrations.senses import unrecorded_encoder
from lexshift.migrations.settings import contextual_parameters
from lexshift.models.contextual import Contextual
from lexshift.models.space import Space
from lexshift.progress import note
from lexshift.senses.inventory import Inventory
from lexshift.uses.votes import best_splits


def inventory_of(corpus: Corpus, cache: RunCache, index: RunIndex) -> Inventory | None:
    """The senses of a result's first run, if its model finds any."""
    for key in index.keys[0]:
        if (run := cache.run(key)).clusters is not None:
            facts = cache.facts(key)
            model = Contextual(**contextual_parameters(facts["parameters"]))
            found_by = facts.get("inputs", [unrecorded_encoder(model.encoder)])[0]
            return Inventory(corpus, model, run.found(corpus), found_by)
    return None


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Analysis:
    """One model's runs on one corpus, before any threshold has decided on them.

    Attributes
    ----------
    settings : `Settings.describe` for the model, and `method` its description.
    spaces : the first run's vectors, if the model has any.
    targets, search : the words that were asked for or, without any, how the dictionary is searched.
    index : where the runs are in the cache that they came from.
    notes : what a reader should know about the runs.
    """

    corpus: Corpus
    settings: dict[str, Any]
    runs: list[Run]
    inventory: Inventory
    spaces: list[Space] = field(default_factory=list)
    targets: list[str] = field(default_factory=list)
    search: Search = field(default_factory=Search)
    scores_dictionary: bool = True
    method: str = ""
    index: RunIndex | None = None
    notes: list[str] = field(default_factory=list)

    @classmethod
    def open(
        cls,
        corpus: Corpus,
        targets: Sequence[str],
        search: Search,
        index: RunIndex,
        cache: RunCache,
        senses: Inventory,
    ) -> Self:
        """Open finished runs. `senses` serves if the model finds none itself."""
        members = [[cache.run(key) for key in keys] for keys in index.keys]
        reads_uses = any(run.clusters is not None for run in members[0])
        analysis = cls(
            corpus=corpus,
            settings=index.settings,
            runs=[combine(corpus, runs) if index.is_combined else runs[0] for runs in members],
            inventory=inventory_of(corpus, cache, index) or senses,
            spaces=cache.spaces(index.vectors[0]) if index.vectors else [],
            targets=list(targets),
            search=replace(search, reads_uses=reads_uses),
            scores_dictionary=index.scores_dictionary,
            method=index.method,
            index=index,
        ).upgraded()
        if analysis.inventory.found.judgements:
            analysis.inventory.judge(analysis.words.ids)
        return analysis

    def upgraded(self) -> Self:
        """The analysis with only such runs as compare all the periods, if its model can."""
        if len(self.spaces) < 3:
            return self
        measure = Measure.model_validate(self.settings)
        runs, notes = comparing_all_periods(
            self.runs, lambda run: measure.across_splits(self.corpus, self.spaces, run.ids)
        )
        return replace(
            self, runs=runs, notes=[*self.notes, *notes], settings=self.settings | {"runs": len(runs)}
        )

    @cached_property
    def words(self) -> Words:
        if self.targets:
            return Words.of_targets(self.corpus, self.targets)
        return Words.of_search(self.corpus, self.search, self.runs[0])

    @property
    def offers(self) -> set[Need]:
        """Which of the thresholds' needs these runs meet."""
        return _offers(self.scores_dictionary, self.runs[0].clusters is not None)

    def applied(self, threshold: Threshold) -> Threshold:
        """What the threshold's name stands for under this model. An ensemble is judged by its score."""
        is_by_senses = "senses" in self.offers and "models" not in self.settings
        return threshold.for_senses() if is_by_senses else threshold

    def check(self, threshold: Threshold) -> None:
        """Refuse a threshold that cannot decide on these runs by themselves."""
        _check(self.applied(threshold), self.offers, self.corpus, self.targets, self.search)

    def recommended(self, thresholds: Sequence[str]) -> str | None:
        """Of those thresholds that apply: one that tests chance, or else a calibrated one, or the first."""
        for threshold in sorted(
            map(parse_threshold, thresholds), key=lambda t: -t.tests_chance - t.is_calibrated
        ):
            with suppress(InputError):
                self.check(threshold)
                return threshold.name
        return None

    def verdicts(
        self, threshold: Threshold, pool: Sequence[Floats] = (), gold: Mapping[str, int] | None = None
    ) -> Verdicts:
        """See `apply_threshold`."""
        return apply_threshold(
            self.corpus, self.runs, self.words, self.applied(threshold), pool=pool, gold=gold
        )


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
) -> list[Analysis]:
    """Give an analysis for each model of `settings`, training the runs that `cache` lacks.

    Parameters
    ----------
    targets : the words to decide on. Without any, the dictionary is searched.
    strict : whether every threshold must apply. If one cannot, the work is refused before any training.
        Otherwise it is left out later, since one list of thresholds may serve several datasets.
    search : the filters of a search that the user asked for.
    workers, scheduler : how many runs to train at a time, or the Dask cluster to train them on.
    """
    thresholds = list(map(parse_threshold, settings.thresholds))
    if all(settings.model(name).needs_uses for name in settings.models):
        thresholds = [threshold.for_senses() for threshold in thresholds]
    if strict and (any("dictionary" in t.needs for t in thresholds) if targets else search):
        settings = _scoring_dictionary(settings)
    search = search or Search(settings.search_min_count)
    is_needed = strict and any("dictionary" in threshold.for_senses().needs for threshold in thresholds)
    plans = {
        name: plan(corpus, targets, settings, name, search, needs_dictionary=is_needed)
        for name in settings.models
    }
    indexes = [RunIndex.of(jobs, settings, name) for name, jobs in plans.items()]
    if any(index.is_combined for index in indexes):  # members are combined by their calibrated scores
        check_comparable(corpus)
    offers = _offers(
        any(i.scores_dictionary for i in indexes), any(map(settings.finds_senses, settings.models))
    )
    for threshold in thresholds if strict else ():  # gold and other datasets are the caller's to check
        _check(threshold, offers | {"gold", "datasets"}, corpus, targets, search)

    jobs = [job for runs in plans.values() for members in runs for job in members]
    for job in (job for job in jobs if not cache.has(job)):
        job.model.prepare()
    best_splits(corpus)  # every run needs them, so they are found first, and with their own progress
    train(jobs, cache, workers=workers, scheduler=scheduler)
    senses = Inventory(corpus, settings.sense_finder())
    return [Analysis.open(corpus, targets, search, cache.stored(index), cache, senses) for index in indexes]


def _scoring_dictionary(settings: Settings) -> Settings:
    """Replace each model that scores only targets by its variant that scores all words."""
    for name in settings.models:
        replaced, variant = settings.for_dictionary(name)
        if variant not in settings.models:
            note(f"{name} scores only targets, and the dictionary is needed here: using {variant}.")
            settings = replaced
        elif variant != name:
            note(f"{name} scores only targets: see {variant} for the thresholds that need the dictionary.")
    return settings


def _offers(scores_dictionary: bool, finds_senses: bool) -> set[Need]:
    offered: dict[Need, bool] = {"dictionary": scores_dictionary, "senses": finds_senses}
    return {need for need, is_met in offered.items() if is_met}


def _check(
    threshold: Threshold, offers: set[Need], corpus: Corpus, targets: Sequence[str], search: Search
) -> None:
    ids = Words.of_targets(corpus, targets).ids if targets else search.candidates(corpus)[0]
    threshold.check(offers, int((smaller_counts(corpus)[ids] > 0).sum()))
    if threshold.is_calibrated:
        check_comparable(corpus)

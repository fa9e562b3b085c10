"""`detect`: from text to a result, with no project and no tracking."""

from collections.abc import Iterable, Mapping
from typing import Any

from lexshift.api.inputs import Words, read_corpus, word_list
from lexshift.engine.executor import train
from lexshift.engine.findings import gather
from lexshift.engine.jobs import plan
from lexshift.engine.result import Result
from lexshift.engine.resumable import resumable_store
from lexshift.engine.settings import Settings
from lexshift.errors import InputError
from lexshift.models import ENSEMBLE
from lexshift.progress import note
from lexshift.scoring.calibration import check_comparable
from lexshift.scoring.search import Search
from lexshift.scoring.targets import check_targets
from lexshift.scoring.thresholds import Threshold

DEFAULT_MODEL = "twec"
DEFAULT_RUNS = 3
DEFAULT_THRESHOLD = "calibrated"


def detect(
    *sources: Any,
    targets: Words | None = None,
    model: str | None = None,
    threshold: str | None = None,
    measure: str | None = None,
    runs: int | None = None,
    seed: int | None = None,
    dim: int | None = None,
    window: int | None = None,
    epochs: int | None = None,
    min_count: int | None = None,
    threads: int | None = None,
    params: Mapping[str, Any] | None = None,
    stop_words: Words | None = None,
    tags: Iterable[str] = (),
    keep_names: bool = False,
    keep_noise: bool = False,
    jobs: int | None = None,
    **reading: Any,
) -> Result:
    """Score the targets for change of meaning or, without any, rank the whole dictionary.

    Parameters
    ----------
    *sources : files, folders, DataFrames, or lists of sentences (strings, or lists of tokens). One a period,
        or dated ones together with `periods`, `every` or `group_by`. A `Corpus` will do too.
    targets : words, or a file of them.
    model, threshold, measure, runs, seed, dim, window, epochs, min_count, threads, jobs : as the flags of
        `lexshift detect`. None takes the default.
    params : any key of `params.yaml`, as in `{"dwe.tau": 50}`.
    stop_words, tags, keep_names, keep_noise : without targets, the words to leave out, the parts of speech
        to keep, and whether to rank likely names, and numbers and words of very few documents, too.
    **reading : how to read the text: `periods`, `every`, `where`, `tokenized`, `text_column` and the other
        reading flags of `lexshift detect`.
    """
    chosen = {"models": model, "thresholds": threshold, "measure": measure, "runs": runs, "seed": seed}
    shared = {"dim": dim, "window": window, "epochs": epochs, "min_count": min_count, "threads": threads}
    defaults = Settings(models=(DEFAULT_MODEL,), thresholds=(DEFAULT_THRESHOLD,), runs=DEFAULT_RUNS)
    settings = defaults.updated(chosen, "options").with_flags(shared, params or {})
    words = word_list(targets, "targets")
    tags = (tags,) if isinstance(tags, str) else tuple(tags)
    search = Search(min_count, tuple(word_list(stop_words, "stop_words")), tags, keep_names, keep_noise)
    if words and (search.stop_words or search.tags):
        raise InputError(
            "Stop words and tags filter a search of the dictionary. Leave them out, or the targets."
        )
    settings, name, rule = _single_choice(settings, has_targets=bool(words))

    corpus = read_corpus(*sources, **reading)
    rule.require(check_targets(corpus, words) if words else len(search.candidates(corpus)[0]))
    if rule.rule == "calibrated" or name == ENSEMBLE:
        check_comparable(corpus)

    grid = plan(corpus, words, settings, name)
    work = [job for members in grid for job in members]
    # The vectors are mapped from the store, and stay readable after their files have been removed.
    with resumable_store(work) as store:
        train(work, store, workers=jobs)
        finished, spaces = store.runs(grid, name), store.spaces(grid)
    title = f"{corpus.periods[0]} against {corpus.periods[-1]}"
    described = settings.describe(name)
    return Result(
        gather(
            title, corpus, finished, spaces, targets=words, threshold=rule, search=search, settings=described
        )
    )


def _single_choice(settings: Settings, *, has_targets: bool) -> tuple[Settings, str, Threshold]:
    if len(settings.models) > 1 or len(settings.thresholds) > 1:
        raise InputError("detect takes one model and one threshold. To compare several, use `lexshift run`.")
    threshold = Threshold.parse(settings.thresholds[0])
    if threshold.is_oracle or threshold.population == "pooled":
        needs = "gold labels" if threshold.is_oracle else "several datasets"
        raise InputError(
            f"The threshold {threshold.name} needs {needs}. Use it in an experiment: `lexshift run`."
        )
    if settings.models == ("tr",) and (threshold.needs_dictionary or not has_targets):
        note("tr scores only targets, and the dictionary is needed here: using tr-all.")
        settings = settings.tagging_dictionary()
    return settings, settings.models[0], threshold

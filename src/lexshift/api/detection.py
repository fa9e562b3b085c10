"""`detect`: from text to a result, with no project and no tracking."""

import os
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Any

from lexshift.api.reading import by_lemma, read_corpus, with_targets
from lexshift.api.result import Result
from lexshift.change.search import Search
from lexshift.change.threshold_names import parse_threshold
from lexshift.change.thresholds import Fit
from lexshift.change.words import check_targets
from lexshift.datasets.usage_gold import marked_lemmas
from lexshift.engine.analysis import analyse
from lexshift.engine.cache import resumable_cache
from lexshift.engine.inputs import WordList, word_list
from lexshift.engine.ranking import rank
from lexshift.engine.settings import Settings
from lexshift.errors import InputError, keeping_warnings
from lexshift.files import digest
from lexshift.models import Model
from lexshift.outputs import source_hashes
from lexshift.readers.glosses import read_glosses
from lexshift.senses.definitions import reader_of_definitions
from lexshift.uses.fates import CHANGED_KINDS

DEFAULTS = Settings(models=("contextual",), thresholds=("confirmed",), runs=3)
_LEADING_WORDS = 30


def detect(
    *sources: Any,
    targets: WordList | None = None,
    model: str | Model | type[Model] | None = None,
    threshold: str | Fit | None = None,
    measure: str | None = None,
    runs: int | None = None,
    seed: int | None = None,
    dim: int | None = None,
    window: int | None = None,
    epochs: int | None = None,
    min_count: int | None = None,
    threads: int | None = None,
    params: Mapping[str, Any] | None = None,
    stop_words: WordList | None = None,
    tags: Iterable[str] = (),
    keep_names: bool = False,
    keep_noise: bool = False,
    senses: bool | int = False,
    encoder: str | os.PathLike[str] | None = None,
    glosses: str | os.PathLike[str] | None = None,
    jobs: int | None = None,
    title: str | None = None,
    **reading: Any,
) -> Result:
    """Score the targets for change of meaning or, without any, rank the whole dictionary.

    Each keyword is the flag of `lexshift detect` with that name, and None takes the default.

    Parameters
    ----------
    *sources : the text, as `read_corpus` takes it, or a corpus that it returned.
    targets : the words to score, as a list or a file. The usage layout brings its own: its lemmas.
    model : by default `"contextual"`; a name such as `"twec"`, or a model's class or instance.
    threshold : a name such as `"mu-sigma"`, or a function that takes the scores and returns a cut.
    measure : how two vectors are compared: `"cosine"`, `"neighbourhood"` or `"move"`.
    runs, seed : how many times to train a static model, and the first seed.
    dim, window, epochs, min_count, threads : parameters of the model.
    params : any key of `params.yaml`, as in `{"dwe.tau": 50}`.
    stop_words, tags : without targets, the words to leave out and the parts of speech to keep.
    keep_names, keep_noise : without targets, also rank likely names; numbers and words of few documents.
    senses : under a static model, find the senses of the targets, or of the 30 leading words, or of so many.
    encoder : for senses and the model `contextual`: by default one that suits the text; see `Contextual`.
    glosses : a sheet of words and definitions, or a WordNet, from which each sense gets a suggestion.
    jobs : how many runs to train at a time.
    title : the corpus's name, for the page's heading.
    **reading : how to read the text; see `read_corpus`.

    Returns
    -------
    A `Result`, whose `table` has the most changed word first.

    Examples
    --------
    >>> result = lexshift.detect("early.txt", "late.txt", model="tri", dim=50)
    >>> result.table.word[0]
    'mouse'
    """
    training: dict[str, Any] = {
        "model": model,
        "threshold": threshold,
        "measure": measure,
        "runs": runs,
        "seed": seed,
    }
    training |= {"dim": dim, "window": window, "epochs": epochs, "min_count": min_count, "threads": threads}
    settings = DEFAULTS.with_flags(training | {"encoder": encoder, "senses": senses}, params or {})
    tags = (tags,) if isinstance(tags, str) else tuple(tags)
    search = Search(
        settings.search_min_count, word_list(stop_words, "stop_words"), tags, keep_names, keep_noise
    )
    chosen = word_list(targets, "targets")
    with detecting(sources, reading, chosen, search, settings, senses, glosses, jobs) as result:
        result.name = title or ""
        result.sources = [*result.sources, *source_hashes([targets, stop_words, glosses])]
        return result


@contextmanager
def detecting(
    sources: Sequence[Any],
    reading: Mapping[str, Any],
    targets: list[str],
    search: Search,
    settings: Settings,
    senses: bool | int,
    glosses: str | os.PathLike[str] | None,
    jobs: int | None,
) -> Iterator[Result]:
    """The work of `detect`. The finished runs are kept until the block has ended without a fault."""
    if len(settings.models) > 1 or len(settings.thresholds) > 1:
        raise InputError("detect takes one model and one threshold. To compare several, use `lexshift run`.")
    threshold = parse_threshold(settings.thresholds[0])
    threshold.check({"dictionary", "senses"})  # which the model is asked for later
    is_filtered = bool(search.stop_words or search.tags)
    if targets and is_filtered:
        raise InputError(
            "Stop words and tags filter a search of the dictionary. Leave them out, or the targets."
        )
    leading = _LEADING_WORDS if senses is True else senses or 0
    if not isinstance(leading, int) or leading < 0:
        raise InputError(f"senses is {leading!r}, but it should be True, False or a number of words.")
    if settings.finds_senses(settings.models[0]):
        leading = 0
    elif glosses and not leading:
        raise InputError(f"--glosses define senses, and {settings.models[0]} finds none. Add --senses.")
    definitions = read_glosses(Path(glosses)) if glosses else None
    settings.prepare()
    if leading:
        settings.sense_finder().prepare()

    if settings.finds_senses(settings.models[0]):
        reading = by_lemma(sources, reading)
    with keeping_warnings() as warnings:
        corpus = read_corpus(*sources, **reading)
        read_from = corpus.sources
        corpus, targets = with_targets(corpus, targets or ([] if is_filtered else marked_lemmas(corpus)))
        targets = check_targets(corpus, targets)
    if leading or definitions:  # the text decides on the encoder, and a wrong one should waste no training
        finder = settings.sense_finder().settled(corpus)
        finder.prepare()
        if definitions:
            reader_of_definitions(finder.table(corpus))
    with resumable_cache(digest(corpus.digest, targets, settings.describe(settings.models[0]))) as cache:
        (analysis,) = analyse(corpus, targets, settings, cache, strict=True, search=search, workers=jobs)
        ranking = rank(analysis, threshold)
        if leading:
            analysis.inventory.find(targets or ranking.table.word[:leading].tolist())
            ranking = replace(ranking, table=analysis.inventory.added_to(ranking.table))
        if definitions:
            table = ranking.table
            analysis.inventory.define(
                table.word if targets else table.word[table.kind.isin(CHANGED_KINDS)], definitions
            )
        yield Result(analysis, threshold.name, stored_ranking=ranking, sources=read_from, warnings=warnings)

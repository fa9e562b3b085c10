"""`detect`: from text to a result, with no project and no tracking."""

import os
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import replace
from typing import Any

from lexshift.api.reading import read_corpus, with_targets
from lexshift.change.search import Search
from lexshift.change.targets import check_targets
from lexshift.change.thresholds import Fit, Threshold
from lexshift.datasets.usage_gold import marked_lemmas
from lexshift.engine.analysis import analyse
from lexshift.engine.cache import resumable_cache
from lexshift.engine.inputs import WordList, word_list
from lexshift.engine.result import Result
from lexshift.engine.settings import Settings
from lexshift.errors import InputError
from lexshift.files import digest
from lexshift.models import Model

DEFAULTS = Settings(models=("twec",), thresholds=("confirmed",), runs=3)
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
    model : a name such as `"twec"`, or a model's class or instance.
    threshold : a name such as `"mu-sigma"`, or a function that takes the scores and returns a cut.
    measure : how two vectors are compared: `"cosine"`, `"neighbourhood"` or `"move"`.
    runs, seed : how many times to train, and the first seed.
    dim, window, epochs, min_count, threads : parameters of the model.
    params : any key of `params.yaml`, as in `{"dwe.tau": 50}`.
    stop_words, tags : without targets, the words to leave out and the parts of speech to keep.
    keep_names, keep_noise : without targets, also rank likely names; numbers and words of few documents.
    senses : find the senses of the targets or, without any, of the 30 leading words, or of so many.
    encoder : for senses and the model `contextual`: a model on the Hugging Face hub, a folder, or `"corpus"`.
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
    with detecting(sources, locals(), params or {}, reading) as result:
        return result


@contextmanager
def detecting(
    sources: Sequence[Any], flags: Mapping[str, Any], params: Mapping[str, Any], reading: Mapping[str, Any]
) -> Iterator[Result]:
    """`detect`, with its keywords in `flags`. The finished runs are kept until the block has ended well."""
    settings = DEFAULTS.with_flags(flags, params)
    if len(settings.models) > 1 or len(settings.thresholds) > 1:
        raise InputError("detect takes one model and one threshold. To compare several, use `lexshift run`.")
    Threshold.parse(settings.thresholds[0]).check_stands_alone()
    targets, stop_words = (word_list(flags[name], name) for name in ("targets", "stop_words"))
    tags = (flags["tags"],) if isinstance(flags["tags"], str) else tuple(flags["tags"])
    if targets and (stop_words or tags):
        raise InputError(
            "Stop words and tags filter a search of the dictionary. Leave them out, or the targets."
        )
    search = Search(settings.search_min_count, stop_words, tags, flags["keep_names"], flags["keep_noise"])
    leading = _LEADING_WORDS if flags["senses"] is True else flags["senses"] or 0
    if not isinstance(leading, int) or leading < 0:
        raise InputError(f"senses is {leading!r}, but it should be True, False or a number of words.")
    settings.prepare()
    if leading:
        settings.sense_finder().prepare()

    corpus = read_corpus(*sources, **reading)
    if not (targets or stop_words or tags):
        targets = marked_lemmas(corpus)
    corpus, targets = with_targets(corpus, targets)
    targets = check_targets(corpus, targets)
    with resumable_cache(digest(corpus.digest, targets, settings.describe(settings.models[0]))) as cache:
        (result,) = analyse(
            corpus, targets, settings, cache, strict=True, search=search, workers=flags["jobs"]
        )
        if title := flags.get("title"):
            result = replace(result, title=title)
        _ = result.ranking  # now, so that its warnings and errors come from this call
        yield result.with_senses(targets or result.table.word[:leading].tolist()) if leading else result

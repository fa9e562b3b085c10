"""Vectors that were trained elsewhere: align them, and score words with them."""

import os
import tempfile
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal, get_args

import numpy as np
from numpy.typing import NDArray

from lexshift.change.search import Search
from lexshift.change.threshold_names import parse_threshold
from lexshift.change.thresholds import Fit
from lexshift.change.verdicts import apply_threshold
from lexshift.change.words import Words, check_targets
from lexshift.corpus.edit import without_text
from lexshift.engine.inputs import WordList, word_list
from lexshift.engine.settings import Settings
from lexshift.errors import InputError, listed, unknown, warn
from lexshift.files import temporary_prefix
from lexshift.models.alignment import Alignment, align
from lexshift.models.space import Space, keyed_vectors
from lexshift.readers.spelling import normal_form
from lexshift.readers.vectors import read_vectors

if TYPE_CHECKING:
    import pandas as pd
    from gensim.models import KeyedVectors

_RAREST_ESTIMATED_COUNT = 20


def align_vectors(vectors: Sequence[Any], alignment: Alignment = "procrustes") -> list["KeyedVectors"]:
    """Align word vectors that were trained elsewhere, each period's onto the one before.

    Parameters
    ----------
    vectors : for each period, oldest first, gensim `KeyedVectors` or a word2vec or GloVe file.
    alignment : `"procrustes"` or `"cca"`.

    Returns
    -------
    Aligned copies, as `KeyedVectors`.

    Examples
    --------
    >>> early, late = lexshift.align_vectors(["early.vec", "late.vec"])
    >>> late.similar_by_vector(early["bread"])[0][0]
    'bread'
    """
    given = _open_all(vectors)
    _, spaces = _aligned_spaces(given, alignment, ())
    aligned = []
    for kv, space in zip(given, spaces, strict=True):
        rows = np.zeros(kv.vectors.shape, np.float32)
        rows[kv.vectors.any(axis=1)] = space.vectors
        aligned.append(keyed_vectors(kv.index_to_key, rows, _counts(kv)))
    return aligned


def score_vectors(
    vectors: Sequence[Any],
    *,
    targets: WordList | None = None,
    threshold: str | Fit = "calibrated",
    measure: str = "cosine",
    alignment: Alignment | Literal["none"] = "procrustes",
) -> "pd.DataFrame":
    """Score words for change between the first and the last period, with vectors trained elsewhere.

    Parameters
    ----------
    vectors, alignment : as for `align_vectors`; `"none"` for vectors that are aligned already. Where they
        carry no counts, as files do not, the commonest words must come first: `calibrated` then compares
        words of like rank.
    targets, threshold, measure : as for `detect`.

    Returns
    -------
    A table like `Result.table`, with counts only if the vectors have them.

    Examples
    --------
    >>> lexshift.score_vectors(["early.vec", "late.vec"], threshold="mu-sigma").word[0]
    'mouse'
    """
    rule, settings = parse_threshold(threshold), Settings().updated({"measure": measure}, "options")
    rule.check({"dictionary"})
    given, chosen = _open_all(vectors), word_list(targets, "targets")
    words, spaces = _aligned_spaces(given, alignment, chosen)
    real_counts = [_counts(kv) for kv in given]
    counts = np.zeros((len(spaces), len(words)), np.int64)
    for row, space, kv, real in zip(counts, spaces, given, real_counts, strict=True):
        by_zipf = _RAREST_ESTIMATED_COUNT * len(space.ids) // np.arange(1, len(space.ids) + 1)
        row[space.ids] = by_zipf if real is None else real[kv.vectors.any(axis=1)]
    with tempfile.TemporaryDirectory(prefix=temporary_prefix()) as folder:
        corpus = without_text(words, counts[[0, -1]], Path(folder, "corpus"))
        chosen = check_targets(corpus, chosen)
        first, last = spaces[0], spaces[-1]
        runs = [settings.of_spaces(first, last, np.intersect1d(first.ids, last.ids), (first.ids, last.ids))]
        everything = Search(min_count=1, keep_names=True, keep_noise=True)
        ranked = Words.of_targets(corpus, chosen) if chosen else Words.of_search(corpus, everything, runs[0])
        table = apply_threshold(corpus, runs, ranked, rule).table(corpus)
        ids, place = Words.of_targets(corpus, table.word.tolist()).ids, table.columns.get_loc("count_1")
    table = table.drop(columns=["count_1", "count_2"])
    for period, real in reversed(list(enumerate(real_counts))):
        if real is not None:
            table.insert(place, f"count_{period + 1}", np.where(ids >= 0, counts[period, ids], 0))
    return table


def _open_all(vectors: Sequence[Any]) -> list["KeyedVectors"]:
    if not isinstance(vectors, list | tuple) or len(vectors) < 2:
        raise InputError("Give a list of at least two periods' vectors, oldest first.")
    given = [_open(source) for source in vectors]
    if len(sizes := sorted({kv.vector_size for kv in given})) > 1:
        raise InputError(f"The periods' vectors have different dimensions, {sizes}. Train them alike.")
    for period, kv in enumerate(given, 1):
        if not np.isfinite(kv.vectors).all():
            raise InputError(f"The vectors of period {period} hold NaN or infinity. Train them again.")
    return given


def _open(source: Any) -> "KeyedVectors":
    from gensim.models import KeyedVectors

    if not isinstance(source, str | os.PathLike):
        if not isinstance(vectors := getattr(source, "wv", source), KeyedVectors):
            raise InputError(f"Expected gensim KeyedVectors or a path, not a {type(source).__name__}.")
        return vectors
    return keyed_vectors(*read_vectors(Path(source)), None)


def _counts(vectors: "KeyedVectors") -> NDArray[np.int64] | None:
    counts = vectors.expandos.get("count")
    if counts is None or np.array_equal(counts, np.arange(len(vectors), 0, -1)):  # gensim's dummy counts
        return None
    return np.asarray(counts, np.int64)


def _aligned_spaces(
    given: Sequence["KeyedVectors"], alignment: str, targets: Sequence[str]
) -> tuple[list[str], list[Space]]:
    """All the words, and for each period an aligned space without the words whose vectors are zero."""
    ids: dict[str, int] = {}
    spellings: dict[str, str] = {}
    spaces = []
    for period, kv in enumerate(given, 1):
        own: dict[str, str] = {}
        for key in map(str, kv.index_to_key):  # two spellings in one period have two vectors, and stay apart
            form = normal_form(key, fold_case=False)
            own[key if form in own or form in kv.key_to_index else form] = key
        spellings = own | spellings
        words = np.array([ids.setdefault(form, len(ids)) for form in own], np.int64)
        is_kept = kv.vectors.any(axis=1)
        if zeros := [kv.index_to_key[row] for row in np.flatnonzero(~is_kept)]:
            warn(f"In period {period}, these words have only zeros, and get no score: {listed(zeros)}.")
        spaces.append(Space(words[is_kept], kv.vectors[is_kept].astype(np.float32)))
    if not len(np.intersect1d(spaces[0].ids, spaces[-1].ids)):
        raise InputError("The first and the last period's vectors share no word.")
    forms = [normal_form(target, fold_case=False) for target in targets]
    if alignment in get_args(Alignment):
        align(spaces, alignment, np.array([ids[word] for word in forms if word in ids], np.int64))  # type: ignore[arg-type]
    elif alignment != "none":
        raise unknown("alignment", alignment, (*get_args(Alignment), "none"))
    return [form if spellings[form] in ids else spellings[form] for form in ids], spaces

"""`read_corpus`: text in the forms in which Python callers have it."""

import shutil
import tempfile
import weakref
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from lexshift.corpus import read
from lexshift.corpus.corpus import Corpus
from lexshift.errors import InputError, invalid
from lexshift.readers.options import Reading


def read_corpus(*sources: Any, **reading: Any) -> Corpus:
    """Read text once, for a model's `fit` or for several calls of `detect`.

    Parameters
    ----------
    *sources : files, folders, DataFrames, or lists of sentences (strings, or lists of tokens). Give one for
        each period, or dated ones together with `periods`, `every` or `group_by`.
    **reading : the reading flags of `lexshift detect`, such as `periods="1960-1966,2015-2021"`.

    Returns
    -------
    A `Corpus`. It lies in a temporary folder, which is removed when the corpus is no longer used.

    Examples
    --------
    >>> lexshift.read_corpus("early.txt", "late.txt").periods
    ('early', 'late')
    """
    if len(sources) == 1 and isinstance(sources[0], list | tuple):  # one period alone is never meant
        sources = tuple(sources[0])
    if len(sources) == 1 and isinstance(sources[0], Corpus):
        if reading:
            raise InputError(f"The corpus has been read already, so {', '.join(reading)} cannot apply.")
        return sources[0]
    options = reading_options(reading)
    folder = Path(tempfile.mkdtemp(prefix="lexshift-"))
    try:
        read.build_corpus(sources, folder / "corpus", options)
    except BaseException:
        shutil.rmtree(folder, ignore_errors=True)
        raise
    corpus = Corpus(folder / "corpus", scratch=folder / "scratch", verify=False)
    weakref.finalize(corpus, shutil.rmtree, folder, ignore_errors=True)
    return corpus


def reading_options(values: Mapping[str, Any]) -> Reading:
    values = dict(values)
    if isinstance(where := values.get("where"), str):
        values["where"] = [where]
    elif isinstance(where, Mapping):
        values["where"] = [f"{column}={value}" for column, value in where.items()]
    if isinstance(periods := values.get("periods"), list | tuple):
        spans = (
            "-".join(map(str, span)) if isinstance(span, list | tuple) else str(span) for span in periods
        )
        values["periods"] = ",".join(spans)
    try:
        return Reading(**values)
    except ValidationError as error:
        raise invalid(error, "options", Reading.model_fields) from None

"""Text and word lists in the forms in which Python callers have them."""

import os
import shutil
import tempfile
import weakref
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from lexshift.corpus import read
from lexshift.corpus.corpus import Corpus
from lexshift.errors import InputError, invalid
from lexshift.readers.options import Reading
from lexshift.readers.wordlists import read_words

Words = str | os.PathLike[str] | Iterable[str]
"""Words, or the path of a file with one on each line."""


def read_corpus(*sources: Any, **reading: Any) -> Corpus:
    """Encode text once, for a model's `fit` or for several calls of `detect`, which has the same arguments.

    The corpus lies in a temporary folder, which goes when the corpus does.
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


def word_list(words: Words | None, role: str) -> list[str]:
    if words is None:
        return []
    if isinstance(words, str | os.PathLike):
        if isinstance(words, str) and not Path(words).exists():
            raise InputError(
                f"{role} is {words!r}, which is no file. For one word, give a list: [{words!r}]."
            )
        return read_words(Path(words))
    listed = list(words)
    if not listed or not all(isinstance(word, str) and word.strip() for word in listed):
        raise InputError(f"{role} should be a list of words, and none of them empty.")
    return list(dict.fromkeys(word.strip() for word in listed))

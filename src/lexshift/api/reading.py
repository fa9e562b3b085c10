"""`read_corpus`: text in the forms in which Python callers have it."""

import shutil
import tempfile
import weakref
from collections.abc import Callable, Mapping, Sequence
from contextlib import ExitStack
from pathlib import Path
from typing import Any

from lexshift.corpus import lemmas, read
from lexshift.corpus.corpus import Corpus
from lexshift.corpus.fairness import made_comparable
from lexshift.corpus.terms import names_of, with_terms
from lexshift.errors import InputError
from lexshift.files import temporary_prefix
from lexshift.outputs import source_hashes
from lexshift.progress import note
from lexshift.readers.options import reading_options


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
    if len(sources) == 1 and isinstance(sources[0], list | tuple):  # a list of periods, since one is too few
        sources = tuple(sources[0])
    if len(sources) == 1 and isinstance(sources[0], Corpus):
        if reading:
            raise InputError(f"The corpus has been read already, so {', '.join(reading)} cannot apply.")
        return sources[0]
    options = reading_options(reading)
    corpus = _temporary(lambda folder: read.build_corpus(sources, folder, options))
    corpus.sources = source_hashes([*sources, *options.files.values()])
    return corpus


def by_lemma(sources: Sequence[Any], reading: Mapping[str, Any]) -> Mapping[str, Any]:
    """The reading flags with `--lemmatize auto`, unless they or the sources have settled what a word is."""
    is_read = any(isinstance(source, Corpus) for source in sources)
    options = reading_options(reading)
    is_settled = options.lemmatize or options.layer == "lemma" or options.tokenized or options.as_is
    return reading if is_read or is_settled else {**reading, "lemmatize": lemmas.AUTO}


def with_targets(corpus: Corpus, targets: Sequence[str]) -> tuple[Corpus, list[str]]:
    """The corpus as it is compared, with each target as one word, and the targets' names."""
    joined = _temporary(lambda folder: with_terms(made_comparable(corpus, folder), targets, folder))
    for target in targets:
        for said in joined.spelling_notes(target):
            note(said)
    return joined, names_of(targets, joined)


def _temporary(write: Callable[[Path], Corpus]) -> Corpus:
    """Call `write` with a temporary folder, which is removed when the corpus in it is no longer used."""
    folder = Path(tempfile.mkdtemp(prefix=temporary_prefix()))
    with ExitStack() as cleanup:
        cleanup.callback(shutil.rmtree, folder, ignore_errors=True)
        corpus = write(folder / "corpus")
        if (folder / "corpus").exists():
            corpus = Corpus(folder / "corpus", scratch=folder / "scratch", verify=False)
            weakref.finalize(corpus, cleanup.pop_all().close)
    return corpus

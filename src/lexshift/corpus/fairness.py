"""What is set aside unasked before any comparison: copies, and stray documents in another language."""

from pathlib import Path

import numpy as np

from lexshift.corpus.aside import set_aside
from lexshift.corpus.copies import copied_sentences
from lexshift.corpus.corpus import Corpus
from lexshift.corpus.languages import Foreign, foreign_documents, main_language
from lexshift.errors import counted, listed
from lexshift.progress import note

_MOST_STRAY, _MOST_STRAY_IN_A_PERIOD = 0.2, 0.5


def made_comparable(corpus: Corpus, folder: Path) -> Corpus:
    """The corpus with its copies counted once. It is written to `folder`, if it has any."""
    if not corpus.wants("copies"):
        return corpus
    # A period of nothing but copies keeps them, since it has no other text.
    kept = [~own | own.all() for own in copied_sentences(corpus)]
    if not (tokens := sum(int(np.diff(corpus.offsets(period)) @ ~own) for period, own in enumerate(kept))):
        return corpus
    said = f"Copies count once: {tokens:,} of {corpus.sizes.sum():,} tokens repeat an earlier passage."
    note(said := f"{said} They are set aside, and stay in the concordance.")
    return set_aside(corpus, kept, folder, {"notes": [*corpus.notes, said]})


def in_one_language(corpus: Corpus, folder: Path) -> Corpus:
    """The corpus without its stray documents in other languages. It is written to `folder`, if it has any.

    Where they are too many to be strays, the text is bilingual or compares languages, and only gets a note.
    """
    if not corpus.wants("language") or not (found := foreign_documents(corpus)):
        return corpus
    sizes = [corpus.document_sizes(period) for period in range(len(corpus.periods))]
    tokens = np.bincount(
        [own.period for own in found], [sizes[own.period][own.document] for own in found], len(sizes)
    )
    has_strays = tokens < _MOST_STRAY_IN_A_PERIOD * corpus.sizes
    has_strays &= tokens @ has_strays < _MOST_STRAY * (corpus.sizes @ has_strays)
    strays, others = ([own for own in found if has_strays[own.period] == wanted] for wanted in (True, False))
    kept = [np.ones(len(own), bool) for own in sizes]
    for period, document, _ in strays:
        kept[period][document] = False
    said = []
    if strays:
        said.append(
            f"{_described(corpus, strays)} These {int(tokens @ has_strays):,} tokens are set aside, and stay "
            "in the concordance. To count them, add --skip-cure language."
        )
    if others:
        said.append(
            f"{_described(corpus, others)} That is too much of the text to be stray, so it counts. A word "
            "that both languages have may seem to differ; --where can choose one language."
        )
    for sentence in said:
        note(sentence)
    sentences = [
        own[corpus.document_of(period, np.arange(len(corpus.offsets(period)) - 1))]
        for period, own in enumerate(kept)
    ]
    return set_aside(corpus, sentences, folder, {"notes": [*corpus.notes, *said]})


def _described(corpus: Corpus, found: list[Foreign]) -> str:
    names = {period: corpus.document_names(period) for period in {own.period for own in found}}
    others = " or ".join(f"`{language}`" for language in sorted({own.language for own in found}))
    return (
        f"The text's language is `{main_language(corpus)}`, but it has {counted(len(found), 'document')} in "
        f"{others}: {listed([names[own.period][own.document] for own in found])}."
    )

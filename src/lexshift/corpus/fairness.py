"""What is set aside before any comparison, so that the periods differ in their time and in little else."""

from pathlib import Path

import numpy as np

from lexshift.corpus.aside import set_aside
from lexshift.corpus.copies import copied_sentences
from lexshift.corpus.corpus import Corpus
from lexshift.progress import note


def made_comparable(corpus: Corpus, folder: Path) -> Corpus:
    """The corpus with its copies counted once. It is written to `folder`, if it has any."""
    if not corpus.wants("copies"):
        return corpus
    copies = copied_sentences(corpus)
    if tokens := sum(int(np.diff(corpus.offsets(period)) @ own) for period, own in enumerate(copies)):
        said = f"Copies count once: {tokens:,} of {corpus.sizes.sum():,} tokens repeat an earlier passage."
        note(said := f"{said} They are set aside, and stay in the concordance.")
        # A period of nothing but copies keeps them, since it has no other text.
        kept = [~own | own.all() for own in copies]
        corpus = set_aside(corpus, kept, folder, {"notes": [*corpus.notes, said]})
    return corpus

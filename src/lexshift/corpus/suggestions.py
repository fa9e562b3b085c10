"""Spellings to suggest for a word that the corpus lacks."""

import difflib
import re
import unicodedata

from lexshift.corpus.corpus import Corpus
from lexshift.errors import InputError


def id_of(corpus: Corpus, word: str) -> int:
    """The id of a word that the user asked for, or else an error with the nearest spellings."""
    if (found := corpus.find(word.strip())) is not None:
        return found
    spellings = " or ".join(map(repr, nearest_spellings(word, corpus)))
    hint = f"Did you mean {spellings}?" if spellings else "Give one word, spelled as in the text."
    raise InputError(f"The corpus has no word {word!r}. {hint}")


def nearest_spellings(word: str, corpus: Corpus, n: int = 3) -> list[str]:
    """The corpus's words that a user may have meant: other case, accents or tag first, then near misses."""
    words, uses = corpus.words, corpus.counts.sum(axis=0)
    wanted = _bare(word)
    size = len(wanted)
    # A word within two slips keeps its length, roughly, and its start, its end or the letters between.
    start, end, middle = wanted[:2], wanted[-2:], wanted[2:-2] or wanted
    ranked = []
    matcher = difflib.SequenceMatcher(b=wanted, autojunk=False)
    for index, other in enumerate(words):
        bare = other.lower() if other.isascii() and "_" not in other else _bare(other)
        if abs(len(bare) - size) <= 2 and (bare.startswith(start) or bare.endswith(end) or middle in bare):
            matcher.set_seq1(bare)
            if matcher.quick_ratio() >= 0.7 and (likeness := matcher.ratio()) >= 0.7 and other != word:
                ranked.append((-likeness, -int(uses[index]), other))
    return [other for *_, other in sorted(ranked)[:n]]


def _bare(word: str) -> str:
    """Without case, accents and a tag such as `_nn`."""
    stem, _, tag = word.casefold().rpartition("_")
    bare = stem if stem and len(tag) <= 5 else word.casefold()
    return bare if bare.isascii() else re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFKD", bare))

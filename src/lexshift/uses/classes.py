"""The class of word that each use has: noun, verb, adjective, adverb, name or other."""

import numpy as np

from lexshift.corpus.corpus import Corpus
from lexshift.corpus.derived import once_a_corpus
from lexshift.corpus.splits import DICTIONARY_MIN_COUNT, Ids, smaller_counts
from lexshift.corpus.uses import Uses
from lexshift.encoders.base import TAGS, Encoder, Vectors

NAME, OTHER = TAGS.index("NAME"), TAGS.index("OTHER")

_FUNCTION_RATE = 0.01  # of all tokens; without classes, a commoner word is taken for a function word
_MOST_NAMES = 0.2  # with more of a period's words capitalised than this, capitals mark nouns


def classes_of(corpus: Corpus, uses: Uses, tags: Vectors | None, encoder: Encoder) -> Ids:
    """Each use's place in `TAGS`, by the encoder's tags. Capitals count too, unless it has weighed them."""
    if tags is not None:
        classes = tags.argmax(axis=1)
    else:
        rates = corpus.counts.sum(axis=0)[uses.words] / corpus.sizes.sum()
        is_function_word = (rates > max(_FUNCTION_RATE, 4 / len(corpus.words))) & (not corpus.marks)
        classes = np.where(is_function_word, OTHER, 0)
    if not encoder.weighs_capitals and capitals_mark_names(corpus):
        classes[[word[:1].isupper() and any(map(str.islower, left)) for left, word, _ in uses.written()]] = (
            NAME
        )
    return np.asarray(classes, np.int64)


@once_a_corpus
def capitals_mark_names(corpus: Corpus) -> bool:
    """False where some period gives a capital to every noun, as German does and older English did."""
    is_common = (corpus.counts >= DICTIONARY_MIN_COUNT) & (
        smaller_counts(corpus)[:-1] >= DICTIONARY_MIN_COUNT
    )
    capitalised = (is_common & (corpus.capital_share > 0.5)).sum(axis=1)
    # Half of the periods must agree, since a small one may hold little but names and function words.
    return bool(np.median(capitalised / np.maximum(is_common.sum(axis=1), 1)) <= _MOST_NAMES)

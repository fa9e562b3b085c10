"""Which languages a text is in, and which of its documents are surely in another one than the rest."""

from collections import Counter
from collections.abc import Iterator
from functools import cache
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
from numpy.typing import NDArray

from lexshift.corpus.derived import once_a_corpus
from lexshift.corpus.order import document_order, document_sums, word_hashes
from lexshift.corpus.text import Text

if TYPE_CHECKING:
    from py3langid.langid import LanguageIdentifier

SAMPLES = 100

_SAMPLE_TOKENS = 40
_SURE = 0.7  # the least probability of a sample's language; invented words get far less
_NO_LANGUAGE = "zxx"
# The short list may be shared with a kindred language, and the long one may take in the strays' own words.
_COMMON_WORDS = 20, 100
_FEW_COMMON_WORDS = 0.7  # of the usual share
_SAMPLES_OF_A_DOCUMENT, _NEARLY_ALL = 30, 0.9
# The identifier takes a dialect or an old spelling of one of these for another: Low German for Dutch, say.
_KINDRED = [
    set(group.split())
    for group in (
        "de nl af lb fy",
        "en pcm fy",
        "da no nn sv fo is",
        "fr wa oc ca ht gcf gcr",
        "it vec lij oc",
        "es gl pt ext an ca oc",
        "ru uk be bg",
        "bg mk sr hr bs sl",
        "cs sk pl",
        "el grc",
        "he hbo",
        "ar ary arz",
        "fa tg",
        "tr az crh tk",
        "hi ur mr ne sa gom",
        "id ms jv",
        "zh wuu yue",
        "fi et",
        "lv ltg",
        "ga gd",
    )
]


class Foreign(NamedTuple):
    """A document, by its index in its period, and the language that it is in."""

    period: int
    document: int
    language: str


@once_a_corpus
def languages(corpus: Text) -> Counter[str]:
    """How many of `SAMPLES` samples, spread evenly over all periods, are surely in each language, as `de`."""
    return _sampled(corpus, np.arange(SAMPLES) % len(corpus.periods))


@once_a_corpus
def main_language(corpus: Text) -> str:
    """The language of over half of all the tokens, or '' if none surely is."""
    ends = corpus.sizes.cumsum()
    found = _sampled(corpus, ends.searchsorted((np.arange(SAMPLES) + 0.5) * ends[-1] / SAMPLES))
    return next((language for language, samples in found.items() if samples > SAMPLES / 2), "")


def foreign_documents(corpus: Text) -> list[Foreign]:
    """The documents that are, from start to end, in one language that is not the text's nor near to it."""
    found = []
    for period, document in _lacking_common_words(corpus):
        starts = corpus.document_starts(period)[document : document + 2]
        first, stop = corpus.offsets(period)[[*starts, -1][:2]]
        count = min((stop - first) // _SAMPLE_TOKENS, _SAMPLES_OF_A_DOCUMENT)
        own = Counter(
            _language(corpus, corpus.tokens(period)[start : start + _SAMPLE_TOKENS])
            for start in np.linspace(first, stop - _SAMPLE_TOKENS, count).astype(int)
        )
        ((language, samples),) = own.most_common(1)
        if language and samples >= _NEARLY_ALL * count and is_foreign(language, main_language(corpus)):
            found.append(Foreign(period, document, language))
    return found


def _sampled(corpus: Text, periods: NDArray[np.int64]) -> Counter[str]:
    """The languages of a sample from each of these periods. Those of one period are evenly spaced."""
    found = Counter[str]()
    for period, count in Counter(periods.tolist()).items():
        sizes, order = corpus.document_sizes(period), document_order(corpus, period)
        ends, ordered_ends = sizes.cumsum(), sizes[order].cumsum()
        for sample in range(count):
            # A sample runs on into the next documents, since those may be short.
            first = max(0, ends[-1] - _SAMPLE_TOKENS) * (2 * sample + 1) // (2 * count)
            places = np.arange(first, min(first + _SAMPLE_TOKENS, ends[-1]))
            at = ordered_ends.searchsorted(places, "right")
            found[_language(corpus, corpus.tokens(period)[places + ends[order[at]] - ordered_ends[at]])] += 1
    del found[""]
    return found


def is_foreign(language: str, main: str) -> bool:
    """Whether a language is neither a text's main one, if that is known, nor near to it."""
    return main not in ("", language) and not any({language, main} <= group for group in _KINDRED)


def _lacking_common_words(corpus: Text) -> Iterator[tuple[int, int]]:
    """The documents that are short of the words that most have, which is quickly told."""
    ranked = np.lexsort(
        (word_hashes(corpus), -corpus.counts.sum(axis=0), -corpus.document_counts.sum(axis=0))
    )
    for period in range(len(corpus.periods)):
        sizes = corpus.document_sizes(period)
        is_odd = np.zeros(len(sizes), bool)
        for common in (ranked[:count] for count in _COMMON_WORDS):
            is_common = np.zeros(len(corpus.words), np.uint64)
            is_common[common] = 1
            usual = corpus.counts[:, common].sum() / corpus.sizes.sum()
            is_odd |= document_sums(corpus, period, is_common) < _FEW_COMMON_WORDS * usual * sizes
        yield from ((period, own) for own in np.flatnonzero(is_odd & (sizes >= _SAMPLE_TOKENS)).tolist())


def _language(corpus: Text, tokens: NDArray[np.int32]) -> str:
    """'' where it is not sure."""
    # A tag such as that of `plane_nn` is no part of any language.
    text = " ".join(corpus.words[word].partition("_")[0] for word in tokens.tolist())
    language, probability = _identifier().classify(text)
    return str(language) if probability >= _SURE and language != _NO_LANGUAGE else ""


@cache
def _identifier() -> "LanguageIdentifier":
    from py3langid.langid import MODEL_FILE, LanguageIdentifier

    return LanguageIdentifier.from_model_file(MODEL_FILE, norm_probs=True)

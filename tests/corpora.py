"""Small seeded corpora of any number of periods, whose changes are known.

Each sentence draws on one topic. A target keeps to its topic, but one in `CHANGED` leaves it step by step,
and has wholly moved to another by the last period.
"""

import random
from itertools import pairwise

from lexshift.corpus.builder import Passage, encode

CHANGED = ["plane_nn", "mouse"]
STABLE = ["bread", "river", "wall", "sing_vb", "moon", "door"]
TARGETS = CHANGED + STABLE

_TOPICS = [[f"{topic}{letter}n" for letter in "abcdefghijkl"] for topic in "bdgklmpt"]
_FUNCTION_WORDS = ["the", "of", "and", "in"]


def topical(periods=2, sentences=600, seed=0):
    """Each period's sentences, as lists of some ten words."""
    rng = random.Random(seed)

    def sentence(period):
        target = rng.randrange(len(TARGETS))
        has_moved = target < len(CHANGED) and rng.random() < period / (periods - 1)
        topic = _TOPICS[target + 4 * has_moved]
        words = rng.choices(topic, range(len(topic), 0, -1), k=rng.randint(4, 9))
        words += rng.choices(_FUNCTION_WORDS, k=2)
        if rng.random() < 0.5:
            words.append(TARGETS[target])
        else:  # so that a topic which loses its target is still in use
            words = rng.choices(rng.choice(_TOPICS), k=len(words) - 2) + words[-2:]
        rng.shuffle(words)
        return words

    return [[sentence(period) for _ in range(sentences)] for period in range(periods)]


def corpus_of(periods, folder):
    """Encode lists of sentences, each a list of words or a string of them. Fifty make a document."""
    passages = (
        Passage(
            f"period {number}",
            f"document {start}",
            [words.split() if isinstance(words, str) else words for words in sentences[start : start + 50]],
        )
        for number, sentences in enumerate(periods, 1)
        for start in range(0, len(sentences), 50)
    )
    return encode(passages, folder)


def sentences_of(corpus, period):
    words = [corpus.words[word] for word in corpus.tokens(period)]
    return [words[start:end] for start, end in pairwise(corpus.offsets(period))]

"""Figures for a finished encoder, on words and sentences that its tuning never met."""

import random
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator

import numpy as np
from noise import passages_of
from sentences import Sentence
from sklearn.metrics import adjusted_rand_score, f1_score, roc_auc_score
from torch import Tensor

from lexshift.encoders.base import TAGS, unit
from lexshift.encoders.passages import Passage
from lexshift.uses.grouping import groups_of

Encode = Callable[[list[Passage]], Tensor]

_CUTS = (0.1, 0.125, 0.15, 0.175, 0.2, 0.25, 0.3)
_ONE_SENSE_SHARE = 0.85


def sense_figures(
    encode: Encode, sentences: list[Sentence], lemmas: set[str], words: int, uses: int
) -> Iterator[tuple[str, float]]:
    """How often two uses of one sense lie nearer than two of different senses, and how each cut clusters."""
    found, chance = defaultdict(list), random.Random(0)
    own = [sentence for sentence in sentences if any(word.lemma in lemmas for word in sentence)]
    for passage, word in zip(*passages_of(own), strict=True):
        if word.coarse and word.lemma in lemmas:
            found[word.lemma, word.tag].append((passage, word.coarse))
    ample = [chance.sample(found[word], uses) for word in sorted(found) if len(found[word]) >= uses]
    samples = chance.sample(ample, min(words, len(ample)))
    vectors = encode([passage for sample in samples for passage, _ in sample])[:, : -len(TAGS)].numpy()
    vectors = unit(vectors - vectors.mean(axis=0)).reshape(len(samples), uses, -1)
    senses = np.array([[sense for _, sense in sample] for sample in samples])
    first, second = np.triu_indices(uses, 1)
    cosines = (vectors @ vectors.mT)[:, first, second]
    yield "auc", roc_auc_score((senses[:, first] == senses[:, second]).ravel(), cosines.ravel())
    has_one = np.array([max(Counter(row).values()) > _ONE_SENSE_SHARE * uses for row in senses])
    for cut in _CUTS:
        groups = np.array([groups_of(rows, cut) for rows in vectors])
        yield f"ari_at_{cut}", np.mean(list(map(adjusted_rand_score, senses[~has_one], groups[~has_one])))
        yield f"split_at_{cut}", np.mean(groups[has_one].max(axis=1) > 1)


def tag_figures(encode: Encode, sentences: list[Sentence]) -> Iterator[tuple[str, float]]:
    passages, words = passages_of(sentences)
    right, found = (
        np.array([TAGS.index(word.tag) for word in words]),
        encode(passages)[:, -len(TAGS) :].argmax(1).numpy(),
    )
    is_open = right != TAGS.index("OTHER")
    yield "tag_accuracy", np.mean((found == right)[is_open])
    yield "name_f1", f1_score(right == TAGS.index("NAME"), found == TAGS.index("NAME"))

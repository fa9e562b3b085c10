"""The models' formulas on dense matrices, straight from lists of words."""

from collections import Counter

import numpy as np


def uses(sentences, words):
    counts = Counter(word for sentence in sentences for word in sentence)
    return np.array([counts[word] for word in words], float)


def cooccurrences(sentences, words, window):
    row, counts = {word: index for index, word in enumerate(words)}, np.zeros((len(words), len(words)))
    for sentence in sentences:
        for i, word in enumerate(sentence):
            for j in range(max(0, i - window), min(len(sentence), i + window + 1)):
                if i != j and word in row and sentence[j] in row:
                    counts[row[word], row[sentence[j]]] += 1
    return counts


def ppmi(sentences, words, window, smoothed=False):
    counts = cooccurrences(sentences, words, window)
    if smoothed:
        contexts = counts.sum(axis=0) ** 0.75
        expected = np.outer(counts.sum(axis=1), contexts / contexts.sum())
    else:
        expected = np.outer(uses(sentences, words), uses(sentences, words)) / sum(map(len, sentences))
    return np.log(np.maximum(counts / np.where(counts > 0, expected, 1), 1))


def unit(vectors):
    return vectors / np.linalg.norm(vectors, axis=-1, keepdims=True)


def cosines(first, second):
    return (unit(first) * unit(second)).sum(axis=-1)


def words_of(corpus, ids):
    return [corpus.words[word] for word in ids]


def scores_by_word(model, corpus):
    return dict(zip(words_of(corpus, model.ids_), model.scores_, strict=True))

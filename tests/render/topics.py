"""Synthetic text for the tests of timelines, evidence and the report: each sentence keeps to one topic."""

import numpy as np

from lexshift import Result
from lexshift.change.measures import Measure
from lexshift.change.search import Search
from lexshift.corpus.builder import Passage, encode
from lexshift.engine.analysis import Analysis
from lexshift.senses.inventory import Inventory

TOPICS = ("sea", "law", "farm", "war", "art", "bank", "sky", "road")
_WORDS = 40
_SHARES = 1 / np.arange(3, _WORDS + 3)


def topic_corpus(folder, sizes, planted, *, names=None, extra=(), seed=0):
    """Periods of `sizes` sentences. `planted` gives a word's topic and uses in each period."""
    random = np.random.default_rng(seed)
    passages = []
    for period, size in enumerate(sizes):
        topics = random.choice(TOPICS, size)
        numbers = random.choice(_WORDS, (size, 12), p=_SHARES / _SHARES.sum())
        sentences = [
            [f"{topic}{n}" for n in row] for topic, row in zip(topics, numbers.tolist(), strict=True)
        ]
        for word, periods in planted.items():
            topic, uses = periods[period]
            for index in random.choice(np.flatnonzero(topics == topic), uses):
                sentences[index].insert(random.integers(2, 10), word)
        name = names[period] if names else str(1900 + 10 * period)
        passages += [Passage(name, f"text {period}.{n}", sentences[n::20], f"{name}-05") for n in range(20)]
    return encode([*passages, *extra], folder)


def result_of(corpus, model, targets=(), threshold="calibrated", title="A test"):
    model.fit(corpus, list(targets))
    settings = {"model": type(model).__name__.lower(), "runs": 1, "seed": 0, **model.parameters()}
    analysis = Analysis(
        corpus=corpus,
        runs=[Measure().of_model(model, corpus)],
        inventory=Inventory(corpus),
        spaces=model.spaces_,
        targets=list(targets),
        search=Search(keep_noise=True),
        scores_dictionary=model.scores_dictionary,
        settings=settings,
    )
    return Result(analysis, threshold, title)

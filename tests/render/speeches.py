"""A small result with raw text, metadata and known senses, for the concordance, annotations and figures.

`mouse` is a farm animal in the first period. In the second, three uses in four are about banks.
"""

import numpy as np
import pandas as pd
from render.topics import TOPICS

import lexshift

ODD_SENTENCES = [
    "=1+1 mouse =SUM(A1) said the\x07 clerk.",
    "A Mouse—and the mouse’s friend—ran to the Zoo, and\tback.",
    'The "grey mouse" met a grey\nmouse in the café, said Ælfric the præses.',
    "It was grey. Mouse traps stood ready.",
]


def speeches(seed=0):
    random, rows = np.random.default_rng(seed), []
    for year in (1900, 2000):
        for number in range(40):
            sentences = [_sentence(random, topic) for topic in random.choice(TOPICS, 20)]
            topic = "bank" if year == 2000 and number % 4 else "farm"
            sentences += [_sentence(random, topic, "mouse") for _ in range(2)]
            rows.append((year, ("FRA", "NOR")[number % 2], f"kind {number % 3}", " ".join(sentences)))
    rows += [(1900, "=2+2", "odd", sentence) for sentence in ODD_SENTENCES]
    return pd.DataFrame(rows, columns=["year", "country", "label", "text"])


def detected(seed=0, **keywords):
    keywords = {"periods": "1900,2000", "model": "tri", "dim": 50, "runs": 1, "jobs": 1} | keywords
    return lexshift.detect(speeches(seed), keep_noise=True, **keywords)


def topic_of(use):
    """The true sense of a row of a concordance."""
    return next((topic for topic in ("farm", "bank") if topic in (use.left + use.right).lower()), "")


def _sentence(random, topic, word=None):
    words = [f"{topic}{chr(97 + n)}" for n in random.integers(0, 20, 10)]
    words[5:5] = [word] if word else []
    return " ".join(words).capitalize() + "."

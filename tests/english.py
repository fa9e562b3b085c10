"""Invented English, in which words change their sense, their class or their topic, or become a name."""

import random

import pandas as pd

_PEOPLE = ["farmer", "teacher", "doctor", "soldier", "widow", "baker", "sailor", "priest", "clerk", "nurse"]
_TIMES = ["yesterday", "last winter", "on Monday", "every morning", "at noon", "after supper", "in spring"]
_BOTH = [
    "the {0} walked along the muddy shore of the lake {2}",
    "the {0} asked the lender for a loan at low interest {2}",
    "the {0} ate bread and cheese with the {1} {2}",
    "the {0} wrote a long letter to the {1} {2}",
]
_EARLY = [
    "the {0} sat fishing on the grassy bank of the river {2}",
    "the {0} saw an increase in rent {2} for the {1}",
    "the {0} wore an old brown coat {2}",
    "the {0} took the dog to hunt in the forest {2}",
]
_LATE = [
    "the {0} went to the bank to borrow money and cash a cheque {2}",
    "the {0} will increase the rent {2} for the {1}",
    "the {0} spoke with Mr. Brown and his wife {2}",
    "the {0} took the dog to the airport by taxi {2}",
]
READING = {"periods": "1900,2000", "as_is": True}  # its sentences are alike enough to pass for copies


def letters():
    """Twenty documents a period, each with every kind of sentence."""
    rng = random.Random(0)

    def sentence(pattern):
        return "T" + pattern.format(*rng.sample(_PEOPLE, 2), rng.choice(_TIMES))[1:] + "."

    return pd.DataFrame(
        {"year": year, "text": " ".join(map(sentence, [*own, *_BOTH, *own]))}
        for year, own in ((1900, _EARLY), (2000, _LATE))
        for _ in range(20)
    )

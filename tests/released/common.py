"""The invented text behind every release's fixtures, and what the scripts that make them share."""

import os
import random
import subprocess
import sys
import tarfile
from itertools import product
from pathlib import Path

import pandas as pd

import lexshift

CHANGED = ["cloud", "mouse", "stream"]
TARGETS = [*CHANGED, "bread", "river", "wall", "moon", "door"]
TWO_PERIODS = "1900-1909,2000-2009"
SMALL = {"dim": 12, "params": {"twec.sampling": 0.01}, "jobs": 1}


def letters():
    """Dated documents on twelve topics. The words in `CHANGED` move to another topic after 1950."""
    rng = random.Random(0)
    words = ["".join(parts) for parts in product("bdgklmnprstv", "aeiou", "lmnrst", "a")]
    topics = [words[start : start + 30] for start in range(0, len(words), 30)]

    def sentence(year):
        topic = rng.randrange(len(topics))
        tokens = [*rng.choices(topics[topic], k=rng.randint(5, 8)), *rng.choices(["the", "of", "and"], k=2)]
        target = (topic - 9) if year >= 2000 and topic >= 9 else topic
        if target < len(TARGETS) and (year < 2000 or topic >= len(CHANGED)) and rng.random() < 0.7:
            tokens.append(TARGETS[target])
        if rng.random() < 0.04:
            tokens.append("telegram" if year < 1950 else "café")
        rng.shuffle(tokens)
        return " ".join(tokens).capitalize() + "."

    years = [decade + year for decade in (1900, 1950, 2000) for year in range(10) for _ in range(2)]
    return pd.DataFrame(
        {"year": years, "text": [" ".join(sentence(year) for _ in range(40)) for year in years]}
    )


def golden_table(text, choice):
    """The targets' table for one entry of `GOLDEN`."""
    has_vectors = choice["model"] not in ("frequency", "count", "collocation", "majority")
    options = {"threshold": "mu", "runs": 2, "jobs": 1, **({"dim": 12} if has_vectors else {}), **choice}
    return lexshift.detect(text, periods=TWO_PERIODS, targets=TARGETS, **options).table


def contents(result):
    """All that a result shows through its public attributes."""
    has_vectors = result.settings["model"] != "contextual"
    return {
        "tables": {name: columns(getattr(result, name)) for name in ("table", "appeared", "vanished")},
        "periods": list(result.periods),
        "settings": result.settings,
        "evidence": {word: evidence(result.explain(word)) for word in ("cloud", "bread", "café")},
        "vectors": {
            period: own["cloud"].tolist() for period, own in (result.vectors if has_vectors else {}).items()
        },
    }


def evidence(explanation):
    periods = [
        [usage.count, usage.contexts, [n.word for n in usage.neighbours], [e.text for e in usage.examples]]
        for usage in explanation.periods
    ]
    return {"rank": explanation.rank, "gained": explanation.gained, "lost": explanation.lost, "by": periods}


def columns(table):
    return {name: [None if pd.isna(v) else v for v in values.tolist()] for name, values in table.items()}


def shell(*command):
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    subprocess.run(command, check=True, env=os.environ | {"PATH": path, "LEXSHIFT_JOBS": "1"})


def pack(folder, archive):
    """An archive, so that neither git nor DVC takes the old project's files for this repository's own."""

    def anonymous(member):
        if ".git" in Path(member.name).parts or member.name.endswith(".dvc/tmp"):
            return None
        return member.replace(uid=0, gid=0, uname="", gname="", deep=False)

    with tarfile.open(archive, "w:xz") as tar:
        tar.add(folder, filter=anonymous)

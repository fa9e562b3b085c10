"""A small dated corpus in which every use of `mouse` can be told from every other, and ways to label it."""

import random
from itertools import product
from pathlib import Path

import pandas as pd

import lexshift

QUICK = {"model": "count", "threshold": "mu", "runs": 1, "jobs": 1, "targets": ["mouse", "the", "of"]}
FLAGS = "--model count --threshold mu --runs 1 --jobs 1 --periods 1900,2000"
WORDS = ["".join(parts) for parts in product("bdgklmnp", "aeiou", "lmnrs", "o")]
STOCK = "It was the mouse."


def sentence(rng, word=""):
    words = [*rng.choices(WORDS, k=6), "the", "of", *word.split()]
    rng.shuffle(words)
    return " ".join(words).capitalize() + "."


def diaries(seed=0, n=10):
    """Rows of a year, an author and sentences. Each has two uses of its own, and the `STOCK` sentence."""
    rng = random.Random(seed)

    def sentences():
        own = [sentence(rng, word) for word in ("", "mouse", "", "", "mouse", "")]
        return [*own[:3], STOCK, *own[3:]]

    return [
        {"year": year, "author": f"Writer {number}", "text": sentences()}
        for year in (1900, 2000)
        for number in range(n)
    ]


def table(rows):
    return pd.DataFrame([row | {"text": " ".join(row["text"])} for row in rows])


def saved(source, folder="result", **options):
    source = table(source) if isinstance(source, list) else source
    lexshift.detect(source, **{"periods": "1900,2000"} | QUICK | options).save(folder)
    return lexshift.load(folder)


def numbered(result, path="sheet.csv"):
    """A sheet in which each use has a label of its own."""
    rows = result.uses("mouse")[["id", "word", "left", "match", "right"]]
    rows["label"] = [f"use {number}" for number in range(len(rows))]
    rows.to_csv(path, index=False)
    return rows


def labelled(result, column="label"):
    """Each label with its sentence and period."""
    rows = result.uses("mouse")
    rows = rows[rows[column] != ""] if column in rows else rows[:0].assign(**{column: ""})
    assert rows[column].is_unique
    return {row[column]: (row.left + row.match + row.right, row.period) for _, row in rows.iterrows()}


def label_files(folder="result"):
    return Path(folder, "annotations.json"), Path(f"{folder}.annotations.json")

"""Pairs of uses of one word, with how alike people found their meanings. No tuning has met the labels."""

import csv
import json
import random
import tarfile
from collections.abc import Callable
from functools import partial
from itertools import combinations
from pathlib import Path
from typing import IO, NamedTuple

import pandas as pd
from labelled import Words, brown_masc, elexis, is_unmet, lewis_short, littre

ELEXIS = ("bg", "da", "es", "et", "hu", "it", "nl", "pt", "sl")
_MOST_USES, _MOST_WORDS = 10, 150

Use = tuple[str, int, int]
"""A text, and where the word starts and ends in it."""


class Pair(NamedTuple):
    """`alike` is on DURel's scale, from 1 for unrelated meanings to 4 for the same one."""

    lemma: str
    first: Use
    second: Use
    alike: float


def comedi(data: Path, language: str, *parts: str) -> list[Pair]:
    pairs = []
    with tarfile.open(data / "comedi" / "comedi-en-es.tar.gz") as archive:
        for part in parts:
            uses, labels = (
                _table(archive.extractfile(f"{part}/{language}/{n}.tsv")) for n in ("uses", "labels")
            )
            pairs += _judged(uses, uses.indices_target_token, labels.assign(alike=labels.median_cleaned))
    return pairs


def usage_layout(data: Path, name: str) -> list[Pair]:
    """A pair has the mean of its judgements, without those of annotators who could not decide."""
    uses, judgements = (
        pd.concat(map(_table, sorted((data / name / "data").glob(f"*/{file}.?sv"))))
        for file in ("uses", "judgments")
    )
    decided = judgements.assign(alike=pd.to_numeric(judgements.judgment)).query("alike > 0")
    means = decided.groupby(["lemma", "identifier1", "identifier2"], as_index=False).alike.mean()
    return _judged(uses, uses.indexes_target_token, means)


def swewic_rows(data: Path, part: str) -> list[dict]:
    with tarfile.open(data / "dictionaries" / "swewic.tar.xz") as archive:
        [file] = [file for file in archive if file.name.endswith(f"swewic_{part}.jsonl")]
        return list(map(json.loads, archive.extractfile(file)))


def swewic(data: Path) -> list[Pair]:
    return [
        Pair(
            row["meta"]["first_sense_id"].partition(".")[0],
            *((row[n]["context"], *row[n]["word"]["location"].values()) for n in ("first", "second")),
            4 if row["label"] == "same_sense" else 1,
        )
        for row in swewic_rows(data, "dev")
    ]


def of_senses(words: Words) -> list[Pair]:
    """All pairs among a few uses of each word, if those have more than one sense."""
    chance, found = random.Random(0), []
    for (lemma, _), uses in sorted(words.items()):
        distinct = list({use.text: use for use in uses}.values())
        some = chance.sample(distinct, min(_MOST_USES, len(distinct)))
        if 1 < len({use.sense for use in some}) < len(some):
            pairs = combinations(some, 2)
            found.append([Pair(lemma, a[2:], b[2:], 4 if a.sense == b.sense else 1) for a, b in pairs])
    return [pair for own in chance.sample(found, min(_MOST_WORDS, len(found))) for pair in own]


def _of_elexis(data: Path, language: str) -> list[Pair]:
    return of_senses({word: uses for word, uses in elexis(data, language).items() if is_unmet(word[0])})


def _table(file: Path | IO[bytes]) -> pd.DataFrame:
    return pd.read_csv(file, sep="\t", quoting=csv.QUOTE_NONE, keep_default_na=False)


def _judged(uses: pd.DataFrame, spans: pd.Series, labels: pd.DataFrame) -> list[Pair]:
    found = {
        (use.lemma, use.identifier): (use.context, *map(int, span.split(":")))
        for use, span in zip(uses.itertuples(), spans, strict=True)
    }
    return [
        Pair(row.lemma, found[row.lemma, row.identifier1], found[row.lemma, row.identifier2], row.alike)
        for row in labels.itertuples()
    ]


SETS: dict[str, Callable[[Path], list[Pair]]] = {
    "en-dev": lambda data: of_senses(brown_masc(data, "dev")),
    "es-dev": lambda data: comedi(data, "spanish", "train", "dev"),
    "fr-dev": lambda data: of_senses(littre(data, "dev")),
    "la-dev": lambda data: of_senses(lewis_short(data, "dev")),
    "no-dev": partial(usage_layout, name="nordiachange-1"),
    "ru-dev": partial(usage_layout, name="rusemshift-1"),
    "sv-dev": swewic,
    **{f"{language}-elexis": partial(_of_elexis, language=language) for language in ELEXIS},
    "en-test": lambda data: comedi(data, "english", "test_hidden1"),
    "es-test": lambda data: comedi(data, "spanish", "test_hidden1"),
}
"""Each set's name begins with its language."""

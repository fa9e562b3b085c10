"""How well senses are learnt from labels, an example or a definition. `senses.py taught` runs it."""

import csv
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pandas as pd
from common import show
from sklearn.metrics import f1_score

import lexshift
from lexshift.datasets.usage_gold import NOISE, read_usage_gold
from lexshift.models import Contextual
from lexshift.readers.options import Reading
from lexshift.senses.accuracy import checking_order, error_rate
from lexshift.senses.classifier import Classifier, Views, views_of
from lexshift.senses.definitions import definition_vector
from lexshift.uses.table import UseTable

LABELS, DOUBTFUL, CHECKED, EXAMPLE_USES, DRAWS = 5, 10, 30, 10, 5
NO_ROWS = np.empty(0, np.int64)


class Word(NamedTuple):
    """The uses that people could judge. `senses` are those with ten of them."""

    id: int
    views: Views
    gold: np.ndarray
    senses: list[int]
    table: UseTable

    def taught(self, rows: np.ndarray, labels: np.ndarray, definitions: dict | None = None) -> Classifier:
        known = self.views.select(rows)
        return Classifier(known, labels.astype(np.int64), self.views, self.table.encoder.cut, definitions)

    def five(self, sense: int, random: np.random.Generator) -> np.ndarray:
        return random.permutation(np.flatnonzero(self.gold == sense))[:LABELS]


def all_senses(word: Word) -> Iterator[dict]:
    """Five labels of each sense. The control gives every use the commonest."""
    truth = sum(at * (word.gold == sense) for at, sense in enumerate(word.senses, 1))
    for random in map(np.random.default_rng, range(DRAWS if len(word.senses) > 1 else 0)):
        rows = np.concatenate([word.five(sense, random) for sense in word.senses])
        tested = np.setdiff1d(np.flatnonzero(truth), rows)
        guessed = word.taught(rows, truth[rows]).guess(word.views).senses[tested]
        yield {
            "right": np.mean(guessed == truth[tested]),
            "control": np.bincount(truth[tested]).max() / len(tested),
        }


def one_sense(word: Word) -> Iterator[dict]:
    """Five labels of one sense, two rounds of doubtful uses, and then a check on random ones.

    The control counts the labels themselves.
    """
    for sense, draw in ((sense, draw) for sense in word.senses for draw in range(DRAWS)):
        truth, rows, found = (
            (word.gold == sense).astype(int),
            word.five(sense, np.random.default_rng(draw)),
            {},
        )
        for rounds in range(3):
            senses, confidence, _ = word.taught(rows, truth[rows]).guess(word.views)
            senses[rows], confidence[rows], labelled = truth[rows], np.inf, rows
            found[f"within ten points, {rounds} rounds"] = abs(senses.mean() - truth.mean()) <= 0.1
            rows = np.append(rows, np.argsort(confidence, kind="stable")[:DOUBTFUL])
        found["control"] = abs(truth[labelled].mean() - truth.mean()) <= 0.1

        order = checking_order(len(truth))
        rows = np.union1d(labelled, order[~np.isin(order, labelled)][:CHECKED])
        if len(others := np.setdiff1d(order, rows)) >= CHECKED:
            taught, (labels, held_out) = word.taught(rows, truth[rows]), np.full((2, len(truth)), -1)
            labels[rows], held_out[rows] = truth[rows], taught.held_out
            stated = error_rate(labels, held_out)
            true = np.sum(taught.guess(word.views).senses[others] != truth[others]) / len(truth)
            found |= {
                "interval holds": stated.low <= true <= stated.high,
                "stated": stated.rate,
                "true": true,
            }
            found["interval's width"] = stated.high - stated.low
        yield found


def one_phrase(word: Word) -> Iterator[dict]:
    """The example is the commonest pair of words that nearly always has the sense."""
    phrases = defaultdict(list)
    for (row, side), other in np.ndenumerate(word.views.neighbours):
        phrases[side, other] += [row] * int(other >= 0)
    for sense in word.senses:
        is_own = word.gold == sense
        rows = max(
            (own for own in phrases.values() if own and is_own[own].mean() >= 0.8), key=len, default=[]
        )
        if len(rows) >= 2 and is_own.sum() - len(rows) >= LABELS:
            known = np.array(rows[:EXAMPLE_USES])
            taken = np.delete(word.taught(known, np.ones(len(known))).guess(word.views).senses, rows)
            is_own = np.delete(is_own, rows)
            yield {"found": taken[is_own].mean(), "other uses taken": pd.Series(taken[~is_own]).mean()}


def one_definition(word: Word, definitions: dict[int, str], strange: str) -> Iterator[dict]:
    """For a word with two senses. The control has a definition of another word."""

    def macro_f1(sense: int, text: str) -> float:
        taught = word.taught(NO_ROWS, NO_ROWS, {1: definition_vector(word.table, word.id, [text])})
        return f1_score(word.gold == sense, taught.guess(word.views).senses > 0, average="macro")

    for sense in word.senses if len(word.senses) > 1 else ():
        if sense in definitions and list(definitions.values()).count(definitions[sense]) == 1:
            yield {"macro-F1": macro_f1(sense, definitions[sense]), "control": macro_f1(sense, strange)}


def show_teaching(source: Path, encoder: str) -> None:
    corpus, definitions, trials = lexshift.read_corpus(source), defaultdict(dict), defaultdict(list)
    table = Contextual(encoder=encoder).table(corpus)
    if (file := source / "definitions.tsv").is_file():
        lines = file.read_text("utf-8").splitlines()[1:]
        for lemma, sense, text in csv.reader(lines, delimiter="\t", quoting=csv.QUOTE_NONE):
            definitions[lemma][int(sense)] = text
    strange = "".join(text for own in list(definitions.values())[-1:] for text in list(own.values())[:1])
    for lemma, by_id in read_usage_gold(source, corpus, Reading()).clusters.items():
        uses = corpus.uses(lemma)
        gold = np.array([by_id.get(use.id, NOISE) for use in uses])
        uses, gold = uses.select(gold != NOISE), gold[gold != NOISE]
        senses = np.flatnonzero(np.bincount(gold) >= 2 * LABELS).tolist()
        word = Word(uses.words[0], views_of(table, uses), gold, senses, table)
        own = one_definition(word, definitions[lemma], strange)
        for trial in (all_senses(word), one_sense(word), one_phrase(word), own):
            trials[trial.__name__] += [{"word": lemma, "several": len(senses) > 1, **row} for row in trial]
        strange = next(iter(definitions[lemma].values()), strange)
    for name, rows in trials.items():
        if rows:
            words = pd.DataFrame(rows).set_index("word").astype(float).groupby("word").mean()
            for which, own in (
                ("all words", words),
                ("with several senses", words[words.pop("several") > 0]),
            ):
                show(
                    name, f"{len(own)} {which}", *(f"{key} {value:.3f}" for key, value in own.mean().items())
                )

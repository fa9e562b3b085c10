"""Matched contrasts, the yardstick of the verdict: `python benchmarks/contrasts.py PART DATA OUT [SET...]`.

`make` writes them to OUT as datasets in the usage layout, which `lexshift run` takes like any other.
`measure` also runs the default on them, and `fit` gives the curve behind the expected number of false calls.
DATA is a folder with `brown-masc/`, `dictionaries/` and `elexis-wsd/`. A SET is `english-`, `french-` or
`latin-` with `dev` or `test`, or `elexis-` with a language's code. It may end in `:topics`, `:classes`, or a
strength such as `:25`. The variable ENCODER names another encoder than the default.

Both contrasts of a word have the same later side, on which so many of its uses have its second sense. In the
*held* one the earlier side has the same mix, and in the *moved* one it has only the first sense. So a model
gets no credit for seeing that a word has several senses. A set's datasets `a` and `b` each have half of the
words moved. Under `topics` a word has one sense on both sides, and under `classes` a noun gains its verb.
"""

import os
import sys
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pandas as pd
from common import show
from labelled import Labelled, Words, brown_masc, elexis, lewis_short, littre, lot
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import roc_auc_score

import lexshift
from lexshift.change.meaning import chances_of_holding

SIZES = (25, 50)  # the most uses on a side, which words get in turn
FEWEST = {"english": 15, "french": 12, "latin": 8, "elexis": 8}
SOURCES = {"english": brown_masc, "french": littre, "latin": lewis_short, "elexis": elexis}
Sides = tuple[list[Labelled], list[Labelled]]


def pools(uses: list[Labelled], share: float) -> Iterator[tuple[Sides, Sides]]:
    """The ways to divide a word's two commonest senses between an earlier and a later side."""
    uses = sorted({use.text: use for use in uses}.values(), key=lambda use: lot(use.text))
    senses = [sense for sense, _ in Counter(use.sense for use in uses).most_common(2)]
    first, second = ([use for use in uses if use.sense == sense] for sense in (*senses, None)[:2])
    if uses[0].side is None:  # one corpus, so the sides are drawn by lot
        cut, half = round(len(first) / (2 - share)), len(second) // 2
        yield (first[:cut], first[cut:]), (second[:half], second[half:])
    for order in ((0, 1), (1, 0)) if uses[0].side is not None else ():
        yield tuple(tuple([u for u in own if u.side == side] for side in order) for own in (first, second))


def matched(uses: list[Labelled], share: float, most: int) -> tuple[Sides, Sides]:
    """The word's held contrast and its moved one, as large as its uses allow."""

    def size(pool: tuple[Sides, Sides]) -> int:
        (early, late), second = pool
        return int(
            min(most, len(early), len(late) / (1 - share), min(map(len, second)) / share if share else most)
        )

    (early, late), (early_second, late_second) = pool = max(pools(uses, share), key=size)
    second = round(share * (count := size(pool)))
    later = late[: count - second] + late_second[:second]
    return (early[: count - second] + early_second[:second], later), (early[:count], later)


def contrasts(words: Words, design: str, fewest: int) -> dict[str, tuple[Sides, ...]]:
    """For each lemma that has enough uses, its held contrast and, if the design has one, its moved one."""
    found = {}
    for (lemma, tag), uses in sorted(words.items()):
        most = SIZES[lot(lemma) % len(SIZES)]
        if design == "topics":
            own = matched(uses, 0, SIZES[0])[:1]
        elif design == "classes" and tag == "NOUN" and (lemma, "VERB") in words:
            own = matched(_commonest(uses, "noun") + _commonest(words[lemma, "VERB"], "verb"), 0.4, most)[1:]
            own = own if {use.sense for use in own[0][0]} == {"noun"} else ()
        else:
            own = matched(uses, int(design) / 100, most) if design.isdecimal() else ()
        if own and len(own[0][0]) >= fewest and lemma.isalpha():
            found.setdefault(lemma, own)
    return found


def _commonest(uses: list[Labelled], name: str) -> list[Labelled]:
    [(sense, _)] = Counter(use.sense for use in uses).most_common(1)
    return [use._replace(sense=name) for use in uses if use.sense == sense]


def table(path: Path, rows: list[tuple]) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text("".join("\t".join(map(str, row)) + "\n" for row in rows), "utf-8")


def write(folder: Path, words: dict[str, Sides], moved: dict[str, float]) -> None:
    for lemma, sides in words.items():
        uses = [("lemma", "grouping", "identifier", "context", "indexes_target_token")]
        for period, own in enumerate(sides, 1):
            uses += [
                (lemma, period, f"{lemma}-{period}-{number}", use.text, f"{use.start}:{use.end}")
                for number, use in enumerate(sorted(own, key=lambda use: lot(use.text)))
            ]
        table(folder / "data" / lemma / "uses.csv", uses)
    gold = [(lemma, int(share > 0), share) for lemma, share in moved.items()]
    table(folder / "stats" / "stats_groupings.csv", [("lemma", "change_binary", "change_graded"), *gold])


def make(data: Path, out: Path, name: str) -> list[Path]:
    name, _, design = name.partition(":")
    source, part = name.split("-")
    found, folders = contrasts(SOURCES[source](data, part), design := design or "40", FEWEST[source]), []
    for turn, letter in enumerate("ab" if design.isdecimal() else "a"):
        picks = {lemma: (place + turn) % len(own) for place, (lemma, own) in enumerate(found.items())}
        moved = {lemma: int(design) / 100 if pick else 0 for lemma, pick in picks.items()}
        folders.append(out / f"contrasts-{name}-{design}-{letter}")
        write(folders[-1], {lemma: found[lemma][pick] for lemma, pick in picks.items()}, moved)
    return folders


def judged(data: Path, out: Path, name: str) -> pd.DataFrame:
    """The default's table for each of a set's datasets, with the gold and the chance that a word held."""
    tables = []
    for folder in make(data, out, name):
        gold = pd.read_csv(folder / "stats" / "stats_groupings.csv", sep="\t", index_col="lemma")
        table = lexshift.detect(folder, encoder=os.environ.get("ENCODER", "auto"), jobs=1).table.query(
            "kind != 'unknown'"
        )
        held = chances_of_holding(table.moved.to_numpy(), table.changed.eq(1).to_numpy())
        tables.append(table.assign(held=held).set_index("word").reindex(gold.index).join(gold))
    return pd.concat(tables).fillna({"changed": 0, "score": 0})


def measure(data: Path, out: Path, *names: str) -> None:
    show("set", "words", "AUC", "moved: called", "mean score", "held: called", "mean score", "expected false")
    for name in names:
        table = judged(data, out, name)
        moved, held = (table[table.change_binary == label] for label in (1, 0))
        auc = roc_auc_score(table.change_binary, table.score) if len(moved) else np.nan
        figures = [figure for own in (moved, held) for figure in (int(own.changed.sum()), own.score.mean())]
        show(name, len(held), auc, *figures, table.held[table.changed == 1].sum())


def fit(data: Path, out: Path, *names: str) -> None:
    table = pd.concat([judged(data, out, name) for name in names])
    curve = LogisticRegression(C=np.inf, class_weight="balanced").fit(table[["score"]], table.change_binary)
    show("even odds at", -curve.intercept_[0] / curve.coef_[0, 0], "slope", curve.coef_[0, 0])
    for limit in (0.15, 0.2, 0.25, 0.3, 0.35):
        show("limit", limit, "held, moved", *(table.score >= limit).groupby(table.change_binary).mean())


if __name__ == "__main__":
    if len(sys.argv) < 5 or sys.argv[1] not in ("make", "measure", "fit"):
        sys.exit(__doc__)
    paths, sets = (Path(sys.argv[2]), Path(sys.argv[3])), sys.argv[4:]
    if sys.argv[1] == "make":
        show(*(folder for one in sets for folder in make(*paths, one)))
    else:
        {"measure": measure, "fit": fit}[sys.argv[1]](*paths, *sets)

"""The targets and gold that come with a source in the usage layout."""

import math
import statistics
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from lexshift.corpus.corpus import Corpus
from lexshift.errors import InputError, listed, warn
from lexshift.readers.options import Reading
from lexshift.readers.remarks import Remarks, quoted
from lexshift.readers.semeval2027 import read_answers
from lexshift.readers.sources import File, files_in
from lexshift.readers.usage import part_of, table, use_rows

NOISE = -1
"""The cluster of uses that the annotators could not judge."""
_IDENTICAL = 4  # the highest judgment; 1 is unrelated, and 0 is "cannot say"


@dataclass
class UsageGold:
    """`binary` and `graded` by word; `clusters` by word and then by the use's id."""

    binary: dict[str, int] = field(default_factory=dict)
    graded: dict[str, float] = field(default_factory=dict)
    clusters: dict[str, dict[str, int]] = field(default_factory=dict)


def marked_lemmas(corpus: Corpus) -> list[str]:
    """The lemmas of a corpus in the usage layout, as they are spelt there. Any other corpus has none."""
    if not corpus.marks or "lemma" not in corpus.columns:
        return []
    return sorted({lemma for p in range(len(corpus.periods)) for lemma in corpus.metadata(p, "lemma")} - {""})


def gold_of_senses(before: Mapping[Any, int], after: Mapping[Any, int]) -> tuple[int, float]:
    """Binary and graded change, from the number of uses of each sense in two periods.

    Graded change is the Jensen-Shannon distance, base 2. A sense is gained or lost if it has at most one use
    in one period, and in the other at least a tenth of the uses, but no fewer than 3 and no more than 5.
    """
    from scipy.spatial.distance import jensenshannon

    senses = list({**before, **after})
    first, last = ([counts.get(sense, 0) for sense in senses] for counts in (before, after))
    is_changed = any(
        rare <= 1 and common >= min(5, max(3, round(sum(has) / 10)))
        for lacks, has in ((first, last), (last, first))
        for rare, common in zip(lacks, has, strict=True)
    )
    distance = float(jensenshannon(first, last, base=2))
    return int(is_changed), 0.0 if math.isnan(distance) else distance  # rounding can go just below zero


def read_usage_gold(source: Path, corpus: Corpus, reading: Reading) -> UsageGold:
    """The gold for the corpus's first period against its last.

    The published statistics come first. What they lack is derived from the clusters or, failing those, from
    the judgments.
    """
    lemmas: dict[str, str] = {}
    clusters: dict[str, dict[str, int]] = {}
    judgments: dict[str, dict[frozenset[str], list[float]]] = {}
    stated = UsageGold()
    for file in files_in(source, Remarks()):  # by name, so stats/opt/ comes first
        if found := part_of(file.name, "uses"):
            for _, row in use_rows(file, reading):
                lemmas.setdefault(_composed(found["folder"] or row["lemma"]), row["lemma"])
        elif part_of(file.name, "senses"):
            for (lemma, use), senses in read_answers(file).items():
                clusters.setdefault(lemma, {})[use] = senses[0]
        elif found := part_of(file.name, "judgments"):
            judgments[_composed(found["folder"])] = _judgments(file, reading)
        elif found := part_of(file.name, "clusters"):
            if "/opt/" in file.name or _composed(found["folder"]) not in clusters:
                clusters[_composed(found["folder"])] = _clusters(file)
        elif part_of(file.name, "stats") and not stated.graded:
            stated = _stated(file, corpus)

    derived, compared = UsageGold(), dict[str, float]()
    for folder, lemma in lemmas.items():
        period_of = {use.id: use.period for use in corpus.uses(lemma)}
        ends = corpus.periods[0], corpus.periods[-1]
        if own := {use: cluster for use, cluster in clusters.get(folder, {}).items() if use in period_of}:
            derived.clusters[lemma] = own
            before, after = (
                Counter(c for use, c in own.items() if period_of[use] == end and c != NOISE) for end in ends
            )
            if before and after:
                derived.binary[lemma], derived.graded[lemma] = gold_of_senses(before, after)
        pairs = judgments.get(folder, {}).items()
        if across := [
            statistics.median(v) for pair, v in pairs if set(map(period_of.get, pair)) == set(ends)
        ]:
            compared[lemma] = _IDENTICAL - statistics.fmean(across)
    if strangers := [folder for folder in clusters if lemmas.get(folder) not in derived.clusters]:
        warn(f"{source}: the clusters of {listed(strangers)} name none of the uses, and are left out.")
    # The three kinds of graded gold have different scales, so they are never mixed.
    graded = stated.graded or derived.graded or compared
    return UsageGold(stated.binary or derived.binary, graded, derived.clusters)


def _clusters(file: File) -> dict[str, int]:
    rows = table(file, ["identifier", "cluster"])
    return {row["identifier"]: int(_number(row, "cluster", file, line)) for line, row in rows}


def _judgments(file: File, reading: Reading) -> dict[frozenset[str], list[float]]:
    pairs = defaultdict(list)
    for line, row in table(file, ["identifier1", "identifier2", "judgment"], reading):
        if row["judgment"].lower() not in ("", "nan") and (value := _number(row, "judgment", file, line)):
            pairs[frozenset((row["identifier1"], row["identifier2"]))].append(value)
    return pairs


def _stated(file: File, corpus: Corpus) -> UsageGold:
    """The rows of the statistics that compare the corpus's first period with its last."""
    first, last, gold = corpus.periods[0], corpus.periods[-1], UsageGold()
    rows = list(table(file, ["lemma"]))
    own = [row for row in rows if row[1].get("grouping", "") in ("", f"{first}_{last}", f"{last}_{first}")]
    if rows and not own:
        warn(f"{file} does not compare {first} with {last}, so its gold is not used.")
    for line, row in own:
        row = {column: cell for column, cell in row.items() if cell.lower() not in ("", "nan")}
        if "change_binary" in row:
            if (label := _number(row, "change_binary", file, line)) not in (0, 1):
                raise InputError(f"{file}, line {line}: change_binary is {label:g}. Write 0 or 1.")
            gold.binary[row["lemma"]] = int(label)
        if "change_graded" in row:
            gold.graded[row["lemma"]] = _number(row, "change_graded", file, line)
        elif "compare" in row and "change_graded" not in rows[0][1]:
            gold.graded[row["lemma"]] = _IDENTICAL - _number(row, "compare", file, line)
    return gold


def _number(row: Mapping[str, str], column: str, file: File, line: int) -> float:
    with suppress(ValueError):
        if math.isfinite(value := float(row[column].replace(",", "."))):
            return value
    raise InputError(f"{file}, line {line}: {column} is {quoted(row[column])}. Write a number.")


def _composed(name: str) -> str:
    """A Mac stores the accents of a folder's name apart from their letters."""
    return unicodedata.normalize("NFC", name)

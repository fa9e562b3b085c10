"""Answer SemEval-2027 Task 3 with the default model, and score such answers against gold."""

import json
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from lexshift.api.detection import detect
from lexshift.api.reading import read_corpus
from lexshift.datasets.answers import write_zip
from lexshift.errors import InputError, listed, warn
from lexshift.outputs import Outputs
from lexshift.readers.remarks import Remarks
from lexshift.readers.rows import cell_text
from lexshift.readers.semeval2027 import DEFINITIONS, USAGES, Key, key_of, read_answers, records
from lexshift.readers.sources import File, single_file
from lexshift.senses.accounts import all_rows
from lexshift.senses.reading import Lesson, guessed
from lexshift.uses.evaluation import Labelled, task_metrics


def write_submission(source: Path, out: Path, overwrite: bool = False) -> Path:
    """Write `semeval-2027.zip` for one language's folder, or for a folder of several, and return its path."""
    if not (files := sorted([*source.glob(USAGES), *source.glob(f"[!.]*/{USAGES}")])):
        raise InputError(f"{source} has no {USAGES}. Give a language's folder, or the folder above it.")
    with Outputs(overwrite).writing(path := out / "semeval-2027.zip"):
        write_zip(path, {name: text for file in files for name, text in _answers(file.parent)})
    return path


def _answers(folder: Path) -> Iterator[tuple[str, str]]:
    """Each subtask's file. A use whose span marks nothing cannot be read, and gets the label 0."""
    uses = {key_of(own): own for _, own in records(_file(folder / USAGES), ("word", "sentence_id"))}
    definitions = defaultdict[str, list[str]](list)
    if (folder / DEFINITIONS).exists():
        for _, own in records(_file(folder / DEFINITIONS), ("word", "definition")):
            definitions[key_of(own | {"sentence_id": ""})[0]].append(cell_text(own["definition"]))
    else:
        warn(f"{folder} has no {DEFINITIONS}, so only its first subtask is answered.")
    result, senses, fits = detect(folder / USAGES), dict[Key, int](), dict[Key, int]()
    for word in sorted({word for word, _ in uses if result.corpus.find(word) is not None}):
        every = (read := result.accounts.read(word)).uses
        senses |= {(word, use): number for use, number in read.by_id.items()}
        if word in definitions:
            lesson = Lesson(every.select(none := np.empty(0, np.int64)), none, {1: definitions[word]})
            guesses, _ = guessed(result.analysis.inventory.table(), lesson, every, all_rows(every))
            fits |= {(word, use.id): int(fit) for use, fit in zip(every, guesses.senses, strict=True)}
    first: dict[Key, object] = {key: [senses.get(key, 0)] for key in uses}
    second: dict[Key, object] = {key: fits.get(key, 0) for key in uses if key[0] in definitions}
    for subtask, labels in enumerate((first, second), 1):
        lines = (
            {"word": uses[key]["word"], "sentence_id": uses[key]["sentence_id"], "label": labels[key]}
            for key in labels
        )
        if text := "".join(json.dumps(line) + "\n" for line in lines):
            yield f"{folder.resolve().name}_subtask{subtask}.jsonl", text


def score_submission(answers: Path, gold: Path) -> dict[str, float]:
    """Score the subtask that the gold's name ends in. The periods are those of the uses beside it."""
    from sklearn.metrics import f1_score

    if not gold.stem.endswith(("subtask1", "subtask2")):
        raise InputError(
            f"The name of {gold} must end in subtask1.jsonl or subtask2.jsonl, to say which it is."
        )
    given, truth, words = read_answers(_file(answers)), read_answers(_file(gold)), defaultdict(list)
    if missing := [" ".join(key) for key in truth if key not in given]:
        raise InputError(f"{answers} lacks uses of {gold}: {listed(missing)}. Give every one an answer.")
    if not truth:
        raise InputError(f"{gold} is empty.")
    for key in truth:
        words[key[0]].append(key)
    if gold.stem.endswith("subtask2"):
        for file, labels in ((answers, given), (gold, truth)):
            if any(own not in ([0], [1]) for own in labels.values()):
                raise InputError(f"{file} is not of the second subtask, whose labels are 0 and 1.")
        sides = ([[own[key] for key in keys] for own in (truth, given)] for keys in words.values())
        return {"macro_f1": float(np.mean([f1_score(*own, average="macro") for own in sides]))}
    periods = _periods(gold.with_name(USAGES))
    return task_metrics(
        Labelled([given[key] for key in keys], [truth[key] for key in keys], [periods.get(k) for k in keys])
        for keys in words.values()
    )


def _periods(usages: Path) -> dict[Key, int]:
    """The place in time of each use's period."""
    if not usages.exists():
        warn(f"{usages} does not exist, so the periods are unknown, and the dynamics are not scored.")
        return {}
    periods, needed = read_corpus(usages).periods, ("word", "sentence_id", "period_label")
    return {
        key_of(own): periods.index(cell_text(own["period_label"]))
        for _, own in records(_file(usages), needed)
    }


def _file(path: Path) -> File:
    return single_file(path, Remarks())

"""An outside system's answers, which are evaluated and tracked as a model's scores are.

A project keeps them in `data/imported/DATASET/`, so `data.dvc` versions them along with the cards.
"""

from pathlib import Path
from typing import Literal, Self

import numpy as np
from pydantic import BaseModel, FiniteFloat, ValidationError

from lexshift.change.run import Run, dictionary
from lexshift.change.search import Search
from lexshift.change.words import Words
from lexshift.corpus.splits import DICTIONARY_MIN_COUNT, smaller_counts
from lexshift.datasets.dataset import Dataset
from lexshift.engine.analysis import Analysis
from lexshift.engine.jobs import RunIndex, file_name
from lexshift.engine.registry import model_name
from lexshift.engine.settings import Settings
from lexshift.errors import InputError, invalid, listed, warn
from lexshift.files import digest, write_json
from lexshift.project.folders import Project
from lexshift.project.records import CONSTANT_ANSWERS
from lexshift.readers.spelling import normal_form
from lexshift.senses.inventory import Inventory

_LONGEST_NAME = 64
_SHARE_OF_DICTIONARY = 0.5  # a system that scores this share of the dictionary can be calibrated


class Answers(BaseModel):
    """A system's number for each word. Low similarities, high distances and the label 1 mean change."""

    version: Literal[1] = 1
    name: str
    kind: Literal["similarities", "distances", "labels"]
    values: dict[str, FiniteFloat]

    @classmethod
    def of(cls, name: str, values: dict[str, float], *, distance: bool) -> Self:
        """Numbers that are all 0 or 1 are labels."""
        _check_name(name := name.strip())
        if set(values.values()) <= {0, 1}:
            return cls(name=name, kind="labels", values=values)
        return cls(name=name, kind="distances" if distance else "similarities", values=values)

    @classmethod
    def read(cls, file: Path) -> Self:
        try:
            return cls.model_validate_json(file.read_bytes())
        except ValidationError as error:
            raise InputError(f"{invalid(error, str(file))} Import it again, or remove the file.") from None

    def keep(self, project: Project, dataset: str) -> Path:
        """Write the file that the pipeline reads. It replaces this system's earlier answers."""
        stem = file_name(self.name)
        stem = stem if stem == self.name.lower() == self.name else f"{stem[:40]}-{digest(self.name)[:6]}"
        file = _folder(project, dataset) / f"{stem}.json"
        write_json(file, self.model_dump())
        return file

    def analysis(self, dataset: Dataset, settings: Settings) -> Analysis:
        """The answers as the one run of a model without vectors."""
        corpus, by_id = dataset.corpus, self._by_id(dataset)
        ids = np.array(sorted(by_id), np.int64)
        values, from_similarity = np.array([by_id[word] for word in ids]), self.kind == "similarities"
        run = Run(ids, 1 - values if from_similarity else values, from_similarity=from_similarity)
        everything = smaller_counts(corpus) >= DICTIONARY_MIN_COUNT
        others = np.setdiff1d(dictionary(corpus, run), Words.of_targets(corpus, dataset.targets).ids)
        scores_dictionary = bool(len(others) >= _SHARE_OF_DICTIONARY * everything.sum())
        described = {"model": self.name, "runs": 1, "imported": self.kind, "answers": digest(self.values)[:8]}
        return Analysis(
            corpus=corpus,
            settings=described,
            inventory=Inventory(corpus),
            runs=[run],
            targets=dataset.targets,
            search=Search(settings.search_min_count),
            scores_dictionary=scores_dictionary,
            index=RunIndex(corpus=corpus.digest, settings=described, keys=[]),
        )

    def _by_id(self, dataset: Dataset) -> dict[int, float]:
        corpus, spellings = dataset.corpus, dict[str, str]()
        for word in self.values:
            if (first := spellings.setdefault(normal_form(word, corpus.folds_case), word)) != word:
                raise InputError(
                    f"{self.name} has both {first!r} and {word!r}, which are one word. Remove one."
                )
        found = {word: number for word in self.values if (number := corpus.find(word)) is not None}
        targets = {target: corpus.find(target) for target in dataset.targets}
        lacking = [target for target, number in targets.items() if number not in found.values()]
        if not found or (targets and len(lacking) == len(targets)):
            raise InputError(
                f"{self.name} answers for none of the words of {dataset.name}, such as "
                f"{listed(dataset.targets or corpus.words, 3)}, but for {listed(list(self.values), 3)}. "
                "Check --dataset, and the words' spelling."
            )
        if unknown := [word for word in self.values if word not in found]:
            warn(
                f"{dataset.name}'s text lacks these words, so their answers are not used: {listed(unknown)}."
            )
        if lacking:
            warn(f"{self.name} has no score for these targets, which count as stable: {listed(lacking)}.")
        return {number: self.values[word] for word, number in found.items()}


def files(project: Project, dataset: str) -> list[Path]:
    return sorted(_folder(project, dataset).glob("[!.]*.json"))


def _folder(project: Project, dataset: str) -> Path:
    return project.root / "data" / "imported" / dataset


def _check_name(name: str) -> None:
    if not name or len(name) > _LONGEST_NAME or not name.isprintable():
        raise InputError(f"{name!r} cannot name a system. Use 1 to {_LONGEST_NAME} printable characters.")
    try:
        is_taken = name in CONSTANT_ANSWERS or (":" not in name and model_name(name))
    except InputError:
        return
    if is_taken:
        raise InputError(f"The tables already use the name {name!r}. Choose another, such as 'their {name}'.")

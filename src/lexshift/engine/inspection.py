"""A result's words at close range: the model's senses together with the user's labels and names."""

from collections.abc import Callable, Mapping, Sequence
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np

from lexshift.corpus.concordance import Concordance, Passage, in_document
from lexshift.corpus.suggestions import id_of
from lexshift.corpus.uses import Uses
from lexshift.engine.inventory import Inventory
from lexshift.engine.sensing import by_model, can_learn, learnt
from lexshift.errors import InputError, unknown, warn
from lexshift.explain.senses import Told, finding
from lexshift.labels.annotators import take_sheet
from lexshift.labels.examples import check_example
from lexshift.labels.finder import Finder
from lexshift.labels.shares import Shares
from lexshift.labels.sheet import read_sheet
from lexshift.labels.store import Annotations
from lexshift.labels.summary import Summary
from lexshift.senses.sensed import Sensed


class Inspection:
    """A corpus's senses together with the user's annotations in `file`, as they are on disk now."""

    def __init__(self, inventory: Inventory, file: Path | None, finders: dict[str, Finder]) -> None:
        self._inventory, self.corpus = inventory, inventory.corpus
        self.annotations = Annotations(file, self.corpus, finders)
        self._sensed: Callable[..., Sensed] = cache(lambda way, word: way(inventory, self.annotations, word))

    @property
    def labelled_words(self) -> list[str]:
        """The words and phrases that have labels, as far as this corpus has them."""
        return self.annotations.labelled_words

    def senses(self, word: str) -> Shares | None:
        """The model's senses of a word under the user's names, if they have been found."""
        senses = self._inventory.get(word)
        return Shares.of_senses(senses, self.annotations) if senses else None

    @property
    def learnt_words(self) -> list[str]:
        return list(filter(self.is_learnt, self.annotations.learnt_words))

    def is_learnt(self, word: str) -> bool:
        """Whether its senses are the user's. With nothing left to learn from, they are the model's again."""
        return word in self.annotations.learnt_words and can_learn(self.corpus, self.annotations, word)

    def sensed(self, typed: str) -> Sensed:
        """The senses of all of a word's uses: those that are learnt from the user, or else the model's."""
        word = self._single_word(typed)
        return self._sensed(learnt if self.is_learnt(word) else by_model, word)

    def model_senses(self, word: str, uses: Uses, *, encode: bool) -> list[str]:
        """The number or name of each use's sense. Without `encode`, only the model's own sample has any."""
        sensed = self._sensed(by_model, self._single_word(word)) if encode else None
        if not ((senses := self._inventory.get(word)) and (shares := self.senses(word))):
            return [""] * len(uses)
        if sensed:
            return [shares.parts[at - 1].name if at else "" for at in sensed.guess(uses).senses.tolist()]
        names = {number: part.name for part in shares.parts for number in part.numbers}
        return [names.get(number, "") for number in senses.numbers_of(uses).tolist()]

    def learn(self, typed: str, examples: Mapping[str, str]) -> Sensed:
        """From now on, learn the word's senses from its labels and `examples`: phrases with their senses."""
        word = self._single_word(typed)
        for phrase in filter(examples.get, examples):
            check_example(self.corpus, word, phrase)
        with self.annotations.editing():  # so that nothing is stored if it is refused
            self.annotations.set_learnt(word, examples)
            return learnt(self._inventory, self.annotations, word)

    def finding(self, word: str) -> list[Told]:
        """What went and what came, under the user's names for the senses."""
        if not (senses := self._inventory.get(word)):
            return []
        parts = Shares.of_senses(senses, self.annotations).parts
        return finding(senses, {n: part.name for part in parts for n in part.numbers if part.name != str(n)})

    def summary(self, word: str) -> Summary | None:
        """What the user's labels of a word show; None if it has none."""

        def senses_of(uses: Uses) -> list[str]:
            try:
                return self.model_senses(word, uses, encode=self._inventory.get(word) is not None)
            except InputError as error:  # the labels stand without the encoder
                warn(f"The labels of {word!r} are compared with the model's own sample only. {error}")
                return self.model_senses(word, uses, encode=False)

        columns = self.annotations.labels_of(word)
        return Summary.of(self.corpus, word, columns, senses_of) if columns else None

    def summaries(self, words: Sequence[str] | None) -> dict[str, Summary]:
        """`summary` for these words, or else for all that have labels."""
        found = {word: summary for word in words or self.labelled_words if (summary := self.summary(word))}
        if not found:
            raise InputError(
                f"{self.annotations.path} has no labels of this corpus's words. Write a sheet with "
                "`lexshift uses WORD --sample 50 --blind --out sheet.xlsx`, label it, and give it to "
                "`lexshift annotate`."
            )
        return found

    def passage(self, typed: str, use: str) -> Passage:
        finder = self.annotations.finder(Concordance.spelling(self.corpus, typed))
        if use not in (found := finder.find([use])):
            raise InputError(f"{use!r} is the id of no use of {typed!r} in this corpus.")
        return in_document(finder.concordance.uses.select(np.array([found[use]])))

    def take_labels(self, sheet: Path, columns: Sequence[str], by: str, replace: bool) -> list[str]:
        """Store a sheet's labels, and return the words that they are of."""
        filled = read_sheet(sheet, self.corpus, self.annotations.finder, columns)
        take_sheet(self.annotations, filled, by, replace)
        return sorted(filled.labels)

    def name_senses(self, word: str, names: Mapping[Any, str]) -> None:
        """Store names for senses, given by their numbers. '' takes a name away."""
        senses, numbers = self._inventory.of(word), {}
        for number, name in names.items():
            if str(number).strip() not in (known := [str(sense.number) for sense in senses.senses]):
                raise unknown(f"sense of {senses.word!r}, number", str(number), known)
            if name.strip().isdecimal():
                raise InputError(f"{name!r} would pass for a sense's number. Choose a name with a letter.")
            numbers[int(number)] = " ".join(name.split())
        named = {use: numbers[number] for use, number in senses.by_id.items() if number in numbers}
        self.annotations.set_names(senses.word, named)

    def _single_word(self, typed: str) -> str:
        if self.corpus.find(typed) is None and " " in Concordance.spelling(self.corpus, typed):
            raise InputError(
                f"Senses are found for single words, and {typed!r} is a phrase. Ask for one of its words, or "
                "make it a target of `detect`."
            )
        return self.corpus.words[id_of(self.corpus, typed)]

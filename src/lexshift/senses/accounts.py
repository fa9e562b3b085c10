"""Give each word its one `Senses`, from the model's sample, the uses read since, and what the user said."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from lexshift.corpus.concordance import Concordance
from lexshift.corpus.derived import Arrays
from lexshift.corpus.splits import Ids
from lexshift.corpus.suggestions import id_of
from lexshift.corpus.uses import Uses
from lexshift.errors import InputError, unknown, warn
from lexshift.files import digest
from lexshift.labels.agreement import NONE, RIGHT, WRONG
from lexshift.labels.examples import check_example, uses_in
from lexshift.labels.store import Annotations, normal_label
from lexshift.progress import note
from lexshift.senses.accuracy import error_rate
from lexshift.senses.classifier import Guesses
from lexshift.senses.inventory import Inventory, with_senses
from lexshift.senses.reading import REVISION, Lesson, Readings, ample, guessed
from lexshift.senses.senses import Name, Senses
from lexshift.uses.clustering import NO_SENSE

if TYPE_CHECKING:
    import pandas as pd

Rows = Callable[[Uses], Ids]
"""Chooses some of all of a word's uses."""


def all_rows(every: Uses) -> Ids:
    return np.arange(len(every))


class Accounts:
    """The senses of a result's words, with its `annotations` as they are now. `folder` keeps what is read."""

    def __init__(self, inventory: Inventory, annotations: Annotations, folder: Path | None) -> None:
        self.inventory, self.annotations, self.corpus = inventory, annotations, inventory.corpus
        self.readings = Readings(inventory.readings, folder)
        self._known: dict[str, Senses] = {}

    @property
    def learnt_words(self) -> list[str]:
        return list(filter(self._own_senses, self.annotations.learnt_words))

    def get(self, word: str) -> Senses | None:
        """A word's senses, if it has any yet. Only those that have still to be learnt need the encoder."""
        if (found := self.corpus.find(word)) is None:
            return None
        word = self.corpus.words[found]
        if found not in self.inventory.found.senses and not self._own_senses(word):
            return None
        try:
            return self.of(word)
        except InputError as error:
            warn(f"Your senses of {word!r} are left out, since they cannot be learnt now. {error}")
            return None

    def of(self, typed: str) -> Senses:
        """The senses of any word, which are found now if need be. The user's replace the model's."""
        if (word := self._single_word(typed)) not in self._known:
            self._known[word] = self._with_labels(self._learnt(word) or self.by_model(word))
        return self._known[word]

    def read(self, typed: str, rows: Rows = all_rows) -> Senses:
        """The senses, once these uses have been read too. From now on they count everywhere."""
        if (senses := self.of(typed)).source == "model":
            self._known[senses.word] = now = self._with_labels(self.by_model(senses.word, rows, keep=True))
            if now.kind != senses.kind:
                note(
                    f"Now that more uses of {senses.word!r} have been read, its kind is {now.kind}, and no "
                    f"longer {senses.kind}. Write again any table or page that you saved."
                )
        return self._known[senses.word]

    def read_amply(self, word: str) -> None:
        """Read enough of a word that is asked about, if it has senses and the encoder is at hand."""
        if (senses := self.get(word)) and len(self.unread(senses)):
            try:
                self.read(word, ample)
            except InputError as error:
                warn(f"No more uses of {word!r} were read. {error}")

    def unread(self, senses: Senses) -> Uses:
        """The uses that `read_amply` would add."""
        wanted = (every := self._every(senses.word)).select(ample(every))
        return wanted.select(senses.rows_of(wanted) < 0)

    def at(self, typed: str, uses: Uses) -> Senses:
        """The senses with these uses read, which are too few, or not random enough, to count elsewhere."""
        senses = self.of(typed)
        return (
            senses
            if senses.source == "learnt"
            else self._with_labels(self.by_model(senses.word, among(uses)))
        )

    def by_model(self, word: str, rows: Rows | None = None, *, keep: bool = False) -> Senses:
        """The model's senses under the user's names, with `rows` read. A use keeps the sense that it has."""
        sample, at = self.inventory.of(word), id_of(self.corpus, word)
        recipe = digest(REVISION, self.corpus.checksum, sample.uses.spots(), sample.numbers.tolist())
        stored, senses = self.readings.get(at, "model", recipe), sample
        if stored or rows:
            every = self._every(word)
            sampled = sample.rows_of(every)
            done = stored["rows"] if stored else np.empty(0, np.int64)
            if rows and len(unread := np.setdiff1d(rows(every), done)):
                new = np.union1d(unread, np.setdiff1d(np.flatnonzero(sampled >= 0), done))
                (found, confidence, typicality), _ = guessed(
                    self.inventory.table(), Lesson(sample.uses, sample.numbers), every, new
                )
                numbers = np.where(sampled[new] < 0, found, sample.numbers[sampled[new]])
                confidence = np.where(numbers == found, confidence, 1 - confidence)
                stored = _joined(stored, {"rows": new, **Guesses(numbers, confidence, typicality)._asdict()})
                stored = self.readings.put(at, "model", recipe, stored) if keep else stored
            if stored:
                senses = sample.having_read(every.select(stored["rows"]), _guesses(stored))
        return senses.named(self.names(word))

    def names(self, word: str) -> dict[int, str]:
        """The user's name for each of the model's senses, or ''."""
        sample, is_named = self.inventory.of(word), bool(self.annotations.names_of(word))
        ids = sample.by_id if is_named else {}
        return {
            number: self.annotations.name_of(word, (use for use in ids if ids[use] == number))
            for number in sample.names
        }

    def name(self, typed: str, names: Mapping[Any, str]) -> None:
        """Store names for the model's senses, given by their numbers. '' takes a name away."""
        sample, numbers = self.inventory.of(typed), {}
        if self._own_senses(sample.word):  # the user would mean the numbers that are now shown
            raise InputError(
                f"The senses of {sample.word!r} are your own, and have their names. Rename or merge them in "
                "the workbench, or use --unlearn first to name the model's."
            )
        for number, name in names.items():
            if str(number).strip() not in (known := list(map(str, sample.names))):
                raise unknown(f"sense of {sample.word!r}, number", str(number), known)
            if name.strip().isdecimal():
                raise InputError(f"{name!r} would pass for a sense's number. Choose a name with a letter.")
            if normal_label(name) in (NONE, RIGHT, WRONG):
                raise InputError(f"{name!r} is a label with a meaning of its own. Choose another name.")
            numbers[int(number)] = " ".join(name.split())
        named = {use: numbers[number] for use, number in sample.by_id.items() if number in numbers}
        self.annotations.set_names(sample.word, named)

    def learn(self, typed: str, examples: Mapping[str, str], definitions: Mapping[str, str]) -> None:
        """From now on, learn the word's senses from its labels, and from these texts with their senses."""
        word, annotations = self._single_word(typed), self.annotations
        for phrase in filter(examples.get, examples):
            check_example(self.corpus, word, phrase)
        if NONE in map(normal_label, definitions.values()):
            raise InputError(
                f"{NONE!r} has no definition. Give that sense a name, or label some of its uses."
            )
        with annotations.editing():  # so that nothing is stored if it is refused
            before = annotations.examples_of(word), annotations.definitions_of(word)
            for text, sense in (*examples.items(), *definitions.items()):
                if sense and (former := (before[0] | before[1]).get(text)) not in (None, normal_label(sense)):
                    warn(f"{text!r} was of the sense {former!r}, and is now of {normal_label(sense)!r}.")
            annotations.set_learnt(word, examples, definitions)
            has_changed = before != (annotations.examples_of(word), annotations.definitions_of(word))
            if not (self._learnt(word) or (has_changed and any(before))):
                raise InputError(
                    f"{word!r} has no labels to learn from. Label a few uses of each sense in a sheet from "
                    f'`lexshift uses`, or add --word {word} with --example "NAME=a phrase" or '
                    '--definition "NAME=what it means".'
                )

    def unlearn(self, typed: str) -> None:
        if (word := self._single_word(typed)) not in self.annotations.learnt_words:
            raise InputError(f"The senses of {word!r} are not learnt, so there is nothing to undo.")
        self.annotations.set_unlearnt(word)

    def added_to(self, table: "pd.DataFrame") -> "pd.DataFrame":
        """The ranking, with the present senses of the words that were named, learnt or read since."""
        touched = {*map(self.corpus.find, self.annotations.named_words + self.annotations.learnt_words)}
        return with_senses(table, self.get, self.corpus, touched | self.readings.words)

    def _own_senses(self, word: str) -> list[str]:
        """In the order of their names, so that a further label gives none another number.

        With none to learn, a word has the model's senses again.
        """
        if word not in self.annotations.learnt_words:
            return []
        return sorted(
            {*self._taught(word).values(), *self.annotations.definitions_of(word).values()} - {NONE}
        )

    def _taught(self, word: str) -> dict[tuple[int, int], str]:
        phrases = self.annotations.examples_of(word).items()
        examples = {spot: sense for phrase, sense in phrases for spot in uses_in(self.corpus, word, phrase)}
        return examples | self.annotations.labelled_spots(word)

    def _learnt(self, word: str) -> Senses | None:
        if not (names := {at: Name(at, own, own) for at, own in enumerate(self._own_senses(word), 1)}):
            return None
        numbers = {NONE: NO_SENSE} | {name.key: at for at, name in names.items()}
        every, at, texts = self._every(word), id_of(self.corpus, word), self.annotations.definitions_of(word)
        taught, labelled = (
            np.array([numbers[own[spot]] if spot in own else -1 for spot in every.spots()])
            for own in (self._taught(word), self.annotations.labelled_spots(word))
        )
        defined = {
            numbers[own]: sorted(text for text in texts if texts[text] == own) for own in texts.values()
        }
        recipe = digest(REVISION, self.corpus.checksum, self.inventory.identity, taught.tolist(), defined)
        if not (stored := self.readings.get(at, "learnt", recipe)):
            lesson = Lesson(every.select(taught >= 0), taught[taught >= 0], defined)
            guesses, classifier = guessed(self.inventory.table(), lesson, every, all_rows(every))
            (held_out := taught.copy())[taught >= 0] = classifier.held_out
            arrays = {"rows": all_rows(every), **guesses._asdict(), "held_out": held_out}
            stored = self.readings.put(at, "learnt", recipe, arrays)
        guesses = _guesses(stored)
        judged = self.inventory.kind_of(at), self.inventory.split_of(at)
        found = np.where(taught >= 0, taught, guesses.senses)  # an example's own uses are not guessed at
        senses = Senses(self.corpus, word, "learnt", every, found, names, guesses, labelled, *judged)
        return replace(senses, error=error_rate(labelled, stored["held_out"]))

    def _with_labels(self, senses: Senses) -> Senses:
        """A label overrules a guess if it is a name that the user gave a sense. None stands for a number."""
        labels = self.annotations.labelled_spots(senses.word, checks=True)
        if not labels:
            return senses
        meant = {normal_label(own.key): at for at, own in senses.names.items() if own.key == own.label}
        numbers, given = senses.numbers.copy(), senses.given.copy()
        for row, label in enumerate(map(labels.get, senses.uses.spots())):
            if label in meant or (label == NONE and senses.source == "learnt"):
                numbers[row] = given[row] = meant.get(label, NO_SENSE)
            elif label in (RIGHT, WRONG, NONE):
                given[row] = numbers[row] if label == RIGHT else NO_SENSE
        return replace(senses, numbers=numbers, given=given)

    def _every(self, word: str) -> Uses:
        """All its uses in reading order, also those that are set aside."""
        return Concordance.of(self.corpus, word).uses

    def _single_word(self, typed: str) -> str:
        if self.corpus.find(typed) is None and " " in Concordance.spelling(self.corpus, typed):
            raise InputError(
                f"Senses are found for single words, and {typed!r} is a phrase. Ask for one of its words, or "
                "make it a target of `detect`."
            )
        return self.corpus.words[id_of(self.corpus, typed)]


def among(uses: Uses) -> Rows:
    spots = set(uses.spots())
    return lambda every: np.flatnonzero([spot in spots for spot in every.spots()])


def _joined(former: Arrays | None, new: Arrays) -> Arrays:
    """Both readings as one, in the order of their rows."""
    both = {name: np.concatenate([former[name], own]) for name, own in new.items()} if former else new
    order = np.argsort(both["rows"])
    return {name: own[order] for name, own in both.items()}


def _guesses(stored: Arrays) -> Guesses:
    return Guesses(*(stored[name] for name in Guesses._fields))

"""A result's words at close range: their concordance, with the model's senses and the user's annotations."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any, get_args

import numpy as np

from lexshift.annotation.annotators import take_sheet
from lexshift.annotation.shares import Part, Shares
from lexshift.annotation.sheet import COLUMNS, read_sheet
from lexshift.annotation.store import LABEL, Annotations
from lexshift.annotation.summary import Summary
from lexshift.change.run import Ids
from lexshift.corpus.corpus import Corpus
from lexshift.corpus.uses import Uses
from lexshift.corpus.where import value_key
from lexshift.engine.inventory import Inventory
from lexshift.errors import InputError, unknown, warn
from lexshift.explain.concordance import Concordance, Side, expanded
from lexshift.progress import note
from lexshift.readers.document import column_key

if TYPE_CHECKING:
    import pandas as pd


@dataclass(frozen=True)
class Selection:
    """Which uses a concordance has, and in what order. The fields are the keywords of `Result.uses`."""

    period: Sequence[str] = ()
    sense: Sequence[str] = ()
    where: Sequence[str] = ()
    senses: bool = False
    sort: Side | None = None
    sample: int | None = None
    seed: int = 0
    blind: bool = False

    def __post_init__(self) -> None:
        if self.sort not in (None, *get_args(Side)):
            raise unknown("side to sort by", str(self.sort), get_args(Side))
        if self.sort and self.blind:
            raise InputError("A blind sample is shuffled, so it cannot be sorted. Leave out --sort.")
        if self.seed < 0 or (self.sample is not None and self.sample < 1):
            raise InputError("--sample should be 1 or more, and --seed 0 or more.")


class Inspection:
    """A corpus's senses together with the user's annotations in `file`, as they are on disk now."""

    def __init__(self, inventory: Inventory, file: Path | None) -> None:
        self._inventory, self._corpus = inventory, inventory.corpus
        self._annotations = Annotations(file, self._corpus)

    @property
    def labelled_words(self) -> list[str]:
        """The words and phrases that have labels, as far as this corpus has them."""
        return self._annotations.labelled_words

    def senses(self, word: str) -> Shares | None:
        """The model's senses of a word under the user's names, if they have been found."""
        senses = self._inventory.get(word)
        return Shares.of_senses(senses, self._annotations) if senses else None

    def summary(self, word: str) -> Summary | None:
        """What the user's labels of a word show; None if it has none."""

        def senses_of(uses: Uses) -> list[str]:
            try:
                return self._sense_names(word, uses, encode=self._inventory.get(word) is not None)
            except InputError as error:  # the labels stand without the encoder
                warn(f"The labels of {word!r} are compared with the model's own sample only. {error}")
                return self._sense_names(word, uses, encode=False)

        columns = self._annotations.labels_of(word)
        return Summary.of(self._corpus, word, columns, senses_of) if columns else None

    def summaries(self, words: Sequence[str] | None) -> dict[str, Summary]:
        """`summary` for these words, or else for all that have labels."""
        found = {word: summary for word in words or self.labelled_words if (summary := self.summary(word))}
        if not found:
            raise InputError(
                f"{self._annotations.path} has no labels of this corpus's words. Write a sheet with "
                "`lexshift uses WORD --sample 50 --blind --out sheet.xlsx`, label it, and give it to "
                "`lexshift annotate`."
            )
        return found

    def table(self, words: Sequence[str], selection: Selection) -> "pd.DataFrame":
        """The concordance of these words or phrases, one after the other unless it is blind."""
        import pandas as pd

        words = [word for typed in words for word in expanded(self._corpus, typed)]
        found = {each.word: each for each in (Concordance.of(self._corpus, word) for word in words)}
        if not found:
            raise InputError("There is no word to look up. Give one or more.")
        stored = {word: {} if selection.blind else self._annotations.labels_of(word) for word in found}
        labels = sorted({name for columns in stored.values() for name in columns})
        metadata = _metadata_columns(self._corpus)
        rows: list[tuple[Any, ...]] = []
        for word, concordance in found.items():
            uses = self._selected(concordance, selection)
            if selection.blind:
                rows += [
                    (own, word, u.left, u.match, u.right, "")
                    for own, u in zip(self._blind_ids(uses), uses, strict=True)
                ]
                continue
            senses = self._sense_names(word, uses.uses, selection.senses or bool(selection.sense))
            if any(senses) and not all(senses) and not selection.senses:
                note(f"Only the model's sample of {word!r} has senses. --senses gives every use one.")
            columns = [stored[word].get(name, {}) for name in labels]
            rows += [
                (
                    u.id,
                    word,
                    u.period,
                    u.document,
                    u.left,
                    u.match,
                    u.right,
                    sense,
                    u.date,
                    *[column.get(u.id, "") for column in columns],
                    *[u.metadata.get(name, "") for name in metadata],
                )
                for u, sense in zip(uses, senses, strict=True)
            ]
        if selection.blind:
            rows = [rows[index] for index in np.random.default_rng(selection.seed).permutation(len(rows))]
            return pd.DataFrame(rows, columns=["id", "word", "left", "match", "right", LABEL], dtype="str")
        return pd.DataFrame(rows, columns=[*COLUMNS, *labels, *metadata.values()], dtype="str")

    def take_labels(self, sheet: Path, columns: Sequence[str], by: str, replace: bool) -> list[str]:
        """Store a sheet's labels, and return the words that they are of."""
        filled = read_sheet(sheet, self._corpus, self._annotations.finder, columns)
        take_sheet(self._annotations, filled, by, replace)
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
        self._annotations.set_names(senses.word, named)

    def _blind_ids(self, concordance: Concordance) -> list[str]:
        """Ids that give nothing away. Those that came with the input often spell out their period."""
        corpus, uses = self._corpus, concordance.uses
        if not corpus.marks:
            return [use.id for use in uses]
        return [corpus.anchor(corpus.keys_in(*place)[0], place[0], place[2]).id for place in uses.places()]

    def _selected(self, concordance: Concordance, selection: Selection) -> Concordance:
        if selection.period:
            concordance = concordance.in_periods(selection.period)
        if selection.where:
            concordance = concordance.where(selection.where)
        if selection.sense:
            concordance = self._of_senses(concordance, selection)
        if selection.sample:
            concordance = concordance.sample(selection.sample, selection.seed)
        return concordance.sorted_by(selection.sort) if selection.sort else concordance

    def _of_senses(self, concordance: Concordance, selection: Selection) -> Concordance:
        word = concordance.word
        parts = Shares.of_senses(self._inventory.of(word), self._annotations).parts
        wanted = [number for name in selection.sense for number in _numbers_of(name, parts)]
        return concordance.select(np.isin(self._sense_numbers(word, concordance.uses, encode=True), wanted))

    def _sense_numbers(self, word: str, uses: Uses, encode: bool) -> Ids:
        """0 for a use without a sense. Without `encode`, only the model's own sample has senses."""
        if encode and self._corpus.find(word) is None:
            raise InputError(
                f"Senses are found for single words, and {word!r} is a phrase. Leave out --senses."
            )
        if encode:
            return self._inventory.nearest(word, uses)
        senses = self._inventory.get(word)
        return senses.numbers_of(uses) if senses else np.zeros(len(uses), np.int64)

    def _sense_names(self, word: str, uses: Uses, encode: bool) -> list[str]:
        numbers, shares = self._sense_numbers(word, uses, encode), self.senses(word)
        names = {number: part.name for part in shares.parts for number in part.numbers} if shares else {}
        return [names.get(number, "") for number in numbers.tolist()]


def _numbers_of(sense: str, parts: Sequence[Part]) -> Sequence[int]:
    """The model's senses that a name or a number stands for."""
    for part in parts:
        if value_key(sense) == value_key(part.name):
            return part.numbers
        if sense.strip() in map(str, part.numbers):
            return [int(sense)]
    raise unknown("sense", sense, [part.name for part in parts])


def _metadata_columns(corpus: Corpus) -> dict[str, str]:
    """Each metadata column's heading. One that would pass for a column of ours gets a prefix."""
    return {
        name: f"document_{name}" if key in COLUMNS or key.startswith(LABEL) else name
        for name in corpus.columns
        if (key := column_key(name)) != "date"
    }

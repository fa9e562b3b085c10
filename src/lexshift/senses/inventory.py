"""The model's samples with their senses, as a result stores them, and finding more of them on request."""

from collections.abc import Callable, Collection, Iterable
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

import numpy as np

from lexshift.change.meaning import judged
from lexshift.change.verdicts import is_unjudged, stated_split
from lexshift.corpus.corpus import Corpus
from lexshift.corpus.derived import Arrays
from lexshift.corpus.splits import Ids, Split, Splits
from lexshift.corpus.suggestions import id_of
from lexshift.encoders.tuned import Tuned
from lexshift.errors import InputError, counted, listed, warn
from lexshift.files import Format
from lexshift.migrations.senses import UNRECORDED, of_former_encoder, unrecorded_encoder
from lexshift.migrations.settings import contextual_parameters
from lexshift.models.contextual import Contextual
from lexshift.progress import note, progress
from lexshift.readers.glosses import Glosses
from lexshift.senses.definitions import nearest_definitions
from lexshift.senses.senses import Senses
from lexshift.uses.clustering import ROW
from lexshift.uses.fates import CHANGED_KINDS
from lexshift.uses.found import Found
from lexshift.uses.judge import JUDGEMENT
from lexshift.uses.table import UseTable
from lexshift.uses.votes import best_splits

if TYPE_CHECKING:
    import pandas as pd

SENSES = Format("lexshift senses", 3)
_KNOWN_KINDS = (*CHANGED_KINDS, "same", "grammar", "name")


@dataclass(eq=False)
class Inventory:
    """`found` holds the senses and judgements so far. `model` says how they are found.

    `found_by` is the identity of the encoder that found them, and None if there are none yet.
    `kinds` are those of the words that were judged together; any other is judged by itself.
    `definitions` has those that a dictionary suggested, for each sense of some words.
    `splits` are those that a stored ranking states, and `readings` is the memory of `Readings`.
    """

    corpus: Corpus
    model: Contextual = field(default_factory=Contextual)
    found: Found = field(default_factory=Found)
    found_by: str | None = None
    kinds: dict[int, Any] = field(default_factory=dict)
    definitions: dict[int, list[str]] = field(default_factory=dict)
    splits: dict[int, Split] = field(default_factory=dict)
    readings: dict[str, Arrays] = field(default_factory=dict)

    def get(self, word: str) -> Senses | None:
        """The model's senses of a word in its sample, if they have been found. This needs no encoder."""
        if (found := self.corpus.find(word)) is None or found not in self.found.senses:
            return None
        if found not in self._described:
            self._described[found] = Senses.of_sample(
                self.found.senses[found],
                self.split_of(found),
                self.kind_of(found),
                self.definitions.get(found, ()),
            )
        return self._described[found]

    def kind_of(self, word: int) -> Any:
        """What the judge found, or '' if it has not read the word."""
        if word not in self.kinds and word in self.found.senses:
            self.judge(np.array([word]))
        return self.kinds.get(word, "")

    def split_of(self, word: int) -> Split:
        return self.splits.get(word) or self._best_splits[word]

    @property
    def identity(self) -> str | None:
        """That of the encoder. Where it is known already, no encoder is loaded."""
        if not self.found_by:
            self._prepare()
        return self.found_by

    def of(self, typed: str) -> Senses:
        """The senses of any word of the corpus, which are found now if need be."""
        self.find([word := self.corpus.words[id_of(self.corpus, typed)]])
        if (senses := self.get(word)) is None:
            raise InputError(f"All the uses of {word!r} are in text that is set aside, so it has no senses.")
        return senses

    def find(self, words: Iterable[str]) -> None:
        """Find the senses of those of these words that the corpus has, and that have none yet."""
        ids = [word for word in dict.fromkeys(map(self.corpus.find, words)) if word is not None]
        if ids := [
            word for word in ids if word not in self.found.senses and self.corpus.counts[:, word].any()
        ]:
            self._prepare()
            with progress(f"Finding the senses of {counted(len(ids), 'word')}", 1) as advance:
                found = self.model.survey(self.corpus, advance, np.array(ids))
            self.found.add(Found.of_tables(self.corpus, found.clusters, found.profiles, found.judgements))
            self.judge(np.array(ids))

    def judge(self, ids: Ids) -> None:
        """Give these words their kinds, with one correction for chance."""
        kinds = judged(self.corpus, self.found, ids).kinds
        self.kinds |= {word: kind for word, kind in zip(ids.tolist(), kinds.tolist(), strict=True) if kind}

    def define(self, words: Iterable[str], glosses: Glosses) -> None:
        """Suggest definitions for those of these words that have senses."""
        ids = [
            word for word in map(self.corpus.find, words) if word is not None and word in self.found.senses
        ]
        table = self.table()
        with progress("Matching senses with definitions", len(ids)) as advance:
            for word in ids:
                self.definitions[word] = nearest_definitions(self.found.senses[word], table, glosses)
                self._described.pop(word, None)
                advance(1)
        if lacking := [self.corpus.words[word] for word in ids if not self.definitions[word]]:
            note(f"The glosses have no definition of {listed(lacking)}.")

    def table(self) -> UseTable:
        """The table of uses under the encoder that finds the senses."""
        self._prepare()
        return self.model.table(self.corpus)

    def added_to(self, table: "pd.DataFrame") -> "pd.DataFrame":
        """The ranking with each word's `kind` and, for a change of meaning, the senses that fell and rose."""
        import pandas as pd

        if not self.found.judgements:
            return table
        ids = zip(map(self.corpus.find, table.word), is_unjudged(table), strict=True)
        kinds = ["unknown" if word is None or unjudged else self.kinds.get(word) for word, unjudged in ids]
        names = pd.array([None] * len(table), "str")
        table = table.assign(kind=pd.array(kinds, "str"), earlier_sense=names, later_sense=names)
        return with_senses(table, self.get, self.corpus, self.found.senses)

    def save(self, folder: Path) -> None:
        with SENSES.write(folder) as draft:
            found = self.found.senses.values()
            np.save(
                draft.path / "clusters.npy", np.concatenate([np.empty(0, ROW), *(own.rows for own in found)])
            )
            if profiles := [own.profiles for own in found if own.profiles is not None]:
                np.save(draft.path / "profiles.npy", np.concatenate(profiles))
            np.save(draft.path / "judgements.npy", np.array(list(self.found.judgements.values()), JUDGEMENT))
            draft.facts.update(parameters=self.model.parameters(), seed=self.model.random_state)
            draft.facts.update(found_by=self.found_by, definitions=list(self.definitions.items()))

    @classmethod
    def load(cls, corpus: Corpus, folder: Path, table: "pd.DataFrame") -> Self:
        """The kinds are those of the result's `table`. A result without senses may have no such folder."""
        if not folder.exists():
            return cls(corpus)
        facts = SENSES.read(folder, verify=False)
        profiles, judgements = (
            np.load(file) if file.exists() else None
            for file in (folder / "profiles.npy", folder / "judgements.npy")
        )
        found = Found.of_tables(corpus, np.load(folder / "clusters.npy"), profiles, judgements)
        kinds = zip(map(corpus.find, table.word), table.get("kind", ()), strict=False)
        called: list[Any] = table[table.changed == 1].to_dict("records") if "changed" in table else []
        splits = ((corpus.find(row["word"]), stated_split(corpus, row)) for row in called)
        model = Contextual.from_parameters(
            contextual_parameters(facts["parameters"]), facts["seed"], str(folder)
        )
        return cls(
            corpus,
            model,
            found,
            facts.get("found_by", unrecorded_encoder(model.encoder)),
            {word: kind for word, kind in kinds if word is not None and kind in _KNOWN_KINDS},
            dict(facts.get("definitions", ())),
            {word: split for word, split in splits if word is not None and split},
        )

    def _prepare(self) -> None:
        """Settle on an encoder. Only our own may differ from the one that found the stored senses."""
        self.model = self.model.settled(self.corpus)
        self.model.prepare()
        [identity] = self.model.inputs()
        if self.found_by in (None, identity):
            self.found_by = identity
        elif self.found_by == UNRECORDED or isinstance(self.model.table(self.corpus).encoder, Tuned):
            warn(of_former_encoder(self.model.encoder))
        else:
            raise InputError(
                f"The encoder {self.model.encoder} has changed since it found this result's senses, so it "
                "would give other ones. Put the former encoder back, or run the analysis again."
            )

    @cached_property
    def _best_splits(self) -> Splits:
        return best_splits(self.corpus)

    @cached_property
    def _described(self) -> dict[int, Senses]:
        return {}


def with_senses(
    table: "pd.DataFrame",
    senses_of: Callable[[str], Senses | None],
    corpus: Corpus,
    ids: Collection[int | None],
) -> "pd.DataFrame":
    """The ranking in which those of these words whose meaning changed say how, by their present senses."""
    if not ids or "later_sense" not in table:
        return table
    table = table.copy()
    for at, word in table.word[table.kind.isin(CHANGED_KINDS)].items():
        if corpus.find(word) in ids:
            senses = senses_of(word)
            names = [own and own.label for own in (senses.turning if senses else (None, None))]
            kind = senses.kind if senses else table.kind[at]
            for column, cell in zip(("kind", "earlier_sense", "later_sense"), (kind, *names), strict=True):
                table.loc[at, column] = cell
    return table

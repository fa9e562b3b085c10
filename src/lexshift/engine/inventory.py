"""The senses that a result has, and finding more of them on request."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

import numpy as np

from lexshift.change.meaning import judged
from lexshift.change.verdicts import is_unjudged
from lexshift.corpus.corpus import Corpus
from lexshift.corpus.splits import Ids, Splits
from lexshift.corpus.suggestions import id_of
from lexshift.engine.cache import RunCache
from lexshift.engine.jobs import RunIndex
from lexshift.errors import InputError, counted, listed, warn
from lexshift.files import Format
from lexshift.migrations.senses import UNRECORDED, of_unrecorded_encoder, unrecorded_encoder
from lexshift.migrations.settings import contextual_parameters
from lexshift.models.contextual import Contextual
from lexshift.progress import note, progress
from lexshift.readers.glosses import Glosses
from lexshift.senses.definitions import nearest_definitions
from lexshift.uses.clustering import ROW
from lexshift.uses.found import Found
from lexshift.uses.judge import JUDGEMENT
from lexshift.uses.senses import CHANGED_KINDS, Senses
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
    """

    corpus: Corpus
    model: Contextual = field(default_factory=Contextual)
    found: Found = field(default_factory=Found)
    found_by: str | None = None
    kinds: dict[int, Any] = field(default_factory=dict)
    definitions: dict[int, list[str]] = field(default_factory=dict)

    @classmethod
    def of_runs(cls, corpus: Corpus, cache: RunCache, index: RunIndex) -> Self | None:
        """The senses of a result's first run, if its model finds any."""
        for key in index.keys[0]:
            if (run := cache.run(key)).clusters is not None:
                facts = cache.facts(key)
                model = Contextual(**contextual_parameters(facts["parameters"]))
                found_by = facts.get("inputs", [unrecorded_encoder(model.encoder)])[0]
                return cls(corpus, model, run.found(corpus), found_by)
        return None

    def get(self, word: str) -> Senses | None:
        """A word's senses, if they have been found. This needs no encoder."""
        if (found := self.corpus.find(word)) is None or found not in self.found.senses:
            return None
        if found not in self.kinds:
            self.judge(np.array([found]))
        if found not in self._described:
            self._described[found] = Senses.of(
                self.found.senses[found],
                self._splits[found],
                self.kinds[found],
                self.definitions.get(found, ()),
            )
        return self._described[found]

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
        told = [
            self.get(word) if kind in CHANGED_KINDS else None
            for word, kind in zip(table.word, kinds, strict=True)
        ]
        return table.assign(
            kind=pd.array(kinds, "str"),
            earlier_sense=pd.array([own and own.earlier and own.earlier.sense.label for own in told], "str"),
            later_sense=pd.array([own and own.later and own.later.sense.label for own in told], "str"),
        )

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
        )

    def _prepare(self) -> None:
        """Settle on an encoder, and make sure that it is the one that found the stored senses."""
        self.model = self.model.settled(self.corpus)
        self.model.prepare()
        [identity] = self.model.inputs()
        if self.found_by == UNRECORDED:
            warn(of_unrecorded_encoder(self.model.encoder))
        elif self.found_by not in (None, identity):
            raise InputError(
                f"The encoder {self.model.encoder} has changed since it found this result's senses, so it "
                "would give other ones. Put the former encoder back, or run the analysis again."
            )
        else:
            self.found_by = identity

    @cached_property
    def _splits(self) -> Splits:
        return best_splits(self.corpus)

    @cached_property
    def _described(self) -> dict[int, Senses]:
        return {}

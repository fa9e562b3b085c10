"""The senses that a result has, and finding more of them on request."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Self

import numpy as np

from lexshift.change.run import Ids
from lexshift.corpus.corpus import Corpus
from lexshift.corpus.splits import Splits
from lexshift.corpus.suggestions import id_of
from lexshift.corpus.uses import Uses
from lexshift.engine.cache import RunCache
from lexshift.engine.jobs import RunIndex
from lexshift.errors import InputError, counted, warn
from lexshift.files import Format
from lexshift.migrations.senses import UNRECORDED, of_unrecorded_encoder, unrecorded_encoder
from lexshift.models.contextual import Contextual
from lexshift.progress import progress
from lexshift.uses.clustering import ROW, Clustered, by_word, centres
from lexshift.uses.senses import Senses
from lexshift.uses.votes import best_splits

if TYPE_CHECKING:
    import pandas as pd

SENSES = Format("lexshift senses", 2)
_CHUNK_USES = 512


@dataclass(eq=False)
class Inventory:
    """`clusters` holds the senses found so far, by word id. `model` says how they are found.

    `found_by` is the identity of the encoder that found them, and None if there are none yet.
    """

    corpus: Corpus
    model: Contextual = field(default_factory=Contextual)
    clusters: dict[int, Clustered] = field(default_factory=dict)
    found_by: str | None = None

    @classmethod
    def of_runs(cls, corpus: Corpus, cache: RunCache, index: RunIndex) -> Self | None:
        """The senses of a result's first run, if its model finds any."""
        for key in index.keys[0]:
            if (clusters := cache.run(key).clusters) is not None:
                facts = cache.facts(key)
                stored = facts["parameters"]
                model = Contextual(
                    **{name: stored[name] for name in stored.keys() & Contextual().get_params()}
                )
                found_by = facts.get("inputs", [unrecorded_encoder(model.encoder)])[0]
                return cls(corpus, model, by_word(corpus, clusters), found_by)
        return None

    def get(self, word: str) -> Senses | None:
        """A word's senses, if they have been found. This needs no encoder."""
        if (found := self.corpus.find(word)) is None or found not in self.clusters:
            return None
        if found not in self._described:
            self._described[found] = Senses.of(self.clusters[found], self._splits[found])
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
        if ids := [word for word in ids if word not in self.clusters and self.corpus.counts[:, word].any()]:
            self._prepare(len(ids))
            with progress(f"Finding the senses of {counted(len(ids), 'word')}", len(ids)) as advance:
                for word, clusters in zip(ids, self.model.cluster(self.corpus, ids), strict=True):
                    self.clusters[word] = Clustered(self.corpus, clusters)
                    advance(1)

    def nearest(self, word: str, uses: Uses) -> Ids:
        """The number of a sense for each of any uses of the word, which are encoded for it.

        A sampled use keeps its sense, so the counts agree. Any other takes that with the nearest centre.
        """
        senses = self.of(word)
        numbers = senses.numbers_of(uses)
        others = np.flatnonzero(~senses.has_sampled(uses))
        if len(senses.senses) == 1:
            numbers[others] = 1
        elif len(others):
            self._prepare(1)
            vectors = self.model.table(self.corpus)
            directions = centres(vectors.of(senses.uses), senses.numbers)
            with progress(f"Finding the sense of {counted(len(others), 'use')}", len(others)) as advance:
                for chunk in np.array_split(others, 1 + len(others) // _CHUNK_USES):
                    numbers[chunk] = 1 + (vectors.of(uses.select(chunk)) @ directions.T).argmax(axis=1)
                    advance(len(chunk))
        return numbers

    def added_to(self, table: "pd.DataFrame") -> "pd.DataFrame":
        """The ranking with the column `kind`, if any senses were found."""
        import pandas as pd

        if not self.clusters:
            return table
        return table.assign(
            kind=pd.array([senses and senses.kind for senses in map(self.get, table.word)], "str")
        )

    def save(self, folder: Path) -> None:
        with SENSES.write(folder) as draft:
            np.save(
                draft.path / "clusters.npy",
                np.concatenate([np.empty(0, ROW), *(found.rows for found in self.clusters.values())]),
            )
            draft.facts.update(parameters=self.model.parameters(), seed=self.model.random_state)
            draft.facts.update(found_by=self.found_by)

    @classmethod
    def load(cls, corpus: Corpus, folder: Path) -> Self:
        """A result that was saved without senses has no such folder."""
        if not folder.exists():
            return cls(corpus)
        facts = SENSES.read(folder, verify=False)
        model = Contextual.from_parameters(facts["parameters"], facts["seed"], str(folder))
        clusters = by_word(corpus, np.load(folder / "clusters.npy"))
        return cls(corpus, model, clusters, facts.get("found_by", unrecorded_encoder(model.encoder)))

    def _prepare(self, words: int) -> None:
        """Settle on an encoder, and make sure that it is the one that found the stored senses."""
        self.model = self.model.settled(self.corpus, words)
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

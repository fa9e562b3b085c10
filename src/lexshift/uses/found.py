"""What is known of words whose uses have been read: a judgement of each, and the senses of those judged."""

from dataclasses import dataclass, field
from typing import Self

import numpy as np

from lexshift.corpus.corpus import Corpus
from lexshift.migrations.verdicts import former_judgement
from lexshift.uses.clustering import Clustered, Clusters, Profiles, by_word, profile_type
from lexshift.uses.judge import Judgement, Judgements
from lexshift.uses.votes import best_splits


@dataclass
class Found:
    """Both are by word id."""

    senses: dict[int, Clustered] = field(default_factory=dict)
    judgements: dict[int, Judgement] = field(default_factory=dict)

    @classmethod
    def of_tables(
        cls, corpus: Corpus, clusters: Clusters, profiles: Profiles | None, judgements: Judgements | None
    ) -> Self:
        """Tables of an older format lack the judgements, and the oldest the profiles too."""
        senses = by_word(corpus, clusters, profiles)
        if judgements is not None or not senses:
            rows = [] if judgements is None else judgements.tolist()
            return cls(senses, {row[0]: Judgement(*row) for row in rows})
        splits = best_splits(corpus)
        former = [
            (word, *former_judgement(own.counts_across(splits[word])[0, 1:], own.profiles))
            for word, own in senses.items()
        ]
        if profiles is not None:
            kind = profile_type(profiles["centre"].shape[1])
            profiles = profiles[list(kind.names or ())].astype(kind)
        return cls.of_tables(corpus, clusters, profiles, np.array(former, object))

    def add(self, other: "Found") -> None:
        self.senses |= other.senses
        self.judgements |= other.judgements

"""`contextual`: compare a word's single uses, and not one vector a period."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Annotated, Literal, Self

import numpy as np
from pydantic import Field

from lexshift.corpus.corpus import Corpus
from lexshift.corpus.splits import NO_WORDS, Ids, smaller_counts
from lexshift.encoders import choice
from lexshift.encoders.base import Encoder
from lexshift.encoders.manifest import manifests
from lexshift.errors import InputError
from lexshift.models.base import Model, Positive, Real, Whole, Window
from lexshift.models.space import Space
from lexshift.models.vocabulary import Vocabulary
from lexshift.progress import Advance
from lexshift.uses.distances import Distance
from lexshift.uses.survey import Survey, Surveyor
from lexshift.uses.table import UseTable

_ALL_CORES = 2**16


@dataclass(kw_only=True, eq=False)
class Contextual(Model):
    """Encodes a sample of each word's uses, judges how far they moved, and clusters them into senses.

    It scores the targets. `fit` without targets scores all that `min_count` and `max_words` admit.

    Parameters
    ----------
    encoder : `"auto"` follows the text's language. Or one of lexshift's own, `"corpus"`, any BERT-like
        model on the Hugging Face hub, or a folder with one.
    layer, window : the layer to read, and the context to each side; by default those that suit the encoder.
    manner : `"xl-lexeme"` marks the word and averages the sentence; `"auto"` does so for models of that name.
    uses : the most that are sampled on each side. A word whose answer is clear from fewer gets only those.
    distance : the score. `"moved"` is the size of the change, from which the verdict follows. For benchmarks
        there are `"apd"`, the mean distance between the sides' uses; `"prt"`, between their means;
        `"apd+prt"`, the mean of the two; and `"net"`, APD less the distance within the sides.
    cut : how far apart two senses lie at the least; by default one that suits the encoder.
    witness : in a search, the static model whose leading words are judged too.

    Attributes
    ----------
    judgements_ : how much of each word moved, and the chance of that.
    clusters_, profiles_ : the sampled uses with their senses, and what each sense is like.

    Examples
    --------
    >>> corpus = lexshift.read_corpus("early.txt", "late.txt")
    >>> model = lexshift.models.Contextual(encoder="corpus").fit(corpus)
    >>> corpus.words[model.ids_[model.scores_.argmax()]]
    'mouse'
    """

    encoder: Annotated[str, Field(min_length=1)] = choice.AUTO
    layer: Positive | None = None
    window: Window | None = None
    manner: Literal["auto", "pieces", "xl-lexeme"] = "auto"
    uses: Annotated[Whole, Field(ge=1, le=1_000)] = 100
    distance: Distance = "moved"
    cut: Annotated[Real, Field(gt=0, le=2)] | None = None
    witness: str = "twec"

    revision = 5
    description = "how far the vectors of a word's single uses moved"
    has_vectors = True
    needs_uses = True
    scores_dictionary = False

    def check(self) -> None:
        if choice.is_built_in(self.encoder) and (self.layer or self.manner != "auto"):
            raise InputError(
                f"layer and manner are for a transformer that you name. Leave them out with the encoder "
                f"{self.encoder}, or give a model's name or folder as the encoder."
            )

    def settled(self, corpus: Corpus) -> Self:
        """The model with a named encoder in place of `auto`; see `choice.suitable`."""
        return replace(self, encoder=choice.suitable(corpus)) if self.encoder == choice.AUTO else self

    def prepare(self) -> None:
        if self.encoder != choice.AUTO:  # which waits for the text
            self._encoder().prepare()

    def inputs(self) -> list[str]:
        if self.encoder == choice.AUTO:
            return [replace(self, encoder=name)._encoder().identity for name in manifests()]
        return [self._encoder().identity]

    def memory(self, corpus: Corpus) -> int:
        return super().memory(corpus) + self.settled(corpus)._encoder().memory

    @property
    def is_costly(self) -> bool:
        """Whether it runs a network."""
        return self.encoder == choice.AUTO or self._encoder().is_costly

    @property
    def threads(self) -> int:
        """A network takes every core, so its runs go one at a time."""
        return _ALL_CORES if self.is_costly else 1

    def table(self, corpus: Corpus) -> UseTable:
        """The table of the corpus's uses under this model's encoder."""
        return UseTable(corpus, self.settled(corpus)._encoder())

    def search(self, corpus: Corpus, targets: Sequence[str], ids: Ids, leads: Sequence[int]) -> Self:
        """`fit` for the targets and the words `ids`, which the witness has put in the order of `leads`."""
        return self._fitted(corpus, targets, partial(self._fit, searched=ids, leads=leads))

    def survey(
        self,
        corpus: Corpus,
        advance: Advance,
        targets: Ids,
        others: Ids = NO_WORDS,
        leads: Sequence[int] = (),
    ) -> Survey:
        """See `Surveyor.survey`."""
        table = self.table(corpus)
        surveyor = Surveyor(table, self.uses, self.cut or table.encoder.cut, self.distance, self.random_state)
        return surveyor.survey(targets, others, leads, advance)

    def _fit(
        self,
        corpus: Corpus,
        vocabulary: Vocabulary,
        advance: Advance,
        searched: Ids | None = None,
        leads: Sequence[int] = (),
    ) -> None:
        usable = np.sort(vocabulary.ids[smaller_counts(corpus)[vocabulary.ids] > 0])
        if searched is None:
            searched = NO_WORDS if len(vocabulary.targets) else usable
        targets = np.intersect1d(usable, vocabulary.targets)
        others = np.setdiff1d(np.intersect1d(searched, usable), targets)
        found = self.survey(corpus, advance, targets, others, leads)
        self.ids_, self.scores_, self.similarity_ = (
            found.judgements["word"].copy(),
            found.scores,
            found.cosines,
        )
        self.judgements_, self.clusters_, self.profiles_ = found.judgements, found.clusters, found.profiles
        # One encoder gave all the vectors, so the periods' spaces are aligned already.
        periods, ids, means = found.means
        self.spaces_ = [Space(ids[periods == p], means[periods == p]) for p in range(len(corpus.periods))]

    def _encoder(self) -> Encoder:
        manner = self.encoder.lower() if self.manner == "auto" else self.manner
        return choice.encoder_named(self.encoder, self.layer, self.window, marks_word="xl-lexeme" in manner)

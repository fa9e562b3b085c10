"""`contextual`: compare a word's single uses, and not one vector a period."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Annotated, Literal, Self

import numpy as np
from pydantic import Field

from lexshift.corpus.corpus import Corpus
from lexshift.corpus.splits import smaller_counts
from lexshift.corpus.uses import Uses
from lexshift.encoders import choice
from lexshift.encoders.base import Encoder, Vectors
from lexshift.encoders.manifest import manifests
from lexshift.errors import InputError
from lexshift.models.base import Model, Positive, Real, Whole, Window
from lexshift.models.space import Space
from lexshift.models.vocabulary import Vocabulary
from lexshift.progress import Advance, redirected
from lexshift.uses.clustering import ROW, Clusters, cluster
from lexshift.uses.sampling import common_words, in_batches, ordinary_words, sample_uses, spread_sample
from lexshift.uses.table import UseTable
from lexshift.uses.votes import best_splits

_PEER_USES = 20  # for a transformer; PRT then comes out a little high for them
_CHEAP_NEIGHBOURS, _COSTLY_NEIGHBOURS = (3000, 20), (300, 3)  # words, and uses of each in a period
_NEIGHBOURS_SHARE = 0.25  # of the work
_ALL_CORES = 2**16


@dataclass(kw_only=True, eq=False)
class Contextual(Model):
    """Encodes a sample of each word's uses, scores them across its split, and clusters them.

    It scores the targets, and some ordinary words to compare them with. In a search, the targets are a
    static model's shortlist. `fit` without targets scores all that `min_count` and `max_words` admit.

    Parameters
    ----------
    encoder : `"auto"` follows the text's language. Or `"english"`, `"careful"`, `"careful-english"`,
        `"corpus"`, any BERT-like model on the Hugging Face hub, or a folder with one.
    layer, window : the layer to read, and the context to each side; by default those that suit the encoder.
    manner : `"xl-lexeme"` marks the word and averages the sentence; `"auto"` does so for models of that name.
    uses : how many are sampled from each period.
    distance : `"apd"`, the mean distance between the periods' uses; `"prt"`, between their means; or both.
    cut : how far apart two senses lie at the least; by default one that suits the encoder.
    peers : how many ordinary words are scored for the calibrated thresholds.
    shortlist, shortlist_model : in a search, how many words are scored, and the model that chooses them.

    Attributes
    ----------
    peers_ : the ids of the ordinary words.
    clusters_ : the sampled uses of all the other words, with their senses.

    Examples
    --------
    >>> corpus = lexshift.read_corpus("early.txt", "late.txt")
    >>> model = lexshift.models.Contextual(encoder="corpus").fit(corpus, ["mouse"])
    >>> corpus.words[model.ids_[model.scores_.argmax()]]
    'mouse'
    """

    encoder: Annotated[str, Field(min_length=1)] = choice.AUTO
    layer: Positive | None = None
    window: Window | None = None
    manner: Literal["auto", "pieces", "xl-lexeme"] = "auto"
    uses: Annotated[Whole, Field(ge=1, le=1_000)] = 50
    distance: Literal["apd+prt", "apd", "prt"] = "apd+prt"
    cut: Annotated[Real, Field(gt=0, le=2)] | None = None
    peers: Annotated[Whole, Field(ge=10, le=10_000)] = 40
    shortlist: Positive = 60
    shortlist_model: str = "twec"

    revision = 2
    description = "the distance between the vectors of a word's single uses"
    has_vectors = True
    needs_uses = True

    def check(self) -> None:
        if choice.is_built_in(self.encoder) and (self.layer or self.manner != "auto"):
            raise InputError(
                f"layer and manner are for a transformer that you name. Leave them out with the encoder "
                f"{self.encoder}, or give a model's name or folder as the encoder."
            )

    def settled(self, corpus: Corpus, targets: int) -> Self:
        return self._for(corpus, targets or self.shortlist)

    def prepare(self) -> None:
        if self.encoder != choice.AUTO:  # which waits for the text
            self._encoder().prepare()

    def inputs(self) -> list[str]:
        if self.encoder == choice.AUTO:
            return [replace(self, encoder=name)._encoder().identity for name in manifests()]
        return [self._encoder().identity]

    def shortlisting(self) -> tuple[str, int]:
        return self.shortlist_model, self.shortlist

    def memory(self, corpus: Corpus) -> int:
        return super().memory(corpus) + self._for(corpus, None)._encoder().memory

    @property
    def threads(self) -> int:
        """A network takes every core, so its runs go one at a time."""
        return _ALL_CORES if self.encoder == choice.AUTO or self._encoder().is_costly else 1

    def table(self, corpus: Corpus) -> UseTable:
        """The table of the corpus's uses under this model's encoder."""
        return UseTable(corpus, self._for(corpus, None)._encoder())

    def cluster(self, corpus: Corpus, ids: Sequence[int]) -> Iterator[Clusters]:
        """The senses of each of these words, as `fit` would find them."""
        samples = (sample_uses(corpus, word, self.uses, self.random_state) for word in ids)
        table = self._for(corpus, len(ids)).table(corpus)
        for uses, vectors in table.of_each(samples):
            yield cluster(uses, vectors, self.cut or table.encoder.cut)

    def _fit(self, corpus: Corpus, vocabulary: Vocabulary, advance: Advance) -> None:
        with redirected(lambda share: None):
            splits = best_splits(corpus)
        usable = np.sort(vocabulary.ids[smaller_counts(corpus)[vocabulary.ids] > 0])
        chosen = np.intersect1d(usable, vocabulary.targets) if len(vocabulary.targets) else usable
        self.peers_ = np.intersect1d(usable, ordinary_words(corpus, self.peers))
        self.ids_ = np.union1d(chosen, self.peers_)
        is_chosen, scores, clusters = np.isin(self.ids_, chosen), [], [np.empty(0, ROW)]
        table = self._for(corpus, len(chosen)).table(corpus)
        peer_uses = min(self.uses, _PEER_USES) if table.encoder.is_costly else self.uses
        samples = [
            sample_uses(corpus, word, *((self.uses, self.random_state) if is_wanted else (peer_uses,)))
            for word, is_wanted in zip(self.ids_, is_chosen, strict=True)
        ]
        cut = self.cut or table.encoder.cut
        for word, is_wanted, (uses, vectors) in zip(
            self.ids_, is_chosen, table.of_each(samples), strict=True
        ):
            sides = splits[word].sides(uses.periods)
            first, last = vectors[sides == 0], vectors[sides == 1]
            scores.append(distance(first, last, self.distance) if len(first) and len(last) else np.nan)
            if is_wanted and np.isfinite(scores[-1]):
                clusters.append(cluster(uses, vectors, cut))
            advance((1 - _NEIGHBOURS_SHARE) / len(self.ids_))
        self._set_similarity(1 - np.array(scores))
        self.clusters_ = np.concatenate(clusters)
        self.spaces_ = _mean_spaces(table, Uses.joined([*samples, *self._uses_of_neighbours(table)]))
        advance(_NEIGHBOURS_SHARE)

    def _uses_of_neighbours(self, table: UseTable) -> list[Uses]:
        """A few uses of common words, which get no score but can be the scored words' neighbours."""
        corpus, (words, size) = (
            table.corpus,
            _COSTLY_NEIGHBOURS if table.encoder.is_costly else _CHEAP_NEIGHBOURS,
        )
        ids = np.setdiff1d(common_words(corpus, words), self.ids_)
        return [spread_sample(uses, size) for _, uses in in_batches(corpus, ids)]

    def _for(self, corpus: Corpus, words: int | None) -> Self:
        """The model with a named encoder in place of `auto`; see `choice.suitable`."""
        return replace(self, encoder=choice.suitable(corpus, words)) if self.encoder == choice.AUTO else self

    def _encoder(self) -> Encoder:
        manner = self.encoder.lower() if self.manner == "auto" else self.manner
        return choice.encoder_named(self.encoder, self.layer, self.window, marks_word="xl-lexeme" in manner)


def _mean_spaces(table: UseTable, uses: Uses) -> list[Space]:
    """Each word's mean vector in each period. One encoder gave them all, so they are aligned already."""
    n_words = len(table.corpus.words)
    keys, means = table.means(uses, uses.periods.astype(np.int64) * n_words + uses.words)
    periods, ids = np.divmod(keys, n_words)
    return [Space(ids[periods == p], means[periods == p]) for p in range(len(table.corpus.periods))]


def distance(first: Vectors, last: Vectors, kind: str) -> float:
    """How far two sets of unit vectors lie apart: the mean of the cosine distances that `kind` names."""
    a, b = first.mean(axis=0, dtype=np.float64), last.mean(axis=0, dtype=np.float64)
    # The mean cosine of all pairs is the product of the means.
    cosines = {"apd": a @ b, "prt": a @ b / max(np.linalg.norm(a) * np.linalg.norm(b), 1e-12)}
    return float(1 - np.mean([cosines[name] for name in kind.split("+")]))

"""The concordance as a table: which uses it has, and each one's senses, labels and metadata."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, get_args

import numpy as np

from lexshift.corpus.concordance import Concordance, Order, expanded
from lexshift.corpus.corpus import Corpus
from lexshift.engine.inspection import Inspection
from lexshift.engine.sensing import labels_of
from lexshift.errors import InputError, unknown
from lexshift.labels.sheet import COLUMNS
from lexshift.labels.store import LABEL, normal_label
from lexshift.progress import note
from lexshift.readers.document import column_key
from lexshift.senses.sensed import NONE

if TYPE_CHECKING:
    import pandas as pd

_GUESSED = ("predicted", "confidence")


@dataclass(frozen=True)
class Selection:
    """Which uses a concordance has, and in what order. The fields are the keywords of `Result.uses`."""

    period: Sequence[str] = ()
    sense: Sequence[str] = ()
    where: Sequence[str] = ()
    senses: bool = False
    sort: Order | None = None
    sample: int | None = None
    seed: int = 0
    blind: bool = False
    doubtful: int | None = None
    label: Sequence[str] = ()
    shuffled: bool = False
    rows: slice | None = None

    @property
    def reads_all(self) -> bool:
        """Whether every use needs a sense, and not just those of the model's sample."""
        return self.senses or bool(self.sense or self.doubtful)

    def __post_init__(self) -> None:
        if self.sort not in (None, *get_args(Order)):
            raise unknown("order", str(self.sort), get_args(Order))
        if self.sort and self.blind:
            raise InputError("A blind sample is shuffled, so it cannot be sorted. Leave out --sort.")
        if self.seed < 0 or any(size is not None and size < 1 for size in (self.sample, self.doubtful)):
            raise InputError("--sample and --doubtful should be 1 or more, and --seed 0 or more.")


def listing(inspection: Inspection, words: Sequence[str], selection: Selection) -> "pd.DataFrame":
    """The concordance of these words or phrases, one after the other unless it is blind.

    `attrs["total"]` is its number of rows before `selection.rows` cut it.
    """
    import pandas as pd

    corpus = inspection.corpus
    words = [word for typed in words for word in expanded(corpus, typed)]
    found = {own.word: own for own in (Concordance.of(corpus, word) for word in words)}
    if not found:
        raise InputError("There is no word to look up. Give one or more.")
    for word in words:
        _note_other_lemma(corpus, word)
    chosen = [_selected(inspection, own, selection) for own in found.values()]
    total = sum(map(len, chosen))
    order = (
        np.random.default_rng(selection.seed).permutation(total)
        if selection.blind or selection.shuffled
        else np.arange(total)
    )
    order = order[selection.rows or slice(None)]
    starts, kept, tables = np.cumsum([0, *map(len, chosen)]), np.sort(order), []
    for own, start in zip(chosen, starts, strict=False):
        rows = own.select(kept[(start <= kept) & (kept < start + len(own))] - start)
        tables.append(_blind(corpus, rows) if selection.blind else _in_full(inspection, rows, selection))
    table = pd.concat(tables, ignore_index=True).iloc[kept.searchsorted(order)].reset_index(drop=True)
    if not selection.blind:
        labels = sorted(name for name in table if name.startswith(LABEL))
        table = table[
            [*COLUMNS, *table.columns.intersection(_GUESSED), *labels, *_metadata_columns(corpus).values()]
        ]
    texts = table.columns.drop("confidence", errors="ignore")
    table = table.fillna(dict.fromkeys(texts, "")).astype(dict.fromkeys(texts, "str"))
    table.attrs["total"] = total
    return table


def _note_other_lemma(corpus: Corpus, typed: str) -> None:
    """A form can be one word's lemma and be counted under another's, as `amante` is under `amant`."""
    lemma = corpus.word_for(typed) if corpus.speller.language else None
    if lemma is not None and lemma != corpus.find(typed):
        note(f"The uses that are written {typed!r} count as {corpus.words[lemma]!r}, and are listed there.")


def _selected(inspection: Inspection, concordance: Concordance, selection: Selection) -> Concordance:
    if selection.period:
        concordance = concordance.in_periods(selection.period)
    if selection.where:
        concordance = concordance.where(selection.where)
    if selection.sense:
        sensed = inspection.sensed(concordance.word)
        numbers = [sensed.number_of(name) for name in selection.sense]
        concordance = concordance.select(np.isin(sensed.senses_of(concordance.uses), numbers))
    if selection.label:
        wanted, labels = (
            set(map(normal_label, selection.label)),
            labels_of(inspection.annotations, concordance.word),
        )
        concordance = concordance.select(
            np.array([labels.get(spot) in wanted for spot in concordance.uses.spots()], bool)
        )
    if selection.doubtful:
        sensed = inspection.sensed(concordance.word)
        unlabelled = np.flatnonzero([spot not in sensed.given for spot in concordance.uses.spots()])
        doubts = np.argsort(sensed.guess(concordance.uses.select(unlabelled)).confidence, kind="stable")
        concordance = concordance.select(unlabelled[doubts[: selection.doubtful]])
    if selection.sample:
        concordance = concordance.sample(selection.sample, selection.seed)
    return concordance.sorted_by(selection.sort) if selection.sort else concordance


def _in_full(inspection: Inspection, concordance: Concordance, selection: Selection) -> "pd.DataFrame":
    import pandas as pd

    word, uses = concordance.word, list(concordance)
    is_learnt = inspection.is_learnt(word)
    senses = inspection.model_senses(word, concordance.uses, encode=selection.reads_all and not is_learnt)
    if any(senses) and not (all(senses) or selection.reads_all or is_learnt or selection.rows):
        note(f"Only the model's sample of {word!r} has senses. --senses gives every use one.")
    columns: dict[str, Any] = {
        name: [getattr(use, name) for use in uses] for name in COLUMNS if name != "sense"
    }
    columns["sense"] = senses
    if is_learnt or selection.reads_all:
        guesses = (sensed := inspection.sensed(word)).guess(concordance.uses)
        columns |= {"predicted": np.array([NONE, *sensed.names], object)[guesses.senses]} if is_learnt else {}
        columns["confidence"] = guesses.confidence.round(2)
    for name, labels in inspection.annotations.labels_of(word).items():
        columns[name] = [labels.get(use.id, "") for use in uses]
    for name, heading in _metadata_columns(inspection.corpus).items():
        columns[heading] = [use.metadata.get(name, "") for use in uses]
    return pd.DataFrame(columns)


def _blind(corpus: Corpus, concordance: Concordance) -> "pd.DataFrame":
    """Its ids give nothing away. Those that came with the input often spell out their period."""
    import pandas as pd

    rows = [
        (
            corpus.anchor(corpus.keys_in(*place)[0], place[0], place[2]).id if corpus.marks else use.id,
            *(concordance.word, use.left, use.match, use.right, ""),
        )
        for use, place in zip(concordance, concordance.uses.places(), strict=True)
    ]
    return pd.DataFrame(rows, columns=["id", "word", "left", "match", "right", LABEL])


def _metadata_columns(corpus: Corpus) -> dict[str, str]:
    """Each metadata column's heading. One that would pass for a column of ours gets a prefix."""
    return {
        name: f"document_{name}" if key in (*COLUMNS, *_GUESSED) or key.startswith(LABEL) else name
        for name in corpus.columns
        if (key := column_key(name)) != "date"
    }

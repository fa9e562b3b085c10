"""The concordance as a table: which uses it has, and each one's senses, labels and metadata."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, get_args

import numpy as np

from lexshift.corpus.concordance import Concordance, Order, expanded
from lexshift.corpus.corpus import Corpus
from lexshift.errors import InputError, unknown
from lexshift.labels.agreement import disputed, of_senses
from lexshift.labels.sheet import COLUMNS
from lexshift.labels.store import LABEL, column_of, normal_label
from lexshift.progress import note
from lexshift.readers.document import column_key
from lexshift.senses.accounts import Accounts
from lexshift.senses.accuracy import checking_order
from lexshift.uses.shares import is_counted

if TYPE_CHECKING:
    import pandas as pd

_OCCASIONAL = ("predicted", "confidence", "aside")


@dataclass(frozen=True)
class Selection:
    """Which uses a concordance has, and in what order. The fields are the keywords of `Result.uses`.

    The workbench adds two: `by` gives a `check` the uses that this person has not labelled, so that a team
    labels the same ones, and `disputed` keeps those on which they differ.
    """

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
    counted: bool = False
    check: int | None = None
    by: str = ""
    disputed: bool = False

    def __post_init__(self) -> None:
        if self.sort not in (None, *get_args(Order)):
            raise unknown("order", str(self.sort), get_args(Order))
        if self.sort and self.blind:
            raise InputError("A blind sample is shuffled, so it cannot be sorted. Leave out --sort.")
        if self.seed < 0 or any(
            size is not None and size < 1 for size in (self.sample, self.doubtful, self.check)
        ):
            raise InputError("--sample, --doubtful and --check should be 1 or more, and --seed 0 or more.")
        if self.check and any(
            (self.period, self.sense, self.where, self.label, self.sample, self.doubtful, self.counted)
        ):
            raise InputError(
                "--check draws from all of a word's uses. Leave out the flags that choose among them."
            )


def listing(accounts: Accounts, words: Sequence[str], selection: Selection) -> "pd.DataFrame":
    """The concordance of these words or phrases, one after the other unless it is blind.

    `attrs["total"]` is its number of rows before `selection.rows` cut it.
    """
    import pandas as pd

    corpus = accounts.corpus
    words = [word for typed in words for word in expanded(corpus, typed)]
    found = {own.word: own for own in (Concordance.of(corpus, word) for word in words)}
    if not found:
        raise InputError("There is no word to look up. Give one or more.")
    for word in words:
        _note_other_lemma(corpus, word)
    chosen = [_selected(accounts, own, selection) for own in found.values()]
    total = sum(map(len, chosen))
    # A check keeps its own random order, so that any start of it is a random sample, and the same for all.
    is_shuffled = (selection.blind or selection.shuffled) and not selection.check
    order = np.random.default_rng(selection.seed).permutation(total) if is_shuffled else np.arange(total)
    order = order[selection.rows or slice(None)]
    starts, kept, tables = np.cumsum([0, *map(len, chosen)]), np.sort(order), []
    for own, start in zip(chosen, starts, strict=False):
        rows = own.select(kept[(start <= kept) & (kept < start + len(own))] - start)
        tables.append(_blind(corpus, rows) if selection.blind else _in_full(accounts, rows, selection))
    table = pd.concat(tables, ignore_index=True).iloc[kept.searchsorted(order)].reset_index(drop=True)
    if not selection.blind:
        labels = sorted(name for name in table if name.startswith(LABEL))
        table = table[
            [*COLUMNS, *table.columns.intersection(_OCCASIONAL), *labels, *_metadata_columns(corpus).values()]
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


def _selected(accounts: Accounts, concordance: Concordance, selection: Selection) -> Concordance:
    word, size = concordance.word, len(concordance)
    if selection.check:
        order, finder = checking_order(size), accounts.annotations.finder(word)
        columns = of_senses(accounts.annotations.labels_of(word))
        done = {*columns.get(column_of(selection.by), ())} if selection.by else set().union(*columns.values())
        return concordance.select(order[[finder.ids[at] not in done for at in order]][: selection.check])
    if selection.disputed:
        ids = disputed(accounts.annotations.labels_of(word))
        return concordance.select(np.array([use in ids for use in accounts.annotations.finder(word).ids]))
    if selection.period:
        concordance = concordance.in_periods(selection.period)
    if selection.where:
        concordance = concordance.where(selection.where)
    if selection.label:
        wanted, labels = (
            set(map(normal_label, selection.label)),
            accounts.annotations.labelled_spots(word, checks=True),
        )
        concordance = concordance.select(
            np.array([labels.get(spot) in wanted for spot in concordance.uses.spots()], bool)
        )
    if selection.counted or selection.sense or selection.doubtful:
        senses = accounts.of(word) if selection.counted and not selection.doubtful else accounts.read(word)
        is_kept = senses.is_counted.copy() if selection.counted else np.ones(len(senses.uses), bool)
        if selection.sense:
            is_kept &= np.isin(senses.numbers, list(map(senses.number_of, selection.sense)))
        if selection.doubtful:
            labels = accounts.annotations.labelled_spots(word, checks=True)
            is_kept &= [spot not in labels for spot in senses.uses.spots()]
        concordance = concordance.select(np.append(is_kept, False)[senses.rows_of(concordance.uses)])
        if selection.doubtful:
            confidence = senses.guesses.confidence[senses.rows_of(concordance.uses)]
            concordance = concordance.select(np.argsort(confidence, kind="stable")[: selection.doubtful])
    if selection.sample:
        concordance = concordance.sample(selection.sample, selection.seed)
    if selection.senses and not (selection.blind or selection.counted) and 2 * len(concordance) >= size:
        accounts.read(word)
    return concordance.sorted_by(selection.sort) if selection.sort else concordance


def _in_full(accounts: Accounts, concordance: Concordance, selection: Selection) -> "pd.DataFrame":
    import pandas as pd

    word, uses, corpus = concordance.word, list(concordance), accounts.corpus
    columns: dict[str, Any] = {
        name: [getattr(use, name) for use in uses] if name != "sense" else "" for name in COLUMNS
    }
    if senses := accounts.at(word, concordance.uses) if selection.senses else accounts.get(word):
        rows = senses.rows_of(concordance.uses)
        keys = {-1: ""} | {number: senses.name(number).key for number in (0, *senses.names)}
        columns["sense"] = list(map(keys.get, np.where(rows < 0, -1, senses.numbers[rows]).tolist()))
        if senses.source == "learnt":
            columns["predicted"] = list(map(keys.get, senses.guesses.senses[rows].tolist()))
        if senses.source == "learnt" or selection.senses or selection.sense or selection.doubtful:
            columns["confidence"] = senses.guesses.confidence[rows].round(2)
        if (unread := int((rows < 0).sum())) and not selection.rows:
            note(
                f"{unread:,} of these uses of {word!r} have not been read. --senses gives every use a sense."
            )
    if corpus.whole is not corpus:
        columns["aside"] = np.where(is_counted(concordance.uses), "", "yes")
    for name, labels in accounts.annotations.labels_of(word).items():
        columns[name] = [labels.get(use.id, "") for use in uses]
    for name, heading in _metadata_columns(corpus).items():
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
        name: f"document_{name}" if key in (*COLUMNS, *_OCCASIONAL) or key.startswith(LABEL) else name
        for name in corpus.columns
        if (key := column_key(name)) != "date"
    }

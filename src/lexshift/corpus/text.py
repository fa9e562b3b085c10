"""A corpus's stored text: word ids for the models, over one vocabulary for all periods, and their wording."""

import json
import re
from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from lexshift.corpus.derived import Derived
from lexshift.corpus.identity import Anchor, Anchors, use_key
from lexshift.corpus.storage import Files, chunks
from lexshift.corpus.where import unknown_column
from lexshift.corpus.wording import Span, Use, Wording
from lexshift.files import digest
from lexshift.migrations.corpora import no_metadata
from lexshift.migrations.use_ids import former_id
from lexshift.readers.document import column_key
from lexshift.readers.options import CURES, Cure
from lexshift.readers.spelling import Speller, cased

_PART_OF_SPEECH = re.compile(  # the usual names of word classes, and Penn's, CLAWS's and STTS's for open ones
    r"(?i:[nvajr]|noun|verb|propn|adj[ad]?|adv|adp|aux|det|pron|num|intj|conj|[cs]conj|part|nom|ver|n[ep]s?|nn[a-z]{0,2}"
    r"|v[bv][a-z]{0,3}|jj[rst]?|r[br][rst]?|cd)|[A-Z]{2,5}"
)


class Sentence(NamedTuple):
    text: str
    document: str
    date: str


class Text:
    """An encoded corpus on disk. It holds every word, however rare; models choose their own vocabulary.

    Parameters
    ----------
    path : the corpus's folder. `lexshift.read_corpus` makes a corpus from text.
    scratch : where models keep what they derive from the corpus and share, such as co-occurrence counts.
        By default a temporary folder that lasts as long as this object.
    verify : whether to check every file against its checksum.

    Attributes
    ----------
    periods : the periods' names, oldest first.
    group_by : the column whose values stand in the place of periods, if any. They have no order in time.
    digest : a hash of the words, tokens and sentence breaks, which is all that training reads.
    text_digest : a hash that also covers the wording, the spans, the documents and their metadata.
    checksum : a hash of everything in the folder, down to the periods' names.
    folds_case : whether the words were put in lower case.
    notes : what was put right or set aside, as sentences.
    doubts : for each word that cannot be judged because of its spelling, the reason.
    respellings : for each way of spelling that was put right, its periods, and the word for each spelling.
    derived : the arrays that have been worked out from it, such as the chance test.
    sources : the `source_hashes` of the files that `read_corpus` has just read it from.
    within, unit : the metadata columns that it was read with as controls, if any.
    """

    def __init__(self, path: Path, *, scratch: Path | None = None, verify: bool = True) -> None:
        self._files = Files(path, verify=verify)
        facts = self._files.manifest.facts
        self.path = self._files.path
        self.checksum = self._files.manifest.checksum
        self.periods: tuple[str, ...] = tuple(facts["periods"])
        self.group_by: str | None = facts.get("group_by")
        self.digest: str = facts["digest"]
        self.text_digest = digest(self._files.manifest.files)
        self.folds_case: bool = facts["folds_case"]
        self.within: str | None = facts.get("within")
        self.unit: str | None = facts.get("unit")
        self._skipped_cures: Sequence[str] = CURES if facts.get("as_is") else facts.get("skipped_cures", ())
        self.notes: list[str] = facts.get("notes", [])
        self.doubts: dict[int, str] = dict(facts.get("doubts", ()))
        self.respellings: list[tuple[list[int], dict[str, str]]] = facts.get("respellings", [])
        self._counted: list[tuple[int, int]] | None = facts.get("counted")  # sentences and documents
        self.derived = Derived(self.checksum, scratch)
        self.sources: list[str] = []
        self._wordings: dict[int, Wording] = {}
        self._last_cells: tuple[object, dict[str, str]] = None, {}

    @property
    def period_noun(self) -> str:
        """What messages call one of the `periods`."""
        return "group" if self.group_by else "period"

    def wants(self, cure: Cure) -> bool:
        """Whether this may be put right unasked, which `--as-is` and `--skip-cure` forbid."""
        return cure not in self._skipped_cures

    def hold(self) -> Self:
        """Keep this corpus readable even if its folder is replaced, moved or deleted, and return it.

        Without this, reading from a replaced folder is an error. Holding copies nothing.
        """
        self._files.hold()
        return self

    def copy_to(self, folder: Path) -> None:
        """Write the corpus to `folder`, whole or not at all. What was there is replaced."""
        self._files.copy_to(folder)

    @property
    def scratch(self) -> Path:
        return self.derived.scratch

    @cached_property
    def words(self) -> list[str]:
        """The words, in the order of their ids."""
        return list(self._files.json("words.json"))

    @cached_property
    def counts(self) -> NDArray[np.int64]:
        """Uses of each word, of shape (periods, words)."""
        return self._files.npy("counts.npy")

    @cached_property
    def sizes(self) -> NDArray[np.int64]:
        """The number of tokens in each period."""
        return np.asarray(self.counts.sum(axis=1))

    @cached_property
    def document_counts(self) -> NDArray[np.int64]:
        """The number of documents that use each word, of shape (periods, words)."""
        return self._files.npy("document_counts.npy")

    @cached_property
    def capital_share(self) -> NDArray[np.float32]:
        """The share of each word's uses inside a sentence that have a capital, of shape (periods, words)."""
        return self._files.npy("capital_share.npy")

    @cached_property
    def tag_counts(self) -> dict[int, dict[str, int]]:
        """For each word id, how often it carries each tag. Empty if the text has no tags."""
        tags: dict[int, dict[str, int]] = {}
        for word, tag, count in self._files.json("tags.json"):
            tags.setdefault(word, {})[tag] = count
        return tags

    def tag(self, word: int) -> str:
        """A word's commonest tag, or else the ending of a form such as `plane_nn`, or else ''."""
        if counts := self.tag_counts.get(word):
            return max(counts, key=counts.__getitem__)
        ending = _ending(self.words[word])
        return ending if ending and (_PART_OF_SPEECH.fullmatch(ending) or self._has_tags_in_words) else ""

    def find(self, word: str) -> int | None:
        """The id of a word as a user would type it, or None. A form finds its lemma, or its group."""
        if self.speller.language and (usual := self._usual_forms.get(self.speller.form(word))):
            word = usual.capitalize() if word[:1].isupper() else usual  # the lemmatiser knows only that one
        speller, found = self.speller, self._ids.get(word)
        if found is None and not speller.dotless_i:
            found = self._ids.get(cased(word, self.folds_case))
        for spell in (speller.form, speller.word, self._as_raw_text):
            found = self._ids_by_form.get(spell(" ".join(word.split()))) if found is None else found
        return None if found is None else self.merged.get(found, found)

    def word_for(self, written: str) -> int | None:
        """The id that a token gets which is written so, or None. Unlike `find`, it always takes the lemma."""
        if self.speller.language:
            return self._ids_by_form.get(self.speller.word(written))
        return self._ids.get(written)

    @cached_property
    def speller(self) -> Speller:
        """How spellings were made into this corpus's words."""
        facts = self._files.manifest.facts
        return Speller(
            self.folds_case,
            facts.get("dotless_i", False),
            tuple(facts.get("folds", ())),
            facts.get("language"),
        )

    @cached_property
    def merged(self) -> dict[int, int]:
        """For each word that a list grouped with others, the id of its group."""
        return dict(self._files.json("merged.json")) if "merged.json" in self._files else {}

    @property
    def whole(self) -> Self:
        """A view that also has the sentences that are set aside, after the others. Its counts stay the same.

        A use has the same position in both, so the concordance can show what was found in the counted text.
        """
        return self._whole if self._counted else self

    @cached_property
    def _whole(self) -> Self:
        view = object.__new__(type(self))
        vars(view).update(vars(self), _counted=None)
        return view

    def reading_order(self, period: int) -> NDArray[np.int64]:
        """The place that each sentence of `whole` had before any was set aside."""
        if (name := f"order-{period}.i64") in self._files:
            return self._files.array(name, "<i8")
        return np.arange(len(self.whole.offsets(period)) - 1)

    def tokens(self, period: int) -> NDArray[np.int32]:
        """The period's word ids, in reading order."""
        return self._files.array(f"tokens-{period}.i32", "<i4")[: self.offsets(period)[-1]]

    def offsets(self, period: int) -> NDArray[np.int64]:
        """Sentence `i` is `tokens[offsets[i]:offsets[i + 1]]`."""
        offsets = self._files.array(f"offsets-{period}.i64", "<i8")
        return offsets[: self._counted[period][0] + 1] if self._counted else offsets

    def positions(self, period: int, words: NDArray[np.integer]) -> NDArray[np.int64]:
        """Where in `tokens(period)` any of these word ids stands."""
        wanted = np.zeros(len(self.words), bool)
        wanted[words] = True
        found = [start + np.flatnonzero(wanted[chunk]) for start, chunk in chunks(self.tokens(period))]
        return np.concatenate([np.empty(0, np.int64), *found])

    def use_at(self, period: int, position: int) -> Use:
        """The use at a position in `tokens(period)`."""
        sentence = int(self.offsets(period).searchsorted(position, "right")) - 1
        document = int(self.document_starts(period).searchsorted(sentence, "right")) - 1
        return self.use_in(period, document, sentence, position)

    def use_in(self, period: int, document: int, sentence: int, position: int) -> Use:
        """`use_at`, for a caller that knows the position's document and sentence."""
        wording, (_, name, date) = self._wording(period), self._documents[period][document]
        text, (start, end, mark), n_fused = wording.locate(sentence, position)
        if mark >= 0:
            identifier = self.marks[mark]
        elif self._files.manifest.facts.get("ids_by_words"):
            identifier = self._anchors.id(use_key(text, start, end, n_fused), period, sentence)
        else:  # a corpus that an older release stored keeps the ids that its user has seen
            identifier = former_id(name, date, wording.number(sentence), text, start, end, n_fused)
        word, metadata = wording.word_at(position), self.document_metadata(period, document)
        return Use(identifier, word, self.periods[period], name, date, metadata, text, start, end)

    def written_in(self, period: int, sentence: int, position: int) -> tuple[str, str, str]:
        """The `left`, `match` and `right` of a use, which take far less work than its id."""
        text, (start, end, _), _ = self._wording(period).locate(sentence, position)
        return text[:start], text[start:end], text[end:]

    def keys_in(self, period: int, document: int, sentence: int, position: int) -> tuple[str, str]:
        """The `use_key` of a use, and the id that older releases gave it."""
        wording, (_, name, date) = self._wording(period), self._documents[period][document]
        text, (start, end, _), n_fused = wording.locate(sentence, position)
        place = text, start, end, n_fused
        return use_key(*place), former_id(name, date, wording.number(sentence), *place)

    def anchor(self, key: str, period: int, sentence: int) -> Anchor:
        """What finds the use with this `use_key` again, after the text has been edited."""
        return self._anchors.anchor(key, period, sentence)

    def spans(self, period: int, sentence: int) -> tuple[str, list[Span]]:
        """A sentence's wording, and where each of its tokens stands in that."""
        return self._wording(period).spans(sentence)

    @cached_property
    def marks(self) -> list[str]:
        """The identifiers of the uses that were marked in the input. Most corpora have none."""
        return list(self._files.json("marks.json")) if "marks.json" in self._files else []

    @property
    def columns(self) -> list[str]:
        """The names of the documents' metadata columns, as the user wrote them."""
        return list(self._columns.values())

    def column(self, name: str) -> str:
        """The one of `columns` that a user means, whatever the case, accents, spaces and punctuation."""
        if "columns.json" not in self._files:
            raise no_metadata(name)
        if column_key(name) not in self._columns:
            raise unknown_column(name, self.columns)
        return self._columns[column_key(name)]

    def metadata(self, period: int, column: str) -> list[str]:
        """A column's value for every document of a period; '' where a document has none."""
        key = column_key(self.column(column))
        return [self._cells(period, index).get(key, "") for index in range(len(self.document_starts(period)))]

    def has_wording(self, period: int, index: int) -> bool:
        """False for a sentence that is stored as its tokens alone."""
        return bool(self._wording(period).text(index))

    def sentence_words(self, period: int, index: int) -> list[str]:
        """A sentence's tokens."""
        return self._wording(period).tokens(index)

    def sentence(self, period: int, index: int) -> Sentence:
        """A sentence in its original wording, on one line, with its source."""
        wording = self._wording(period).text(index)
        document = self._documents[period][self.document_of(period, np.array([index]))[0]]
        return Sentence(" ".join(wording.split() or self.sentence_words(period, index)), *document[1:])

    def document_names(self, period: int) -> list[str]:
        return [name for _, name, _ in self._documents[period][: len(self.document_starts(period))]]

    def document_dates(self, period: int) -> list[str]:
        return [date for _, _, date in self._documents[period][: len(self.document_starts(period))]]

    def document_metadata(self, period: int, document: int) -> dict[str, str]:
        """A document's cells, by the names in `columns`."""
        place, cells = self._last_cells  # a concordance asks for one document many times in a row
        if place != (period, document):
            cells = {self._columns[key]: cell for key, cell in self._cells(period, document).items()}
            self._last_cells = (period, document), cells
        return cells.copy()

    def document_starts(self, period: int) -> NDArray[np.int64]:
        """The index of each document's first sentence."""
        return self._document_starts[period][: self._counted[period][1] if self._counted else None]

    def document_sizes(self, period: int) -> NDArray[np.int64]:
        """The number of tokens in each document."""
        return np.diff(self.offsets(period)[[*self.document_starts(period), -1]])

    def document_of(self, period: int, sentences: NDArray[np.integer]) -> NDArray[np.int64]:
        """The index of the document that holds each sentence."""
        return np.searchsorted(self.document_starts(period), sentences, side="right") - 1

    def _cells(self, period: int, document: int) -> dict[str, str]:
        return dict(json.loads(self._files.row("metadata", period, document).decode() or "{}"))

    def _wording(self, period: int) -> Wording:
        if period not in self._wordings:
            self._wordings[period] = Wording(self._files, period, self.words)
        return self._wordings[period]

    @cached_property
    def _anchors(self) -> Anchors:
        periods = range(len(self.periods))
        return Anchors(
            [*map(self._wording, periods)], self._documents, self.words, [*map(self.reading_order, periods)]
        )

    @cached_property
    def _columns(self) -> dict[str, str]:
        return dict(self._files.json("columns.json")) if "columns.json" in self._files else {}

    @cached_property
    def _ids(self) -> dict[str, int]:
        return {word: index for index, word in enumerate(self.words)}

    @cached_property
    def _usual_forms(self) -> dict[str, str]:
        """The forms of which every use was joined. An older release's rules are for some periods only."""
        facts = self._files.manifest.facts
        gone = set(facts.get("respelt_uses", ())) - set(facts.get("respelt_kept", ()))
        return {odd: usual for _, own in self.respellings for odd, usual in own.items() if odd in gone}

    @cached_property
    def _ids_by_form(self) -> dict[str, int]:
        """Where several words have one form, as in the first format they may, the commonest is meant."""
        form = replace(self.speller, dotless_i=False).form
        return {
            form(self.words[word]): word
            for word in np.argsort(self.counts.sum(axis=0), kind="stable").tolist()
        }

    def _as_raw_text(self, word: str) -> str:
        """Without the apostrophe or stop at its end, which the tokeniser leaves out."""
        form = replace(self.speller, dotless_i=False).form(word)
        return form.rstrip("'.").lstrip("'") if self.folds_case else form

    @cached_property
    def _has_tags_in_words(self) -> bool:
        """Whether most tokens end as `the_dt` does. Otherwise `cold_war` is a compound."""
        uses = self.counts.sum(axis=0)
        return bool(uses @ [bool(_ending(word)) for word in self.words] > uses.sum() / 2)

    @cached_property
    def _documents(self) -> list[list[tuple[int, str, str]]]:
        return list(self._files.json("documents.json"))

    @cached_property
    def _document_starts(self) -> list[NDArray[np.int64]]:
        return [np.array([start for start, _, _ in period], np.int64) for period in self._documents]


def _ending(word: str) -> str:
    stem, _, ending = word.rpartition("_")
    return ending if stem and ending.isalpha() and len(ending) <= 5 else ""

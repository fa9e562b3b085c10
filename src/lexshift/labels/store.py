"""A user's labels and sense names, attached to the uses of one corpus."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path

from lexshift.corpus.corpus import Corpus
from lexshift.corpus.identity import Anchor
from lexshift.errors import InputError, listed, unknown, warn
from lexshift.labels.agreement import NONE, RIGHT, UNDECIDED, WRONG, majority
from lexshift.labels.examples import uses_in
from lexshift.labels.finder import Finder, spelled
from lexshift.labels.reviews import Review, Reviews
from lexshift.labels.stored import Columns, Stored, lock
from lexshift.readers.document import column_key

LABEL = "label"
"""The column of labels. Those of further annotators are `label_2`, `label_anna` and the like."""
_NO_SENSES = UNDECIDED, NONE, RIGHT, WRONG
_FEWEST_NAMED, _LEAST_NAMED_SHARE = 3, 2 / 3


def normal_label(text: str) -> str:
    """Case and spacing do not matter. Neither does the `.0` that a spreadsheet adds to a whole number."""
    label = " ".join(unicodedata.normalize("NFC", text).lower().split())
    return re.sub(r"^(-?\d+)[.,]0+$", r"\1", label)


def column_of(annotator: str) -> str:
    return "_".join(filter(None, [LABEL, column_key(annotator)]))


class Annotations:
    """The annotations in the file `path`. Uses are given by their `Use.id` in `corpus`.

    Each change reads the file again under a lock, so any number of commands may write at once. A label whose
    sentence the corpus lacks stays in the file, and is attached again when the sentence comes back.
    """

    def __init__(self, path: Path | None, corpus: Corpus, finders: dict[str, Finder] | None = None) -> None:
        """`finders` keeps each word's uses for later objects, since listing them takes a while."""
        self._path, self._corpus = path, corpus
        self._stored = Stored.read(path) if path else Stored()
        self._finders = {} if finders is None else finders
        self._names: dict[str, dict[str, str]] = {}
        self._is_editing = False

    @property
    def path(self) -> Path:
        if self._path is None:
            raise InputError("Annotations are kept with a saved result. Call `result.save(folder)` first.")
        return self._path

    @property
    def labelled_words(self) -> list[str]:
        """The words and phrases that have labels, as far as this corpus has them."""
        words = (
            spelled(self._corpus, word) for word, own in self._stored.labels.items() if any(own.values())
        )
        find = self._corpus.find
        return [w for w in dict.fromkeys(words) if find(w) is not None or None not in map(find, w.split())]

    @property
    def is_empty(self) -> bool:
        return not (self._stored.labels or self._stored.names or self._stored.learnt or self._stored.reviews)

    @property
    def sheets(self) -> dict[str, str]:
        return self._stored.sheets

    def finder(self, word: str) -> Finder:
        if word not in self._finders:
            self._finders[word] = Finder(self._corpus, word)
        return self._finders[word]

    def labels_of(self, word: str) -> Columns:
        """A word's labels. One that found no use has its stored anchor, in brackets, in place of an id."""
        columns: Columns = {}
        for spelling in self._spellings(word, self._stored.labels):
            for column, labels in self._stored.labels[spelling].items():
                columns.setdefault(column, {}).update(
                    zip(labels, map(normal_label, labels.values()), strict=True)
                )
        return {column: self._attached(word, labels) for column, labels in columns.items() if labels}

    def labelled_spots(self, word: str, *, checks: bool = False) -> dict[tuple[int, int], str]:
        """The label that most annotators gave, by the use's period and position; or else its check."""
        if not (columns := self.labels_of(word)):
            return {}
        finder, labels = (
            self.finder(word),
            {use: own for column in columns.values() for use, own in column.items()},
        )
        kept = {use: label for use, label in labels.items() if checks and label in (RIGHT, WRONG)}
        kept |= {use: label for use in labels if (label := majority(use, columns))}
        spots = zip(finder.concordance.uses.spots(), finder.ids, strict=True)
        return {spot: kept[use] for spot, use in spots if use in kept}

    @property
    def named_words(self) -> list[str]:
        return [spelled(self._corpus, word) for word, names in self._stored.names.items() if names]

    def names_of(self, word: str) -> dict[str, str]:
        """For each use of a sense that the user has named, that name."""
        if word not in self._names:
            self._names[word] = self._attached(word, self._joined(word, self._stored.names))
        return self._names[word]

    def name_of(self, word: str, uses: Iterable[str]) -> str:
        """The name that the user gave to most of these uses' sense, or ''."""
        named = self.names_of(word)
        counts = Counter(named[use] for use in uses if use in named) if named else Counter()
        name, count = counts.most_common(1)[0] if counts else ("", 0)
        return name if count >= max(_FEWEST_NAMED, _LEAST_NAMED_SHARE * counts.total()) else ""

    @property
    def learnt_words(self) -> list[str]:
        words = (
            spelled(self._corpus, word) for word in self._stored.learnt if not self._stored.unlearnt.get(word)
        )
        return [word for word in dict.fromkeys(words) if self._corpus.find(word) is not None]

    def examples_of(self, word: str) -> dict[str, str]:
        """The phrases that the user gave as examples of a word's senses, each with its sense."""
        return self._joined(word, self._stored.learnt)

    def definitions_of(self, word: str) -> dict[str, str]:
        return self._joined(word, self._stored.definitions)

    def set_learnt(self, word: str, examples: Mapping[str, str], definitions: Mapping[str, str]) -> None:
        """From now on, learn the word's senses from its labels and these. A sense of '' takes a text away."""
        with self.editing():
            given = self.examples_of(word) | dict(examples), self.definitions_of(word) | dict(definitions)
            self._stored.unlearnt |= dict.fromkeys(self._spellings(word, self._stored.unlearnt), False)
            for stored, texts in zip((self._stored.learnt, self._stored.definitions), given, strict=True):
                for spelling in self._spellings(word, stored):
                    del stored[spelling]
                stored[word] = {text: normal_label(own) for text, own in texts.items() if own.strip()}

    def set_unlearnt(self, word: str) -> None:
        """The word's labels, examples and definitions stay, for when it is learnt again."""
        with self.editing():
            self._stored.unlearnt |= dict.fromkeys(self._spellings(word, self._stored.learnt), True)

    def lost(self) -> dict[str, int]:
        """For each word that has any, the number of labels that found no use."""
        words = dict.fromkeys(spelled(self._corpus, word) for word in self._stored.labels)
        ids = {word: set(self.finder(word).ids) for word in words}
        counts = {
            word: sum(len(own.keys() - ids[word]) for own in self.labels_of(word).values()) for word in words
        }
        return {word: count for word, count in counts.items() if count}

    def report_lost(self) -> None:
        """Warn of the labels, the names of senses and the examples that found no use."""
        if lost := self.lost():
            warn(
                f"{sum(lost.values())} of your labels found no use in this corpus: "
                f"{listed([f'{count} of {word!r}' for word, count in lost.items()])}. They are kept in "
                f"{self.path}, and will be attached again if their sentences come back."
            )
        for word in dict.fromkeys(spelled(self._corpus, word) for word in self._stored.names):
            named = self.names_of(word)
            if lost_names := sorted({*named.values()} - {named.get(use) for use in self.finder(word).ids}):
                warn(f"These senses of {word!r} found no use in this corpus: {listed(lost_names)}.")
        for word in dict.fromkeys(spelled(self._corpus, word) for word in self._stored.learnt):
            if phrases := [
                repr(own) for own in self.examples_of(word) if not uses_in(self._corpus, word, own)
            ]:
                warn(
                    f"These examples of {word!r} found no use in this corpus, and teach nothing until they "
                    f"come back: {listed(phrases)}. They are kept in {self.path}."
                )

    def set_label(self, word: str, use: str, label: str, by: str = "") -> str:
        """Store one label, and return the one that this annotator had given to the use. '' is none."""
        column = column_of(by)
        with self.editing():
            self._stored.senses[word] = self.senses_of(word)  # a sense keeps its key when its last label goes
            ids = (self.finder(word).ids[index] for index in self.finder(word).find([use]).values())
            before = self.labels_of(word).get(column, {}).get(next(ids, ""), "")
            self.set_labels(word, column, {use: label})
            self._stored.senses[word] = self.senses_of(word)
        return before

    def senses_of(self, word: str) -> list[str]:
        """The user's own senses of a word. Each keeps its place, so one that was removed leaves ''."""
        placed = self._stored.senses.get(word, [])
        texts = *self.labels_of(word).values(), self.examples_of(word), self.definitions_of(word)
        return [*placed, *sorted({own for part in texts for own in part.values()} - {*placed, *_NO_SENSES})]

    def rename_sense(self, word: str, old: str, new: str) -> None:
        """In everyone's labels, and in the examples and definitions. A `new` of '' removes all of those."""
        old, new = normal_label(old), normal_label(new)
        with self.editing():
            if not old or old not in (senses := self.senses_of(word)):
                raise unknown(f"sense of {word!r}", old, filter(None, self.senses_of(word)))
            if new in (RIGHT, WRONG):
                raise InputError(f"{new!r} is a label with a meaning of its own. Choose another name.")
            stored = self._stored
            parts = [
                own for name in self._spellings(word, stored.labels) for own in stored.labels[name].values()
            ]
            parts += [
                own[name]
                for own in (stored.learnt, stored.definitions)
                for name in self._spellings(word, own)
            ]
            for texts in parts:
                for key in [key for key in texts if normal_label(texts[key]) == old]:
                    del texts[key]
                    texts.update({key: new} if new else {})
            senses[senses.index(old)] = "" if new in {*senses, *_NO_SENSES} - {old} else new
            stored.senses[word] = senses

    @property
    def reviews(self) -> dict[str, Reviews]:
        return {spelled(self._corpus, word): own for word, own in self._stored.reviews.items()}

    def set_review(self, word: str, review: Review) -> None:
        """One with neither a mark nor a note takes the person's earlier one away.

        Other people's stay. A review without a name is anybody's, so the next one replaces it.
        """
        with self.editing():
            person, kept = column_key(review.by), Reviews()
            for spelling in list(self._spellings(word, self._stored.reviews)):
                kept |= self._stored.reviews.pop(spelling)
            kept = {other: own for other, own in kept.items() if other not in (person, "")}
            kept |= {person: review} if review.review or review.note else {}
            self._stored.reviews |= {word: dict(sorted(kept.items()))} if kept else {}

    def set_labels(self, word: str, column: str, labels: Mapping[str, str]) -> None:
        with self.editing():
            columns = [self._stored.labels[w] for w in self._spellings(word, self._stored.labels)]
            own = self._stored.labels.setdefault(word, {}).setdefault(column, {})
            normal = {use: normal_label(label) for use, label in labels.items()}
            self._set(word, own, [other.get(column, {}) for other in columns], normal)

    def set_names(self, word: str, names: Mapping[str, str]) -> None:
        """Store the name of each of these uses' sense. '' takes a name away."""
        with self.editing():
            earlier = [self._stored.names[w] for w in self._spellings(word, self._stored.names)]
            self._set(word, self._stored.names.setdefault(word, {}), earlier, names)
            self._names.clear()

    def add_labels(self, labels: Mapping[str, Columns], source: object, remedy: str | None) -> None:
        """Store labels by word. With a `remedy`, one that contradicts a stored label is an error."""
        with self.editing():
            if remedy:
                self.refuse_contradictions(labels, source, remedy)
            for word, columns in labels.items():
                for column, by_use in columns.items():
                    self.set_labels(word, column, by_use)

    def refuse_contradictions(self, labels: Mapping[str, Columns], source: object, remedy: str) -> None:
        clashes = [
            (use, old, new)
            for word, columns in labels.items()
            for column, kept in self.labels_of(word).items()
            for use, new in columns.get(column, {}).items()
            if (old := kept.get(use, new)) != new
        ]
        if clashes:
            use, old, new = clashes[0]
            raise InputError(
                f"{source} contradicts {len(clashes):,} of the labels taken earlier: {use} was {old!r}, "
                f"and is now {new!r}. {remedy}"
            )

    def take_in(self, other: "Annotations") -> None:
        """Store all that another file has for this corpus, or keeps for sentences that it lacks."""
        with self.editing():
            for word in other.labelled_words:
                for column, labels in other.labels_of(word).items():
                    self.set_labels(
                        word, column, dict.fromkeys(labels.keys() & set(self.finder(word).ids), "")
                    )
            self._stored.update(other._stored)
            self.anchor_former_ids()

    def anchor_former_ids(self) -> None:
        """Replace the ids of version 1 by anchors. That needs the corpus as it was when they were given."""
        if any(self._former_ids()):
            with self.editing():
                for stored, former, anchor in list(self._former_ids()):
                    stored.setdefault(anchor, stored.pop(former))

    @contextmanager
    def editing(self) -> Iterator[None]:
        """Make several changes as one, of which all are stored or none."""
        if self._is_editing:
            yield
            return
        with lock(self.path):
            self._stored, self._names, self._is_editing = Stored.read(self.path), {}, True
            try:
                yield
                self._stored.write(self.path)
            except BaseException:
                self._stored, self._names = Stored.read(self.path), {}
                raise
            finally:
                self._is_editing = False

    def _former_ids(self) -> Iterator[tuple[dict[str, str], str, str]]:
        columns = [(word, own) for word, columns in self._stored.labels.items() for own in columns.values()]
        for word, stored in (*columns, *self._stored.names.items()):
            if former := [use for use in stored if not Anchor.parse(use)]:
                finder = self.finder(spelled(self._corpus, word))
                yield from (
                    (stored, use, str(finder.anchor(index))) for use, index in finder.find(former).items()
                )

    def _attached(self, word: str, stored: Mapping[str, str]) -> dict[str, str]:
        if not stored:
            return {}
        finder = self.finder(word)
        found = finder.find(stored)
        return {finder.ids[found[use]] if use in found else f"({use})": text for use, text in stored.items()}

    def _set(
        self, word: str, own: dict[str, str], earlier: list[dict[str, str]], new: Mapping[str, str]
    ) -> None:
        finder = self.finder(word)
        found = finder.find(new)
        if strangers := [use for use in new if use not in found]:
            raise InputError(f"{strangers[0]!r} is the id of no use of {word!r} in this corpus.")
        changed = set(found.values())
        for stored in earlier:
            for use in [use for use, index in finder.find(stored).items() if index in changed]:
                del stored[use]
        own |= {str(finder.anchor(found[use])): text for use, text in new.items() if text}

    def _joined(self, word: str, stored: Mapping[str, dict[str, str]]) -> dict[str, str]:
        return {key: text for own in self._spellings(word, stored) for key, text in stored[own].items()}

    def _spellings(self, word: str, stored: Iterable[str]) -> list[str]:
        """Those under which a word is stored. The text may since have been lemmatised, or its case folded."""
        return [spelling for spelling in stored if word in (spelling, spelled(self._corpus, spelling))]

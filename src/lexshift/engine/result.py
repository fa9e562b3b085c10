"""The `Result`: one model's runs on one corpus, and all that can be asked of them."""

import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

import numpy as np

from lexshift.annotation.store import beside
from lexshift.annotation.summary import Summary
from lexshift.change.evaluation import retrieval_metrics
from lexshift.change.run import Floats, Ids, Run
from lexshift.change.search import Search
from lexshift.change.thresholds import Fit, Threshold
from lexshift.change.verdicts import Verdicts, Words, apply_threshold
from lexshift.corpus.corpus import Corpus
from lexshift.corpus.uses import Uses
from lexshift.engine import formats
from lexshift.engine.inputs import WordList, texts, word_list
from lexshift.engine.inspection import Inspection, Selection
from lexshift.engine.inventory import Inventory
from lexshift.engine.jobs import RunIndex
from lexshift.engine.ranking import Ranking, rank
from lexshift.engine.saving import read_result, write_result
from lexshift.errors import InputError, listed, warn
from lexshift.explain.concordance import Side
from lexshift.explain.drift import Drift
from lexshift.explain.evidence import Explanation, explain_all, id_of
from lexshift.files import Verify, digest
from lexshift.fingerprint import fingerprint
from lexshift.models.space import Space, keyed_vectors
from lexshift.readers.spelling import normal_form
from lexshift.uses.senses import Senses

if TYPE_CHECKING:
    import pandas as pd
    from gensim.models import KeyedVectors


@dataclass(frozen=True, repr=False, eq=False, kw_only=True)
class Result:
    """The ranking that `detect` returns, with all that is needed to explain it without training again.

    Attributes
    ----------
    table : one row a word, most changed first, with the columns that `lexshift detect` writes.
    appeared, vanished : words that only the last, or only the first, period really has, with their counts.
    periods : the periods' names, oldest first.
    settings : the model, the threshold, and every parameter.
    vectors : each period's aligned gensim `KeyedVectors`, from the first run.
    """

    settings: dict[str, Any]
    # The other fields are internal.
    title: str
    corpus: Corpus
    spaces: list[Space]
    runs: list[Run]
    targets: list[str] = field(default_factory=list)
    search: Search = field(default_factory=Search)
    scores_dictionary: bool = True
    method: str = ""  # the model's description
    notes: list[str] = field(default_factory=list)
    index: RunIndex | None = None  # where the runs are in the cache that they came from
    annotations: Path | None = None  # the file of the user's labels, once the result is stored
    inventory_: Inventory | None = None

    @property
    def table(self) -> "pd.DataFrame":
        return self.ranking.table

    @property
    def appeared(self) -> "pd.DataFrame":
        return self.ranking.appeared

    @property
    def vanished(self) -> "pd.DataFrame":
        return self.ranking.vanished

    @property
    def periods(self) -> tuple[str, ...]:
        return self.corpus.periods

    @cached_property
    def vectors(self) -> dict[str, "KeyedVectors"]:
        if not self.spaces:
            raise InputError(f"The model {self.settings['model']} has no vectors. Use another, such as twec.")
        return {
            period: keyed_vectors([self.corpus.words[w] for w in space.ids], space.vectors, counts[space.ids])
            for period, space, counts in zip(self.periods, self.spaces, self.corpus.counts, strict=True)
        }

    def with_threshold(self, threshold: str | Fit) -> Self:
        """Return a new result in which another threshold, a name or a function, decides. Nothing is trained.

        >>> result.with_threshold("median").settings["threshold"]
        'median'
        """
        if not self.runs:
            raise InputError("This result was saved by a lexshift that kept no runs. Run `detect` again.")
        rule = Threshold.parse(threshold)
        rule.check_stands_alone()
        rule.check(len(self.words.ids), scores_dictionary=self.scores_dictionary)
        other = replace(self, settings=self.settings | {"threshold": rule.name})
        return other._with_ranking(rank(other, rule))

    def explain(self, word: str) -> Explanation:
        """Return the evidence for any word of the corpus: neighbours, example sentences and timeline.

        Print it to read it.

        >>> result.explain("mouse").rank
        1
        """
        explanation = explain_all(self.corpus, self.spaces, self.table, [word], self.drift)[0]
        why = [] if explanation.row else self.why_unranked(np.array([id_of(self.corpus, word)]))
        return replace(explanation, notes=[*why, *explanation.notes], senses=self.inventory.get(word.strip()))

    def senses(self, word: str) -> Senses:
        """Return the senses of any word of the corpus: their labels, shares and typical uses, and the `kind`.

        Those that `detect` found are at hand. For another word, a sample of its uses is encoded now.

        >>> result = lexshift.detect("early.txt", "late.txt", model="tri", senses=True, encoder="corpus")
        >>> result.senses("mouse").kind
        'both'
        """
        word = self.corpus.words[id_of(self.corpus, word)]
        self.inventory.find([word])
        senses = self.inventory.get(word)
        assert senses is not None
        return senses

    def uses(
        self,
        word: str | Sequence[str],
        *,
        period: str | Sequence[str] = (),
        sense: int | str | Sequence[int | str] = (),
        where: str | Sequence[str] | Mapping[str, object] = (),
        senses: bool = False,
        sort: Side | None = None,
        sample: int | None = None,
        seed: int = 0,
        blind: bool = False,
        out: str | os.PathLike[str] | None = None,
        usage_layout: str | os.PathLike[str] | None = None,
    ) -> "pd.DataFrame":
        """Return the concordance of a word or phrase, or of several: a DataFrame with a row for each use.

        `left`, `match` and `right` join to the sentence. Each keyword is that flag of `lexshift uses`.

        Parameters
        ----------
        period, sense, where : keep only these periods, these senses, and documents such as `"country=FRA"`.
        senses : give every use a sense, by encoding it. Otherwise only the model's sample has one.
        sort : `"left"` or `"right"`, the neighbours to sort by.
        sample, seed : draw this many random uses of each period.
        blind : for labelling: shuffled, without period, source or sense, and with an empty column `label`.
        out, usage_layout : also write a .tsv, .csv or .xlsx file; a folder for the DURel tool.

        Examples
        --------
        >>> result.uses("mouse", sample=2)[["period", "match"]].values.tolist()
        [['early', 'mouse'], ['early', 'mouse'], ['late', 'mouse'], ['late', 'mouse']]
        """
        from lexshift.render.concordance import write_concordance, write_usage_layout

        where = [f"{name}={value}" for name, value in where.items()] if isinstance(where, Mapping) else where
        selection = Selection(texts(period), texts(sense), texts(where), senses, sort, sample, seed, blind)
        table = Inspection(self).table(texts(word), selection)
        if usage_layout:
            write_usage_layout(table, Path(usage_layout))
        if out:
            write_concordance(table, Path(out), self.corpus)
        return table

    def annotate(
        self,
        sheet: str | os.PathLike[str] | None = None,
        *,
        columns: str | Sequence[str] = (),
        by: str = "",
        replace: bool = False,
        gold: str | os.PathLike[str] | None = None,
    ) -> dict[str, Summary]:
        """Take back the labels in a sheet from `uses`, and return a `Summary` for each of its words.

        They are stored beside the saved result. Without a sheet, all that are stored are summed up.

        Parameters
        ----------
        columns : those that hold labels, if their names do not start with `label`.
        by : whose labels these are, to keep them apart from another's.
        replace : whether they may correct labels that were taken earlier.
        gold : write the gold of all labelled words to this file, for `lexshift run`.

        Examples
        --------
        >>> result.save("saved")
        >>> result.uses("mouse", sample=5, blind=True).assign(label="Animal").to_csv("sheet.csv", index=False)
        >>> result.annotate("sheet.csv")["mouse"].table.share.tolist()
        [1.0, 1.0]
        """
        from lexshift.render.sheets import write_gold

        inspection = Inspection(self)
        taken = inspection.take_labels(Path(sheet), texts(columns), by, replace) if sheet else None
        summaries = inspection.summaries(None if gold else taken)
        if gold:
            write_gold(summaries, Path(gold), keep=[sheet, self.annotations])
        return {word: summaries[word] for word in taken or summaries}

    def name_senses(self, word: str, names: Mapping[int, str]) -> None:
        """Give names to a word's senses, by their numbers. Senses with one name are shown as one.

        The names are stored beside the saved result. An empty name takes an earlier one away.

        >>> result = lexshift.detect("early.txt", "late.txt", model="tri", senses=1, encoder="corpus")
        >>> result.save("named")
        >>> result.name_senses("mouse", {1: "either", 2: "either"})
        >>> set(result.uses("mouse", sense=2).sense)
        {'either'}
        """
        Inspection(self).name_senses(word, names)

    def plot(
        self,
        words: str | Sequence[str],
        out: str | os.PathLike[str],
        *,
        show: str | Sequence[str] = (),
        title: str = "",
    ) -> None:
        """Draw one word or several over time, with intervals, to a .pdf, .svg or .png file.

        `show` names some of `senses`, `labels`, `frequency` and `similarity`; by default, all that there are.

        >>> result.plot("mouse", "mouse.pdf")
        """
        from lexshift.render.plots import write_plot

        write_plot(self, texts(words), Path(out), texts(show), title)

    def report(
        self,
        path: str | os.PathLike[str],
        *,
        words: str | Sequence[str] = (),
        title: str | None = None,
        senses: bool = False,
    ) -> None:
        """Write the ranking and its evidence to `path`, as one self-contained HTML page.

        `words` are shown in full besides the leading ones; with `senses`, their senses are found first.
        `title` names the corpus.

        >>> result.report("changes.html", words=["mouse"], title="Two little texts")
        """
        from lexshift.render.page import write_page

        for word in texts(words) if senses else ():
            self.senses(word)
        write_page(self, Path(path), texts(words), title)

    def evaluate(self, attested: WordList) -> dict[str, float]:
        """Rate the ranking against words that are known to have changed, given as a list or a file.

        Returns the average precision, and the precision at those of 10, 50 and 100 words that it has.

        >>> result.evaluate(["mouse"])["average_precision"]
        1.0
        """
        folds_case = self.corpus.folds_case
        known = {normal_form(word, folds_case): word for word in word_list(attested, "attested")}
        ranked = [
            normal_form(word, folds_case)
            for word in self.table.word[self.table.get("anywhere_score", self.table.score).notna()]
        ]
        if unranked := sorted(known[form] for form in known.keys() - set(ranked)):
            warn(f"These attested words are not in the ranking, and count as missed: {listed(unranked)}.")
        return retrieval_metrics(np.array([form in known for form in ranked]), len(known))

    def save(self, folder: str | os.PathLike[str]) -> None:
        """Store the result in `folder`, with its text. An earlier result is replaced; other files are kept.

        >>> result.save("saved")
        """
        from lexshift.render.sheets import sheet

        write_result(self, folder := Path(folder), sheet(self.table))
        if not (self.annotations and self.annotations.exists()):
            vars(self)["annotations"] = beside(folder)  # the class is frozen

    @classmethod
    def load(cls, folder: str | os.PathLike[str]) -> Self:
        """Return the result that was saved in `folder`. Every file is checked, and none is executed.

        >>> result.save("saved")
        >>> lexshift.load("saved").table.equals(result.table)
        True
        """
        return cls.open(Path(folder), verify=True)

    def __repr__(self) -> str:
        return (
            f"<Result {self.title}: {int(self.ranking.changed.sum()):,} of {len(self.table):,} words changed "
            f"({self.settings['model']}, {self.settings['threshold']})>"
        )

    # What follows is internal.

    @classmethod
    def open(cls, folder: Path, *, verify: Verify) -> Self:
        fields, worked_out = read_result(folder, verify=verify)
        result = cls(**fields, annotations=beside(folder))
        vars(result).update(worked_out)  # where `cached_property` looks first
        return result

    @cached_property
    def words(self) -> Words:
        if self.targets:
            return Words.of_targets(self.corpus, self.targets)
        return Words.of_search(self.corpus, self.search, self.runs[0])

    @cached_property
    def ranking(self) -> Ranking:
        return rank(self, Threshold.parse(self.settings["threshold"]))

    @cached_property
    def drift(self) -> Drift | None:
        """The curves behind the timelines. They take a while to fit, so they are kept with the vectors."""
        if len(self.spaces) < 3:
            return None
        kept = (
            self.corpus.scratch / f"drift-{digest(self.index and self.index.vectors, fingerprint('explain'))}"
        )
        if self.index and formats.DRIFT.is_whole(kept):
            return formats.read_drift(kept, self.corpus, self.spaces)
        drift = Drift.fit(self.corpus, self.spaces)
        if self.index:
            formats.write_drift(drift, kept)
        return drift

    @cached_property
    def inventory(self) -> Inventory:
        """`inventory.get(word)` gives a word's senses if they are at hand, and never encodes."""
        return self.inventory_ or Inventory(self.corpus)

    def with_senses(self, words: Sequence[str]) -> Self:
        """A result whose table has the `kind` of these words."""
        self.inventory.find(words)
        ranking = replace(self.ranking, table=self.inventory.added_to(self.table))
        return replace(self, inventory_=self.inventory)._with_ranking(ranking)

    def sense_numbers(self, word: str, uses: Uses) -> Ids:
        """The number of a sense for each of any uses of a word; see `Inventory.nearest`."""
        return self.inventory.nearest(self.senses(word), uses)

    def why_unranked(self, ids: Ids) -> list[str]:
        """A sentence for each of these words, which the table lacks."""
        if not self.settings["searched"]:
            return ["It is not among the chosen words."] * len(ids)
        reasons = self.search.why_left_out(self.corpus, ids, anywhere="anywhere_score" in self.table)
        return [reason or "The model or the search's filters passed it over." for reason in reasons]

    def label(
        self, threshold: Threshold, pool: Sequence[Floats] = (), gold: Mapping[str, int] | None = None
    ) -> Verdicts:
        """Apply a threshold to each run; see `apply_threshold`. Only an oracle is shown the gold."""
        oracle_gold = gold if threshold.is_oracle else None
        return apply_threshold(
            self.corpus, self.runs, self.words, threshold, pool=pool, oracle_gold=oracle_gold
        )

    def _with_ranking(self, ranking: Ranking) -> Self:
        vars(self)["ranking"] = ranking  # where `cached_property` looks first
        return self

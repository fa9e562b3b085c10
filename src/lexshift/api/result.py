"""The public `Result`. Its data is `Findings`, and each method only calls the function that does the work."""

import os
from collections.abc import Callable, Mapping, Sequence
from dataclasses import fields, replace
from functools import cached_property, partial, wraps
from pathlib import Path
from typing import TYPE_CHECKING, Concatenate, ParamSpec, Self, TypeVar

import numpy as np

from lexshift.change.evaluation import retrieval_metrics
from lexshift.change.threshold_names import parse_threshold
from lexshift.change.thresholds import Fit
from lexshift.change.verdicts import count_unjudged
from lexshift.corpus.concordance import Concordance, Order, Passage
from lexshift.corpus.suggestions import id_of
from lexshift.engine.findings import Findings
from lexshift.engine.inputs import WordList, texts, word_list
from lexshift.engine.listing import Selection, listing
from lexshift.engine.ranking import rank
from lexshift.engine.saving import labels_file, read_result, renew_sheet, write_result
from lexshift.errors import InputError, listed, unknown, warn
from lexshift.labels.annotators import take_sheet
from lexshift.labels.reviews import MARKS, Mark, Review
from lexshift.labels.sheet import read_sheet
from lexshift.models.space import keyed_vectors
from lexshift.readers.glosses import read_glosses
from lexshift.readers.spelling import normal_form
from lexshift.readers.wordlists import read_norms
from lexshift.senses.senses import Senses
from lexshift.views.concordance import write_usage_layout
from lexshift.views.history import History
from lexshift.views.reviews import accepted
from lexshift.views.sheets import sheet as as_sheet
from lexshift.views.summary import Summary, summaries, write_gold
from lexshift.views.table_files import check_suffix, write_table
from lexshift.views.word import WordView, word_views

if TYPE_CHECKING:
    import pandas as pd
    from gensim.models import KeyedVectors

BySense = Mapping[str, str | Sequence[str]]
_Arguments = ParamSpec("_Arguments")
_Answer = TypeVar("_Answer")


def _renewing_sheet(
    method: Callable[Concatenate["Result", _Arguments], _Answer],
) -> Callable[Concatenate["Result", _Arguments], _Answer]:
    """For a method that can change the `table`, which a saved result also has as `ranking.tsv`."""

    @wraps(method)
    def renewing(self: "Result", /, *arguments: _Arguments.args, **keywords: _Arguments.kwargs) -> _Answer:
        answer = method(self, *arguments, **keywords)
        renew_sheet(self, as_sheet)
        return answer

    return renewing


class Result(Findings):
    """The ranking that `detect` returns, with all that is needed to explain it without training again.

    Attributes
    ----------
    table : one row a word, most changed first, with the columns that `lexshift detect` writes.
    appeared, vanished : words that only the last, or only the first, period really has, with their counts.
    accepted : the words that you reviewed as real changes, with their senses, shares and a sentence of each.
    periods : the periods' names, oldest first.
    settings : the model, the threshold, and every parameter.
    vectors : each period's aligned gensim `KeyedVectors`, from the first run.
    """

    @classmethod
    def of(cls, found: Findings) -> Self:
        """Give the public methods to findings."""
        return cls(**{field.name: getattr(found, field.name) for field in fields(found) if field.init})

    @property
    def appeared(self) -> "pd.DataFrame":
        return self.ranking.appeared

    @property
    def vanished(self) -> "pd.DataFrame":
        return self.ranking.vanished

    @property
    def accepted(self) -> "pd.DataFrame":
        return accepted(self)

    @property
    def periods(self) -> tuple[str, ...]:
        return self.corpus.periods

    @cached_property
    def vectors(self) -> dict[str, "KeyedVectors"]:
        if not self.analysis.spaces:
            raise InputError(f"The model {self.settings['model']} has no vectors. Use another, such as twec.")
        return {
            period: keyed_vectors([self.corpus.words[w] for w in space.ids], space.vectors, counts[space.ids])
            for period, space, counts in zip(
                self.periods, self.analysis.spaces, self.corpus.counts, strict=True
            )
        }

    def with_threshold(self, threshold: str | Fit) -> Self:
        """Return a new result in which another threshold, a name or a function, decides. Nothing is trained.

        >>> result.with_threshold("median").settings["threshold"]
        'median'
        """
        if not self.analysis.runs:
            raise InputError("This result was saved by a lexshift that kept no runs. Run `detect` again.")
        rule, analysis = parse_threshold(threshold), self.analysis.upgraded()
        analysis.check(rule)
        return replace(self, analysis=analysis, threshold=rule.name, stored_ranking=rank(analysis, rule))

    @_renewing_sheet
    def explain(self, word: str, *, senses: bool = False) -> WordView:
        """Return the evidence for any word of the corpus: neighbours, example sentences and timeline.

        Print it to read it. If the word has senses, enough of its uses are read first that more would hardly
        change their shares. With `senses`, they are found if need be, all are read, and its history is added.

        >>> result.explain("mouse").rank
        1
        """
        histories = {own.senses.word: own for own in ([self.history(word)] if senses else [])}
        return word_views(self, [word], [word], histories)[0]

    def senses(self, word: str, *, glosses: str | os.PathLike[str] | None = None) -> Senses:
        """Return the senses of any word of the corpus: their labels, shares and typical uses, and the `kind`.

        They have your names, or are your own if they are learnt, and count all the uses that have been read.
        For a word that `detect` did not judge, a sample is encoded now.
        `glosses` is as in `detect`.

        >>> result = lexshift.detect("early.txt", "late.txt", model="tri", senses=True, encoder="corpus")
        >>> result.senses("mouse").kind
        'both'
        """
        definitions = read_glosses(Path(glosses)) if glosses else None
        sample = self.analysis.inventory.of(word)
        if definitions:
            self.analysis.inventory.define([sample.word], definitions)
        return self.accounts.of(sample.word)

    @_renewing_sheet
    def history(
        self,
        word: str,
        *,
        every: int | None = None,
        by: str | None = None,
        norms: str | os.PathLike[str] | None = None,
    ) -> History:
        """Give every use of a word a sense, and return its history. Print it to read it.

        Parameters
        ----------
        every, by : give the shares for periods of so many years, and by a metadata column, such as country.
        norms : a list of words with their valence, for text that is not English or in place of ours.

        Examples
        --------
        >>> result = lexshift.detect("early.txt", "late.txt")
        >>> result.history("mouse").shares.share.round().tolist()[:4] in ([1, 0, 0, 1], [0, 1, 1, 0])
        True
        """
        valences = read_norms(Path(norms)) if norms else None
        return History(self.accounts.read(word), self.analysis.inventory, every, by, valences)

    def uses(
        self,
        word: str | Sequence[str],
        *,
        period: str | Sequence[str] = (),
        sense: int | str | Sequence[int | str] = (),
        where: str | Sequence[str] | Mapping[str, object] = (),
        senses: bool = False,
        sort: Order | None = None,
        sample: int | None = None,
        seed: int = 0,
        blind: bool = False,
        doubtful: int | None = None,
        label: str | Sequence[str] = (),
        shuffled: bool = False,
        rows: slice | None = None,
        counted: bool = False,
        check: int | None = None,
        out: str | os.PathLike[str] | None = None,
        usage_layout: str | os.PathLike[str] | None = None,
        overwrite: bool = False,
    ) -> "pd.DataFrame":
        """Return the concordance of a word or phrase, or of several: a DataFrame with a row for each use.

        `left`, `match` and `right` join to the sentence. Each keyword is that flag of `lexshift uses`.

        Parameters
        ----------
        period, sense, where : keep only these periods, these senses, and documents such as `"country=FRA"`.
        senses : give every use a sense, by encoding it. Otherwise only those read so far have one.
        counted : keep only the uses that the senses' shares count, and read no more.
        sort : `"left"` or `"right"`, the neighbours to sort by; or `"date"`, for the earliest first.
        sample, seed : draw this many random uses of each period.
        blind : for labelling: shuffled, without period, source or sense, and with an empty column `label`.
        doubtful : only so many unlabelled uses, those whose sense is the least sure.
        check : a blind sheet of so many random uses, whose labels tell how often learnt senses are wrong.
        label : keep only the uses that you gave these labels.
        shuffled, rows : put the uses in a random order; give only these rows, with `attrs["total"]` for all.
        out, usage_layout : also write a .tsv, .csv or .xlsx file; a folder for the DURel tool.
        overwrite : let an output replace a file that lexshift did not write, or that was edited since.

        Examples
        --------
        >>> result.uses("mouse", sample=2)[["period", "match"]].values.tolist()
        [['early', 'mouse'], ['early', 'mouse'], ['late', 'mouse'], ['late', 'mouse']]
        """
        where = [f"{name}={value}" for name, value in where.items()] if isinstance(where, Mapping) else where
        selection = Selection(
            texts(period),
            texts(sense),
            texts(where),
            senses,
            sort,
            sample,
            seed,
            blind or check is not None,
            doubtful,
            texts(label),
            shuffled,
            rows,
            counted,
            check,
        )
        outputs = self.outputs(overwrite)
        if out:
            check_suffix(Path(out))
            outputs.check(Path(out))
        table = listing(self.accounts, texts(word), selection)
        if usage_layout:
            write_usage_layout(table, Path(usage_layout), outputs)
        if out:
            with outputs.writing(Path(out)):
                write_table(table, Path(out))
        return table

    def passage(self, word: str, use: str) -> Passage:
        """Return the sentence of the use with this `id`, and its document's text `before` and `after`.

        >>> result.passage("mouse", result.uses("mouse").id[0]).sentence.count("mouse")
        1
        """
        return self.accounts.annotations.finder(Concordance.spelling(self.corpus, word)).passage(use)

    @_renewing_sheet
    def label(self, word: str, use: str, label: str, *, by: str = "") -> str:
        """Store your label for the use with this `id`, and return the one that it had. '' is no label.

        >>> result.save("one-label")
        >>> use = result.uses("mouse").id[0]
        >>> result.label("mouse", use, "Animal"), result.label("mouse", use, "")
        ('', 'animal')
        """
        return self.accounts.annotations.set_label(Concordance.spelling(self.corpus, word), use, label, by)

    @_renewing_sheet
    def annotate(
        self,
        sheet: str | os.PathLike[str] | None = None,
        *,
        columns: str | Sequence[str] = (),
        by: str = "",
        replace: bool = False,
        learn: bool = False,
        unlearn: bool = False,
        gold: str | os.PathLike[str] | None = None,
        overwrite: bool = False,
    ) -> dict[str, Summary]:
        """Take back the labels in a sheet from `uses`, and return a `Summary` for each of its words.

        They are stored with the saved result. Without a sheet, all that are stored are summed up.

        Parameters
        ----------
        columns : those that hold labels, if they are not named `label`, `label_2` and so on.
        by : whose labels these are, to keep them apart from another's.
        replace : whether they may correct labels that were taken earlier.
        learn, unlearn : whether to `learn` the senses of the sheet's words, or to `unlearn` them.
        gold : write the gold of all labelled words to this file, for `lexshift run`.
        overwrite : let an output replace a file that lexshift did not write, or that was edited since.

        Examples
        --------
        >>> result.save("saved")
        >>> result.uses("mouse", sample=5, blind=True).assign(label="Animal").to_csv("sheet.csv", index=False)
        >>> result.annotate("sheet.csv")["mouse"].table.share.tolist()
        [1.0, 1.0]
        """
        if learn and unlearn:
            raise InputError("--learn and --unlearn undo each other. Give one of them.")
        annotations, outputs, taken = self.accounts.annotations, self.outputs(overwrite, sheet), None
        outputs.check(Path(gold) if gold else None)
        if sheet:
            filled = read_sheet(Path(sheet), self.corpus, annotations.finder, texts(columns))
            take_sheet(annotations, filled, by, replace)
            taken = sorted(filled.labels)
        found = summaries(self.accounts, None if gold else taken)
        for word in taken or found:
            if learn:
                self.accounts.learn(word, {}, {})
            elif unlearn and word in annotations.learnt_words:
                self.accounts.unlearn(word)
        if gold:
            with outputs.writing(Path(gold)):
                write_gold(found, Path(gold))
        return {word: found[word] for word in taken or found}

    def learn(
        self, word: str, examples: BySense | None = None, definitions: BySense | None = None
    ) -> History:
        """Learn your own senses of a word from its labels, examples and definitions, and return its history.

        `examples` has phrases of the text for some senses, and `definitions` says what some mean. From now
        on, these senses serve in place of the model's, and follow your labels.

        >>> result = lexshift.detect("early.txt", "late.txt")
        >>> result.save("learnt")
        >>> sheet = result.uses("mouse", sample=5)
        >>> sheet.assign(label=sheet.period).to_csv("few.csv", index=False)
        >>> _ = result.annotate("few.csv")
        >>> result.learn("mouse").shares.name.unique().tolist()[:2]
        ['early', 'late']
        """
        given = (examples or {}, definitions or {})
        self.accounts.learn(
            word, *({text: sense for sense in own for text in texts(own[sense])} for own in given)
        )
        return self.history(word)

    @_renewing_sheet
    def unlearn(self, word: str) -> None:
        """Give a word the model's senses again. Its labels, examples and definitions stay, for `learn`.

        >>> result = lexshift.detect("early.txt", "late.txt")
        >>> result.save("unlearnt")
        >>> _ = result.label("mouse", result.uses("mouse").id[0], "animal"), result.learn("mouse")
        >>> result.unlearn("mouse")
        >>> result.senses("mouse").source
        'model'
        """
        self.accounts.unlearn(word)

    @_renewing_sheet
    def name_senses(self, word: str, names: Mapping[int, str]) -> None:
        """Give names to a word's senses, by their numbers. Senses with one name are shown as one.

        The names are stored with the saved result. An empty name takes an earlier one away.

        >>> result = lexshift.detect("early.txt", "late.txt", model="tri", senses=1, encoder="corpus")
        >>> result.save("named")
        >>> result.name_senses("mouse", {1: "either", 2: "either"})
        >>> set(result.uses("mouse", sense=2).sense)
        {'either'}
        """
        self.accounts.name(word, names)

    @_renewing_sheet
    def rename_sense(self, word: str, old: str, new: str) -> None:
        """Rename a sense of your own, in everyone's labels. Another's name merges the two, and '' removes it.

        >>> result.save("renamed")
        >>> _ = result.label("mouse", result.uses("mouse").id[0], "beast")
        >>> result.rename_sense("mouse", "beast", "animal")
        >>> result.uses("mouse").label[0]
        'animal'
        """
        self.accounts.annotations.rename_sense(Concordance.spelling(self.corpus, word), old, new)

    @_renewing_sheet
    def review(self, word: str, review: Mark, note: str = "", *, by: str = "") -> None:
        """Store what you make of a word's call: a `real` change, a `topic`, a `spelling` or an `error`.

        The `table` then has the columns `review` and `note`. With '' for both, your review is taken away.
        A call that two people, named by `by`, marked differently is `disputed`, and is not accepted.

        >>> result.save("reviewed")
        >>> result.review("mouse", "real", "the device")
        >>> result.accepted[["word", "note"]].values.tolist()
        [['mouse', 'the device']]
        """
        if review and review not in MARKS:
            raise unknown("review", review, MARKS)
        own = Review(review=review, note=note.strip(), by=by.strip(), periods=list(self.periods))
        self.accounts.annotations.set_review(self.corpus.words[id_of(self.corpus, word)], own)

    def plot(
        self,
        words: str | Sequence[str],
        out: str | os.PathLike[str],
        *,
        show: str | Sequence[str] = (),
        title: str = "",
        by: str | None = None,
        norms: str | os.PathLike[str] | None = None,
        overwrite: bool = False,
    ) -> None:
        """Draw one word or several over time, with intervals, to a .pdf, .svg or .png file.

        `show` names some of `senses`, `labels`, `lean`, `frequency` and `similarity`, which are the default,
        and of `leaders`, `breadth` and `valence`. `by` and `norms` are as in `history`. A .tsv,
        .csv, .xlsx or .tex file gets the figure's numbers.

        `overwrite` lets it replace a file that lexshift did not write, or that was edited since.

        >>> result.plot("mouse", "mouse.pdf")
        """
        from lexshift.views.plots import write_plot

        with self.outputs(overwrite, norms).writing(Path(out)):
            history = partial(self.history, by=by, norms=norms)
            write_plot(self, texts(words), Path(out), texts(show), title, history)

    @_renewing_sheet
    def report(
        self,
        path: str | os.PathLike[str],
        *,
        words: str | Sequence[str] = (),
        title: str | None = None,
        senses: bool = False,
        overwrite: bool = False,
    ) -> None:
        """Write the ranking and its evidence to `path`, as one self-contained HTML page.

        `words` are shown in full besides the leading ones; with `senses`, their histories too.
        `title` names the corpus. `overwrite` is as in `plot`.

        >>> result.report("changes.html", words=["mouse"], title="Two little texts")
        """
        from lexshift.views.page import write_page

        with self.outputs(overwrite).writing(Path(path)):
            write_page(self, Path(path), texts(words), title, with_histories=senses)

    def evaluate(self, attested: WordList) -> dict[str, float]:
        """Rate the ranking against words that are known to have changed, given as a list or a file.

        Returns the average precision, and the precision at those of 10, 50 and 100 words that it has.

        >>> result.evaluate(["mouse"])["average_precision"]
        1.0
        """
        folds_case = self.corpus.folds_case
        known = {normal_form(word, folds_case): word for word in word_list(attested, "attested")}
        ranked = [normal_form(word, folds_case) for word in self.ranking.table.dropna(subset="score").word]
        if unranked := sorted(known[form] for form in known.keys() - set(ranked)):
            warn(f"These attested words are not in the ranking, and count as missed: {listed(unranked)}.")
        return retrieval_metrics(np.array([form in known for form in ranked]), len(known))

    def save(self, folder: str | os.PathLike[str], *, overwrite: bool = False) -> None:
        """Store the result in `folder`, with its text and its labels.

        An earlier result is replaced. Your own files there are kept, and so are its labels, which follow
        their sentences. Only `overwrite` replaces an edited `ranking.tsv`, or labels that contradict these.

        >>> result.save("saved")
        """
        write_result(self, Path(folder), as_sheet, overwrite)
        self.annotations = labels_file(Path(folder))

    def __repr__(self) -> str:
        table = self.ranking.table
        verdicts = f"{int(table.changed.sum()):,} of {len(table):,} words changed"
        if unjudged := count_unjudged(table):
            verdicts += f", {unjudged:,} could not be judged"
        return f"<Result {self.title}: {verdicts} ({self.settings['model']}, {self.threshold})>"


def load(folder: str | os.PathLike[str]) -> Result:
    """Return the result that was saved in `folder`. Every file is checked, and none is executed.

    >>> result.save("saved")
    >>> lexshift.load("saved").table.equals(result.table)
    True
    """
    return Result.of(read_result(Path(folder), verify=True))

"""Where some periods spell words in a way of their own, count those forms as the other periods' words.

That may be a convention, such as `haue` for `have`, or an error of OCR, such as `f` for a long s. Either way
every word would seem to have new contexts. A pattern only proposes pairs of forms. Each pair is joined on its
own evidence: one form takes the other's place, and they stand in the same contexts.
"""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence

import numpy as np
from numpy.typing import NDArray

from lexshift.corpus.corpus import Corpus
from lexshift.corpus.edit import Edits, edited_copy, replace_rows
from lexshift.corpus.habits import Mask
from lexshift.corpus.pairs import Pair, judged
from lexshift.corpus.patterns import patterns_in
from lexshift.corpus.storage import chunks, span_row
from lexshift.corpus.written import Ids, Written
from lexshift.errors import counted, listed
from lexshift.files import write_json
from lexshift.progress import note

_NAMED_PAIRS = 5


def respelt(corpus: Corpus) -> Corpus:
    """Rewrite the corpus where it lies, if its periods differ in spelling. Quotations keep their wording."""
    if len(corpus.periods) < 2 or not (patterns := patterns_in(written := Written(corpus))):
        return corpus
    joined, confused = judged(written, patterns)
    if not joined and not confused:
        return corpus
    new_words, successors = _words_for(written, joined)
    edits, is_left = _edits(written, joined, new_words, successors)
    merged = {old: new for old, new in successors.items() if not is_left[old]}
    facts = _account(written, joined, is_left) if joined else {}
    facts["doubts"] = list((corpus.doubts | _doubts(written, confused)).items())
    return _rewritten(corpus, edits, merged, facts)


def _words_for(written: Written, joined: Sequence[Pair]) -> tuple[Ids, dict[int, int]]:
    """The word that each spelling counts as, or -1; and for each word that is an odd form, its successor."""
    corpus, usual_of = written.corpus, {pair.odd: written.forms[pair.usual] for pair in joined}
    new_words = np.full(len(written.spellings), -1)
    for index in np.flatnonzero(np.isin(written.form_of, list(usual_of))).tolist():
        usual = usual_of[written.form_of.item(index)]
        # A capital decides the lemma: `Thaten` is a noun, and `thaten` a verb.
        has_capital = corpus.folds_case and written.spellings[index][:1].isupper()
        ways = [usual[0].upper() + usual[1:], usual]
        found = map(corpus.word_for, ways if has_capital else ways[::-1])
        new_words[index] = next((word for word in found if word is not None), -1)
    # A lemma that is itself an odd form takes along its forms that were too rare to be judged.
    own = {written.forms[odd]: corpus.word_for(usual) for odd, usual in usual_of.items()}
    merged = {index: own.get(word) for index, word in enumerate(corpus.words) if word in own}
    return new_words, {old: new for old, new in merged.items() if new is not None and new not in merged}


def _edits(
    written: Written, joined: Sequence[Pair], new_words: Ids, successors: Mapping[int, int]
) -> tuple[dict[int, Edits], Mask]:
    """Each period's edits, and whether each word has any use left after them.

    A period without the habit keeps the odd form, since there `fame` is no misreading of `same`.
    """
    corpus = written.corpus
    edits, is_left = dict[int, Edits](), np.zeros(len(corpus.words), bool)
    for period in range(len(corpus.periods)):
        odd = {written.forms[pair.odd]: pair.odd for pair in joined if period in pair.periods}
        own_words = np.where(np.isin(written.form_of, list(odd.values())), new_words, -1)
        ended = [word for word in successors if corpus.words[word] in odd]
        own_successors = np.arange(len(corpus.words))
        own_successors[ended] = [successors[word] for word in ended]
        positions, words = [], []
        for start, old in chunks(corpus.whole.tokens(period)):
            new = own_words[written.tokens(period)[start : start + len(old)]]
            new = own_successors[np.where(new < 0, old, new)]
            is_left[new] = True
            positions.append(start + np.flatnonzero(new != old))
            words.append(new[new != old])
        edits[period] = np.concatenate(positions), np.concatenate(words)
    return edits, is_left


def _doubts(written: Written, confused: Sequence[Pair]) -> dict[int, str]:
    """A misreading may turn one word into another, as `sound` into `found`. Then neither can be judged."""
    corpus, doubts = written.corpus, {}
    for pair in confused:
        odd, usual = written.forms[pair.odd], written.forms[pair.usual]
        for word in {corpus.word_for(odd), corpus.word_for(usual)} - {None}:
            doubts[word] = f"in {_named(corpus, pair.periods)}, {odd} and {usual} are spelt alike"
    return {word: doubt for word, doubt in doubts.items() if word is not None}


def _account(written: Written, joined: Sequence[Pair], is_left: Mask) -> dict[str, object]:
    """The note, and the facts from which `Corpus.spellings_joined` lists every pair."""
    corpus, forms = written.corpus, written.forms
    uses = {forms[pair.odd]: int(written.counts[list(pair.periods), pair.odd].sum()) for pair in joined}
    kept = {odd for odd, times in uses.items() if times < written.counts[:, written.ids[odd]].sum()}
    kept |= {word for index, word in enumerate(corpus.words) if word in uses and is_left[index]}
    by_periods = defaultdict[tuple[int, ...], dict[str, str]](dict)
    for pair in joined:
        by_periods[pair.periods][forms[pair.odd]] = forms[pair.usual]
    where = _named(corpus, sorted({period for periods in by_periods for period in periods}))
    commonest = ", ".join(f"{forms[pair.odd]} for {forms[pair.usual]}" for pair in joined[:_NAMED_PAIRS])
    said = (
        f"In {where}, words are spelt differently, most often {commonest}. The usual form is counted for "
        f"{counted(len(joined), 'spelling')}, with {counted(sum(uses.values()), 'use')}. To list them all, "
        "run `lexshift spellings --from DIR` on a saved result, or call `corpus.spellings_joined()`."
    )
    note(said)
    return {
        "notes": [*corpus.notes, said],
        "respellings": [*corpus.respellings, *by_periods.items()],
        "respelt_uses": uses,
        "respelt_kept": sorted(kept),
    }


def _named(corpus: Corpus, periods: Sequence[int]) -> str:
    return listed([corpus.periods[period] for period in periods], 3)


def _rewritten(
    corpus: Corpus, edits: Mapping[int, Edits], merged: Mapping[int, int], facts: Mapping[str, object]
) -> Corpus:
    whole = corpus.whole
    with edited_copy(corpus, edits, corpus.path, len(corpus.words)) as draft:
        for period, (positions, _) in edits.items():
            # A sentence that was stored as its tokens alone now needs its wording.
            sentences = np.unique(whole.offsets(period).searchsorted(positions, "right") - 1).tolist()
            bare = {s: whole.spans(period, s) for s in sentences if not whole.has_wording(period, s)}
            wording = {sentence: text.encode() for sentence, (text, _) in bare.items()}
            replace_rows(
                whole, period, draft.path, wording, {s: span_row(spans) for s, (_, spans) in bare.items()}
            )
        np.save(draft.path / "capital_share.npy", _capital_shares(corpus, edits))
        tags = Counter[tuple[int, str]]()
        for word, counts in corpus.tag_counts.items():
            tags.update({(merged.get(word, word), tag): times for tag, times in counts.items()})
        write_json(draft.path / "tags.json", [(*key, times) for key, times in tags.items()])
        earlier = {word: merged.get(group, group) for word, group in corpus.merged.items()}
        write_json(draft.path / "merged.json", [*earlier.items(), *merged.items()])
        draft.facts.update(facts)
    return Corpus(corpus.path, verify=False)


def _capital_shares(corpus: Corpus, edits: Mapping[int, Edits]) -> NDArray[np.float32]:
    """Uses take their capitals along, or else a noun or a name would seem to have had none in one period."""
    shares = corpus.capital_share.copy()
    for period, (positions, words) in edits.items():
        own, old = shares[period], corpus.whole.tokens(period)[positions]
        gains = np.bincount(words, own[old] - own[words], len(own))
        own += gains / np.maximum(corpus.counts[period] + np.bincount(words, minlength=len(own)), 1)
    return shares

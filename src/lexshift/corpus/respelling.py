"""Where some periods spell many words in a way of their own, read those as the other periods' words.

That may be a convention, such as `haue` for `have`, or an error of OCR, such as `f` for a long s. Either way
every word would seem to have new contexts. The rule is learnt from the counts: one part of the text has many
words that the rest lacks, and each is the same small edit away from a word that this part is short of.
"""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np
from numpy.typing import NDArray

from lexshift.corpus.corpus import Corpus
from lexshift.corpus.edit import edited_copy, replace_rows
from lexshift.corpus.storage import span_row
from lexshift.errors import counted, listed
from lexshift.files import write_json
from lexshift.progress import note
from lexshift.readers.spelling import FOLDS, folded

Ids = NDArray[np.int64]
Mask = NDArray[np.bool_]
Edit = tuple[str, str]
"""Letters in one part of the text, and those that the rest has in their place."""

_COMMONEST_WORDS, _ODD_WORDS, _USUAL_WORDS = 20_000, 300, 3_000
_LOPSIDED = 10  # times as common in one part as in the other
_FEWEST_USES, _FEWEST_PAIRS, _FEWEST_INNER_PAIRS = 3, 10, 3
_LEAST_SHARE, _LEAST_FOLDED_SHARE = 0.001, 0.005  # of the tokens; Russian has ё in one word of sixty
_REAL_WORD_USES, _FUNCTION_WORD_SHARE, _CONFUSED_SHARE = 5, 0.001, 0.2
_MOST_OF_LOSS, _MOST_ROUNDS = 2.5, 4
# An edit can be read in either direction. These are wrong or archaic as they stand, and else the earlier is.
_KNOWN_EDITS = {
    ("f", "s"),
    ("u", "v"),
    ("v", "u"),
    ("i", "j"),
    ("vv", "w"),
    ("c", "e"),
    ("b", "h"),
    ("rn", "m"),
}


@dataclass(frozen=True)
class _Difference:
    """The periods `odd` have `pairs[0]` where the others have `pairs[1]`. `key` is the same for each pair."""

    odd: Mask
    pairs: Ids
    key: Callable[[str], str]
    is_fold: bool


def respelt(corpus: Corpus) -> Corpus:
    """Rewrite the corpus where it lies, if its periods differ in spelling. Quotations keep their wording."""
    for _ in range(_MOST_ROUNDS):
        if not (difference := next(_differences(corpus), None)):
            break
        corpus = _without(corpus, difference)
    return corpus


def _differences(corpus: Corpus) -> Iterator[_Difference]:
    common = np.argsort(-corpus.counts.sum(axis=0), kind="stable")[:_COMMONEST_WORDS]
    words, counts = [corpus.words[word] for word in common], corpus.counts[:, common]
    periods, third = np.arange(len(counts)), max(1, len(counts) // 3)
    parts = [(periods < third, periods >= len(counts) - third)]
    parts += [(periods == period, periods != period) for period in periods if len(counts) > 2]
    folds = [partial(folded, fold=fold) for fold in FOLDS if not all(map(str.isascii, words))]
    classes = [_classes(words, key) for key in folds]
    for one, other in parts if len(counts) > 1 else ():
        here, there = counts[one].sum(axis=0), counts[other].sum(axis=0)
        for key, class_of in zip(folds, classes, strict=True):
            if (pairs := _folded_pairs(class_of, here, there)).size:
                yield _Difference(_periods_with(counts, pairs), common[pairs], key, is_fold=True)
        found = [_edited_pairs(words, here, there), _edited_pairs(words, there, here)]
        edits = max(
            found, key=lambda edits: sum(len(edits[e]) * (1 + 9 * (e in _KNOWN_EDITS)) for e in edits)
        )
        if edits:
            pairs = np.concatenate(list(edits.values())).T
            yield _Difference(
                _periods_with(counts, pairs), common[pairs], partial(_key, [*edits]), is_fold=False
            )


def _classes(words: Sequence[str], key: Callable[[str], str]) -> Ids:
    """A number for each word, the same for those with one key. Figures have no spelling: 6-7 is not 67."""
    numbers: dict[str, int] = {}
    keys = (key(word) if any(map(str.isalpha, word)) else word for word in words)
    return np.array([numbers.setdefault(own, len(numbers)) for own in keys])


def _commonest_of_class(class_of: Ids, counts: Ids) -> Ids:
    """For each word, the member of its class that has the highest count."""
    order, commonest = np.argsort(counts, kind="stable"), np.empty(class_of.max() + 1, np.int64)
    commonest[class_of[order]] = order  # the last one written is the commonest
    return commonest[class_of]


def _folded_pairs(class_of: Ids, here: Ids, there: Ids) -> Ids:
    """The words that each side spells with its own accents or marks, if they are a good part of its text."""
    totals = np.array([np.bincount(class_of, counts)[class_of] for counts in (here, there)])
    shares = np.array([here, there]) / np.maximum(totals, 1)
    is_own = (shares[::-1] < shares / 5) & (totals[::-1] > 0)
    is_much = all(
        c @ own > _LEAST_FOLDED_SHARE * c.sum() for c, own in zip((here, there), is_own, strict=True)
    )
    odd = np.flatnonzero(is_own[0] & is_much)
    return np.array([odd, _commonest_of_class(class_of, there)[odd]])


def _edited_pairs(words: Sequence[str], here: Ids, there: Ids) -> dict[Edit, list[tuple[int, int]]]:
    """Each edit that turns many words found only `here` into words that are commoner `there`."""
    from rapidfuzz.distance import Levenshtein, Postfix, Prefix
    from rapidfuzz.process import cdist

    expected = there * (here.sum() / max(there.sum(), 1))
    odd = np.flatnonzero(here >= np.maximum(_FEWEST_USES, _LOPSIDED * expected))
    usual = np.flatnonzero((there >= _FEWEST_USES) & (here <= 0.9 * expected))
    odd, usual = odd[np.argsort(-here[odd])[:_ODD_WORDS]], usual[np.argsort(-there[usual])[:_USUAL_WORDS]]
    if min(len(odd), len(usual)) < _FEWEST_PAIRS:
        return {}
    spelled = ([words[word] for word in some.tolist()] for some in (odd, usual))
    near = cdist(*spelled, scorer=Levenshtein.distance, score_cutoff=2) <= 2
    # A misspelling takes a good part of its word's uses, and no more than that word has lost.
    shares, losses = here[odd, None] / expected[usual], here[odd, None] / (expected - here)[usual]
    candidates = defaultdict[Edit, dict[int, int]](dict)
    for row, column in np.argwhere(near & (shares > 0.05) & (losses < _MOST_OF_LOSS)).tolist():
        one, other = words[odd[row]], words[usual[column]]
        start = Prefix.similarity(one, other)
        end = Postfix.similarity(one[start:], other[start:])
        edit = one[start : len(one) - end], other[start : len(other) - end]
        if max(map(len, edit)) <= 2 and start + end >= 2 and not "".join(edit).isdigit():
            candidates[edit].setdefault(odd[row], usual[column])

    # A word lies near several others by chance, so it supports only the commonest edit that explains it.
    found: dict[Edit, list[tuple[int, int]]] = {}
    frequent = [edit for edit in candidates if len(candidates[edit]) >= _FEWEST_PAIRS]
    for edit in sorted(frequent, key=lambda edit: -len(candidates[edit])):
        keys = {_key([*found], words[word]) for word in usual.tolist()}
        pairs = [pair for pair in candidates[edit].items() if _key([*found], words[pair[0]]) not in keys]
        # A difference at the start alone is a prefix, and so one of meaning.
        inner = sum(words[one][0] == words[other][0] for one, other in pairs)
        is_common = sum(here[word] for word, _ in pairs) >= _LEAST_SHARE * here.sum()
        if len(pairs) >= _FEWEST_PAIRS and inner >= _FEWEST_INNER_PAIRS and is_common:
            found[edit] = pairs
    return found


def _key(edits: Sequence[Edit], word: str) -> str:
    """The word with the letters of each edit made the same, whichever way round the edit goes."""
    for edit in edits:
        longer, shorter = sorted(edit, key=lambda letters: (-len(letters), letters))
        word = word.replace(longer, shorter)
    return word


def _periods_with(counts: Ids, pairs: Ids) -> Mask:
    """The periods in which the first words of the pairs have a much larger share than in the cleanest."""
    odd, usual = counts[:, pairs].sum(axis=2).T
    shares = odd / np.maximum(odd + usual, 1)
    return np.asarray(shares > min(3 * shares.min() + 0.01, (shares.min() + shares.max()) / 2))


def _without(corpus: Corpus, difference: _Difference) -> Corpus:
    """Read each odd spelling as the member of its class that is commonest in the other periods."""
    odd, ids = difference.odd, np.arange(len(corpus.words))
    here, there = corpus.counts[odd].sum(axis=0), corpus.counts[~odd].sum(axis=0)
    class_of, expected = _classes(corpus.words, difference.key), there * (here.sum() / there.sum())
    usual = _commonest_of_class(class_of, there)
    usual = np.where(there[usual] > 0, usual, ids)
    is_odd, is_real = (here >= _LOPSIDED * expected) & (usual != ids), there >= _REAL_WORD_USES

    # Two real words may be confused, as `sound` is read as `found`. Their uses cannot then be told apart.
    other = np.where(usual != ids, usual, _commonest_of_class(class_of, there * (usual != ids)))
    gained = np.bincount(np.where(is_odd, usual, ids), here, len(ids)) - expected
    is_swollen = np.minimum(gained, -gained[other]) > _CONFUSED_SHARE * here
    is_confused = is_real & is_real[other] & (other != ids) & (is_swollen | (-gained > 0.5 * expected))
    # A function word stands in the contexts of all others, so two that are confused become one.
    is_common = here + here[other] > _FUNCTION_WORD_SHARE * here.sum()
    is_merged = (is_odd & ~is_real) | (is_swollen & is_confused & is_common)
    is_merged |= is_merged[other] & is_real[other]
    everywhere = usual if difference.is_fold else np.where(is_merged, usual, ids)
    in_odd = np.where(is_odd, usual, everywhere)

    where = listed([name for name, is_so in zip(corpus.periods, odd, strict=True) if is_so], 3)
    doubts, is_doubtful = dict(corpus.doubts), (is_confused | (is_odd & is_real)) & (not difference.is_fold)
    for word in np.flatnonzero(is_doubtful).tolist():
        doubts[word] = f"in {where}, {corpus.words[word]} and {corpus.words[other[word]]} are spelt alike"
        doubts[int(everywhere[word])] = doubts[word]
    shown = difference.pairs[:, np.argsort(-here[difference.pairs[0]], kind="stable")[:3]].T
    examples = ", ".join(f"{corpus.words[one]} for {corpus.words[other]}" for one, other in shown)
    said = f"In {where}, words are spelt differently, as in {examples}. "
    said += f"So {counted(int((in_odd != ids).sum()), 'spelling')} count as the words that they stand for."
    note(said)
    maps = [in_odd if is_so else everywhere for is_so in odd]
    spellings = {corpus.words[word]: corpus.words[usual[word]] for word in np.flatnonzero(is_odd).tolist()}
    facts = {
        "notes": [*corpus.notes, said],
        "doubts": list(doubts.items()),
        "respellings": [*corpus.respellings, (np.flatnonzero(odd).tolist(), spellings)],
    }
    return _relabelled(corpus, maps, everywhere, facts)


def _relabelled(corpus: Corpus, maps: Sequence[Ids], everywhere: Ids, facts: dict[str, object]) -> Corpus:
    """`maps` gives each word's new id in each period. A word that `everywhere` maps is found as that."""
    whole, ids, edits = corpus.whole, np.arange(len(corpus.words)), {}
    for period, new in enumerate(maps):
        positions = whole.positions(period, np.flatnonzero(new != ids))
        edits[period] = positions, new[whole.tokens(period)[positions]]
    with edited_copy(corpus, edits, corpus.path, len(ids)) as draft:
        for period, (positions, _) in edits.items():
            # A sentence that was stored as its tokens alone now needs its wording.
            sentences = np.unique(whole.offsets(period).searchsorted(positions, "right") - 1).tolist()
            bare = {s: whole.spans(period, s) for s in sentences if not whole.has_wording(period, s)}
            wording = {sentence: text.encode() for sentence, (text, _) in bare.items()}
            replace_rows(
                whole, period, draft.path, wording, {s: span_row(spans) for s, (_, spans) in bare.items()}
            )
        merged = {word: everywhere.item(group) for word, group in corpus.merged.items()}
        merged |= {word: everywhere.item(word) for word in np.flatnonzero(everywhere != ids).tolist()}
        write_json(draft.path / "merged.json", list(merged.items()))
        draft.facts.update(facts)
    return Corpus(corpus.path, verify=False)

"""Phrases, and forms grouped under one name, made into single words of a corpus that has been read."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import groupby, pairwise
from pathlib import Path

import numpy as np

from lexshift.corpus.corpus import Corpus
from lexshift.corpus.edit import REMOVE, Edits, edited_copy, replace_rows
from lexshift.corpus.storage import chunks, span_row
from lexshift.errors import InputError, listed, warn
from lexshift.files import write_json
from lexshift.readers.spelling import plain_form
from lexshift.readers.wordlists import name_and_forms
from lexshift.readers.words import word_spans

Pattern = tuple[tuple[int, ...], tuple[str, ...]]
"""Word ids in a row, and the punctuation between each and the next."""
Match = tuple[int, int, int]
"""The place of its first token in the sentence, its length, and the id of the word that it becomes."""


def names_of(terms: Sequence[str], corpus: Corpus) -> list[str]:
    """What each term is called: `colour` for `colour = color`, and otherwise the term itself."""
    return [_parts(term, corpus)[0] for term in terms]


def with_terms(corpus: Corpus, terms: Sequence[str], folder: Path) -> Corpus:
    """The corpus with each term as one word, written to `folder`; or the corpus itself, if each is one.

    Of phrases that overlap, the first in the sentence wins, and then the longest. The wording stays.
    """
    words, patterns = _patterns(corpus, terms)
    if not patterns:
        return corpus
    edits: dict[int, Edits] = {}
    whole = corpus.whole
    rows: list[tuple[dict[int, bytes], dict[int, bytes]]] = []
    inner, capitals = np.zeros((2, len(corpus.periods), len(words)))
    for period in range(len(corpus.periods)):
        offsets, wording, spans, changes = whole.offsets(period), {}, {}, list[tuple[int, int]]()
        for sentence, text, found, matches in _matches(whole, period, patterns):
            for place, length, word in reversed(matches):
                first, own = offsets.item(sentence) + place, found[place : place + length]
                changes += [(first, word), *((first + step, REMOVE) for step in range(1, length))]
                found[place : place + length] = [(own[0][0], own[-1][1], max(mark for *_, mark in own))]
                inner[period, word] += place > 0
                capitals[period, word] += place > 0 and text[own[0][0]].isupper()
            wording[sentence], spans[sentence] = text.encode(), span_row(found)
        positions, new = np.array(changes, np.int64).reshape(-1, 2).T
        edits[period] = positions, new
        rows.append((wording, spans))

    # A word that now occurs nowhere is left out, so that it is reported as absent.
    made = set(np.concatenate([new for _, new in edits.values()]).tolist()) - {REMOVE}
    if not made:
        return corpus
    kept = np.array([word < len(corpus.words) or word in made for word in range(len(words))])
    new_id = np.append(kept.cumsum() - 1, REMOVE)
    edits = {period: (positions, new_id[new]) for period, (positions, new) in edits.items()}
    merged = {ids[0]: int(new_id[word]) for (ids, _), word in patterns.items() if len(ids) == 1}
    shares = np.pad(corpus.capital_share, ((0, 0), (0, len(words) - len(corpus.words))))
    shares[:, sorted(made)] = (capitals / np.maximum(inner, 1))[:, sorted(made)]
    tags = Counter[tuple[int, str]]()
    for word, counts in corpus.tag_counts.items():
        tags.update({(merged.get(word, word), tag): times for tag, times in counts.items()})
    earlier = {word: merged.get(group, group) for word, group in corpus.merged.items()}

    with edited_copy(corpus, edits, folder, int(kept.sum())) as draft:
        for period, (wording, spans) in enumerate(rows):
            replace_rows(whole, period, draft.path, wording, spans)
        names = [word for word, is_kept in zip(words, kept, strict=True) if is_kept]
        write_json(draft.path / "words.json", names)
        write_json(draft.path / "tags.json", [(*key, times) for key, times in tags.items()])
        write_json(draft.path / "merged.json", list((earlier | merged).items()))
        np.save(draft.path / "capital_share.npy", shares[:, kept])
    return Corpus(folder, verify=False)


def _parts(term: str, corpus: Corpus) -> tuple[str, list[str]]:
    name, forms = name_and_forms(term)
    return (term, []) if not forms or corpus.find(term) is not None else (name, forms)


def _patterns(corpus: Corpus, terms: Sequence[str]) -> tuple[list[str], dict[Pattern, int]]:
    """The corpus's words followed by the new ones, and the word that each pattern becomes."""
    new: dict[str, tuple[int, str]] = {}
    patterns: dict[Pattern, int] = {}
    owners: dict[Pattern, str] = {}
    absent = []
    for term in terms:
        name, forms = _parts(term, corpus)
        if (word := corpus.find(name)) is None:
            name = " ".join(name.split())
            word = new.setdefault(corpus.speller.form(name), (len(corpus.words) + len(new), name))[0]
        elif not forms:
            continue
        for form in (name, *forms):
            if not (ways := _ways_to_read(form, corpus)) and form != name:
                absent.append(f"{form} (of {name})")
            for pattern in ways:
                if patterns.setdefault(pattern, word) != word and (forms or pattern in owners):
                    other = owners.get(pattern, form)
                    raise InputError(f"{form!r} is a form of both {other!r} and {name!r}. Keep it in one.")
                if forms:
                    owners[pattern] = name
    if absent:
        warn(f"These forms are not in the text: {listed(absent)}.")
    return [*corpus.words, *(name for _, name in new.values())], patterns


def _ways_to_read(form: str, corpus: Corpus) -> list[Pattern]:
    """As one word or else, since the corpus's tokens may be of either kind, as ready-made or as raw text."""
    if (word := corpus.find(form)) is not None:
        return [((word,), ())]
    ways = []
    for spans in (word_spans(form, tokenized=True), word_spans(form)):
        ids = [corpus.find(form[start:end]) for start, end in spans]
        if len(ids) > 1 and None not in ids:
            ways.append((tuple(word for word in ids if word is not None), _gaps(form, spans)))
    return ways


def _gaps(text: str, spans: Sequence[Sequence[int]]) -> tuple[str, ...]:
    return tuple(re.sub(r"\s", "", plain_form(text[one[1] : other[0]])) for one, other in pairwise(spans))


def _matches(
    corpus: Corpus, period: int, patterns: dict[Pattern, int]
) -> Iterator[tuple[int, str, list[tuple[int, int, int]], list[Match]]]:
    """Each sentence that has matches: its index, its wording, its spans, and the matches."""
    tokens, offsets, sequences = corpus.tokens(period), corpus.offsets(period), {ids for ids, _ in patterns}
    lengths = defaultdict[int, set[int]](set)
    for ids in sequences:
        lengths[ids[0]].add(len(ids))
    # Arrays narrow the search to where a pattern's first two words stand, since `the` begins many phrases.
    singles = [ids[0] for ids in sequences if len(ids) == 1]
    pairs = [ids[0] << 32 | ids[1] for ids in sequences if len(ids) > 1]
    for sentence, group in groupby(_candidates(corpus, period, singles, pairs), lambda found: found[0]):
        start, end = offsets[sentence : sentence + 2].tolist()
        words, (text, spans), matches, done = (
            tokens[start:end].tolist(),
            corpus.spans(period, sentence),
            [],
            0,
        )
        for place in (position - start for _, position in group):
            for length in sorted(lengths[words[place]], reverse=True) if place >= done else ():
                ids = tuple(words[place : place + length])
                if (
                    ids in sequences
                    and (word := patterns.get((ids, _gaps(text, spans[place : place + length])))) is not None
                ):
                    matches.append((place, len(ids), word))
                    done = place + len(ids)
                    break
        if matches:
            yield sentence, text, spans, matches


def _candidates(
    corpus: Corpus, period: int, singles: list[int], pairs: list[int]
) -> Iterator[tuple[int, int]]:
    """The sentence and the position of each token that is one of `singles`, or begins one of `pairs`."""
    tokens = corpus.tokens(period)
    for _, positions in chunks(
        corpus.positions(period, np.array([*singles, *(pair >> 32 for pair in pairs)]))
    ):
        first, second = tokens[positions].astype(np.int64), tokens.take(positions + 1, mode="clip")
        found = positions[np.isin(first, singles) | np.isin(first << 32 | second, pairs)]
        sentences = corpus.offsets(period).searchsorted(found, "right") - 1
        yield from zip(sentences.tolist(), found.tolist(), strict=True)

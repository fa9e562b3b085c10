"""One use of a word, quoted in its original wording."""

from dataclasses import dataclass
from difflib import SequenceMatcher

import regex

from lexshift.corpus.corpus import Corpus, normal_form
from lexshift.readers.words import plain_form, words_in

_LONGEST_CHARS = 320
_OMISSION = "[…]"
_WORD = regex.compile(r"\w+(?:[-'’\xad.]\w+)*")


@dataclass(frozen=True)
class Example:
    """A sentence, split around the word. Where part of a long one is left out, `[…]` stands for it."""

    before: str
    word: str
    after: str
    document: str
    date: str

    @property
    def text(self) -> str:
        return self.before + self.word + self.after

    @property
    def source(self) -> str:
        return self.document if self.date in self.document else f"{self.document}, {self.date}"


def quote(corpus: Corpus, period: int, sentence: int, place: int) -> Example:
    """The sentence, with its token number `place` singled out."""
    text, document, date = corpus.sentence(period, sentence)
    tokens = corpus.sentence_words(period, sentence)
    if (span := _find(text, tokens, place, corpus.folds_case)) is None:  # a lemma unlike its form
        text, start = " ".join(tokens), sum(len(token) + 1 for token in tokens[:place])
        span = start, start + len(tokens[place])
    before, word, after = text[: span[0]], text[span[0] : span[1]], text[span[1] :]
    if len(before) + len(after) > _LONGEST_CHARS:
        room_before = max(_LONGEST_CHARS // 2, _LONGEST_CHARS - len(after))
        room_after = max(_LONGEST_CHARS // 2, _LONGEST_CHARS - len(before))
        if len(before) > room_before:
            before = f"{_OMISSION} {before[-room_before:].split(' ', 1)[-1]}"
        if len(after) > room_after:
            after = f"{after[:room_after].rsplit(' ', 1)[0]} {_OMISSION}"
    return Example(before, word, after, document, date)


def _find(text: str, tokens: list[str], place: int, folds_case: bool) -> tuple[int, int] | None:
    """Where the token stands in the wording, which may differ in case, typography or inflection."""
    word = tokens[place]
    chunks = list(regex.finditer(r"[^ ]+", text))
    spans = []
    for chunk in chunks:
        if normal_form(chunk[0], folds_case) == word:
            spans.append(chunk.span())
            continue
        start = 0
        for part in words_in(chunk[0]):
            at = chunk[0].find(part, start)
            start = max(start, at + len(part)) if at >= 0 else start
            if normal_form(part, folds_case) == word:
                spans.append((chunk.start() + at, chunk.start() + start) if at >= 0 else chunk.span())
    if len(spans) == tokens.count(word):
        return spans[tokens[:place].count(word)]

    if len(chunks) == len(tokens):
        return chunks[place].span()
    # Lemmas: the forms are counted off against them, leaving out punctuation.
    forms = list(_WORD.finditer(text))
    is_word = [bool(_WORD.search(token)) for token in tokens]
    if len(forms) == sum(is_word) and is_word[place]:
        return forms[sum(is_word[:place])].span()
    due = place * len(forms) // len(tokens)
    nearby = sorted(range(max(0, due - 8), min(len(forms), due + 9)), key=lambda index: abs(index - due))
    likeness = {
        i: SequenceMatcher(None, plain_form(forms[i][0]).lower(), word.lower()).ratio() for i in nearby
    }
    best = max(likeness, key=likeness.__getitem__, default=None)
    return forms[best].span() if best is not None and likeness[best] >= 0.6 else None

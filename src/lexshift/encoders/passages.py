"""The text that a transformer is shown for a use."""

import re
import unicodedata
from typing import NamedTuple

import numpy as np

from lexshift.corpus.text import Text
from lexshift.corpus.uses import Uses

_SPACES = re.compile(r"\s+")


class Passage(NamedTuple):
    """A word between its contexts. `match` is the word as written there, and `word` the same for all uses."""

    left: str
    match: str
    right: str
    word: str

    def tidied(self, reach: int) -> "Passage":
        """With composed accents, single spaces, and at most `reach` characters to each side."""
        left, match, right, word = (_SPACES.sub(" ", unicodedata.normalize("NFC", part)) for part in self)
        return Passage(left.lstrip()[-reach:], match, right.rstrip()[:reach], word)


def passages_of(uses: Uses) -> list[Passage]:
    corpus, passages, forms = uses.corpus, [], dict[str, str]()
    for use, period, position in zip(uses, uses.periods, uses.positions, strict=True):
        if use.word not in forms:
            forms[use.word] = _plain_form(corpus, int(corpus.tokens(period)[position]))
        passages.append(Passage(use.left, use.match, use.right, forms[use.word]))
    return passages


def _plain_form(corpus: Text, word: int) -> str:
    """A word as running text has it: `plane` for `plane_nn`, and `Haus` where reading made it `haus`."""
    form = corpus.words[word]
    if word not in corpus.tag_counts and corpus.tag(word):
        form = form.rpartition("_")[0]
    has_capital = np.average(corpus.capital_share[:, word], weights=corpus.counts[:, word]) > 0.5
    form = form.replace("_", " ").strip() or form
    return form[0].upper() + form[1:] if has_capital and corpus.folds_case else form

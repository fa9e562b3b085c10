"""When two spellings are one word. The same rules serve text, annotated files, targets and vectors' keys."""

import re
import unicodedata
from dataclasses import dataclass
from functools import partial

import regex

from lexshift.errors import unknown
from lexshift.readers.letters import LETTER_CODES, in_one_code

HYPHENS = "‐‑⸗⹀֊᠆﹣－"
"""The dashes with Unicode's property Hyphen, and the double hyphen."""

_TYPOGRAPHY = str.maketrans(
    {letter: unicodedata.normalize("NFKC", letter) for letter in "ﬀﬁﬂﬃﬄﬅﬆſ"}
    | dict.fromkeys(HYPHENS, "-")
    | dict.fromkeys("’ʼ＇᾽᾿", "'")
)
# Joiners and Mongolian selectors are spelling, and a zero-width space parts words.
# OCR gives a soft hyphen as ¬.
_INVISIBLE = regex.compile(
    r"(?V1)[[\p{Default_Ignorable_Code_Point}--[\u200b-\u200d\p{Mongolian}]]¬\N{ARABIC TATWEEL}]"
)
# On a Greek vowel, U+0313 is a breathing; and before a whole word, ‘ opens a quotation.
_SOMETIMES_APOSTROPHE = regex.compile(
    r"(?i)(?<=[βγδζθκλμνξπστφχψ])\u0313|(?<=\p{L})‘(?=(?:[dmst]|ll|re|ve)\b)"
)
# NFKC is kept to letters and digits on the line, since it would also make `m²` into `m2` and `™` into `TM`.
_PRESENTATION_FORM = regex.compile(r"(?V1)[[\p{L}\p{Nd}]--[\p{dt=none}\p{dt=can}\p{dt=super}\p{dt=sub}]]")
_STANDS_FOR_APOSTROPHE = regex.compile(r"(?<=[\p{L}\p{M}])[´`′΄\x92](?=\p{L})")
_HAS_STAND_IN = re.compile("[´`′΄\x92]").search
_DOTTED_I = regex.compile(r"i\u0307(?!\p{M})")  # what `İ` becomes in lower case

FOLDS = {
    "cantillation": partial(regex.compile(r"[\u0591-\u05af\u05bd]").sub, ""),
    "vowel-marks": partial(
        regex.compile(r"(?V1)[\p{Mn}&&[\p{scx=Hebr}\p{scx=Arab}]--[\u0300-\u036f\u0653-\u0655]]").sub, ""
    ),
    "superscript-e": partial(regex.compile(r"(?i)(?<=[aou])\u0364").sub, "\u0308"),
    "yo": partial(regex.compile(r"(?i)(?<=е)\u0308").sub, ""),
    "accents": partial(
        regex.compile(r"(?<=[\p{Latin}\p{Greek}])\p{Mn}+|(?<=[аеиоуыэюяіАЕИОУЫЭЮЯІ])[\u0300\u0301]").sub, ""
    ),
}
"""Differences that some scholars want kept, from the narrowest. Each function takes decomposed text."""


def plain_form(text: str) -> str:
    """Normalise ligatures, apostrophes and hyphens, and remove invisible characters."""
    if text.isascii():
        return text
    text = _SOMETIMES_APOSTROPHE.sub("'", text) if "\u0313" in text or "‘" in text else text
    return unicodedata.normalize("NFC", _INVISIBLE.sub("", text).translate(_TYPOGRAPHY))


def with_apostrophes(text: str) -> str:
    """The text with an apostrophe for each accent or prime that stands alone between two letters."""
    return _STANDS_FOR_APOSTROPHE.sub("'", text) if _HAS_STAND_IN(text) else text


def normal_form(word: str, fold_case: bool) -> str:
    """The form under which all spellings of a word are counted, before any `--fold` applies."""
    if word.isascii():
        return with_apostrophes(word.lower() if fold_case else word)
    letters = _PRESENTATION_FORM.sub(lambda found: unicodedata.normalize("NFKC", found[0]).strip(), word)
    plain = with_apostrophes(in_one_code(plain_form(letters)))
    return cased(plain if any(map(str.isalnum, plain)) else word, fold_case)


def cased(word: str, fold_case: bool) -> str:
    """The word with its accents composed, and in lower case if that is asked for."""
    if fold_case and "\u0307" in (word := word.lower()):
        word = _DOTTED_I.sub("i", word)
    return unicodedata.normalize("NFC", word)


def folded(word: str, fold: str) -> str:
    """The word without one of the differences in `FOLDS` or `LETTER_CODES`."""
    if word.isascii():
        return word
    without = FOLDS.get(fold) or LETTER_CODES[fold]
    return unicodedata.normalize("NFC", without(unicodedata.normalize("NFD", word))) or word


@dataclass(frozen=True)
class Speller:
    """How a corpus normalises spellings. It is stored, so that words that the user types are treated alike.

    With `dotless_i`, the lower case of `I` is `ı`, as in Turkish. `language` is the one to lemmatise.
    """

    fold_case: bool = False
    dotless_i: bool = False
    folds: tuple[str, ...] = ()
    language: str | None = None

    def __post_init__(self) -> None:
        if self.language:
            from simplemma.strategies.dictionaries.dictionary_factory import SUPPORTED_LANGUAGES

            if self.language not in SUPPORTED_LANGUAGES:
                raise unknown(
                    "language for --lemmatize", self.language, sorted(SUPPORTED_LANGUAGES), limit=100
                )

    @property
    def respells(self) -> bool:
        """Whether normalised words may differ so much from the text that a quotation cannot show them."""
        return bool(self.folds or self.language)

    def form(self, spelling: str) -> str:
        form = normal_form(spelling.replace("I", "ı") if self.dotless_i else spelling, self.fold_case)
        for fold in self.folds:
            form = folded(form, fold)
        return form

    def word(self, spelling: str) -> str:
        """The `form` of the spelling's lemma, if there is a language, or else its own."""
        if self.language and any(map(str.isalpha, spelling)):
            from simplemma import is_known, lemmatize

            # Capitals are kept for the lemmatiser, since they mark German nouns. So are accents and the
            # like, unless its dictionary has the word only without them.
            stages = range(len(self.folds) + 1)
            forms = [Speller(False, self.dotless_i, self.folds[:stage]).form(spelling) for stage in stages]
            known = (form for form in forms if forms[0] == forms[-1] or is_known(form, self.language))
            written = next(known, forms[0])
            spelling = lemmatize(written, self.language) or written
        return self.form(spelling)

    def words(self, spellings: list[str]) -> list[str]:
        """Apply `word` to a whole vocabulary, with a shortcut for ASCII."""
        if self.language or self.dotless_i:
            return list(map(self.word, spellings))
        plain = str.lower if self.fold_case else str
        return [plain(one) if one.isascii() and "`" not in one else self.form(one) for one in spellings]

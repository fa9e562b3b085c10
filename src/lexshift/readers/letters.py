"""Letters that Unicode lets one type in two ways, beyond those that its normal forms make one."""

import re
from collections.abc import Callable, Mapping
from functools import partial

import regex

_SAME_EVERYWHERE = {
    **{"״": '"', "׳": "'", "װ": "וו", "ױ": "וי", "ײ": "יי"},  # Hebrew and Yiddish
    **dict.fromkeys("՛՜՞", ""),  # Armenian puts these marks of punctuation inside a word.
    **{f"{letter}\u0d4d\u200d": chillu for letter, chillu in zip("ണനരലള", "ൺൻർൽൾ", strict=True)},  # Malayalam
    "ত\u09cd\u200d": "ৎ",  # Bengali
}
_HAS_TWIN = re.compile("|".join([*_SAME_EVERYWHERE, "(?<=[א-ת])(?:[”“]|'')(?=[א-ת])"]))

_LATIN, _CYRILLIC = "aceijopsxyABCEHIJKMOPSTXëïăĕæəÆ", "асеіјорѕхуАВСЕНІЈКМОРЅТХёїӑӗӕәӔ"
_TO_CYRILLIC, _TO_LATIN = str.maketrans(_LATIN, _CYRILLIC), str.maketrans(_CYRILLIC, _LATIN)
_HAS_CYRILLIC = re.compile("[\u0400-\u04ff]").search
_HAS_LATIN = regex.compile(r"\p{Latin}").search
_LETTERS = regex.compile(r"\p{L}+")

_PERSIAN = str.maketrans("كيى٠١٢٣٤٥٦٧٨٩", "کیی۰۱۲۳۴۵۶۷۸۹")
_COMMON_SHARE = 0.005  # of all characters. Each language's telling letters have over three times as much.


def _persian(decomposed: str) -> str:
    """A yeh that carries a hamza is another letter, and a heh that carries one has two codes."""
    return decomposed.translate(_PERSIAN).replace("ی\u0654", "ي\u0654").replace("ە\u0654", "ه\u0654")


def _arabic(decomposed: str) -> str:
    """At a word's end, the Persian yeh may stand for either of two Arabic letters."""
    return regex.sub(r"ی(?=\p{M}*\p{L})", "ي", decomposed.replace("ک", "ك"))


LETTER_CODES: dict[str, Callable[[str], str]] = {
    "persian-letters": _persian,
    "arabic-letters": _arabic,
    "romanian-letters": partial(re.compile("(?<=[sStT])\u0327").sub, "\u0326"),
}
"""Letters that are one only in some languages. Each function takes decomposed text."""
HAS_SECOND_CODE = re.compile("[şţŞŢ\u0327كيىۀکی\ufb50-\ufefc]").search
EXPLANATIONS = {
    "persian-letters": "The text seems to be Persian or Urdu, so the Arabic ي, ى and ك count as ی and ک.",
    "arabic-letters": "The text seems to be Arabic, so the Persian ی and ک count as ي and ك.",
    "romanian-letters": "The text seems to be Romanian, so ş and ţ count as ș and ț.",
}


def in_one_code(word: str) -> str:
    """The word with one code for each letter that has two in every language."""
    word = _HAS_TWIN.sub(lambda twin: _SAME_EVERYWHERE.get(twin[0], '"'), word)
    return _LETTERS.sub(_in_one_script, word) if _HAS_CYRILLIC(word) and _HAS_LATIN(word) else word


def _in_one_script(letters: "regex.Match[str]") -> str:
    """Typists and OCR mix Latin and Cyrillic letters that look alike. The other letters show the script."""
    run = letters[0]
    cyrillic, latin = run.translate(_TO_CYRILLIC), run.translate(_TO_LATIN)
    fitting = [
        form for form, is_mixed in ((cyrillic, _HAS_LATIN), (latin, _HAS_CYRILLIC)) if not is_mixed(form)
    ]
    return min(fitting, key=lambda form: sum(map(str.__ne__, form, run)), default=run)


def letter_codes(uses: Mapping[str, int], n_characters: int) -> list[str]:
    """Which of `LETTER_CODES` a text needs, given the uses of its small letters beyond ASCII."""

    def count(letters: str) -> int:
        return sum(uses.get(letter, 0) for letter in letters)

    common, needed = _COMMON_SHARE * n_characters, []
    if count("şţ") and count("ășțţ") > max(common, 10 * count("ığ")):  # Turkish has ş of its own.
        needed.append("romanian-letters")
    # Pashto, Sindhi, Uyghur and Kazakh tell words apart by these very letters.
    if count("كکيیپچژگ") > common and 10 * count("ټډړږښڼېۍڪڻۇۈڭ") < count("كکيیىپچژگ"):
        if 20 * count("ة") > count("كکيی"):
            needed += ["arabic-letters"] if count("کی") else []
        elif count("كيىۀ") and 10 * count("کیپچژگ") > count("كي"):
            needed.append("persian-letters")
    return needed

"""Whether a text is read by lemma when its user has not said, and in which language."""

from collections.abc import Mapping

from lexshift.progress import note

AUTO, NONE = "auto", "none"

_LEAST_TOKENS = 20_000  # a shorter text does not show its language surely, and is too short to search
_TELLING_SPELLINGS = 300
_LEAST_KNOWN = 0.8  # of their uses
_UNINFLECTED = ("en",)  # its forms often differ in meaning, as `arms` and `arm` do
_CODES = {"no": "nb", "hr": "hbs", "sr": "hbs", "bs": "hbs"}  # simplemma's, where py3langid's differ


def language_to_lemmatise(uses: Mapping[str, int]) -> str | None:
    """The language of a text with these spellings, if it inflects and the lemmatiser knows its words."""
    if sum(uses.values()) < _LEAST_TOKENS:
        return None
    from py3langid import classify

    common = sorted(filter(str.isalpha, uses), key=lambda form: (-uses[form], form))[:_TELLING_SPELLINGS]
    language = str(classify(" ".join(common).lower())[0])
    if (language := _CODES.get(language, language)) in _UNINFLECTED:
        return None
    from simplemma import is_known
    from simplemma.strategies.dictionaries.dictionary_factory import SUPPORTED_LANGUAGES

    if language not in SUPPORTED_LANGUAGES or not common:
        return None
    known = sum(uses[form] for form in common if is_known(form, language))
    if known < _LEAST_KNOWN * sum(uses[form] for form in common):
        return None
    note(
        f"The text is in `{language}`, so each form counts as its lemma. --lemmatize {NONE} keeps the forms."
    )
    return language
